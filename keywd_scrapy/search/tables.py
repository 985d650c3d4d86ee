"""Strings, lists and posting lists, each held in a few flat arrays."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

from keywd_scrapy.arrays import ranges, starts_of_runs, tallied

Array = NDArray[Any]
Uses = tuple[Array, Array]
"""For each use of a term, in the order of the texts: its page's number, and the term's."""


class Strings(NamedTuple):
    """Strings by number."""

    text: str
    bounds: Array

    @classmethod
    def of(cls, strings: Sequence[str]) -> Self:
        """The strings in this order."""
        return cls("".join(strings), bounds_of(np.fromiter(map(len, strings), np.int64)))

    def at(self, numbers: Array | Sequence[int]) -> list[str]:
        """The strings with these numbers."""
        text, starts, ends = self.text, self.bounds.take(numbers), self.bounds[1:].take(numbers)
        return [text[a:b] for a, b in zip(starts.tolist(), ends.tolist(), strict=True)]

    def lengths(self, numbers: Array) -> Array:
        """How many characters each of them has."""
        return np.asarray(self.bounds[1:].take(numbers) - self.bounds.take(numbers))


class Lists(NamedTuple):
    """Lists of numbers, by number."""

    bounds: Array
    items: Array

    def joined(self, numbers: Array) -> tuple[Array, Array]:
        """The size of each of these lists, and all their items."""
        starts = self.bounds.take(numbers)
        sizes = self.bounds[1:].take(numbers) - starts
        return sizes, self.items.take(ranges(starts, sizes))


class PostingLists(NamedTuple):
    """For each term, the pages that have it, with a value for each. A term is known by its hash."""

    hashes: Array
    """In rising order."""
    pages: Lists
    values: Array

    @classmethod
    def of(cls, blocks: Iterable[Uses], terms: Collection[str] | None, size: int) -> Self:
        """From the uses on `size` pages, given for some pages at a time. A value is a count.

        `terms` may grow while the blocks are read. Without it, a term's number is its hash.
        """
        counted = [_counted(pages, numbers, size) for pages, numbers in blocks]
        most = max(int(numbers.max(initial=-1)) for numbers, *_ in counted) + 1
        hashes = np.arange(most) if terms is None else hashes_of(terms)
        df = np.zeros(len(hashes), np.int64)
        for numbers, sizes, *_ in counted:
            df[numbers] += sizes
        order = np.flatnonzero(df)[np.argsort(hashes[df > 0])]
        bounds, free = bounds_of(df[order]), np.zeros(len(hashes), np.int64)
        free[order] = bounds[:-1]
        pages = np.empty(bounds[-1], np.min_scalar_type(size))
        counts = np.empty(bounds[-1], np.result_type(*(block[3] for block in counted)))
        while counted:
            numbers, sizes, own_pages, own_counts = counted.pop(0)
            places = ranges(free[numbers], sizes)
            pages[places], counts[places] = own_pages, own_counts
            free[numbers] += sizes
        return cls(hashes[order], Lists(bounds, pages), counts)

    def find(self, terms: Collection[str]) -> Array:
        """Each term's place among the lists, or -1."""
        if not len(self.hashes):
            return np.full(len(terms), -1)
        places = self.hashes.searchsorted(wanted := hashes_of(terms))
        return np.where(self.hashes.take(places, mode="clip") == wanted, places, -1)

    def with_any(self, terms: Collection[str]) -> Array:
        """The pages that have any of the terms, some of them more than once."""
        places = self.find(terms)
        found = places[places >= 0]
        return self.pages.joined(found)[1] if len(found) else found

    def lists(self, terms: Collection[str]) -> list[tuple[Array, Array]]:
        """Each term's pages and values."""
        places, (bounds, pages), values = self.find(terms), self.pages, self.values
        # For a term that is not there, these are the last bound and the first.
        spans = zip(bounds[places].tolist(), bounds[places + 1].tolist(), strict=True)
        return [(pages[start:end], values[start:end]) for start, end in spans]


def hashes_of(terms: Collection[str]) -> Array:
    """64 bits for each term. Among ten million, two share theirs once in 400,000 corpora."""
    return np.fromiter(map(xxh3_64_intdigest, map(str.encode, terms)), np.uint64, len(terms))


def bounds_of(sizes: Array | Sequence[int]) -> Array:
    """Where each of some lists in a row begins, and where the last one ends."""
    bounds = np.concatenate([[0], np.cumsum(sizes, dtype=np.int64)])
    return bounds.astype(np.int32) if bounds[-1] < 2**31 else bounds


def narrow(numbers: Array) -> Array:
    """Numbers from 0 on, in the fewest bytes."""
    return numbers.astype(np.min_scalar_type(int(numbers.max(initial=0))))


def _counted(pages: Array, terms: Array, size: int) -> tuple[Array, Array, Array, Array]:
    """The distinct terms, on how many pages each stands, those pages, and how often."""
    bits = size.bit_length()
    codes, counts = tallied(terms.astype(np.int64) << bits | pages)
    firsts = np.flatnonzero(starts_of_runs(numbers := codes >> bits))
    sizes = np.diff(firsts, append=len(codes))
    return numbers[firsts], sizes, narrow(codes & (1 << bits) - 1), narrow(counts)
