"""Documents in the rows of a table: CSV, TSV, or a workbook of Excel or LibreOffice.

A row goes on as a JSON line, so that its cells are read as the fields of one.
"""

import csv
import io
import json
import os
import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, islice, zip_longest
from typing import IO, NamedTuple
from urllib.parse import urlencode

from keywd_scrapy.corpus.visit import Outcome, Visit
from keywd_scrapy.ingest.capture import JSON_LINE, MAX_RECORD_BYTES, Capture
from keywd_scrapy.ingest.columns import column_key, find_column
from keywd_scrapy.ingest.pool import Pool
from keywd_scrapy.read.page import Page

HEADER_WITHIN = 20
"""So many rows may stand above the names of the columns, such as a title."""
WORKBOOK_SECONDS = 120
NO_TEXT_COLUMN = "table without a column of texts"

_SEPARATORS = "\t,;|"
_CHUNK_BYTES = 2**20
_GUARDED_FORMULA = re.compile(r"^'(?=[=+@-])")
_Row = Sequence[str]
_Sheets = dict[str, list[_Row] | None]
"""The rows by name. A hidden sheet has None."""
_CUT: _Row = ()
"""It stands for the last row of a file that ends within quotes."""


class Table(NamedTuple):
    """A file of rows. One without a `url` or `id` is named by the file's URL and its number."""

    name: str
    url: str
    modified: float
    text_column: str = ""

    def separated(self, stream: IO[bytes]) -> Iterator[Capture]:
        """The captures of a CSV or TSV file, which must be seekable. Raises `OSError`."""
        lines = _lines(stream)
        separator = self._separator(head := list(islice(lines, HEADER_WITHIN)))
        return self._captures(_rows(chain(head, lines), separator))

    def workbook(self, stream: IO[bytes]) -> Iterator[Capture]:
        """The captures of each sheet. Raises `OSError`."""
        sheets = _sheets(stream)
        found = [name for name, rows in sheets.items() if self._header(rows or [])]
        for name, rows in sheets.items():
            if rows is None:
                yield Capture.skipped("hidden sheet")
            elif len(sheets) > 1 and name not in found:
                yield from _refusal(rows, f"{self.name}, sheet {name}")
            else:
                yield from self._captures(iter(rows), name if len(found) > 1 else "")

    def is_in(self, text: str) -> bool:
        """Whether a text is a table: it begins with rows of one width, and names their texts."""
        head = text.splitlines(keepends=True)[: 10 * HEADER_WITHIN]
        rows = list(islice(_rows(head, self._separator(head[:HEADER_WITHIN])), HEADER_WITHIN))
        widths = {len(row) for row in rows if row}
        return len(rows) > 1 and len(widths) == 1 and widths != {1} and bool(self._header(rows))

    def _separator(self, head: list[str]) -> str:
        """The one that gives the widest header, or else the widest row."""

        def widths(separator: str) -> tuple[int, int]:
            rows = [[cell.strip(' \r\n"') for cell in line.split(separator)] for line in head]
            header = self._header(rows)
            return (_width(rows[header - 1]), 0) if header else (0, len(rows[0]) if rows else 0)

        return max(_SEPARATORS, key=widths)

    def _header(self, rows: Sequence[_Row]) -> int:
        """The number, from 1, of the widest row that names a column of texts. 0 if none does."""
        widths = [
            _width(row) if find_column("text", set(map(column_key, row)), self.text_column) else 0
            for row in rows[:HEADER_WITHIN]
        ]
        return widths.index(max(widths)) + 1 if any(widths) else 0

    def _captures(self, rows: Iterator[_Row], sheet: str = "") -> Iterator[Capture]:
        head = list(islice(rows, HEADER_WITHIN))
        if not (start := self._header(head)):
            yield from _refusal(head, self.name)
            return
        header = _unique(head[start - 1])
        for number, row in enumerate(chain(head[start:], rows), start + 1):
            if row is _CUT:
                raise OSError(f"the quotes that open in row {number} never close")
            if _width(row) or (len(header) == 1 and row == [""]):
                where = {"sheet": sheet} if sheet else {}
                yield self._capture(header, row, where | {"row": str(number)})

    def _capture(self, header: _Row, row: _Row, where: dict[str, str]) -> Capture:
        place = ", ".join([self.name, *(f"{name} {value}" for name, value in where.items())])
        if _width(row[len(header) :]):
            return Capture.skipped("more cells than columns (is a text not in quotes?)", place)
        if len(row) == 1 and not find_column("text", [column_key(header[0])], self.text_column):
            return Capture.skipped("a single cell, and no row of the table", place)
        pairs = enumerate(zip_longest(header, map(str.strip, row), fillvalue=""), 1)
        cells = {
            name or f"column {number}": _as_meant(name, cell)
            for number, (name, cell) in pairs
            if name or cell
        }
        has_name = any(cell for name, cell in cells.items() if name.lower() in ("url", "id"))
        url = "" if has_name else f"{self.url}?{urlencode(where)}"
        body = json.dumps(cells, ensure_ascii=False).encode(errors="surrogateescape")
        visit = Visit("", Outcome.PAGE, as_of=self.modified)
        return Capture(visit, Page.received(url, body, JSON_LINE), place)


def _refusal(rows: list[_Row], place: str) -> Iterator[Capture]:
    widest = max(rows[:HEADER_WITHIN], key=_width, default=[])
    if names := [cell.strip()[:30] for cell in widest if cell][:12]:
        advice = f"its columns are {', '.join(names)}; choose one with --text-column"
        yield Capture.skipped(NO_TEXT_COLUMN, place)._replace(warning=advice)


def _as_meant(column: str, cell: str) -> str:
    """Without the mark that keeps a text from being a formula, or a data frame's `.0` on an id."""
    is_whole_id = column.lower() == "id" and cell.removesuffix(".0").isdecimal()
    return cell.removesuffix(".0") if is_whole_id else _GUARDED_FORMULA.sub("", cell)


def _width(row: _Row) -> int:
    return sum(1 for cell in row if cell and not cell.isspace())


def _unique(header: _Row) -> list[str]:
    """A name that stands twice gets the number of its column."""
    first = {column_key(name): number for number, name in reversed(list(enumerate(header, 1)))}
    return [
        name if not name or first[column_key(name)] == number else f"{name} {number}"
        for number, name in enumerate(map(str.strip, header), 1)
    ]


def _lines(stream: IO[bytes]) -> Iterator[str]:
    from turbohtml.detect import EncodingDetector

    detector = EncodingDetector()
    for chunk in iter(partial(stream.read, _CHUNK_BYTES), b""):
        detector.feed(chunk)
    stream.seek(0)
    try:
        text = io.TextIOWrapper(stream, detector.close().encoding, "surrogateescape", newline="")
    except LookupError as error:
        raise OSError(f"{error}; save it as UTF-8") from None
    try:
        yield text.readline(MAX_RECORD_BYTES).removeprefix("\ufeff")
        yield from iter(partial(text.readline, MAX_RECORD_BYTES), "")
    finally:
        if not stream.closed:
            text.detach()  # or else it would close the stream


def _rows(lines: Iterable[str], separator: str) -> Iterator[_Row]:
    """Quotes that enclose no cell are text."""
    csv.field_size_limit(MAX_RECORD_BYTES)
    remaining, again, taken = iter(lines), deque[str](), list[str]()

    def next_line() -> str:
        taken.append(again.popleft() if again else next(remaining, ""))
        return taken[-1]

    while True:
        reader = csv.reader(
            iter(next_line, ""), delimiter=separator, skipinitialspace=True, strict=True
        )
        try:
            for row in reader:
                taken.clear()
                yield row
            return
        except csv.Error:
            if not taken[-1]:
                yield _CUT
                return
            yield taken[0].rstrip("\r\n").split(separator)
            again.extendleft(reversed(taken[1:]))
            taken.clear()


def _sheets(stream: IO[bytes]) -> _Sheets:
    """A worker reads them, since one stray cell far out can take more memory than there is."""
    with Pool(1, WORKBOOK_SECONDS) as pool:
        (sheets,) = pool.map(_read_sheets, [stream.read()], lambda _, reason: reason)
    if isinstance(sheets, str):
        raise OSError(f"not a workbook that can be read ({sheets}); save its sheet as CSV")
    return sheets


def _read_sheets(workbook: bytes) -> _Sheets | str:
    """The sheets, or else what is wrong."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)  # Rust would tell of its crash
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(workbook))
        shown = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        values = ((name, book.get_sheet_by_name(name).to_python(False)) for name in shown)
        sheets: _Sheets = dict.fromkeys(book.sheet_names)
        return sheets | {name: [list(map(_cell, row)) for row in rows] for name, rows in values}
    except CalamineError as error:
        return str(error)


def _cell(value: object) -> str:
    """A workbook keeps every number as a float, and a date as `str` spells it in ISO 8601."""
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)
