"""Which pairs of texts are worth comparing, found for all texts at once."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from keywd_scrapy.corpus.duplicates.rules import Rule
from keywd_scrapy.corpus.duplicates.sketches import Sketch, hashes_of

BUCKET_HEAD = 8
"""A text is compared with only so many of a bucket's texts, which keeps the work linear."""

_PAIRS_AT_ONCE = 2**11


def candidate_pairs(texts: Sequence[Sketch], rule: Rule) -> Iterator[tuple[int, int]]:
    """Each text's position with that of each earlier one in the heads of its buckets, ascending.

    A pair is left out if its samples have too little in common for the rule.
    """
    hashes, pairs = hashes_of(texts), _sharing_a_bucket(rule.keys(texts))
    sizes = np.count_nonzero(hashes, axis=1)
    for start in range(0, len(pairs), _PAIRS_AT_ONCE):
        ones, others = np.divmod(pairs[start : start + _PAIRS_AT_ONCE], len(texts))
        both = np.sort(np.hstack([hashes[ones], hashes[others]]))
        shared = np.count_nonzero((both[:, 1:] == both[:, :-1]) & (both[:, 1:] > 0), axis=1)
        # No resemblance is above the shared part of the larger sample. A hash may be 0.
        may_match = shared + 1 >= rule.threshold * np.maximum(sizes[ones], sizes[others])
        yield from zip(ones[may_match].tolist(), others[may_match].tolist(), strict=True)


def _sharing_a_bucket(keys: NDArray[np.int64]) -> NDArray[np.intp]:
    """The distinct pairs in order, each as the one position times the size, plus the other."""
    texts, columns = np.nonzero(keys)
    order = np.argsort(buckets := keys[texts, columns], kind="stable")
    texts, buckets = texts[order], buckets[order]
    heads = np.searchsorted(buckets, buckets)
    places = np.arange(len(texts)) - heads
    found = (
        texts[places > n] * len(keys) + texts[heads[places > n] + n] for n in range(BUCKET_HEAD)
    )
    pairs = np.sort(np.hstack(list(found)))
    return pairs[np.diff(pairs, prepend=-1) > 0]
