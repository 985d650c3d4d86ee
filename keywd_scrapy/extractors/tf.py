"""Keywords by count."""

from keywd_scrapy.corpus.document import Document, Statistics
from keywd_scrapy.extractors.protocol import Keyword


class TermFrequency:
    """The most frequent terms. Ties go to the term that stands first in the text."""

    name = "tf"

    def extract(self, document: Document, corpus: Statistics, count: int) -> list[Keyword]:
        """The score is the term's count."""
        counts = list(document.analysis.counts.values())
        forms = document.analysis.forms.split("\n")
        best = sorted(range(len(counts)), key=counts.__getitem__, reverse=True)[:count]
        return [Keyword(forms[index], counts[index]) for index in best]
