"""Posting lists, as `schema.sql` describes them, and how one search reads them."""

import sqlite3
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from keywd_scrapy.search.backend import Compound, Phrase, Term

PAGE, COUNT, PLACE = np.dtype("<u4"), np.dtype("<u2"), np.dtype("<i8")
POSITION_BITS = 32

Places = NDArray[np.int64]


class Reader:
    """Reads each list once, however many branches ask for it. Dead pages are left in."""

    def __init__(
        self, db: sqlite3.Connection, pages_with_part: Callable[[Compound], bytes]
    ) -> None:
        self._db = db
        self.pages_with_part = pages_with_part
        self._counts: dict[Term | Phrase, tuple[bytes, bytes]] = {}
        self._places: dict[str, Places] = {}

    def counts(self, sought: Term | Phrase) -> tuple[bytes, bytes]:
        """The pages that have a term or phrase, and how often each does."""
        if sought not in self._counts:
            self._counts[sought] = (
                self._term(sought) if isinstance(sought, Term) else self._phrase(sought)
            )
        return self._counts[sought]

    def _term(self, term: Term) -> tuple[bytes, bytes]:
        query = "SELECT pages, counts FROM postings WHERE field = ? AND term = ?"
        rows = self._db.execute(query, (str(term.field), term.term)).fetchall()
        return b"".join([row[0] for row in rows]), b"".join([row[1] for row in rows])

    def _phrase(self, phrase: Phrase) -> tuple[bytes, bytes]:
        places = enumerate(map(self._places_of, phrase.terms))
        (first, rarest), *others = sorted(places, key=lambda pair: len(pair[1]))
        starts = rarest - first
        for offset, own in others:
            wanted = starts + offset
            starts = starts[own.take(own.searchsorted(wanted), mode="clip") == wanted]
        if not len(starts):
            return b"", b""
        pages, counts = np.unique(starts >> POSITION_BITS, return_counts=True)
        return pages.astype(PAGE).tobytes(), as_counts(counts).tobytes()

    def _places_of(self, term: str) -> Places:
        if term not in self._places:
            query = "SELECT places FROM postings WHERE field = 'text' AND term = ? ORDER BY rowid"
            rows = self._db.execute(query, (term,))
            self._places[term] = np.frombuffer(b"".join([places for (places,) in rows]), PLACE)
        return self._places[term]


def as_counts(numbers: NDArray[np.intp]) -> NDArray[np.uint16]:
    """Numbers as they are stored. A term counts up to 65,535 times on one page."""
    return numbers.clip(max=np.iinfo(COUNT).max).astype(COUNT)
