"""A page's title and text as a row of classified units, and the phrases that it holds."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable
from functools import cache, lru_cache, partial
from operator import attrgetter

from keywd_scrapy.text.phrases.context import classify
from keywd_scrapy.text.phrases.grammar import OPEN_CLASSES, grammar
from keywd_scrapy.text.tokens import Tokens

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

    def __init__(self, tokens: Tokens) -> None:
        lang, head, body = tokens
        self.grammar = grammar(lang)
        self.parts = [*head[:-1], "\n", *body[1:]]
        self.title_length = len(head) // 2
        self.uses = Counter(body[1::2])
        """How often each unit stands in the text."""
        # The grammar's cache is too large for the processor's, so it is asked once for each unit.
        spellings = [*head[1::2], *self.uses]
        self.unit_of = dict(zip(spellings, map(self.grammar.unit, spellings), strict=True))
        self.units = list(map(self.unit_of.__getitem__, self.parts[1::2]))
        self.keys = tuple(map(attrgetter("key"), self.units))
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
        found: defaultdict[Keys, list[int]] = defaultdict(list)
        keys, matches = self.keys, _matches_of(phrase)
        for run in _RUN.finditer(self.classes):
            if spans := matches(run[0]):
                offset = run.start() // 2
                for start, end in spans:
                    found[keys[offset + start : offset + end]].append(offset + start)
        return found


@cache
def _matches_of(phrase: re.Pattern[str]) -> Callable[[str], list[tuple[int, int]]]:
    # One cache for each pattern, since hashing a pattern takes longer than looking up a run.
    return lru_cache(maxsize=10_000)(partial(_matches, phrase))


def _matches(phrase: re.Pattern[str], run: str) -> list[tuple[int, int]]:
    words = run[::2]
    return [
        (start, end)
        for start in range(len(words))
        for end in range(start + 1, min(start + MAX_PHRASE_LENGTH, len(words)) + 1)
        if phrase.fullmatch(words, start, end)
    ]
