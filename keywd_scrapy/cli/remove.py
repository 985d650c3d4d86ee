"""Take pages out of a corpus."""

import argparse
from contextlib import closing
from typing import TYPE_CHECKING

from keywd_scrapy.cli.arguments import add_corpus, add_keywords, add_settings, extractors_for
from keywd_scrapy.cli.ingest import corpus_size
from keywd_scrapy.cli.report import report_on
from keywd_scrapy.errors import KeywdError
from keywd_scrapy.terminal import as_typed, printable, say

if TYPE_CHECKING:
    from keywd_scrapy.corpus.store import Store
    from keywd_scrapy.corpus.visit import Visit


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """The options of `keywd remove`."""
    parser.add_argument(
        "patterns",
        nargs="+",
        type=as_typed,
        metavar="PATTERN",
        help="a page's URL or file, or else a regular expression to search for in each URL",
    )
    parser.add_argument("--dry-run", action="store_true", help="only list the pages")
    add_corpus(parser)
    add_keywords(parser)
    add_settings(parser)


def run(arguments: argparse.Namespace) -> None:
    """Remove the pages, list them, and rewrite the report if there is one."""
    from keywd_scrapy.corpus.corpus import Corpus
    from keywd_scrapy.corpus.folder import OVERVIEW
    from keywd_scrapy.corpus.store import Store
    from keywd_scrapy.corpus.writer import write_corpus
    from keywd_scrapy.ingest.removal import matching_urls, remove

    if arguments.dry_run:
        _preview(arguments)
        return
    Store.for_reading(arguments.corpus).close()  # writing would make a corpus where none is
    with write_corpus(arguments.corpus) as writer:
        extractors_for(arguments, writer.options)  # a wrong setting shouldn't wait for the end
        urls = matching_urls(writer.store, arguments.patterns)
        pages = _pages(writer.store, urls)
        if len(pages) == sum(bool(visit.content) for visit in writer.store.visits):
            raise KeywdError(f"that would remove every page; to do so, delete {arguments.corpus}")
        remove(writer.store, urls)
        writer.finish()
        with Corpus.of(writer) as corpus:
            say(f"Pages removed: {len(pages):,}. {corpus_size(corpus)}")
            if any(page.crawl for page in pages):
                say("A later crawl finds them again, unless its --exclude names them.")
            if (arguments.corpus / OVERVIEW).exists():
                report_on(corpus, arguments)
    _list(pages)


def _preview(arguments: argparse.Namespace) -> None:
    from keywd_scrapy.corpus.writer import open_store
    from keywd_scrapy.ingest.removal import matching_urls

    with closing(open_store(arguments.corpus)) as store:
        pages = _pages(store, matching_urls(store, arguments.patterns))
    say(f"Pages that would be removed: {len(pages):,}")
    _list(pages)


def _pages(store: "Store", urls: list[str]) -> "list[Visit]":
    return [visit for visit in map(store.visits.get, urls) if visit and visit.content]


def _list(pages: "list[Visit]") -> None:
    for page in pages:
        print(printable(page.url))
