"""The terms that set one group of pages apart from another."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any, Literal

import numpy as np

from keywd_scrapy.corpus.corpus import Corpus, require_documents
from keywd_scrapy.corpus.positions import Positions
from keywd_scrapy.corpus.query import QuestionError
from keywd_scrapy.questions import view
from keywd_scrapy.questions.cells import Table
from keywd_scrapy.questions.keyness import Difference, Keyness, count_phrases, count_words
from keywd_scrapy.questions.model import Limit, question
from keywd_scrapy.questions.options import Choice, Number
from keywd_scrapy.questions.sides import IS_SECTION, rest, section_named, sides
from keywd_scrapy.questions.view import Block, Column, Cut, Line, Link, Listing, Notice, Row
from keywd_scrapy.questions.words import UNITS, Length

ComparedUnit = Literal["phrases", "forms", "lemmas"]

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
class Comparison:
    """What `compare` returns. Each list is ordered by G², and cut at the limit."""

    a: Size
    b: Size
    both: int
    """How many pages are on both sides."""
    unit: ComparedUnit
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


@question("compare", rows=15, page_rows=20, data_rows=100, spare=3, corpora=sides)
def compare(
    a: Corpus,
    b: Corpus | None = None,
    *,
    unit: Annotated[ComparedUnit, _UNIT] = "phrases",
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
    counts = (
        count_phrases(positions, a, b)
        if unit == "phrases"
        else count_words(positions, len(a), unit, n)
    )
    total, lists = Keyness(positions, len(a), counts, sizes).lists(min_count, limit)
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
