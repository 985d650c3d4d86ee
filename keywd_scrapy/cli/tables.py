"""What the commands that answer with a table share: their options, and how they print."""

import argparse
import os
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any

from keywd_scrapy.cli.arguments import add_corpus, whole_number
from keywd_scrapy.questions.view import Column as Column
from keywd_scrapy.terminal import as_typed, counted, printable, say

if TYPE_CHECKING:
    from keywd_scrapy.corpus.corpus import Corpus

MAX_LIMIT = 1_000_000_000
EXCEL = "excel"
"""What `arguments.csv` is for `--excel`."""
_GUTTER = "  "
_NARROWEST, _COMFORTABLE = 8, 28  # widths of a column of text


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


def add_table_options(parser: argparse.ArgumentParser, limit: str, where: bool = True) -> None:
    """`--where`, `--json`, `--csv`, `--excel`, `--limit`, `--corpus`. `limit` words its default."""
    if where:
        add_where(parser)
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="print one JSON object")
    form.add_argument("--csv", action="store_true", help="print the rows as CSV")
    excel = "print the rows as CSV for a German Excel"
    form.add_argument("--excel", action="store_const", const=EXCEL, dest="csv", help=excel)
    parser.add_argument(
        "--limit",
        type=whole_number(0, MAX_LIMIT),
        metavar="N",
        help=f"at most so many rows, 0 for all (default: {limit})",
    )
    add_corpus(parser)


def limit_of(arguments: argparse.Namespace, table: int, data: int | None = None) -> int:
    """`--limit`, or else the default for a table or for JSON and CSV. 0 stands for all."""
    if arguments.limit is not None:
        return int(arguments.limit)
    return data if data is not None and (arguments.json or arguments.csv) else table


@contextmanager
def open_selection(arguments: argparse.Namespace) -> Iterator["Corpus"]:
    """The pages of `--corpus` that `--where` selects. Raises `KeywdError` if there are none."""
    from keywd_scrapy.corpus.corpus import Corpus

    with Corpus.open_lazily(arguments.corpus) as corpus:
        yield selected(corpus, getattr(arguments, "where", ()))


def selected(corpus: "Corpus", queries: Iterable[str]) -> "Corpus":
    """What all queries select, with a notice of undated pages. Raises `KeywdError` if nothing."""
    from keywd_scrapy.questions import model

    known, corpus = corpus.selection.undated, model.selected(corpus, queries)
    if undated := corpus.selection.undated - known:
        say(f"The date filter left out {counted(undated, 'undated page')}.")
    return corpus


def note(message: str) -> None:
    """Write a line to standard error, after what has been printed."""
    sys.stdout.flush()
    say(message)


def note_limit(shown: int, total: int, noun: str) -> None:
    """Say so if a list has been cut."""
    if shown < total:
        note(f"Showing {shown:,} of {counted(total, noun)}; --limit 0 shows all.")


def cells(rows: Iterable[object], fields: Iterable[str]) -> Iterator[list[object]]:
    """These attributes of each row."""
    return ([getattr(row, field) for field in fields] for row in rows)


def print_json(answer: object) -> None:
    """A dictionary or a dataclass as one object on one line."""
    import orjson

    print(orjson.dumps(answer, default=list).decode())


def print_csv(columns: Sequence[str], rows: Iterable[Mapping[str, Any]], form: object) -> None:
    """A header and these fields of each row. Lists are joined, and no cell is a formula.

    `form` is `arguments.csv`.
    """
    from keywd_scrapy.questions.cells import write_csv

    write_csv(sys.stdout, (columns, rows), excel=form == EXCEL)


def print_line(text: str = "") -> None:
    """A heading or a sentence, wrapped to the terminal."""
    from wcwidth import wrap

    width = terminal_width()
    print("\n".join(wrap(printable(text), width)) if width else printable(text))


def print_table(columns: Sequence[Column], rows: Iterable[Sequence[object]]) -> None:
    """Headings and rows, with the widest texts cut to fit the terminal. None is an empty cell."""
    lines = [[column.heading for column in columns]]
    lines += [[_cell(*pair) for pair in zip(row, columns, strict=True)] for row in rows]
    wanted = {
        at: max(map(_width, cells))
        for at, cells in enumerate(zip(*lines, strict=True))
        if any(cells[1:]) or not columns[at].optional
    }
    widths = _fitted(columns, wanted)
    for line in lines:
        cells = (_padded(line[at], width, columns[at].align) for at, width in widths.items())
        print(_GUTTER.join(cells).rstrip())


def terminal_width() -> int | None:
    """`COLUMNS`, or the width of the terminal, also behind `| head`. None if there is neither."""
    if (stated := os.environ.get("COLUMNS", "")).isdecimal() and int(stated):
        return int(stated)
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError, ValueError):
            return os.get_terminal_size(stream.fileno()).columns or None
    return None


def _cell(value: object, column: Column) -> str:
    return "" if value is None else printable(format(value, column.format))


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    from wcwidth import wcswidth

    return max(0, int(wcswidth(text)))


def _fitted(columns: Sequence[Column], wanted: Mapping[int, int]) -> dict[int, int]:
    """The width of each column that is shown, by its place."""
    widths, room = dict(wanted), terminal_width()
    if room is None:
        return widths

    def total(cap: int) -> int:
        return sum(capped(cap).values()) + len(_GUTTER) * (len(widths) - 1)

    def capped(cap: int) -> dict[int, int]:
        return {at: w if columns[at].align == "number" else min(w, cap) for at, w in widths.items()}

    for at in reversed(list(wanted)):
        if columns[at].optional and total(_COMFORTABLE) > room:
            del widths[at]
    while len(widths) > 1 and total(_NARROWEST) > room:
        widths.popitem()
    return capped(next((cap for cap in range(room, 1, -1) if total(cap) <= room), 1))


def _padded(text: str, width: int, align: str) -> str:
    if _width(text) > width:
        text = text[:width] if align == "left" else text[-width:]
        while _width(text) >= width:
            text = text[:-1] if align == "left" else text[1:]
        text = f"{text}…" if align == "left" else f"…{text}"
    padding = " " * (width - _width(text))
    return text + padding if align == "left" else padding + text
