"""The files of a corpus folder, and the rule that one process writes it at a time."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from pathlib import Path
from typing import BinaryIO

from keywd_scrapy.errors import KeywdError

STORE = "pages.sqlite"
INDEX = "corpus.pickle"
OVERVIEW = "index.html"
REPORT = "report"
SEARCH = "search"
LOCK = "keywd.lock"
DIGEST_LOCK = "digest.lock"


class FolderUnavailable(KeywdError):
    """The folder cannot be written now."""


@contextmanager
def claim(folder: Path) -> Iterator[None]:
    """Make the folder if need be, and be its only writer. Raises `FolderUnavailable` at once."""
    _refuse_foreign_files(folder)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if not (folder / LOCK).exists():
            (folder / LOCK).touch()
    except OSError as error:
        cause = "it is a file" if folder.is_file() else error.strerror
        raise FolderUnavailable(f"cannot write to {folder}: {cause}") from None
    if not os.access(folder, os.W_OK):
        raise FolderUnavailable(f"cannot write to {folder}: it is read-only")
    with exclusive(folder / LOCK, f"another keywd is writing to {folder}; wait until it has ended"):
        yield


def telling(folder: Path, wait: float) -> AbstractContextManager[None]:
    """Be the only digest that notes what it tells. Where nothing can be noted, it is no lock."""
    if not ((folder / STORE).is_file() and os.access(folder, os.W_OK)):
        return nullcontext()
    return exclusive(folder / DIGEST_LOCK, f"another digest of {folder} has not ended", wait)


@contextmanager
def exclusive(path: Path, refusal: str, wait: float = 0) -> Iterator[None]:
    """Hold a lock file. After `wait` seconds, raises `FolderUnavailable` with the refusal."""
    # SQLite's lock works on every platform, and ends with its process even after `kill -9`.
    with closing(sqlite3.connect(path, timeout=wait, check_same_thread=False)) as lock:
        try:
            lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
            raise FolderUnavailable(refusal) from None
        yield


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` once it is written whole."""
    partial = path.with_name(f".{path.name}.partial")
    try:
        with partial.open("wb") as file:
            yield file
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def _refuse_foreign_files(folder: Path) -> None:
    if (folder / STORE).exists() or (folder / LOCK).exists():
        return
    for name in (INDEX, OVERVIEW, REPORT, SEARCH):
        if (folder / name).exists():
            raise KeywdError(f"{folder / name} is not keywd's; choose another corpus folder")
