"""The index file in a corpus folder: checked when opened, and replaced when out of date.

A finished file is never written again; an update works on a copy. So readers need no lock, and a
crash or a full disk leaves the last index as it was. The file's name holds its checksum.
"""

import logging
import os
import sqlite3
import zlib
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

from keywd_scrapy.corpus.folder import SEARCH, FolderUnavailable, exclusive
from keywd_scrapy.corpus.library import Library
from keywd_scrapy.errors import EXPECTED, KeywdError
from keywd_scrapy.search.fields import FIELDS_VERSION
from keywd_scrapy.search.local.index import LocalIndex
from keywd_scrapy.search.local.tables import read_meta
from keywd_scrapy.text.analysis import analyser_fingerprint

INDEX_VERSION = 1
LONGEST_WAIT = 3600
"""How many seconds to wait for another process that is building the index."""
_FILES = "index-????????.sqlite"

logger = logging.getLogger(__name__)


def open_index(folder: Path) -> LocalIndex:
    """A corpus's index, built or updated if need be. Raises `KeywdError`."""
    revision = _settled_revision(folder)
    path = _sound_file(folder)
    if path and _stamp(path) == (_recipe(), revision):
        return _open(folder, path)
    home = folder / SEARCH
    if not os.access(home if home.exists() else folder, os.W_OK):
        logger.warning("%s is read-only; indexing it in memory", folder)
        db = sqlite3.connect(":memory:", check_same_thread=False)
        _build(db, folder, path)
        return LocalIndex(db, partial(_is_at, folder, read_meta(db, "revision")))
    home.mkdir(exist_ok=True)
    with suppress(FileNotFoundError):
        os.truncate(home / "lock", 0)  # it is empty unless whatever damaged the index hit it too
    with exclusive(home / "lock", f"another keywd is still indexing {folder}", LONGEST_WAIT):
        return _open(folder, _bring_up_to_date(folder))


def _bring_up_to_date(folder: Path) -> Path:
    home, old = folder / SEARCH, _sound_file(folder)
    if old and _stamp(old) == (_recipe(), _revision(folder)):
        return old  # another process was quicker
    if not old and any(home.glob(_FILES)):
        logger.warning("the search index in %s is damaged; rebuilding it", home)
    partial = home / "index.partial"
    partial.unlink(missing_ok=True)
    try:
        with closing(sqlite3.connect(partial)) as db:
            db.execute("PRAGMA journal_mode = OFF")
            _build(db, folder, old)
        new = partial.replace(home / _name_for(partial))
    except sqlite3.Error as error:
        raise KeywdError(f"cannot write the search index in {home}: {error}") from None
    finally:
        partial.unlink(missing_ok=True)
    for path in set(home.glob(_FILES)) - {new}:
        with suppress(PermissionError):  # Windows, while a server has it open
            path.unlink()
    return new


def _build(db: sqlite3.Connection, folder: Path, old: Path | None) -> None:
    # A search on an index that is in step should not pay for these imports.
    from keywd_scrapy.corpus.corpus import Corpus, require_documents
    from keywd_scrapy.search.local.update import create, is_worn, update

    with Corpus.open(folder) as corpus:
        require_documents(corpus)
        if old:
            with closing(_connect(old)) as source:
                if read_meta(source, "recipe") == _recipe() and not is_worn(source):
                    source.backup(db)
        if not db.execute("SELECT * FROM sqlite_master").fetchall():
            logger.info("Building the search index of %d pages", len(corpus))
            create(db)
        update(db, corpus, _recipe())


def _open(folder: Path, path: Path) -> LocalIndex:
    db, changed = _connect(path), path.stat().st_mtime_ns
    revision = read_meta(db, "revision")

    def is_current() -> bool:
        with suppress(OSError):
            return path.stat().st_mtime_ns == changed and _is_at(folder, revision)
        return False

    return LocalIndex(db, is_current)


def _sound_file(folder: Path) -> Path | None:
    """The newest index file that is as it was written."""
    with suppress(FileNotFoundError):  # another process has just replaced it
        paths = sorted((folder / SEARCH).glob(_FILES), key=os.path.getmtime, reverse=True)
        return next((path for path in paths if path.name == _name_for(path)), None)
    return None


def _name_for(path: Path) -> str:
    checksum = 1
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            checksum = zlib.crc32(block, checksum)
    return f"index-{checksum:08x}.sqlite"


def _connect(path: Path) -> sqlite3.Connection:
    uri = f"{path.absolute().as_uri()}?mode=ro&immutable=1"
    return sqlite3.connect(uri, uri=True, check_same_thread=False)


def _stamp(path: Path) -> tuple[str, str]:
    with closing(_connect(path)) as db:
        return read_meta(db, "recipe"), read_meta(db, "revision")


def _recipe() -> str:
    return f"{INDEX_VERSION} {FIELDS_VERSION} {analyser_fingerprint()}"


def _revision(folder: Path, key: str = "revision") -> str | None:
    with closing(Library.for_reading(folder)) as library:
        value: str | None = library.get(key)
        return value


def _settled_revision(folder: Path) -> str | None:
    """The library's revision, after taking in the pages of a run that was cut short."""
    if not _revision(folder, "settled"):
        from keywd_scrapy.corpus.writer import write_corpus

        with suppress(FolderUnavailable), write_corpus(folder) as writer:
            writer.finish()
    return _revision(folder)


def _is_at(folder: Path, revision: str) -> bool:
    with suppress(*EXPECTED):
        return _revision(folder) == revision
    return False
