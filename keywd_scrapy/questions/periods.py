"""Days, weeks, months and years, and which of them each page belongs to."""

from collections import Counter
from collections.abc import Sequence
from datetime import UTC, date, datetime
from functools import cached_property
from typing import Literal

from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.corpus.dates import first_day
from keywd_scrapy.corpus.query import QuestionError

By = Literal["day", "week", "month", "year"]
DatedBy = Literal["published", "first_seen", "both"]

BASELINE = 8
"""A period is held against so many before it."""
FEW_PAGES = 5
"""With fewer, a period or its baseline is too thin to go by."""
MAX_PERIODS = 20_000


def period_number(day: date, by: By) -> int:
    """The period that has a day. The next one has the next number. Weeks begin on Monday."""
    if by in ("day", "week"):
        return (day.toordinal() - 1) // (7 if by == "week" else 1)
    return day.year * 12 + day.month - 1 if by == "month" else day.year


def period_start(number: int, by: By) -> date:
    """A period's first day."""
    if by in ("day", "week"):
        return date.fromordinal(number * (7 if by == "week" else 1) + 1)
    return date(number // 12, number % 12 + 1, 1) if by == "month" else date(number, 1, 1)


def period_label(number: int, by: By) -> str:
    """`2024-03-05`, `2024-W10`, `2024-03` or `2024`."""
    start = period_start(number, by)
    if by == "week":
        return "{:04}-W{:02}".format(*start.isocalendar())
    return start.isoformat()[: {"day": 10, "month": 7, "year": 4}[by]]


class Timeline:
    """A corpus's pages by period. Without `by`, the shortest period that holds enough of them.

    A page counts on the day it was published, or else on the day keywd first saw it. Where most
    pages have a date, the undated ones of the first day are left out: they were there before.
    Where there are articles, a front belongs to no period.
    """

    def __init__(self, corpus: Corpus, by: By | None = None, at: date | None = None) -> None:
        fetched = max(filter(None, corpus.whole.column("fetched").values()), default=None)
        self._last_fetched = utc_day(fetched) if fetched else date.today()
        corpus = corpus.articles
        published, seen = _published(corpus), _first_seen(corpus)
        self.days = {
            url: published.get(url) or seen[url]
            for url in corpus.urls
            if url in published or url in seen
        }
        """The day of each page that has one."""
        self.undated = len(corpus) - len(self.days)
        self.first_seen = len(self.days) - len(published)
        """How many pages count on the day that keywd first saw them."""
        self.dated_by: DatedBy = "both" if published else "first_seen"
        if published and not self.first_seen:
            self.dated_by = "published"
        self.by: By = by or self._fitting(at, _choices(corpus))
        self.numbers = {url: period_number(day, self.by) for url, day in self.days.items()}
        """The `period_number` of each page that has a day."""

    @cached_property
    def periods(self) -> list[str]:
        """Each label from the first page's to the last's. Raises `KeywdError` past the limit."""
        numbers = self.numbers.values()
        span = range(min(numbers, default=0), max(numbers, default=-1) + 1)
        if len(span) > MAX_PERIODS:
            raise QuestionError(
                "the pages span more than {most} periods; choose longer ones, or select by date",
                most=MAX_PERIODS,
            )
        return [period_label(number, self.by) for number in span]

    @cached_property
    def period_of(self) -> dict[str, str]:
        """The label of each page's period."""
        labels = {number: period_label(number, self.by) for number in set(self.numbers.values())}
        return {url: labels[number] for url, number in self.numbers.items()}

    @cached_property
    def sizes(self) -> Counter[str]:
        """How many pages each period has, by its label."""
        return Counter(self.period_of.values())

    def is_unfinished(self, period: int) -> bool:
        """Whether a period was not over when the last page was fetched."""
        return period >= period_number(self._last_fetched, self.by)

    def _fitting(self, at: date | None, choices: Sequence[By]) -> By:
        at = at or max(self.days.values(), default=date.min)
        days, earlier = Counter(self.days.values()), dict[By, int]()
        for by in choices:
            now = period_number(at, by)
            earlier[by] = sum(
                pages for day, pages in days.items() if 0 < now - period_number(day, by) <= BASELINE
            )
        most = max(earlier.values())
        return next((by for by in choices if earlier[by] >= FEW_PAGES * BASELINE), None) or next(
            by for by in choices if 2 * earlier[by] >= most
        )


def _choices(corpus: Corpus) -> Sequence[By]:
    """The periods that are no shorter than what most dates name, shortest first."""
    stated = corpus.column("published").values()
    lengths = Counter(min(len(day or "2024-03-05"), 10) for day in stated)
    choices: tuple[By, ...] = ("week", "month", "year")
    return choices[sum(2 * n > len(stated) for n in (lengths[4], lengths[4] + lengths[7])) :]


def _published(corpus: Corpus) -> dict[str, date]:
    days = ((url, first_day(stated)) for url, stated in corpus.column("published").items())
    return {url: date.fromisoformat(day) for url, day in days if day}


def _first_seen(corpus: Corpus) -> dict[str, date]:
    """The day for each undated page that counts by it. The whole corpus decides which do."""
    published, times = map(corpus.whole.articles.column, ("published", "first_seen"))
    undated = [url for url, stated in published.items() if not stated and times[url]]
    days = {url: utc_day(times[url]) for url in undated}
    if not days or 2 * len(undated) > len(published):
        return days
    opening = utc_day(min(filter(None, times.values())))
    return {url: day for url, day in days.items() if day > opening}


def utc_day(unix_time: float) -> date:
    """The day of a moment, in UTC."""
    return datetime.fromtimestamp(unix_time, UTC).date()
