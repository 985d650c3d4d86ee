"""What a back end is asked, and what it answers."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple, Protocol

from keywd_scrapy.corpus.filters import AddressLike, Published
from keywd_scrapy.search.answer import FacetValue, Rank, Similar
from keywd_scrapy.search.fields import FormTerms, IndexField
from keywd_scrapy.search.filters import filter_term
from keywd_scrapy.search.texts import PageTexts
from keywd_scrapy.search.vocabulary import Word

K1 = 1.2
B = 0.5
"""BM25's parameters, for every field. The idf is Lucene's, ln(1 + (N - df + .5) / (df + .5))."""
PAGERANK_BOOST = 0.1
"""A BM25 score is multiplied by 1 + PAGERANK_BOOST × p / (p + 1), where p = PageRank × N."""
KEYWORDS = 5
"""How many of the `phrases` extractor's keywords a record has."""
SIMILAR = 3
"""How many similar pages a record has at most."""


class Term(NamedTuple):
    """The field holds the term."""

    field: IndexField
    term: str


class TermRow(NamedTuple):
    """A positional field holds two or more terms in a row."""

    field: IndexField
    terms: tuple[str, ...]


class AnyTerm(NamedTuple):
    """The field holds at least one of the terms."""

    field: IndexField
    terms: frozenset[str]


class AnyOf(NamedTuple):
    """At least one condition holds. Of none, none does."""

    conditions: tuple["Condition", ...]


class AllOf(NamedTuple):
    """Every condition holds, and none of `but`."""

    conditions: tuple["Condition", ...]
    but: tuple["Condition", ...] = ()


Condition = Term | TermRow | AnyTerm | AddressLike | Published | AnyOf | AllOf


class Scoring(NamedTuple):
    """A part of a hit's score."""

    weights: Mapping[Term | TermRow, float]
    """For `bm25`, what each term's or phrase's BM25 score is multiplied by in the sum.

    For `cosine`, each term's count in the query.
    """
    factors: Mapping[str, float]
    """What the sum is multiplied by for a page in each language. For any other, by 0."""


class SearchPlan(NamedTuple):
    """A search. Without scorings, `bm25` orders by PageRank."""

    condition: Condition
    """Which pages are hits. It adds nothing to their scores."""
    rank: Rank = "pagerank"
    scorings: Sequence[Scoring] = ()
    support: float = 0
    """A score gains this × cosine × the score of each of the record's similar pages."""


class ShownPage(NamedTuple):
    """What is shown of a page."""

    url: str
    lang: str
    text: PageTexts
    forms: FormTerms
    copies: list[str]
    """The URLs that go with the titles of its copies."""
    keywords: list[str]
    similar: list[Similar]
    published: str | None
    authors: list[str]
    section: str | None


class Hits(NamedTuple):
    """The number of all hits, and those asked for with their scores: best first, then by URL."""

    total: int
    hits: list[tuple[ShownPage, float]]
    facets: Mapping[str, int]
    """How many hits have each of `IndexStatistics.facet_terms`."""


class IndexStatistics(NamedTuple):
    """A corpus in figures."""

    facets: dict[str, list[FacetValue]]
    """Each facet's values: most pages first, then by name."""
    words: int
    """The size of the vocabulary."""

    @property
    def languages(self) -> dict[str, int]:
        """The pages in each language."""
        return {value.value: value.pages for value in self.facets["lang"]}

    @property
    def pages(self) -> int:
        """The number of documents."""
        return sum(value.pages for value in self.facets["lang"])

    def facet_terms(self) -> dict[str, tuple[str, FacetValue]]:
        """Each facet value after its facet, by its term in `IndexField.FILTERS`."""
        return {
            filter_term(name, value.value): (name, value)
            for name, values in self.facets.items()
            for value in values
        }


class Backend(Protocol):
    """An index of one state of a corpus. Threads share it. Its methods raise `KeywdError`."""

    facts: IndexStatistics

    def find(self, plan: SearchPlan, start: int, count: int) -> Hits:
        """The hits from the place `start` on."""

    def count(self, conditions: Sequence[Condition]) -> list[int]:
        """How many pages meet each condition."""

    def words(self, plains: Collection[str]) -> dict[str, Word]:
        """Those of these plain spellings that are in the vocabulary."""

    def completions(self, prefix: str, lang: str | None, count: int) -> list[Word]:
        """The entries whose `completion_key` starts so, in any language or on pages in one.

        Most pages come first, then A to Z.
        """

    def is_current(self) -> bool:
        """Whether opening the back end again would give the same. Cheap enough to poll."""

    def is_withdrawn(self) -> bool:
        """Whether it may have pages that `keywd remove` has taken out. Cheap for each request."""
