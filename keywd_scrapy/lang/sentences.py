"""Where sentences end: the one definition.

Each gap of a segmented text gets a mark. The gaps before the first token and after the last one
are paragraph breaks.
"""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import compress, count

from keywd_scrapy.lang.folders import in_every_language, language_data
from keywd_scrapy.lang.tokens import Segments, segment

INSIDE, SENTENCE, PARAGRAPH = " ", ".", "\n"
FULL_STOP = ". "
"""The gap that ends no sentence if it follows an abbreviation."""

_END = re.compile(r"[。！？]|[.!?…][^.!?…]*\s")
_CLOSING = re.compile(r".*[.!?…。！？]\S*", re.DOTALL)


def breaks(segments: Segments, lang: str) -> str:
    """A mark for each gap: `INSIDE`, `SENTENCE` where one ends, or `PARAGRAPH` where both do."""
    gaps = segments[::2]
    marks = list(map(gap_mark, gaps))
    for at in compress(count(), map(FULL_STOP.__eq__, gaps)):
        if is_abbreviation(segments[2 * at - 1], lang):
            marks[at] = INSIDE
    marks[0] = marks[-1] = PARAGRAPH
    return "".join(marks)


def sentences(text: str, lang: str) -> Iterator[str]:
    """The sentences of a clean text, each with its closing punctuation."""
    for paragraph in text.split("\n"):
        segments, start, opening = segment(paragraph, lang), 0, ""
        for at in compress(count(0, 2), map(SENTENCE.__eq__, breaks(segments, lang))):
            closing = match[0] if (match := _CLOSING.match(segments[at])) else ""
            yield f"{opening}{''.join(segments[start:at])}{closing}".strip()
            start, opening = at + 1, segments[at][len(closing) :]
        if last := f"{opening}{''.join(segments[start:])}".strip():
            yield last


@lru_cache(maxsize=10_000)
def gap_mark(gap: str) -> str:
    """The mark of a gap that follows no abbreviation."""
    return PARAGRAPH if "\n" in gap else SENTENCE if _END.search(gap) else INSIDE


def is_abbreviation(token: str, lang: str) -> bool:
    """Whether a full stop after a token belongs to it: an initial, "Dr", or a German ordinal."""
    if token.isdecimal():
        return len(token) <= 2 and "ordinals" in language_data(lang, "sentences")
    return (len(token) == 1 and token.isalpha()) or token in _abbreviations()


@cache
def _abbreviations() -> frozenset[str]:
    """Pages mix languages, so those of all languages hold."""
    folders = in_every_language("sentences").values()
    return frozenset(word for data in folders for word in data["abbreviations"].split())
