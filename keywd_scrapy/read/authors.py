"""A byline to the names in it."""

import re
from collections.abc import Iterable

from keywd_scrapy.lang.clean import clean
from keywd_scrapy.read.datelines import CHANGE, PUBLICATION
from keywd_scrapy.read.dates import find_dates

MAX_AUTHORS = 20

_MAX_BYLINE_LENGTH = 500
_MAX_NAME_WORDS = 6
LEAD_IN = (
    r"(?:(?:ein(?:e)? \w+|\w*(?:beitrag|artikel|kommentar|bericht|interview|text|kolumne|analyse)"
    r"|geschrieben|verfasst|erstellt|veröffentlicht|gepostet|publiziert|eingestellt"
    r"|written|posted|published|reported|reporting|words|story|analysis|review|article"
    r"|(?:article )?(?:écrit|publié|rédigé)|posté|propos recueillis) )?(?:von|by|par)\b:?"
    r"|(?:autor(?:\W?in(?:nen)?|en)?|verfasser(?:in)?|authors?|auteure?(?:s|\(s\))?|autrice"
    r"|texte?(?: (?:&|und|et) \w+)?|interview|protokoll|redaktion|words|story) ?:"
    r"|de notre(?= envoyé| correspondant)"
    r"|(?:das (?:gespräch|interview) führte|die fragen stellte)n?"
    r"|(?:[一-鿿]{1,4}[报台社网])?(?:作者|记者|記者|撰文|撰稿)[:：/ ]?|文 ?[/|｜:：]"
)
"""A pattern for the words that announce an author, in any letter case."""
_LEAD_IN = re.compile(
    rf"^\W*(?:(?:{LEAD_IN}|autor(?:in)? |author |über |about |@)\s*)+", re.IGNORECASE
)
_BY = re.compile(rf"\b(?:{LEAD_IN})", re.IGNORECASE)
_MAILBOX = re.compile(r"\S+@\S+ \((.+)\)")
_ADDRESS = re.compile(r"(?:https?:)?//\S+|www\.\S+|<?\S*@\S+|\([^()]*\)|（[^（）]*）|\[[^][]*\]")
_END = re.compile(
    r" (?:[|·•–—-]|am|on|in|im|um|at|le|vom|aus|für|for|pour|à|posted|published|updated)(?: .*|$)"
    r"|(?i:\b(?:aktualisiert|veröffentlicht|stand:|illustration|symbolbild|fotos?:|photos?:|updated|published)).*"
    r"|(?:来源|(?:责任)?编辑|责编|时间|发布|报道|[／｜]| [一-鿿]+[:：]).*|[|·•]\s.*|(?<![\w-])\d.*"
)
_SEPARATOR = re.compile(
    r"[,;/、，；]|\s(?:und|and|et|&|\+|sowie|with|mit|avec)\s|通讯员|实习生", re.IGNORECASE
)
_WEEKDAY = re.compile(
    r"\b(?:(?:mon|diens|donners|frei|sams|sonn)tag|mittwoch|(?:mon|tues|wednes|thurs|fri|satur|sun)day"
    r"|(?:lun|mar|mercre|jeu|vendre|same)di|dimanche),? (?:den )?$",
    re.IGNORECASE,
)
_STATION = re.compile(r" (?:in|à) [A-ZÄÖÜ]\w+(?: [A-Z]\w+)?(?= (?:and|und|et) )")
_PLACE_OR_PAPER = re.compile(
    r"^(?:Bad|Sankt|St\.|New|Los|San|Las|Hong|Tel|Head of) |\b(?:News|Press|Times|Zeitung)$"
)
_ROLE = re.compile(
    r"\b(?:[\w-]*(?:redakteur|korrespondent|reporter|journalist|kolumnist|leiter|volontär|autor"
    r"|sprecher|mitarbeiter|referent|expert)(?:in|en|e)?|editor|writer|correspondent|contributor|columnist"
    r"|producer|critic|analyst|rédact(?:eur|rice)|correspondante?|envoyée? spéciale?)s?\b",
    re.IGNORECASE,
)
_DEGREE = re.compile(r"^(?:(?:Prof|Dr|Dipl|Mag|Ing|med|phil|rer|nat|jur)\.[ -]*)+")
_NOBODY = re.compile(
    r"admin\w*|webmaster|root|user|benutzer|owner|unknown|unbekannt|anonym\w*|unspecified|none|null"
    r"|alle \w+|all \w+|text|undefined"
    r"|default|first|gast|guest|author|auteur|name|n\.? ?[an]\.?|jr\.?|ph\.?d\.?|佚名|未知",
    re.IGNORECASE,
)
_INVERTED = re.compile(r"([\w'-]+), ([\w-]+(?: \w\.)*)")
"""A name as in a catalogue: "Roth, Eva M."."""
_HAN_NAMES = re.compile(r"[一-鿿]{2,4}(?: [一-鿿]{2,4})+")


def author_names(bylines: Iterable[str]) -> list[str]:
    """The names in bylines such as "Von Eva Roth und Jan Beck, Berlin", each once and in order.

    Lead-ins, roles, places, dates, degrees and addresses are left out.
    """
    names: dict[str, str] = {}
    for byline in bylines:
        for name in _names(clean(byline[:_MAX_BYLINE_LENGTH])):
            names.setdefault(name.casefold(), name)
        if len(names) >= MAX_AUTHORS:
            break
    return list(names.values())[:MAX_AUTHORS]


def _names(byline: str) -> list[str]:
    if mailbox := _MAILBOX.fullmatch(byline):
        byline = mailbox[1]
    byline = _STATION.sub("", clean(_ADDRESS.sub(" ", _without_dates(byline))))
    byline = _END.sub("", _LEAD_IN.sub("", byline)).strip()
    entries = [_INVERTED.fullmatch(entry.strip()) for entry in byline.split(";")]
    if all(entry and entry[0].istitle() for entry in entries):
        return [f"{entry[2]} {entry[1]}" for entry in entries if entry]
    parts = [_name(part, n == 0) for n, part in enumerate(_SEPARATOR.split(byline))]
    names = [name for name in parts if name]
    if _HAN_NAMES.fullmatch(" ".join(names)):
        return " ".join(names).split()
    # A single word after a full name is a place, a paper or an agency.
    return [name for name in names if " " in name] if names and " " in names[0] else names


def _without_dates(byline: str) -> str:
    """What stands before a byline's date, or after it if that is nothing but the date's label."""
    while date := next(find_dates(byline), None):
        before = _without_weekday(byline[: date.start])
        is_label = PUBLICATION.search(before) or CHANGE.search(before)
        if before.strip() and (not is_label or len(before.split()) > 3 or _BY.search(before)):
            return before
        byline = byline[date.end :].lstrip(" ,/|·•–—-")
    return byline


def _without_weekday(text: str) -> str:
    """After a single name it is a surname: Klaus Freitag, 5. März 2024."""
    rest = _WEEKDAY.sub("", text)
    name = _LEAD_IN.sub("", rest).strip()
    return text if name.isalpha() and name.istitle() else rest


def _name(part: str, is_first: bool) -> str:
    """The name in one part of a byline, or nothing."""
    part = _LEAD_IN.sub("", part) if ":" in part else part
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
