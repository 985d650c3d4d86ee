"""What a search gives, in the shape of the JSON API."""

from dataclasses import dataclass
from itertools import pairwise

Span = tuple[int, int]


@dataclass(frozen=True)
class Similar:
    """Another page, and the cosine between the two pages' tf-idf vectors."""

    url: str
    title: str
    cosine: float


@dataclass(frozen=True)
class Result:
    """A hit. `snippet` is plain text. A mark is the start and end of a word, in code points."""

    url: str
    title: str
    snippet: str
    score: float
    lang: str
    title_marks: list[Span]
    snippet_marks: list[Span]
    keywords: list[str]
    similar: list[Similar]


@dataclass(frozen=True)
class Answer:
    """The number of all hits, up to ten of them, and the query without its typos if it has any."""

    total: int
    results: list[Result]
    did_you_mean: str | None


@dataclass(frozen=True)
class Refusal:
    """Why there is no answer."""

    detail: str


def pieces(text: str, marks: list[Span]) -> list[tuple[str, bool]]:
    """A text cut at its marks, each piece with whether it is marked."""
    cuts = [0, *(cut for mark in marks for cut in mark), len(text)]
    return [(text[a:b], n % 2 == 1) for n, (a, b) in enumerate(pairwise(cuts)) if a < b]
