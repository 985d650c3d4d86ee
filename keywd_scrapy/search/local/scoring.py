"""Conditions and scores, as arrays with one entry for each page number."""

import re
import sqlite3
from collections.abc import Mapping
from functools import cache, cached_property, partial
from math import hypot, log

import numpy as np
from numpy.typing import NDArray

from keywd_scrapy.search import backend
from keywd_scrapy.search.backend import (
    AllOf,
    AnyOf,
    Branch,
    Compound,
    Condition,
    Phrase,
    Term,
)
from keywd_scrapy.search.fields import Field
from keywd_scrapy.search.limits import Rank
from keywd_scrapy.search.local.postings import (
    Counts,
    phrase_counts,
    read_counts,
    read_pages,
    read_places,
)
from keywd_scrapy.search.local.tables import read_columns, read_meta

Mask = NDArray[np.bool_]
Scores = NDArray[np.float64]
Numbers = NDArray[np.intp]


class Figures:
    """What is known of an index before any query."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self.db = db
        self.columns = read_columns(db)
        self.live = self.columns["live"].copy()
        self.size = int(self.live.sum())
        rank = self.columns["pagerank"] * self.size
        self.boost = 1 + backend.PAGERANK_BOOST * rank / (rank + 1)
        self.damping = {field: self._damping(self.columns[field]) for field in Field}

    def compounds(self, compound: Compound) -> list[str]:
        """The terms that have a part."""
        terms, found = self._terms_of_compounding_languages, set()
        for match in re.finditer(compound.part, terms):
            found.add(
                terms[terms.rfind("\n", 0, match.start()) + 1 : terms.find("\n", match.end())]
            )
        return list(filter(re.compile(compound.pattern).fullmatch, found))

    @cached_property
    def _terms_of_compounding_languages(self) -> str:
        return f"{read_meta(self.db, 'parts')}\n"

    def _damping(self, lengths: NDArray[np.uint32]) -> Scores:
        mean = max(int(lengths[self.live].sum()), 1) / max(self.size, 1)
        return backend.K1 * (1 - backend.B + backend.B * lengths / mean)


class Scoring:
    """One search. It reads each posting list once, however many branches ask for it."""

    def __init__(self, figures: Figures) -> None:
        self._of = figures
        self._postings: dict[Term | Phrase, Counts] = {}
        self._places = cache(partial(read_places, figures.db))
        self._unweighted: dict[Term | Phrase, Scores] = {}

    def best(self, branches: list[Branch], rank: Rank, count: int) -> tuple[int, Numbers, Scores]:
        """The number of hits, and the best hits' numbers and scores."""
        hits, scores = np.zeros_like(self._of.live), np.zeros(len(self._of.live))
        for branch in branches:
            if (meets := self._meets(branch.condition) & self._of.live).any():
                hits |= meets
                scores[meets] = self._scores(branch, rank)[meets]
        numbers = np.flatnonzero(hits)
        # Rounded, so that equal scores are equal whatever the order of their sums.
        total, scores = len(numbers), scores[numbers].round(12)
        if 0 < count < total:
            good = scores >= np.partition(scores, -count)[-count]
            numbers, scores = numbers[good], scores[good]
        order = np.lexsort((self._of.columns["url_order"][numbers], -scores))[:count]
        return total, numbers[order], scores[order]

    def _meets(self, condition: Condition) -> Mask:
        mask = np.zeros_like(self._of.live)
        match condition:
            case Term() | Phrase():
                mask[self._read(condition)[0]] = True
            case Compound():
                mask[read_pages(self._of.db, self._of.compounds(condition))] = True
            case AnyOf(conditions):
                for choice in conditions:
                    mask |= self._meets(choice)
            case AllOf(conditions, but):
                mask = ~self._meets(AnyOf(but))
                for required in conditions:
                    mask = mask & self._meets(required) if mask.any() else mask
        return mask

    def _scores(self, branch: Branch, rank: Rank) -> Scores:
        columns = self._of.columns
        if rank == "cosine":
            return self._cosine(branch.weights)
        if not branch.weights:
            return columns["pagerank"]
        scores = self._bm25(branch.weights)
        if branch.support:
            scores += branch.support * (scores[columns["similar"]] * columns["cosines"]).sum(axis=1)
        return scores

    def _bm25(self, weights: Mapping[Term | Phrase, float]) -> Scores:
        scores = np.zeros(len(self._of.live))
        for term, weight in weights.items():
            pages, counts = self._read(term)
            if term not in self._unweighted:
                idf = log(1 + (self._of.size - len(pages) + 0.5) / (len(pages) + 0.5))
                damping = self._of.damping[term.field if isinstance(term, Term) else Field.TEXT]
                self._unweighted[term] = idf * counts / (counts + damping[pages])
            scores[pages] += weight * self._unweighted[term]
        scores *= self._of.boost
        return scores

    def _cosine(self, query: Mapping[Term | Phrase, float]) -> Scores:
        products, vector = np.zeros(len(self._of.live)), []
        for term, count in query.items():
            pages, counts = self._read(term)
            if len(pages):
                idf = log(self._of.size / len(pages))
                vector.append(count * idf)
                products[pages] += count * idf * idf * counts
        lengths = self._of.columns["norm"] * hypot(*vector)
        return products / np.where(lengths, lengths, 1)

    def _read(self, term: Term | Phrase) -> Counts:
        if term not in self._postings:
            if isinstance(term, Term):
                pages, counts = read_counts(self._of.db, term.field, term.term)
            else:
                pages, counts = phrase_counts([*map(self._places, term.terms)])
            live = self._of.live[pages]
            self._postings[term] = pages[live], counts[live]
        return self._postings[term]
