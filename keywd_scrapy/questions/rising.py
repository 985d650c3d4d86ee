"""Which terms have risen between two sets of pages, with one row for each story."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass, field, replace
from itertools import chain
from statistics import fmean

import numpy as np

from keywd_scrapy.corpus.arrays import Mask
from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.corpus.positions import Positions
from keywd_scrapy.questions import measures
from keywd_scrapy.questions.leads import Leads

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


def shifts(
    corpus: Corpus, now: Mapping[str, str], before: Mapping[str, str]
) -> tuple[list[Story], list[Story]]:
    """The stories that rose, and those that fell, from some texts to others, best first.

    Each side gives the digest of a tokenized text for each of its URLs. The texts need not be
    those of documents, and a URL may stand on both sides.
    """
    if not (now and before):
        return [], []
    texts, vocabulary = [*now.values(), *before.values()], corpus.vocabulary
    candidates = corpus.store.documents.candidates_of(texts, vocabulary.version)
    positions = Positions(vocabulary, texts, True)
    stories = Stories([*now, *before], positions, [candidates[text] for text in texts])
    is_now = np.arange(len(now) + len(before)) < len(now)
    return stories.risen(is_now), stories.risen(~is_now)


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


class Stories:
    """Finds what has risen from some of its pages to the others."""

    def __init__(self, urls: list[str], positions: Positions, candidates: list[str]) -> None:
        """`positions` has the pages' titles too, and `candidates` are packed."""
        self._urls, self._leads = urls, Leads(positions, candidates)
        self._phrases = self._leads.on_pages(MIN_PAGES)
        self._matches = self._leads.matches(self._phrases)

    def risen(self, here: Mask) -> list[Story]:
        """The stories that have more of the pages `here` than of the others."""
        own, other = self._matches.page_counts(here), self._matches.page_counts(~here)
        sizes = int(here.sum()), int((~here).sum())
        is_sure = measures.g2(own, other, *sizes) >= measures.SIGNIFICANT
        has_grown = own * sizes[1] >= MIN_FACTOR * other * sizes[0]
        counts, weights, holds = {}, {}, {}
        for place in np.flatnonzero(is_sure & has_grown & (own >= MIN_PAGES)).tolist():
            found = [page for page in self._matches.pages(place) if here[page]]
            prominence, keys = self._prominence(place, found), self._phrases[place]
            if sum(map(bool, prominence)) >= MIN_PAGES:
                term, cohesion = self._leads.spellings(keys)[0], self._cohesion(keys, found)
                counts[term] = int(other[place])
                weights[term] = fmean(prominence) ** 0.5 * (1 + fmean(cohesion)) / 2
                pages = zip(found, prominence, cohesion, strict=True)
                holds[term] = {self._urls[page]: one + ties / 2 for page, one, ties in pages}
        return [
            replace(story, pages=sorted(story.pages, key=lambda url: -holds[story.term][url]))
            for story in rising({t: holds[t].keys() for t in holds}, counts, *sizes, weights)
            if not _is_chance(story, holds[story.term].values())
        ]

    def _prominence(self, place: int, pages: list[int]) -> list[float]:
        """For each page, from 0 to 1: half for the phrase's rank there, half for its title."""
        ranks, own = self._leads.weights(self._phrases[place]), self._matches.of(place)
        titled = set(own.page[own.in_title].tolist())
        return [(ranks.get(page, 0) + (page in titled)) / 2 for page in pages]

    def _cohesion(self, keys: str, pages: list[int]) -> list[float]:
        """For each page, from 0 to 1: by the other phrases that it shares mainly with these."""
        words, uses = set(keys.split()), self._leads.uses
        lists = [self._leads.of_page[page] for page in pages]
        shared = {
            other
            for other, count in Counter(chain.from_iterable(lists)).items()
            if count > 1 and 2 * count >= len(uses[other]) and words.isdisjoint(other.split())
        }
        ties = (
            sum(1 if n < LEADING else 0.5 for n, phrase in enumerate(own) if phrase in shared)
            for own in lists
        )
        return [min(1, tie / FULL_TIES) for tie in ties] if shared else [0] * len(pages)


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
