"""The rule `minhash`: two texts share most of their word 3-grams."""

import struct
from typing import NamedTuple

from keywd_scrapy.corpus.duplicates.sketches import Sketch
from keywd_scrapy.text.analysis import Analysis

DEFAULT_THRESHOLD = 0.7
BANDS = 16


class MinHash(NamedTuple):
    """Texts are copies from this Jaccard similarity on."""

    threshold: float

    def detail(self, text: str, analysis: Analysis) -> bytes:
        """Nothing: every sketch has a MinHash."""
        return b""

    def keys(self, sketch: Sketch) -> list[bytes]:
        """One-permutation LSH: hashes fall into bins, and a band is the minima of its bins."""
        # Bands of two bins would miss over 1% of the pairs below a similarity of one half.
        rows = 2 if self.threshold >= 0.5 else 1
        bins = BANDS * rows
        minima = [0] * bins
        for value in reversed(sketch.hashes()):
            minima[value % bins] = value
        bands = (minima[start : start + rows] for start in range(0, bins, rows))
        return [struct.pack(f">{rows}I", *band) for band in bands if any(band)]

    def alike(self, one: Sketch, other: Sketch) -> bool:
        """Whether the estimated similarity reaches the threshold."""
        return one.resemblance(other) >= self.threshold
