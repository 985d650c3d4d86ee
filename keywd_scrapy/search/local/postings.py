"""Posting lists, as `schema.sql` describes them, and how searches read them."""

import json
import sqlite3

import numpy as np
from numpy.typing import NDArray

from keywd_scrapy.search.backend import Compound, Phrase, Term
from keywd_scrapy.search.local.compounds import stems_with_part

PAGE, COUNT, PLACE = np.dtype("<u4"), np.dtype("<u2"), np.dtype("<i8")
POSITION_BITS = 32
KEPT_BYTES = 64_000_000
_ENTRY_BYTES = 300
"""About what Python takes for a kept list, even an empty one."""

Places = NDArray[np.int64]
Lists = tuple[bytes, bytes]
"""The columns `pages` and `counts`."""


class Reader:
    """Keeps the lists that it has read, since searches share many. Dead pages are left in."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._counts: dict[Term | Phrase | Compound, Lists] = {}
        self._places: dict[str, Places] = {}
        self._bytes = 0

    def trim(self) -> None:
        """Forget all lists if they take more than `KEPT_BYTES`. Call it between searches."""
        if self._bytes > KEPT_BYTES:
            self._counts, self._places, self._bytes = {}, {}, 0

    def counts(self, sought: Term | Phrase | Compound) -> Lists:
        """The pages that have it, and how often. For a part of words: pages only, with repeats."""
        if (lists := self._counts.get(sought)) is None:
            lists = self._counts[sought] = self._read(sought)
            self._bytes += _ENTRY_BYTES + len(lists[0]) + len(lists[1])
        return lists

    def _read(self, sought: Term | Phrase | Compound) -> Lists:
        if isinstance(sought, Term):
            return self._term(sought)
        return self._phrase(sought) if isinstance(sought, Phrase) else (self._part(sought), b"")

    def _term(self, term: Term) -> Lists:
        query = "SELECT pages, counts FROM postings WHERE field = ? AND term = ?"
        rows = self._db.execute(query, (str(term.field), term.term)).fetchall()
        return b"".join([row[0] for row in rows]), b"".join([row[1] for row in rows])

    def _part(self, compound: Compound) -> bytes:
        if not (stems := stems_with_part(self._db, compound)):
            return b""
        query = "SELECT pages FROM json_each(?) CROSS JOIN postings"
        rows = self._db.execute(f"{query} ON field = 'text' AND term = value", (json.dumps(stems),))
        return b"".join([pages for (pages,) in rows])

    def _phrase(self, phrase: Phrase) -> Lists:
        places = enumerate(map(self._places_of, phrase.terms))
        (first, rarest), *others = sorted(places, key=lambda pair: len(pair[1]))
        if not len(rarest):
            return b"", b""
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
            self._bytes += _ENTRY_BYTES + self._places[term].nbytes
        return self._places[term]


def as_counts(numbers: NDArray[np.intp]) -> NDArray[np.uint16]:
    """Numbers as they are stored. A term counts up to 65,535 times on one page."""
    return numbers.clip(max=np.iinfo(COUNT).max).astype(COUNT)
