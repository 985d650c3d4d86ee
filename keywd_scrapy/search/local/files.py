"""The index file in a corpus folder.

A finished file is never written again; an update works on a copy. So readers need no lock, and a
crash or a full disk leaves the last index as it was. The file's name holds its checksum.
"""

import os
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from keywd_scrapy.corpus.folder import SEARCH, exclusive
from keywd_scrapy.corpus.store.database import sqlite_uri
from keywd_scrapy.errors import KeywdError

LONGEST_WAIT = 3600
"""How many seconds to wait for another process that is building the index."""


class IndexFiles:
    """The folder `search/` of a corpus."""

    def __init__(self, corpus: Path) -> None:
        self.home = corpus / SEARCH

    def all(self) -> list[Path]:
        """Every index file, sound or not. Between updates there is one."""
        return list(self.home.glob("index-????????.sqlite"))

    def sound(self) -> Path | None:
        """The newest file that is as it was written."""
        paths = sorted(self.all(), key=os.path.getmtime, reverse=True)
        return next((path for path in paths if path.name == _name_for(path)), None)

    def is_writable(self) -> bool:
        """Whether an index can be kept here."""
        return os.access(self.home if self.home.exists() else self.home.parent, os.W_OK)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Be the only process that builds the index, after waiting for any other."""
        self.home.mkdir(exist_ok=True)
        lock = self.home / "lock"
        with suppress(FileNotFoundError):
            os.truncate(lock, 0)  # it is empty, unless whatever damaged the index hit it too
        with exclusive(lock, f"another keywd is still writing {self.home}", LONGEST_WAIT):
            yield

    @contextmanager
    def replacing(self) -> Iterator[sqlite3.Connection]:
        """An empty database that takes the place of the index once it is written whole."""
        partial = self.home / "index.partial"
        partial.unlink(missing_ok=True)
        try:
            with closing(sqlite3.connect(partial)) as db:
                db.execute("PRAGMA journal_mode = OFF")
                yield db
            new = partial.replace(self.home / _name_for(partial))
        except sqlite3.OperationalError as error:
            raise KeywdError(f"cannot write the search index in {self.home}: {error}") from None
        finally:
            partial.unlink(missing_ok=True)
        for old in set(self.all()) - {new}:
            with suppress(PermissionError):  # on Windows, while a server has it open
                old.unlink()


def delete_index(corpus: Path) -> None:
    """Leave no word of any page in the index's folder. It waits for a build that is under way."""
    files = IndexFiles(corpus)
    if files.home.is_dir():
        with files.locked():
            for path in files.home.iterdir():
                if path.name != "lock":
                    path.unlink()


def connect(path: Path) -> sqlite3.Connection:
    """Open a finished file for reading."""
    uri = f"{sqlite_uri(path.absolute())}?mode=ro&immutable=1"
    return sqlite3.connect(uri, uri=True, check_same_thread=False)


def _name_for(path: Path) -> str:
    checksum = 0
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            checksum = zlib.crc32(block, checksum)
    return f"index-{checksum:08x}.sqlite"
