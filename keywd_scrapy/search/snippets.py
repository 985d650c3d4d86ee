"""The passage of a page that shows best why it was found."""

from collections.abc import Iterable
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from keywd_scrapy.search.answer import Span
from keywd_scrapy.search.places import Finder, bare
from keywd_scrapy.search.reading import Reading

SNIPPET_LENGTH = 240
_LEAD = 60
_PLACES = 2


class Snippet(NamedTuple):
    """A passage, and the start and end of each word in it that the query asks for."""

    text: str
    marks: list[Span]


class Marker:
    """Finds the words of one reading in texts of its language."""

    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self.langs = reading.langs

    def marks(self, text: str) -> list[Span]:
        """Every place in a short text, in order and without overlap."""
        bare_text = bare(text)
        finders = {finder for needle, finder in self._needles if needle in bare_text}
        return _merged(sorted([s for finder in finders for s in finder.spans(text, bare_text)]))

    def snippet(self, text: str) -> Snippet:
        """An early passage with many different words of the query, or else the text's start."""
        start, end = _passage(text, self._focus(text))
        lead = "… " * (start > 0 and text[start - 1] != "\n")
        passage = lead + text[start:end].replace("\n", " ") + " …" * (end < len(text))
        marks = self.marks(text[start:end])
        return Snippet(passage, [(a + len(lead), b + len(lead)) for a, b in marks])

    @cached_property
    def _needles(self) -> list[tuple[str, Finder]]:
        reading = self._reading
        parts = [part for word in reading.words for part in word.parts]
        finders = [Finder(word, reading.lang) for word in reading.phrases + reading.words + parts]
        return [(needle, finder) for finder in finders for needle in finder.needles]

    def _focus(self, text: str) -> int:
        """Of each word's first places, the one with the most other words around it."""
        bare_text = bare(text)
        needles = [(needle, finder) for needle, finder in self._needles if needle in bare_text]
        firsts = {f: [*islice(f.spans(text, bare_text), _PLACES)] for f in {f for _, f in needles}}
        needles = [(needle, finder) for needle, finder in needles if firsts[finder]]

        def richness(place: int) -> int:
            window = bare_text[max(0, place - _LEAD) : place + SNIPPET_LENGTH - 2 * _LEAD]
            return len({finder for needle, finder in needles if needle in window})

        starts = sorted(start for spans in firsts.values() for start, _ in spans)
        return max(starts, key=richness, default=0)


def _passage(text: str, focus: int) -> Span:
    """A span around a place, from the start of its paragraph or a word to the end of a word."""
    start = max(0, min(focus - _LEAD, len(text) - SNIPPET_LENGTH))
    if start:
        start = (text.rfind("\n", start, focus) + 1) or (text.find(" ", start, focus) + 1) or start
    end = start + SNIPPET_LENGTH
    if end >= len(text):
        return start, len(text)
    space = text.rfind(" ", end - 30, end + 1)
    return start, space if space > focus else end


def _merged(spans: Iterable[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in spans:
        if merged and start <= merged[-1][1]:
            first, last = merged.pop()
            start, end = first, max(end, last)
        merged.append((start, end))
    return merged
