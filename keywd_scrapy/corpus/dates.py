"""Dates and times as a user types them, in filters and in options such as `--since`."""

import re
from datetime import UTC, date, datetime, time, timedelta

_FORMS = "a date is 2024, 2024-03, 2024-03-05, 5.3.2024, or 7d for seven days ago"
_DATES = (
    re.compile(r"(?P<year>\d{4})(?:[-/](?P<month>\d\d?)(?:[-/](?P<day>\d\d?))?)?"),
    re.compile(r"(?:(?P<day>\d\d?)\.)?(?P<month>\d\d?)\.(?P<year>\d{4})"),
)
_WEEK = re.compile(r"\d{4}-W\d\d")
_TIME = re.compile(r"\d+H|\d{4}-\d\d-\d\d[T ]\d\d:\d\d\S*")


def read_moment(text: str, now: datetime | None = None) -> datetime:
    """The moment meant by `24h` or `7d` (so long ago), an ISO time, or the start of a date.

    It has a time zone: this machine's, unless the text names another. Raises `ValueError`,
    whose message lists the forms of a date.
    """
    text, now = text.strip().upper(), now or datetime.now(UTC).astimezone()
    try:
        if ago := re.fullmatch(r"(\d+)([HD])", text):
            hours = int(ago[1]) * (24 if ago[2] == "D" else 1)
            return (now - timedelta(hours=hours)).replace(microsecond=0)
        if not has_time(text):
            return datetime.combine(read_date(text), time()).astimezone()
        moment = datetime.fromisoformat(text)
        return moment if moment.tzinfo else moment.astimezone()
    except (ValueError, OverflowError):
        raise ValueError(_FORMS) from None


def has_time(text: str) -> bool:
    """Whether a text names a time of day, as `24h` and `2024-03-05T14:30` do."""
    return bool(_TIME.fullmatch(text.strip().upper()))


def read_date(text: str, today: date | None = None) -> date:
    """The first day of `2024`, `2024-03`, `2024-W10`, `2024-03-05`, `5.3.2024` or `7d` (days ago).

    Raises `ValueError`, whose message lists these forms.
    """
    return read_period(text, today)[1]


def read_period(text: str, today: date | None = None) -> tuple[str, date, date]:
    """Like `read_date`: the year, month, week or day as ISO spells it, its first and last day."""
    text = text.strip().upper()
    try:
        if days := re.fullmatch(r"(\d+)D", text):
            day = (today or date.today()) - timedelta(int(days[1]))
            return day.isoformat(), day, day
        if _WEEK.fullmatch(text):
            return text, date.fromisoformat(f"{text}-1"), date.fromisoformat(f"{text}-7")
        for pattern in _DATES:
            if found := pattern.fullmatch(text):
                return _period(int(found["year"]), found["month"], found["day"])
    except (ValueError, OverflowError):
        pass
    raise ValueError(_FORMS)


def first_day(published: str | None) -> str | None:
    """The ISO day that a stored date counts as: its own, or the first of its month or year."""
    return published and (published[:10] + "-01-01"[max(0, len(published) - 4) :])


def _period(year: int, month: str | None, day: str | None) -> tuple[str, date, date]:
    first = date(year, int(month or 1), int(day or 1))
    if day:
        return first.isoformat(), first, first
    if month:
        following = (first + timedelta(31)).replace(day=1)
        return first.isoformat()[:7], first, following - timedelta(1)
    return first.isoformat()[:4], first, date(year, 12, 31)
