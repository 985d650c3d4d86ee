"""Finding any number of keywords, in any inflection, in one pass over a text."""

import re
import sys
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from itertools import accumulate, pairwise

from keywd_scrapy.text.language import Token, language

Span = tuple[int, int]

_STOP = "\0"
_UNSPACED = "\u3000"  # where the scripts begin that are written without spaces
_JOINERS = dict.fromkeys("-‐‑'’", " ")


@lru_cache(maxsize=50_000)
def identify(term: str, lang: str) -> tuple[str, bool]:
    """The key that a keyword's forms share, and whether it has several words."""
    tokens = language(lang).tokens(term)
    steps = [_step(term, *pair) for pair in pairwise(tokens)]
    return sys.intern("".join([*map(_word, tokens[:1]), *steps])), bool(steps)


def overlap(key: str, other: str) -> bool:
    """Whether one keyword is among the other's words. "Rat" is not among those of "Stadtrat"."""
    part, whole = sorted((key, other), key=len)
    if part not in whole:
        return False
    return part >= _UNSPACED or bool(re.search(rf"(?<![\w-]){re.escape(part)}(?![\w-])", whole))


class Finder:
    """Finds the keywords with these keys."""

    def __init__(self, keys: Iterable[str]) -> None:
        self._keys = set(keys)
        self._beginnings = {beginning for key in self._keys for beginning in _beginnings(key)}

    def find(self, text: str, lang: str) -> dict[str, list[Span]]:
        """Where each keyword stands in the text, by key. Two keywords may overlap."""
        found: defaultdict[str, list[Span]] = defaultdict(list)
        tokens = language(lang).tokens(text)
        for last, first in enumerate(tokens):
            key = _word(first)
            while key in self._beginnings:
                if key in self._keys:
                    found[key].append((first.start, tokens[last].end))
                last += 1
                if last == len(tokens):
                    break
                key += _step(text, tokens[last - 1], tokens[last])
        return dict(found)


def _word(token: Token) -> str:
    """A stop word may share its stem with a term, as "us" does with "US", yet is no form of it."""
    return _STOP + token.key if token.stop and token.key < _UNSPACED else token.key


def _step(text: str, before: Token, token: Token) -> str:
    """A token with the gap before it, so that no phrase is found across a full stop."""
    gap = text[before.end : token.start]
    return _JOINERS.get(gap, gap) + _word(token)


def _beginnings(key: str) -> Iterable[str]:
    """The key up to each place where a word may end, which in Chinese is anywhere."""
    if max(key, default="") >= _UNSPACED:
        return accumulate(key)
    ends = (end for end in range(1, len(key)) if not key[end].isalpha())
    return [key, *(key[:end] for end in ends)]
