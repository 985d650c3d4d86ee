"""What rose and fell in a period, and the course of given terms over time."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from typing import Any

from keywd_scrapy.corpus.corpus import Corpus, require_documents
from keywd_scrapy.corpus.matcher import find
from keywd_scrapy.corpus.query import QueryError, QuestionError, read_date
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
from keywd_scrapy.questions.rising import Story, shifts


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
    texts, numbers = corpus.column("text_digest"), timeline.numbers.items()
    now = {url: texts[url] for url, number in numbers if number == period}
    before = {url: texts[url] for url, number in numbers if 0 < period - number <= BASELINE}
    up, down = shifts(corpus, now, before)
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
    matches, found = find(corpus.positions(titles=True), list(wanted.values())), {}
    for place, term in enumerate(wanted):
        pages = Counter(timeline.period_of.get(corpus.urls[page]) for page in matches.pages(place))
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
