"""Show the words that tend to stand near a word."""

import argparse
import re

from keywd_scrapy.cli import tables
from keywd_scrapy.cli.arguments import whole_number
from keywd_scrapy.cli.kwic import add_node
from keywd_scrapy.cli.tables import Column
from keywd_scrapy.terminal import counted

_COLUMNS = {
    "term": Column("Word"),
    "count": Column("Near", "number", ","),
    "total": Column("Total", "number", ","),
    "log_dice": Column("logDice", "number", ".2f"),
    "mi": Column("MI", "number", ".2f"),
    "g2": Column("G²", "number", ",.1f"),
    "left": Column("Left", "number", ",", optional=True),
    "right": Column("Right", "number", ",", optional=True),
}
_ROWS, _DATA_ROWS = 25, 1000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """The options of `keywd collocates`."""
    add_node(parser, "WORD")
    parser.add_argument(
        "--window",
        type=_window,
        default=(5, 5),
        metavar="N|L,R",
        help="so many words on each side, or on the left and the right (default: 5)",
    )
    parser.add_argument(
        "--min",
        type=whole_number(1, tables.MAX_LIMIT),
        default=2,
        metavar="N",
        help="only words that stand near it so often (default: 2)",
    )
    parser.add_argument("--no-stop-words", action="store_true", help="leave out stop words")
    tables.add_table_options(parser, f"{_ROWS}, or {_DATA_ROWS:,} as JSON or CSV")


def run(arguments: argparse.Namespace) -> None:
    """Print the collocates, by logDice."""
    from keywd_scrapy.questions.concordance import collocates

    with tables.open_selection(arguments) as corpus:
        found = collocates(
            corpus,
            " ".join(arguments.words),
            window=arguments.window,
            min_count=arguments.min,
            any_form=arguments.any_form,
            case=arguments.case,
            stop_words=not arguments.no_stop_words,
            limit=tables.limit_of(arguments, _ROWS, _DATA_ROWS),
        )
    if not tables.print_data(arguments, found):
        if found.rows:
            tables.print_table(list(_COLUMNS.values()), tables.cells(found.rows, _COLUMNS))
        matches = counted(found.matches, "match", "matches")
        none = "" if found.rows else f", and no word near them {arguments.min} times or more"
        tables.note(f"{matches} in {counted(found.words, 'word')}{none * bool(found.matches)}.")
    tables.note_limit(len(found.rows), found.total, "collocate")


def _window(text: str) -> tuple[int, int]:
    if not (sides := re.fullmatch(r"\s*(\d{1,9})\s*(?:,\s*(\d{1,9})\s*)?", text)):
        raise argparse.ArgumentTypeError(f"{text!r} is not a number or two, such as 5 or 0,3")
    return int(sides[1]), int(sides[2] or sides[1])
