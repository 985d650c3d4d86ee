"""What is kept of a text for comparing it with others."""

import re
import struct
from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from keywd_scrapy.arrays import starts_of_runs
from keywd_scrapy.corpus.duplicates.words import DIGITS, Words, words_in
from keywd_scrapy.lang.tokens import Segments
from keywd_scrapy.read.page import digest_of

SAMPLE_SIZE = 192
MIN_SHINGLES = 25
"""Below this, a shared stock phrase would outweigh the few words that tell two texts apart."""

OPENING_WORDS = 400
"""A page names its subject within so many words."""
TITLE_WORDS = 40
VARIANT = re.compile(
    r"(?<![a-z])(print(able|view)?|druck(en|ansicht|version)?|imprimer|amp)(?![a-z])", re.IGNORECASE
)
"""What marks a print or AMP version in a URL or a title."""

_MIN_FACTS, _ALIGNED_WORDS = 2, 250
_HEADER = struct.Struct(">16s10sH")
_HASH_BYTES = 4
_MIX = np.uint64(0x9E3779B97F4A7C15)  # Fibonacci hashing


class Sketch(NamedTuple):
    """A text's digest, a bottom-k MinHash of its word 3-grams, and what the rule adds."""

    digest: bytes
    sample: bytes
    detail: bytes
    day: bytes = b""
    """When its page was published, as far as known. The store's sketches are of texts alone."""

    @classmethod
    def of(cls, text: str, words: Words, detail: bytes = b"") -> Self:
        """Sketch a text. One of fewer than `MIN_SHINGLES` 3-grams has an empty sample."""
        words = words % np.uint64(DIGITS)
        shingles = ((words[:-2] * _MIX + words[1:-1]) * _MIX + words[2:]) * _MIX
        hashes = np.sort((shingles >> 32).astype(np.uint32))
        smallest = hashes[starts_of_runs(hashes)][:SAMPLE_SIZE]
        sample = smallest.astype(">u4").tobytes() if len(smallest) >= MIN_SHINGLES else b""
        return cls(bytes.fromhex(digest_of(text)), sample, detail)

    @classmethod
    def unpack(cls, packed: bytes) -> Self:
        """The reverse of `pack`."""
        digest, day, size = _HEADER.unpack_from(packed)
        body = packed[_HEADER.size :]
        return cls(digest, body[:size], body[size:], day.rstrip(b"\0"))

    def pack(self) -> bytes:
        """The sketch as the index stores it."""
        return _HEADER.pack(self.digest, self.day, len(self.sample)) + self.sample + self.detail

    def hashes(self) -> tuple[int, ...]:
        """The smallest hashes of the text's 3-grams, ascending."""
        return struct.unpack(f">{len(self.sample) // _HASH_BYTES}I", self.sample)

    def resemblance(self, other: Self) -> float:
        """An estimate of the Jaccard similarity of the texts' 3-grams; exact for short texts."""
        shared, ours, theirs = self._overlap(other)
        return shared / (ours + theirs - shared) if shared else 0.0

    def containment(self, other: Self) -> float:
        """An estimate of the share of this text's 3-grams that the other has too."""
        shared, ours, _ = self._overlap(other)
        return shared / ours if shared else 0.0

    def _overlap(self, other: Self) -> tuple[int, int, int]:
        """How many hashes both have, and how many each has."""
        ours, theirs = self.hashes(), other.hashes()
        # Up to the lower of the two cut-offs, both samples hold every hash of their texts.
        limit = min((h[-1] for h in (ours, theirs) if len(h) == SAMPLE_SIZE), default=2**32)
        shared = len(set(ours).intersection(theirs))
        return shared, bisect_right(ours, limit), bisect_right(theirs, limit)


class OpeningWords(NamedTuple):
    """The words of a page's title and of the start of its text, each as a 16-bit hash.

    That of a number is odd.
    """

    title: tuple[int, ...]
    opening: tuple[int, ...]

    @classmethod
    def of(cls, title: Segments, words: Words) -> Self:
        """A page's subject, given the words of its text."""
        own = words_in([VARIANT.sub("", token) for token in title[1 : 2 * TITLE_WORDS : 2]])
        return cls(_shortened(own[:TITLE_WORDS]), _shortened(words[:OPENING_WORDS]))

    @classmethod
    def unpack(cls, packed: bytes) -> Self:
        """The reverse of `pack`."""
        size, *words = struct.unpack(f">{len(packed) // 2}H", packed)
        return cls(tuple(words[:size]), tuple(words[size:]))

    def pack(self) -> bytes:
        """The subject as a sketch's detail."""
        numbers = len(self.title), *self.title, *self.opening
        return struct.pack(f">{len(numbers)}H", *numbers)

    def differs_from(self, other: Self) -> bool:
        """Whether the titles name different things, and the texts bear that out.

        Each title has a word of its own that its text uses more often than the other text does.
        Where two titles differ in just one word, as "Sort ascending" and "Sort descending" do, it
        is enough that one text stresses its word, or that each has it. So one story under two
        headlines has one subject.
        """
        stressed = self._stresses_its_title(other), other._stresses_its_title(self)
        swapped = [(a, b) for a, b in zip(self.title, other.title, strict=False) if a != b]
        if len(swapped) == 1 and len(self.title) == len(other.title) > 1:
            ours, theirs = swapped[0]
            return any(stressed) or (ours in self.opening and theirs in other.opening)
        return all(stressed)

    def is_other_edition(self, other: Self, *, is_other_day: bool) -> bool:
        """Whether one wording tells other facts, as a daily column does.

        Several words have taken the places of others, and so has the day or a number.
        """
        from rapidfuzz.distance import Levenshtein

        ours, theirs = sorted([self.title + self.opening, other.title + other.opening])
        edits = Levenshtein.editops(ours, theirs)
        # Near its cut-off, an opening that has shifted is no longer aligned.
        swaps = ((edit.src_pos, edit.dest_pos) for edit in edits if edit.tag == "replace")
        places = [pair for pair in swaps if max(pair) < _ALIGNED_WORDS]
        are_numbers = [bool(ours[a] & theirs[b] & 1) for a, b in places]
        return (is_other_day or any(are_numbers)) and are_numbers.count(False) >= _MIN_FACTS

    def _stresses_its_title(self, other: Self) -> bool:
        own = set(self.title).difference(other.title)
        return any(self.opening.count(word) > other.opening.count(word) for word in own)


def dated(packed: bytes, published: str | None) -> bytes:
    """A packed sketch with the day of a page."""
    digest, _, size = _HEADER.unpack_from(packed)
    return _HEADER.pack(digest, (published or "").encode(), size) + packed[_HEADER.size :]


def hashes_of(sketches: Sequence[Sketch]) -> NDArray[np.uint32]:
    """A row with each sketch's `hashes`, filled up with 0."""
    rows = b"".join([each.sample.ljust(SAMPLE_SIZE * _HASH_BYTES, b"\0") for each in sketches])
    return np.frombuffer(rows, ">u4").reshape(-1, SAMPLE_SIZE).astype(np.uint32)


def _shortened(words: Words) -> tuple[int, ...]:
    return tuple((words & 0xFFFE | words // DIGITS).tolist())
