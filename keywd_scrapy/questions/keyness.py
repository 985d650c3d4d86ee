"""Keyness: each term's counts on two sides, and those that differ most."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from keywd_scrapy.arrays import Numbers, tallied
from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.corpus.positions import Positions
from keywd_scrapy.lang.matching import overlap
from keywd_scrapy.questions import measures
from keywd_scrapy.questions.leads import Leads, depth_for
from keywd_scrapy.questions.profile import main_synonyms_of
from keywd_scrapy.questions.words import Grams, Occurrences, WordList, best, pages_and_dp

_SAME_COUNT = 0.75
_NEIGHBOURS = 20  # a variant has much the same counts, and so stands near in the list


@dataclass(frozen=True)
class Difference:
    """A term with its counts in A and B. `log_ratio` is above 0 where A has more of it."""

    term: str
    a: int
    b: int
    g2: float
    log_ratio: float
    pages_a: int
    dp_a: float | None
    """Gries's DP: near 0 if it is spread evenly over A's pages. None if they lack it."""
    pages_b: int
    dp_b: float | None
    also: tuple[str, ...]
    """The other names that were counted as this term."""
    variant_of: str | None = None
    """A phrase further up that says nearly the same, as "Angela Merkel" does for "Merkel"."""


class SideCounts(NamedTuple):
    """The counts of all terms, and what tells the spellings and occurrences of some."""

    a: Numbers
    b: Numbers
    described: Callable[[Numbers], tuple[Sequence[Sequence[str]], Occurrences]]
    keys: list[str] | None = None


def count_phrases(positions: Positions, a: Corpus, b: Corpus) -> SideCounts:
    """The pages with each keyphrase. `positions` are those of A and then of B, with titles."""
    candidates = a.candidates() + b.candidates()
    leads = Leads(positions, candidates, depth_for(len(candidates)), main_synonyms_of(a, b))
    phrases = leads.on_pages(least := min(2, len(a), len(b)))
    # Among equals, the phrase that leads its pages most comes first.
    phrases = phrases[best(np.bincount(leads.phrase, leads.weights)[phrases].round(6), 0)]
    matches, is_a = leads.matches(phrases), np.arange(len(a) + len(b)) < len(a)
    in_a, in_b = matches.page_counts(is_a), matches.page_counts(~is_a)
    is_spread = in_a + in_b >= least

    def described(places: Numbers) -> tuple[list[list[str]], Occurrences]:
        firsts = [matches.of(place).first for place in places.tolist()]
        rows = np.repeat(np.arange(len(places)), list(map(len, firsts)))
        spellings = [leads.spellings(phrase) for phrase in phrases[places].tolist()]
        return spellings, Occurrences(np.concatenate(firsts), rows)

    return SideCounts(
        in_a * is_spread, in_b * is_spread, described, [leads.names[n] for n in phrases.tolist()]
    )


def count_words(positions: Positions, in_a: int, unit: str, n: int) -> SideCounts:
    """The occurrences of each form or lemma, or of each row of `n`."""
    grams = Grams(WordList(positions, unit), n)
    found = grams.counted(0, in_a), grams.counted(in_a)
    codes, _ = tallied(np.concatenate([own for own, _ in found]))
    counts = np.zeros((2, len(codes)), np.int64)
    for side, (own, uses) in zip(counts, found, strict=True):
        side[np.searchsorted(codes, own)] = uses

    def described(places: Numbers) -> tuple[list[list[str]], Occurrences]:
        occurrences = grams.occurrences(codes[places])
        return [[term] for term in grams.terms(occurrences)], occurrences

    return SideCounts(counts[0], counts[1], described)


class Keyness:
    """The rows for some counts. The first `in_a` documents of `positions` are A's."""

    def __init__(
        self, positions: Positions, in_a: int, counts: SideCounts, sizes: tuple[int, int]
    ) -> None:
        self._positions, self._in_a, self._counts, self._sizes = positions, in_a, counts, sizes
        self._g2 = measures.g2_of_counts(counts.a, counts.b, *sizes).round(4)

    def lists(self, least: int, limit: int) -> tuple[int, list[list[Difference]]]:
        """How many terms there are; and the best of all, of A alone, of B alone and of both."""
        a, b, _, keys = self._counts
        kept = a + b >= max(1, least)
        groups = map(np.flatnonzero, (kept, kept & (b == 0), kept & (a == 0), kept & (a * b > 0)))
        ranked = [group[best(self._g2[group], limit)] for group in groups]
        rows = self._rows(tallied(np.concatenate(ranked))[0])
        lists = [list(map(rows.__getitem__, places.tolist())) for places in ranked]
        if keys is not None:
            named = ([keys[place] for place in places.tolist()] for places in ranked)
            lists = list(map(_with_variants, lists, named))
        return int(kept.sum()), lists

    def _rows(self, places: Numbers) -> dict[int, Difference]:
        if not len(places):
            return {}
        spellings, (at, rows) = self._counts.described(places)
        a, b = self._counts.a[places], self._counts.b[places]
        ratios = measures.log_ratio(a, b, *self._sizes).round(4)
        columns = [column.tolist() for column in (a, b, self._g2[places], ratios)]
        documents, sizes = self._positions.documents[at], self._positions.sizes
        for start, stop in (0, self._in_a), (self._in_a, len(sizes)):
            own = (start <= documents) & (documents < stop)
            columns += pages_and_dp(
                rows[own], documents[own] - start, sizes[start:stop], len(places)
            )
        terms, others = [one[0] for one in spellings], [tuple(one[1:]) for one in spellings]
        return dict(zip(places.tolist(), map(Difference, terms, *columns, others), strict=True))


def _with_variants(rows: list[Difference], phrases: list[str]) -> list[Difference]:
    with_word: defaultdict[str, list[int]] = defaultdict(list)
    for place, (row, keys) in enumerate(zip(rows, phrases, strict=True)):
        earlier = sorted(
            {other for word in keys.split() for other in with_word[word][-_NEIGHBOURS:]}
        )
        alike = (n for n in earlier if _counts_agree(row, rows[n]) and overlap(keys, phrases[n]))
        if (other := next(alike, None)) is not None:
            rows[place] = replace(row, variant_of=rows[other].variant_of or rows[other].term)
        for word in keys.split():
            with_word[word].append(place)
    return rows


def _counts_agree(one: Difference, other: Difference) -> bool:
    fewer, more = sorted((one.a + one.b, other.a + other.b))
    return fewer >= _SAME_COUNT * more and (one.log_ratio > 0) == (other.log_ratio > 0)
