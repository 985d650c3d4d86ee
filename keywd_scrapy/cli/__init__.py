"""The `keywd` command. A subcommand is a module with `add_arguments` and `run`, or a question.

Only the command that is run is imported, so that `keywd --help` answers at once.
"""

import argparse
import atexit
import gc
import os
import re
import sys
from collections.abc import Container, Sequence
from importlib import import_module
from importlib.util import find_spec
from itertools import pairwise
from typing import NoReturn

from keywd_scrapy.errors import UsageError
from keywd_scrapy.questions import QUESTIONS
from keywd_scrapy.terminal import run_as_command

COMMANDS = {
    "crawl": "Crawl a site, index it and write the report.",
    "ingest": "Add web archives, folders, documents, tables and JSON Lines to a corpus.",
    "keywords": "Print the keywords of each text in some files, without a corpus.",
    "tags": "Propose the site's own tags for a draft, or for its untagged articles.",
    **{name: listed.summary for name, listed in QUESTIONS.items()},
    "changes": "Tell what the last crawl has found changed, or all since a moment.",
    "digest": "Tell the day's stories, the watched words, and what only the others have.",
    "history": "Show every text that a page has had.",
    "audit": "Give a to-do list for a site, and its findings, such as broken links.",
    "report": "Write the HTML report of the corpus, or of a selection.",
    "export": "Write the documents and their keywords to standard output, files or OpenSearch.",
    "remove": "Take pages out of a corpus, with all their versions.",
    "init": "Write the properties file and the word lists into the working folder.",
    "search": "Search the corpus.",
    "serve": "Serve the search page, its JSON API and the report.",
    "cluster": "Read web archives on Apache Spark, and write the results as Parquet.",
}
_QUERIES = ("--where", "--mine")


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command. Returns 0 if it is done, 1 if it failed and 2 for wrong usage."""
    # Reading a page makes thousands of short-lived objects and few cycles.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)  # or Python would walk and free every cache as it exits
    # The threads of numpy's linear algebra would spin on every core, and gain nothing here.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

    def parse_and_run() -> None:
        words = _shield(sys.argv[1:] if argv is None else argv)
        arguments = build_parser(words[:1]).parse_args(words)
        arguments.run(arguments)

    return run_as_command(parse_and_run)


def build_parser(wanted: Container[str] = COMMANDS) -> argparse.ArgumentParser:
    """The parser for every command. Only the `wanted` ones get their options."""
    parser = _Parser(prog="keywd", description="Find out what a website is about, and search it.")
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        if name in wanted:
            own = f"{__name__}.{name}"
            module = import_module(own if find_spec(own) else f"{__name__}.question")
            command.set_defaults(command_name=name, run=module.run)
            module.add_arguments(command)
    return parser


def _shield(argv: Sequence[str]) -> Sequence[str]:
    """A space before a query's `-exclusion` keeps argparse from taking it for an option."""
    takes_queries = bool(argv) and argv[0] in ("search", "compare")
    return [
        re.sub(r"^(?=-(?!h$)[^-])", " ", word) if takes_queries or before in _QUERIES else word
        for before, word in pairwise(["", *argv])
    ]


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        message = re.sub(r"//[^\s/]*@", "//", message)  # a stray URL may hold a password
        raise UsageError(f"{message} (see `{self.prog} --help`)")


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> NoReturn:
        from importlib.metadata import version

        print(f"keywd {version('keywd')}")
        parser.exit()
