"""Opens a corpus's index, after building it if need be."""

import gc
import logging
import multiprocessing
import sys
from pathlib import Path

from keywd_scrapy.corpus.array_files import DamagedFile, read_arrays
from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.corpus.writer import open_store
from keywd_scrapy.errors import EXPECTED, KeywdError, explain
from keywd_scrapy.ingest.pool import default_workers
from keywd_scrapy.search.fields import fields_version
from keywd_scrapy.search.local.files import IndexFile, Origin
from keywd_scrapy.search.local.index import LocalIndex
from keywd_scrapy.search.local.layout import IndexArrays

INDEX_VERSION = 7
_ATTEMPTS = 10
"""A run may end while the index is being built, which is then out of date again."""

logger = logging.getLogger(__name__)


def open_index(folder: Path) -> LocalIndex:
    """The index of a corpus, with the pages of a run that was cut short. Raises `KeywdError`."""
    open_store(folder).close()
    return _kept(folder) or _update(folder, default_workers())


def reopen_index(folder: Path) -> LocalIndex:
    """`open_index` for a running server.

    It keeps out of the way of writers, and leaves a build to another process, which neither
    holds up the answers nor leaves its memory behind.
    """
    for _ in range(_ATTEMPTS):
        if found := _kept(folder):
            return found
        if not IndexFile(folder).is_writable():
            return _update(folder)
        _update_apart(folder)
    raise KeywdError(f"the corpus in {folder} changes faster than it can be indexed; try again")


def _kept(folder: Path, *, warn: bool = False) -> LocalIndex | None:
    """The stored index, if it is sound and in step."""
    file, origin = IndexFile(folder), Origin.of(folder)
    try:
        index = read_arrays(file.path, _stamp(origin), IndexArrays)
    except DamagedFile:
        if warn:
            logger.warning("the search index in %s is damaged; rebuilding it", file.home)
        return None
    return index and LocalIndex(index, origin)


def _update(folder: Path, workers: int = 1) -> LocalIndex:
    file = IndexFile(folder)
    if not file.is_writable():
        logger.warning("%s is read-only; indexing it in memory", folder)
        return LocalIndex(*_build(folder, workers, announce=False))
    with file.locked():
        if found := _kept(folder, warn=True):  # another process was quicker
            return found
        index, origin = _build(folder, workers, announce=[*file.home.glob("index*")] == [])
        file.write(index, _stamp(origin))
        return LocalIndex(index, origin)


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


def _build(folder: Path, workers: int, *, announce: bool) -> tuple[IndexArrays, Origin]:
    # A search on an index that is in step should not pay for this import.
    from keywd_scrapy.search.local.build import build

    origin = Origin.of(folder)
    with Corpus.open(folder) as corpus:
        if announce:
            logger.info("Building the search index of %d pages", len(corpus))
        gc.disable()  # the build makes millions of small objects, and no cycles
        try:
            return build(corpus, workers), origin._replace(revision=corpus.store.get("revision"))
        finally:
            gc.enable()


def _stamp(origin: Origin) -> str:
    return f"{INDEX_VERSION} {fields_version()} {origin.revision}"
