"""When a page was published and last changed."""

import re
from collections.abc import Iterable, Iterator
from datetime import timedelta
from itertools import chain, islice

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
_MICRODATA = "[itemprop*=datePublished], [itemprop=dateCreated], [property$=datePublished]"
_MARKED = "time, [class*=dat i], [class*=time], [class*=publi], [class*=posted], [id*=date]"
_MARKED_CHANGE = "time, [itemprop~=dateModified]"
_BYLINES = "[class*=author], [class*=byline], [class*=meta]"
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
_BYLINE = re.compile(r"\b(?:[Vv]on|[Bb]y|[Pp]ar|Auth?or\w*:?) [A-ZÄÖÜÉ]|[|·•]| / |作者|记者")
_PLACE = re.compile(r"[^\W\d][\w ./-]{2,30}[,(] ?(?:den |le |am )?")
_IN_URL = re.compile(
    r"[/_-]((?:19|20)\d\d)([/_-]?)([01]\d)\2([0-3]\d)(?![^/_.-])"
    r"|/((?:19|20)\d\d)[/-]([01]\d)/([0-3]\d)/|/t((?:19|20)\d\d)([01]\d)([0-3]\d)_"
)
_DAY_FIRST_IN_URL = re.compile(r"/(\d\d-\d\d-20\d\d)(?![^/.])")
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
    in_url = _in_url(url)
    if published:
        lines = (_in_line(text, month_first, is_marked=False) for text in vicinity.opening)
        firsts = (date for is_change, date in chain.from_iterable(lines) if not is_change)
        published = _on_local_day(published, chain([in_url or ""], islice(firsts, 1)))
        return published, modified or _shown_change(vicinity, month_first)
    return _unstated(stated, list(islice(_shown(vicinity, month_first), 3)), in_url, modified)


def _unstated(
    stated: Statements, shown: list[_Dated], in_url: str | None, modified: str | None
) -> tuple[str | None, str | None]:
    changed = next((date for is_change, date in shown if is_change), None)
    modified = modified or changed
    firsts = [date for is_change, date in shown if not is_change]
    firsts += filter(None, [_first(stated.meta(*_VAGUE_TAGS), month_first=False)])
    if in_url and (len(in_url) == 10 or not firsts):
        firsts.insert(0, in_url)
    # "Stand: 5.3.2024" is all the date that many pages show, broadcasters' among them.
    return _most_exact(firsts[0], firsts) if firsts else changed, modified


def _stated(stated: Statements, vicinity: Vicinity) -> Iterator[str]:
    yield from stated.data("datePublished")
    yield from stated.meta(*_PUBLISHED_TAGS)
    yield from stated.data("dateCreated", "uploadDate")
    for tag in vicinity.only(_MICRODATA):
        yield _machine_readable(tag) or tag.text.strip()


def _most_exact(date: str | None, others: list[str]) -> str | None:
    for other in others:
        date = other if date and other.startswith(date) else date
    return date


def _on_local_day(stated: str, shown: Iterable[str]) -> str:
    """A time that is stated in UTC gives way where the page shows the day before or after."""
    if not stated.endswith(("Z", "+00:00")):
        return stated
    moment = dates.first_moment(stated)
    days = {(moment + timedelta(hours=h)).date().isoformat() for h in (-8, 8)} - {stated[:10]}
    return next((date for date in shown if date[:10] in days), stated) if days else stated


def _shown_change(vicinity: Vicinity, month_first: bool) -> str | None:
    marked = (
        d for tag in vicinity.select(_MARKED_CHANGE)[:3] for d in _in_element(tag, month_first)
    )
    lines = filter(dates.may_hold_date, (*vicinity.opening, *vicinity.closing))
    written = (d for text in lines for d in _in_line(text, month_first, is_marked=False))
    return next((date for is_change, date in chain(marked, written) if is_change), None)


def _in_url(url: str) -> str | None:
    path = "/" + url.partition("://")[2].partition("/")[2].partition("?")[0]
    if url.startswith("file:"):  # Folders tell when it was saved.
        path = path[path.rfind("/") :]
    if match := _DAY_FIRST_IN_URL.search(path):
        return dates.parse_date(match[1])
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
    for text in vicinity.opening[:1]:
        yield from _in_line(text, month_first, is_marked=False)
    for tag in vicinity.select(_MARKED, _is_marked)[:8] or vicinity.only("time[datetime]"):
        yield from _in_element(tag, month_first)
    for text in vicinity.opening[1:]:
        yield from _in_line(text, month_first, is_marked=False)
    for text in vicinity.first_words:
        yield from _in_dateline(text, month_first)
    for tag in vicinity.select(_BYLINES)[:3]:
        if len(text := clean(tag.text[:2000])) < 120:
            yield from _in_line(text, month_first, is_marked=False)
    for text in filter(dates.may_hold_date, vicinity.closing):
        # A bare date down here may head an item of a list.
        if "(" in text or any(words.search(text) for words in (_CHANGE, _PUBLICATION, _BYLINE)):
            yield from _in_line(text, month_first, is_marked=False)


def _names(tag: Element) -> str:
    return " ".join(filter(None, map(tag.attr, ("class", "id", "itemprop"))))


def _is_marked(tag: Element) -> bool:
    return tag.tag == "time" or bool(_DATE_NAME.search(_names(tag)))


def _in_element(tag: Element, month_first: bool) -> Iterator[_Dated]:
    names, text = _names(tag), clean(tag.text[:2000])
    if len(text) > 120 or tag.select_one("time"):
        return
    before = _text_before(tag)
    if (
        _is_in_sentence(tag, before)
        or _APPOINTMENT.search(before[-20:])
        or "event" in names.lower()
    ):
        return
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
        before, start = text[start : date.start], date.end
        is_change = bool(_CHANGE.search(before[-35:]))
        if _APPOINTMENT.search(before[-20:]) or date.iso.startswith(_PLACEHOLDERS):
            return
        is_labelled = (is_change or _PUBLICATION.search(before)) and len(before) < 60
        is_bare = not is_sentence and (rest < 40 or (rest < 120 and _BYLINE.search(text)))
        if is_marked or is_labelled or is_bare:
            yield is_change, date.iso


def _in_dateline(text: str, month_first: bool) -> Iterator[_Dated]:
    """The date that a report opens with: "Erlenfurt, 5. März 2024 – Der Rat hat"."""
    for date in islice(dates.find_dates(text, month_first=month_first), 1):
        before, after = text[: date.start], text[date.end :].lstrip()
        if (not before or _PLACE.fullmatch(before)) and after.startswith(tuple("–—.)-")):
            yield False, date.iso


def _is_in_sentence(tag: Element, before: str) -> bool:
    if len(before) < 15 or _PUBLICATION.search(before) or _CHANGE.search(before):
        return len(before) > 80
    return len(before) > 80 or bool(tag.parent and tag.parent.text.rstrip().endswith((".", "!")))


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
