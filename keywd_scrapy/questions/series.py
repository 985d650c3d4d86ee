"""The course of given terms over time."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Annotated, Any

from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.corpus.matcher import find
from keywd_scrapy.questions.cells import Table
from keywd_scrapy.questions.dating import At, PeriodUnit, dating, made_for, timeline_at
from keywd_scrapy.questions.model import Limit, question
from keywd_scrapy.questions.node import checked_words, either
from keywd_scrapy.questions.options import TextList
from keywd_scrapy.questions.periods import By, DatedBy
from keywd_scrapy.questions.view import (
    Block,
    Chart,
    Column,
    Course,
    Cut,
    Line,
    Link,
    Listing,
    Row,
    count_column,
)

_TERMS = TextList(
    "Words to follow",
    "words or quoted phrases to follow over time",
    name="term",
    argument="TERM",
    example="none; or some, parted by commas",
)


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
        return vars(self) | {"notes": list(map(str, self._notes()))}

    def view(self, corpus: Corpus, limit: int) -> Iterator[Block]:
        """@private"""
        yield from self._notes()
        if not (periods := list(zip(*self.series.values(), strict=True))):
            yield Line("No page is as old as {date}.", date=self.made_with["at"])
            return
        yield Chart([_course(term, points) for term, points in self.series.items()], self.by)
        is_whole = not limit or len(periods) <= limit
        shown = [points for points in periods if is_whole or any(p.pages for p in points)][-limit:]
        columns = {"period": Column(self.by.title()), "of": count_column("All")}
        columns |= {
            str(n): Column(term[:20], "number", ",", is_literal=True)
            for n, term in enumerate(self.series)
        }
        rows = [vars(ps[0]) | {str(n): p.pages for n, p in enumerate(ps)} for ps in shown]
        yield Listing(columns, rows, links={"period": self._stories})
        yield Cut(len(rows), len(periods), self.by)

    def _notes(self) -> Iterator[Line]:
        return dating(self.dated_by, self.undated, self.unfinished, Line("The last period"))

    def _stories(self, row: Row) -> Link:
        return Link("trends", {"at": row["period"], "by": self.by})


@question("trends", rows=24, data_rows=0, spare=0)
def series(
    corpus: Corpus,
    terms: Annotated[str | Iterable[str], _TERMS],
    *,
    by: PeriodUnit = None,
    at: At = None,
    limit: Limit = 0,
) -> Series:
    """For each period, how many pages have each term in their title or text, in any inflection.

    No period between the first page and the last is skipped. They end with that of `at`, and a
    `limit` keeps so many of the last. `by` is as in `trends`.
    """
    wanted = {term: checked_words(term) for term in terms}
    timeline, last = timeline_at(corpus, by, at)
    made_with = made_for(corpus, timeline, last)
    last = min(last, max(timeline.numbers.values()))
    periods = timeline.periods[: max(0, last - min(timeline.numbers.values()) + 1)][-limit:]
    matches, found = find(corpus.positions(titles=True), list(map(either, wanted.values()))), {}
    for place, term in enumerate(wanted):
        own = Counter(timeline.period_of.get(corpus.urls[page]) for page in matches.pages(place))
        found[term] = [SeriesPoint(one, own[one], timeline.sizes[one]) for one in periods]
    unfinished = timeline.is_unfinished(last)
    return Series(found, timeline.by, timeline.dated_by, timeline.undated, unfinished, made_with)


def _course(term: str, points: list[SeriesPoint]) -> Course:
    link = Link("kwic", {"q": term, "any_form": True, "titles": True})
    periods, counts, sizes = zip(*((p.period, p.pages, p.of) for p in points), strict=True)
    return Course(term, periods, counts, sizes, link)
