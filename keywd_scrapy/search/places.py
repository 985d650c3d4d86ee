"""Where a query's words stand in a text.

Tokenizing ten long pages would take far longer than the search. So the text is searched for what
a word's forms begin with, and only the words found there are stemmed.
"""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from keywd_scrapy.search.answer import Span
from keywd_scrapy.search.reading import Sought
from keywd_scrapy.search.terms import plain, terms_of
from keywd_scrapy.text.language import MAX_WORD_LENGTH
from keywd_scrapy.text.words import HAN, HAN_RUN

MAX_TRIES = 1000
"""How many places with the right beginning are looked at, for one word in one text."""
_ALPHABETS_END = 0x2000
_ROOM = 40
"""How many characters a neighbour in a phrase may take, with the gap before it."""

_LETTER = re.compile(rf"[^\W_{HAN}]")
_LETTERS = re.compile(rf"{_LETTER.pattern}{{0,{MAX_WORD_LENGTH}}}")
_PIECE = re.compile(rf"[^\W_{HAN}]+|[{HAN}]|\n")


def bare(text: str) -> str:
    """The text in lower case and without accents, each character in its place."""
    if text.isascii():
        return text.lower()
    codes = np.frombuffer(text.encode("utf-16-le"), "<u2")
    return _bare_codes().take(codes).tobytes().decode("utf-16-le")


class Finder:
    """Finds one word or phrase in the texts of one language."""

    def __init__(self, word: Sought, lang: str) -> None:
        self._word, self._lang = word, lang
        self._anchor = max(range(len(word.keys)), key=lambda place: len(word.keys[place]))
        whole = "".join(word.keys)
        self._is_literal = bool(HAN_RUN.fullmatch(whole)) or not (
            len(word.keys) > 1 or whole.isalnum()
        )
        """Chinese, and symbols such as C++, have one form only."""
        key = word.keys[self._anchor]
        self.needles = (whole,) if self._is_literal else _needles(key, bool(word.inside), lang)

    def spans(self, text: str, bare_text: str) -> Iterator[Span]:
        """The start and end of each place, one at a time. A compound is taken whole."""
        for needle in self.needles:
            start = -1
            for _ in range(MAX_TRIES):
                if (start := bare_text.find(needle, start + 1)) < 0:
                    break
                if span := self._span(text, start, start + len(needle)):
                    yield span

    def _span(self, text: str, start: int, end: int) -> Span | None:
        if self._is_literal:
            return start, end
        before = 0
        if start and _LETTER.match(text, start - 1):
            if not self._word.inside:
                return None
            before = _letters(text[max(0, start - MAX_WORD_LENGTH) : start][::-1], 0)
        if len(self._word.keys) > 1:
            return self._phrase(text, start)
        start, end = start - before, end + _letters(text, end)
        keys, spelling, _, _ = terms_of(text[start:end], self._lang)
        is_part = self._word.inside and self._word.inside.is_in(keys[0])
        is_word = keys == self._word.keys or spelling == self._word.plain
        return (start, end) if is_word or is_part else None

    def _phrase(self, text: str, anchor: int) -> Span | None:
        keys, lead = self._word.keys, self._anchor
        before = [*_PIECE.finditer(text, max(0, anchor - lead * _ROOM), anchor)]
        pieces = [*before[-lead:], *islice(_PIECE.finditer(text, anchor), len(keys) - lead)]
        found = tuple(key for piece in pieces for key in terms_of(piece[0], self._lang).keys)
        return (pieces[0].start(), pieces[-1].end()) if found == keys else None


@lru_cache(maxsize=10_000)
def _needles(key: str, is_whole: bool, lang: str) -> tuple[str, ...]:
    """What the bare forms of a stem begin with. A stemmer may have changed its last letter."""
    stem = key[:-1] if len(key) > 2 and key.isalpha() and not is_whole else key
    short = re.sub("(?<=[aou])e", "", stem)
    forms = [stem, short, short.replace("ss", "s")]
    if lang == "de":  # its stemmer drops the e of "Muenchen"
        forms += [f"{short[:n]}e{short[n:]}" for n in range(1, len(short)) if short[n - 1] in "aou"]
    return tuple(dict.fromkeys(map(bare, forms)))


def _letters(text: str, place: int) -> int:
    match = _LETTERS.match(text, place)
    return len(match[0]) if match else 0


@cache
def _bare_codes() -> NDArray[np.uint16]:
    codes = np.arange(1 << 16, dtype="<u2")
    codes[:_ALPHABETS_END] = [ord(plain(chr(code))[0]) for code in range(_ALPHABETS_END)]
    return codes
