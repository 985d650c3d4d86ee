"""Where two versions of a text differ."""

import re
from difflib import SequenceMatcher
from typing import NamedTuple

from keywd_scrapy.corpus.records import Text

CONTEXT_WORDS = 12
_MAX_ALIGNED_LINES = 3000
"""Aligning is quadratic at worst. Beyond this, all between the common ends is one passage."""
_WORD = re.compile(r"[\u3400-\u9fff]\s*|[^\s\u3400-\u9fff]+\s*|\s+")


class Passage(NamedTuple):
    """`before + removed + after` has become `before + added + after`."""

    before: str
    removed: str
    added: str
    after: str


def changed_passages(old: Text, new: Text) -> list[Passage]:
    """The edited paragraphs in order, the title first, each cut to the words that differ."""
    earlier, later = ([text.title, *text.text.split("\n")] for text in (old, new))
    start, end = _common_ends(earlier, later)
    earlier, later = earlier[start : len(earlier) - end], later[start : len(later) - end]
    if len(earlier) + len(later) > _MAX_ALIGNED_LINES:
        return [_passage(earlier, later)]
    steps = SequenceMatcher(None, earlier, later).get_opcodes()
    return [_passage(earlier[a:b], later[c:d]) for step, a, b, c, d in steps if step != "equal"]


def _passage(old_lines: list[str], new_lines: list[str]) -> Passage:
    old, new = (
        _WORD.findall("\n".join(lines) + " " * bool(lines)) for lines in (old_lines, new_lines)
    )
    start, end = _common_ends(old, new)
    before, after = old[:start], old[len(old) - end :]
    return Passage(
        before="… " * (start > CONTEXT_WORDS) + "".join(before[-CONTEXT_WORDS:]),
        removed="".join(old[start : len(old) - end]),
        added="".join(new[start : len(new) - end]),
        after="".join(after[:CONTEXT_WORDS]) + "…" * (end > CONTEXT_WORDS),
    )


def _common_ends(old: list[str], new: list[str]) -> tuple[int, int]:
    """How many elements both start with, and how many of the others both end with."""
    start = _common_start(old, new)
    return start, _common_start(old[start:][::-1], new[start:][::-1])


def _common_start(old: list[str], new: list[str]) -> int:
    pairs = enumerate(zip(old, new, strict=False))
    return next((at for at, (a, b) in pairs if a != b), min(len(old), len(new)))
