"""What trends and series share: the period that is asked for, and what is said of it."""

from collections.abc import Iterator
from datetime import date
from typing import Annotated, Any

from keywd_scrapy.corpus.corpus import Corpus, require_documents
from keywd_scrapy.corpus.dates import read_period
from keywd_scrapy.corpus.query import QueryError, QuestionError
from keywd_scrapy.questions.options import Choice, FreeText
from keywd_scrapy.questions.periods import By, DatedBy, Timeline, period_label, period_number
from keywd_scrapy.questions.view import Line, Notice

_BY = Choice(
    "Length of a period",
    "the period (default: what --at names, or the shortest with enough pages)",
    {"day": "a day", "week": "a week", "month": "a month", "year": "a year"},
    example="automatic",
)
_AT = FreeText(
    "A date in the period",
    "a date in the period, such as 2024-03 or 7d (default: the last with a page)",
    metavar="DATE",
    example="the latest",
)
_NAMED_BY_LENGTH: dict[int, By] = {
    len("2024"): "year",
    len("2024-03"): "month",
    len("2024-W10"): "week",
}
_DATED_BY = {
    "published": "by publication date",
    "first_seen": "by when keywd first saw each page, as they have no publication date",
    "both": "by publication date, or else by when keywd first saw the page",
}

PeriodUnit = Annotated[By | None, _BY]
At = Annotated[str | date | None, _AT]


def dating(dated_by: DatedBy, undated: int, unfinished: bool, period: str | Line) -> Iterator[Line]:
    """How the pages were dated, and whether the last period is over."""
    if unfinished:
        yield Notice("{period} is unfinished: more pages may follow.", period=period)
    how = Line(_DATED_BY[dated_by])
    if undated:
        left_out = Line("{n} undated page|{n} undated pages", n=undated)
        yield Line("Counted {how}, without {pages}.", how=how, pages=left_out)
    else:
        yield Line("Counted {how}.", how=how)


def timeline_at(corpus: Corpus, by: By | None, at: str | date | None) -> tuple[Timeline, int]:
    """The pages by period, and the period that is asked for."""
    require_documents(corpus)
    if isinstance(at, str):
        try:
            period, at, _ = read_period(at)
        except ValueError as error:
            raise QueryError(f"cannot read {{part}}: {error}", part=at) from None
        by = by or _NAMED_BY_LENGTH.get(len(period))
    timeline = Timeline(corpus, by, at)
    if not timeline.numbers:
        raise QuestionError("none of these pages has a date, so they have no trends")
    return timeline, period_number(at, timeline.by) if at else max(timeline.numbers.values())


def made_for(corpus: Corpus, timeline: Timeline, period: int) -> dict[str, Any]:
    """The `made_with` of an answer for a period."""
    own = {"by": timeline.by, "at": period_label(period, timeline.by)}
    return corpus.made_with() | own | {"fronts_left_out": corpus.fronts_left_out}
