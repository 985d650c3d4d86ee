"""Which pages meet a condition, and their scores: arrays with an entry for each page number."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from keywd_scrapy.corpus.filters import AddressLike, Published
from keywd_scrapy.search.backend import (
    K1,
    PAGERANK_BOOST,
    AllOf,
    AnyOf,
    AnyTerm,
    B,
    Condition,
    Phrase,
    Scoring,
    SearchPlan,
    Term,
)
from keywd_scrapy.search.fields import IndexField
from keywd_scrapy.search.local import postings
from keywd_scrapy.search.local.postings import COUNT, ENTRY_BYTES, PAGE, Columns, Reader

Mask = NDArray[np.bool_]
Scores = NDArray[np.float64]
Numbers = NDArray[np.intp]

_FIELD_NUMBERS = {field: number for number, field in enumerate(IndexField)}
_DENSE_SHARE = 0.25
"""A term on more than this share of the pages is quicker to add as a score for every page."""


class Matching:
    """Evaluates conditions."""

    def __init__(self, reader: Reader, columns: Columns) -> None:
        self._reader = reader
        self._live: Mask = columns["live"].copy()
        self._times = {"day": columns["day"].copy(), "moment": columns["recency"].copy()}

    def hits(self, condition: Condition) -> Mask:
        """True for the live pages that meet the condition."""
        return self._mask(condition) & self._live

    def _mask(self, condition: Condition) -> Mask:
        if isinstance(condition, Published):
            times = self._times[condition.scale]
            return np.asarray((times >= condition.start) & (times < condition.end))
        if not isinstance(condition, AllOf):
            mask = np.zeros(len(self._live), bool)
            mask[np.frombuffer(self._pages(condition), PAGE).astype(np.intp)] = True
            return mask
        mask = ~self._mask(AnyOf(condition.but)) if condition.but else self._live.copy()
        for required in condition.conditions:
            if np.count_nonzero(mask):
                mask &= self._mask(required)
        return mask

    def _pages(self, condition: Condition) -> bytes:
        """The same as numbers, some of them more than once. Joining these is quicker than masks."""
        match condition:
            case AnyTerm(field, terms):
                return self._reader.pages(field, terms)
            case Term(field, term):
                return self._reader.pages(field, [term])
            case Phrase():
                return self._reader.phrase(condition)[0]
            case AddressLike():
                matches, pages = condition.compiled().match, self._reader.addresses()
                return np.array([n for n, own in pages if any(map(matches, own))], PAGE).tobytes()
            case AnyOf(choices):
                return b"".join([self._pages(choice) for choice in choices])
        return np.flatnonzero(self._mask(condition)).astype(PAGE).tobytes()


class Ranking:
    """Orders hits. It keeps each term's BM25 scores, since searches share many terms."""

    def __init__(self, reader: Reader, columns: Columns) -> None:
        self._reader, self._columns = reader, columns
        self._similar = columns["similar"].T.astype(np.intp, order="C")
        self._cosines = columns["cosines"].T.copy()
        self._live, self._url_order = columns["live"].copy(), columns["url_order"].copy()
        self._size = int(self._live.sum())
        langs, self._lang_of = np.unique(columns["lang"], return_inverse=True)
        self._langs = [lang.decode() for lang in langs.tolist()]
        rank = columns["pagerank"] * self._size
        self._boost = 1 + PAGERANK_BOOST * rank / (rank + 1)
        lengths = np.array([columns[field] for field in IndexField])
        means = lengths[:, self._live].sum(axis=1, keepdims=True).clip(min=1) / self._size
        self._damping = (K1 * (1 - B + B * lengths / means)).ravel()
        self._sparse: dict[Term | Phrase, tuple[bytes, bytes]] = {}
        self._dense: dict[Term | Phrase, Scores] = {}
        self._bytes = 0

    def best(self, plan: SearchPlan, hits: Numbers, count: int) -> tuple[Numbers, Scores]:
        """The best hits' numbers and scores."""
        if not (count and len(hits)):
            return hits[:0], np.empty(0)
        # Rounded, so that equal scores are equal whatever the order of their sums.
        scores = self._scores(plan)[hits].round(12)
        last = max(0, len(scores) - count)
        good = np.flatnonzero(scores >= np.partition(scores, last)[last])
        best = good[np.lexsort((self._url_order[hits[good]], -scores[good]))[:count]]
        return hits[best], scores[best]

    def _scores(self, plan: SearchPlan) -> Scores:
        if plan.rank == "cosine":
            return self._sum(plan.scorings, map(self._cosine, plan.scorings))
        if not plan.scorings:
            return self._columns["recency" if plan.rank == "date" else "pagerank"].astype(float)
        self._keep(term for scoring in plan.scorings for term in scoring.weights)
        scores: Scores = self._sum(plan.scorings, map(self._bm25, plan.scorings)) * self._boost
        if plan.support:
            scores += plan.support * (scores.take(self._similar) * self._cosines).sum(axis=0)
        return scores

    def _sum(self, scorings: Sequence[Scoring], parts: Iterable[Scores]) -> Scores:
        total = np.zeros(len(self._live))
        for scoring, part in zip(scorings, parts, strict=True):
            factors = [scoring.factors.get(lang, 0) for lang in self._langs]
            is_even = len(set(factors)) == 1
            total += part * (
                factors[0] if is_even else np.array(factors, float).take(self._lang_of)
            )
        return total

    def _bm25(self, scoring: Scoring) -> Scores:
        sparse, dense = self._sparse, self._dense
        rare = [(*sparse[term], w) for term, w in scoring.weights.items() if term in sparse]
        values = np.frombuffer(b"".join([scores for _, scores, _ in rare]))
        sizes = [len(scores) // values.itemsize for _, scores, _ in rare]
        values = values * np.repeat([weight for _, _, weight in rare], sizes)
        pages = np.frombuffer(b"".join([pages for pages, _, _ in rare]), PAGE)
        total = np.bincount(pages, values, len(self._live)).astype(float, copy=False)
        for term, weight in scoring.weights.items():
            if term in dense:
                total += weight * dense[term]
        return total

    def _keep(self, terms: Iterable[Term | Phrase]) -> None:
        """Compute the scores of those terms that are not kept yet, in one pass."""
        if self._bytes > postings.KEPT_BYTES:
            self._sparse, self._dense, self._bytes = {}, {}, 0
        lists = self._reader.lists(
            {t for t in terms if t not in self._sparse and t not in self._dense}
        )
        pages, counts, sizes, df = self._joined([*lists.values()])
        fields = np.array([_FIELD_NUMBERS[term.field] for term in lists], np.intp)
        damping = self._damping.take(np.repeat(fields * len(self._live), sizes) + pages)
        idf = np.log(1 + (self._size - df + 0.5) / (df + 0.5))
        scores = np.repeat(idf, sizes) * counts / (counts + damping)
        for term, (start, end) in zip(lists, pairwise([0, *sizes.cumsum().tolist()]), strict=True):
            if end - start > _DENSE_SHARE * len(self._live):
                self._dense[term] = np.zeros(len(self._live))
                self._dense[term][pages[start:end]] = scores[start:end]
                self._bytes += self._dense[term].nbytes
            else:
                self._sparse[term] = lists[term][0], scores[start:end].tobytes()
                self._bytes += ENTRY_BYTES + (PAGE.itemsize + scores.itemsize) * (end - start)

    def _cosine(self, scoring: Scoring) -> Scores:
        pages, counts, sizes, df = self._joined([*self._reader.lists(scoring.weights).values()])
        idf = np.log(self._size / np.where(df, df, self._size))
        query = np.array([*scoring.weights.values()], float) * idf
        products = np.bincount(pages, np.repeat(query * idf, sizes) * counts, len(self._live))
        lengths = np.linalg.norm(query) * self._columns["norm"]
        cosines: Scores = products / np.where(lengths, lengths, 1)
        return cosines

    def _joined(self, lists: list[postings.Lists]) -> tuple[Numbers, Scores, Numbers, Numbers]:
        """The pages and counts of all lists, and each list's size with and without dead pages."""
        pages = np.frombuffer(b"".join([own for own, _ in lists]), PAGE).astype(np.intp)
        counts = np.frombuffer(b"".join([own for _, own in lists]), COUNT).astype(float)
        df = sizes = np.array([len(own) // COUNT.itemsize for _, own in lists], np.intp)
        if self._size < len(self._live):
            owners = np.repeat(np.arange(len(lists)), sizes)
            df = np.bincount(owners[self._live.take(pages)], minlength=len(lists))
        return pages, counts, sizes, df
