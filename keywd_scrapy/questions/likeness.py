"""The pages that are most like a text, which need not be in their corpus."""

from collections.abc import Mapping
from itertools import count

import numpy as np
from numpy.typing import NDArray

from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.keyphrases.analysis import analyse_all
from keywd_scrapy.lang.tokens import Tokens


def term_counts(text: Tokens) -> Mapping[str, int]:
    """How often a text has each term, by key."""
    return analyse_all([text])[0].counts


class Likeness:
    """A corpus's pages as WDF*IDF vectors: a term weighs log(1 + count) × ln((N + 1) / df)."""

    def __init__(self, corpus: Corpus) -> None:
        starts, self._terms, counts, keys = corpus.term_matrix()
        self._size, self._numbers = len(corpus), dict(zip(keys, count()))
        self._df = np.bincount(self._terms, minlength=len(keys))
        self._idf = np.log((self._size + 1) / self._df.clip(1)).astype(np.float32)
        self._weights = np.log1p(counts, dtype=np.float32) * self._idf[self._terms]
        self._filled = np.flatnonzero(np.diff(starts))
        self._starts = starts[self._filled]
        self._lengths = np.sqrt(self._sums(self._weights**2))

    def df(self, key: str) -> int:
        """How many pages have a term."""
        return self._df.item(self._numbers[key]) if key in self._numbers else 0

    def cosines(self, counts: Mapping[str, int]) -> NDArray[np.float64]:
        """Each page's likeness to a text with these counts of terms, from 0 to 1."""
        numbers = np.array([self._numbers.get(key, -1) for key in counts], np.intp)
        idf = np.append(self._idf, np.log(self._size + 1))[numbers]
        own = np.log1p(list(counts.values())) * idf
        dense = np.zeros(len(self._idf) + 1, np.float32)
        dense[numbers] = own
        lengths = self._lengths * np.linalg.norm(own)
        products = self._sums(self._weights * dense[self._terms])
        return np.asarray(products / np.where(lengths, lengths, 1)).round(6)

    def _sums(self, cells: NDArray[np.float32]) -> NDArray[np.float64]:
        sums = np.zeros(self._size)
        sums[self._filled] = np.add.reduceat(cells, self._starts, dtype=np.float64)
        return sums
