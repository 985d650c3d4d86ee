"""How keywords are used: their lines in context, and the keywords near them."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from keywd_scrapy.arrays import Numbers
from keywd_scrapy.lang.matching import Span, overlap
from keywd_scrapy.questions.mentions import Mentions

CONTEXT_LENGTH = 70
PLACES_COMPARED = 8
NEIGHBOURS = 12

_NOT_PROSE = re.compile(r"[\d_]|[^\w\s,.，。、’']")
_SIGN_PENALTY = 10


class Quote(NamedTuple):
    """A keyword with the words around it."""

    before: str
    keyword: str
    after: str


def quotes(text: str, spans: Sequence[Span]) -> list[Quote]:
    """Quotes for some of a keyword's places that don't overlap.

    Running prose says more than a heading or a line of code, so it comes first.
    """
    found: list[Quote] = []
    covered = 0
    for start, end in spans[:PLACES_COMPARED]:
        if start >= covered:
            found.append(_quote(text, start, end))
            covered = end + len(found[-1].after)
    return sorted(found, key=_prose, reverse=True)


def neighbours(mentions: Mentions, keys: Sequence[int]) -> dict[int, list[int]]:
    """For each key, those others that share most paragraphs with it, by Dice's coefficient."""
    shared = _shared_paragraphs(mentions, keys)
    dice = shared / np.add.outer(shared.diagonal(), shared.diagonal()).clip(1)
    found: dict[int, list[int]] = {}
    for key, row in zip(keys, dice, strict=True):
        best = found.setdefault(key, [])
        for other in np.argsort(-row, kind="stable")[: np.count_nonzero(row)].tolist():
            if len(best) == NEIGHBOURS:
                break
            if not overlap(mentions.keys[key], mentions.keys[keys[other]]):
                best.append(keys[other])
    return found


def _shared_paragraphs(mentions: Mentions, keys: Sequence[int]) -> Numbers:
    """For each two keys, how many paragraphs have both. A paragraph is a bit of each key's row."""
    starts = np.flatnonzero(~mentions.positions.in_paragraph)
    rows = np.zeros((len(keys), len(starts) // 64 + 1), np.uint64)
    for row, key in zip(rows, keys, strict=True):
        has = np.zeros(64 * len(row), bool)
        has[np.searchsorted(starts, mentions.places(key), "right")] = True
        row[:] = np.packbits(has).view(np.uint64)
    shared = [np.bitwise_count(rows & row).sum(axis=1) for row in rows]
    return np.array(shared, np.int64).reshape(len(keys), len(keys))


def _quote(text: str, start: int, end: int) -> Quote:
    before = text[max(0, start - CONTEXT_LENGTH) : start].rpartition("\n")[2]
    after = text[end : end + CONTEXT_LENGTH].partition("\n")[0]
    if len(before) == CONTEXT_LENGTH:
        before = "…\xa0" + (before.partition(" ")[2] or before)
    if len(after) == CONTEXT_LENGTH:
        after = (after.rpartition(" ")[0] or after) + "\xa0…"
    return Quote(before, text[start:end], after)


def _prose(quote: Quote) -> int:
    context = (quote.before + quote.after).strip("…")
    return len(context) - _SIGN_PENALTY * len(_NOT_PROSE.findall(context))
