"""The rules that tell whether two different texts are copies of one another."""

import re
from collections.abc import Mapping, Sequence
from heapq import nsmallest
from itertools import combinations, islice
from math import comb
from typing import NamedTuple, Protocol
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from keywd_scrapy.corpus.duplicates.sketches import OpeningWords, Sketch, hashes_of
from keywd_scrapy.corpus.duplicates.words import Words
from keywd_scrapy.corpus.options import Options
from keywd_scrapy.lang.tokens import Segments
from keywd_scrapy.read.page import digest_of

DEFAULT_THRESHOLD = 0.7
BANDS = 16

TERMS = 10
MIN_SHARED = 7

REACH = 3
"""Characters that a signature takes on each side of a comma."""
MIN_COMMAS = 2
MAX_COMMAS = 100
MIN_COMMON = 0.6

_COMMA = re.compile("[,，]")


class Text(NamedTuple):
    """What a sketch is made from. `words` and `counts` are those of the body."""

    title: Segments
    body: str
    words: Words
    counts: Mapping[str, int]


class Rule(Protocol):
    """A way to tell that two different texts are copies of one another."""

    @property
    def threshold(self) -> float:
        """The least resemblance that two copies have."""

    def detail(self, text: Text) -> bytes:
        """What the rule needs of a text, beyond what every `Sketch` holds."""

    def keys(self, sketches: Sequence[Sketch]) -> NDArray[np.int64]:
        """Each text's row of buckets, where 0 is none. Only texts that share one are compared."""

    def alike(self, one: Sketch, other: Sketch) -> bool:
        """Whether two texts are copies."""

    def conflict(self, one: Sketch, other: Sketch) -> bool:
        """Whether two texts must stay apart, although both are like a third."""
        return False


def near_rule(options: Options) -> Rule | None:
    """The rule in force. `exact` and `none` have none."""
    rules: dict[str, Rule] = {
        "minhash": MinHash(options.dedupe_threshold or DEFAULT_THRESHOLD),
        "fingerprint": Fingerprint(),
        "signature": Signature(),
    }
    return rules.get(options.dedupe)


class MinHash(NamedTuple):
    """Texts are copies from this Jaccard similarity on, unless their subjects differ."""

    threshold: float

    def detail(self, text: Text) -> bytes:
        """The page's subject. Every sketch has a MinHash."""
        return OpeningWords.of(text.title, text.words).pack()

    def keys(self, sketches: Sequence[Sketch]) -> NDArray[np.int64]:
        """One-permutation LSH: hashes fall into bins, and a band is the minima of its bins."""
        # Bands of two bins would miss over 1% of the pairs below a similarity of one half.
        rows = 2 if self.threshold >= 0.5 else 1
        bins, hashes = BANDS * rows, hashes_of(sketches)
        minima = np.zeros((len(hashes), bins), np.uint32)
        texts = np.arange(len(hashes))
        for column in hashes.T[::-1].copy():
            filled = column > 0
            minima[texts[filled], column[filled] % bins] = column[filled]
        return minima.view("<i8") if rows == 2 else minima.astype(np.int64)

    def alike(self, one: Sketch, other: Sketch) -> bool:
        """Whether the estimated similarity reaches the threshold, and the subjects agree."""
        if one.resemblance(other) < self.threshold:
            return False
        ours, theirs = OpeningWords.unpack(one.detail), OpeningWords.unpack(other.detail)
        is_other_day = not (one.day.startswith(other.day) or other.day.startswith(one.day))
        is_edition = ours.is_other_edition(theirs, is_other_day=is_other_day)
        return not (is_edition or ours.differs_from(theirs))

    def conflict(self, one: Sketch, other: Sketch) -> bool:
        """Whether they are no copies, and have titles of their own."""
        ours, theirs = (OpeningWords.unpack(sketch.detail).title for sketch in (one, other))
        return ours != theirs and not self.alike(one, other)


class Fingerprint(Rule):
    """Texts are copies if they share more than 6 of their 10 most frequent terms."""

    threshold = 0.0

    def detail(self, text: Text) -> bytes:
        """The most frequent terms, ties going by the alphabet. Empty if there are too few."""
        top = nsmallest(TERMS, ((-count, key) for key, count in text.counts.items()))
        if len(top) < TERMS:
            return b""
        return b"\n".join(sorted((key.encode() for _, key in top), key=lambda k: (crc32(k), k)))

    def keys(self, sketches: Sequence[Sketch]) -> NDArray[np.int64]:
        """Prefix filter: ordered alike, two copies share two of their first five terms."""
        prefix = TERMS - MIN_SHARED + 2
        keys = np.zeros((len(sketches), comb(prefix, 2)), np.int64)
        for row, sketch in zip(keys, sketches, strict=True):
            pairs = combinations(sketch.detail.splitlines()[:prefix], 2)
            row[:] = [int(digest_of(*pair)[:15], 16) for pair in pairs] or 0
        return keys

    def alike(self, one: Sketch, other: Sketch) -> bool:
        """Whether enough terms are shared."""
        return len(set(one.detail.splitlines()) & set(other.detail.splitlines())) >= MIN_SHARED


class Signature(Rule):
    """Texts are copies if a common subsequence is over 0.6 of the shorter signature."""

    # Any short signature is a subsequence of a long one, so alone it would fold nearly everything.
    threshold = 0.4

    def detail(self, text: Text) -> bytes:
        """The characters around each comma, joined up. Empty if there are too few commas."""
        body = "".join(text.body.split())
        commas = [match.start() for match in islice(_COMMA.finditer(body), MAX_COMMAS)]
        if len(commas) < MIN_COMMAS:
            return b""
        parts = (body[max(at - REACH, 0) : at] + body[at + 1 : at + 1 + REACH] for at in commas)
        return "".join(parts).encode(errors="replace")

    def keys(self, sketches: Sequence[Sketch]) -> NDArray[np.int64]:
        """The buckets of a lenient MinHash."""
        has_signature = np.array([bool(sketch.detail) for sketch in sketches], np.int64)
        return MinHash(self.threshold).keys(sketches) * has_signature[:, None]

    def alike(self, one: Sketch, other: Sketch) -> bool:
        """Whether the texts are candidates, and their signatures agree."""
        if one.resemblance(other) < self.threshold:
            return False
        shorter, longer = sorted((one.detail.decode(), other.detail.decode()), key=len)
        return common_subsequence(shorter, longer) > MIN_COMMON * len(shorter)


def common_subsequence(one: str, other: str) -> int:
    """The length of the longest common subsequence, with a row of the table in one integer."""
    places: dict[str, int] = {}
    for place, character in enumerate(one):
        places[character] = places.get(character, 0) | 1 << place
    row = ones = (1 << len(one)) - 1
    for character in other:
        matches = row & places.get(character, 0)
        row = ((row + matches) | (row - matches)) & ones
    return len(one) - row.bit_count()
