"""What the columns of a table, and the fields of a JSON line, may be called."""

from collections.abc import Container
from functools import cache

from keywd_scrapy.corpus.fields import FIELDS, FieldType
from keywd_scrapy.lang.clean import clean
from keywd_scrapy.lang.folders import in_every_language


def column_key(name: str) -> str:
    """A column's name, whatever its letter case and the spaces around it."""
    return name.strip().lower() if name.isascii() else clean(name).lower()


def find_column(field: str, keys: Container[str], chosen: str = "") -> str | None:
    """The key of the column that holds a field of a page. `chosen` is a user's name for it."""
    names = (column_key(chosen),) if chosen else _names_of(field)
    return next((name for name in names if name in keys), None)


def date_columns(keys: Container[str]) -> list[str]:
    """The keys of the columns that hold a page's dates."""
    found = (find_column(field.name, keys) for field in FIELDS if field.type is FieldType.DATE)
    return list(filter(None, found))


@cache
def _names_of(field: str) -> tuple[str, ...]:
    lists = (columns.get(field, "") for columns in in_every_language("columns").values())
    return field, *" ".join(lists).split()
