"""The options that several commands share."""

import argparse
from collections.abc import Callable
from typing import TYPE_CHECKING

from keywd_scrapy import settings
from keywd_scrapy.corpus.options import MAX_KEYWORDS
from keywd_scrapy.resources import user_path

if TYPE_CHECKING:
    from keywd_scrapy.corpus.options import Options
    from keywd_scrapy.extractors.registry import Extractors
    from keywd_scrapy.search.opensearch.server import Server


def add_corpus(parser: argparse.ArgumentParser) -> None:
    """`--corpus DIR`"""
    parser.add_argument(
        "--corpus",
        type=user_path,
        default="output",
        metavar="DIR",
        help="the corpus folder (default: output)",
    )


def add_selectors(parser: argparse.ArgumentParser) -> None:
    """`--main-selector CSS` and `--drop-selector CSS`"""
    for name, what in (("main", "holds the main text"), ("drop", "is no part of the main text")):
        text = f"what {what}, where keywd chooses wrongly; the corpus remembers it"
        parser.add_argument(f"--{name}-selector", metavar="CSS", help=text)


def add_settings(parser: argparse.ArgumentParser) -> None:
    """`-s NAME=VALUE`, which gives `arguments.settings` as a list of pairs."""
    parser.add_argument(
        "-s",
        "--set",
        dest="settings",
        type=_name_and_value,
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="override a setting; may be repeated",
    )


def add_keywords(parser: argparse.ArgumentParser) -> None:
    """`--keywords N`"""
    parser.add_argument(
        "--keywords",
        type=whole_number(1, MAX_KEYWORDS),
        metavar="N",
        help="keywords for each page and extractor (default: as configured, or as last time)",
    )


def add_opensearch(parser: "argparse._ActionsContainer", purpose: str) -> None:
    """`--opensearch URL`, which gives a `Server`."""
    text = f"{purpose}: http(s)://HOST:PORT[/NAME]"
    parser.add_argument("--opensearch", type=_server, metavar="URL", help=text)


def whole_number(least: int, most: int) -> Callable[[str], int]:
    """An argument type for a number in a range."""

    def parse(text: str) -> int:
        if not (text.isdecimal() and least <= int(text) <= most):
            raise argparse.ArgumentTypeError(f"{text!r} is not a number from {least} to {most}")
        return int(text)

    return parse


def setting(arguments: argparse.Namespace, name: str) -> str:
    """A setting's value from `-s` or else `settings.py`, as `-s` would spell it."""
    value = dict(arguments.settings).get(name, getattr(settings, name))
    return value if isinstance(value, str) else ",".join(value)


def extractors_for(arguments: argparse.Namespace, options: "Options") -> "Extractors":
    """The extractors that the settings name."""
    from keywd_scrapy.crawl.config import read_config
    from keywd_scrapy.extractors.registry import Extractors

    paths = setting(arguments, "KEYWD_EXTRACTORS").split(",")
    count = arguments.keywords or read_config().keywords or options.keywords
    return Extractors(paths, count)


def _name_and_value(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"{text!r} is not NAME=VALUE")
    return name.strip(), value


def _server(address: str) -> "Server":
    from keywd_scrapy.search.opensearch.server import Server

    return Server.at(address)
