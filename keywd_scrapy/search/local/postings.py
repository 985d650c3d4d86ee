"""The arrays of the index, as `schema.sql` describes them, and how searches read them."""

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray

from keywd_scrapy.search.backend import SIMILAR, Phrase, Term
from keywd_scrapy.search.fields import IndexField

PAGE, COUNT, PLACE = np.dtype("<u4"), np.dtype("<u2"), np.dtype("<i8")
POSITION_BITS = 32
MAX_COUNT = 65_535
"""How often a term counts on one page at most."""
COLUMNS = np.dtype(
    [("live", "?"), ("url_order", "<u4"), ("pagerank", "<f8"), ("norm", "<f8")]
    + [("lang", "S8"), ("day", "<u4"), ("recency", "<f8")]
    + [("similar", "<u4", SIMILAR), ("cosines", "<f8", SIMILAR)]
    + [(field.value, "<u4") for field in IndexField]
)
"""What matching and scoring need of each page number.

A field's column is its length in terms. Where a page has fewer similar ones, the cosines are 0.
"""
KEPT_BYTES = 64_000_000
ENTRY_BYTES = 300
"""About what Python takes for a kept list, even an empty one."""

Columns = NDArray[np.void]
Places = NDArray[np.int64]
Lists = tuple[bytes, bytes]
"""The columns `pages` and `counts`."""

_OF_TERMS = "FROM json_each(?) CROSS JOIN postings ON field = ? AND term = value"


class Reader:
    """Reads posting lists, with dead pages left in. It keeps those that searches share."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._pages: dict[tuple[IndexField, str], bytes] = {}
        self._places: dict[tuple[IndexField, str], Places] = {}
        self._bytes = 0

    def trim(self) -> None:
        """Forget all lists if they take more than `KEPT_BYTES`. Call it between searches."""
        if self._bytes > KEPT_BYTES:
            self._pages, self._places, self._bytes = {}, {}, 0

    def pages(self, field: IndexField, terms: Iterable[str]) -> bytes:
        """The pages that have any of the terms, some of them more than once."""
        return b"".join([self._pages_of(field, term) for term in terms])

    def addresses(self) -> Any:
        """Each page's number with its addresses."""
        return orjson.loads(read_meta(self._db, "addresses"))

    def lists(self, wanted: Iterable[Term | Phrase]) -> dict[Term | Phrase, Lists]:
        """The pages that have each term or phrase, and how often."""
        lists: dict[Term | Phrase, Lists] = {}
        by_field: defaultdict[IndexField, list[str]] = defaultdict(list)
        for one in wanted:
            lists[one] = self.phrase(one) if isinstance(one, Phrase) else (b"", b"")
            if isinstance(one, Term):
                by_field[one.field].append(one.term)
        for field, terms in by_field.items():
            values = orjson.dumps(terms).decode(), field.value
            for term, pages, counts in self._db.execute(
                f"SELECT term, pages, counts {_OF_TERMS}", values
            ):
                before = lists[key := Term(field, term)]
                lists[key] = before[0] + pages, before[1] + counts
        return lists

    def phrase(self, phrase: Phrase) -> Lists:
        """The pages that have a phrase, and how often."""
        places = enumerate([self._places_of(phrase.field, term) for term in phrase.terms])
        (first, rarest), *others = sorted(places, key=lambda pair: len(pair[1]))
        starts = rarest - first
        for offset, own in others:
            if len(starts):
                wanted = starts + offset
                starts = starts[own.take(own.searchsorted(wanted), mode="clip") == wanted]
        if not len(starts):
            return b"", b""
        counts = Counter((starts >> POSITION_BITS).tolist())  # mostly too few for numpy to pay
        capped = (min(count, MAX_COUNT) for count in counts.values())
        return np.fromiter(counts, PAGE).tobytes(), np.fromiter(capped, COUNT).tobytes()

    def _pages_of(self, field: IndexField, term: str) -> bytes:
        if (pages := self._pages.get((field, term))) is None:
            pages = self._pages[field, term] = self._column("pages", field, term)
        return pages

    def _places_of(self, field: IndexField, term: str) -> Places:
        if (field, term) not in self._places:
            self._places[field, term] = np.frombuffer(self._column("places", field, term), PLACE)
        return self._places[field, term]

    def _column(self, name: str, field: IndexField, term: str) -> bytes:
        query = f"SELECT {name} FROM postings WHERE field = ? AND term = ? ORDER BY rowid"
        data = b"".join([own for (own,) in self._db.execute(query, (field.value, term))])
        self._bytes += ENTRY_BYTES + len(data)
        return data


def read_meta(db: sqlite3.Connection, key: str) -> Any:
    """A value that `update` has written."""
    return db.execute("SELECT value FROM meta WHERE key = ?", (key,)).fetchone()[0]


def read_columns(db: sqlite3.Connection) -> Columns:
    """One entry of `COLUMNS` for each page number, live or dead."""
    return np.frombuffer(read_meta(db, "columns"), COLUMNS)
