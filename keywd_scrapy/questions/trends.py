"""What rose and fell in a period, and the course of given terms over time."""

from collections import Counter
from collections.abc import Iterable, Set
from dataclasses import dataclass, replace
from datetime import date
from itertools import chain
from statistics import fmean
from typing import Any

import numpy as np

from keywd_scrapy.corpus.corpus import Corpus, require_documents
from keywd_scrapy.corpus.query import QueryError, QuestionError, read_date
from keywd_scrapy.corpus.selection import Selector
from keywd_scrapy.questions import measures
from keywd_scrapy.questions.cells import Table
from keywd_scrapy.questions.concordance import checked_words
from keywd_scrapy.questions.frequency import check_counts
from keywd_scrapy.questions.periods import (
    BASELINE,
    FEW_PAGES,
    By,
    DatedBy,
    Timeline,
    named_period,
    period_label,
    period_number,
    utc_day,
)
from keywd_scrapy.questions.phrase_table import Leads, PhraseTable
from keywd_scrapy.questions.rising import MIN_PAGES, Story, rising

FULL_TIES, LEADING = 3, 15
"""Pages with so many further phrases in common tell one story. Past its best, one counts half."""
FIRM_HOLD, SURE_HOLD = 0.3, 0.45
"""A term's hold on a page is its prominence there, plus half the page's cohesion."""
MIN_SCORE = 2.5
"""Below this score, a term needs a sure hold on each of its pages."""
MANY_PAGES = 4
"""With fewer pages, it needs a firm hold on two."""


@dataclass(frozen=True)
class Trends:
    """What `trends` returns. A story's `pages` are the period's if it rose, else earlier ones."""

    period: str
    by: By
    dated_by: DatedBy
    pages: int
    baseline_pages: int
    """In the eight periods before."""
    undated: int
    """How many pages belong to no period."""
    unfinished: bool
    """Whether the period was not over when the last page was fetched."""
    thin: bool
    """Whether the period or its baseline has fewer than five pages."""
    rising: list[Story]
    falling: list[Story]
    made_with: dict[str, Any]

    def table(self) -> Table:
        """The columns and rows of its CSV. @private"""
        lists = {"rising": self.rising, "falling": self.falling}
        rows = (vars(s) | {"period": self.period, "direction": d} for d in lists for s in lists[d])
        return ("term", "score", "pages", "direction", "period", "related"), rows


@dataclass(frozen=True)
class SeriesPoint:
    """In one period, a term stands on so many `pages` `of` all."""

    period: str
    pages: int
    of: int


@dataclass(frozen=True)
class Series:
    """What `series` returns. The fields beside `series` are those of `Trends`, for its end."""

    series: dict[str, list[SeriesPoint]]
    by: By
    dated_by: DatedBy
    undated: int
    unfinished: bool
    made_with: dict[str, Any]

    def table(self) -> Table:
        """The columns and rows of its CSV. @private"""
        rows = (vars(point) | {"term": term} for term in self.series for point in self.series[term])
        return ("term", "period", "pages", "of"), rows


def trends(
    corpus: Corpus, *, by: By | None = None, at: str | date | None = None, limit: int = 0
) -> Trends:
    """The stories that rose and fell in a period, against the eight periods before it.

    The period is that of `at`, such as `2024-03`, or else the last that has a document. `by`
    defaults to what `at` names, or to the shortest period that has enough pages. A `limit` of 0
    keeps all. Raises `KeywdError` if no page has a date.
    """
    check_counts(limit=limit)
    timeline, period = _timeline(corpus, by, at)
    now = {url for url, number in timeline.numbers.items() if number == period}
    before = {url for url, number in timeline.numbers.items() if 0 < period - number <= BASELINE}
    up, down = [], []
    if now and before:
        stories = _Stories(corpus.only(now | before))
        up, down = stories.risen(now, before), stories.risen(before, now)
    label = period_label(period, timeline.by)
    return Trends(
        period=label,
        by=timeline.by,
        dated_by=timeline.dated_by,
        pages=len(now),
        baseline_pages=len(before),
        undated=timeline.undated,
        unfinished=_is_unfinished(corpus, period, timeline.by),
        thin=min(len(now), len(before)) < FEW_PAGES,
        rising=up[: limit or None],
        falling=down[: limit or None],
        made_with=corpus.made_with() | {"by": timeline.by, "at": label},
    )


def series(
    corpus: Corpus,
    terms: str | Iterable[str],
    *,
    by: By | None = None,
    at: str | date | None = None,
    limit: int = 0,
) -> Series:
    """For each period, how many pages have each term in their title or text, in any inflection.

    No period between the first page and the last is skipped. They end with that of `at`, and a
    `limit` keeps so many of the last. `by` is as in `trends`.
    """
    wanted = {term: checked_words(term) for term in ([terms] if isinstance(terms, str) else terms)}
    check_counts(limit=limit)
    timeline, last = _timeline(corpus, by, at)
    last = min(last, max(timeline.numbers.values()))
    periods = timeline.periods[: max(0, last - min(timeline.numbers.values()) + 1)][-limit:]
    selector, found = Selector(corpus), {}
    for term, words in wanted.items():
        pages = Counter(map(timeline.period_of.get, selector.with_text(words)))
        found[term] = [
            SeriesPoint(period, pages[period], timeline.sizes[period]) for period in periods
        ]
    unfinished = _is_unfinished(corpus, last, timeline.by)
    made_with = corpus.made_with() | {"by": timeline.by}
    return Series(found, timeline.by, timeline.dated_by, timeline.undated, unfinished, made_with)


def _timeline(corpus: Corpus, by: By | None, at: str | date | None) -> tuple[Timeline, int]:
    """The pages by period, and the period that is asked for."""
    require_documents(corpus)
    if isinstance(at, str):
        try:
            by, at = by or named_period(at), read_date(at)
        except ValueError as error:
            raise QueryError(f"cannot read {{part}}: {error}", part=at) from None
    timeline = Timeline(corpus, by, at)
    if not timeline.numbers:
        raise QuestionError("none of these pages has a date, so they have no trends")
    return timeline, period_number(at, timeline.by) if at else max(timeline.numbers.values())


def _is_unfinished(corpus: Corpus, period: int, by: By) -> bool:
    fetched = max(filter(None, corpus.whole.column("fetched").values()), default=None)
    return period >= period_number(utc_day(fetched) if fetched else date.today(), by)


class _Stories:
    """Finds what has risen from some pages of a corpus to others."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus, self._leads = corpus, Leads(corpus)
        self._phrases = self._leads.on_pages(MIN_PAGES)
        self._table = PhraseTable(corpus, self._phrases)

    def risen(self, here: Set[str], there: Set[str]) -> list[Story]:
        """The stories that have more of the pages `here` than of those `there`."""
        own, other = self._table.counts(here), self._table.counts(there)
        is_sure = measures.g2(own, other, len(here), len(there)) >= measures.SIGNIFICANT
        pages, counts, weights, holds = {}, {}, {}, {}
        for place in np.flatnonzero(is_sure & (own * len(there) > other * len(here))).tolist():
            found = {url for url in self._table.pages(place) if url in here}
            prominence, keys = self._prominence(place, found), self._phrases[place]
            if sum(map(bool, prominence.values())) >= MIN_PAGES:
                term, cohesion = self._leads.spelling(keys), self._cohesion(keys, found)
                pages[term], counts[term] = found, int(other[place])
                weights[term] = (
                    fmean(prominence.values()) ** 0.5 * (1 + fmean(cohesion.values())) / 2
                )
                holds[term] = {url: prominence[url] + cohesion[url] / 2 for url in found}
        return [
            replace(story, pages=sorted(story.pages, key=lambda url: -holds[story.term][url]))
            for story in rising(pages, counts, len(here), len(there), weights)
            if not _is_chance(story, holds[story.term].values())
        ]

    def _prominence(self, place: int, pages: Set[str]) -> dict[str, float]:
        """For each page, from 0 to 1: half for the phrase's rank there, half for its title."""
        ranks, titled = self._leads.weights(self._phrases[place]), self._table.titled(place)
        return {url: (ranks.get(url, 0) + (url in titled)) / 2 for url in pages}

    def _cohesion(self, keys: str, pages: Set[str]) -> dict[str, float]:
        """For each page, from 0 to 1: by the other phrases that it shares mainly with these."""
        words, uses, of_page = set(keys.split()), self._leads.uses, self._leads.of_page
        shared = {
            other
            for other, count in Counter(
                chain.from_iterable(map(of_page.__getitem__, pages))
            ).items()
            if count > 1 and 2 * count >= len(uses[other]) and words.isdisjoint(other.split())
        }
        cohesion = {}
        for url in pages:
            ties = (
                1 if n < LEADING else 0.5 for n, own in enumerate(of_page[url]) if own in shared
            )
            cohesion[url] = min(1, sum(ties) / FULL_TIES) if shared else 0
        return cohesion


def _is_chance(story: Story, holds: Iterable[float]) -> bool:
    """Whether unrelated pages merely share a word, as a chocolate bar and a probe do "Mars"."""
    if story.score < MIN_SCORE:
        return min(holds) < SURE_HOLD
    return len(story.pages) < MANY_PAGES and sum(hold >= FIRM_HOLD for hold in holds) < MIN_PAGES
