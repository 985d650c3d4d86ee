"""Where two versions of a text differ."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from keywd_scrapy.text.page import Page

CONTEXT_WORDS = 12
_MIN_WORDS_BETWEEN = 5
"""Fewer words that two versions share are chance, and don't part two passages."""
_MAX_ALIGNED = 3000
"""Aligning is quadratic. With more lines or words, all between the common ends is one passage."""
_WORD = re.compile(r"[\u3400-\u9fff]\s*|[^\s\u3400-\u9fff]+\s*|\s+")


class Passage(NamedTuple):
    """`before + removed + after` has become `before + added + after`."""

    before: str
    removed: str
    added: str
    after: str


def changed_passages(old: Page, new: Page) -> list[Passage]:
    """The edits in reading order, those of the title first, each cut to the words that differ."""
    earlier, later = ([text.title, *text.text.split("\n")] for text in (old, new))
    return [
        passage
        for removed, added in _differences(earlier, later, least_between=1)
        for passage in _passages(_words(earlier[removed]), _words(later[added]))
    ]


def _words(lines: list[str]) -> list[str]:
    return _WORD.findall("".join(f"{line} " for line in lines))


def _passages(old: list[str], new: list[str]) -> Iterator[Passage]:
    for removed, added in _differences(old, new, _MIN_WORDS_BETWEEN):
        start, end = max(added.start - CONTEXT_WORDS, 0), added.stop + CONTEXT_WORDS
        yield Passage(
            before="… " * (start > 0) + "".join(new[start : added.start]),
            removed="".join(old[removed]),
            added="".join(new[added]),
            after="".join(new[added.stop : end]) + "…" * (end < len(new)),
        )


def _differences(old: list[str], new: list[str], least_between: int) -> list[tuple[slice, slice]]:
    """Each stretch of `old` that was edited, with what it has become in `new`."""
    start = _common_start(old, new)
    end = _common_start(old[start:][::-1], new[start:][::-1])
    old, new = old[start : len(old) - end], new[start : len(new) - end]
    small = len(old) + len(new) <= _MAX_ALIGNED
    common = SequenceMatcher(None, old, new).get_matching_blocks() if small else []
    shared = [(a, b, size) for a, b, size in common if size >= least_between]
    stretches, i, j = [], 0, 0
    for a, b, size in [*shared, (len(old), len(new), 0)]:
        if (a, b) != (i, j):
            stretches.append((slice(start + i, start + a), slice(start + j, start + b)))
        i, j = a + size, b + size
    return stretches


def _common_start(old: list[str], new: list[str]) -> int:
    pairs = enumerate(zip(old, new, strict=False))
    return next((at for at, (a, b) in pairs if a != b), min(len(old), len(new)))
