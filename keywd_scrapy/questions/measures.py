"""The measures of keyness and association. Each takes numbers or arrays of them."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from keywd_scrapy.arrays import Numbers

Floats = NDArray[np.float64]

SIGNIFICANT = 3.84
"""The G² that chance exceeds once in twenty times."""
_SMALL = 64


def g2(a: ArrayLike, b: ArrayLike, size_a: ArrayLike, size_b: ArrayLike) -> Floats:
    """Dunning's log-likelihood for `a` of `size_a` against `b` of `size_b`, over all four cells."""
    a, b, size_a, size_b = (np.asarray(value, float) for value in (a, b, size_a, size_b))
    share = (a + b) / np.maximum(size_a + size_b, 1)
    a, b = np.broadcast_arrays(a, b)
    cells = _cell(a, size_a * share) + _cell(size_a - a, size_a * (1 - share))
    cells += _cell(b, size_b * share) + _cell(size_b - b, size_b * (1 - share))
    return np.asarray(np.maximum(2 * cells, 0))


def g2_of_counts(a: Numbers, b: Numbers, size_a: int, size_b: int) -> Floats:
    """`g2` for millions of terms. Most have small counts, whose values are looked up."""
    small = np.arange(_SMALL)
    found = g2(small[:, None], small, size_a, size_b)[a % _SMALL, b % _SMALL]
    large = np.flatnonzero(np.maximum(a, b) >= _SMALL)
    found[large] = g2(a[large], b[large], size_a, size_b)
    return np.asarray(found)


def log_ratio(a: ArrayLike, b: ArrayLike, size_a: float, size_b: float) -> Floats:
    """log2 of the ratio of two relative frequencies, with 0.5 for a count of 0."""
    return np.asarray(np.log2((np.maximum(a, 0.5) / size_a) / (np.maximum(b, 0.5) / size_b)))


def log_dice(together: ArrayLike, one: float, other: ArrayLike) -> Floats:
    """Rychlý's logDice: 14 if two words only ever stand together."""
    return np.asarray(14 + np.log2(np.multiply(together, 2.0) / np.add(other, one)))


def mutual_information(together: ArrayLike, near: float, other: ArrayLike, words: float) -> Floats:
    """Pointwise mutual information in bits, for windows that have `near` words in all."""
    return np.asarray(np.log2(np.multiply(together, words / near) / np.asarray(other)))


def dispersion(terms: Numbers, counts: Numbers, shares: Floats, size: int) -> Floats:
    """Gries's DP for so many terms, from each one's count in each text that has it.

    `shares` are those texts' shares of all words. The sum of what texts have too much of a term
    equals what the others have too little, so those need no entry.
    """
    excess = counts / np.bincount(terms, counts, size)[terms] - shares
    return np.asarray(np.bincount(terms, np.maximum(excess, 0), size), np.float64)


def _cell(observed: Floats, expected: Floats) -> Floats:
    counts = (observed > 0) & (expected > 0)
    ratio = np.divide(observed, expected, out=np.ones(np.shape(counts)), where=counts)
    return np.asarray(observed * np.log(ratio))
