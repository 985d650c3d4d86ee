"""One page of a corpus."""

from dataclasses import dataclass, field

from keywd_scrapy.corpus.dot import document_graph, frequent_terms
from keywd_scrapy.text.analysis import Analysis
from keywd_scrapy.text.clean import clean
from keywd_scrapy.text.language import language
from keywd_scrapy.text.page import Kind, Link


@dataclass(frozen=True, slots=True, kw_only=True)
class Document:
    """A page with its main text. `str()` gives its title and URL."""

    url: str
    title: str
    text: str = field(repr=False)
    """The main text, a paragraph a line."""
    analysis: Analysis = field(repr=False, compare=False)
    """@private"""
    links: tuple[Link, ...] = field(default=(), repr=False)
    """Outgoing links, in the page's order."""
    kind: Kind = Kind.ARTICLE
    """`article`, a section's `front`, or a `paywall` stub."""
    depth: int = 0
    """Links from the nearest seed. 0 for a page that was not crawled."""
    duplicates: tuple[str, ...] = ()
    """The URLs of the copies that this document stands for, sorted."""
    pagerank: float = 0.0
    """The document's share of the corpus's PageRank, which sums to 1."""

    @property
    def lang(self) -> str:
        """The ISO 639-1 code of the text's language, or `und`."""
        return self.analysis.lang

    @property
    def terms(self) -> dict[str, int]:
        """Each term's count, under a form that stands in the text. Stop words are not terms."""
        forms = self.analysis.forms.splitlines()
        return dict(zip(forms, self.analysis.counts.values(), strict=True))

    def tf(self, word: str) -> int:
        """How often any form of the word stands in the text, in constant time."""
        return self.analysis.counts.get(language(self.lang).key(clean(word)), 0)

    def to_dot(self) -> str:
        """DOT source of the page with its ten most frequent terms and up to ten of its links."""
        return document_graph(self, frequent_terms(self), self.links).to_dot()

    def __hash__(self) -> int:
        return hash(self.url)

    def __str__(self) -> str:
        return f"{self.title} <{self.url}>"
