"""How alike a text is to each page of a corpus, which need not have the text."""

from collections.abc import Iterable
from typing import NamedTuple, Self
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from keywd_scrapy.arrays import Numbers, ranges, sorting_order, starts_of_runs
from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.keyphrases.analysis import analyse_all
from keywd_scrapy.lang.tokens import Tokens


class TermVector(NamedTuple):
    """Some terms as their `hashed` keys, each with its damped count."""

    hashes: Numbers
    weights: NDArray[np.floating]


class Likeness(NamedTuple):
    """Pages as tf-idf vectors of length 1, by term. The idf is `least_idf` + ln((N + 1) / df)."""

    size: int
    least_idf: float
    hashes: Numbers
    starts: Numbers
    """Where each term's entries begin, and where the last one's end."""
    pages: Numbers
    weights: NDArray[np.float32]

    @classmethod
    def of(cls, pages: Numbers, terms: TermVector, size: int, least_idf: float = 0) -> Self:
        """The vectors of `size` pages, given the page of each of some terms."""
        order = sorting_order(terms.hashes)
        hashes, pages = terms.hashes[order], pages.astype(np.int32)[order]
        starts = np.append(np.flatnonzero(starts_of_runs(hashes)), len(order))
        df = np.diff(starts)
        weights = terms.weights[order] * np.repeat(least_idf + np.log((size + 1) / df), df)
        weights /= np.sqrt(np.bincount(pages, weights**2))[pages]
        return cls(size, least_idf, hashes[starts[:-1]], starts, pages, weights.astype(np.float32))

    def df(self, key: str) -> int:
        """How many pages have a term."""
        return int(self._entries(hashed([key]))[1].item())

    def cosines(self, text: TermVector) -> NDArray[np.float64]:
        """Each page's likeness to a text, from 0 to 1."""
        starts, df = self._entries(text.hashes)
        own = text.weights * (self.least_idf + np.log((self.size + 1) / df.clip(1)))
        entries = ranges(starts, df)
        products = self.weights[entries] * np.repeat(own / (np.linalg.norm(own) or 1), df)
        return np.bincount(self.pages[entries], products, self.size).astype(float).round(6)

    def _entries(self, hashes: Numbers) -> tuple[Numbers, Numbers]:
        """Where each term's entries begin, and how many it has."""
        starts = self.starts[self.hashes.searchsorted(hashes)]
        return starts, self.starts[self.hashes.searchsorted(hashes, "right")] - starts


_latest: dict[str, Likeness] = {}


def likeness_of(corpus: Corpus) -> Likeness:
    """WDF*IDF for a whole corpus, in its order. The latest is kept for a server's next request."""
    if not (found := _latest.get(revision := corpus.store.get("revision"))):
        starts, terms, counts, keys = corpus.term_matrix()
        pages = np.repeat(np.arange(len(corpus)), np.diff(starts))
        _latest.clear()
        own = TermVector(hashed(keys)[terms], np.log1p(counts, dtype=np.float32))
        found = _latest[revision] = Likeness.of(pages, own, len(corpus))
    return found


def term_counts(text: Tokens) -> TermVector:
    """A text's terms, each with log(1 + count)."""
    counts = analyse_all([text])[0].counts
    return TermVector(hashed(counts), np.log1p(list(counts.values())))


def hashed(words: Iterable[str]) -> Numbers:
    """A number for each word, so that a model needs no vocabulary."""
    return np.fromiter(map(crc32, map(str.encode, words)), np.uint32)
