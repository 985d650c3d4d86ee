"""The `keywd` command. Each subcommand is a module with `add_arguments` and `run`.

Those modules import what they need inside `run`, so that `keywd --help` answers at once.
"""

import argparse
import io
import logging
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from keywd_scrapy.errors import EXPECTED, UsageError, explain
from keywd_scrapy.terminal import say

COMMANDS = (
    "crawl",
    "ingest",
    "report",
    "export",
    "changes",
    "init",
    "search",
)
_INTERRUPTED = 130


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command. Returns 0 if it is done, 1 if it failed and 2 for wrong usage."""
    _set_up_streams()
    try:
        arguments = build_parser().parse_args(argv)
        arguments.run(arguments)
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader has all it wants, as in `keywd export | head`.
        _discard_output()
    except EXPECTED as error:
        failure = explain(error)
        say(f"keywd: {failure}")
        _discard_output()
        return failure.exit_code
    except KeyboardInterrupt:
        say("keywd: stopped; run the same command again to go on")
        return _INTERRUPTED
    return 0


def build_parser() -> argparse.ArgumentParser:
    """The parser for every command."""
    parser = _Parser(prog="keywd", description="Find out what a website is about, and search it.")
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name in COMMANDS:
        module = import_module(f"{__name__}.{name}")
        command = commands.add_parser(
            name, help=module.__doc__, description=module.__doc__, allow_abbrev=False
        )
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    return parser


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message} (see `{self.prog} --help`)")


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> NoReturn:
        from importlib.metadata import version

        print(f"keywd {version('keywd')}")
        parser.exit()


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage())


def _set_up_streams() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    logger = logging.getLogger("keywd_scrapy")
    logger.handlers, logger.propagate = [_Notices()], False
    logger.setLevel(logging.INFO)


def _discard_output() -> None:
    """Keep Python from complaining at exit about output that cannot be written."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
