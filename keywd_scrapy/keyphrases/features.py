"""What speaks for and against a phrase on one page."""

import re
from bisect import bisect_left
from collections import Counter
from functools import lru_cache
from math import log

from keywd_scrapy.keyphrases.grammar import OPEN_CLASSES
from keywd_scrapy.keyphrases.passage import Keys, Passage
from keywd_scrapy.lang.lexicon import zipf

Features = list[tuple[str, float]]
"""Names and values. A feature that is left out is 0, and the values of a repeated name add up.

Several names joined by "|" share one value.
"""

_CAPITAL = "NXI"
_QUOTES = tuple('"„“”«»《》')
_SHORTEST_PREFIX = 4
_LONGEST_SURNAME = 12
_SAMPLED_USES = 10
_RARE = 3.0  # a Zipf value: one use in a million words
_AFTER_ARTICLE = re.compile("[Da] (?=[NXI])")
_TWO_CAPITALS = re.compile("[NI](?= N(?! N))")


class Evidence:
    """Describes the phrases of one passage by named numbers, for a linear model to weigh."""

    def __init__(self, passage: Passage) -> None:
        self._passage = passage
        self._classes = f".{passage.classes}."
        self._counts = counts = passage.names.counts
        self._title = set(passage.keys[: passage.title_length])
        self._sorted_keys = sorted(counts)
        self._hyphenated = Counter("-".join([key for key in counts if "-" in key]).split("-"))
        self._names = _names(passage)
        self._surnames = {last for first, last in self._names if counts[first] < counts[last]}

    def features(self, keys: Keys, starts: list[int]) -> Features:
        """The evidence for the phrase with these keys, which begins at these units."""
        passage, count, length, start = self._passage, len(starts), len(keys), starts[0]
        found = self._word(start, count) if length == 1 else self._words(keys, start, count)
        found += self._place(starts)
        if count > 1:
            found += ("count", log(count)), ("repeated", 1), ("bound", self._bound(starts, length))
        if keys[-1] in passage.grammar.vague:
            found.append(("vague", 1))
        characters = len(passage.spelling(start, length))
        found.append(("characters", log(characters)))
        if passage.grammar.name == "zh":
            found.append(("3 or 4 Han characters", characters in (3, 4)))
        if passage.parts[2 * start].endswith(_QUOTES):
            found.append(("quoted", passage.parts[2 * (start + length)].startswith(_QUOTES)))
        return found + self._settings(starts[:_SAMPLED_USES], length)

    def _place(self, starts: list[int]) -> Features:
        """Whether a phrase is in the title, and how early in the text."""
        title_length, start = self._passage.title_length, starts[0]
        if start >= title_length:
            return [("position", log(1 + (start - title_length) / 10))]
        found: Features = [("title", 1), ("opens title", start == 0)]
        if starts[-1] < title_length:
            return [*found, ("only in title", 1)]
        first = starts[bisect_left(starts, title_length)]
        return [*found, ("position after title", log(1 + (first - title_length) / 10))]

    def _settings(self, starts: list[int], length: int) -> Features:
        found: Features = []
        classes, width, share, whole = self._classes, 2 * length + 3, 1 / len(starts), False
        for start in starts:
            names, stands_whole = _setting(classes[2 * start : 2 * start + width])
            found.append((names, share))
            whole |= stands_whole
        found.append(("stands whole", whole))
        return found

    def _word(self, start: int, count: int) -> Features:
        key, found = self._passage.keys[start], self._frequency(start)
        if modifiers := self._modifiers(key):
            found.append(("uses of first part", log(1 + modifiers)))
        if len(key) >= _SHORTEST_PREFIX and (compounds := self._compounds(key)):
            found.append(("begins compounds", log(1 + compounds / count)))
        if key in self._hyphenated:
            found.append(("in hyphenated words", log(1 + self._hyphenated[key])))
        if key in self._surnames:
            found.append(("surname", 1))
        if key in self._passage.grammar.places:
            found.append(("place", 1))
        return found

    def _frequency(self, at: int) -> Features:
        """How usual a word is in general language."""
        grammar, word = self._passage.grammar, self._passage.word(at)
        if grammar.name not in ("de", "en", "fr"):
            return []
        excess = zipf(self._passage.units[at].lemma or word, grammar.name) - _RARE
        kind = "noun" if word.islower() or grammar.is_common(word) else "name"
        return [(f"usual {kind}", excess) if excess > 0 else (f"rare {kind}", 1)]

    def _words(self, keys: Keys, start: int, count: int) -> Features:
        counts = [self._counts[key] for key in keys]
        found: Features = [
            ("commonest word", log(max(counts) / count)),
            ("rarest word", log(min(counts) / count)),
            ("words in title", len(self._title.intersection(keys)) / len(keys)),
            ("vague start", keys[0] in self._passage.grammar.vague),
        ]
        if count > 1:
            found.append(("share of last word", count / counts[-1]))
        if self._passage.names.span_of.get(start) == (start, start + len(keys)):
            found.append(("whole name", 1))
        if keys in self._names:
            found += ("name", 1), ("uses of surname", log(counts[-1] / count))
        return found

    def _bound(self, starts: list[int], length: int) -> float:
        """Near 1 if the phrase is always part of one longer phrase, 0 if of none twice."""
        keys, joined = self._passage.keys, self._passage.joined
        left = [keys[start - 1] for start in starts if start in joined]
        right = [keys[start + length] for start in starts if start + length in joined]
        if len(left) < 2 and len(right) < 2:
            return 0.0
        return max(len(left) - len(set(left)), len(right) - len(set(right))) / len(starts)

    def _modifiers(self, key: str) -> int:
        """How often the commonest word stands alone with which a compound begins."""
        ends = range(_SHORTEST_PREFIX, len(key) - _SHORTEST_PREFIX + 1)
        return max([self._counts.get(key[:end], 0) for end in ends], default=0)

    def _compounds(self, prefix: str) -> int:
        """How often longer words begin with this one."""
        low = bisect_left(self._sorted_keys, prefix) + 1
        if low == len(self._sorted_keys) or not self._sorted_keys[low].startswith(prefix):
            return 0
        high = bisect_left(self._sorted_keys, f"{prefix}\uffff", low)
        return sum(map(self._counts.__getitem__, self._sorted_keys[low:high]))


@lru_cache(maxsize=20_000)
def _setting(classes: str) -> tuple[str, bool]:
    """The features of one use of a phrase, and whether it is no part of a longer one there.

    `classes` are the phrase's own, with a gap and a unit on each side.
    """
    before, after = classes[:2].strip()[-1], classes[-2:].strip()[0]
    inside = classes[2:-2:2]
    first, last = inside[0], inside[-1]
    names = [f"length {len(inside)}", f"before {before}", f"after {after}"]
    names += [f"only {first}"] if len(inside) == 1 else [f"first {first}", f"last {last}"]
    if (before in _CAPITAL and first in _CAPITAL) or (after in _CAPITAL and last in _CAPITAL):
        names.append("cuts a name")
    return "|".join(names), before not in OPEN_CLASSES and after not in OPEN_CLASSES


def _names(passage: Passage) -> set[Keys]:
    """Pairs of capitalised words. German capitalises all nouns, so there articles rule one out."""
    keys, classes = passage.keys, passage.classes
    starts = (match.start() // 2 for match in _TWO_CAPITALS.finditer(classes))
    pairs = {keys[start : start + 2] for start in starts}
    if passage.grammar.name != "de":
        return pairs
    nouns = {keys[match.end() // 2] for match in _AFTER_ARTICLE.finditer(classes)}
    return {pair for pair in pairs if nouns.isdisjoint(pair) and len(pair[1]) <= _LONGEST_SURNAME}
