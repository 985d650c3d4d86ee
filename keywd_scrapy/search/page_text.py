"""A page's stored tokens in the form in which an answer finds its words among them."""

import struct
from collections.abc import Iterable, Iterator, Mapping
from itertools import accumulate
from typing import NamedTuple, Self
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from keywd_scrapy.lang.stopwords import per_stop_lists
from keywd_scrapy.lang.tokens import Segments
from keywd_scrapy.search.terms import terms_of

SEPARATOR, SECTION_END = "\x01", "\x02"
"""No clean text holds these."""

_ENTRY = np.dtype("<u8")
_OFFSET_BITS = 32


class Lookup:
    """Some keys, prepared to be looked up on many pages."""

    def __init__(self, keys: Iterable[str]) -> None:
        self.keys = list(keys)
        self.lowest: NDArray[np.uint64] = np.array([*map(_hash, self.keys)], _ENTRY)
        self.highest = self.lowest | np.uint64((1 << _OFFSET_BITS) - 1)


class PageText(NamedTuple):
    """Sections of text: the title, the main text, and then the page's labels."""

    segments: str
    """The sections' segments, with `SEPARATOR` on both sides of every token."""
    table: bytes
    """Sorted entries: the hash of a key or `stem_key`, then the offset of a token that has it."""

    @classmethod
    def of(cls, sections: list[Segments], keys: Mapping[str, frozenset[str]], lang: str) -> Self:
        """From the sections and each of their tokens' keys."""
        offsets: dict[str, int] = {}
        start = 0
        for section in sections:
            starts = [*accumulate((len(segment) + 1 for segment in section), initial=start)]
            offsets.update(zip(section[1::2], starts[1::2], strict=False))
            start = starts[-1]
        hashes = [_hashes(token, keys[token], lang) for token in offsets]
        sizes = [len(own) // _ENTRY.itemsize for own in hashes]
        places = np.array([*offsets.values()], _ENTRY).repeat(sizes)
        entries = np.sort(np.frombuffer(b"".join(hashes), _ENTRY) | places)
        return cls(join_sections(sections), entries.tobytes())

    def sections(self) -> list[str]:
        """Each section, with its separators."""
        return self.segments.split(SECTION_END)

    def tokens_with(self, lookup: Lookup) -> Iterator[tuple[str, str]]:
        """Each of the keys that the page has, with each token that has it."""
        entries, text = np.frombuffer(self.table, _ENTRY), self.segments
        firsts, ends = entries.searchsorted(lookup.lowest), entries.searchsorted(lookup.highest)
        for number in np.flatnonzero(firsts < ends).tolist():
            for entry in entries[firsts[number] : ends[number]].tolist():
                offset = entry & (1 << _OFFSET_BITS) - 1
                yield lookup.keys[number], text[offset : text.find(SEPARATOR, offset)]


def join_sections(sections: Iterable[Segments]) -> str:
    """`PageText.segments`."""
    return SECTION_END.join(map(SEPARATOR.join, sections))


def stem_key(stem: str) -> str:
    """What a stem is looked up by, to find a phrase."""
    return f"'{stem}"


@per_stop_lists
def _hashes(token: str, keys: frozenset[str], lang: str) -> bytes:
    every = keys.union(map(stem_key, terms_of(token, lang).stems))
    return struct.pack(f"<{len(every)}Q", *map(_hash, every))


def _hash(key: str) -> int:
    return crc32(key.encode()) << _OFFSET_BITS
