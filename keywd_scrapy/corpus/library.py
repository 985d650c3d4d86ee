"""The page library, `pages.sqlite`: the only truth of a corpus."""

import json
import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

from keywd_scrapy.corpus.folder import LIBRARY
from keywd_scrapy.corpus.records import (
    Content,
    Outcome,
    Text,
    Visit,
    unpack_links,
    unpack_page,
)
from keywd_scrapy.errors import KeywdError, with_remedy
from keywd_scrapy.text.page import Link, Page

FORMAT_VERSION = 1
_APPLICATION_ID = int.from_bytes(b"kywd")


class Library:
    """A connection to the library. Its tables are described in `schema.sql`."""

    def __init__(self, folder: Path, mode: str) -> None:
        self.path = folder / LIBRARY
        self.db = sqlite3.connect(
            f"{self.path.absolute().as_uri()}?{mode}",
            uri=True,
            isolation_level=None,
            check_same_thread=False,
        )

    @classmethod
    def for_writing(cls, folder: Path) -> Self:
        """Open or create the library of a folder that the caller has claimed."""
        library = cls(folder, "mode=rwc")
        if not library._check_format():
            schema = Path(__file__).with_name("schema.sql").read_text(encoding="utf-8")
            library.db.executescript(
                f"PRAGMA journal_mode = WAL; BEGIN; {schema} PRAGMA user_version = "
                f"{FORMAT_VERSION}; PRAGMA application_id = {_APPLICATION_ID}; COMMIT;"
            )
        library.db.execute("PRAGMA synchronous = NORMAL")
        return library

    @classmethod
    def for_reading(cls, folder: Path) -> Self:
        """The library as it stands now; what is written later does not show through."""
        if (folder / LIBRARY).is_file():
            # A reader of a WAL database makes two files beside it, unless told that none writes.
            frozen = not os.access(folder, os.W_OK) and not (folder / f"{LIBRARY}-wal").exists()
            library = cls(folder, "immutable=1" if frozen else "mode=rw")
            library.db.execute("BEGIN")
            if library._check_format():
                return library
            library.close()
        raise KeywdError(
            f"there is no corpus in {folder}; make one with `keywd crawl URL` or `keywd crawl demo`"
        )

    def close(self) -> None:
        """Close the connection."""
        self.db.close()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Write all or nothing. Inside another transaction, this is part of that one."""
        if self.db.in_transaction:
            yield
            return
        self.db.execute("BEGIN IMMEDIATE")
        with self.db:
            yield

    def get(self, key: str, default: Any = None) -> Any:
        """A value from the `meta` table."""
        row = self.db.execute("SELECT value FROM meta WHERE key = ?", (key,)).fetchone()
        return json.loads(row[0]) if row else default

    def set(self, key: str, value: Any) -> None:
        """Put a JSON value into the `meta` table."""
        self.db.execute("REPLACE INTO meta VALUES (?, ?)", (key, json.dumps(value)))

    def unsettle(self) -> None:
        """Note that visits have changed, so that the documents must be settled again."""
        self.db.execute("DELETE FROM meta WHERE key = 'settled'")

    def store(self, visit: Visit, content: Content | None = None) -> None:
        """Put a visit in the place of the URL's last one, with its page if that is new."""
        with self.transaction():
            if content:
                self.db.execute("INSERT OR IGNORE INTO contents VALUES (?,?,?,?,?,?,?,?)", content)
            self.db.execute("REPLACE INTO visits VALUES (?,?,?,?,?,?,?,?,?,?)", visit)
            self.unsettle()

    def visit(self, url: str) -> Visit | None:
        """The latest outcome at a URL."""
        row = self.db.execute("SELECT * FROM visits WHERE url = ?", (url,)).fetchone()
        return _visit(row) if row else None

    def visits(self) -> Iterator[Visit]:
        """Every visit, by URL."""
        return map(_visit, self.db.execute("SELECT * FROM visits ORDER BY url"))

    def page(self, content: str) -> Page:
        """A stored page, without its links."""
        return unpack_page(self._one("SELECT page FROM contents WHERE digest = ?", content)[0])

    def links(self, content: str) -> tuple[Link, ...]:
        """A stored page's links."""
        return unpack_links(self._one("SELECT links FROM contents WHERE digest = ?", content)[0])

    def text(self, digest: str) -> Text:
        """A settled main text."""
        return Text(*self._one("SELECT title, lang, text FROM texts WHERE digest = ?", digest))

    def _one(self, query: str, key: str) -> Any:
        if row := self.db.execute(query, (key,)).fetchone():
            return row
        raise KeywdError(f"{self.path} is damaged: a stored page is missing")

    def _check_format(self) -> bool:
        """Whether there is a library yet. Raises `KeywdError` if it is not one to open."""
        try:
            application, version, tables = self.db.execute(
                "SELECT *, (SELECT count(*) FROM sqlite_master)"
                " FROM pragma_application_id, pragma_user_version"
            ).fetchone()
        except sqlite3.DatabaseError as error:
            problem = f"cannot be opened: {with_remedy(error)}"
        else:
            if not tables or (application == _APPLICATION_ID and version == FORMAT_VERSION):
                return bool(tables)
            problem = "is not a keywd page library; choose another corpus folder"
            if application == _APPLICATION_ID and version > FORMAT_VERSION:
                problem = f"has the newer format version {version}; upgrade keywd to open it"
        self.close()
        raise KeywdError(f"{self.path} {problem}")


def _visit(row: tuple[Any, ...]) -> Visit:
    return Visit(row[0], Outcome(row[1]), *row[2:])
