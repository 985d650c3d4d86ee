"""Each document's nearest neighbours by the cosine of their tf-idf vectors."""

from collections.abc import Iterable, Mapping

import numpy as np
from numpy.typing import NDArray

from keywd_scrapy.corpus.corpus import Corpus

STRONGEST_TERMS = 40
"""How many of a document's terms look for candidates."""
CHAMPIONS = 60
"""How many documents a term proposes: those in which it weighs most."""
CANDIDATES = 50
"""How many of the proposed documents get their exact cosine computed."""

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


class Vectors:
    """Documents as sparse tf-idf vectors of length 1, numbered in the order given."""

    def __init__(self, documents: Iterable[Mapping[str, int]]) -> None:
        ids: dict[str, int] = {}
        sizes, terms, counts = [], [np.empty(0, np.intp)], [np.empty(0)]
        for document in documents:
            sizes.append(len(document))
            terms.append(np.fromiter((ids.setdefault(k, len(ids)) for k in document), np.intp))
            counts.append(np.fromiter(document.values(), np.float64))
        self._terms, self._starts = np.concatenate(terms), np.cumsum([0, *sizes])
        self._owners = np.repeat(np.arange(len(sizes)), sizes)
        self._df = np.bincount(self._terms)
        weights = np.concatenate(counts) * np.log(len(sizes) / self._df)[self._terms]
        self.lengths = np.sqrt(np.bincount(self._owners, weights**2, minlength=len(sizes)))
        """Each vector's length before it was scaled to 1."""
        self._weights = weights / np.where(self.lengths, self.lengths, 1)[self._owners]
        self._by_term = np.lexsort((-self._weights, self._terms))
        self._term_starts = np.cumsum(self._df) - self._df
        self._dense = np.zeros(len(ids))

    def nearest(self, number: int, count: int) -> list[tuple[int, float]]:
        """Other documents' numbers with their cosines, highest first, then by number."""
        own = slice(self._starts[number], self._starts[number + 1])
        terms, weights = self._terms[own], self._weights[own]
        others = self._candidates(terms, weights, max(CANDIDATES, count) + 1)
        others = others[others != number]
        sizes = self._starts[others + 1] - self._starts[others]
        cells = _ranges(self._starts[others], sizes)
        self._dense[terms] = weights
        products = self._dense[self._terms[cells]] * self._weights[cells]
        self._dense[terms] = 0
        # Rounded, so that equal cosines are equal whatever the order of their sums.
        cosines = np.add.reduceat(products, np.cumsum(sizes) - sizes).round(12)
        best = np.lexsort((others, -cosines))[:count]
        return list(zip(others[best].tolist(), cosines[best].tolist(), strict=True))

    def _candidates(self, terms: Numbers, weights: Weights, count: int) -> Numbers:
        shared = np.flatnonzero((self._df[terms] > 1) & (weights > 0))
        strongest = shared[np.argsort(-weights[shared], kind="stable")[:STRONGEST_TERMS]]
        sizes = np.minimum(self._df[terms[strongest]], CHAMPIONS)
        cells = self._by_term[_ranges(self._term_starts[terms[strongest]], sizes)]
        proposed, places = np.unique(self._owners[cells], return_inverse=True)
        partial = np.bincount(places, self._weights[cells] * np.repeat(weights[strongest], sizes))
        return proposed[np.argsort(-partial, kind="stable")[:count]]


def _ranges(starts: Numbers, sizes: Numbers) -> Numbers:
    """`range(start, start + size)` for each pair, joined."""
    shifts: Numbers = np.repeat(starts - (np.cumsum(sizes) - sizes), sizes)
    return shifts + np.arange(len(shifts))
