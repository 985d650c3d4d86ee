"""Reading files into pages, and storing nothing."""

import logging
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from typing import Any, NamedTuple

from keywd_scrapy.corpus import reasons
from keywd_scrapy.errors import KeywdError
from keywd_scrapy.ingest.capture import JSON_LINE, Capture, listed
from keywd_scrapy.ingest.finding import find_sources
from keywd_scrapy.ingest.jsonl import fields_of, name_of
from keywd_scrapy.ingest.pool import default_workers, pool_of
from keywd_scrapy.ingest.reading import ReadOptions, read_captures
from keywd_scrapy.ingest.sources import READ_ERRORS, STDIN, Source
from keywd_scrapy.ingest.tables import NO_TEXT_COLUMN
from keywd_scrapy.read.page import Page, UnreadablePage
from keywd_scrapy.terminal import as_typed

WORKERS_FROM_BYTES = 2**21
"""A smaller input is read sooner than workers start."""

logger = logging.getLogger(__name__)


class Record(NamedTuple):
    """A line, a row, a file or an archive's page."""

    id: str
    """Its `url` or `id`, or else its file, with the line or row."""
    page: Page
    """As it is read alone. It has no text if the record could not be read."""
    line: bytes = b""

    @property
    def columns(self) -> dict[str, Any]:
        """The fields of a line or a row as the input has them, or else its id and title."""
        try:
            return fields_of(self.line)
        except UnreadablePage:
            return {"id": self.id, "title": self.page.title}


class Records:
    """The records in all that an ingest reads, or in standard input for `-`, in their order.

    Raises `UsageError` for a path that is none of ours. A record that cannot be read is named in
    a warning, and keeps its place; if it is the whole input, it raises `KeywdError`. Memory does
    not grow with the input.
    """

    def __init__(
        self, paths: Sequence[str], options: ReadOptions | None = None, workers: int | None = None
    ) -> None:
        self._paths, self._options = paths, (options or ReadOptions())._replace(for_corpus=False)
        self._sources: list[Source] = []
        self.skipped: Counter[str] = Counter()
        """Why other things in the input are no records."""
        for path in paths:
            self._add(path)
        is_small = sum(source.size for source in self._sources) < WORKERS_FROM_BYTES
        self._workers = workers or (1 if is_small else default_workers())
        self._count = self._unread_files = 0
        self._warnings: set[str] = set()

    def __iter__(self) -> Iterator[Record]:
        underway: deque[tuple[Capture, bytes]] = deque()
        with pool_of(self._workers) as pool:
            reads = read_captures(self._captures(underway), self._options, pool)
            first = list(islice(reads, 2))
            if len(first) == 1 and first[0].place and not first[0].page:
                raise KeywdError(first[0].fault.removesuffix("; skipped"))
            for read in chain(first, reads):
                if record := self._record(read, *underway.popleft()):
                    yield record

    def finish(self) -> None:
        """Tell what was skipped. Raises `KeywdError` for no records, or a file not read whole."""
        if not self._count:
            why = listed(self.skipped) or "it is empty"
            raise KeywdError(f"no texts in {', '.join(self._paths[:3])}: {why}")
        if self.skipped:
            logger.info("Skipped: %s", listed(self.skipped))
        if self._unread_files:
            raise KeywdError(f"{self._unread_files} of the files could not be read to the end")

    def _add(self, path: str) -> None:
        if path == STDIN:
            self._sources.append(Source(STDIN, ""))
            return
        found = find_sources([path], pdf=self._options.pdf)
        found.require_files([path])
        self._sources += found.sources
        self.skipped += found.passed_over

    def _captures(self, underway: deque[tuple[Capture, bytes]]) -> Iterator[Capture]:
        for source in self._sources:
            for capture in _captures_of(source, self._options.text_column):
                line = b""
                if (page := capture.page) and page.content_type == JSON_LINE:
                    line, page.url = page.body, as_typed(capture.place)
                underway.append((capture, line))
                yield capture

    def _record(self, read: Capture, received: Capture, line: bytes) -> Record | None:
        name = received.visit.url if received.is_archived else as_typed(received.place)
        if read.page:
            self._count += 1
            self._warn_of(read)
            return Record(read.page.url if line else name, read.page, line)
        if read.place:
            logger.warning("%s", read.fault)
        self.skipped[read.reason] += 1
        self._unread_files += received.has_failed
        is_lost = read.place and read.reason != NO_TEXT_COLUMN and not received.has_failed
        if is_lost and (received.page or not received.is_archived):
            is_file = received.visit.url and not received.is_archived
            self._unread_files += bool(is_file and read.reason != reasons.PDF)
            with suppress(UnreadablePage):
                name = name_of(fields_of(line)) or name
            return Record(name, Page(name), line)
        return None

    def _warn_of(self, read: Capture) -> None:
        """Each kind of warning is given once. One about a field is nothing to who wants texts."""
        is_moot = self._options.text_only and not read.visit.truncated
        if read.warning and not is_moot and read.warning not in self._warnings:
            self._warnings.add(read.warning)
            logger.warning("%s: %s", read.place, read.warning)


def _captures_of(source: Source, text_column: str) -> Iterator[Capture]:
    try:
        with source.open() as stream:
            yield from source.captures(stream, text_column)
    except READ_ERRORS as error:
        yield source.failure(error)
