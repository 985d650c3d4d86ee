"""Count the exact forms in the texts, or rows of up to four of them."""

import argparse

from keywd_scrapy.cli import tables
from keywd_scrapy.cli.arguments import whole_number
from keywd_scrapy.cli.tables import Column
from keywd_scrapy.terminal import counted

_COLUMNS = {
    "term": Column("Term"),
    "count": Column("Count", "number", ","),
    "per_million": Column("Per million", "number", ",.1f"),
    "pages": Column("Pages", "number", ","),
}
_ROWS, _DATA_ROWS = 25, 1000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """The options of `keywd freq`."""
    length = "count rows of so many words, from 1 to 4 (default: 1)"
    parser.add_argument("--n", type=whole_number(1, 4), default=1, metavar="N", help=length)
    parser.add_argument("--by-document", action="store_true", help="a list for each document")
    parser.add_argument("--case", action="store_true", help="tell upper from lower case")
    stop_words = "leave out what begins or ends with a stop word"
    parser.add_argument("--no-stop-words", action="store_true", help=stop_words)
    tables.add_table_options(parser, f"{_ROWS}, or {_DATA_ROWS:,} as JSON or CSV")


def run(arguments: argparse.Namespace) -> None:
    """Print the word list, by count."""
    from keywd_scrapy.questions.frequency import freq

    with tables.open_selection(arguments) as corpus:
        found = freq(
            corpus,
            arguments.n,
            by_document=arguments.by_document,
            case=arguments.case,
            stop_words=not arguments.no_stop_words,
            limit=tables.limit_of(arguments, _ROWS, _DATA_ROWS),
        )
    columns = _COLUMNS | ({"url": Column("Page", "right")} if arguments.by_document else {})
    if not tables.print_data(arguments, found):
        tables.print_table(list(columns.values()), tables.cells(found.rows, columns))
        tables.note(f"{counted(found.words, 'word')} on {counted(len(corpus), 'page')}.")
    tables.note_limit(len(found.rows), found.total, "row")
