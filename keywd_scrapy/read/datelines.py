"""Lines that say who wrote a text, and when it was written or changed, and not of an event."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from keywd_scrapy.read.dates import find_dates
from keywd_scrapy.read.patterns import Wording

LEAD_IN = r"(?:<<before_by>> )?<<by>>\b:?|<<author>> ?:|<<lead_in>>"
"""The template of a `Wording` for the words that announce an author."""
SENTENCE_ENDS = (".", "!", "?", "。")
CHANGE = Wording("<<changed>>")
PUBLICATION = Wording("<<published>>")
APPOINTMENT = Wording("<<appointment>>")

_MAX_LENGTH = 100
_EVENT = Wording(r"\w <<on_day>> (?:\w+,? )?$")
_SIGNED = Wording(rf"\b(?:{LEAD_IN}|<<author>>)(?-i: [A-ZÄÖÜÉ]| ?[^\x00-\xff])|[|·•]| / ")
_BYLINE = Wording(r"(?:<<by>>|<<author>>:|<<lead_in>>)(?: (?:<<and>>|(?-i:[A-ZÄÖÜÉ])\S*)){2,6}")
_PLACE = Wording(r"[^\W\d][\w ./-]{2,30}[,(] ?(?:<<on_day>> )?")
_TIMES = Wording(r"\b(?:<<moment>>|<<counter>>|(?=\w+\.?,? \d{4})<<month>>\.?,? \d{4})", 0)
_MAY_HOLD_TIME = re.compile(r"\d| eine[mr] ")
_LABEL = Wording(r"\W*(?:\w+ )?\w*?(?:<<published>>|<<changed>>)", 0)
_HOURS = Wording("<<appointment>>|<<opening_hours>>", 0)


class Stamp(NamedTuple):
    """The date of a text's publication, or of a change to it, in ISO 8601."""

    date: str
    is_change: bool = False


def stamps_in(line: str, month_first: bool = False, *, is_marked: bool = False) -> Iterator[Stamp]:
    """The dates of a date line, and of no other. `is_marked` says that markup calls it one."""
    found = find_dates(line, month_first=month_first)
    rest = len(line) - sum(date.end - date.start for date in found)
    is_sentence = line.endswith(SENTENCE_ENDS) and rest > 25
    start = 0
    for date in found:
        before, start = line[start : date.start], date.end
        if APPOINTMENT.search(before[-20:]):
            return
        is_change = bool(CHANGE.search(before[-45:]))
        is_labelled = (len(before) < 60 or _SIGNED.search(before[-30:])) and (
            is_change or PUBLICATION.search(before)
        )
        if is_marked or is_labelled or (not is_sentence and _is_bare(line, before, rest)):
            yield Stamp(date.iso, is_change)


def is_signed(line: str) -> bool:
    """Whether a line has the words of a date line or byline, and not just a date."""
    return "(" in line or any(words.search(line) for words in (CHANGE, PUBLICATION, _SIGNED))


def opening_stamp(text: str, month_first: bool = False) -> Iterator[Stamp]:
    """The date that a report opens with: "Erlenfurt, 5. März 2024 – Der Rat hat"."""
    for date in find_dates(text, month_first=month_first)[:1]:
        before, after = text[: date.start], text[date.end :].lstrip()
        is_set_off = after.startswith(tuple("–—.)-")) or (not before and after[:1] in "„“»:|")
        if is_set_off and (not before or _PLACE.fullmatch(before)):
            yield Stamp(date.iso)


def is_dateline(line: str) -> bool:
    """Whether a line only says who wrote a text, or when, or how often it was read."""
    if " · " in line:  # A single word beside it is a file's name, a section or a button.
        line = " · ".join(part for part in line.split(" · ") if " " in part or part[:1].isdigit())
    if len(line) > _MAX_LENGTH:
        return False
    is_sentence, low = line.endswith((*SENTENCE_ENDS, ":")), line.lower()
    rest = (
        _TIMES.pattern.sub("", without_dates(line).lower()) if _MAY_HOLD_TIME.search(low) else low
    )
    if rest == low:
        return not is_sentence and bool(_BYLINE.fullmatch(line))
    if _LABEL.match(low) or _BYLINE.match(line):
        return len(rest) < 45 or not is_sentence
    is_bare = len(rest) < 5 or (len(rest) < 25 and not is_sentence and ": " not in rest)
    return is_bare and not _HOURS.search(low)


def without_dates(line: str) -> str:
    """A line without the dates that `find_dates` finds in it."""
    for date in reversed(find_dates(line, month_first=False)):
        line = line[: date.start] + line[date.end :]
    return line


def _is_bare(line: str, before: str, rest: int) -> bool:
    """Whether a date needs no label, with `rest` other characters in its line."""
    return rest < 120 and bool(_SIGNED.search(line) or (rest < 40 and not _EVENT.search(before)))
