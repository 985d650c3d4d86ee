"""What rose and fell in a period, and the course of given terms over time."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import compress, repeat
from typing import Annotated, Any

import numpy as np

from keywd_scrapy.corpus.arrays import Mask
from keywd_scrapy.corpus.corpus import Corpus, require_documents
from keywd_scrapy.corpus.dates import read_date
from keywd_scrapy.corpus.matcher import find
from keywd_scrapy.corpus.query import QueryError, QuestionError
from keywd_scrapy.questions.cells import Table
from keywd_scrapy.questions.leads import depth_for
from keywd_scrapy.questions.model import Limit, question
from keywd_scrapy.questions.node import checked_words, either
from keywd_scrapy.questions.options import Choice, Text, Texts
from keywd_scrapy.questions.periods import (
    BASELINE,
    FEW_PAGES,
    By,
    DatedBy,
    Timeline,
    named_period,
    period_label,
    period_number,
)
from keywd_scrapy.questions.rising import Stories, Story
from keywd_scrapy.questions.view import (
    Block,
    Chart,
    Column,
    Course,
    Cut,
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
_TERMS = Texts(
    "Words to follow",
    "words or quoted phrases to follow over time",
    name="term",
    argument="TERM",
    example="none; or some, parted by commas",
)
_BY = Choice(
    "Length of a period",
    "the period (default: what --at names, or the shortest with enough pages)",
    {"day": "a day", "week": "a week", "month": "a month", "year": "a year"},
    example="automatic",
)
_AT = Text(
    "A date in the period",
    "a date in the period, such as 2024-03 or 7d (default: the last with a page)",
    metavar="DATE",
    example="the latest",
)
_DATED_BY = {
    "published": "by publication date",
    "first_seen": "by when keywd first saw each page, as they have no publication date",
    "both": "by publication date, or else by when keywd first saw the page",
}
_PLURALS = {"day": "days", "week": "weeks", "month": "months", "year": "years"}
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
        now, units = pages(self.pages), Line(_PLURALS[self.by])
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
        yield from _dating(self, self.period)

    def _course(self, row: Row) -> Link:
        return Link("trends", {"term": row["term"], "by": self.by})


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

    def as_json(self) -> dict[str, Any]:
        """@private"""
        return vars(self) | {"notes": list(map(str, _dating(self, Line("The last period"))))}

    def view(self, corpus: Corpus, limit: int) -> Iterator[Block]:
        """@private"""
        yield from _dating(self, Line("The last period"))
        if not (periods := list(zip(*self.series.values(), strict=True))):
            yield Line("No page is as old as {date}.", date=self.made_with["at"])
            return
        yield Chart([_course(term, points) for term, points in self.series.items()], self.by)
        if limit and len(periods) > limit:
            shown = [points for points in periods if any(p.pages for p in points)][-limit:]
        else:
            shown = periods
        columns = {"period": Column(self.by.title()), "of": count_column("All")}
        columns |= {
            str(n): Column(term[:20], "number", ",", is_literal=True)
            for n, term in enumerate(self.series)
        }
        rows = [vars(ps[0]) | {str(n): p.pages for n, p in enumerate(ps)} for ps in shown]
        yield Listing(columns, rows, links={"period": self._stories})
        yield Cut(len(rows), len(periods), self.by)

    def _stories(self, row: Row) -> Link:
        return Link("trends", {"at": row["period"], "by": self.by})


@question("trends", rows=24, data_rows=0, spare=0)
def series(
    corpus: Corpus,
    terms: Annotated[str | Iterable[str], _TERMS],
    *,
    by: Annotated[By | None, _BY] = None,
    at: Annotated[str | date | None, _AT] = None,
    limit: Limit = 0,
) -> Series:
    """For each period, how many pages have each term in their title or text, in any inflection.

    No period between the first page and the last is skipped. They end with that of `at`, and a
    `limit` keeps so many of the last. `by` is as in `trends`.
    """
    wanted = {term: checked_words(term) for term in terms}
    timeline, last = _timeline(corpus, by, at)
    made_with = _made_with(corpus, timeline, last)
    last = min(last, max(timeline.numbers.values()))
    periods = timeline.periods[: max(0, last - min(timeline.numbers.values()) + 1)][-limit:]
    matches, found = find(corpus.positions(titles=True), list(map(either, wanted.values()))), {}
    for place, term in enumerate(wanted):
        own = Counter(timeline.period_of.get(corpus.urls[page]) for page in matches.pages(place))
        found[term] = [SeriesPoint(one, own[one], timeline.sizes[one]) for one in periods]
    unfinished = timeline.is_unfinished(last)
    return Series(found, timeline.by, timeline.dated_by, timeline.undated, unfinished, made_with)


@question("trends", rows=10, page_rows=20, data_rows=0)
def trends(
    corpus: Corpus,
    *,
    by: Annotated[By | None, _BY] = None,
    at: Annotated[str | date | None, _AT] = None,
    limit: Limit = 0,
) -> Trends:
    """The stories that rose and fell in a period, against the eight periods before it.

    The period is that of `at`, such as `2024-03`, or else the last that has a document. `by`
    defaults to what `at` names, or to the shortest period that has enough pages. A `limit` of 0
    keeps all. Raises `KeywdError` if no page has a date.
    """
    timeline, period = _timeline(corpus, by, at)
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
        made_with=_made_with(corpus, timeline, period),
    )


def _made_with(corpus: Corpus, timeline: Timeline, period: int) -> dict[str, Any]:
    own = {"by": timeline.by, "at": period_label(period, timeline.by)}
    return corpus.made_with() | own | {"fronts_left_out": corpus.fronts_left_out}


def _story_row(story: Story, step: int, titles: dict[str, str]) -> Row:
    """`step` is -1 for a story that fell, whose pages are earlier ones."""
    now, before = (len(story.pages), story.other)[::step]
    examples = {url: titles[url] or url for url in story.pages[:3]}
    shown = {"with": ", ".join(story.related[:3]), "example": examples[story.pages[0]]}
    return vars(story) | shown | {"now": now, "before": before, "examples": examples}


def _course(term: str, points: list[SeriesPoint]) -> Course:
    link = Link("kwic", {"q": term, "any_form": True, "titles": True})
    periods, counts, sizes = zip(*((p.period, p.pages, p.of) for p in points), strict=True)
    return Course(term, periods, counts, sizes, link)


def _dating(found: Trends | Series, period: str | Line) -> Iterator[Line]:
    if found.unfinished:
        yield Notice("{period} is unfinished: more pages may follow.", period=period)
    how = Line(_DATED_BY[found.dated_by])
    if found.undated:
        left_out = Line("{n} undated page|{n} undated pages", n=found.undated)
        yield Line("Counted {how}, without {pages}.", how=how, pages=left_out)
    else:
        yield Line("Counted {how}.", how=how)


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
