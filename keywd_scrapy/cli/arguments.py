"""The options that several commands share."""

import argparse
import re
from collections.abc import Callable

from keywd_scrapy import settings
from keywd_scrapy.corpus.options import MAX_KEYWORDS
from keywd_scrapy.resources import user_path
from keywd_scrapy.terminal import as_typed

MAX_WORKERS = 256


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


def _name_and_value(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"{text!r} is not NAME=VALUE")
    return name.strip(), value


def _server(address: str) -> object:
    from keywd_scrapy.search.opensearch.server import Server

    return Server.at(address)


def add_where(parser: argparse.ArgumentParser) -> None:
    """`--where QUERY`"""
    parser.add_argument(
        "--where",
        type=as_typed,
        action="append",
        default=[],
        metavar="QUERY",
        help="only the pages with these words and filters, such as 'Merkel after:2024-03'",
    )


def add_workers(parser: argparse.ArgumentParser) -> None:
    """`--workers N`"""
    parser.add_argument(
        "--workers",
        type=whole_number(1, MAX_WORKERS),
        metavar="N",
        help="processes that read pages (default: one for each core, at least two)",
    )


def add_text_column(parser: argparse.ArgumentParser) -> None:
    """`--text-column NAME`"""
    text = "the column of a table, or field of a line, that has the texts (default: by its name)"
    parser.add_argument("--text-column", type=as_typed, default="", metavar="NAME", help=text)


def language_codes(text: str) -> tuple[str, ...]:
    """An argument type for a list of languages."""
    codes = [tag.partition("-")[0] for tag in words_in(text.replace("_", "-"))]
    if not codes or not all(re.fullmatch("[a-z]{2}|und", code) for code in codes):
        raise argparse.ArgumentTypeError(
            f"{text!r} is not a list of two-letter codes such as de,fr"
        )
    return tuple(sorted(set(codes)))


def words_in(text: str) -> list[str]:
    """The entries of a typed list, in lower case."""
    return re.findall(r"[^\s,;]+", as_typed(text).lower())
