"""Dates as people and programs write them, to ISO 8601.

A result is as exact as its source: `2024`, `2024-03`, `2024-03-05`, `2024-03-05T10:00` or
`2024-03-05T10:00:00+01:00`. Nothing is ever taken from the clock.
"""

import re
from contextlib import suppress
from datetime import UTC, date, datetime
from functools import lru_cache
from typing import NamedTuple

from keywd_scrapy.read.patterns import Wording, months

_MAX_LENGTH = 200
_ZONES = {
    **dict.fromkeys(("ut", "utc", "gmt"), 0),
    "cet": 1,
    "mez": 1,
    "bst": 1,
    "cest": 2,
    "mesz": 2,
    "edt": -4,
    "est": -5,
    "cdt": -5,
    "cst": -6,
    "mdt": -6,
    "mst": -7,
    "pdt": -7,
    "pst": -8,
}
_CHINESE_DIGITS = str.maketrans("〇○零一二三四五六七八九", "000123456789")

_MONTH = r"(?P<m><<month>>)(?![a-zäé])\.?"
_DAY = r"(?P<d>\d\d?)(?:\.|<<ordinal>>)?"
_DIGIT = "[〇○零一二三四五六七八九]"
_NUMERAL = "[一二三四五六七八九十]{1,3}"
# Each form follows a pattern that is quick to look for, and that all its dates hold.
_FORMS = (
    (r"[-/.]\d", r"(?P<y>\d{4})(?P<s>[-/.])(?P<m>\d\d?)(?P=s)(?P<d>\d\d?)(?!\d|\.\d)"),
    (r"\. ?\d\d?\.", r"(?P<d>\d\d?)\. ?(?P<m>\d\d?)\. ?(?P<y>\d{4})(?!\d)"),
    (r"\.\d\d\.\d\d\b", r"(?P<d>\d\d)\.(?P<m>\d\d)\.(?P<y>\d\d)(?![\d:]|\.\d)"),
    (
        r"[./]\d\d?[./]\d\d\b",
        r"(?:: |\b<<on_day>> )"  # Only a label tells it from a version or a ratio.
        r"(?P<d>\d\d?)(?:\.|(?P<either>/))(?P<m>\d\d?)(?(either)/|\.)(?P<y>\d\d)(?![\d:]|[./]\d)",
    ),
    (r"[-/]\d{4}", r"(?P<d>\d\d?)(?P<either>[-/])(?P<m>\d\d?)(?P=either)(?P<y>\d{4})(?!\d)"),
    (r"\d\d\d\d", rf"{_DAY}[ -]?(?:of )?{_MONTH},?[ -]?(?P<y>\d{{4}})(?!\d)"),
    (r"\d\w*[ ,.]{1,3}\d{4}", rf"(?<![a-z]){_MONTH} ?{_DAY}(?:, ?| )(?P<y>\d{{4}})(?!\d)"),
    ("年", r"(?P<y>\d{4}) ?年 ?(?P<m>\d\d?) ?月 ?(?P<d>\d\d?) ?[日号]?"),
    ("年", rf"(?P<y>{_DIGIT}{{4}})年(?P<m>{_NUMERAL})月(?P<d>{_NUMERAL})[日号]"),
)
# These are dates only where one is expected: in a text they are as likely any other number.
_WHOLE_FORMS = (
    r"(?:d:)?(?P<y>\d{4})(?P<m>\d\d)(?P<d>\d\d)"
    r"(?:t?(?P<H>\d\d)(?P<M>\d\d)(?P<S>\d\d)?(?P<zone>z|[+-]\d\d(?:[:']?\d\d)?)?[0']*)?",
    r"(?P<d>\d\d?)\.(?P<m>\d\d?)\.(?P<y>\d\d)",
    r"(?P<d>\d\d?)(?P<either>/)(?P<m>\d\d?)/(?P<y>\d\d)",
    r"(?:d:)?(?P<y>[12]\d{3})(?:[-/](?P<m>\d\d?))?",
    r"(?P<y>\d{4}) ?年(?: ?(?P<m>\d\d?) ?月)?",
    r"(?P<m>\d\d?)[./](?P<y>\d{4})",
    rf"{_MONTH},? (?P<y>\d{{4}})",
    rf"(?:[a-z]+,? )?(?P<d>\d\d?)[ -]{_MONTH}[ -](?P<y>\d\d)(?P<rest> \d\d?:.*)?",
    rf"[a-z]+ {_MONTH} (?P<d>\d\d?)(?P<rest> \d\d:\d\d:\d\d(?: \S+)?) (?P<y>\d{{4}})",
)
_IN_TEXT = [(re.compile(cue), Wording(rf"(?<!\d)(?<!\d\.){form}")) for cue, form in _FORMS]
_ISO = re.compile(r"[12]\d{3}-\d\d-\d\d(?:T\d\d:\d\d:\d\d(?:Z|\+0\d:00|-0[1-9]:00))?", re.ASCII)
_WHOLE = list(map(Wording, _WHOLE_FORMS))
_CUE = re.compile(r"[\d年](?:\d\d\d|[./]\d\d?[./]\d|(?<=年))")
_TIME = Wording(
    r"(?:t|[ ,|·•–-]{0,3}(?:(?:<<at_time>>|@) )?)(?P<half>[上下]午 ?)?"
    r"(?P<H>\d\d?)(?::| ?h ?|时|\.(?=\d\d <<o_clock>>))(?P<M>\d\d)"
    r"(?::(?P<S>\d\d)(?:[.,]\d+)?)?(?!\d)"
    r"(?: ?(?P<meridiem>[ap])\.?m\b\.?)?(?: <<o_clock>>)?"
    r"(?: ?(?P<from_utc>\(?(?:gmt|utc) ?)?"
    r"(?P<zone>z\b|(?<=[\d tc])[+-]\d(?(from_utc)\d?|\d)(?::?\d\d)?\b(?![:.]\d| <<o_clock>>))"
    rf"| ?(?P<name>{'|'.join(_ZONES)})\b)?"
)
_UNIX_TIME = re.compile(r"(\d{9,10})(?:\d{3}|\.\d+)?")

_PLACEHOLDERS = ("1970-01-01", "1969-12-31", "1900-01-01", "1899-12-3")


class FoundDate(NamedTuple):
    """A date in ISO 8601, and the span of the text that says it."""

    iso: str
    start: int
    end: int


def parse_date(value: str, *, month_first: bool = False) -> str | None:
    """The date that a field holds, in ISO 8601. None if it holds none, or no such day exists.

    It takes ISO 8601, RFC 2822, `5.3.2024`, German, English, French and Chinese wording, a PDF's
    dates and Unix time. `3/5/2024` is in May, unless `month_first`.
    """
    value = " ".join(value[:_MAX_LENGTH].split())
    if _ISO.fullmatch(value):  # Most are.
        with suppress(ValueError):
            datetime.fromisoformat(value)
            return value
    for form in _WHOLE:
        if (match := form.fullmatch(value)) and (day := _day(match, month_first)):
            parts = match.groupdict()
            clock = match if parts.get("H") else _TIME.match(parts.get("rest") or "")
            return day + _time(clock)
    if match := _UNIX_TIME.fullmatch(value):
        return datetime.fromtimestamp(int(match[1]), UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    return next((found.iso for found in find_dates(value, month_first=month_first)), None)


def find_dates(text: str, *, month_first: bool = False) -> tuple[FoundDate, ...]:
    """The dates in a line of text that name their day, in order, each with its time of day."""
    return _find_dates(text, month_first) if may_hold_date(text) else ()


@lru_cache(maxsize=64)  # A page's date line is asked about several times.
def _find_dates(text: str, month_first: bool) -> tuple[FoundDate, ...]:
    found: list[FoundDate] = []
    forms = (form.pattern for cue, form in _IN_TEXT if cue.search(text))
    for match in sorted((m for form in forms for m in form.finditer(text)), key=_start):
        if (not found or _start(match) >= found[-1].end) and (day := _day(match, month_first)):
            clock = _TIME.pattern.match(text, match.end())
            found.append(FoundDate(day + _time(clock), _start(match), (clock or match).end()))
    return tuple(found)


def _start(match: re.Match[str]) -> int:
    return min(map(match.start, "ymd"))


def may_hold_date(text: str) -> bool:
    """A quick test that every text passes in which `find_dates` finds something."""
    return bool(_CUE.search(text))


def is_placeholder(iso: str) -> bool:
    """Whether it is what programs write for a date that they don't have."""
    return iso.startswith(_PLACEHOLDERS)


def first_moment(iso: str) -> datetime:
    """When a date that `parse_date` has given begins. Without a zone it is taken as UTC."""
    moment = datetime.fromisoformat(iso + "-01-01"[len(iso) - 4 :])
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def _day(match: re.Match[str], month_first: bool) -> str | None:
    parts = match.groupdict()
    year = int(parts["y"].translate(_CHINESE_DIGITS))
    if len(parts["y"]) == 2:
        year += 2000 if year < 70 else 1900
    try:
        numbers = [_number(parts[name]) for name in "md" if parts.get(name)]
        if parts.get("either") and (numbers[0] > 12 or (month_first and numbers[1] <= 12)):
            numbers.reverse()
        day = date(year, *[*numbers, 1, 1][:2])
    except ValueError:
        return None
    return day.isoformat()[: 4 + 3 * len(numbers)] if 1000 <= year < 3000 else None


def _number(written: str) -> int:
    """Digits, a month's name, or a Chinese numeral below a hundred."""
    tens, ten, ones = written.translate(_CHINESE_DIGITS).partition("十")
    if ten:
        return 10 * int(tens or 1) + int(ones or 0)
    return months().get(written.lower()) or int(tens)


def _time(match: re.Match[str] | None) -> str:
    """What follows the day in ISO 8601. Nothing if there is no such time."""
    if not match:
        return ""
    parts = match.groupdict("")
    hour, minute, second = (int(parts[name] or 0) for name in "HMS")
    if half := parts.get("meridiem", "").lower() or parts.get("half", "")[:1]:
        hour = hour % 12 + 12 * (half in "p下") if hour <= 12 else hour
    if hour > 23 or minute > 59 or second > 59:
        return ""
    seconds = f":{second:02}" if parts["S"] else ""
    return f"T{hour:02}:{minute:02}{seconds}{_zone(parts['zone'], parts.get('name', ''))}"


def _zone(offset: str, name: str) -> str:
    if name:
        return f"{_ZONES.get(name.casefold(), 0):+03}:00"
    if len(offset) < 2:
        return offset.upper()
    digits = re.sub(r"\D", "", offset)
    hours, minutes = divmod(int(digits), 100) if len(digits) > 2 else (int(digits), 0)
    sign = offset[0] if hours or minutes else "+"
    return f"{sign}{hours:02}:{minutes:02}" if hours <= 14 and minutes < 60 else ""
