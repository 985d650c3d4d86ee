"""A page's title and text as a row of classified units, and the phrases that it holds."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable
from functools import cache, lru_cache, partial
from itertools import accumulate

from keywd_scrapy.keyphrases.context import classify
from keywd_scrapy.keyphrases.grammar import OPEN_CLASSES, grammar
from keywd_scrapy.keyphrases.names import Names
from keywd_scrapy.lang.tokens import Tokens

MAX_PHRASE_LENGTH = 4

Keys = tuple[str, ...]
"""The keys of a phrase's units: the same for all its inflected forms."""

# Bounded, so that the cache of `_matches` is.
_RUN = re.compile(f"([{OPEN_CLASSES}](?>(?: (?:O (?:D )?)?[{OPEN_CLASSES}9]){{0,30}}))")
_JOINED = re.compile(f"[{OPEN_CLASSES}] (?=[{OPEN_CLASSES}])")
_BEFORE_NOUN = re.compile(r"[aIN](?= N)(?<![^.][aI])")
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
        """How often each spelling stands in the text."""
        # The grammar's cache is too large for the processor's, so it is asked once for each unit.
        spellings = {**dict.fromkeys(head[1::2]), **self.uses}
        self.unit_of = dict(zip(spellings, map(self.grammar.unit, spellings), strict=True))
        self.units = list(map(self.unit_of.__getitem__, self.parts[1::2]))
        keys = [unit.key for unit in self.units]
        self.classes = classify(
            self.grammar, self.parts, self.units, keys, self.title_length, self.unit_of
        )
        self.keys = self._with_adjectives(keys)
        self.names = Names(self.grammar, self.parts, self.classes, self.keys, self.unit_of)
        self.joined = {match.end() // 2 for match in _JOINED.finditer(self.classes)}

    def spelling(self, start: int, length: int) -> str:
        """A phrase as it stands in the text."""
        return "".join(self.parts[2 * start + 1 : 2 * (start + length)])

    def spellings(self, starts: list[int], length: int) -> list[str]:
        """`spelling` for each use of a phrase."""
        parts = self.parts
        if length == 1:
            return [parts[2 * at + 1] for at in starts]
        return ["".join(parts[2 * at + 1 : 2 * (at + length)]) for at in starts]

    def word_classes(self, start: int, length: int) -> str:
        """The classes of a phrase's units."""
        return self.classes[2 * start + 1 : 2 * (start + length) : 2]

    def word(self, at: int) -> str:
        """One unit as it stands in the text."""
        return self.parts[2 * at + 1]

    def is_adjective(self, at: int) -> bool:
        """Whether a unit is a declined German adjective, if a noun follows it."""
        word_class = self.classes[2 * at + 1]
        if word_class == "a" and not self.units[at].lemma:
            return True
        return word_class in "aNI" and self.grammar.is_adjective(self.word(at))

    def phrases(self) -> dict[Keys, list[int]]:
        """The units at which each noun phrase begins. Failing any, single words stand in."""
        return self._find(self.grammar.phrase) or self._find(_ANY_WORD)

    def starts_of(self, keys: Keys) -> list[int]:
        """Where the name with these keys begins."""
        return [start for start, end in self.names.spans if self.keys[start:end] == keys]

    def _with_adjectives(self, keys: list[str]) -> Keys:
        """A German adjective has one key, capitalised or not: "Grüner Strom", "grünen Strom"."""
        if self.grammar.name == "de":
            for match in _BEFORE_NOUN.finditer(self.classes):
                if self.is_adjective(at := match.start() // 2):
                    keys[at] = self.grammar.unit(self.word(at).lower()).key
        return tuple(keys)

    def _find(self, phrase: re.Pattern[str]) -> dict[Keys, list[int]]:
        found: defaultdict[Keys, list[int]] = defaultdict(list)
        keys, pieces = self.keys, _RUN.split(self.classes)
        places = list(accumulate(map(len, pieces)))[:-1:2]
        for place, spans in zip(places, map(_matches_of(phrase), pieces[1::2]), strict=True):
            for first, length in spans:
                start = place // 2 + first
                found[keys[start : start + length]].append(start)
        return found


@cache
def _matches_of(phrase: re.Pattern[str]) -> Callable[[str], list[tuple[int, int]]]:
    # One cache for each pattern, since hashing a pattern takes longer than looking up a run.
    return lru_cache(maxsize=10_000)(partial(_matches, phrase))


def _matches(phrase: re.Pattern[str], run: str) -> list[tuple[int, int]]:
    """The first unit and the length of each phrase in a run."""
    words = run[::2]
    return [
        (start, end - start)
        for start in range(len(words))
        for end in range(start + 1, min(start + MAX_PHRASE_LENGTH, len(words)) + 1)
        if phrase.fullmatch(words, start, end)
    ]
