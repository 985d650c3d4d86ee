"""An open index, as a back end."""

import sqlite3
import threading
import weakref
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager

import numpy as np
import orjson

from keywd_scrapy.errors import KeywdError
from keywd_scrapy.search.answer import FacetValue, Similar
from keywd_scrapy.search.backend import Condition, Found, IndexStatistics, SearchPlan, ShownPage
from keywd_scrapy.search.fields import IndexField, Word
from keywd_scrapy.search.local.postings import PAGE, Reader, read_columns, read_meta
from keywd_scrapy.search.local.scoring import Mask, Matching, Ranking
from keywd_scrapy.search.page_text import PageText

_CACHE_KILOBYTES = 64_000
_LAST_CHARACTER = "\U0010ffff"
_WORD = "plain, text, pages, langs"


class LocalIndex:
    """A `Backend` on a database that nothing writes any more, and that it closes in the end."""

    def __init__(self, db: sqlite3.Connection, is_current: Callable[[], bool]) -> None:
        # A server cannot know when the last request has let go of an index that it replaced.
        weakref.finalize(self, db.close)
        self._db, self._is_current, self._lock = db, is_current, threading.Lock()
        db.execute(f"PRAGMA cache_size = -{_CACHE_KILOBYTES}")
        self._columns, self._reader = read_columns(db), Reader(db)
        self._matching = Matching(self._reader, self._columns)
        self._ranking = Ranking(self._reader, self._columns)
        facets, words = orjson.loads(read_meta(db, "facts"))
        values = {name: [FacetValue(**value) for value in own] for name, own in facets.items()}
        self.facts = IndexStatistics(values, words)
        self._facet_terms = [*self.facts.facet_terms()]
        lists = [self._reader.pages(IndexField.FILTERS, [term]) for term in self._facet_terms]
        self._facet_pages = np.frombuffer(b"".join(lists), PAGE).astype(np.intp)
        self._facet_ends = np.cumsum([0, *(len(own) // PAGE.itemsize for own in lists)])

    def find(self, plan: SearchPlan, start: int, count: int) -> Found:
        """See `Backend`."""
        with self._reading():
            is_hit = self._matching.hits(plan.condition)
            hits = np.flatnonzero(is_hit)
            numbers, scores = self._ranking.best(plan, hits, start + count)
            records = map(self._record, numbers[start:].tolist())
            shown = list(zip(records, scores[start:].tolist(), strict=True))
            return Found(len(hits), shown, self._facets(is_hit))

    def count(self, conditions: Sequence[Condition]) -> list[int]:
        """See `Backend`."""
        with self._reading():
            return [int(np.count_nonzero(self._matching.hits(one))) for one in conditions]

    def words(self, plains: Collection[str]) -> dict[str, Word]:
        """See `Backend`."""
        query = f"SELECT {_WORD} FROM json_each(?) CROSS JOIN vocabulary ON plain = value"
        return {word.plain: word for word in self._words(query, orjson.dumps([*plains]).decode())}

    def completions(self, prefix: str, lang: str | None, count: int) -> list[Word]:
        """See `Backend`."""
        query = (
            f"SELECT {_WORD} FROM vocabulary WHERE completion_key BETWEEN ? AND ?"
            " AND instr(langs, ?) ORDER BY pages DESC, plain LIMIT ?"
        )
        among = f" {lang} " if lang else " "
        return self._words(query, prefix, prefix + _LAST_CHARACTER, among, count)

    def is_current(self) -> bool:
        """See `Backend`."""
        return self._is_current()

    def _facets(self, is_hit: Mask) -> dict[str, int]:
        places = np.flatnonzero(is_hit.take(self._facet_pages))
        counts = np.diff(places.searchsorted(self._facet_ends)).tolist()
        return dict(zip(self._facet_terms, counts, strict=True))

    def _words(self, query: str, *values: object) -> list[Word]:
        with self._reading():
            rows = self._db.execute(query, values)
            return [Word(plain, text, pages, langs.split()) for plain, text, pages, langs in rows]

    def _record(self, number: int) -> ShownPage:
        query = "SELECT segments, entries, details FROM texts NATURAL JOIN details WHERE number = ?"
        segments, entries, packed = self._db.execute(query, (number,)).fetchone()
        details = orjson.loads(packed)
        details["similar"] = [Similar(*other) for other in details["similar"]]
        return ShownPage(text=PageText(segments, entries), **details)

    @contextmanager
    def _reading(self) -> Iterator[None]:
        with self._lock:
            try:
                self._reader.trim()
                yield
            except sqlite3.Error as error:
                raise KeywdError(f"the search index was damaged while in use: {error}") from None
