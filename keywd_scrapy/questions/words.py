"""What word lists count: the forms or lemmas at some positions, and rows of up to four."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Annotated, Any, Literal, NamedTuple

import numpy as np

from keywd_scrapy.arrays import Mask, Numbers, sorting_order, tallied
from keywd_scrapy.corpus.positions import Positions
from keywd_scrapy.corpus.vocabulary import fitting, lower
from keywd_scrapy.lang.language import language
from keywd_scrapy.lang.matching import PLAIN
from keywd_scrapy.questions import measures
from keywd_scrapy.questions.options import Choice, Number, Switch

MAX_N = 4
UNITS = {"forms": "word forms", "lemmas": "lemmas"}

Unit = Annotated[
    Literal["forms", "lemmas"], Choice("What to count", "count exact forms, or lemmas", UNITS)
]
Length = Annotated[int, Number("Words in a row", "count rows of so many words", 1, MAX_N)]
Case = Annotated[bool, Switch("Match case", "tell upper from lower case")]
StopWords = Annotated[bool, Switch("Without stop words", "leave out stop words")]

_TIGHT = ("", "'", "’")  # as in Chinese, and in "il s'agit"
_MAX_CODE = np.iinfo(np.int64).max


class WordList:
    """The distinct words at some positions, numbered by the alphabet. Number 0 is the end mark."""

    def __init__(self, positions: Positions, unit: str = "forms", case: bool = False) -> None:
        self.positions, self._is_lemmas = positions, unit == "lemmas"
        vocabulary = positions.vocabulary
        self._case = case and not self._is_lemmas
        items, names = positions.tokens, vocabulary.forms if case else vocabulary.lowered
        if self._is_lemmas:
            items, names = positions.lemmas, list(vocabulary.key_numbers)
        uses = np.bincount(items, minlength=len(names))
        used = np.flatnonzero(uses)
        spellings = list(map(names.__getitem__, used.tolist()))
        self.words = sorted({"", *spellings})
        numbers = dict(zip(self.words, range(len(self.words)), strict=True))
        of_item = np.zeros(len(names), np.int32)
        of_item[used] = np.fromiter(map(numbers.__getitem__, spellings), np.int32)
        self.at = of_item[items]
        """The word at each position."""
        self.counts = np.bincount(of_item, uses, len(self.words)).astype(np.int64)
        self.counts[0] = 0

    def fitting(self, pattern: str) -> Mask:
        """Which words fit a pattern, in which `*` stands for any characters and `|` for "or"."""
        words = [word.rstrip(PLAIN) for word in self.words] if self._is_lemmas else self.words
        if not self._case:
            pattern = pattern.casefold() if self._is_lemmas else lower(pattern)
        return np.asarray(np.any([fitting(one, words) for one in pattern.split("|")], axis=0))

    def occurrences(self, words: Numbers) -> "Occurrences":
        """Where some of the words stand."""
        table = np.full(len(self.words), -1, np.int32)
        table[words] = np.arange(len(words))
        at = np.flatnonzero((rows := table[self.at]) >= 0)
        return Occurrences(at, rows[at])

    def spellings(self, at: Numbers, rows: Numbers) -> list[str]:
        """For each row, which is a word at some positions: its lemma, or its usual spelling."""
        vocabulary = self.positions.vocabulary
        forms = usual(self.positions, rows, self.positions.tokens[at])
        if not self._is_lemmas:
            return [vocabulary.forms[form] for form in forms]
        examples = np.zeros(len(forms), np.int64)
        is_usual = self.positions.tokens[at] == np.array(forms, np.int32)[rows]
        examples[rows[is_usual]] = self.positions.documents[at[is_usual]]
        langs = map(self.positions.langs.__getitem__, examples.tolist())
        pairs = zip(langs, forms, strict=True)
        return [language(lang).lemmas(vocabulary.forms[form])[0] for lang, form in pairs]


class Occurrences(NamedTuple):
    """Where some terms stand. `rows` says for each position which of them it is."""

    at: Numbers
    rows: Numbers


class Grams:
    """Each n-gram's position, and a code that sorts as its words do."""

    def __init__(
        self, words: WordList, n: int, stop_words: bool = True, pattern: Sequence[str] = ()
    ) -> None:
        """A `pattern` has one for each word, or a single one that any of them may fit."""
        self._words, self._n, positions = words, n, words.positions
        begins = positions.is_word.copy()
        for step in range(1, n):
            begins &= np.roll(positions.in_sentence, -step)
        if not stop_words:
            begins &= ~(positions.is_stop_word | np.roll(positions.is_stop_word, 1 - n))
        if pattern:
            masks = [words.fitting(one)[words.at] for one in pattern]
            fits = [np.roll(masks[step % len(masks)], -step) for step in range(n)]
            begins &= np.logical_and.reduce(fits) if pattern[1:] else np.logical_or.reduce(fits)
        self.at = np.flatnonzero(begins).astype(np.int32)
        self.codes, base = words.at[self.at].astype(np.int64), len(words.words)
        for step in range(1, n):
            if step > 1 and int(self.codes.max(initial=0)) >= _MAX_CODE // base ** (n - step):
                self.codes = _ranks(self.codes)
            self.codes *= base
            self.codes += words.at[self.at + step]

    def counted(self, start: int = 0, stop: int | None = None) -> tuple[Numbers, Numbers]:
        """The distinct codes in a range of documents, and their counts."""
        codes = self.codes[self._bounds[start] : self._bounds[-1 if stop is None else stop]]
        if self._n > 1 or len(codes) < len(self._words.words):
            return tallied(codes)
        counts = np.bincount(codes)
        return (found := np.flatnonzero(counts)), counts[found]

    def occurrences(self, codes: Numbers) -> Occurrences:
        """Where the n-grams with these codes stand."""
        if self._n == 1:
            return self._words.occurrences(codes)
        sieve = np.zeros(1 << 20, bool)  # most positions are ruled out without a search
        sieve[_hashed(codes)] = True
        maybe = np.flatnonzero(sieve[_hashed(self.codes)])
        order, found = np.argsort(codes), self.codes[maybe]
        rows = order[np.minimum(np.searchsorted(codes[order], found), len(codes) - 1)]
        is_wanted = codes[rows] == found
        return Occurrences(self.at[maybe[is_wanted]], rows[is_wanted])

    def terms(self, found: Occurrences) -> list[str]:
        """How each of some n-grams is printed."""
        return list(map("".join, zip(*self._columns(*found), strict=True)))

    def _columns(self, at: Numbers, rows: Numbers) -> Iterator[list[str]]:
        positions = self._words.positions
        for step in range(self._n):
            if step:
                gaps = usual(positions, rows, positions.gaps[at + step])
                spelled = map(positions.vocabulary.forms.__getitem__, gaps)
                yield [gap if gap in _TIGHT else " " for gap in spelled]
            yield self._words.spellings(at + step, rows)

    @cached_property
    def _bounds(self) -> list[int]:
        return list(
            np.searchsorted(self.at, self._words.positions.starts.astype(np.int32)).tolist()
        )


def pages_and_dp(
    rows: Numbers, documents: Numbers, sizes: Numbers, count: int
) -> tuple[list[int], list[float | None]]:
    """For each of so many rows, in how many texts it occurs, and its DP. None if it is in none.

    `rows` and `documents` have an entry for each occurrence, and `sizes` the words of each text.
    """
    cells, uses = tallied(rows.astype(np.int64) * len(sizes) + documents)
    own, texts = np.divmod(cells, max(1, len(sizes)))
    pages = np.bincount(own, minlength=count).tolist()
    dp = measures.dispersion(own, uses, sizes[texts] / max(1, sizes.sum()), count).round(4).tolist()
    return pages, [value if n else None for n, value in zip(pages, dp, strict=True)]


def usual(positions: Positions, rows: Numbers, forms: Numbers) -> list[int]:
    """The most used form of each row. A tie goes to lower case."""
    spellings = positions.vocabulary.forms
    pairs, uses = tallied(rows.astype(np.int64) << 32 | forms)
    own, forms = pairs >> 32, pairs & 0xFFFFFFFF
    most = np.zeros(own.max(initial=-1) + 1, np.int64)
    np.maximum.at(most, own, uses)
    is_best = uses == most[own]
    found = [positions.vocabulary.end] * len(most)
    for row, form in zip(own[is_best].tolist(), forms[is_best].tolist(), strict=True):
        if spellings[form] >= spellings[found[row]]:
            found[row] = form
    return found


def best(scores: Any, limit: int) -> Numbers:
    """The places of the highest scores, in order. Ties keep their order; 0 is no limit."""
    places = np.arange(len(scores))
    if 0 < limit < len(scores):
        places = places[scores >= np.partition(scores, -limit)[-limit]]
    return places[np.argsort(-scores[places], kind="stable")][: limit or None]


def per_million(count: int, words: int) -> float:
    """A count among so many words, as one among a million."""
    return round(count * 1_000_000 / words, 3) if words else 0


def _hashed(codes: Numbers) -> Numbers:
    return (codes.view(np.uint64) * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(44)).view(np.int64)


def _ranks(codes: Numbers) -> Any:
    """Small numbers that compare as the codes do."""
    order, ranks = sorting_order(codes), np.zeros_like(codes)
    ordered = codes[order]
    ranks[order[1:]] = np.cumsum(ordered[1:] != ordered[:-1])
    return ranks
