"""Operations on arrays of numbers that numpy lacks, or is slow at."""

import numpy as np
from numpy.typing import NDArray

from keywd_scrapy.keyphrases.arrays import starts_of_runs

Numbers = NDArray[np.integer]
Mask = NDArray[np.bool_]


class Multimap:
    """The rows of a table by a column of keys, which are numbers below `size`."""

    def __init__(self, keys: Numbers, size: int) -> None:
        self.counts: Numbers = np.bincount(keys, minlength=size).astype(np.int32)
        """How many rows each key has."""
        self._rows = np.argsort(keys).astype(np.int32)
        self._starts = np.cumsum(self.counts, dtype=np.int32) - self.counts

    def join(self, wanted: Numbers) -> tuple[Numbers, Numbers]:
        """A pair for each row that has a wanted key: the key's place in `wanted`, and the row.

        The pairs are in no order.
        """
        counts = self.counts[wanted]
        places, several = np.flatnonzero(counts), np.flatnonzero(counts > 1)
        further = counts[several] - 1  # most keys have one row, which takes no repeating
        rows = self._starts[wanted[places]], ranges(self._starts[wanted[several]] + 1, further)
        return np.append(places, np.repeat(several, further)), self._rows[np.concatenate(rows)]


def ranges(starts: Numbers, lengths: Numbers) -> Numbers:
    """So many numbers from each start on, in one array."""
    numbers = np.repeat(starts - (np.cumsum(lengths, dtype=starts.dtype) - lengths), lengths)
    numbers += np.arange(len(numbers), dtype=numbers.dtype)
    return numbers


def distinct(numbers: Numbers) -> tuple[Numbers, Numbers]:
    """The distinct numbers in order, and how often each occurs. Faster than `numpy.unique`."""
    ordered = np.sort(numbers)
    firsts = np.flatnonzero(starts_of_runs(ordered))
    return ordered[firsts], np.diff(firsts, append=len(ordered))


def sorting_order(codes: Numbers) -> Numbers:
    """A stable `argsort` of numbers from 0 on. Sorting them with their places is faster."""
    bits = len(codes).bit_length()
    if int(codes.max(initial=0)).bit_length() + bits > 63:
        return np.argsort(codes, kind="stable")
    packed = np.left_shift(codes, bits, dtype=np.int64)
    packed |= np.arange(len(codes), dtype=np.uint32)
    packed.sort()
    packed &= (1 << bits) - 1
    return packed
