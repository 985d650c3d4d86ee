"""Rows as CSV that a spreadsheet opens safely."""

import csv
import json
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import fields
from typing import Any, TextIO

MAX_CELL_LENGTH = 32_767
"""The most UTF-16 code units that Excel keeps in a cell."""

Table = tuple[Sequence[str], Iterable[Mapping[str, Any]]]
"""The names of some columns, and rows that have them."""

_FORMULA = re.compile(r"[=@\t\r]|[-+](?!\d[\d.,]*\Z)")  # a signed number is none


def table_of(kind: type, rows: Iterable[object]) -> Table:
    """Instances of a dataclass, with a column for each field."""
    return [field.name for field in fields(kind)], map(vars, rows)


def row_writer(file: TextIO, excel: bool = False) -> Callable[[Iterable[object]], object]:
    """What writes a row of values.

    For a German `excel` there are a byte order mark, semicolons, decimal commas and cells that fit.
    """
    file.write("\ufeff" * excel)
    table, cell = csv.writer(file, delimiter=";" if excel else ","), for_excel if excel else as_cell
    return lambda row: table.writerow(map(cell, row))


def write_csv(file: TextIO, table: Table, excel: bool = False) -> None:
    """Write a header, and those fields of each row."""
    (columns, rows), write = table, row_writer(file, excel)
    write(columns)
    for row in rows:
        write(map(row.get, columns))


def for_excel(value: object) -> object:
    """A number with a decimal comma, or any other value as a cell that fits."""
    if isinstance(value, float):
        return f"{value:.9f}".rstrip("0").rstrip(".").replace(".", ",")
    cell = as_cell(value)
    return cut(cell) if isinstance(cell, str) and 2 * len(cell) > MAX_CELL_LENGTH else cell


def as_cell(value: object) -> object:
    """A CSV value that a spreadsheet will not run as a formula. A list is joined by "; "."""
    if isinstance(value, list | tuple):
        value = "; ".join(map(str, value))
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value


def flat(value: object) -> object:
    """A user's value: as it is if a cell can hold it, or else as JSON."""
    items = value if isinstance(value, list) else [value]
    is_plain = all(item is None or type(item) in (str, int, float) for item in items)
    return value if is_plain else json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def cell_length(cell: object) -> int:
    """A text's length as a spreadsheet counts it. 0 for any other value."""
    return len(cell.encode("utf-16-le", "replace")) // 2 if isinstance(cell, str) else 0


def cut(cell: object) -> object:
    """A cell that fits a spreadsheet. A text that was longer ends in "…"."""
    if cell_length(cell) <= MAX_CELL_LENGTH:
        return cell
    kept = str(cell).encode("utf-16-le", "replace")[: 2 * (MAX_CELL_LENGTH - 1)]
    return kept.decode("utf-16-le", "ignore") + "…"
