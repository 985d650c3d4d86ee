"""An ingest: sources through the pool into a corpus, resumable after any stop."""

import logging
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from typing import NamedTuple

from keywd_scrapy.corpus.visit import precedence
from keywd_scrapy.corpus.writer import CorpusWriter
from keywd_scrapy.ingest.arrivals import SUPERSEDED, Arrival, Recipe, arrive_all
from keywd_scrapy.ingest.items import Item, Skip
from keywd_scrapy.ingest.pool import Pool
from keywd_scrapy.ingest.sources import READ_ERRORS, Source
from keywd_scrapy.text.page import Page, digest_of
from keywd_scrapy.text.readers import READER_VERSION

_WHOLE = -1
"""In the table `sources`: every record has been ingested."""

logger = logging.getLogger(__name__)


@dataclass
class Tally:
    """What a run has read."""

    pages: int = 0
    skipped: Counter[str] = field(default_factory=Counter)
    known_files: int = 0
    """Files that an earlier run has read to their end."""
    resumed: bool = False
    unread_files: int = 0
    """Archives and JSON Lines files that could not be read to their end."""

    def reasons(self) -> str:
        """The skips in words, the commonest first."""
        return ", ".join(f"{count:,} × {reason}" for reason, count in self.skipped.most_common())

    def __iadd__(self, other: "Tally") -> "Tally":
        self.pages += other.pages
        self.skipped += other.skipped
        return self


class _Bookmark(NamedTuple):
    """How far a source has been read once an item's arrival is stored."""

    source: Source
    records: int | None
    """None leaves the source where it was, to be tried again."""
    position: int


class Ingest:
    """Adds sources to a corpus. `progress` is told the pages and the bytes read so far."""

    def __init__(
        self, writer: CorpusWriter, recipe: Recipe, progress: Callable[[int, int], None]
    ) -> None:
        self._writer = writer
        self._recipe = recipe
        self._progress = progress
        self._bookmarks: deque[_Bookmark] = deque()
        self._taken: set[str] = set()
        self._total = Tally()
        self._current = Tally()
        self._bytes_done = 0

    def run(self, sources: Sequence[Source], workers: int) -> Tally:
        """Read what has not been read yet, and settle the corpus."""
        with Pool(workers) as pool:
            items = (item for source in sources for item in self._items(source))
            for arrival in arrive_all(items, self._recipe, pool):
                self._take(arrival, self._bookmarks.popleft(), name_empty=len(sources) > 1)
            self._writer.finish(partial(_tokenize_in, pool))
        return self._total

    def _items(self, source: Source) -> Iterator[Item | Skip]:
        """A source's new items and an empty skip for its end, each with its bookmark queued."""
        done = self._writer.store.sources.records_done(source.url, self._stamp(source))
        if done == _WHOLE:
            self._total.known_files += 1
            self._bytes_done += source.size
            return
        if done:
            self._total.resumed = True
            logger.info("%s: going on after %s records", source.name, f"{done:,}")
        try:
            with source.open() as stream:
                for records, item in enumerate(islice(source.items(stream), done, None), done + 1):
                    self._bookmarks.append(_Bookmark(source, records, stream.tell()))
                    yield item
        except READ_ERRORS as error:
            self._total.unread_files += not source.is_one_page
            self._bookmarks.append(_Bookmark(source, None, source.size))
            yield Skip(getattr(error, "strerror", None) or str(error), source.name)
        else:
            self._bookmarks.append(_Bookmark(source, _WHOLE, source.size))
            yield Skip("")

    def _take(self, arrival: Arrival, bookmark: _Bookmark, name_empty: bool) -> None:
        source, records, position = bookmark
        with self._writer.store.transaction():
            self._store(arrival, source)
            if records is not None:
                self._writer.store.sources.note(source.url, self._stamp(source), records)
        self._progress(self._total.pages + self._current.pages, self._bytes_done + position)
        if records in (_WHOLE, None):
            if name_empty and records and not (self._current.pages or source.is_one_page):
                logger.warning(
                    "%s has no pages: %s", source.name, self._current.reasons() or "empty"
                )
            self._total += self._current
            self._current = Tally()
            self._bytes_done += source.size

    def _store(self, arrival: Arrival, source: Source) -> None:
        skip = arrival.skip
        for visit in arrival.visits:
            stored, is_page = self._writer.store.visits.get(visit.url), visit.content is not None
            if replaces := not stored or precedence(visit) >= precedence(stored):
                self._writer.add(visit, arrival.page if is_page else None)
            if is_page and replaces and visit.url not in self._taken:
                self._taken.add(visit.url)
                self._current.pages += 1
            elif is_page:
                skip = Skip(SUPERSEDED)
                if source.is_json and stored and stored.content != visit.content:
                    logger.warning(
                        "%s: two documents are named %s; one is kept", source.name, visit.url
                    )
        if skip and skip.reason:
            self._current.skipped[skip.reason] += 1
            if skip.place:
                logger.warning("%s: %s; skipped", skip.place, skip.reason)

    def _stamp(self, source: Source) -> str:
        recipe = tuple(self._recipe._replace(dedupe=""))
        return digest_of(repr((source.size, source.modified, recipe, READER_VERSION)))


def _tokenize_in(pool: Pool, step: Callable[[Page], Page], texts: Iterable[Page]) -> Iterator[Page]:
    return pool.map(step, texts, lambda text, _: step(text))
