"""Each document's nearest neighbours by the cosine of their tf-idf vectors."""

import itertools
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from keywd_scrapy.arrays import Numbers, ranges, sorting_order, starts_of_runs
from keywd_scrapy.corpus.corpus import Corpus

STRONGEST_TERMS = 30
"""How many of a document's terms look for candidates."""
CHAMPIONS = 30
"""How many documents a term proposes: those in which it weighs most."""
CANDIDATES = 15
"""How many of the proposed documents get their exact cosine computed."""

_DOCUMENTS_AT_ONCE = 64
_DENSE_CELLS = 2_000_000

Neighbours = list[tuple[int, float]]
Weights = NDArray[np.float64]


def similar_pages(corpus: Corpus, count: int = 5) -> dict[str, list[tuple[str, float]]]:
    """For each URL, up to `count` others with their cosines: highest first, then by URL.

    A term weighs count × ln(N / df). The cosines are exact. To keep the time linear, only pages
    that share one of a page's strongest terms are compared with it, so a weak likeness may be
    missed.
    """
    urls = corpus.urls
    return {
        url: [(urls[other], cosine) for other, cosine in neighbours]
        for url, neighbours in zip(urls, nearest_pages(corpus, count), strict=True)
    }


def nearest_pages(corpus: Corpus, count: int) -> list[Neighbours]:
    """`similar_pages` by the pages' numbers in corpus order."""
    starts, terms, counts, keys = corpus.term_matrix()
    by_url = np.array(sorted(range(len(corpus)), key=corpus.urls.__getitem__), np.intp)
    ranks = np.argsort(np.array(sorted(range(len(keys)), key=keys.__getitem__), np.intp))
    owners = np.repeat(np.argsort(by_url), np.diff(starts))
    vectors, pages = Vectors(Counts(len(corpus), owners, ranks[terms], counts)), by_url.tolist()
    found = (vectors.nearest(number, count) for number in np.argsort(by_url).tolist())
    return [[(pages[other], cosine) for other, cosine in own] for own in found]


class Counts(NamedTuple):
    """How often each term stands in each document. Terms are numbered by the alphabet."""

    documents: int
    owners: Numbers
    terms: Numbers
    counts: Numbers


class Vectors:
    """Documents as sparse tf-idf vectors of length 1, numbered in the order given."""

    def __init__(self, counted: Counts) -> None:
        self._size = counted.documents
        # By document and then by term, so that ties fall alike however the counts were given.
        order = sorting_order(counted.owners * (counted.terms.max(initial=0) + 1) + counted.terms)
        owners, terms = (
            column.astype(np.int32)[order] for column in (counted.owners, counted.terms)
        )
        df = np.bincount(terms)
        weights: Weights = np.log(self._size / df[terms]) * counted.counts[order]
        self.lengths = np.sqrt(np.bincount(owners, weights**2, minlength=self._size))
        """Each vector's length before it was scaled to 1."""
        weights = weights / np.where(self.lengths, self.lengths, 1)[owners]
        # A term on one page, or on all, adds to no cosine.
        counts = (df > 1) & (df < self._size)
        kept, renumbered = counts[terms], np.cumsum(counts, dtype=np.int32) - 1
        self._terms, self._owners, self._weights = (
            renumbered[terms[kept]],
            owners[kept],
            weights[kept],
        )
        self._width = int(counts.sum())
        self._starts = np.searchsorted(self._owners, np.arange(self._size + 1))
        self._strongest = _best_of_each(self._owners, self._weights, STRONGEST_TERMS)
        self._champions = _best_of_each(self._terms, self._weights, CHAMPIONS)
        self._proposals = np.bincount(self._terms[self._champions], minlength=self._width)
        self._nearest: dict[int, list[Neighbours]] = {}

    def nearest(self, number: int, count: int) -> Neighbours:
        """Other documents' numbers with their cosines, highest first, then by number."""
        if count not in self._nearest:
            step = min(max(_DENSE_CELLS // (self._width + 1), 1), _DOCUMENTS_AT_ONCE)
            dense = np.zeros(step * self._width)
            blocks = (range(at, min(at + step, self._size)) for at in range(0, self._size, step))
            self._nearest[count] = [
                n for block in blocks for n in self._ranked(block, count, dense)
            ]
        return self._nearest[count][number]

    def _ranked(self, block: range, count: int, dense: Weights) -> list[Neighbours]:
        """`nearest` for some documents in a row. `dense` has a row of zeros for each."""
        owners, others = self._candidates(block, max(CANDIDATES, count))
        own = slice(self._starts[block.start], self._starts[block.stop])
        filled = (self._owners[own] - block.start) * self._width + self._terms[own]
        sizes = self._starts[others + 1] - self._starts[others]
        cells = list(map(slice, self._starts[others].tolist(), self._starts[others + 1].tolist()))
        dense[filled] = self._weights[own]
        places = np.repeat((owners - block.start) * self._width, sizes)
        places += np.concatenate([self._terms[:0], *map(self._terms.__getitem__, cells)])
        products = np.concatenate([self._weights[:0], *map(self._weights.__getitem__, cells)])
        products *= dense.take(places)
        dense[filled] = 0
        # Rounded, so that equal cosines are equal whatever the order of their sums.
        cosines = np.add.reduceat(products, np.cumsum(sizes) - sizes).round(12)
        order = np.lexsort((others, -cosines, owners))
        pairs = list(zip(others[order].tolist(), cosines[order].tolist(), strict=True))
        bounds = np.searchsorted(owners, [*block, block.stop]).tolist()
        return [pairs[start:stop][:count] for start, stop in itertools.pairwise(bounds)]

    def _candidates(self, block: range, count: int) -> tuple[Numbers, Numbers]:
        """For each document in turn, the others that its strongest terms propose most."""
        low, high = np.searchsorted(self._strongest_owners, [block.start, block.stop])
        strongest = self._strongest[low:high]
        sizes = self._proposals[self._terms[strongest]]
        cells = self._champions[ranges(self._first_champions[self._terms[strongest]], sizes)]
        pairs = (
            np.repeat(self._owners[strongest] * np.int64(self._size), sizes) + self._owners[cells]
        )
        order = sorting_order(pairs)
        firsts = np.flatnonzero(starts_of_runs(pairs[order]))
        products = self._weights[cells] * np.repeat(self._weights[strongest], sizes)
        owners, others = np.divmod(pairs[order[firsts]], self._size)
        different = np.flatnonzero(owners != others)
        partial = np.add.reduceat(products[order], firsts)[different]
        best = different[_best_of_each(owners[different], partial, count)]
        return owners[best], others[best]

    @cached_property
    def _strongest_owners(self) -> Numbers:
        return self._owners[self._strongest]

    @cached_property
    def _first_champions(self) -> Numbers:
        return np.cumsum(self._proposals) - self._proposals


def _best_of_each(groups: Numbers, weights: Weights, count: int) -> Numbers:
    """The places of each group's highest weights, by group. Weights lie between 0 and 1."""
    sizes = np.bincount(groups)
    order = sorting_order(groups.astype(np.int64) << 22 | ((1.5 - weights) * 2**21).astype(np.intp))
    return order[ranges(np.cumsum(sizes) - sizes, np.minimum(sizes, count))]
