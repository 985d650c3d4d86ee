"""Rows as CSV that a spreadsheet opens safely."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Protocol

MAX_CELL_LENGTH = 32_767
"""The most UTF-16 code units that Excel keeps in a cell."""

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


class RowWriter(Protocol):
    """What `csv.writer` returns."""

    def writerow(self, row: Iterable[Any], /) -> Any:
        """Write one row."""
        ...


def write_rows(table: RowWriter, columns: Sequence[str], rows: Iterable[Mapping[str, Any]]) -> None:
    """Write a header, and these fields of each row."""
    table.writerow(map(as_cell, columns))
    for row in rows:
        table.writerow([as_cell(row.get(column)) for column in columns])


def as_cell(value: object) -> object:
    """A CSV value that a spreadsheet will not run as a formula. A list is joined by "; "."""
    if isinstance(value, list | tuple):
        value = "; ".join(map(str, value))
    return f"'{value}" if isinstance(value, str) and value.startswith(_FORMULA_STARTS) else value
