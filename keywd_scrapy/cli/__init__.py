"""The `keywd` command. A subcommand is a module with `add_arguments` and `run`, or a question.

Those modules import what they need inside `run`, and a question is imported only when it is put, so
that `keywd --help` answers at once.
"""

import argparse
import atexit
import gc
import os
import re
import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.util import find_spec
from itertools import pairwise
from typing import NoReturn

from keywd_scrapy.errors import UsageError
from keywd_scrapy.questions import QUESTIONS
from keywd_scrapy.terminal import run_as_command

COMMANDS = (
    "crawl",
    "ingest",
    "keywords",
    "tags",
    *QUESTIONS,
    "changes",
    "digest",
    "history",
    "audit",
    "report",
    "export",
    "remove",
    "init",
    "search",
    "serve",
    "cluster",
)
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


def build_parser(wanted: Sequence[str] = COMMANDS) -> argparse.ArgumentParser:
    """The parser for every command. Only the `wanted` ones get their options."""
    parser = _Parser(prog="keywd", description="Find out what a website is about, and search it.")
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name in COMMANDS:
        listed = QUESTIONS.get(name)
        summary = listed.summary if listed else import_module(f"{__name__}.{name}").__doc__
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
