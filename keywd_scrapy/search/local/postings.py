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

Places = NDArray[np.int64]
Counts = tuple[NDArray[np.intp], NDArray[np.integer]]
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

    def _places(self) -> Places:
        starts = np.cumsum(self._lengths) - self._lengths
        bases = (np.array(self._pages, np.int64) << POSITION_BITS) - starts
        places: Places = np.repeat(bases, self._lengths) + np.arange(len(self))
        return places.astype(PLACE)


def read_counts(db: sqlite3.Connection, field: Field, term: str) -> Counts:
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


def read_places(db: sqlite3.Connection, term: str) -> Places:
    """Where a term stands in the pages' texts."""
    query = "SELECT places FROM postings WHERE field = 'text' AND term = ? ORDER BY rowid"
    return np.frombuffer(b"".join(row[0] for row in db.execute(query, (term,))), PLACE)


def phrase_counts(places: list[Places]) -> Counts:
    """The pages in which the terms with these places stand in a row, and how often they do."""
    (first, rarest), *others = sorted(enumerate(places), key=lambda pair: len(pair[1]))
    starts = rarest - first
    for offset, own in others:
        wanted = starts + offset
        starts = starts[own.take(own.searchsorted(wanted), mode="clip") == wanted]
    pages, counts = np.unique(starts >> POSITION_BITS, return_counts=True)
    return pages, counts


def _cut(values: NDArray[np.generic], bounds: NDArray[np.intp]) -> list[bytes]:
    data = values.tobytes()
    return [data[start:end] for start, end in pairwise((bounds * values.itemsize).tolist())]
