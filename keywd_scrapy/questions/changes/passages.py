"""Where two versions of a text differ. Moving a sentence, or an age that ticks on, is no edit."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from datetime import timedelta
from functools import cache
from typing import NamedTuple

from babel.dates import format_timedelta
from rapidfuzz.distance import Indel, Postfix, Prefix

from keywd_scrapy.lang.folders import SUPPORTED
from keywd_scrapy.lang.sentences import sentences
from keywd_scrapy.lang.words import HAN
from keywd_scrapy.read.page import CELL_SEPARATOR

_WORD = re.compile(rf"[{HAN}]\s*|[^\s{HAN}]+\s*|\s+")
_AGES = [n * seconds for n in (1, 5) for seconds in (1, 60, 3600, 86_400, 604_800, 2_592_000)]
_MAX_PAIRED = 200
"""Among more edited sentences in a row, none is compared with each of the others."""
_MIN_SIMILARITY = 0.6


class ChangedPassage(NamedTuple):
    """One edit in a sentence or a table's row: `before + removed + after` has become
    `before + added + after`. Sentences that came or went whole have no `before` and `after`.
    """

    before: str
    removed: str
    added: str
    after: str

    @property
    def old(self) -> str:
        """The sentence as it was. Empty if it was added."""
        return (self.before + self.removed + self.after).strip()

    @property
    def new(self) -> str:
        """The sentence as it is now. Empty if it was removed."""
        return (self.before + self.added + self.after).strip()


def passages_between(
    earlier: Sequence[str], later: Sequence[str], lang: str
) -> list[ChangedPassage]:
    """The edits of some lines in reading order, each cut to the words that differ."""
    common = set(earlier) & set(later)

    def split(line: str) -> list[str]:
        return [line] if line in common or CELL_SEPARATOR in line else list(sentences(line, lang))

    old, new = ([part for line in lines for part in split(line)] for lines in (earlier, later))
    return [
        _passage(*pair)
        for removed, added in _edited_stretches(old, new)
        for pair in _pairs(removed, added)
    ]


def ageless(text: str) -> str:
    """A text without such ages as "vor 5 Stunden", in any language that has a folder."""
    return _age_pattern().sub("", text)


@cache
def _age_pattern() -> re.Pattern[str]:
    ages = {
        format_timedelta(timedelta(seconds=-age), add_direction=True, threshold=1, locale=lang)
        for lang in SUPPORTED
        for age in _AGES
    }
    patterns = (re.sub(r"\d", r"\\w{1,8}", re.escape(age)) for age in ages)
    return re.compile("|".join(sorted(patterns, key=lambda p: (-len(p), p))), re.IGNORECASE)


def _edited_stretches(old: list[str], new: list[str]) -> Iterator[tuple[list[str], list[str]]]:
    """The sentences between two that stay in place, but for those that stand elsewhere now."""
    keys = list(map(ageless, old)), list(map(ageless, new))
    went, came = _claimer(*keys), _claimer(*reversed(keys))
    i = j = 0
    for a, b, size in Indel.opcodes(*keys).as_matching_blocks():
        removed = [old[at] for at in range(i, a) if went(keys[0][at])]
        added = [new[at] for at in range(j, b) if came(keys[1][at])]
        if removed or added:
            yield removed, added
        i, j = a + size, b + size


def _claimer(own: list[str], other: list[str]) -> Callable[[str], bool]:
    """A test that is true for a sentence as many times as the other version lacks it."""
    surplus = Counter(own) - Counter(other)

    def claim(key: str) -> bool:
        surplus[key] -= 1
        return surplus[key] >= 0

    return claim


def _pairs(removed: list[str], added: list[str]) -> Iterator[tuple[str, str]]:
    """Each sentence with its successor. Those without one are joined."""
    i = j = 0
    for a, b in [*_successors(removed, added), (len(removed), len(added))]:
        if (i, j) != (a, b):
            yield " ".join(removed[i:a]), " ".join(added[j:b])
        if a < len(removed):
            yield removed[a], added[b]
        i, j = a + 1, b + 1


def _successors(removed: list[str], added: list[str]) -> Iterator[tuple[int, int]]:
    """Ascending places of sentences that resemble each other, and of rows with one label."""
    if max(len(removed), len(added)) > _MAX_PAIRED:
        yield from enumerate(range(len(added)) if len(added) == len(removed) else ())
        return
    start = 0
    for a, old in enumerate(removed):
        scores = [_similarity(old, new) for new in added[start:]]
        if scores and max(scores) >= _MIN_SIMILARITY:
            start += scores.index(max(scores)) + 1
            yield a, start - 1


def _similarity(old: str, new: str) -> float:
    if CELL_SEPARATOR in old and CELL_SEPARATOR in new:
        return old.partition(CELL_SEPARATOR)[0] == new.partition(CELL_SEPARATOR)[0]
    return Indel.normalized_similarity(old, new)


def _passage(old: str, new: str) -> ChangedPassage:
    ours, theirs = (_WORD.findall(f"{text} " if text else "") for text in (old, new))
    start = Prefix.similarity(ours, theirs)
    end = Postfix.similarity(ours[start:], theirs[start:])
    parts = ours[:start], ours[start : len(ours) - end], theirs[start : len(theirs) - end]
    return ChangedPassage(*map("".join, (*parts, ours[len(ours) - end :])))
