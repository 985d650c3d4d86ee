"""What a back end is asked, and what it answers."""

from collections.abc import Collection, Mapping
from typing import NamedTuple, Protocol

from keywd_scrapy.search.answer import Similar
from keywd_scrapy.search.fields import Field
from keywd_scrapy.search.limits import Rank

K1 = 1.2
B = 0.5
"""BM25's parameters, for every field. The idf is Lucene's, ln(1 + (N - df + .5) / (df + .5))."""
PAGERANK_BOOST = 0.1
"""A BM25 score is multiplied by 1 + PAGERANK_BOOST × p / (p + 1), where p = PageRank × N."""
MAX_SITES = 50
KEYWORDS = 5
"""How many of the `phrases` extractor's keywords a record has."""
SIMILAR = 3
"""How many similar pages a record has at most."""


class Term(NamedTuple):
    """The field holds the term."""

    field: Field
    term: str


class Phrase(NamedTuple):
    """`Field.TEXT` holds two or more terms in a row."""

    terms: tuple[str, ...]


class Compound(NamedTuple):
    """A term of `Field.TEXT` matches `pattern` in full."""

    part: str
    """Letters only."""

    @property
    def is_only_last(self) -> bool:
        """Three letters turn up inside too many words, so they count only as the last part."""
        return len(self.part) <= 3

    @property
    def pattern(self) -> str:
        """`is_in` as a regular expression that Python and Lucene read alike."""
        if self.is_only_last:
            return f".{{3,}}{self.part}"
        return f"(.{{3,}})?{self.part}(.{{3,}})?"

    def is_in(self, term: str) -> bool:
        """Whether a term has this part."""
        # Compiling the pattern would take longer than the whole test.
        part = self.part
        if self.is_only_last:
            return term.endswith(part, 3)
        return (
            term == part
            or term.endswith(part, 3)
            or part in term[3:-3]
            or term[:-3].startswith(part)
        )


class AnyOf(NamedTuple):
    """At least one condition holds. Of none, none does."""

    conditions: tuple["Condition", ...]


class AllOf(NamedTuple):
    """Every condition holds, and none of `but`."""

    conditions: tuple["Condition", ...]
    but: tuple["Condition", ...] = ()


Condition = Term | Phrase | Compound | AnyOf | AllOf


class Branch(NamedTuple):
    """A query as some languages read it. No page meets the conditions of two branches."""

    condition: Condition
    """Which pages are hits. It adds nothing to their scores."""
    weights: Mapping[Term | Phrase, float]
    """For `bm25`, what each term's or phrase's BM25 score is multiplied by in the sum.

    For `cosine`, each term's count in the query. For `pagerank`, nothing.
    """
    support: float = 0
    """A score gains this × cosine × the score of each of the record's similar pages."""


class Record(NamedTuple):
    """What is shown of a page."""

    url: str
    title: str
    lang: str
    text: str
    keywords: list[str]
    similar: list[Similar]


class Found(NamedTuple):
    """The number of all hits, and those asked for with their scores: best first, then by URL."""

    total: int
    hits: list[tuple[Record, float]]


class Spelling(NamedTuple):
    """A word or keyword as the corpus mostly spells it, and on how many pages it stands."""

    text: str
    pages: int


class Facts(NamedTuple):
    """A corpus in figures. The mappings count pages, largest first, then by name."""

    languages: dict[str, int]
    sites: dict[str, int]
    """The `MAX_SITES` largest."""
    words: int
    """The size of the vocabulary."""

    @property
    def pages(self) -> int:
        """The number of documents."""
        return sum(self.languages.values())


class Backend(Protocol):
    """An index of one state of a corpus. Threads share it. Its methods raise `KeywdError`."""

    facts: Facts

    def find(self, branches: list[Branch], rank: Rank, start: int, count: int) -> Found:
        """The pages that meet any branch's condition, from the place `start` on."""
        ...

    def spellings(self, plains: Collection[str]) -> dict[str, Spelling]:
        """Those of these plain spellings that are in the vocabulary."""
        ...

    def completions(self, prefix: str, count: int) -> list[Spelling]:
        """The vocabulary's entries whose plain spelling starts so: most pages first, then A-Z."""
        ...

    def is_current(self) -> bool:
        """Whether opening the back end again would give the same. Cheap enough to poll."""
        ...
