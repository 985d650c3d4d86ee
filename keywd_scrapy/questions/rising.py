"""Which terms have risen between two sets of pages, with one row for each story."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass, field

from keywd_scrapy.questions import measures

MIN_PAGES = 2
"""A term that rests on fewer pages is one author's word, and no trend."""
MIN_FACTOR = 1.5
"""A share that has grown less has not risen, however sure its growth is."""
MAX_RELATED = 10


@dataclass(frozen=True)
class Story:
    """A term that has risen, and the pages that it stands on."""

    term: str
    score: float
    pages: list[str]
    g2: float
    other: int
    """How many pages of the other set have the term."""
    related: list[str] = field(default_factory=list)
    """Further terms that have risen on much the same pages, best first."""


def rising(
    now: Mapping[str, Set[str]],
    before: Mapping[str, int],
    pages_now: int,
    pages_before: int,
    weights: Mapping[str, float] | None = None,
    least_g2: float = measures.SIGNIFICANT,
) -> list[Story]:
    """The stories among terms, given the pages that have each now and how many had it before.

    A score is the G² of the two shares of pages, times the term's weight if it has one. With the
    sides swapped, the result is what has fallen.
    """
    terms = [term for term, pages in now.items() if len(pages) >= MIN_PAGES]
    counts, earlier = [len(now[term]) for term in terms], [before.get(term, 0) for term in terms]
    scores = measures.g2(counts, earlier, pages_now, pages_before).tolist()
    risen = [
        Story(term, round(g2 * (weights or {}).get(term, 1), 3), sorted(now[term]), round(g2, 3), b)
        for term, a, b, g2 in zip(terms, counts, earlier, scores, strict=True)
        if g2 >= least_g2 and a * pages_before >= MIN_FACTOR * b * pages_now
    ]
    return one_row_a_story(
        sorted(risen, key=lambda row: (-row.score, -len(row.term.split()), row.term))
    )


def one_row_a_story(ranked: Iterable[Story]) -> list[Story]:
    """The rows that stay once each term has joined a better one that has most of its pages."""
    stories: list[Story] = []
    on_page: defaultdict[str, set[int]] = defaultdict(set)
    for row in ranked:
        shared = Counter(story for url in row.pages for story in on_page[url])
        home = min(shared, key=lambda story: (-shared[story], story), default=None)
        if home is None or not _belongs(row, stories[home], shared[home]):
            home = len(stories)
            stories.append(row)
            for url in row.pages:
                on_page[url].add(home)
        elif len(stories[home].related) < MAX_RELATED and _adds_to(row, stories[home]):
            stories[home].related.append(row.term)
    return stories


def _adds_to(row: Story, story: Story) -> bool:
    """False for "Gaddafi" after "Muammar al-Gaddafi"."""
    return not _words([row.term]) <= _words([story.term, *story.related])


def _words(terms: Iterable[str]) -> set[str]:
    return set(" ".join(terms).lower().replace("-", " ").split())


def _belongs(row: Story, story: Story, shared: int) -> bool:
    """Half of a term's pages suffice if they are several, or if it has a word of the story."""
    if 2 * shared != len(row.pages):
        return 2 * shared > len(row.pages)
    return shared > 1 or bool(_words([row.term]) & _words([story.term, *story.related]))
