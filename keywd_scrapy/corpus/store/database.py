"""The connection to `pages.sqlite`, its transactions and its table `meta`."""

import json
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path, PurePath
from typing import Any
from urllib.parse import quote

from isal import isal_zlib

from keywd_scrapy.corpus.store.machines import take_over
from keywd_scrapy.errors import KeywdError

_OLDEST_SQLITE = (3, 26)


class Database:
    """Rows are read and written by column name. Without a path, it is a temporary database."""

    def __init__(self, path: Path | None, mode: str = "mode=rwc") -> None:
        if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
            raise KeywdError(
                f"a corpus needs SQLite 3.26, and this Python has {sqlite3.sqlite_version};"
                " `uv python install` gives one with a newer SQLite"
            )
        if path:
            take_over(path)
        self.path = path
        self.connection = sqlite3.connect(
            f"{sqlite_uri(path.absolute())}?{mode}" if path else "",
            uri=True,
            isolation_level=None,
            check_same_thread=False,
        )
        self.connection.row_factory = sqlite3.Row
        self.on_rollback: list[Callable[[], None]] = []

    def run(self, statement: str, /, **values: object) -> sqlite3.Cursor:
        """Run a statement with `:name` parameters."""
        return self.connection.execute(statement, values)

    def run_many(self, statement: str, rows: Iterable[Mapping[str, object]]) -> int:
        """Run a statement for each row. Returns how many rows it has changed."""
        return self.connection.executemany(statement, rows).rowcount

    def value(self, query: str, /, **values: object) -> Any:
        """The first column of a query's first row, or None."""
        row = self.run(query, **values).fetchone()
        return row[0] if row else None

    def row(self, query: str, /, **values: object) -> sqlite3.Row:
        """A row that another one refers to. Raises `KeywdError` if it is missing."""
        found: sqlite3.Row | None = self.run(query, **values).fetchone()
        if found is None:
            raise KeywdError(f"{self.path} is damaged: a stored page is missing")
        return found

    def put(self, table: str, /, **row: object) -> None:
        """Add a row, in the place of any with the same key."""
        self.run(f"REPLACE INTO {table} ({', '.join(row)}) VALUES (:{', :'.join(row)})", **row)

    def delete_by_key(self, table: str, condition: str, /, **values: object) -> None:
        """Delete the rows whose primary key meets a condition. It reads none of the others."""
        found = f"SELECT rowid FROM {table} WHERE {condition}"
        self.run(f"DELETE FROM {table} WHERE rowid IN ({found})", **values)

    def get(self, key: str, default: Any = None) -> Any:
        """A value from the table `meta`."""
        value = self.value("SELECT value FROM meta WHERE key = :key", key=key)
        return default if value is None else json.loads(value)

    def set(self, key: str, value: Any) -> None:
        """Put a JSON value into the table `meta`."""
        if value != self.get(key):
            self.put("meta", key=key, value=json.dumps(value))

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Write all or nothing. Inside another transaction, this is part of that one."""
        if self.connection.in_transaction:
            yield
            return
        self.run("BEGIN IMMEDIATE")
        try:
            with self.connection:
                yield
        except BaseException:
            for forget in self.on_rollback:
                forget()
            raise


def sqlite_uri(path: PurePath) -> str:
    """An absolute path as SQLite takes it. Unlike `as_uri`, it names no host for a share."""
    spelled = quote(path.as_posix(), safe="/:", errors="surrogateescape")
    return f"file://{spelled}" if spelled.startswith("/") else f"file:///{spelled}"


def deflate(data: bytes) -> bytes:
    """Bytes for a compressed column, in zlib's format."""
    return isal_zlib.compress(data, 1)


def inflate(packed: bytes) -> bytes:
    """The bytes in a compressed column."""
    try:
        return isal_zlib.decompress(packed)
    except isal_zlib.error as error:  # type: ignore[misc]
        raise KeywdError(f"the page library is damaged: {error}") from None
