"""Keywords by count and rarity."""

from itertools import compress
from operator import itemgetter, mul

from keywd_scrapy.corpus.document import Document, Statistics
from keywd_scrapy.extractors.protocol import Keyword

_RANK = itemgetter(0, 1)


class TfIdf:
    """Terms that are frequent on this page and rare on the others.

    Ties go to the more frequent term, then to the one that stands first in the text. So a corpus
    of one page, where every score is 0, gets the order of `tf`.
    """

    name = "tfidf"

    def extract(self, document: Document, corpus: Statistics, count: int) -> list[Keyword]:
        """The score is count × ln(N / df)."""
        counts = document.analysis.counts
        scores = list(map(mul, counts.values(), corpus.idfs(counts)))
        least = min(sorted(scores)[-count:], default=0)
        rows = zip(scores, counts.values(), document.analysis.forms.split("\n"), strict=False)
        best = sorted(compress(rows, map(least.__le__, scores)), key=_RANK, reverse=True)
        return [Keyword(form, score) for score, _, form in best[:count]]
