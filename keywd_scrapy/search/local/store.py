"""Opens a corpus's index, after building or updating it if need be."""

import logging
import multiprocessing
import sqlite3
import sys
from collections.abc import Callable
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.corpus.store import Store
from keywd_scrapy.corpus.writer import open_store
from keywd_scrapy.errors import EXPECTED, KeywdError, explain
from keywd_scrapy.search.fields import fields_version
from keywd_scrapy.search.local.files import IndexFiles, connect
from keywd_scrapy.search.local.index import LocalIndex
from keywd_scrapy.search.local.postings import read_meta

INDEX_VERSION = 5
_ATTEMPTS = 10
"""A run may end while the index is being built, which is then out of date again."""

logger = logging.getLogger(__name__)


def open_index(folder: Path) -> LocalIndex:
    """The index of a corpus, with the pages of a run that was cut short. Raises `KeywdError`."""
    open_store(folder).close()
    return _open(folder, _update)


def reopen_index(folder: Path) -> LocalIndex:
    """`open_index` for a running server.

    It keeps out of the way of writers, and leaves an update to another process, which neither
    holds up the answers nor leaves its memory behind.
    """
    return _open(folder, _update_apart)


def _open(folder: Path, update: Callable[[Path], None]) -> LocalIndex:
    for _ in range(_ATTEMPTS):
        if index := _open_if_current(folder):
            return index
        if not IndexFiles(folder).is_writable():
            logger.warning("%s is read-only; indexing it in memory", folder)
            db = sqlite3.connect(":memory:", check_same_thread=False)
            _build(db, folder)
            return LocalIndex(db, partial(_is_current, folder, _revision(folder)))
        update(folder)
    raise KeywdError(f"the corpus in {folder} changes faster than it can be indexed; try again")


def _open_if_current(folder: Path) -> LocalIndex | None:
    revision = _revision(folder)
    # Another process may replace the file at any moment.
    with suppress(FileNotFoundError, sqlite3.OperationalError):
        if path := IndexFiles(folder).sound():
            written, db = path.stat().st_mtime_ns, connect(path)
            if (read_meta(db, "recipe"), read_meta(db, "revision")) == (_recipe(), revision):
                return LocalIndex(
                    db, lambda: _is_untouched(path, written) and _is_current(folder, revision)
                )
            db.close()
    return None


def _update(folder: Path) -> None:
    files = IndexFiles(folder)
    with files.locked():
        if not _open_if_current(folder):  # or else another process was quicker
            with files.replacing() as db:
                _build(db, folder)


def _update_apart(folder: Path) -> None:
    context = multiprocessing.get_context("spawn")
    process = context.Process(target=_update_or_exit, args=(folder,), daemon=True)
    process.start()
    process.join()
    if process.exitcode:
        raise KeywdError(f"the search index of {folder} could not be brought up to date")


def _update_or_exit(folder: Path) -> None:
    try:
        _update(folder)
    except EXPECTED as error:
        sys.exit(str(explain(error)))
    except KeyboardInterrupt:
        sys.exit(1)


def _build(db: sqlite3.Connection, folder: Path) -> None:
    # A search on an index that is in step should not pay for this import.
    from keywd_scrapy.search.local.update import Update, create, is_worn

    files = IndexFiles(folder)
    with Corpus.open(folder) as corpus:
        if old := files.sound():
            with closing(connect(old)) as source:
                if read_meta(source, "recipe") == _recipe() and not is_worn(source):
                    source.backup(db)
        elif files.all():
            logger.warning("the search index in %s is damaged; rebuilding it", files.home)
        else:
            logger.info("Building the search index of %d pages", len(corpus))
        if not db.execute("SELECT * FROM sqlite_master").fetchall():
            create(db)
        Update(db, corpus).run(_recipe())


def _recipe() -> str:
    return f"{INDEX_VERSION} {fields_version()}"


def _revision(folder: Path) -> str:
    with closing(Store.for_reading(folder)) as store:
        if not store.documents.count():
            raise KeywdError(f"the corpus in {folder} has no pages")
        return str(store.get("revision"))


def _is_current(folder: Path, revision: str) -> bool:
    with suppress(*EXPECTED):
        return _revision(folder) == revision
    return False


def _is_untouched(path: Path, written: int) -> bool:
    with suppress(OSError):
        return path.stat().st_mtime_ns == written
    return False
