"""An open index, as a back end."""

import json
import sqlite3
import threading
import weakref
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager

from keywd_scrapy.errors import KeywdError
from keywd_scrapy.search.answer import Similar
from keywd_scrapy.search.backend import Branch, Facts, Found, Record, Spelling
from keywd_scrapy.search.limits import Rank
from keywd_scrapy.search.local.postings import Reader
from keywd_scrapy.search.local.scoring import Ranking
from keywd_scrapy.search.local.tables import read_columns, read_meta

_CACHE_KILOBYTES = 64_000
_LAST_CHARACTER = "\U0010ffff"


class LocalIndex:
    """A `Backend` on a database that nothing writes any more, and that it closes in the end."""

    def __init__(self, db: sqlite3.Connection, is_current: Callable[[], bool]) -> None:
        # A server cannot know when the last request has let go of an index that it replaced.
        weakref.finalize(self, db.close)
        self._db, self._is_current, self._lock = db, is_current, threading.Lock()
        db.execute(f"PRAGMA cache_size = -{_CACHE_KILOBYTES}")
        self._columns = read_columns(db)
        self._reader = Reader(db)
        self._ranking = Ranking(self._columns)
        self.facts = Facts(*json.loads(read_meta(db, "facts")))

    def find(self, branches: list[Branch], rank: Rank, start: int, count: int) -> Found:
        """See `Backend`."""
        with self._reading():
            self._reader.trim()
            total, numbers, scores = self._ranking.best(self._reader, branches, rank, start + count)
            records = map(self._record, numbers[start:].tolist())
            return Found(total, list(zip(records, scores[start:].tolist(), strict=True)))

    def spellings(self, plains: Collection[str]) -> dict[str, Spelling]:
        """See `Backend`."""
        query = "SELECT vocabulary.* FROM json_each(?) CROSS JOIN vocabulary ON plain = value"
        with self._reading():
            rows = self._db.execute(query, (json.dumps(list(plains)),))
            return {plain: Spelling(text, pages) for plain, text, pages in rows}

    def completions(self, prefix: str, count: int) -> list[Spelling]:
        """See `Backend`."""
        query = (
            "SELECT text, pages FROM vocabulary WHERE plain BETWEEN ? AND ?"
            " ORDER BY pages DESC, plain LIMIT ?"
        )
        with self._reading():
            rows = self._db.execute(query, (prefix, prefix + _LAST_CHARACTER, count))
            return list(map(Spelling._make, rows))

    def is_current(self) -> bool:
        """See `Backend`."""
        return self._is_current()

    def _record(self, number: int) -> Record:
        query = "SELECT url, title, lang, text, keywords FROM pages NATURAL JOIN keywords"
        row = self._db.execute(f"{query} WHERE number = ?", (number,)).fetchone()
        url, title, lang, text, keywords = row
        page = self._columns[number]
        neighbours = zip(page["similar"].tolist(), page["cosines"].tolist(), strict=True)
        similar = [self._similar(other, cosine) for other, cosine in neighbours if cosine]
        return Record(url, title, lang, text, json.loads(keywords), similar)

    def _similar(self, number: int, cosine: float) -> Similar:
        query = "SELECT url, title FROM pages WHERE number = ?"
        url, title = self._db.execute(query, (number,)).fetchone()
        return Similar(url, title, cosine)

    @contextmanager
    def _reading(self) -> Iterator[None]:
        with self._lock:
            try:
                yield
            except sqlite3.Error as error:
                raise KeywdError(f"the search index was damaged while in use: {error}") from None
