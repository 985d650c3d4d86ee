"""Phrases as an automaton over words. It knows nothing of any corpus."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from keywd_scrapy.lang.tokens import segment
from keywd_scrapy.lang.words import FIRST_HAN, HAN, HAN_RUN

TIGHT = " "
"""In the place of signs, between two characters of a Chinese run: no sign may stand there."""

_HIDDEN = str.maketrans("*|", "ǂǁ")  # letters to the tokenizer, and in no language that keywd reads
_SHOWN = str.maketrans("ǂǁ", "*|")
_HAN_WORD = re.compile(rf"(\**[{HAN}](?:[{HAN}*]|\|(?=[{HAN}*]))*)")
_LOOSE_BAR = re.compile(r"(?<![\w*])\||\|(?![\w*])")
_SIGNS = str.maketrans("„“”«»‹›–—‐‑", '"""""""----', "'’‘‚")


class Slot(NamedTuple):
    """A place in a phrase, which one token fills."""

    text: str
    """A word, or some characters of a Chinese run."""
    before: str
    """The signs that must stand before the token."""
    opens: bool
    closes: bool
    after: str = ""


class Automaton:
    """A tree of slots, which phrases share as far as they begin alike. Its root is node 0."""

    def __init__(self, spellings: Iterable[str], typed: bool, outer_signs: bool) -> None:
        """In `typed` spellings, `*` and `|` belong to words."""
        self.slots: dict[Slot, int] = {}
        self.branches: dict[tuple[int, int], int] = {}
        """The node that a node and a slot lead to."""
        self.endings: list[tuple[int, int, int]] = []
        """A node, a slot, and the place of a spelling that these complete."""
        self._nodes: dict[tuple[int, str, str], int] = {}
        for place, spelling in enumerate(spellings):
            parts = split_words(spelling, typed)
            signs = list(map(signs_of, parts[::2]))
            if not outer_signs:
                signs[0] = signs[-1] = ""
            self._add(place, list(_steps(parts[1::2], signs)), signs[-1])

    def _add(self, place: int, steps: list[tuple[str, str]], after: str) -> None:
        path = [0]
        for step in steps[:-1]:
            path.append(self._nodes.setdefault((path[-1], *step), len(self._nodes) + 1))
        for start, stop, text in _pieces(steps):
            closes = stop == len(steps)
            slot = Slot(text, steps[start][1], not start, closes, after if closes else "")
            number = self.slots.setdefault(slot, len(self.slots))
            if closes:
                self.endings.append((path[start], number, place))
            else:
                self.branches[path[start], number] = path[stop]


def split_words(text: str, typed: bool = True) -> list[str]:
    """A phrase cut into gap, word, gap, …, gap. A run of Chinese characters stays whole."""
    if all(map(_is_plain, words := text.split(" "))):  # only a short cut, for most phrases
        return ["", *" ".join(words).replace(" ", "\0 \0").split("\0"), ""]
    parts = [""]
    for number, piece in enumerate(_HAN_WORD.split(_LOOSE_BAR.sub(" ", text) if typed else text)):
        if number % 2:
            parts += piece, ""
        else:
            segments = segment(piece.translate(_HIDDEN) if typed else piece, "und")
            parts[-1:] = [part.translate(_SHOWN) for part in segments]
    return parts


@lru_cache(maxsize=10_000)
def signs_of(gap: str) -> str:
    """The punctuation in a gap, with one kind of quote and of dash, and without apostrophes."""
    return "".join(gap.translate(_SIGNS).split())


def _is_plain(word: str) -> bool:
    return word.isalpha() and max(word) < "\u0250"


def _steps(words: Sequence[str], signs: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Each word with the signs before it. In a Chinese run, each character is a step."""
    for word, before in zip(words, signs, strict=False):
        if word >= FIRST_HAN and HAN_RUN.fullmatch(word):
            yield from ((char, TIGHT if at else before) for at, char in enumerate(word))
        else:
            yield word, before


def _pieces(steps: Sequence[tuple[str, str]]) -> Iterator[tuple[int, int, str]]:
    """From which step to which a token may reach. The segmenter may cut Chinese anywhere."""
    for start, (text, _) in enumerate(steps):
        yield start, (stop := start + 1), text
        while stop < len(steps) and steps[stop][1] == TIGHT:
            text += steps[stop][0]
            yield start, (stop := stop + 1), text
