"""Word lists: how often each exact form, or each row of up to four, stands in the texts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import repeat
from typing import Any

import numpy as np

from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.corpus.positions import Numbers, Positions, distinct
from keywd_scrapy.errors import UsageError
from keywd_scrapy.questions.cells import Table, table_of

MAX_N = 4

_TIGHT = ("", "'", "’")  # as in Chinese, and in "il s'agit"
_MAX_CODE = np.iinfo(np.int64).max


@dataclass(frozen=True)
class Frequency:
    """A form or n-gram in its most frequent spelling. `pages` is how many texts have it."""

    term: str
    count: int
    per_million: float
    pages: int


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
        """The columns and rows of its CSV. @private"""
        return table_of(type(self.rows[0]) if self.rows else Frequency, self.rows)


class WordList:
    """The distinct words at some positions, numbered by the alphabet. Number 0 is the end mark."""

    def __init__(self, positions: Positions, case: bool = False) -> None:
        self.positions, vocabulary = positions, positions.vocabulary
        self.uses = np.bincount(positions.tokens, minlength=vocabulary.end + 1)
        """How often each form stands there."""
        used = np.flatnonzero(self.uses)
        spellings = vocabulary.forms if case else vocabulary.lowered
        spellings = list(map(spellings.__getitem__, used.tolist()))
        self.words = sorted({"", *spellings})
        numbers = dict(zip(self.words, range(len(self.words)), strict=True))
        self.of_form = np.zeros(vocabulary.end + 1, np.int32)
        """The word that each form is."""
        self.of_form[used] = list(map(numbers.__getitem__, spellings))
        self.counts = np.bincount(self.of_form, self.uses, len(self.words)).astype(np.int64)
        self.counts[0] = 0

    def spellings(self, words: Numbers) -> list[str]:
        """The most frequent spelling of each of these words."""
        forms = np.flatnonzero(np.isin(self.of_form, words) & (self.uses > 0))
        usual = _usual(self.positions, self.of_form[forms], forms, self.uses[forms])
        return [usual[word] for word in words.tolist()]


def freq(
    corpus: Corpus,
    n: int = 1,
    *,
    by_document: bool = False,
    case: bool = False,
    stop_words: bool = True,
    limit: int = 0,
) -> Frequencies:
    """Count the exact forms in the texts, or the rows of `n` of them within a sentence.

    Rows are ordered by count, then by the alphabet; with `by_document` there is such a list for
    each document. `case` keeps "Die" and "die" apart. Without `stop_words`, what begins or ends
    with one is left out. A `limit` of 0 keeps all rows.
    """
    if not 1 <= n <= MAX_N:
        raise UsageError(f"n is a number from 1 to {MAX_N}")
    check_counts(limit=limit)
    positions = corpus.positions()
    grams = _Grams(WordList(positions, case), n, stop_words)
    words = int(positions.sizes.sum())
    total, rows = grams.by_document(corpus.urls, limit) if by_document else grams.top(words, limit)
    return Frequencies(words, total, rows, corpus.made_with())


def check_counts(**counts: int | None) -> None:
    """Raise `UsageError` for a negative argument."""
    for name, count in counts.items():
        if count is not None and count < 0:
            raise UsageError(f"{name} cannot be negative")


def best(scores: Any, limit: int) -> Numbers:
    """The places of the highest scores, in order. Ties keep their order; 0 is no limit."""
    places = np.arange(len(scores))
    if 0 < limit < len(scores):
        places = places[scores >= np.partition(scores, -limit)[-limit]]
    return places[np.argsort(-scores[places], kind="stable")][: limit or None]


class _Grams:
    """Each n-gram's position, and a code that sorts as its words do."""

    def __init__(self, words: WordList, n: int, stop_words: bool) -> None:
        self._positions, self._n = words.positions, n
        begins = self._positions.is_word.copy()
        for step in range(1, n):
            begins &= np.roll(self._positions.in_sentence, -step)
        if not stop_words:
            begins &= ~(self._positions.is_stop_word | np.roll(self._positions.is_stop_word, 1 - n))
        self._at = np.flatnonzero(begins).astype(np.int32)
        numbers, base = words.of_form[self._positions.tokens], len(words.words)
        self._codes = numbers[self._at].astype(np.int64)
        for step in range(1, n):
            if step > 1 and int(self._codes.max(initial=0)) >= _MAX_CODE // base ** (n - step):
                self._codes = _ranks(self._codes)
            self._codes *= base
            self._codes += numbers[self._at + step]

    def top(self, words: int, limit: int) -> tuple[int, list[Frequency]]:
        """How many distinct n-grams there are, and the most frequent."""
        codes, counts = distinct(self._codes)
        chosen = best(counts, limit)
        rows = zip(self._described(codes[chosen]), counts[chosen].tolist(), strict=True)
        return len(codes), [Frequency(t, n, _per_million(n, words), df) for (t, df), n in rows]

    def by_document(self, urls: Sequence[str], limit: int) -> tuple[int, list[Frequency]]:
        """Like `top`, for one document after the other."""
        bounds = np.searchsorted(self._at, self._positions.starts).tolist()
        total, found = 0, list[tuple[int, int, int]]()
        for document in range(len(urls)):
            codes, counts = distinct(self._codes[bounds[document] : bounds[document + 1]])
            total += len(codes)
            if not limit or len(found) < limit:
                order = best(counts, limit and limit - len(found))
                found += zip(repeat(document), codes[order].tolist(), counts[order].tolist())
        wanted, _ = distinct(np.array([code for _, code, _ in found], np.int64))
        described = dict(zip(wanted.tolist(), self._described(wanted), strict=True))
        sizes = self._positions.sizes.tolist()
        return total, [
            DocumentFrequency(term, count, _per_million(count, sizes[at]), pages, urls[at])
            for at, code, count in found
            for term, pages in [described[code]]
        ]

    def _described(self, codes: Numbers) -> Iterator[tuple[str, int]]:
        """The spelling of each of these n-grams, and how many documents have it."""
        if not len(codes):
            return
        at, rows = self._occurrences(codes)
        size, positions = len(self._positions.sizes), self._positions
        pages = np.bincount(distinct(rows * size + positions.documents[at])[0] // size).tolist()

        def usual(forms: Numbers) -> list[str]:
            base = positions.vocabulary.end
            pairs, uses = distinct(rows * base + forms)
            found = _usual(positions, pairs // base, pairs % base, uses)
            return [found[row] for row in range(len(codes))]

        columns = [usual(positions.tokens[at])]
        for step in range(1, self._n):
            gaps = [gap if gap in _TIGHT else " " for gap in usual(positions.gaps[at + step])]
            columns += gaps, usual(positions.tokens[at + step])
        yield from zip(map("".join, zip(*columns, strict=True)), pages, strict=True)

    def _occurrences(self, codes: Numbers) -> tuple[Numbers, Numbers]:
        """Where these n-grams stand, and for each position which of them it is."""
        sieve = np.zeros(1_000_003, bool)  # most positions are ruled out without a search
        sieve[codes % len(sieve)] = True
        maybe = np.flatnonzero(sieve[self._codes % len(sieve)])
        order, found = np.argsort(codes), self._codes[maybe]
        rows = order[np.minimum(np.searchsorted(codes[order], found), len(codes) - 1)]
        is_wanted = codes[rows] == found
        return self._at[maybe[is_wanted]], rows[is_wanted]


def _ranks(codes: Numbers) -> Any:
    """Small numbers that compare as the codes do."""
    ordered: Numbers
    bits, ranks = len(codes).bit_length(), np.zeros_like(codes)
    if int(codes.max(initial=0)) <= _MAX_CODE >> bits:  # sorting numbers is faster than argsort
        ordered = codes << bits | np.arange(len(codes))
        ordered.sort()
        order = ordered & (1 << bits) - 1
        ordered >>= bits
    else:
        ordered = codes[order := np.argsort(codes)]
    ranks[order[1:]] = np.cumsum(ordered[1:] != ordered[:-1])
    return ranks


def _usual(positions: Positions, groups: Numbers, forms: Numbers, uses: Numbers) -> dict[int, str]:
    """The most used form of each group. A tie goes to lower case."""
    spellings = map(positions.vocabulary.forms.__getitem__, forms.tolist())
    ranked = sorted(zip(uses.tolist(), spellings, groups.tolist(), strict=True))
    return {group: spelling for _, spelling, group in ranked}


def _per_million(count: int, words: int) -> float:
    return round(count * 1_000_000 / words, 3)
