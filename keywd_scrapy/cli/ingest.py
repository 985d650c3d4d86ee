"""`keywd ingest`."""

import argparse
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from keywd_scrapy import settings
from keywd_scrapy.cli.arguments import (
    add_corpus,
    add_keywords,
    add_selectors,
    add_settings,
    add_text_column,
    add_workers,
    language_codes,
    words_in,
)
from keywd_scrapy.cli.corpora import corpus_size, extractors_for, report_on
from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.corpus.options import DEDUPE_RULES, Options
from keywd_scrapy.corpus.writer import write_corpus
from keywd_scrapy.crawl.config import SELECTORS, parse_value, read_config
from keywd_scrapy.errors import KeywdError
from keywd_scrapy.ingest.capture import listed
from keywd_scrapy.ingest.finding import find_sources, folders_to_sync
from keywd_scrapy.ingest.job import Ingest, Summary
from keywd_scrapy.ingest.pool import default_workers
from keywd_scrapy.ingest.reading import ReadOptions
from keywd_scrapy.ingest.sync import Sync
from keywd_scrapy.lang.names import usable_models
from keywd_scrapy.terminal import counted, say


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """The options of `keywd ingest`."""
    parser.add_argument(
        "paths",
        nargs="+",
        metavar="PATH",
        help="a file or folder, an archive's URL, a warc.paths list, or demo for a sample",
    )
    add_reading_arguments(parser)
    add_workers(parser)
    parser.add_argument(
        "--sync", action="store_true", help="drop the pages that these paths no longer have"
    )
    parser.add_argument(
        "--accept-losses", action="store_true", help="let --sync drop most of a file or folder"
    )
    parser.add_argument("--no-report", action="store_true", help="don't write the HTML report")
    add_corpus(parser)


def add_reading_arguments(parser: argparse.ArgumentParser) -> None:
    """The options that say how archives are read, on one machine or on a cluster."""
    parser.add_argument("--base-url", metavar="URL", help="where the paths of a .paths list are")
    parser.add_argument("--pdf", action="store_true", help="read PDF files too")
    add_text_column(parser)
    parser.add_argument("--fast", action="store_true", help="trade a little text quality for speed")
    parser.add_argument(
        "--dedupe",
        type=str.lower,
        choices=DEDUPE_RULES,
        metavar="RULE",
        help=f"what counts as a duplicate: {', '.join(DEDUPE_RULES)} (default: minhash)",
    )
    parser.add_argument(
        "--lang", type=language_codes, default=(), metavar="de,fr", help="keep only these languages"
    )
    parser.add_argument(
        "--tld", type=_endings, default=(), metavar="fr,com", help="keep only these domain endings"
    )
    add_selectors(parser)
    add_keywords(parser)
    add_settings(parser)


def choices_from(arguments: argparse.Namespace) -> dict[str, object]:
    """The corpus options that the command line or else the properties file sets."""
    models = dict(arguments.settings).get("KEYWD_NAME_MODELS", settings.KEYWD_NAME_MODELS)
    given = {"dedupe": arguments.dedupe, "keywords": arguments.keywords}
    given["name_models"] = usable_models(models)
    for name in SELECTORS:
        given[name] = (css := getattr(arguments, name)) and parse_value(name, css)
    return read_config().choices() | {name: v for name, v in given.items() if v is not None}


def read_options(arguments: argparse.Namespace, options: Options) -> ReadOptions:
    """What `add_reading_arguments` has parsed, with the selectors of the corpus."""
    given = arguments.fast, arguments.lang, arguments.tld, arguments.pdf, arguments.text_column
    return ReadOptions(*given, selectors=options.selectors)


def run(arguments: argparse.Namespace) -> None:
    """Ingest, settle and report."""
    sources, passed_over = found = find_sources(
        arguments.paths, arguments.base_url, pdf=arguments.pdf
    )
    found.require_files(arguments.paths)
    folders = folders_to_sync(arguments.paths, sources) if arguments.sync else {}
    with write_corpus(arguments.corpus, **choices_from(arguments)) as writer:
        extractors_for(arguments, writer.options)  # a wrong setting shouldn't wait for the end
        if before := writer.store.documents.count():
            say(f"Adding to the {counted(before, 'page')} in {arguments.corpus}.")
        sync = arguments.sync and Sync(writer.store, sources, folders, arguments.accept_losses)
        with _progress_bar(sum(source.size for source in sources)) as progress:
            job = Ingest(writer, read_options(arguments, writer.options), progress)
            summary = job.run(sources, arguments.workers or default_workers(), sync or None)
        summary.skipped += passed_over
        with Corpus.of(writer) as corpus:
            _summarise(summary, corpus, ", ".join(arguments.paths[:3]))
            if not arguments.no_report:
                report_on(corpus, arguments)
    if summary.losses:
        raise KeywdError(f"{'; '.join(summary.losses)}; --accept-losses overrides this")
    if summary.unread_files:
        raise KeywdError(f"{summary.unread_files} of the files could not be read to the end")


def _summarise(summary: Summary, corpus: Corpus, inputs: str) -> None:
    has_input = summary.pages or summary.known_files or summary.resumed or summary.removed
    if not (len(corpus) and (has_input or summary.losses)):
        why = "none has a main text" if summary.pages else listed(summary.skipped)
        why = why or ("nothing new in it" if has_input else "it is empty")
        raise KeywdError(f"no pages in {inputs}: {why}")
    if summary.known_files:
        say(f"Files that were ingested before, and not read again: {summary.known_files:,}")
    say(f"Pages read: {summary.pages:,}")
    if summary.warnings:
        say(f"Read with a warning: {listed(summary.warnings)}")
    if summary.skipped:
        say(f"Skipped: {listed(summary.skipped)}")
    if summary.removed:
        say(f"Pages removed, as the input no longer has them: {summary.removed:,}")
    say(corpus_size(corpus))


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


def _endings(text: str) -> tuple[str, ...]:
    try:
        endings = {name.strip("*.").encode("idna").decode() for name in words_in(text)}
    except UnicodeError:
        endings = set()
    if not endings or "" in endings:
        raise argparse.ArgumentTypeError(f"{text!r} is not a list of domain endings such as fr,com")
    return tuple(sorted(endings))
