"""The rule `fingerprint`: two texts share most of their most frequent terms."""

from heapq import nsmallest
from itertools import combinations
from zlib import crc32

from keywd_scrapy.corpus.duplicates.sketches import Sketch
from keywd_scrapy.text.analysis import Analysis

TERMS = 10
MIN_SHARED = 7


class Fingerprint:
    """Texts are copies if they share more than 6 of their 10 most frequent terms."""

    def detail(self, text: str, analysis: Analysis) -> bytes:
        """The most frequent terms, ties going by the alphabet. Empty if there are too few."""
        top = nsmallest(TERMS, ((-count, key) for key, count in analysis.counts.items()))
        if len(top) < TERMS:
            return b""
        return b"\n".join(sorted((key.encode() for _, key in top), key=lambda k: (crc32(k), k)))

    def keys(self, sketch: Sketch) -> list[bytes]:
        """Prefix filter: ordered alike, two copies share two of their first five terms."""
        prefix = sketch.detail.splitlines()[: TERMS - MIN_SHARED + 2]
        return list(map(b" ".join, combinations(prefix, 2)))

    def alike(self, one: Sketch, other: Sketch) -> bool:
        """Whether enough terms are shared."""
        return len(set(one.detail.splitlines()) & set(other.detail.splitlines())) >= MIN_SHARED
