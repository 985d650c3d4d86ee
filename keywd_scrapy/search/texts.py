"""Pages as arrays of tokens, in the form in which they are indexed and shown."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from enum import IntEnum
from itertools import count
from typing import NamedTuple, Self

import numpy as np

from keywd_scrapy.arrays import ranges
from keywd_scrapy.corpus.positions import Positions
from keywd_scrapy.lang.tokens import segment
from keywd_scrapy.search.labels import Labels
from keywd_scrapy.search.tables import Array, Strings, bounds_of, narrow

END = 0
"""The form "", which ends each section."""


class SectionKind(IntEnum):
    """The kinds of a page's sections, in their order. Each page has a title and a text."""

    TITLE = 0
    TEXT = 1
    COPY_TITLE = 2
    COPY_TEXT = 3
    ANCHOR = 4


class PageTexts(NamedTuple):
    """The sections of some pages in a row. A form is a token's spelling in one language."""

    tokens: Array
    """The number of each token's form."""
    gaps: Array
    """The number of what stands before each token."""
    forms: Strings
    langs: Strings
    """The language of each form."""
    spaces: Strings
    """The gaps."""
    sections: Array
    """Where each section begins among the tokens, and where the last one ends."""
    kinds: Array
    weights: Array
    """How many times each section counts."""
    pages: Array
    """Where each page begins among the sections, and where the last one ends."""

    @classmethod
    def of(cls, positions: Positions, labels: Sequence[Labels]) -> Self:
        """From the tokens of the pages, with their titles, and each page's labels."""
        spelled, gaps, tokens, columns = _with_labels(positions, labels)
        starts, sizes, kinds, weights, pages = columns[:, np.argsort(columns[4], kind="stable")]
        order = ranges(starts.astype(np.int32), sizes)
        gaps, tokens = gaps[order], tokens[order]
        codes = sorted(set(positions.langs))
        of_pages = narrow(np.searchsorted(codes, positions.langs))
        in_lang = np.repeat(of_pages[pages], sizes)
        is_word = tokens != positions.vocabulary.end
        forms, langs, numbers = [""], [""], np.zeros(len(tokens), np.uint32)
        for number, lang in enumerate(codes):
            here = (in_lang == number) & is_word
            used, renumbered = _renumbered(tokens[here], spelled)
            numbers[here] = renumbered + len(forms)
            forms += used
            langs += [lang] * len(used)
        spaces, gaps = _renumbered(gaps, spelled)
        strings = Strings.of(forms), Strings.of(langs), Strings.of(spaces)
        by_section = bounds_of(sizes), narrow(kinds), narrow(weights)
        return cls(
            narrow(numbers), narrow(gaps), *strings, *by_section, bounds_of(np.bincount(pages))
        )

    def of_pages(self, start: int, stop: int) -> Self:
        """Some of the pages, numbered from 0."""
        pages = self.pages[start : stop + 1]
        first, last = int(pages[0]), int(pages[-1])
        sections = self.sections[first : last + 1]
        here = slice(sections[0], sections[-1])
        return self._replace(
            tokens=self.tokens[here],
            gaps=self.gaps[here],
            sections=sections - sections[0],
            kinds=self.kinds[first:last],
            weights=self.weights[first:last],
            pages=pages - first,
        )

    def spelled(self, start: int, stop: int) -> str:
        """The tokens at these places, each with the gap before it."""
        parts = [""] * 2 * len(tokens := self.tokens[start:stop])
        parts[::2], parts[1::2] = self.spaces.at(self.gaps[start:stop]), self.forms.at(tokens)
        return "".join(parts)

    def section(self, number: int) -> str:
        """A section's text."""
        return self.spelled(self.sections[number], self.sections[number + 1])


def _with_labels(
    positions: Positions, labels: Sequence[Labels]
) -> tuple[list[str], Array, Array, Array]:
    """All forms, gaps and tokens; and each section's start, size, kind, weight and page."""
    stored, size = positions.vocabulary.forms, len(labels)
    numbers: defaultdict[str, int] = defaultdict(count(len(stored)).__next__)
    starts = np.column_stack([positions.starts[:-1], positions.text_starts]).ravel()
    sizes = np.diff(starts, append=len(positions.tokens))
    own = [starts, sizes, np.tile([0, 1], size), np.ones(2 * size, int), np.arange(size).repeat(2)]
    pairs: list[int] = []
    places: dict[tuple[str, str], tuple[int, int]] = {}
    rows = []
    for page, lang in enumerate(positions.langs):
        title = positions.spelled(*starts[2 * page : 2 * page + 2]) if labels[page].copies else ""
        for text, kind, weight in _sections(labels[page], title):
            if (text, lang) not in places:
                segments = segment(text, lang)
                places[text, lang] = len(positions.tokens) + len(pairs) // 2, len(segments) // 2 + 1
                pairs += [*map(numbers.__getitem__, segments), positions.vocabulary.end]
            rows.append((*places[text, lang], kind, weight, page))
    more = np.array(pairs, np.int32)
    columns = np.hstack([own, np.array(rows, int).reshape(-1, len(own)).T])
    gaps, tokens = np.append(positions.gaps, more[::2]), np.append(positions.tokens, more[1::2])
    return [*stored, *numbers], gaps, tokens, columns


def _sections(labels: Labels, title: str) -> Iterator[tuple[str, SectionKind, int]]:
    """Each label's text, kind and weight."""
    yield from ((own, SectionKind.COPY_TITLE, own != title) for own in labels.copies.values())
    yield from [(labels.text, SectionKind.COPY_TEXT, 1)] * bool(labels.text)
    yield from ((text, SectionKind.ANCHOR, weight) for text, weight in labels.anchors.items())


def _renumbered(numbers: Array, strings: list[str]) -> tuple[list[str], Array]:
    """The strings that some numbers stand for, and the numbers as places among those alone."""
    is_used = np.zeros(len(strings), bool)
    is_used[numbers] = True
    used = [*map(strings.__getitem__, np.flatnonzero(is_used).tolist())]
    return used, (np.cumsum(is_used, dtype=np.int32) - 1)[numbers]
