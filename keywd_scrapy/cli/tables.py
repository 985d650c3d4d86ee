"""What the commands that answer with a table share: their options, and how they print."""

import argparse
import os
import sys
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress

import orjson

from keywd_scrapy.cli.arguments import add_corpus, add_where, whole_number
from keywd_scrapy.questions.cells import Table, write_csv
from keywd_scrapy.questions.view import Column
from keywd_scrapy.terminal import counted, printable, say

MAX_LIMIT = 1_000_000_000
EXCEL = "excel"
"""What `arguments.csv` is for `--excel`."""
_GUTTER = "  "
_NARROWEST, _COMFORTABLE = 8, 28  # widths of a column of text


def add_table_options(parser: argparse.ArgumentParser, limit: str) -> None:
    """`--where`, `--json`, `--csv`, `--excel`, `--limit`, `--corpus`. `limit` words its default."""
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


def note(message: str) -> None:
    """Write a line to standard error, after what has been printed."""
    sys.stdout.flush()
    say(message)


def note_limit(shown: int, total: int, noun: str) -> None:
    """Say so if a list has been cut."""
    if shown < total:
        note(f"Showing {shown:,} of {counted(total, noun)}; --limit 0 shows all.")


def print_json(answer: object) -> None:
    """A dictionary or a dataclass as one object on one line."""
    print(orjson.dumps(answer, default=list).decode())


def print_csv(table: Table, form: object) -> None:
    """A header and its rows. `form` is `arguments.csv`."""
    write_csv(sys.stdout, table, excel=form == EXCEL)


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


def limit_of(arguments: argparse.Namespace, for_people: int) -> int | None:
    """`--limit`, or else the default, which JSON and CSV do not have. None stands for all."""
    default = 0 if arguments.json or arguments.csv else for_people
    return (default if arguments.limit is None else arguments.limit) or None


def print_lines(lines: Iterable[str]) -> None:
    """Lines that are never cut or wrapped, so that their addresses can be opened."""
    sys.stdout.writelines(f"{printable(line)}\n" for line in lines)
