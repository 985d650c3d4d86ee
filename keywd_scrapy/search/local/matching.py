"""Which pages meet a condition."""

import numpy as np
from numpy.typing import NDArray

from keywd_scrapy.search.backend import AllOf, AnyOf, Compound, Condition, Phrase, Term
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
        mask = ~self.mask(AnyOf(condition.but))
        for required in condition.conditions:
            if mask.any():
                mask &= self.mask(required)
        return mask

    def _pages(self, condition: Condition) -> bytes:
        """The same as numbers, some of them more than once. Joining these is quicker than masks."""
        match condition:
            case Term() | Phrase():
                return self._reader.counts(condition)[0]
            case AnyOf(choices):
                return b"".join(map(self._pages, choices))
            case Compound():
                return self._reader.pages_with_part(condition)
            case AllOf():
                return np.flatnonzero(self.mask(condition)).astype(PAGE).tobytes()
