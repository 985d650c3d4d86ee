"""The index file in a corpus folder: a ZIP file with a member for each array.

It is replaced in one step. So readers need no lock, and a crash or a full disk leaves the last
index as it was.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple, Self, get_args, get_origin, get_type_hints
from zipfile import BadZipFile, ZipFile

import numpy as np

from keywd_scrapy.corpus.folder import SEARCH, exclusive, replacing
from keywd_scrapy.corpus.store import Store
from keywd_scrapy.errors import EXPECTED, KeywdError
from keywd_scrapy.search.local.arrays import IndexArrays

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

LONGEST_WAIT = 3600
"""How many seconds to wait for another process that is building the index."""

_LOCK, _REMOVAL, _STAMP, _TEXT = "lock", "removal", "stamp", "text"


class DamagedIndex(Exception):
    """The file is not as it was written."""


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
    """The index of a corpus. Its stamp says what it was made of, and by which rules."""

    def __init__(self, corpus: Path) -> None:
        self.home = corpus / SEARCH
        self.path = self.home / "index.zip"

    def read(self, stamp: str) -> IndexArrays | None:
        """None if there is no index with this stamp. Raises `DamagedIndex`."""
        try:
            with ZipFile(self.path) as file:
                if file.read(_STAMP).decode() != stamp:
                    return None
                names = (name for name in file.namelist() if name != _STAMP)
                values = dict(_decoded(name, zstd.decompress(file.read(name))) for name in names)
            index: IndexArrays = _assembled(IndexArrays, values, "")
        except FileNotFoundError:
            return None
        except (BadZipFile, EOFError, KeyError, OSError, RuntimeError, ValueError) as error:
            raise DamagedIndex from error
        return index

    def write(self, index: IndexArrays, stamp: str) -> None:
        """Replace all that the folder holds. Raises `KeywdError`."""
        try:
            with replacing(self.path) as output, ZipFile(output, "w") as file:
                file.writestr(_STAMP, stamp)
                for name, data in _members(index, ""):
                    file.writestr(name, zstd.compress(data, 1))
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


def _members(value: Any, path: str) -> Iterator[tuple[str, bytes]]:
    """Each array or string in nested records and dicts, named by its path and its type."""
    if isinstance(value, str):
        yield f"{path} {_TEXT}", value.encode()
    elif isinstance(value, np.ndarray):
        yield f"{path} {value.dtype.str}", value.tobytes()
    else:
        for name, own in (value if isinstance(value, dict) else value._asdict()).items():
            yield from _members(own, f"{path}.{name}")


def _decoded(name: str, data: bytes) -> tuple[str, Any]:
    path, kind = name.split()
    return path, data.decode() if kind == _TEXT else np.frombuffer(data, kind)


def _assembled(kind: Any, values: dict[str, Any], path: str) -> Any:
    if get_origin(kind) is dict:
        inner = (name.removeprefix(f"{path}.") for name in values if name.startswith(f"{path}."))
        names = {name.partition(".")[0] for name in inner}
        return {name: _assembled(get_args(kind)[1], values, f"{path}.{name}") for name in names}
    if not hasattr(kind, "_fields"):
        return values[path]
    fields = get_type_hints(kind).items()
    return kind(*(_assembled(own, values, f"{path}.{name}") for name, own in fields))
