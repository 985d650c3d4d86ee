"""Keywords by count and rarity."""

import heapq
from math import log

from keywd_scrapy.corpus.document import Document, Statistics
from keywd_scrapy.extractors.protocol import Keyword


class TfIdf:
    """Terms that are frequent on this page and rare on the others.

    Ties go to the more frequent term, then to the one that stands first in the text. So a corpus
    of one page, where every score is 0, gets the order of `tf`.
    """

    name = "tfidf"

    def extract(self, document: Document, corpus: Statistics, count: int) -> list[Keyword]:
        """The score is count × ln(N / df)."""
        size, df = len(corpus) or 1, corpus.df_of_key
        ranks = [
            (tf * log(size / (df(key) or 1)), tf) for key, tf in document.analysis.counts.items()
        ]
        forms = document.analysis.forms.split("\n")
        best = heapq.nlargest(count, range(len(ranks)), key=ranks.__getitem__)
        return [Keyword(forms[index], ranks[index][0]) for index in best]
