"""Which terms have risen between two sets of pages, with one row for each story."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import pairwise
from statistics import fmean

import numpy as np

from keywd_scrapy.arrays import Mask, Multimap, Numbers, starts_of_runs
from keywd_scrapy.corpus.positions import Positions
from keywd_scrapy.questions import measures
from keywd_scrapy.questions.leads import Leads, depth_for

MIN_PAGES = 2
"""A term that rests on fewer pages is one author's word, and no trend."""
MIN_FACTOR = 1.5
"""A share that has grown less has not risen, however sure its growth is."""
MAX_RELATED = 10
FULL_TIES, LEADING = 3, 15
"""Pages with so many further phrases in common tell one story. Past its best, one counts half."""
FIRM_HOLD, SURE_HOLD = 0.3, 0.45
"""A term's hold on a page is its prominence there, plus half the page's cohesion."""
MIN_SCORE = 2.5
"""Below this score, a term needs a sure hold on each of its pages."""
MANY_PAGES = 4
"""With fewer pages, it needs a firm hold on two."""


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


class Stories:
    """Finds what has risen from some of its pages to others."""

    def __init__(
        self, urls: list[str], positions: Positions, candidates: list[str], depth: int = 0
    ) -> None:
        """`positions` has the pages' titles too. Of the packed `candidates`, `depth` are read."""
        self._urls, self._depth = urls, depth or depth_for(len(urls))
        self._leads = Leads(positions, candidates, self._depth)
        phrases = self._leads.on_pages(MIN_PAGES)
        matches = self._leads.matches(phrases)
        own, self._pages, counts = matches.postings
        self._phrases = phrases[own]
        self._is_titled = matches.in_title[np.cumsum(counts) - counts]  # a title comes first
        self._by_page = Multimap(self._pages, len(urls))

    def risen(self, here: Mask, there: Mask | None = None, depth: int = 0) -> list[Story]:
        """The stories that have more of the pages `here` than of those `there`, or of the rest.

        A score is the G² of the two shares of pages, weighed by prominence and cohesion.
        """
        there = ~here if there is None else there
        leads = self._leads.within(here | there, depth or self._depth)
        rows, others = (self._by_page.join(np.flatnonzero(side))[1] for side in (here, there))
        own, other = (
            np.bincount(self._phrases[r], minlength=len(leads.names)) for r in (rows, others)
        )
        sizes, phrases = (int(here.sum()), int(there.sum())), leads.on_pages(MIN_PAGES)
        g2 = measures.g2_of_counts(own, other, *sizes)
        has_risen = (g2 >= measures.SIGNIFICANT) & (own * sizes[1] >= MIN_FACTOR * other * sizes[0])
        found, holds = [], {}
        for phrase, pages, prominence, cohesion in self._holds(
            leads, rows, phrases[has_risen[phrases]]
        ):
            term, triples = (
                leads.spellings(phrase)[0],
                zip(pages, prominence, cohesion, strict=True),
            )
            holds[term] = hold = {self._urls[page]: one + ties / 2 for page, one, ties in triples}
            score = round(g2.item(phrase) * fmean(prominence) ** 0.5 * (1 + fmean(cohesion)) / 2, 3)
            urls = sorted(sorted(hold), key=hold.__getitem__, reverse=True)
            found.append(Story(term, score, urls, round(g2.item(phrase), 3), other.item(phrase)))
        found.sort(key=lambda row: (-row.score, -len(row.term.split()), row.term))
        return [
            one for one in one_row_a_story(found) if not _is_chance(one, holds[one.term].values())
        ]

    def _holds(
        self, leads: Leads, rows: Numbers, phrases: Numbers
    ) -> Iterator[tuple[int, list[int], list[float], list[float]]]:
        """Those phrases that are prominent on several pages, with pages, prominence and cohesion.

        Prominence goes from 0 to 1: half for the phrase's rank there, half for the title.
        """
        rows = np.sort(rows[np.isin(self._phrases[rows], phrases, kind="table")])
        phrase, page = self._phrases[rows], self._pages[rows]
        cells = np.append(leads.phrase << 32 | leads.page, np.iinfo(np.int64).max)
        at = np.searchsorted(cells, wanted := phrase << 32 | page)
        ranks = np.where(cells[at] == wanted, np.append(leads.weights, 0)[at], 0)
        prominence = (ranks + self._is_titled[rows]) / 2
        kept = np.bincount(phrase, prominence > 0)[phrase] >= MIN_PAGES
        phrase, page, prominence = phrase[kept], page[kept], prominence[kept]
        cohesion = _cohesion(leads, phrase, page, len(self._urls))
        for a, b in pairwise([*np.flatnonzero(starts_of_runs(phrase)).tolist(), len(phrase)]):
            yield (
                phrase.item(a),
                page[a:b].tolist(),
                prominence[a:b].tolist(),
                cohesion[a:b].tolist(),
            )


def _cohesion(leads: Leads, phrase: Numbers, page: Numbers, pages: int) -> measures.Floats:
    """For each phrase and page, from 0 to 1: by other phrases mainly of the phrase's pages."""
    pairs, rows = Multimap(leads.page, pages).join(page)
    codes, which, counts = np.unique(
        phrase[pairs] << 32 | leads.phrase[rows], return_inverse=True, return_counts=True
    )
    own, other = codes >> 32, codes & 0xFFFFFFFF
    is_shared = (counts > 1) & (2 * counts >= np.bincount(leads.phrase)[other])
    words = cache(lambda number: frozenset(leads.names[number].split()))
    found = zip(own[is_shared].tolist(), other[is_shared].tolist(), strict=True)
    is_shared[is_shared] = [words(one).isdisjoint(words(two)) for one, two in found]
    ties = is_shared[which] * np.where(leads.place[rows] < LEADING, 1, 0.5)
    return np.asarray(np.minimum(1, np.bincount(pairs, ties, len(page)) / FULL_TIES))


def _is_chance(story: Story, holds: Iterable[float]) -> bool:
    """Whether unrelated pages merely share a word, as a chocolate bar and a probe do "Mars"."""
    if story.score < MIN_SCORE:
        return min(holds) < SURE_HOLD
    return len(story.pages) < MANY_PAGES and sum(hold >= FIRM_HOLD for hold in holds) < MIN_PAGES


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
