"""Inverting pages into posting lists."""

import sqlite3
from array import array
from collections import defaultdict
from collections.abc import Iterator
from itertools import count, groupby, pairwise, repeat
from operator import itemgetter

import numpy as np
from numpy.typing import NDArray

from keywd_scrapy.search.fields import POSITIONAL, IndexField
from keywd_scrapy.search.local.postings import COUNT, MAX_COUNT, PAGE, PLACE, POSITION_BITS, Places

BATCH_TERMS = 3_000_000
"""How many terms of a field are inverted at once."""

Row = tuple[str, str, bytes, bytes, bytes]


class Inverter:
    """Inverts any number of pages in bounded memory: a large field by way of a temporary table."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._batches = {field: _Batch(field) for field in IndexField}
        self._large: set[IndexField] = set()
        db.execute("CREATE TEMP TABLE batches AS SELECT * FROM postings LIMIT 0")

    def add(self, page: int, fields: dict[IndexField, list[str]]) -> None:
        """Take in some fields of a page. For each field, numbers must rise."""
        for field, terms in fields.items():
            self._batches[field].add(page, terms)
            if len(self._batches[field]) > BATCH_TERMS:
                self._large.add(field)
                self._flush(field)

    def finish(self) -> None:
        """Add one row for each term to the table `postings`."""
        for field in IndexField:
            self._flush(field)
        rows = self._db.execute("SELECT * FROM batches ORDER BY field, term, rowid")
        merged = (
            (*key, *map(b"".join, list(zip(*same, strict=True))[2:]))
            for key, same in groupby(rows, itemgetter(0, 1))
        )
        self._db.executemany("INSERT INTO postings VALUES (?,?,?,?,?)", merged)
        self._db.execute("DROP TABLE batches")

    def _flush(self, field: IndexField) -> None:
        table = "batches" if field in self._large else "postings"
        self._db.executemany(f"INSERT INTO {table} VALUES (?,?,?,?,?)", self._batches[field].rows())
        self._batches[field] = _Batch(field)


class _Batch:
    """One field of some pages with rising numbers, kept as numbers until it is written."""

    def __init__(self, field: IndexField) -> None:
        self._field = field
        self._ids: defaultdict[str, int] = defaultdict(count().__next__)
        self._terms = array("I")
        self._pages: list[int] = []
        self._lengths: list[int] = []

    def __len__(self) -> int:
        return len(self._terms)

    def add(self, page: int, terms: list[str]) -> None:
        """Take in one page's terms, in order."""
        self._terms.fromlist([*map(self._ids.__getitem__, terms)])
        self._pages.append(page)
        self._lengths.append(len(terms))

    def rows(self) -> Iterator[Row]:
        """The rows for the table `postings`, by term."""
        if not self._terms:
            return
        terms = np.frombuffer(self._terms, np.uint32)
        # Sorting each term with its place is several times as fast as a stable `argsort`.
        order = np.sort(terms.astype(np.int64) << 32 | np.arange(len(terms))) & 0xFFFFFFFF
        terms, pages = terms[order], np.repeat(np.array(self._pages, PAGE), self._lengths)[order]
        is_new = np.concatenate([[True], (np.diff(terms) != 0) | (np.diff(pages) != 0), [True]])
        runs = np.flatnonzero(is_new)
        counts = np.diff(runs).clip(max=MAX_COUNT).astype(COUNT)
        first_runs = np.searchsorted(terms[runs[:-1]], np.arange(len(self._ids) + 1))
        columns = _cut(pages[runs[:-1]], first_runs), _cut(counts, first_runs)
        places = _cut(self._places()[order], runs[first_runs]) if self._field in POSITIONAL else []
        places = places or [b""] * len(self._ids)
        yield from sorted(zip(repeat(self._field.value), self._ids, *columns, places))

    def _places(self) -> Places:
        starts = np.cumsum(self._lengths) - self._lengths
        bases = (np.array(self._pages, np.int64) << POSITION_BITS) - starts
        places: Places = np.repeat(bases, self._lengths) + np.arange(len(self))
        return places.astype(PLACE)


def _cut(values: NDArray[np.generic], bounds: NDArray[np.intp]) -> list[bytes]:
    data = values.tobytes()
    return [data[start:end] for start, end in pairwise((bounds * values.itemsize).tolist())]
