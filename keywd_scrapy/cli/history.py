"""`keywd history`."""

import argparse
from collections.abc import Iterator

from keywd_scrapy.cli import tables
from keywd_scrapy.cli.arguments import add_corpus
from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.ingest.removal import spellings
from keywd_scrapy.questions.versions import History, history
from keywd_scrapy.terminal import as_typed, counted


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """The options of `keywd history`."""
    parser.add_argument("url", type=as_typed, metavar="URL", help="a page's URL, id or file")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    add_corpus(parser)


def run(arguments: argparse.Namespace) -> None:
    """Print the versions, the oldest first."""
    with Corpus.open_lazily(arguments.corpus) as corpus:
        known = filter(corpus.store.versions.at, spellings(arguments.url))
        found = history(corpus, next(known, arguments.url))
    if arguments.json:
        tables.print_json(found)
    else:
        tables.print_lines(_as_lines(found))


def _as_lines(found: History) -> Iterator[str]:
    yield f"{found.url}: {counted(len(found.versions), 'version')}"
    for version in found.versions:
        first, last = (
            time[:16].replace("T", " ") for time in (version.first_seen, version.last_seen)
        )
        notes = ["shown" * version.shown, version.reason and f"held back: {version.reason}"]
        notes.append(f"at {version.url}" * (version.url != found.url))
        span = first if first == last else f"{first} to {last}"
        yield from ("", ", ".join(filter(None, [f"{span} UTC", *notes])), f"  {version.title}")
        yield from (f"    {line}" for line in version.text.split("\n"))
