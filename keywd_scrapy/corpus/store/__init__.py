"""The store, `pages.sqlite`: the only truth of a corpus. All its SQL is in this package.

`schema.sql` describes the tables, and each module here reads and writes some of them.
"""

import os
import sqlite3
from collections import Counter
from pathlib import Path
from typing import Self

from keywd_scrapy.corpus.folder import STORE
from keywd_scrapy.corpus.store import migrations
from keywd_scrapy.corpus.store.annotations import Annotations
from keywd_scrapy.corpus.store.database import Database
from keywd_scrapy.corpus.store.documents import Documents
from keywd_scrapy.corpus.store.entries import Entries
from keywd_scrapy.corpus.store.history import Crawls, History
from keywd_scrapy.corpus.store.pages import Pages
from keywd_scrapy.corpus.store.retries import Retries
from keywd_scrapy.corpus.store.sources import Sources
from keywd_scrapy.corpus.store.texts import Texts
from keywd_scrapy.corpus.store.told import Told
from keywd_scrapy.corpus.store.versions import Versions
from keywd_scrapy.corpus.store.visits import Visits
from keywd_scrapy.corpus.visit import MAX_REDIRECT_CHAIN
from keywd_scrapy.errors import KeywdError, with_remedy


class Store:
    """An open store, with an attribute for each group of tables."""

    def __init__(self, folder: Path, db: Database) -> None:
        self.folder = folder
        self._db = db
        self.get, self.set, self.transaction = db.get, db.set, db.transaction
        self.visits, self.pending = Visits(db, "visits"), Visits(db, "pending")
        self.checks, self.earlier_checks = Visits(db, "checks"), Visits(db, "earlier_checks")
        self.crawls, self.history = Crawls(db), History(db)
        self.versions, self.retries = Versions(db), Retries(db)
        self.pages, self.entries = Pages(db), Entries(db)
        self.texts, self.annotations = Texts(db), Annotations(db)
        self.documents = Documents(db)
        self.sources, self.told = Sources(db), Told(db)

    @classmethod
    def for_writing(cls, folder: Path) -> Self:
        """Open, create or migrate the store of a folder that the caller has claimed."""
        db = Database(folder / STORE)
        try:
            migrations.migrate(db, _format_version(db))
        except BaseException:
            db.connection.close()
            raise
        db.run("PRAGMA synchronous = NORMAL")
        db.run("PRAGMA cache_size = -16384")  # in KiB
        return cls(folder, db)

    @classmethod
    def for_reading(cls, folder: Path) -> Self:
        """The store as it stands now; what is written later does not show through.

        Until `is_migrated`, only `get` and `documents.count` may be used.
        """
        if (folder / STORE).is_file():
            # A reader of a WAL database makes two files beside it, unless told that none writes.
            frozen = not os.access(folder, os.W_OK) and not (folder / f"{STORE}-wal").exists()
            db = Database(folder / STORE, "immutable=1" if frozen else "mode=rw")
            db.run("BEGIN")
            if _format_version(db):
                return cls(folder, db)
            db.connection.close()
        raise KeywdError(
            f"there is no corpus in {folder}; make one with `keywd crawl URL` or `keywd crawl demo`"
        )

    @property
    def is_migrated(self) -> bool:
        """Whether the store has this release's format."""
        return _format_version(self._db) == migrations.FORMAT_VERSION

    def emptiness(self) -> KeywdError:
        """The error for a corpus without documents, which its first run may still be reading."""
        is_unsettled = self.get("revision") is None
        hint = " yet: its first run has not ended; wait for it, or start it again" * is_unsettled
        return KeywdError(f"the corpus in {self.folder} has no pages{hint}")

    def temporary_copy(self) -> Self:
        """A migrated copy that may be written, and that is gone once it is closed."""
        db = Database(None)
        self._db.connection.backup(db.connection)
        migrations.migrate(db, _format_version(db))
        return type(self)(self.folder, db)

    def moves(self) -> dict[str, str]:
        """Each URL that has no page and redirects, or last did so, with where that ends.

        A seed, and a page that several lead to, is where deleted pages are sent: that is no move.
        """
        redirects = self.history.redirects() | self.visits.redirects()
        known, seeds = self.versions.urls(), set(self.get("seeds", []))
        ends = {url: _end_of(url, redirects) for url in redirects if not self.documents.has(url)}
        sources = Counter(
            end for url, end in ends.items() if url in known and redirects[url] == end
        )
        return {url: end for url, end in ends.items() if sources[end] < 2 and end not in seeds}

    def drop_derived(self) -> None:
        """Empty the tables that settling fills. It keeps what is costly and of one text alone."""
        for table in set(migrations.derived_tables()) - {"annotations"}:
            self._db.run(f"DELETE FROM {table}")
        self._db.run("DELETE FROM annotations WHERE text = ''")
        self.set("settled", False)
        for forget in self._db.on_rollback:
            forget()

    def compact(self) -> None:
        """Write the file anew, so that nothing that was deleted stays in it or in its log."""
        self._db.run("VACUUM")
        self._db.run("PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        """Close the connection."""
        self._db.connection.close()


def _end_of(url: str, redirects: dict[str, str]) -> str:
    for _ in range(MAX_REDIRECT_CHAIN):
        url = redirects.get(url, url)
    return url


def _format_version(db: Database) -> int:
    """0 for an empty file. Closes it and raises `KeywdError` if it is not one to open."""
    try:
        application, version, tables = db.run(
            "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master)"
            " FROM pragma_application_id, pragma_user_version"
        ).fetchone()
    except sqlite3.DatabaseError as error:
        problem = f"cannot be opened: {with_remedy(error)}"
    else:
        is_ours = application == migrations.APPLICATION_ID
        if not tables or (is_ours and 0 < version <= migrations.FORMAT_VERSION):
            return int(version) if tables else 0
        problem = "is not a keywd page library; choose another corpus folder"
        if is_ours and version > migrations.FORMAT_VERSION:
            problem = f"has the newer format version {version}; upgrade keywd to open it"
    db.connection.close()
    raise KeywdError(f"{db.path} {problem}")
