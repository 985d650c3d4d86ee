"""Keywords by count."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from keywd_scrapy.corpus.document import Document, Statistics
from keywd_scrapy.extractors.protocol import Keyword


class TermFrequency:
    """The most frequent terms. Ties go to the term that stands first in the text."""

    name = "tf"

    def extract(self, document: Document, corpus: Statistics, count: int) -> list[Keyword]:
        """The score is the term's count."""
        counts = np.fromiter(document.analysis.counts.values(), np.int64)
        return best_terms(document.analysis.forms.split("\n"), counts, counts, count)


def best_terms(
    forms: list[str], counts: NDArray[np.int64], scores: NDArray[Any], count: int
) -> list[Keyword]:
    """A text's terms with the highest scores, and then counts."""
    best = np.lexsort((-counts, -scores))[:count]
    return list(map(Keyword, map(forms.__getitem__, best.tolist()), scores[best].tolist()))
