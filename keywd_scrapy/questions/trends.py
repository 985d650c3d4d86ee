"""What rose and fell in a period."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import compress, repeat
from typing import Any

import numpy as np

from keywd_scrapy.arrays import Mask
from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.questions.cells import Table
from keywd_scrapy.questions.dating import At, PeriodUnit, dating, made_for, timeline_at
from keywd_scrapy.questions.leads import depth_for
from keywd_scrapy.questions.model import Limit, question
from keywd_scrapy.questions.periods import BASELINE, FEW_PAGES, By, DatedBy, Timeline, period_label
from keywd_scrapy.questions.rising import Stories, Story
from keywd_scrapy.questions.series import series as series  # with terms, it answers this question
from keywd_scrapy.questions.view import (
    Block,
    Column,
    Line,
    Link,
    Listing,
    Notice,
    Row,
    count_column,
    pages,
)

_ARCHIVE_FACTOR = 3
"""All periods of an archive together read at most so many times the candidates of one."""
_STORY_COLUMNS = {
    "term": Column(""),
    "now": count_column("Now"),
    "before": count_column("Before"),
    "with": Column("With", optional=True),
    "example": Column("For example", optional=True),
}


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

    def as_json(self) -> dict[str, Any]:
        """@private"""
        return vars(self) | {"notes": list(map(str, self._notes()))}

    def view(self, corpus: Corpus, limit: int) -> Iterator[Block]:
        """@private"""
        now, units = pages(self.pages), Line(f"{self.by}s")
        heading = "{period}: {pages}, against {before} in the 8 {units} before"
        yield Line(heading, period=self.period, pages=now, before=self.baseline_pages, units=units)
        yield from self._notes()
        titles, links = corpus.column("title"), {"term": self._course}
        for stories, step, heading, empty in (
            (self.rising, 1, "Rising", "Nothing is rising on several pages."),
            (self.falling, -1, "Falling", "Nothing is falling on several pages."),
        ):
            rows = [_story_row(story, step, titles) for story in stories]
            yield Listing(_STORY_COLUMNS, rows, heading, empty, links, "stories")

    def _notes(self) -> Iterator[Line]:
        if not self.baseline_pages:
            yield Notice("The time before has no page, so the data is too thin for any trend.")
        elif self.thin:
            which = self.period if self.pages <= self.baseline_pages else Line("The time before")
            fewest = pages(min(self.pages, self.baseline_pages))
            yield Notice("{which} is too thin to go by: it has {pages}.", which=which, pages=fewest)
        yield from dating(self.dated_by, self.undated, self.unfinished, self.period)

    def _course(self, row: Row) -> Link:
        return Link("trends", {"term": row["term"], "by": self.by})


@question("trends", rows=10, page_rows=20, data_rows=0)
def trends(corpus: Corpus, *, by: PeriodUnit = None, at: At = None, limit: Limit = 0) -> Trends:
    """The stories that rose and fell in a period, against the eight periods before it.

    The period is that of `at`, such as `2024-03`, or else the last that has a document. `by`
    defaults to what `at` names, or to the shortest period that has enough pages. A `limit` of 0
    keeps all. Raises `KeywdError` if no page has a date.
    """
    timeline, period = timeline_at(corpus, by, at)
    return trends_of(corpus, [(timeline, period)], limit)[0]


def trends_of(corpus: Corpus, periods: Sequence[tuple[Timeline, int]], limit: int) -> list[Trends]:
    """`trends` for several periods, each given by its number. The pages are read once."""
    sides = [_sides(timeline, period, corpus.urls) for timeline, period in periods]
    windows = [now | before for now, before in sides if now.any() and before.any()]
    is_read = np.any([np.zeros(len(corpus), bool), *windows], axis=0)
    read = corpus.only(set(compress(corpus.urls, is_read)))

    def depth(window: Mask) -> int:
        return min(depth_for(int(window.sum())), depth_for(len(corpus) // _ARCHIVE_FACTOR))

    deepest = max(map(depth, windows), default=1)
    stories = Stories(read.urls, read.positions(titles=True), read.candidates(), deepest)

    def risen(here: Mask, there: Mask) -> list[Story]:
        if not (here.any() and there.any()):
            return []
        return stories.risen(here[is_read], there[is_read], depth(here | there))[: limit or None]

    return [
        _trends(corpus, timeline, period, (now, before), risen(now, before), risen(before, now))
        for (timeline, period), (now, before) in zip(periods, sides, strict=True)
    ]


def _sides(timeline: Timeline, period: int, urls: Sequence[str]) -> tuple[Mask, Mask]:
    """Which pages are of a period, and which of those that it is held against."""
    ages = period - np.fromiter(map(timeline.numbers.get, urls, repeat(period + 1)), np.int64)
    return ages == 0, (ages > 0) & (ages <= BASELINE)


def _trends(
    corpus: Corpus,
    timeline: Timeline,
    period: int,
    sides: tuple[Mask, Mask],
    rising: list[Story],
    falling: list[Story],
) -> Trends:
    now, before = (int(side.sum()) for side in sides)
    return Trends(
        period=period_label(period, timeline.by),
        by=timeline.by,
        dated_by=timeline.dated_by,
        pages=now,
        baseline_pages=before,
        undated=timeline.undated,
        unfinished=timeline.is_unfinished(period),
        thin=min(now, before) < FEW_PAGES,
        rising=rising,
        falling=falling,
        made_with=made_for(corpus, timeline, period),
    )


def _story_row(story: Story, step: int, titles: dict[str, str]) -> Row:
    """`step` is -1 for a story that fell, whose pages are earlier ones."""
    now, before = (len(story.pages), story.other)[::step]
    examples = {url: titles[url] or url for url in story.pages[:3]}
    shown = {"with": ", ".join(story.related[:3]), "example": examples[story.pages[0]]}
    return vars(story) | shown | {"now": now, "before": before, "examples": examples}
