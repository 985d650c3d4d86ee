"""How often each text has each term: the matrix under similar pages, advice and gaps."""

import numpy as np

from keywd_scrapy.corpus.arrays import Numbers, distinct, ranges
from keywd_scrapy.corpus.positions import Positions


class TermCounts:
    """A cell for each term of each text, by page and then by key. Titles don't count."""

    def __init__(self, positions: Positions) -> None:
        starts = positions.starts[:-1]
        is_term = positions.is_word & ~positions.is_stop_word
        is_term[ranges(starts, positions.text_starts - starts)] = False
        cells = positions.documents[is_term].astype(np.int64) << 32 | positions.keys[is_term]
        self._cells, self.counts = distinct(cells)
        self.pages: Numbers = (self._cells >> 32).astype(np.int32)
        self.keys: Numbers = self._cells.astype(np.int32)
        self.df: Numbers = np.bincount(self.keys, minlength=len(positions.vocabulary.key_numbers))
        """How many texts have each key."""
        self._starts = np.searchsorted(self.pages, np.arange(len(starts) + 1, dtype=np.int32))

    def of(self, page: int) -> tuple[Numbers, Numbers]:
        """A text's keys, and the count of each."""
        own = slice(self._starts[page], self._starts[page + 1])
        return self.keys[own], self.counts[own]

    def tf(self, pages: Numbers, keys: Numbers) -> Numbers:
        """How often each text has the key beside it."""
        if not len(self._cells):
            return np.zeros(len(keys), np.int64)
        wanted = pages.astype(np.int64) << 32 | keys
        places = np.searchsorted(self._cells, wanted).clip(max=len(self._cells) - 1)
        return np.where(self._cells[places] == wanted, self.counts[places], 0)
