"""A page's title and text as a row of classified units, and the phrases that it holds."""

import re
from functools import lru_cache

from keywd_scrapy.text.phrases.context import classify
from keywd_scrapy.text.phrases.grammar import OPEN_CLASSES, grammar
from keywd_scrapy.text.words import split_units

MAX_PHRASE_LENGTH = 4
MAX_PHRASES = 64

Keys = tuple[str, ...]
"""The keys of a phrase's units: the same for all its inflected forms."""

# Bounded, so that the cache of `_matches` is.
_RUN = re.compile(f"[{OPEN_CLASSES}](?>(?: (?:O (?:D )?)?[{OPEN_CLASSES}9]){{0,30}})")
_JOINED = re.compile(f"[{OPEN_CLASSES}] (?=[{OPEN_CLASSES}])")
_ANY_WORD = re.compile(f"[{OPEN_CLASSES}]")


class Passage:
    """The units of a title and a text, title first.

    `parts` alternates between gaps and units, so unit i is part 2i + 1. `classes` has a character
    for each part: a unit's word class, and for a gap a space (inside a clause), a full stop
    (between sentences) or a comma (any other break). `joined` holds the units that go on with a
    phrase that the unit before them may be part of.
    """

    def __init__(self, title: str, text: str, lang: str) -> None:
        self.grammar = grammar(lang)
        chinese = self.grammar.language.segments_han
        head, body = split_units(title, chinese=chinese), split_units(text, chinese=chinese)
        self.parts = [*head[:-1], "\n", *body[1:]]
        self.title_length = len(head) // 2
        self.units = list(map(self.grammar.unit, self.parts[1::2]))
        self.keys = tuple([unit.key for unit in self.units])
        self.classes = classify(self.grammar, self.parts, self.units, self.title_length)
        self.joined = {match.end() // 2 for match in _JOINED.finditer(self.classes)}

    def spelling(self, start: int, length: int) -> str:
        """A phrase as it stands in the text."""
        return "".join(self.parts[2 * start + 1 : 2 * (start + length)])

    def word_classes(self, start: int, length: int) -> str:
        """The classes of a phrase's units."""
        return self.classes[2 * start + 1 : 2 * (start + length) : 2]

    def phrases(self) -> dict[Keys, list[int]]:
        """The units at which each noun phrase begins. Failing any, single words stand in.

        A long page has more than are worth weighing: frequent and early ones go first.
        """
        found = self._find(self.grammar.phrase) or self._find(_ANY_WORD)
        promise = {
            keys: (min(len(keys), 2) * len(starts)) ** 2 / (starts[0] + 30)
            for keys, starts in found.items()
        }
        best = sorted(promise, key=promise.__getitem__, reverse=True)[:MAX_PHRASES]
        return {keys: found[keys] for keys in best if self._is_sound(keys, found[keys])}

    def _is_sound(self, keys: Keys, starts: list[int]) -> bool:
        if len(keys) == 1:
            return True
        doubtful = self.grammar.doubtful.fullmatch(self.word_classes(starts[0], len(keys)))
        return len(set(keys)) == len(keys) and (len(starts) > 1 or not doubtful)

    def _find(self, phrase: re.Pattern[str]) -> dict[Keys, list[int]]:
        found: dict[Keys, list[int]] = {}
        for run in _RUN.finditer(self.classes):
            offset = run.start() // 2
            for start, end in _matches(phrase, run[0]):
                keys = self.keys[offset + start : offset + end]
                found.setdefault(keys, []).append(offset + start)
        return found


@lru_cache(maxsize=10_000)
def _matches(phrase: re.Pattern[str], run: str) -> list[tuple[int, int]]:
    words = run[::2]
    return [
        (start, end)
        for start in range(len(words))
        for end in range(start + 1, min(start + MAX_PHRASE_LENGTH, len(words)) + 1)
        if phrase.fullmatch(words, start, end)
    ]
