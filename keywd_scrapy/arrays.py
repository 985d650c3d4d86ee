"""Operations on arrays that numpy lacks, or is slow at."""

from collections.abc import Hashable, Sequence
from functools import cache
from itertools import count
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[Any]
Mask = NDArray[np.bool_]

_T = TypeVar("_T", bound=Hashable)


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


def interned(values: Sequence[_T]) -> tuple[list[_T], Numbers]:
    """The distinct values in order of first use, and each value's place among them."""
    firsts: dict[_T, int] = {}
    at = np.fromiter(map(firsts.setdefault, values, count()), np.int64, len(values))
    return list(firsts), (np.cumsum(at == np.arange(len(at))) - 1)[at]


def grouped(values: Numbers) -> tuple[Numbers, Numbers]:
    """A number from 0 for each group of equal values, and where each group first stands."""
    order = values.argsort()
    begins = starts_of_runs(values[order])
    groups = np.empty(len(values), np.int64)
    groups[order] = begins.cumsum() - 1
    return groups, np.minimum.reduceat(order, begins.nonzero()[0]) if len(order) else order


def distinct(values: Numbers) -> tuple[Numbers, Numbers]:
    """The distinct values in order, and each value's place among them. `np.unique` is slower."""
    groups, firsts = grouped(values)
    return values[firsts], groups


def starts_of_runs(values: Numbers) -> Mask:
    """Which values differ from the one before."""
    begins = np.ones(len(values), bool)
    begins[1:] = values[1:] != values[:-1]
    return begins


def ranks(groups: Numbers) -> Numbers:
    """Each element's place in its group, where groups stand in runs."""
    places = np.arange(len(groups))
    return places - np.maximum.accumulate(places * starts_of_runs(groups))


def spread(sizes: Numbers) -> tuple[Numbers, Numbers]:
    """For each i, `sizes[i]` pairs of i and a count from 0."""
    owners = np.arange(len(sizes)).repeat(sizes)
    return owners, np.arange(len(owners)) - (sizes.cumsum() - sizes)[owners]


def ranges(starts: Numbers, lengths: Numbers) -> Numbers:
    """So many numbers from each start on, in one array."""
    numbers = np.repeat(starts - (np.cumsum(lengths, dtype=starts.dtype) - lengths), lengths)
    numbers += np.arange(len(numbers), dtype=numbers.dtype)
    return numbers


def tallied(numbers: Numbers) -> tuple[Numbers, Numbers]:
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


def highest(groups: Numbers, values: Numbers, size: int, least: float = 0) -> Numbers:
    """The highest value in each of so many groups."""
    found = np.full(size, least, values.dtype)
    np.maximum.at(found, groups, values)
    return found


def codes(letters: str) -> NDArray[np.uint8]:
    """ASCII letters as numbers."""
    return np.frombuffer(letters.encode(), np.uint8)


def among(values: Numbers, letters: str) -> Mask:
    """Which `codes` are those of some letters."""
    return np.frombuffer(values.tobytes().translate(_membership(letters)), bool)


@cache
def _membership(letters: str) -> bytes:
    return bytes(chr(code) in letters for code in range(256))
