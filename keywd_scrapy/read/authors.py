"""A byline to the names in it."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain

from keywd_scrapy.lang.clean import clean
from keywd_scrapy.read.datelines import CHANGE, LEAD_IN, PUBLICATION
from keywd_scrapy.read.dates import find_dates
from keywd_scrapy.read.patterns import Wording

MAX_AUTHORS = 20

_MAX_BYLINE_LENGTH = 500
_MAX_NAME_WORDS = 6
_MAX_ORGANISATION_LENGTH = 150
_LEAD_IN = Wording(rf"^\W*(?:(?:{LEAD_IN}|<<author>> |<<about>> |@)\s*)+")
_BY = Wording(rf"\b(?:{LEAD_IN})")
_MAILBOX = re.compile(r"\S+@\S+ \((.+)\)")
_ADDRESS = re.compile(r"(?:https?:)?//\S+|www\.\S+|<?\S*@\S+|\([^()]*\)|（[^（）]*）|\[[^][]*\]")
_END = Wording(
    r" (?:[|·•–—-]|<<after_name>>)(?: .*|$)|(?i:<<after_byline>>).*"
    r"|[／｜].*|[|·•]\s.*|(?<![\w-])\d.*",
    0,
)
_SEPARATOR = Wording(r"[,;/、，；]|\s(?:<<and>>|&|\+)\s|<<and_unspaced>>")
_WEEKDAY = Wording(r"\b<<weekday>>,? (?:<<on_day>> )?$")
_STATION = Wording(r" (?:in|à) [A-ZÄÖÜ]\w+(?: [A-Z]\w+)?(?= <<and>> )", 0)
_PLACE_OR_PAPER = Wording("<<place_or_paper>>")
_ROLE = Wording(r"\b<<role>>s?\b")
_PARTICLE = Wording("<<name_particle>>", 0)
_DEGREE = re.compile(r"^(?:(?:Prof|Dr|Dipl|Mag|Ing|med|phil|rer|nat|jur)\.[ -]*)+")
_NOBODY = Wording("<<nobody>>")
_INVERTED = re.compile(r"([\w'-]+), ([\w-]+(?: \w\.)*)")
"""A name as in a catalogue: "Roth, Eva M."."""
_STATED_INVERTED = Wording(r"((?:<<name_particle>> )*[\w'-]+), ([\w.-]+(?: [\w.-]+){,2})", 0)
_BYLINE_MARK = Wording(r"(?-i:[;/@(|·•、，；一-鿿])| [–—-] |\.$|\b<<role>>s?\b")
_HAN_NAMES = re.compile(r"[一-鿿]{2,4}(?: [一-鿿]{2,4})+")


def author_names(bylines: Iterable[str]) -> list[str]:
    """The names in bylines such as "Von Eva Roth und Jan Beck, Berlin", each once and in order.

    Lead-ins, roles, places, dates, degrees and addresses are left out.
    """
    return _distinct(_names(clean(byline[:_MAX_BYLINE_LENGTH])) for byline in bylines)


def stated_names(values: Iterable[str]) -> list[str]:
    """The names in fields that are meant for an author, each once and in order.

    A value is one name, such as "Amt für Bau und Verkehr", unless it is plainly a byline.
    """
    return _distinct(_stated(clean(value[:_MAX_BYLINE_LENGTH])) for value in values)


def is_name(text: str) -> bool:
    """Whether words are written as a person's name is."""
    words = [word for word in text.split() if word[0].isupper() or not _PARTICLE.fullmatch(word)]
    return len(words) == 1 or (1 < len(words) <= 4 and not any(w[0].islower() for w in words))


def _distinct(bylines: Iterable[list[str]]) -> list[str]:
    names: dict[str, str] = {}
    for name in chain.from_iterable(bylines):
        names.setdefault(name.casefold(), name)
        if len(names) == MAX_AUTHORS:
            break
    return list(names.values())


def _stated(value: str) -> list[str]:
    inverted = [_STATED_INVERTED.fullmatch(entry.strip()) for entry in value.split(";")]
    if all(entry and is_name(entry[2]) and entry[2].istitle() for entry in inverted):
        return [f"{entry[2]} {entry[1]}" for entry in inverted if entry]
    names = _names(value)
    if not names or names == [value] or len(value) > _MAX_ORGANISATION_LENGTH:
        return names
    parts = [part.strip() for part in _SEPARATOR.pattern.split(value)]
    is_list = len(parts) > 1 and all(" " in part and is_name(part) for part in parts)
    has_apposition = " " in names[0] and value.startswith(f"{names[0]},")
    has_lead_in = not value.startswith(names[0])
    is_byline = is_list or has_apposition or has_lead_in or _BYLINE_MARK.search(value)
    return names if is_byline or find_dates(value) else [value]


@lru_cache(maxsize=64)  # A byline is found in several ways.
def _names(byline: str) -> list[str]:
    if mailbox := _MAILBOX.fullmatch(byline):
        byline = mailbox[1]
    byline = _STATION.pattern.sub("", clean(_ADDRESS.sub(" ", _without_dates(byline))))
    byline = _END.pattern.sub("", _LEAD_IN.pattern.sub("", byline)).strip()
    entries = [_INVERTED.fullmatch(entry.strip()) for entry in byline.split(";")]
    if all(entry and entry[0].istitle() for entry in entries):
        return [f"{entry[2]} {entry[1]}" for entry in entries if entry]
    parts = [_name(part, n == 0) for n, part in enumerate(_SEPARATOR.pattern.split(byline))]
    names = [name for name in parts if name]
    if _HAN_NAMES.fullmatch(" ".join(names)):
        return " ".join(names).split()
    # A single word after a full name is a place, a paper or an agency.
    return [name for name in names if " " in name] if names and " " in names[0] else names


def _without_dates(byline: str) -> str:
    """What stands before a byline's date, or after it if that is nothing but the date's label."""
    while dates := find_dates(byline):
        date = dates[0]
        before = _without_weekday(byline[: date.start])
        is_label = PUBLICATION.search(before) or CHANGE.search(before)
        if before.strip() and (not is_label or len(before.split()) > 3 or _BY.search(before)):
            return before
        byline = byline[date.end :].lstrip(" ,/|·•–—-")
    return byline


def _without_weekday(text: str) -> str:
    """After a single name it is a surname: Klaus Freitag, 5. März 2024."""
    rest = _WEEKDAY.pattern.sub("", text)
    name = _LEAD_IN.pattern.sub("", rest).strip()
    return text if name.isalpha() and name.istitle() else rest


def _name(part: str, is_first: bool) -> str:
    """The name in one part of a byline, or nothing."""
    part = _LEAD_IN.pattern.sub("", part) if ":" in part else part
    if not is_first and _PLACE_OR_PAPER.search(part.strip()):
        return ""
    if role := _ROLE.search(part):
        before, after = part[: role.start()], part[role.end() :]
        if len(after.split()) >= 2 and is_first:
            part = after
        else:
            part = " ".join(before.split()[:2]) if is_first and len(before.split()) >= 2 else ""
    name = _DEGREE.sub("", part.strip(" :*\"'„“”«»<>|·•–—-@©）"))
    if name.endswith(".") and len(name.rpartition(" ")[2]) > 4:
        name = name[:-1]
    is_name = len(name) > 1 and name[0].isalpha() and len(name.split()) <= _MAX_NAME_WORDS
    is_label = _NOBODY.fullmatch(name) or PUBLICATION.match(name)
    return name if is_name and len(name) <= 80 and not is_label else ""
