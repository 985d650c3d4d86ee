"""Which pages meet a condition, and their scores: arrays with an entry for each page."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from math import log

import numpy as np
import orjson

from keywd_scrapy.arrays import Mask
from keywd_scrapy.corpus.filters import AddressLike, Published, addresses
from keywd_scrapy.search.backend import (
    PAGERANK_BOOST,
    SIMILAR,
    AllOf,
    AnyOf,
    AnyTerm,
    Condition,
    Scoring,
    SearchPlan,
    Term,
    TermRow,
)
from keywd_scrapy.search.fields import IndexField
from keywd_scrapy.search.local.layout import FULL, IndexArrays, saturation
from keywd_scrapy.search.tables import Array

_KEPT_PHRASES = 256
_NONE = np.zeros(0, np.int32)


class Matching:
    """Evaluates conditions."""

    def __init__(self, index: IndexArrays) -> None:
        self._index, self._size = index, len(index.pages.pagerank)
        self.pages_with = lru_cache(_KEPT_PHRASES)(self._pages_with)
        """The page of each use of a phrase, in order."""

    def hits(self, condition: Condition) -> Mask:
        """True for the pages that meet the condition."""
        if isinstance(condition, Published):
            times = self._index.pages.times[condition.scale]
            return np.asarray((times >= condition.start) & (times < condition.end))
        if isinstance(condition, AllOf):
            mask = ~self.hits(AnyOf(condition.but))
            for required in condition.conditions:
                if mask.any():
                    mask &= self.hits(required)
            return mask
        mask = np.zeros(self._size, bool)
        for own in condition.conditions if isinstance(condition, AnyOf) else (condition,):
            mask[self._pages(own)] = True
        return mask

    def _pages(self, condition: Condition) -> Array:
        """The same as a mask or as numbers, some of them more than once."""
        match condition:
            case Term(field, term):
                return self._pages(AnyTerm(field, frozenset([term])))
            case AnyTerm(IndexField.KEYS, keys):
                forms = self._index.forms.by_key.with_any(keys)
                return self._index.pages_of_forms.joined(forms)[1]
            case AnyTerm(field, terms):
                return self._index.fields[field].with_any(terms)
            case TermRow():
                return self.pages_with(condition)
            case AddressLike():
                matches = condition.compiled().match
                return np.array([any(map(matches, own)) for own in self._addresses])
        return self.hits(condition)

    def _pages_with(self, phrase: TermRow) -> Array:
        (bounds, places), pages = self._index.places[phrase.field]
        numbers = self._index.fields[phrase.field].find(phrase.terms).tolist()
        if -1 in numbers:
            return _NONE
        lists = enumerate(places[bounds[number] : bounds[number + 1]] for number in numbers)
        (first, rarest), *others = sorted(lists, key=lambda pair: len(pair[1]))
        starts = rarest - first
        for offset, own in others:
            wanted = starts + offset
            starts = starts[own.take(own.searchsorted(wanted), mode="clip") == wanted]
        return np.asarray(pages.searchsorted(starts, "right") - 1)

    @cached_property
    def _addresses(self) -> list[list[str]]:
        pages = map(orjson.loads, self._index.pages.details.at(np.arange(self._size)))
        return [[*addresses([page["url"], *page["duplicates"]])] for page in pages]


class Ranking:
    """Orders hits."""

    def __init__(self, index: IndexArrays, matching: Matching) -> None:
        self._index, self._pages, self._matching = index, index.pages, matching
        self._size = len(index.pages.pagerank)
        langs = index.pages.langs.at(np.arange(self._size))
        self._langs = sorted(set(langs))
        self._lang_of = np.searchsorted(self._langs, langs)
        rank = index.pages.pagerank * self._size
        self._boost = 1 + PAGERANK_BOOST * rank / (rank + 1)
        self._lengths = {field: np.diff(own.pages) for field, own in index.places.items()}

    def best(self, plan: SearchPlan, hits: Array, count: int) -> tuple[Array, Array]:
        """The best hits' numbers and scores."""
        if not (count and len(hits)):
            return hits[:0], np.empty(0)
        # Rounded, so that equal scores are equal whatever the order of their sums.
        scores = self._scores(plan)[hits].round(12)
        last = max(0, len(scores) - count)
        good = np.flatnonzero(scores >= np.partition(scores, last)[last])
        best = good[np.argsort(-scores[good], kind="stable")[:count]]
        return hits[best], scores[best]

    def _scores(self, plan: SearchPlan) -> Array:
        if plan.rank == "cosine":
            return self._sum((one, self._cosine(one)) for one in plan.scorings)
        if not plan.scorings:
            return self._pages.times["moment"] if plan.rank == "date" else self._pages.pagerank
        scores: Array = self._sum(self._bm25(plan.scorings)) * self._boost
        if plan.support:
            shares = scores.take(self._pages.similar) * self._pages.cosines
            scores += plan.support * sum(shares[slot::SIMILAR] for slot in range(SIMILAR))
        return scores

    def _sum(self, parts: Iterable[tuple[Scoring, Array]]) -> Array:
        total = np.zeros(self._size)
        for scoring, part in parts:
            factors = [scoring.factors.get(lang, 0) for lang in self._langs]
            is_even = len(set(factors)) == 1
            total += part * (
                factors[0] if is_even else np.array(factors, float).take(self._lang_of)
            )
        return total

    def _bm25(self, scorings: Sequence[Scoring]) -> Iterable[tuple[Scoring, Array]]:
        lists = self._lists({term for scoring in scorings for term in scoring.weights})
        for scoring in scorings:
            found = [(*lists[term], w) for term, w in scoring.weights.items() if term in lists]
            weights = [weight * self._idf(len(pages)) / FULL for pages, _, weight in found]
            if found:
                yield scoring, self._added([own[:2] for own in found], weights)

    def _cosine(self, scoring: Scoring) -> Array:
        lists = self._lists(scoring.weights)
        idf = np.log([self._size / len(pages) for pages, _ in lists.values()])
        query = np.array([*map(scoring.weights.__getitem__, lists)], float) * idf
        lengths = np.linalg.norm(query) * self._pages.norms
        return np.asarray(
            self._added([*lists.values()], query * idf) / np.where(lengths, lengths, 1)
        )

    def _idf(self, df: int) -> float:
        return log(1 + (self._size - df + 0.5) / (df + 0.5))

    def _added(self, lists: list[tuple[Array, Array]], weights: Array | list[float]) -> Array:
        """For each page, the sum of its values in some lists, each list with its weight."""
        if not lists:
            return np.zeros(self._size)
        pages, values = zip(*lists, strict=True)
        products = np.repeat(weights, [*map(len, pages)])
        products *= np.concatenate(values)
        return np.bincount(np.concatenate(pages, dtype=np.intp), products, self._size)

    def _lists(self, wanted: Iterable[Term | TermRow]) -> dict[Term | TermRow, tuple[Array, Array]]:
        """The pages and values of those terms and phrases that some page has."""
        lists: dict[Term | TermRow, tuple[Array, Array]] = {}
        by_field: defaultdict[IndexField, list[Term]] = defaultdict(list)
        for one in wanted:
            if isinstance(one, Term):
                by_field[one.field].append(one)
            elif len(uses := self._matching.pages_with(one)):
                pages, lengths = (
                    (counts := np.bincount(uses)).nonzero()[0],
                    self._lengths[one.field],
                )
                mean = self._index.places[one.field].pages[-1] / self._size
                lists[one] = pages, FULL * saturation(counts[pages], lengths[pages], mean)
        for field, terms in by_field.items():
            found = self._index.fields[field].lists([one.term for one in terms])
            lists.update((one, own) for one, own in zip(terms, found, strict=True) if len(own[0]))
        return lists
