"""What a section front says itself. Its teasers change with the pages that they lead to."""

import re
from collections import Counter
from itertools import pairwise

from keywd_scrapy.read.page import Page

_SENTENCE = re.compile(r"(?:\S+ ){3}.*[.!?:]\W*$|.{6}[。！？]")
_MIN_ANCHOR_LENGTH = 8


def without_teasers(old: Page, new: Page) -> tuple[list[str], list[str]]:
    """The sentences of a front's own in each of two versions, a paragraph a line."""
    teasers = teaser_lines(old) | teaser_lines(new)
    earlier, later = (
        [line for line in page.text.split("\n") if line not in teasers and _SENTENCE.search(line)]
        for page in (old, new)
    )
    return earlier, later


def teaser_lines(page: Page) -> set[str]:
    """Each headline with what follows it. The last teaser is no longer than the others."""
    lines = page.text.split("\n")
    starts = _linked_headlines(page, lines) or _repeated_headings(page, lines)
    if not starts:
        return set()
    if all(start and not _SENTENCE.search(lines[start - 1]) for start in starts):
        starts = [start - 1 for start in starts]  # A kicker stands above each headline.
    lengths = Counter(stop - start for start, stop in pairwise(starts))
    usual = max(lengths, key=lambda length: (lengths[length], length), default=2)
    # More lines than that before the next headline begin another part of the page.
    stops = [
        stop if stop <= start + 2 * usual else start + usual for start, stop in pairwise(starts)
    ]
    spans = zip(starts, [*stops, starts[-1] + usual], strict=True)
    return {line for start, stop in spans for line in lines[start:stop]}


def _linked_headlines(page: Page, lines: list[str]) -> list[int]:
    """The lines that a link's text begins, or makes up most of, or that begin a link's text."""
    anchors = {link["anchor"] for link in page.links}
    by_opening: dict[str, list[str]] = {}
    for anchor in anchors:
        by_opening.setdefault(anchor[:_MIN_ANCHOR_LENGTH], []).append(anchor)

    def is_headline(line: str) -> bool:
        if any(a.startswith(line) for a in by_opening.get(line[:_MIN_ANCHOR_LENGTH], ())):
            return True
        places = range(min(len(line) // 2, len(line) - _MIN_ANCHOR_LENGTH + 1))
        return any(
            line.startswith(anchor, at) and (not at or 2 * len(anchor) > len(line))
            for at in places
            for anchor in by_opening.get(line[at : at + _MIN_ANCHOR_LENGTH], ())
        )

    return [number for number, line in enumerate(lines) if line and is_headline(line)]


def _repeated_headings(page: Page, lines: list[str]) -> list[int]:
    """Where only "read more" is linked, teasers are known by their row of like headings."""
    levels = Counter(heading.level for heading in page.headings)
    texts = {heading.text for heading in page.headings if levels[heading.level] > 2}
    return [number for number, line in enumerate(lines) if line in texts]
