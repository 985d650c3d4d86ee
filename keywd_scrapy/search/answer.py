"""What a search may be asked and what it gives, in the shape of the JSON API.

The command line reads this without loading the engine.
"""

from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal, get_args

Rank = Literal["bm25", "cosine", "pagerank", "date"]
RANKS: tuple[Rank, ...] = get_args(Rank)
FACETS = ("site", "lang", "section", "topic", "year")

MAX_QUERY_LENGTH = 500
PAGE_SIZE = 10
MAX_PAGE = 1000
"""OpenSearch, too, gives no more than the first 10,000 hits."""

Span = tuple[int, int]
Choices = tuple[tuple[str, str], ...]
"""The facet values chosen beside a query, each after the name of its facet."""

# An answer has every field. The defaults are for reading the answer of an older server.
_ALL_REQUIRED = {"json_schema_serialization_defaults_required": True}


@dataclass(frozen=True)
class Similar:
    """Another page, and the cosine between the two pages' tf-idf vectors."""

    url: str
    title: str
    cosine: float


@dataclass(frozen=True)
class Result:
    """A hit. `snippet` is plain text. A mark is the start and end of a word, in code points."""

    __pydantic_config__ = _ALL_REQUIRED

    url: str
    title: str
    snippet: str
    score: float
    lang: str
    title_marks: list[Span]
    snippet_marks: list[Span]
    keywords: list[str]
    similar: list[Similar]
    published: str | None = None
    authors: list[str] = field(default_factory=list)
    section: str | None = None


@dataclass(frozen=True)
class FacetValue:
    """A value to filter by, its name for people, and how many pages have it."""

    value: str
    label: str
    pages: int


@dataclass(frozen=True)
class Exclusion:
    """An excluded word or phrase, and how many pages it alone has kept from being hits."""

    term: str
    pages: int


@dataclass(frozen=True)
class Answer:
    """The number of all hits, up to ten of them, and the query without its typos if it has any.

    `undated` counts the pages that a date filter left out for having no date. If there is no
    hit, `in_other_languages` counts those that a choice of language has left out.
    """

    __pydantic_config__ = _ALL_REQUIRED

    total: int
    results: list[Result]
    did_you_mean: str | None
    excluded: list[Exclusion] = field(default_factory=list)
    undated: int = 0
    facets: dict[str, list[FacetValue]] = field(default_factory=dict)
    in_other_languages: int = 0


@dataclass(frozen=True)
class Refusal:
    """Why there is no answer."""

    detail: str


def pieces(text: str, marks: list[Span]) -> list[tuple[str, bool]]:
    """A text cut at its marks, each piece with whether it is marked."""
    cuts = [0, *(cut for mark in marks for cut in mark), len(text)]
    return [(text[a:b], n % 2 == 1) for n, (a, b) in enumerate(pairwise(cuts)) if a < b]
