"""What a keyword strategy has to offer."""

from typing import NamedTuple, Protocol

from keywd_scrapy.corpus.document import Document, Statistics


class Keyword(NamedTuple):
    """A word or phrase as it is printed. Scores compare only within one extractor."""

    term: str
    score: float


class Extractor(Protocol):
    """A keyword strategy. keywd makes one instance, with no arguments."""

    name: str
    """Its heading in the report and its key in an export."""

    def extract(self, document: Document, corpus: Statistics, count: int) -> list[Keyword]:
        """At most `count` keywords, best first, the same on every run."""
        ...
