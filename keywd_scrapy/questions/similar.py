"""Each document's nearest neighbours by the cosine of their tf-idf vectors."""

import itertools
from array import array
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.questions.mentions import Mentions

STRONGEST_TERMS = 30
"""How many of a document's terms look for candidates."""
CHAMPIONS = 40
"""How many documents a term proposes: those in which it weighs most."""
CANDIDATES = 20
"""How many of the proposed documents get their exact cosine computed."""

_DOCUMENTS_AT_ONCE = 32
_DENSE_CELLS = 2_000_000

Neighbours = list[tuple[int, float]]
Numbers = NDArray[np.intp]
Weights = NDArray[np.float64]


def similar_pages(corpus: Corpus, count: int = 5) -> dict[str, list[tuple[str, float]]]:
    """For each URL, up to `count` others with their cosines: highest first, then by URL.

    A term weighs count × ln(N / df). The cosines are exact. To keep the time linear, only pages
    that share one of a page's strongest terms are compared with it, so a weak likeness may be
    missed.
    """
    counts = {document.url: document.analysis.counts for document in corpus}
    urls = sorted(counts)
    vectors = Vectors(counts[url] for url in urls)
    return {
        url: [(urls[other], cosine) for other, cosine in vectors.nearest(number, count)]
        for number, url in enumerate(urls)
    }


def vectors_of(corpus: Corpus, mentions: Mentions) -> "Vectors":
    """The vectors of `similar_pages` in corpus order, made from counts that are at hand."""
    keys, pages, counts = (np.asarray(column, np.intp) for column in mentions.postings)
    is_term = np.fromiter(map(corpus.whole.df_of_key, mentions.keys), bool)[keys]
    return Vectors(Counts(len(corpus), pages[is_term], keys[is_term], counts[is_term]))


class Counts(NamedTuple):
    """How often each term stands in each document. Terms are numbered by the alphabet."""

    documents: int
    owners: Numbers
    terms: Numbers
    counts: Numbers


class Vectors:
    """Documents as sparse tf-idf vectors of length 1, numbered in the order given."""

    def __init__(self, documents: Iterable[Mapping[str, int]] | Counts) -> None:
        counted = documents if isinstance(documents, Counts) else _counted(documents)
        self._size = counted.documents
        # By document and then by term, so that ties fall alike however the counts were given.
        order = np.argsort(counted.owners << 32 | counted.terms)
        owners, terms = counted.owners[order], counted.terms[order]
        df = np.bincount(terms)
        weights: Weights = np.log(self._size / df[terms]) * counted.counts[order]
        self.lengths = np.sqrt(np.bincount(owners, weights**2, minlength=self._size))
        """Each vector's length before it was scaled to 1."""
        weights = weights / np.where(self.lengths, self.lengths, 1)[owners]
        # A term on one page, or on all, adds to no cosine.
        counts = (df > 1) & (df < self._size)
        kept, renumbered = counts[terms], np.cumsum(counts) - 1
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
        cells = _ranges(self._starts[others], sizes)
        dense[filled] = self._weights[own]
        rows = np.repeat((owners - block.start) * self._width, sizes)
        products = dense[rows + self._terms[cells]] * self._weights[cells]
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
        cells = self._champions[_ranges(self._first_champions[self._terms[strongest]], sizes)]
        pairs = np.repeat(self._owners[strongest] * self._size, sizes) + self._owners[cells]
        proposed, places = np.unique(pairs, return_inverse=True)
        products = self._weights[cells] * np.repeat(self._weights[strongest], sizes)
        owners, others = np.divmod(proposed, self._size)
        different = np.flatnonzero(owners != others)
        partial = np.bincount(places, products).astype(np.float64)[different]
        best = different[_best_of_each(owners[different], partial, count)]
        return owners[best], others[best]

    @cached_property
    def _strongest_owners(self) -> Numbers:
        return self._owners[self._strongest]

    @cached_property
    def _first_champions(self) -> Numbers:
        return np.cumsum(self._proposals) - self._proposals


def _counted(documents: Iterable[Mapping[str, int]]) -> Counts:
    ids: defaultdict[str, int] = defaultdict(itertools.count().__next__)
    sizes, terms, counts = [], array("i"), array("i")
    for document in documents:
        sizes.append(len(document))
        terms.fromlist(list(map(ids.__getitem__, document)))
        counts.fromlist(list(document.values()))
    ranks = np.argsort(np.fromiter(map(ids.__getitem__, sorted(ids)), np.intp))
    owners = np.repeat(np.arange(len(sizes)), sizes)
    return Counts(len(sizes), owners, ranks[np.array(terms, np.intp)], np.array(counts, np.intp))


def _best_of_each(groups: Numbers, weights: Weights, count: int) -> Numbers:
    """The places of each group's highest weights, by group. Weights lie between 0 and 1."""
    sizes = np.bincount(groups)
    order = np.argsort(groups << 32 | ((1.5 - weights) * 2**31).astype(np.intp), kind="stable")
    return order[_ranges(np.cumsum(sizes) - sizes, np.minimum(sizes, count))]


def _ranges(starts: Numbers, sizes: Numbers) -> Numbers:
    """`range(start, start + size)` for each pair, joined."""
    shifts: Numbers = np.repeat(starts - (np.cumsum(sizes) - sizes), sizes)
    return shifts + np.arange(len(shifts))
