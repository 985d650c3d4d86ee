"""Ranking. All terms of all branches are scored in one pass over their joined posting lists."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from keywd_scrapy.search.backend import K1, PAGERANK_BOOST, B, Branch, Phrase, Term
from keywd_scrapy.search.fields import Field
from keywd_scrapy.search.limits import Rank
from keywd_scrapy.search.local.matching import Matching
from keywd_scrapy.search.local.postings import COUNT, PAGE, Reader
from keywd_scrapy.search.local.tables import Columns

Scores = NDArray[np.float64]
Numbers = NDArray[np.intp]

_FIELD_NUMBERS = {field: number for number, field in enumerate(Field)}


class _Postings(NamedTuple):
    """The postings that count for a hit. The first four run parallel, the next two by term."""

    terms: Numbers
    pages: Numbers
    counts: NDArray[np.uint16]
    own_weights: Scores
    """What the page's own branch gives the term."""
    df: Numbers
    fields: Numbers
    weights: Scores
    """By branch and term. Branches count from 1, and a page that is no hit has 0."""


class Ranking:
    """Finds and orders the pages of one index."""

    def __init__(self, columns: Columns) -> None:
        self._columns = columns
        self._similar = columns["similar"].T.astype(np.intp, order="C")
        self._cosines = columns["cosines"].T.copy()
        self._live = columns["live"].copy()
        self._size = int(self._live.sum())
        rank = columns["pagerank"] * self._size
        self._boost = 1 + PAGERANK_BOOST * rank / (rank + 1)
        lengths = np.array([columns[field] for field in Field])
        means = lengths[:, self._live].sum(axis=1, keepdims=True).clip(min=1) / self._size
        self._damping = (K1 * (1 - B + B * lengths / means)).ravel()

    def best(
        self, reader: Reader, branches: list[Branch], rank: Rank, count: int
    ) -> tuple[int, Numbers, Scores]:
        """The number of hits, and the best hits' numbers and scores."""
        matching, branch_of = Matching(reader, len(self._live)), np.zeros(len(self._live), np.intp)
        found: list[Branch] = []
        for branch in branches:
            if (meets := matching.mask(branch.condition) & self._live).any():
                found.append(branch)
                branch_of[meets] = len(found)
        hits = np.flatnonzero(branch_of > 0)
        if not (count and len(hits)):
            return len(hits), hits[:0], np.empty(0)
        # Rounded, so that equal scores are equal whatever the order of their sums.
        scores = self._scores(reader, found, branch_of, rank)[hits].round(12)
        good = np.flatnonzero(scores >= np.sort(scores)[-count:][0])
        best = good[np.lexsort((self._columns["url_order"][hits[good]], -scores[good]))[:count]]
        return len(hits), hits[best], scores[best]

    def _scores(
        self, reader: Reader, branches: list[Branch], branch_of: Numbers, rank: Rank
    ) -> Scores:
        if not any(branch.weights for branch in branches):
            return np.zeros(len(self._live)) if rank == "cosine" else self._columns["pagerank"]
        postings = self._postings(reader, branches, branch_of)
        if rank == "cosine":
            return self._cosine(postings, branch_of)
        scores = self._bm25(postings)
        if (support := np.array([0, *(branch.support for branch in branches)])).any():
            similar = scores.take(self._similar) * self._cosines
            scores += support[branch_of] * similar.sum(axis=0)
        return scores

    def _postings(self, reader: Reader, branches: list[Branch], branch_of: Numbers) -> _Postings:
        sought, weights = _weights(branches)
        lists = list(map(reader.counts, sought))
        pages = np.frombuffer(b"".join([pages for pages, _ in lists]), PAGE).astype(np.intp)
        counts = np.frombuffer(b"".join([counts for _, counts in lists]), COUNT)
        df = np.array([len(counts) // COUNT.itemsize for _, counts in lists])
        terms = np.repeat(np.arange(len(sought)), df)
        if self._size < len(self._live):
            df -= np.bincount(terms[~self._live.take(pages)], minlength=len(sought))
        cells = (branch_of * len(sought)).take(pages)
        cells += terms
        counted = np.flatnonzero((weights != 0).take(cells))
        fields = [_FIELD_NUMBERS[t.field if isinstance(t, Term) else Field.TEXT] for t in sought]
        kept = terms[counted], pages[counted], counts[counted], weights.take(cells[counted])
        return _Postings(*kept, df, np.array(fields), weights)

    def _bm25(self, of: _Postings) -> Scores:
        idf = np.log(1 + (self._size - of.df + 0.5) / (of.df + 0.5))
        damping = self._damping.take((of.fields * len(self._live)).take(of.terms) + of.pages)
        scores = self._sums(of, idf.take(of.terms) * of.counts / (of.counts + damping))
        scores *= self._boost
        return scores

    def _cosine(self, of: _Postings, branch_of: Numbers) -> Scores:
        idf = np.log(self._size / np.where(of.df, of.df, self._size))
        lengths = np.linalg.norm(of.weights * idf, axis=1)[branch_of] * self._columns["norm"]
        products = self._sums(of, (idf * idf).take(of.terms) * of.counts)
        return products / np.where(lengths, lengths, 1)

    def _sums(self, of: _Postings, values: Scores) -> Scores:
        return np.bincount(of.pages, of.own_weights * values, len(self._live)).astype(float)


def _weights(branches: list[Branch]) -> tuple[list[Term | Phrase], Scores]:
    """All terms, and each branch's weights for them. The first row, of zeros, is for no branch."""
    columns: dict[Term | Phrase, int] = {}
    own = [[columns.setdefault(term, len(columns)) for term in b.weights] for b in branches]
    weights = np.zeros((len(branches) + 1, len(columns)))
    for row, branch in enumerate(branches):
        weights[row + 1, own[row]] = list(branch.weights.values())
    return list(columns), weights
