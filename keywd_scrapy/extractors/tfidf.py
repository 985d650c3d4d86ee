"""Keywords by count and rarity."""

import numpy as np

from keywd_scrapy.corpus.document import Document, Statistics
from keywd_scrapy.extractors.protocol import Keyword
from keywd_scrapy.extractors.tf import best_terms


class TfIdf:
    """Terms that are frequent on this page and rare on the others.

    Ties go to the more frequent term, then to the one that stands first in the text. So a corpus
    of one page, where every score is 0, gets the order of `tf`.
    """

    name = "tfidf"

    def extract(self, document: Document, corpus: Statistics, count: int) -> list[Keyword]:
        """The score is count × ln(N / df)."""
        analysis = document.analysis
        counts = np.fromiter(analysis.counts.values(), np.int64)
        scores = counts * np.fromiter(corpus.idfs(analysis.counts), np.float64)
        return best_terms(analysis.forms.split("\n"), counts, scores, count)
