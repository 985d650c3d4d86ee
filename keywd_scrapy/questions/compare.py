"""Keyness: the terms that set one group of pages apart from another."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

import numpy as np

from keywd_scrapy.corpus.corpus import Corpus, require_documents
from keywd_scrapy.corpus.positions import Numbers, Positions
from keywd_scrapy.corpus.query import QuestionError
from keywd_scrapy.errors import UsageError
from keywd_scrapy.lang.matching import overlap
from keywd_scrapy.questions import measures
from keywd_scrapy.questions.cells import Table
from keywd_scrapy.questions.frequency import WordList, best, check_counts
from keywd_scrapy.questions.leads import Leads

Unit = Literal["phrases", "forms"]

_SAME_COUNT = 0.75
_NEIGHBOURS = 20  # a variant has much the same counts, and so stands near in the list


@dataclass(frozen=True)
class Size:
    """One side of a comparison. `words` counts its texts, without their titles."""

    pages: int
    words: int


@dataclass(frozen=True)
class Difference:
    """A term with its counts in A and B. `log_ratio` is above 0 where A has more of it."""

    term: str
    a: int
    b: int
    g2: float
    log_ratio: float
    variant_of: str | None = None
    """A phrase further up that says nearly the same, as "Angela Merkel" does for "Merkel"."""


@dataclass(frozen=True)
class Comparison:
    """What `compare` returns. Each list is ordered by G², and cut at the limit."""

    a: Size
    b: Size
    unit: Unit
    counts: Literal["pages", "words"]
    """What a term's `a` and `b` are, and which of the sides' sizes they are shares of."""
    total: int
    """The number of `terms` before the limit."""
    terms: list[Difference]
    only_a: list[Difference]
    only_b: list[Difference]
    shared: list[Difference]
    """Terms that both have."""
    made_with: dict[str, Any]

    def table(self) -> Table:
        """The columns and rows of its CSV. @private"""
        return ("term", "a", "b", "g2", "log_ratio"), map(vars, self.terms)


class _Counts(NamedTuple):
    a: Numbers
    b: Numbers
    words: tuple[int, int]
    spellings: Callable[[Numbers], list[str]]
    keys: list[str] | None = None


def compare(
    a: Corpus, b: Corpus | None = None, *, unit: Unit = "phrases", limit: int = 100
) -> Comparison:
    """The terms that differ most between two selections or corpora, in both directions.

    `b` defaults to the rest of the corpus that `a` was selected from. `forms` counts each exact
    form's occurrences. `phrases` counts the pages that have a keyphrase, so that one long page
    cannot pass for a difference. A `limit` of 0 keeps all. Raises `KeywdError` for an empty side.
    """
    if unit not in ("phrases", "forms"):
        raise UsageError("the unit is phrases or forms")
    check_counts(limit=limit)
    made_with = a.made_with() | {"against": b.made_with() if b is not None else "rest"}
    require_documents(a)
    require_documents(b := rest(a) if b is None else b)
    counts = _phrases(a, b) if unit == "phrases" else _forms(a, b)
    sizes = (len(a), len(b)) if unit == "phrases" else counts.words
    if not all(sizes):
        raise QuestionError("one side of the comparison has no words")
    g2 = measures.g2(counts.a, counts.b, *sizes).round(4)
    in_a, in_b = counts.a > 0, counts.b > 0

    def ranked(among: Any) -> list[Difference]:
        places = np.flatnonzero(among)
        return _differences(counts, sizes, g2, places[best(g2[places], limit)])

    return Comparison(
        a=Size(len(a), counts.words[0]),
        b=Size(len(b), counts.words[1]),
        unit=unit,
        counts="pages" if unit == "phrases" else "words",
        total=int((in_a | in_b).sum()),
        terms=ranked(in_a | in_b),
        only_a=ranked(in_a & ~in_b),
        only_b=ranked(in_b & ~in_a),
        shared=ranked(in_a & in_b),
        made_with=made_with,
    )


def rest(selection: Corpus, among: Corpus | None = None) -> Corpus:
    """The pages that a selection leaves of its corpus, or of a larger selection.

    Raises `KeywdError` if there are none.
    """
    among = selection.whole if among is None else among
    if len(selection) == len(among):
        raise QuestionError("A has every page, which leaves none to compare it with; name a B")
    return among.only(set(among.urls).difference(selection.urls))


def _phrases(a: Corpus, b: Corpus) -> _Counts:
    positions = Positions.joined(a.positions(titles=True), b.positions(titles=True))
    leads = Leads(positions, a.candidates() + b.candidates())
    phrases = leads.on_pages(least := min(2, len(a), len(b)))
    # Among equals, the phrase that leads its pages most comes first.
    phrases.sort(key=lambda keys: -sum(leads.weights(keys).values()))
    matches, is_a = leads.matches(phrases), np.arange(len(a) + len(b)) < len(a)
    in_a, in_b = matches.page_counts(is_a), matches.page_counts(~is_a)
    sizes = positions.starts[1:] - positions.text_starts - 1
    is_spread = in_a + in_b >= least
    return _Counts(
        in_a * is_spread,
        in_b * is_spread,
        (int(sizes[is_a].sum()), int(sizes[~is_a].sum())),
        lambda places: [leads.spellings(phrases[place])[0] for place in places.tolist()],
        phrases,
    )


def _forms(a: Corpus, b: Corpus) -> _Counts:
    lists = WordList(a.positions()), WordList(b.positions())
    words = list(dict.fromkeys(sorted(lists[0].words + lists[1].words)))
    numbers = dict(zip(words, range(len(words)), strict=True))
    counts, own = np.zeros((2, 2, len(words)), np.int64)
    for side, found in enumerate(lists):
        places = list(map(numbers.__getitem__, found.words))
        counts[side, places], own[side, places] = found.counts, np.arange(len(places))

    def spellings(places: Numbers) -> list[str]:
        sides = (counts[1, places] > counts[0, places]).astype(int)
        spelled = [iter(lists[side].spellings(own[side, places[sides == side]])) for side in (0, 1)]
        return [next(spelled[side]) for side in sides.tolist()]

    return _Counts(counts[0], counts[1], (int(counts[0].sum()), int(counts[1].sum())), spellings)


def _differences(
    counts: _Counts, sizes: tuple[int, int], g2: measures.Floats, places: Numbers
) -> list[Difference]:
    a, b = counts.a[places], counts.b[places]
    columns = a, b, g2[places], measures.log_ratio(a, b, *sizes).round(4)
    rows = list(map(Difference, counts.spellings(places), *(c.tolist() for c in columns)))
    if counts.keys is None:
        return rows
    return _with_variants(rows, [counts.keys[place] for place in places.tolist()])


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
