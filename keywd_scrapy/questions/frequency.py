"""Word lists: how often each form or lemma, or each row of up to four, stands in the texts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import repeat
from typing import Annotated, Any

import numpy as np

from keywd_scrapy.arrays import Numbers, tallied
from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.corpus.patterns import split_words
from keywd_scrapy.corpus.positions import Positions
from keywd_scrapy.corpus.query import QueryError
from keywd_scrapy.questions import view
from keywd_scrapy.questions.cells import Table, table_of
from keywd_scrapy.questions.model import Limit, question
from keywd_scrapy.questions.node import checked_words
from keywd_scrapy.questions.options import FreeText, Switch
from keywd_scrapy.questions.view import Block, Column, Cut, Link, Listing, Row, Total, count_column
from keywd_scrapy.questions.words import (
    MAX_N,
    Case,
    Grams,
    Length,
    StopWords,
    Unit,
    WordList,
    best,
    pages_and_dp,
    per_million,
)

_COLUMNS = {
    "term": Column("Term"),
    "count": count_column("Count"),
    "per_million": Column("Per million", "number", ",.1f"),
    "pages": count_column("Pages"),
    "dp": Column("DP", "number", ".2f", optional=True),
}
_PATTERN = FreeText(
    "Pattern",
    "only the words that fit, such as '*ung' or 'die *'",
    argument="PATTERN",
    example="all words; or such as *ung",
)


@dataclass(frozen=True)
class Frequency:
    """A lemma, or a form in its most frequent spelling, or an n-gram of them."""

    term: str
    count: int
    per_million: float
    pages: int
    """How many texts have it."""
    dp: float | None
    """Gries's DP: near 0 if it is spread evenly over the texts, near 1 if it is in few."""


@dataclass(frozen=True)
class DocumentFrequency(Frequency):
    """`count` and `per_million` are those of the one text at `url`."""

    url: str


@dataclass(frozen=True)
class Frequencies:
    """What `freq` returns. `total` is the number of rows before the limit."""

    words: int
    total: int
    rows: Sequence[Frequency]
    made_with: dict[str, Any]

    def table(self) -> Table:
        """@private"""
        return table_of(
            DocumentFrequency if self.made_with["by_document"] else Frequency, self.rows
        )

    def cut(self) -> Cut:
        """@private"""
        return Cut(len(self.rows), self.total)

    def view(self, corpus: Corpus, limit: int) -> Iterator[Block]:
        """@private"""
        page = {"url": Column("Page", "right")} if self.made_with["by_document"] else {}
        yield Total(
            "{words} on {pages}.", words=view.words(self.words), pages=view.pages(len(corpus))
        )
        rows = list(map(vars, self.rows))
        yield Listing(_COLUMNS | page, rows, empty="No word fits.", links={"term": self._lines})
        yield self.cut()

    def _lines(self, row: Row) -> Link:
        values = {name: self.made_with[name] for name in ("unit", "case")} | {"q": row["term"]}
        return Link("kwic", values | ({"where": f'url:"{row["url"]}"'} if "url" in row else {}))


@question("freq", rows=25, data_rows=1000)
def freq(
    corpus: Corpus,
    n: Length = 1,
    *,
    pattern: Annotated[str, _PATTERN] = "",
    unit: Unit = "forms",
    by_document: Annotated[
        bool, Switch("A list for each page", "a list for each document", is_rare=True)
    ] = False,
    case: Case = False,
    stop_words: StopWords = True,
    limit: Limit = 0,
) -> Frequencies:
    """Count the exact forms or the lemmas in the texts, or the rows of `n` within a sentence.

    Rows are ordered by count, then by the alphabet; with `by_document` there is such a list for
    each document. A `pattern` such as `*ung` keeps the rows with a word that fits it, and one of
    several words sets `n`. `case` keeps "Die" and "die" apart. Without `stop_words`, what begins
    or ends with one is left out. A `limit` of 0 keeps all rows.
    """
    parts = split_words(checked_words(pattern))[1::2] if pattern.strip() else []
    if parts[1:] and (n not in (1, len(parts)) or parts[MAX_N:]):
        raise QueryError("a pattern has one word, or as many as a row: up to {most}", most=MAX_N)
    positions = corpus.positions()
    grams = Grams(WordList(positions, unit, case), max(n, len(parts)), stop_words, parts)
    if by_document:
        total, rows = _by_document(grams, positions, corpus.urls, limit)
    else:
        total, rows = _overall(grams, positions, limit)
    return Frequencies(int(positions.sizes.sum()), total, rows, corpus.made_with())


def _overall(grams: Grams, positions: Positions, limit: int) -> tuple[int, list[Frequency]]:
    """How many distinct n-grams there are, and the most frequent."""
    codes, counts = grams.counted()
    chosen, words = best(counts, limit), int(positions.sizes.sum())
    rows = zip(_described(grams, positions, codes[chosen]), counts[chosen].tolist(), strict=True)
    return len(codes), [Frequency(t, n, per_million(n, words), *more) for (t, *more), n in rows]


def _by_document(
    grams: Grams, positions: Positions, urls: Sequence[str], limit: int
) -> tuple[int, list[Frequency]]:
    total, found = 0, list[tuple[int, int, int]]()
    for document in range(len(urls)):
        codes, counts = grams.counted(document, document + 1)
        total += len(codes)
        if not limit or len(found) < limit:
            order = best(counts, limit and limit - len(found))
            found += zip(repeat(document), codes[order].tolist(), counts[order].tolist())
    wanted, _ = tallied(np.array([code for _, code, _ in found], np.int64))
    described = dict(zip(wanted.tolist(), _described(grams, positions, wanted), strict=True))
    sizes = positions.sizes.tolist()
    return total, [
        DocumentFrequency(term, count, per_million(count, sizes[at]), pages, dp, urls[at])
        for at, code, count in found
        for term, pages, dp in [described[code]]
    ]


def _described(grams: Grams, positions: Positions, codes: Numbers) -> Iterator[tuple[Any, ...]]:
    """The spelling of each of these n-grams, how many texts have it, and its DP."""
    if len(codes):
        at, rows = found = grams.occurrences(codes)
        figures = pages_and_dp(rows, positions.documents[at], positions.sizes, len(codes))
        yield from zip(grams.terms(found), *figures, strict=True)
