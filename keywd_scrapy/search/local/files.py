"""The index's folder in a corpus, and the state of the corpus that an index belongs to."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple, Self

from keywd_scrapy.corpus.array_files import write_arrays
from keywd_scrapy.corpus.folder import SEARCH, exclusive
from keywd_scrapy.corpus.store import Store
from keywd_scrapy.errors import EXPECTED, KeywdError
from keywd_scrapy.search.local.layout import IndexArrays

LONGEST_WAIT = 3600
"""How many seconds to wait for another process that is building the index."""

_LOCK, _REMOVAL = "lock", "removal"


class Origin(NamedTuple):
    """The state of a corpus that an index was opened in."""

    folder: Path
    removal: int
    """When pages were last removed."""
    revision: str

    @classmethod
    def of(cls, folder: Path) -> Self:
        """The present state. Raises `KeywdError` if the corpus has no pages."""
        removal = _last_removal(folder)
        with closing(Store.for_reading(folder)) as store:
            if not store.documents.count():
                raise store.emptiness()
            return cls(folder, removal, store.get("revision"))

    def is_current(self) -> bool:
        """Whether it is the present state."""
        with suppress(*EXPECTED):
            return self.of(self.folder) == self
        return False

    def is_withdrawn(self) -> bool:
        """Whether pages have been removed since."""
        return _last_removal(self.folder) > self.removal


class IndexFile:
    """The index of a corpus."""

    def __init__(self, corpus: Path) -> None:
        self.home = corpus / SEARCH
        self.path = self.home / "index.zip"

    def write(self, index: IndexArrays, stamp: str) -> None:
        """Replace all that the folder holds. Raises `KeywdError`."""
        try:
            write_arrays(self.path, stamp, index)
        except OSError as error:
            message = f"cannot write the search index in {self.home}: {error.strerror}"
            raise KeywdError(message) from None
        self.clear(self.path)

    def clear(self, *kept: Path) -> None:
        """Delete the files of the folder."""
        for path in set(self.home.iterdir()) - {self.home / _LOCK, self.home / _REMOVAL, *kept}:
            path.unlink()

    def is_writable(self) -> bool:
        """Whether an index can be kept here."""
        return os.access(self.home if self.home.exists() else self.home.parent, os.W_OK)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Be the only process that builds the index, after waiting for any other."""
        self.home.mkdir(exist_ok=True)
        lock = self.home / _LOCK
        with suppress(FileNotFoundError):
            os.truncate(lock, 0)  # it is empty, unless whatever damaged the index hit it too
        with exclusive(lock, f"another keywd is still writing {self.home}", LONGEST_WAIT):
            yield


def delete_index(corpus: Path) -> None:
    """Leave no word of any page in the index's folder, and withdraw every index that is open.

    It waits for a build that is under way.
    """
    with (file := IndexFile(corpus)).locked():
        (file.home / _REMOVAL).touch()
        file.clear()


def _last_removal(corpus: Path) -> int:
    with suppress(OSError):
        return (corpus / SEARCH / _REMOVAL).stat().st_mtime_ns
    return 0
