"""What speaks for and against a phrase on one page."""

import re
from bisect import bisect_left
from collections import Counter
from itertools import accumulate
from math import log

from keywd_scrapy.text.phrases.passage import Keys, Passage

Features = list[tuple[str, float]]
"""Names and values. A feature that is left out is 0; the values of a repeated name add up."""

_OPEN = "NXInaegvz"
_CAPITAL = "NXI"
_QUOTES = tuple('"„“”«»《》')
_SHORTEST_PREFIX = 4
_AFTER_ARTICLE = re.compile("[Da] (?=[NXI])")
_TWO_CAPITALS = re.compile("[NI](?= N(?! N))")
_BEFORE, _AFTER, _ONLY, _FIRST, _LAST = (
    {word_class: f"{role} {word_class}" for word_class in f"{_OPEN}9DPCMBVSO.,"}
    for role in ("before", "after", "only", "first", "last")
)


class Evidence:
    """Describes the phrases of one passage by named numbers, for a linear model to weigh."""

    def __init__(self, passage: Passage) -> None:
        self._passage = passage
        self._counts = counts = Counter(passage.keys)
        self._title = set(passage.keys[: passage.title_length])
        self._sorted_keys = sorted(counts)
        self._running_counts = [0, *accumulate(map(counts.__getitem__, self._sorted_keys))]
        self._hyphenated = Counter("-".join(key for key in counts if "-" in key).split("-"))
        self._names = _names(passage)
        self._surnames = {last for first, last in self._names if counts[first] < counts[last]}

    def features(self, keys: Keys, starts: list[int]) -> Features:
        """The evidence for the phrase with these keys, which begins at these units."""
        passage, count, length = self._passage, len(starts), len(keys)
        place = starts[0] - passage.title_length
        found = self._word(keys[0], count) if length == 1 else self._words(keys, count)
        characters = len(passage.spelling(starts[0], length))
        found.append(("characters", log(characters)))
        if passage.grammar.name == "zh":
            found.append(("3 or 4 Han characters", characters in (3, 4)))
        if passage.parts[2 * starts[0]].endswith(_QUOTES):
            found.append(("quoted", passage.parts[2 * (starts[0] + length)].startswith(_QUOTES)))
        if place >= 0:
            found.append(("position", log(1 + place / 10)))
        else:
            found += ("title", 1), ("opens title", starts[0] == 0)
        if count > 1:
            found += ("count", log(count)), ("repeated", 1), ("bound", self._bound(starts, length))
        if keys[-1] in passage.grammar.vague:
            found.append(("vague", 1))
        return found + self._surroundings(starts[:20], length)

    def _word(self, key: str, count: int) -> Features:
        found: Features = [("length 1", 1)]
        if len(key) >= _SHORTEST_PREFIX and (compounds := self._count_with_prefix(key)) > count:
            found.append(("begins compounds", log(compounds / count)))
        if key in self._hyphenated:
            found.append(("in hyphenated words", log(1 + self._hyphenated[key])))
        if key in self._surnames:
            found.append(("surname", 1))
        if key in self._passage.grammar.places:
            found.append(("place", 1))
        return found

    def _words(self, keys: Keys, count: int) -> Features:
        counts = [self._counts[key] for key in keys]
        found: Features = [
            (f"length {len(keys)}", 1),
            ("commonest word", log(max(counts) / count)),
            ("rarest word", log(min(counts) / count)),
            ("words in title", len(self._title.intersection(keys)) / len(keys)),
            ("vague start", keys[0] in self._passage.grammar.vague),
        ]
        if keys in self._names:
            found += ("name", 1), ("uses of surname", log(counts[-1] / count))
        return found

    def _surroundings(self, starts: list[int], length: int) -> Features:
        """The word classes in and around the phrase, as shares of its occurrences."""
        passage, share = self._passage, 1 / len(starts)
        found: Features = []
        whole = False
        for start in starts:
            first, last = passage.classes[2 * start + 1], passage.classes[2 * (start + length) - 1]
            before, after = passage.before[start], passage.after[start + length - 1]
            found += (_BEFORE[before], share), (_AFTER[after], share)
            if length == 1:
                found.append((_ONLY[first], share))
            else:
                found += (_FIRST[first], share), (_LAST[last], share)
            if (before in _CAPITAL and first in _CAPITAL) or (
                after in _CAPITAL and last in _CAPITAL
            ):
                found.append(("cuts a name", share))
            whole = whole or (before not in _OPEN and after not in _OPEN)
        return [*found, ("stands whole", 1)] if whole else found

    def _bound(self, starts: list[int], length: int) -> float:
        """Near 1 if the phrase is always part of one longer phrase, 0 if of none twice."""
        passage, ends = self._passage, [start + length for start in starts]
        left = [passage.keys[start - 1] for start in starts if passage.before[start] in _OPEN]
        right = [passage.keys[end] for end in ends if passage.after[end - 1] in _OPEN]
        return max(len(left) - len(set(left)), len(right) - len(set(right))) / len(starts)

    def _count_with_prefix(self, prefix: str) -> int:
        low = bisect_left(self._sorted_keys, prefix)
        high = bisect_left(self._sorted_keys, f"{prefix}\uffff", low)
        return self._running_counts[high] - self._running_counts[low]


def _names(passage: Passage) -> set[Keys]:
    """Pairs of capitalised words. German capitalises all nouns, so there articles rule one out."""
    keys, classes = passage.keys, passage.classes
    starts = (match.start() // 2 for match in _TWO_CAPITALS.finditer(classes))
    pairs = {tuple(keys[start : start + 2]) for start in starts}
    if passage.grammar.name != "de":
        return pairs
    nouns = {keys[match.end() // 2] for match in _AFTER_ARTICLE.finditer(classes)}
    return set(filter(nouns.isdisjoint, pairs))
