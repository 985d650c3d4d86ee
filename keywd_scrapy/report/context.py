"""A keyword with the words around it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import NamedTuple

from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.report.cards import Card
from keywd_scrapy.report.usage import Usage

CONTEXT_LENGTH = 70
PLACES_COMPARED = 8

_NOT_PROSE = re.compile(r"[\d_]|[^\w\s,.，。、’']")
_SIGN_PENALTY = 10


class Line(NamedTuple):
    """A line of a concordance."""

    before: str
    keyword: str
    after: str


def concordance(
    corpus: Corpus, usage: Usage, wanted: Iterable[tuple[Card, str]]
) -> dict[tuple[Card, str], list[Line]]:
    """The lines for each page and key. Each text is read once."""
    keys: defaultdict[Card, set[str]] = defaultdict(set)
    for card, key in wanted:
        keys[card].add(key)
    lines: dict[tuple[Card, str], list[Line]] = {}
    for card in keys:
        text = corpus[card.url].text
        lines |= {(card, key): _best_lines(text, usage.offsets[card][key]) for key in keys[card]}
    return lines


def _best_lines(text: str, offsets: Sequence[int]) -> list[Line]:
    """Lines for some of a keyword's places (start, end, start, end…) that don't overlap.

    Running prose says more than a heading or a line of code, so it comes first.
    """
    lines: list[Line] = []
    covered = 0
    for start, end in islice(zip(offsets[::2], offsets[1::2], strict=True), PLACES_COMPARED):
        if start >= covered:
            lines.append(_line(text, start, end))
            covered = end + len(lines[-1].after)
    return sorted(lines, key=_prose, reverse=True)


def _line(text: str, start: int, end: int) -> Line:
    before = text[max(0, start - CONTEXT_LENGTH) : start].rpartition("\n")[2]
    after = text[end : end + CONTEXT_LENGTH].partition("\n")[0]
    if len(before) == CONTEXT_LENGTH:
        before = "…\xa0" + (before.partition(" ")[2] or before)
    if len(after) == CONTEXT_LENGTH:
        after = (after.rpartition(" ")[0] or after) + "\xa0…"
    return Line(before, text[start:end], after)


def _prose(line: Line) -> int:
    context = (line.before + line.after).strip("…")
    return len(context) - _SIGN_PENALTY * len(_NOT_PROSE.findall(context))
