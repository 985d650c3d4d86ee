"""Add WARC and WET files, folders of HTML or text, and JSON Lines to a corpus."""

import argparse
import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from keywd_scrapy.cli.arguments import (
    add_corpus,
    add_keywords,
    add_settings,
    extractors_for,
    whole_number,
)
from keywd_scrapy.cli.report import report_on
from keywd_scrapy.corpus.options import DEDUPE_RULES
from keywd_scrapy.errors import KeywdError, UsageError
from keywd_scrapy.terminal import as_typed, say

if TYPE_CHECKING:
    from keywd_scrapy.corpus.corpus import Corpus
    from keywd_scrapy.ingest.job import Tally

MAX_WORKERS = 256


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """The options of `keywd ingest`."""
    parser.add_argument(
        "paths",
        nargs="+",
        metavar="PATH",
        help="a file or folder, an archive's URL, a warc.paths list, or demo for a sample",
    )
    add_reading_arguments(parser)
    parser.add_argument(
        "--workers",
        type=whole_number(1, MAX_WORKERS),
        metavar="N",
        help="processes that read pages (default: one for each core)",
    )
    parser.add_argument("--no-report", action="store_true", help="don't write the HTML report")
    add_corpus(parser)


def add_reading_arguments(parser: argparse.ArgumentParser) -> None:
    """The options that say how archives are read, on one machine or on a cluster."""
    parser.add_argument("--base-url", metavar="URL", help="where the paths of a .paths list are")
    parser.add_argument("--fast", action="store_true", help="trade a little text quality for speed")
    parser.add_argument(
        "--dedupe",
        type=str.lower,
        choices=DEDUPE_RULES,
        metavar="RULE",
        help=f"what counts as a duplicate: {', '.join(DEDUPE_RULES)} (default: minhash)",
    )
    parser.add_argument(
        "--lang", type=_languages, default=(), metavar="de,fr", help="keep only these languages"
    )
    parser.add_argument(
        "--tld", type=_endings, default=(), metavar="fr,com", help="keep only these domain endings"
    )
    add_keywords(parser)
    add_settings(parser)


def choices_from(arguments: argparse.Namespace) -> dict[str, object]:
    """The corpus options that the command line or else the properties file sets."""
    from keywd_scrapy.crawl.config import read_config

    given = {"dedupe": arguments.dedupe, "keywords": arguments.keywords}
    return read_config().choices() | {name: value for name, value in given.items() if value}


def run(arguments: argparse.Namespace) -> None:
    """Ingest, settle and report."""
    from keywd_scrapy.corpus.corpus import Corpus
    from keywd_scrapy.corpus.writer import write_corpus
    from keywd_scrapy.ingest.arrivals import Recipe
    from keywd_scrapy.ingest.job import Ingest
    from keywd_scrapy.ingest.sources import find_sources

    sources = find_sources(arguments.paths, arguments.base_url)
    if not sources:
        raise UsageError(
            f"no archive, JSON Lines, HTML or text file in {', '.join(arguments.paths)}"
        )
    with write_corpus(arguments.corpus, **choices_from(arguments)) as writer:
        extractors_for(arguments, writer.options)  # a wrong setting shouldn't wait for the end
        if before := writer.store.documents.count():
            say(f"Adding to the {before:,} pages in {arguments.corpus}.")
        recipe = Recipe(writer.options.dedupe, arguments.fast, arguments.lang, arguments.tld)
        with _progress_bar(sum(source.size for source in sources)) as progress:
            tally = Ingest(writer, recipe, progress).run(sources, arguments.workers or _cores())
        with Corpus.of(writer) as corpus:
            _summarise(tally, corpus, ", ".join(arguments.paths[:3]))
            if not arguments.no_report:
                report_on(corpus, arguments)
    if tally.unread_files:
        raise KeywdError(f"{tally.unread_files} of the files could not be read to the end")


def _summarise(tally: "Tally", corpus: "Corpus", inputs: str) -> None:
    if not len(corpus) or not (tally.pages or tally.known_files or tally.resumed):
        why = "none has a main text" if tally.pages else tally.reasons() or "nothing new in it"
        raise KeywdError(f"no pages in {inputs}: {why}")
    if tally.known_files:
        say(f"Files that were ingested before, and not read again: {tally.known_files:,}")
    say(f"Pages read: {tally.pages:,}")
    if tally.skipped:
        say(f"Skipped: {tally.reasons()}")
    duplicates = corpus.store.documents.count() - len(corpus)
    say(f"Documents in the corpus: {len(corpus):,}; duplicates of them: {duplicates:,}")


@contextmanager
def _progress_bar(total_bytes: int) -> Iterator[Callable[[int, int], None]]:
    if not sys.stderr.isatty():
        yield lambda pages, position: None
        return
    from tqdm import tqdm

    tqdm.monitor_interval = 0  # its thread would not survive the forking of workers
    with tqdm(total=total_bytes or None, unit="B", unit_scale=True, leave=False) as bar:

        def show(pages: int, position: int) -> None:
            bar.set_description_str(f"{pages:,} pages", refresh=False)
            bar.update(max(position - bar.n, 0))

        yield show


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _languages(text: str) -> tuple[str, ...]:
    codes = [tag.partition("-")[0] for tag in _listed(text.replace("_", "-"))]
    if not codes or not all(re.fullmatch("[a-z]{2}|und", code) for code in codes):
        raise argparse.ArgumentTypeError(
            f"{text!r} is not a list of two-letter codes such as de,fr"
        )
    return tuple(sorted(set(codes)))


def _endings(text: str) -> tuple[str, ...]:
    try:
        endings = {name.strip("*.").encode("idna").decode() for name in _listed(text)}
    except UnicodeError:
        endings = set()
    if not endings or "" in endings:
        raise argparse.ArgumentTypeError(f"{text!r} is not a list of domain endings such as fr,com")
    return tuple(sorted(endings))


def _listed(text: str) -> list[str]:
    return re.findall(r"[^\s,;]+", as_typed(text).lower())
