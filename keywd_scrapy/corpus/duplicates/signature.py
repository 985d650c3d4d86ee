"""The rule `signature`: two texts read alike around their commas."""

import re
from itertools import islice

from keywd_scrapy.corpus.duplicates.minhash import MinHash
from keywd_scrapy.corpus.duplicates.sketches import Sketch
from keywd_scrapy.text.analysis import Analysis

REACH = 3
"""Characters taken on each side of a comma."""
MIN_COMMAS = 2
MAX_COMMAS = 100
MIN_COMMON = 0.6

_COMMA = re.compile("[,，]")
# Any short signature is a subsequence of a long one, so alone it would fold nearly everything.
_CANDIDATES = MinHash(threshold=0.4)


class Signature:
    """Texts are copies if a common subsequence is over 0.6 of the shorter signature."""

    def detail(self, text: str, analysis: Analysis) -> bytes:
        """The characters around each comma, joined up. Empty if there are too few commas."""
        text = "".join(text.split())
        commas = [match.start() for match in islice(_COMMA.finditer(text), MAX_COMMAS)]
        if len(commas) < MIN_COMMAS:
            return b""
        parts = (text[max(at - REACH, 0) : at] + text[at + 1 : at + 1 + REACH] for at in commas)
        return "".join(parts).encode(errors="replace")

    def keys(self, sketch: Sketch) -> list[bytes]:
        """The buckets of a lenient MinHash."""
        return _CANDIDATES.keys(sketch) if sketch.detail else []

    def alike(self, one: Sketch, other: Sketch) -> bool:
        """Whether the texts are candidates, and their signatures agree."""
        if not _CANDIDATES.alike(one, other):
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
