"""`keywd digest`."""

import argparse
import sys
import time
from contextlib import ExitStack

from keywd_scrapy.cli import tables
from keywd_scrapy.cli.arguments import add_corpus, add_settings, add_where, setting, whole_number
from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.corpus.folder import telling
from keywd_scrapy.questions.digest import digest
from keywd_scrapy.questions.digest.formats import FORMATS
from keywd_scrapy.questions.digest.outline import LIMIT, Outline
from keywd_scrapy.questions.digest.watch import read_watch_list
from keywd_scrapy.rendering import Renderer, choose_language
from keywd_scrapy.resources import user_path
from keywd_scrapy.terminal import as_typed

_FORMATS = ("text", "markdown", "html", "atom", "json")
_WAIT_SECONDS = 600


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """The options of `keywd digest`."""
    parser.add_argument(
        "--since", metavar="D", help="a date, or a time ago such as 24h (default: the last day)"
    )
    amount = parser.add_mutually_exclusive_group()
    amount.add_argument(
        "--new", action="store_true", help="tell each article once, and else print nothing"
    )
    amount.add_argument(
        "--limit",
        type=whole_number(0, tables.MAX_LIMIT),
        metavar="N",
        help="at most so many items under a heading, 0 for all (default: 20, or all as Atom)",
    )
    parser.add_argument(
        "--mine",
        type=as_typed,
        default="",
        metavar="QUERY",
        help="your own articles, such as site:example.org; sets apart what only others have",
    )
    parser.add_argument(
        "--watch", type=user_path, metavar="FILE", help="the watch list (default: res/watch.txt)"
    )
    add_where(parser)
    parser.add_argument(
        "--format", type=str.lower, choices=_FORMATS, default="text", help="(default: text)"
    )
    add_corpus(parser)
    add_settings(parser)


def run(arguments: argparse.Namespace) -> None:
    """Print the digest. With `--new` it counts as told once all of it is written."""
    watch, new = read_watch_list(arguments.watch), arguments.new
    with ExitStack() as stack:
        if new:
            stack.enter_context(telling(arguments.corpus, _WAIT_SECONDS))
        corpus = stack.enter_context(Corpus.open_lazily(arguments.corpus))
        language = choose_language(setting(arguments, "KEYWD_REPORT_LANGUAGE"), corpus.lang)
        for query in filter(str.strip, arguments.where):
            corpus = corpus.select(query)
        found = digest(corpus, arguments.since, new=new, mine=arguments.mine, watch=watch)
        if found.has_news or not new:
            default = 0 if new or arguments.format == "atom" else LIMIT
            limit = default if arguments.limit is None else arguments.limit
            outline = Outline(found, Renderer(language), limit, time.time())
            sys.stdout.write(FORMATS[arguments.format](outline))
            sys.stdout.flush()
        found.mark_told()
