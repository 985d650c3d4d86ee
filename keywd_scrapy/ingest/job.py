"""An ingest: sources through the pool into a corpus, resumable after any stop."""

import logging
import time
import zlib
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, islice
from typing import IO

from keywd_scrapy.corpus import reasons
from keywd_scrapy.corpus.settle import Tokenizer
from keywd_scrapy.corpus.store.sources import WHOLE, Reading
from keywd_scrapy.corpus.store.texts import TokenizedTexts
from keywd_scrapy.corpus.visit import Visit
from keywd_scrapy.corpus.writer import CorpusWriter
from keywd_scrapy.ingest import storing
from keywd_scrapy.ingest.capture import REVISIT, SUPERSEDED, Capture, listed
from keywd_scrapy.ingest.formats import Format
from keywd_scrapy.ingest.pool import InProcess, Pool, pool_of
from keywd_scrapy.ingest.reading import ReadOptions, read_captures
from keywd_scrapy.ingest.sources import READ_ERRORS, Source
from keywd_scrapy.ingest.sync import Sync
from keywd_scrapy.ingest.tables import NO_TEXT_COLUMN
from keywd_scrapy.ingest.warc import NOT_WARC
from keywd_scrapy.read.page import Page, digest_of
from keywd_scrapy.read.readers import READER_VERSION

COMMIT_EVERY = 100
"""So many records are committed together."""
MAX_WARNINGS = 5
"""A warning about pages that are kept names only so many of them."""

_END = Capture.skipped("")
"""It follows the captures of each source through the pool."""

logger = logging.getLogger(__name__)


@dataclass
class Summary:
    """What a run has read."""

    pages: int = 0
    skipped: Counter[str] = field(default_factory=Counter)
    warnings: Counter[str] = field(default_factory=Counter)
    known_files: int = 0
    """Files that an earlier run has read to their end."""
    resumed: bool = False
    unread_files: int = 0
    """Archives and JSON Lines files that could not be read to their end."""
    removed: int = 0
    """Pages that the synced folders no longer have."""
    losses: list[str] = field(default_factory=list)
    """A line for each synced file or folder that has kept its pages, as it would lose too many."""


@dataclass
class _File:
    """A source, and how far its captures have been stored."""

    source: Source
    reading: Reading
    records: int = 0
    has_failed: bool = False
    """From a failure on, no record is noted as done, so that the next run starts there."""
    is_cut: bool = False
    pages: int = 0
    skipped: Counter[str] = field(default_factory=Counter)


class Ingest:
    """Adds sources to a corpus. `progress` is told the pages and the bytes read so far."""

    def __init__(
        self, writer: CorpusWriter, options: ReadOptions, progress: Callable[[int, int], None]
    ) -> None:
        self._writer, self._store = writer, writer.store
        self._options = options
        self._progress = progress
        self._in_pool: deque[tuple[_File, str, int]] = deque()
        """For each capture underway: its file, its record's digest and its end in the file."""
        self._urls: set[str] = set()
        self._summary = Summary()
        self._bytes_done = 0

    def run(self, sources: Sequence[Source], workers: int, sync: Sync | None = None) -> Summary:
        """Read what has not been read yet, drop what `sync` finds gone, and settle the corpus."""
        with pool_of(workers) as pool:
            captures = (capture for source in sources for capture in self._unread(source))
            read = read_captures(captures, self._options, pool)
            for first in read:
                with self._store.transaction():
                    for capture in chain([first], islice(read, COMMIT_EVERY - 1)):
                        self._take(capture, name_if_empty=len(sources) > 1)
            self._add_revisits()
            if sync:
                self._summary.removed, self._summary.losses = sync.drop_missing()
            self._writer.finish(partial(_tokenize_in, pool))
        return self._summary

    def _take(self, capture: Capture, name_if_empty: bool) -> None:
        file, record, position = self._in_pool.popleft()
        if capture == _END:
            self._end(file, name_if_empty)
        else:
            self._add(capture, file, record)
            self._progress(self._summary.pages, self._bytes_done + position)

    def _unread(self, source: Source) -> Iterator[Capture]:
        """The captures of a source that no earlier run has stored, and then `_END`."""
        if source.format is Format.PDF and not self._options.pdf:
            self._summary.skipped[reasons.PDF] += 1
            return
        file = _File(source, self._reading(source, source.modified))
        if not source.is_remote and self._is_known(file):
            return
        try:
            with source.open() as stream:
                if source.is_remote:
                    file.reading = self._reading(source, getattr(stream, "version", None))
                    if self._is_known(file):
                        return
                yield from self._captures(file, stream)
        except READ_ERRORS as error:
            self._in_pool.append((file, "", source.size))
            yield source.failure(error)
        self._in_pool.append((file, "", source.size))
        yield _END

    def _reading(self, source: Source, version: object) -> Reading:
        """A file without a version is taken to have changed."""
        may_hold_pdf = source.format in (Format.WARC, Format.WACZ, Format.ZIP, Format.PDF)
        options = self._options._replace(pdf=self._options.pdf and may_hold_pdf)
        rules = digest_of(repr((tuple(options), READER_VERSION)))
        state = source.size, time.time() if version is None else version
        return Reading(source.url, digest_of(repr(state), rules), rules)

    def _is_known(self, file: _File) -> bool:
        file.records = self._store.sources.records_done(file.reading)
        if file.records == WHOLE:
            self._summary.known_files += 1
            self._bytes_done += file.source.size
        elif file.records:
            self._summary.resumed = True
            logger.info("%s: going on after %s records", file.source.name, f"{file.records:,}")
        return file.records == WHOLE

    def _captures(self, file: _File, stream: IO[bytes]) -> Iterator[Capture]:
        """A record that an earlier state of the file had too is not parsed again."""
        for capture in islice(
            file.source.captures(stream, self._options.text_column), file.records, None
        ):
            record = _record_digest(capture)
            self._in_pool.append((file, record, stream.tell()))
            yield storing.as_stored(self._store, capture, file.reading, record) or capture

    def _add(self, capture: Capture, file: _File, record: str) -> None:
        visit = capture.visit
        if capture.has_failed:
            file.is_cut |= not record and _is_archive(file, capture)
            file.has_failed = True
        file.records += not file.has_failed
        rival = self._store.visits.get(visit.url)
        is_best = storing.add(self._store, capture, file.reading, record)
        if record or not file.has_failed:  # a file that cannot be opened keeps its note
            self._store.sources.note(file.reading, file.records)
        self._count(capture, file, is_best, rival)

    def _count(self, capture: Capture, file: _File, is_best: bool, rival: Visit | None) -> None:
        visit = capture.visit
        if visit.content and is_best and visit.url not in self._urls:
            self._count_page(capture, file)
        elif visit.content:
            file.skipped[SUPERSEDED] += 1
            if not capture.keys and rival and rival.content != visit.content:
                message = "%s: two documents are named %s; one is kept"
                logger.warning(message, file.source.name, visit.url)
        else:
            file.skipped[capture.reason] += 1
            if capture.place:
                logger.warning("%s", capture.fault)

    def _count_page(self, capture: Capture, file: _File) -> None:
        self._urls.add(capture.visit.url)
        self._summary.pages += 1
        file.pages += 1
        if capture.warning:
            self._summary.warnings[capture.warning] += 1
            if self._summary.warnings[capture.warning] <= MAX_WARNINGS:
                logger.warning("%s: %s", capture.place, capture.warning)

    def _end(self, file: _File, name_if_empty: bool) -> None:
        self._summary.skipped += file.skipped
        self._bytes_done += file.source.size
        self._summary.unread_files += file.is_cut
        if file.has_failed:
            return
        self._store.sources.note(file.reading, WHOLE)
        had_pages = file.pages or file.skipped.keys() & {REVISIT, SUPERSEDED, NO_TEXT_COLUMN}
        if name_if_empty and not (had_pages or file.source.is_one_page):
            logger.warning("%s has no pages: %s", file.source.name, listed(file.skipped) or "empty")

    def _add_revisits(self) -> None:
        for url, is_best in storing.resolve_revisits(self._store):
            self._summary.skipped -= Counter([REVISIT])
            if is_best and url not in self._urls:
                self._urls.add(url)
                self._summary.pages += 1
            else:
                self._summary.skipped[SUPERSEDED] += 1


def _is_archive(file: _File, failure: Capture) -> bool:
    """Whether pages may be missing. A local file that is no archive at all is just a bad input."""
    is_foreign = failure.reason == NOT_WARC and not (file.records or file.source.is_remote)
    return not (is_foreign or file.source.is_one_page)


def _record_digest(capture: Capture) -> str:
    """A name for a record that stays the same wherever in its file it stands. Empty for a skip."""
    if not (capture.page or capture.keys):
        return ""
    url, body = (capture.page.url, capture.page.body) if capture.page else (capture.visit.url, b"")
    summary = url, capture.keys, len(body), zlib.crc32(body, bool(capture.month_first))
    fetched = capture.visit.fetched if capture.keys else None  # a file's own date is no part of it
    return digest_of(repr((summary, fetched)), body[: 2**14])


def _tokenize_in(
    pool: Pool | InProcess, step: Tokenizer, batches: Iterable[list[Page]]
) -> Iterator[list[TokenizedTexts]]:
    return pool.map(step, batches, lambda batch, _: step(batch), chunk=1)
