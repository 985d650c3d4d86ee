"""Lines that say when a text was written or changed, unlike those that tell of an event."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from keywd_scrapy.read.dates import find_dates

CHANGE = re.compile(
    r"aktualisier|geändert|änderung|bearbeitet|überarbeitet|\bstand\b|update|modifi|edited|revised"
    r"|reviewed|mise? à jour|\bmàj|更新|修改",
    re.IGNORECASE,
)
PUBLICATION = re.compile(
    r"veröffentlich|erstellt|erschienen|geschrieben|verfasst|publiziert|gepostet|eingestellt"
    r"|(?:mitteilung|meldung|information|artikel|beitrag|ausgabe) vom|^datum|publish|posted|written"
    r"|created|^date\b|publié|posté|mis en ligne|发布|发表|^时间|日期|来源",
    re.IGNORECASE,
)
APPOINTMENT = re.compile(
    r"\b(?:ab|bis|seit|zum|termine?|wann|beginn|einlass|frist|heute ist|when|until|since|deadline"
    r"|today is|jusqu|depuis|geboren|born|version|limite|registriert|joined)\b"
    r"|(?:frist|schluss|sitzung|veranstaltung|abgabe|meeting|event|réunion|séance) ?:|今天|截止",
    re.IGNORECASE,
)
_EVENT = re.compile(r"\w (?:am|on|le) (?:\w+,? )?$")
_BYLINE = re.compile(r"\b(?i:von|by|par|auth?or\w*:?) [A-ZÄÖÜÉ]|[|·•]| / |作者|记者")
_PLACE = re.compile(r"[^\W\d][\w ./-]{2,30}[,(] ?(?:den |le |am )?")


class Stamp(NamedTuple):
    """The date of a text's publication, or of a change to it, in ISO 8601."""

    date: str
    is_change: bool = False


def stamps_in(line: str, month_first: bool = False, *, is_marked: bool = False) -> Iterator[Stamp]:
    """The dates of a date line, and of no other. `is_marked` says that markup calls it one."""
    found = list(find_dates(line, month_first=month_first))
    rest = len(line) - sum(date.end - date.start for date in found)
    is_sentence = line.endswith((".", "!", "?", "。")) and rest > 25
    start = 0
    for date in found:
        before, start = line[start : date.start], date.end
        if APPOINTMENT.search(before[-20:]):
            return
        is_change = bool(CHANGE.search(before[-35:]))
        is_labelled = len(before) < 60 and (is_change or PUBLICATION.search(before))
        is_bare = rest < 120 if _BYLINE.search(line) else rest < 40 and not _EVENT.search(before)
        if is_marked or is_labelled or (is_bare and not is_sentence):
            yield Stamp(date.iso, is_change)


def is_signed(line: str) -> bool:
    """Whether a line has the words of a date line or byline, and not just a date."""
    return "(" in line or any(words.search(line) for words in (CHANGE, PUBLICATION, _BYLINE))


def opening_stamp(text: str, month_first: bool = False) -> Iterator[Stamp]:
    """The date that a report opens with: "Erlenfurt, 5. März 2024 – Der Rat hat"."""
    for date in islice(find_dates(text, month_first=month_first), 1):
        before, after = text[: date.start], text[date.end :].lstrip()
        if (not before or _PLACE.fullmatch(before)) and after.startswith(tuple("–—.)-")):
            yield Stamp(date.iso)
