"""Keyness: the terms that set one group of pages apart from another."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated, Any, Literal, NamedTuple

import numpy as np

from keywd_scrapy.corpus.arrays import Numbers, distinct
from keywd_scrapy.corpus.corpus import Corpus, require_documents
from keywd_scrapy.corpus.positions import Positions
from keywd_scrapy.corpus.query import QuestionError
from keywd_scrapy.lang.matching import overlap
from keywd_scrapy.questions import measures, view
from keywd_scrapy.questions.cells import Table
from keywd_scrapy.questions.leads import Leads, depth_for
from keywd_scrapy.questions.model import Limit, question
from keywd_scrapy.questions.options import Choice, Number
from keywd_scrapy.questions.profile import main_synonyms_of
from keywd_scrapy.questions.sides import IS_SECTION, rest, section_named, sides
from keywd_scrapy.questions.view import Block, Column, Cut, Line, Link, Listing, Notice, Row
from keywd_scrapy.questions.words import UNITS, Grams, Length, Occurrences, WordList, best, spread

Unit = Literal["phrases", "forms", "lemmas"]

_SAME_COUNT = 0.75
_NEIGHBOURS = 20  # a variant has much the same counts, and so stands near in the list
_LEAST_G2 = 1
_UNIT = Choice(
    "What to count",
    "count the pages with a keyphrase, or the occurrences of exact forms or of lemmas",
    {"phrases": "pages with a keyphrase"} | UNITS,
)
_LEAST = Number("Least count", "only terms that A and B together have so often", name="min")
_COLUMNS = {
    "term": Column("Term"),
    "a": view.count_column("A"),
    "b": view.count_column("B"),
    "g2": Column("G²", "number", ",.1f"),
    "log_ratio": Column("Log ratio", "number", "+.2f", optional=True),
}
_PAGES = {f"pages_{side}": view.count_column(f"Pages {side.upper()}", True) for side in "ab"}
_DP = {f"dp_{side}": Column(f"DP {side.upper()}", "number", ".2f", True) for side in "ab"}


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
    pages_a: int
    dp_a: float | None
    """Gries's DP: near 0 if it is spread evenly over A's pages. None if they lack it."""
    pages_b: int
    dp_b: float | None
    also: tuple[str, ...]
    """The other names that were counted as this term."""
    variant_of: str | None = None
    """A phrase further up that says nearly the same, as "Angela Merkel" does for "Merkel"."""


@dataclass(frozen=True)
class Comparison:
    """What `compare` returns. Each list is ordered by G², and cut at the limit."""

    a: Size
    b: Size
    both: int
    """How many pages are on both sides."""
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
        """@private"""
        return [*_COLUMNS, *_PAGES, *_DP, "also"], map(vars, self.terms)

    def cut(self) -> Cut:
        """@private"""
        return Cut(len(self.terms), self.total, "term")

    def view(self, corpus: Corpus, limit: int) -> Iterator[Block]:
        """@private"""
        for side, name, size in zip("AB", self._names(), (self.a, self.b), strict=True):
            sizes = {"pages": view.pages(size.pages), "words": view.words(size.words)}
            yield Line("{side}: {name} ({pages}, {words})", side=side, name=name, **sizes)
        yield from self._cautions(corpus)
        is_pages = self.counts == "pages"
        yield Line(_COUNTS[self.counts])
        columns = _COLUMNS | ({} if is_pages else _PAGES) | _DP | {"others": view.ALSO}
        links = {side: partial(self._lines, side) for side in ("term", "a", "b")}
        shared = [row for row in self.shared if row.g2 >= _LEAST_G2]
        for (heading, empty), terms in zip(_LISTS, (self.only_a, self.only_b, shared), strict=True):
            shown = [row for row in terms if not row.variant_of][: limit or None]
            rows = [vars(row) | {"others": ", ".join(row.also)} for row in shown]
            yield Listing(columns, rows, heading, empty, links)
        yield view.Hint(_HINT)

    def _names(self) -> Iterator[Line | str]:
        for side in self.made_with, self.made_with["against"]:
            name = Line("the rest") if side == "rest" else side["selection"] or Line("all pages")
            is_other = side != "rest" and side["revision"] != self.made_with["revision"]
            yield Line("{name} of the other corpus", name=name) if is_other else name

    def _cautions(self, corpus: Corpus) -> Iterator[Notice]:
        if self.both:
            yield Notice(_ON_BOTH_SIDES, n=self.both)
        for name in self._names():
            if isinstance(name, str) and section_named(corpus, name):
                yield Notice(IS_SECTION, word=name)

    def _lines(self, side: str, row: Row) -> Link | None:
        """The concordance of what was counted on one side, or for "term" on those that have it."""
        a, other = self.made_with["selection"], self.made_with["against"]
        selections = {"a": a, "b": f"NOT ({a})" if other == "rest" else other["selection"]}
        if not (own := [selections[one] for one in "ab" if row[one] and side in (one, "term")]):
            return None
        how = {"any_form": True, "titles": True} if self.counts == "pages" else {"unit": self.unit}
        where = f"({own[0]}) OR ({own[1]})" if own[1:] else own[0]
        words = " | ".join([row["term"], *row["also"]])
        return Link("kwic", {"q": words, "where": where if all(own) else "", **how})


_COUNTS = {"pages": "The counts are pages with the phrase.", "words": "The counts are occurrences."}
_LISTS = (
    ("Only in A", "No term is only in A."),
    ("Only in B", "No term is only in B."),
    ("In both, and most different", "No term that both have differs much."),
)
_ON_BOTH_SIDES = (
    "A and B overlap: {n} page counts for both, which weakens every difference."
    "|A and B overlap: {n} pages count for both, which weakens every difference."
)
_HINT = (
    "G² says how sure a difference is: from 3.84 on it is hardly chance. Log ratio says how large:"
    " +1 is twice as frequent in A. DP is near 0 for a term that is spread evenly over the pages,"
    " and near 1 for one that stands on few."
)


class _Counts(NamedTuple):
    """The counts of all terms, and what tells the spellings and occurrences of some."""

    a: Numbers
    b: Numbers
    described: Callable[[Numbers], tuple[Sequence[Sequence[str]], Occurrences]]
    keys: list[str] | None = None


@question("compare", rows=15, page_rows=20, data_rows=100, spare=3, corpora=contextmanager(sides))
def compare(
    a: Corpus,
    b: Corpus | None = None,
    *,
    unit: Annotated[Unit, _UNIT] = "phrases",
    n: Length = 1,
    min_count: Annotated[int, _LEAST] = 1,
    limit: Limit = 100,
) -> Comparison:
    """The terms that differ most between two selections or corpora, in both directions.

    `b` defaults to the rest of the corpus that `a` was selected from. `phrases` counts the pages
    that have a keyphrase, so that one long page cannot pass for a difference. `forms` and `lemmas`
    count the occurrences of words, or of rows of `n`; an `n` above 1 makes `phrases` `forms`. A
    `limit` of 0 keeps all. Raises `KeywdError` for an empty side.
    """
    unit = "forms" if unit == "phrases" and n > 1 else unit
    made_with = a.made_with() | {"against": "rest" if b is None else b.made_with(), "unit": unit}
    require_documents(a)
    require_documents(b := rest(a) if b is None else b)
    made_with["fronts_left_out"] = a.fronts_left_out + b.fronts_left_out
    a, b = a.articles, b.articles
    positions = _positions(a, b, titles=unit == "phrases")
    words = positions.starts[1:] - positions.text_starts - 1
    one, other = (Size(len(part), int(part.sum())) for part in np.split(words, [len(a)]))
    sizes = (one.pages, other.pages) if unit == "phrases" else (one.words, other.words)
    if not all(sizes):
        raise QuestionError("one side of the comparison has no words")
    counts = _phrases(positions, a, b) if unit == "phrases" else _words(positions, len(a), unit, n)
    total, lists = _Keyness(positions, len(a), counts, sizes).lists(min_count, limit)
    both = len(set(a.urls).intersection(b.urls)) if a.whole is b.whole else 0
    counted: Literal["pages", "words"] = "pages" if unit == "phrases" else "words"
    terms, only_a, only_b, shared = lists
    return Comparison(
        one, other, both, unit, counted, total, terms, only_a, only_b, shared, made_with
    )


def _positions(a: Corpus, b: Corpus, titles: bool) -> Positions:
    if a.whole is not b.whole:
        return Positions.joined(a.positions(titles), b.positions(titles))
    texts = [text for side in (a, b) for text in side.column("text_digest").values()]
    return Positions(a.vocabulary, texts, titles)


def _phrases(positions: Positions, a: Corpus, b: Corpus) -> _Counts:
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

    return _Counts(
        in_a * is_spread, in_b * is_spread, described, [leads.names[n] for n in phrases.tolist()]
    )


def _words(positions: Positions, in_a: int, unit: Unit, n: int) -> _Counts:
    grams = Grams(WordList(positions, unit), n)
    found = grams.counted(0, in_a), grams.counted(in_a)
    codes, _ = distinct(np.concatenate([own for own, _ in found]))
    counts = np.zeros((2, len(codes)), np.int64)
    for side, (own, uses) in zip(counts, found, strict=True):
        side[np.searchsorted(codes, own)] = uses

    def described(places: Numbers) -> tuple[list[list[str]], Occurrences]:
        occurrences = grams.occurrences(codes[places])
        return [[term] for term in grams.terms(occurrences)], occurrences

    return _Counts(counts[0], counts[1], described)


class _Keyness:
    """The rows for some counts. The first `in_a` documents of `positions` are A's."""

    def __init__(
        self, positions: Positions, in_a: int, counts: _Counts, sizes: tuple[int, int]
    ) -> None:
        self._positions, self._in_a, self._counts, self._sizes = positions, in_a, counts, sizes
        self._g2 = measures.g2_of_counts(counts.a, counts.b, *sizes).round(4)

    def lists(self, least: int, limit: int) -> tuple[int, list[list[Difference]]]:
        """How many terms there are; and the best of all, of A alone, of B alone and of both."""
        a, b, _, keys = self._counts
        kept = a + b >= max(1, least)
        groups = map(np.flatnonzero, (kept, kept & (b == 0), kept & (a == 0), kept & (a * b > 0)))
        ranked = [group[best(self._g2[group], limit)] for group in groups]
        rows = self._rows(distinct(np.concatenate(ranked))[0])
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
            columns += spread(rows[own], documents[own] - start, sizes[start:stop], len(places))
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
