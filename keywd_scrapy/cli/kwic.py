"""Show each place where some words stand, with the text around them."""

import argparse

from keywd_scrapy.cli import tables
from keywd_scrapy.cli.arguments import whole_number
from keywd_scrapy.cli.tables import Column
from keywd_scrapy.terminal import as_typed, counted

_COLUMNS = (
    Column("Left", "right"),
    Column("Match"),
    Column("Right"),
    Column("Page", "right", optional=True),
    Column("Date", optional=True),
)
_ROWS, _DATA_ROWS = 50, 1000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """The options of `keywd kwic`."""
    add_node(parser, "WORDS")
    parser.add_argument(
        "--sort", type=str.lower, choices=("left", "right"), help="by the words on that side"
    )
    parser.add_argument(
        "--width",
        type=whole_number(0, 1000),
        default=50,
        metavar="N",
        help="characters of context on each side (default: 50)",
    )
    sample, seed = "draw so many matches at random", "draw another sample (default: 0)"
    number = whole_number(0, tables.MAX_LIMIT)
    parser.add_argument(
        "--sample", type=whole_number(1, tables.MAX_LIMIT), metavar="N", help=sample
    )
    parser.add_argument("--seed", type=number, default=0, metavar="N", help=seed)
    tables.add_table_options(parser, f"{_ROWS}, or {_DATA_ROWS:,} as JSON or CSV")


def add_node(parser: argparse.ArgumentParser, name: str) -> None:
    """The words to look for, with `--any-form` and `--case`."""
    words = "exact forms in a row, in any case; * stands for any letters"
    parser.add_argument("words", nargs="+", type=as_typed, metavar=name, help=words)
    parser.add_argument("--any-form", action="store_true", help="match every inflection")
    parser.add_argument("--case", action="store_true", help="tell upper from lower case")


def run(arguments: argparse.Namespace) -> None:
    """Print the concordance."""
    from keywd_scrapy.questions.concordance import kwic

    names = ("any_form", "case", "sort", "width", "sample", "seed")
    options = {name: getattr(arguments, name) for name in names}
    limit = tables.limit_of(arguments, arguments.sample or _ROWS, arguments.sample or _DATA_ROWS)
    with tables.open_selection(arguments) as corpus:
        found = kwic(corpus, " ".join(arguments.words), limit=limit, **options)
    if not tables.print_data(arguments, found):
        rows = [
            (row.left.rstrip(), row.match, row.right.lstrip(), row.url, row.date and row.date[:10])
            for row in found.rows
        ]
        if rows:
            tables.print_table(_COLUMNS, rows)
        matches = counted(found.total, "match", "matches")
        hint = "" if found.total or arguments.any_form else " --any-form also finds inflections."
        tables.note(f"{matches} on {counted(found.pages, 'page')}.{hint}")
    tables.note_limit(len(found.rows), min(found.total, arguments.sample or found.total), "line")
