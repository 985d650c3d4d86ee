"""Show which terms set two selections, or two corpora, apart."""

import argparse
from contextlib import ExitStack
from typing import TYPE_CHECKING

from keywd_scrapy.cli import tables
from keywd_scrapy.cli.tables import Column
from keywd_scrapy.errors import UsageError
from keywd_scrapy.resources import user_path
from keywd_scrapy.terminal import as_typed, counted

if TYPE_CHECKING:
    from keywd_scrapy.corpus.corpus import Corpus
    from keywd_scrapy.questions.compare import Comparison

_FIELDS = ("term", "a", "b", "g2", "log_ratio")
_COLUMNS = (
    Column("Term"),
    Column("A", "number", ","),
    Column("B", "number", ","),
    Column("G²", "number", ",.1f"),
    Column("Log ratio", "number", "+.2f"),
)
_ROWS, _TERMS = 15, 100
_LEAST_G2 = 1


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """The options of `keywd compare`."""
    selection = "a selection, such as site:example.org (default with --against: all pages)"
    parser.add_argument("a", nargs="?", type=as_typed, metavar="A", help=selection)
    other = "another selection (default: the rest, or all pages of --against)"
    parser.add_argument("b", nargs="?", type=as_typed, metavar="B", help=other)
    parser.add_argument("--against", type=user_path, metavar="DIR", help="take B from this corpus")
    parser.add_argument(
        "--unit",
        type=str.lower,
        choices=("phrases", "forms"),
        default="phrases",
        help="count pages with a keyphrase, or occurrences of exact forms (default: phrases)",
    )
    tables.add_table_options(parser, f"{_ROWS} in each table, {_TERMS} as JSON or CSV")


def run(arguments: argparse.Namespace) -> None:
    """Compare A with B. `--where` narrows both."""
    from keywd_scrapy.corpus.corpus import Corpus
    from keywd_scrapy.questions.compare import compare, rest

    if arguments.a is None and arguments.against is None:
        raise UsageError("name a selection, or another corpus with --against")
    limit = tables.limit_of(arguments, _ROWS, _TERMS)
    with ExitStack() as stack:
        corpus = other = stack.enter_context(tables.open_selection(arguments))
        _point_to_sections(corpus, [arguments.a, arguments.b])
        a, b = tables.selected(corpus, [arguments.a or ""]), None
        if arguments.against:
            whole = stack.enter_context(Corpus.open_lazily(arguments.against))
            other = tables.selected(whole, arguments.where)
        if arguments.against or arguments.b is not None:
            b = tables.selected(other, [arguments.b or ""])
        elif arguments.where:
            b = rest(a, corpus)
        is_table = not (arguments.json or arguments.csv)
        # A table leaves variants out, and so needs more terms than it shows.
        comparison = compare(a, b, unit=arguments.unit, limit=limit * (3 if is_table else 1))
    if is_table:
        _print_tables(comparison, _names(arguments), limit)
    else:
        tables.print_data(arguments, comparison)
        tables.note_limit(len(comparison.terms), comparison.total, "term")


def _point_to_sections(corpus: "Corpus", queries: list[str | None]) -> None:
    sections = {name.casefold() for name in corpus.column("section").values() if name}
    for query in (query.strip() for query in queries if query):
        if query.casefold() in sections:
            tables.note(f'{query} selects pages with that word; section:"{query}" is the section.')


def _names(arguments: argparse.Namespace) -> tuple[str, str]:
    if arguments.against is None:
        return arguments.a, "the rest" if arguments.b is None else arguments.b
    sides = (arguments.a, arguments.corpus), (arguments.b, arguments.against)
    a, b = (f"{query} in {folder}" if query else str(folder) for query, folder in sides)
    return a, b


def _print_tables(comparison: "Comparison", names: tuple[str, str], limit: int) -> None:
    for side, name, size in zip("AB", names, (comparison.a, comparison.b), strict=True):
        sizes = f"{counted(size.pages, 'page')}, {counted(size.words, 'word')}"
        tables.print_line(f"{side}: {name.strip() or 'all pages'} ({sizes})")
    by_pages = comparison.counts == "pages"
    tables.print_line(f"The counts are {'pages with the phrase' if by_pages else 'occurrences'}.")
    sections = {
        "Only in A": comparison.only_a,
        "Only in B": comparison.only_b,
        "In both, and most different": [row for row in comparison.shared if row.g2 >= _LEAST_G2],
    }
    for heading, terms in sections.items():
        rows = [row for row in terms if not row.variant_of][: limit or None]
        tables.print_line()
        tables.print_line(heading if rows else f"{heading}: nothing")
        if rows:
            tables.print_table(_COLUMNS, tables.cells(rows, _FIELDS))
