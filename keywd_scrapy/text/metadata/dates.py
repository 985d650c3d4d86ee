"""When a page was published and last changed."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

from turbohtml import Element

from keywd_scrapy.text import dates
from keywd_scrapy.text.clean import clean
from keywd_scrapy.text.markup.statements import Statements
from keywd_scrapy.text.metadata.vicinity import Vicinity

_PUBLISHED_TAGS = """article:published_time og:article:published_time og:published_time
    article:published article.published datepublished citation_publication_date citation_date
    dc.date.issued dc.issued parsely-pub-date sailthru.date pubdate publishdate publish-date
    publish_date published_time published_date publication_date cxenseparse:publishtime
    cxenseparse:recs:publishtime""".split()  # noqa: SIM905
_VAGUE_TAGS = ("dc.date.created", "dc.created", "dc.date", "date", "created")
_MODIFIED_TAGS = """article:modified_time og:article:modified_time og:updated_time datemodified
    dc.modified dc.date.modified last-modified lastmod revised""".split()  # noqa: SIM905
_MICRODATA = "[itemprop~=datePublished], [itemprop~=dateCreated], [property$=datePublished]"
_MARKED = """time, [itemprop~=dateModified], [class*=date i], [class*=datum i], [class*=time i],
    [class*=publi i], [class*=posted i], [id*=date i]"""
_DATE_NAME = re.compile(
    r"(?<!vali)(?<!candi)date|datum|time(?!line|table)|publi(?:sh|ca)|posted", re.I
)
_CHANGE = re.compile(
    r"aktualisier|geändert|änderung|bearbeitet|überarbeitet|\bstand\b|update|modifi|edited|revised"
    r"|reviewed|mise? à jour|\bmàj|更新|修改",
    re.IGNORECASE,
)
_PUBLICATION = re.compile(
    r"veröffentlich|erstellt|erschienen|geschrieben|verfasst|publiziert|gepostet|eingestellt"
    r"|(?:mitteilung|meldung|information|artikel|beitrag) vom|^datum|publish|posted|written|created"
    r"|^date\b|publié|posté|mis en ligne|发布|发表|时间|日期|来源",
    re.IGNORECASE,
)
_APPOINTMENT = re.compile(
    r"\b(?:ab|bis|seit|zum|termine?|wann|beginn|einlass|frist|heute ist|when|until|since|deadline"
    r"|today is|jusqu|depuis|geboren|born|version)\b|今天",
    re.IGNORECASE,
)
_BYLINE = re.compile(r"\b(?:[Vv]on|[Bb]y|[Pp]ar|Autor\w*:?) [A-ZÄÖÜÉ]|[|·•]|作者|记者")
_PLACE_AND_DATE = re.compile(r"[^\W\d][\w ./-]{2,30}[,(] ?(?:den |le |am )?")
_IN_URL = re.compile(
    r"[/_-]((?:19|20)\d\d)([/_-]?)([01]\d)\2([0-3]\d)(?![^/_.-])"
    r"|/((?:19|20)\d\d)[/-]([01]\d)/([0-3]\d)/|/t((?:19|20)\d\d)([01]\d)([0-3]\d)_"
)
_MONTH_IN_URL = re.compile(r"/((?:19|20)\d\d)/([01]\d)/.")
# What programs write for a date that they don't have.
_PLACEHOLDERS = ("1970-01-01", "1969-12-31", "1900-01-01", "1899-12-3")

_Dated = tuple[bool, str]
"""Whether it is the date of a change, and the date."""


def find_dates(stated: Statements, vicinity: Vicinity, url: str) -> tuple[str | None, str | None]:
    """When the page was published and changed, in ISO 8601.

    What it states for programs comes first, then what it shows near its headline, then its URL.
    """
    lang = (vicinity.root.attr("lang") or "").lower()
    month_first = lang in ("en", "en-us")
    published = _first(_stated(stated, vicinity), month_first)
    changes = chain(stated.data("dateModified"), stated.meta(*_MODIFIED_TAGS))
    modified = _first(changes, month_first)
    if not (published and modified):
        shown = list(_shown(vicinity, month_first))
        modified = modified or next((date for is_change, date in shown if is_change), None)
        firsts = (date for is_change, date in shown if not is_change)
        published = published or _unstated(firsts, stated, url)
    return published or modified, modified


def _stated(stated: Statements, vicinity: Vicinity) -> Iterator[str]:
    yield from stated.data("datePublished")
    yield from stated.meta(*_PUBLISHED_TAGS)
    yield from stated.data("dateCreated", "uploadDate")
    for tag in vicinity.select(_MICRODATA):
        yield _machine_readable(tag) or tag.text.strip()


def _unstated(shown: Iterable[str], stated: Statements, url: str) -> str | None:
    """A date in the URL holds, unless the page tells the same more exactly."""
    candidates = [*shown, *filter(None, [_first(stated.meta(*_VAGUE_TAGS), False)])]
    if in_url := _in_url(url):
        return next((date for date in candidates if date.startswith(in_url)), in_url)
    return candidates[0] if candidates else None


def _in_url(url: str) -> str | None:
    path = "/" + url.partition("://")[2].partition("/")[2].partition("?")[0]
    if url.startswith("file:"):  # Folders tell when it was saved.
        path = path[path.rfind("/") :]
    match = _IN_URL.search(path) or _MONTH_IN_URL.search(path)
    numbers = [part for part in match.groups() if part and part.isdigit()] if match else []
    return dates.parse_date("-".join(numbers))


def _first(values: Iterable[str], month_first: bool) -> str | None:
    """The first date among values, or a later one that adds the day or the time to it."""
    best = None
    for value in values:
        date = dates.parse_date(value, month_first=month_first)
        if date and not date.startswith(_PLACEHOLDERS) and date.startswith(best or ""):
            best = date
            if len(best) >= 10:
                break
    return best


def _shown(vicinity: Vicinity, month_first: bool) -> Iterator[_Dated]:
    """The dates in elements that are marked as such, and in date lines."""
    for tag in vicinity.select(_MARKED)[:8]:
        yield from _in_element(tag, month_first)
    for line in vicinity.opening:
        yield from _in_line(line.text, month_first, is_marked=False)
    for line in vicinity.closing:
        if len(line.text) < 120 and line.box.tag not in ("li", "td"):
            yield from _in_line(line.text, month_first, is_marked=False)


def _in_element(tag: Element, month_first: bool) -> Iterator[_Dated]:
    names = " ".join(filter(None, map(tag.attr, ("class", "id", "itemprop"))))
    if (tag.tag != "time" and not _DATE_NAME.search(names)) or len(text := clean(tag.text)) > 120:
        return
    if tag.tag != "time" and tag.select_one("time"):
        return
    before = _text_before(tag)
    if len(before) > 80 or _APPOINTMENT.search(before[-20:]) or "event" in names.lower():
        return  # It stands in a sentence.
    named_change = bool(_CHANGE.search(names)) and "publish" not in names.lower()
    is_change = named_change or bool(_CHANGE.search(before[-30:]))
    if date := _first([_machine_readable(tag)], month_first):
        yield is_change or bool(_CHANGE.match(text)), date
    else:
        for says_change, date in _in_line(text, month_first, is_marked=True):
            yield is_change or says_change, date


def _in_line(text: str, month_first: bool, *, is_marked: bool) -> Iterator[_Dated]:
    """The dates of a line that says when a text was written, and of no other."""
    found = list(dates.find_dates(text, month_first=month_first))
    rest = len(text) - sum(date.end - date.start for date in found)
    is_sentence = text.endswith((".", "!", "?", "。")) and rest > 25
    start = 0
    for date in found:
        before, after, start = text[start : date.start], text[date.end :], date.end
        is_change = bool(_CHANGE.search(before[-35:]))
        if _APPOINTMENT.search(before[-20:]) or date.iso.startswith(_PLACEHOLDERS):
            return
        is_labelled = (is_change or _PUBLICATION.search(before)) and len(before) < 60
        opens_report = (not before or _PLACE_AND_DATE.fullmatch(before)) and re.match(
            r" ?[–—.:)-]", after
        )
        is_bare = not is_sentence and (rest < 40 or (rest < 120 and _BYLINE.search(text)))
        if is_marked or is_labelled or opens_report or is_bare:
            yield is_change, date.iso


def _machine_readable(tag: Element) -> str:
    return tag.attr("datetime") or tag.attr("content") or tag.attr("title") or ""


def _text_before(tag: Element) -> str:
    """What precedes an element within its line."""
    previous = tag.previous_sibling
    if previous is not None and not previous.text.strip():
        previous = previous.previous_sibling
    if previous is None or (isinstance(previous, Element) and len(previous.text) > 40):
        return ""
    return previous.text.strip()
