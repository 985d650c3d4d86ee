"""Posting lists: how a batch of pages is inverted, and how a term's rows are read."""

import json
import sqlite3
from array import array
from collections import defaultdict
from collections.abc import Iterator
from itertools import count, pairwise

import numpy as np
from numpy.typing import NDArray

from keywd_scrapy.search.fields import Field

PAGE, COUNT, PLACE = np.dtype("<u4"), np.dtype("<u2"), np.dtype("<i8")
POSITION_BITS = 32

Row = tuple[str, str, bytes, bytes, bytes | None]


class Batch:
    """One field of some pages with rising numbers, kept as numbers until it is written."""

    def __init__(self, field: Field) -> None:
        self._field = field
        self._ids: defaultdict[str, int] = defaultdict(count().__next__)
        self._terms = array("I")
        self._pages: list[int] = []
        self._lengths: list[int] = []

    def __len__(self) -> int:
        return len(self._terms)

    def add(self, page: int, terms: list[str]) -> None:
        """Take in one page's terms, in order."""
        self._terms.extend(map(self._ids.__getitem__, terms))
        self._pages.append(page)
        self._lengths.append(len(terms))

    def rows(self) -> Iterator[Row]:
        """The rows for the table `postings`, by term."""
        if not self._terms:
            return
        terms = np.frombuffer(self._terms, np.uint32)
        order = np.argsort(terms, kind="stable")
        terms, pages = terms[order], np.repeat(np.array(self._pages, PAGE), self._lengths)[order]
        is_new = np.concatenate([[True], (np.diff(terms) != 0) | (np.diff(pages) != 0), [True]])
        runs = np.flatnonzero(is_new)
        counts = np.diff(runs).clip(max=np.iinfo(COUNT).max).astype(COUNT)
        first_runs = np.searchsorted(terms[runs[:-1]], np.arange(len(self._ids) + 1))
        columns = [_cut(pages[runs[:-1]], first_runs), _cut(counts, first_runs)]
        places = _cut(self._places()[order], runs[first_runs]) if self._field is Field.TEXT else []
        for term, number in sorted(self._ids.items()):
            own_places = places[number] if places else None
            yield self._field, term, columns[0][number], columns[1][number], own_places

    def _places(self) -> NDArray[np.int64]:
        starts = np.cumsum(self._lengths) - self._lengths
        bases = (np.array(self._pages, np.int64) << POSITION_BITS) - starts
        places: NDArray[np.int64] = np.repeat(bases, self._lengths) + np.arange(len(self))
        return places.astype(PLACE)


def read_counts(
    db: sqlite3.Connection, field: Field, term: str
) -> tuple[NDArray[np.intp], NDArray[np.uint16]]:
    """The pages that hold a term, dead ones among them, and how often each does."""
    query = "SELECT pages, counts FROM postings WHERE field = ? AND term = ?"
    rows = db.execute(query, (field, term)).fetchall()
    pages = np.frombuffer(b"".join(row[0] for row in rows), PAGE)
    return pages.astype(np.intp), np.frombuffer(b"".join(row[1] for row in rows), COUNT)


def read_pages(db: sqlite3.Connection, terms: list[str]) -> NDArray[np.uint32]:
    """The pages whose text holds any of the terms, some of them more than once."""
    query = (
        "SELECT pages FROM postings WHERE field = 'text'"
        " AND term IN (SELECT value FROM json_each(?))"
    )
    return np.frombuffer(b"".join(row[0] for row in db.execute(query, (json.dumps(terms),))), PAGE)


def read_phrase(db: sqlite3.Connection, terms: tuple[str, ...]) -> NDArray[np.intp]:
    """The pages whose text has the terms in a row, some of them more than once."""
    places = {term: _read_places(db, term) for term in set(terms)}
    (first, rarest), *others = sorted(enumerate(terms), key=lambda pair: len(places[pair[1]]))
    starts = places[rarest] - first
    for offset, term in others:
        wanted = starts + offset
        starts = starts[places[term].take(places[term].searchsorted(wanted), mode="clip") == wanted]
    return (starts >> POSITION_BITS).astype(np.intp)


def _read_places(db: sqlite3.Connection, term: str) -> NDArray[np.int64]:
    query = "SELECT places FROM postings WHERE field = 'text' AND term = ? ORDER BY rowid"
    return np.frombuffer(b"".join(row[0] for row in db.execute(query, (term,))), PLACE)


def _cut(values: NDArray[np.generic], bounds: NDArray[np.intp]) -> list[bytes]:
    data = values.tobytes()
    return [data[start:end] for start, end in pairwise((bounds * values.itemsize).tolist())]
