"""Which pages meet a condition."""

import numpy as np
from numpy.typing import NDArray

from keywd_scrapy.search.backend import AllOf, AnyOf, Condition
from keywd_scrapy.search.local.postings import PAGE, Reader

Mask = NDArray[np.bool_]


class Matching:
    """The conditions of one search, as arrays with an entry for each page number, live or dead."""

    def __init__(self, reader: Reader, size: int) -> None:
        self._reader, self._size = reader, size

    def mask(self, condition: Condition) -> Mask:
        """True for the pages that meet the condition."""
        if not isinstance(condition, AllOf):
            mask = np.zeros(self._size, bool)
            mask[np.frombuffer(self._pages(condition), PAGE).astype(np.intp)] = True
            return mask
        mask = ~self.mask(AnyOf(condition.but)) if condition.but else np.ones(self._size, bool)
        for required in condition.conditions:
            if np.count_nonzero(mask):
                mask &= self.mask(required)
        return mask

    def _pages(self, condition: Condition) -> bytes:
        """The same as numbers, some of them more than once. Joining these is quicker than masks."""
        if isinstance(condition, AnyOf):
            return b"".join([self._pages(choice) for choice in condition.conditions])
        if isinstance(condition, AllOf):
            return np.flatnonzero(self.mask(condition)).astype(PAGE).tobytes()
        return self._reader.counts(condition)[0]
