"""When a page was published and last changed."""

import re
from collections.abc import Iterable, Iterator
from datetime import timedelta
from itertools import chain, islice

from turbohtml import Element, Text

from keywd_scrapy.lang.clean import clean
from keywd_scrapy.read.datelines import (
    APPOINTMENT,
    CHANGE,
    PUBLICATION,
    Stamp,
    is_signed,
    opening_stamp,
    stamps_in,
)
from keywd_scrapy.read.dates import first_moment, is_placeholder, may_hold_date, parse_date
from keywd_scrapy.read.markup.statements import Statements
from keywd_scrapy.read.metadata.vicinity import Vicinity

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
_OTHER_DATE = re.compile("event|startdate|enddate|birth|expir")
_IN_URL = re.compile(
    r"[/_-]((?:19|20)\d\d)([/_-]?)([01]\d)\2([0-3]\d)(?![^/_.-])"
    r"|/((?:19|20)\d\d)[/-]([01]\d)/([0-3]\d)/|/t((?:19|20)\d\d)([01]\d)([0-3]\d)_"
    r"|/((?:19|20)\d\d)/([01]\d)([0-3]\d)/|/((?:19|20)\d\d)/(1?\d)/([1-3]?\d)/"
)
_DAY_FIRST_IN_URL = re.compile(r"/(\d\d-\d\d-20\d\d)(?![^/.])")
_WORDED_IN_URL = re.compile(r"/((?:19|20)\d\d)/([a-z]{3,9})/(\d\d?)/")
_MONTH_IN_URL = re.compile(r"/((?:19|20)\d\d)/([01]\d)/.")


class Dates:
    """Finds one page's dates, in ISO 8601.

    What it states for programs comes first, then the day in its URL, then what it shows.
    """

    def __init__(self, stated: Statements, vicinity: Vicinity, url: str) -> None:
        self._stated, self._vicinity, self._in_url = stated, vicinity, _in_url(url)
        self._month_first = (vicinity.root.attr("lang") or "").lower() in ("en", "en-us")

    def find(self) -> tuple[str | None, str | None]:
        """When the page was published, and when it was changed."""
        changes = chain(self._stated.data("dateModified"), self._stated.meta(*_MODIFIED_TAGS))
        modified = self._first(changes)
        if published := self._first(self._statements()):
            return self._on_local_day(published), modified or _change(self._shown_changes())
        shown = list(islice((s for s in self._shown() if not is_placeholder(s.date)), 3))
        # "Stand: 5.3.2024" is all the date that many pages show, broadcasters' among them.
        return self._unstated(shown) or _change(shown), modified or _change(shown)

    def _statements(self) -> Iterator[str]:
        yield from self._stated.data("datePublished")
        yield from self._stated.meta(*_PUBLISHED_TAGS)
        yield from self._stated.data("dateCreated", "uploadDate")
        for tag in self._vicinity.only(_MICRODATA):
            yield _machine_readable(tag) or tag.text.strip()

    def _first(self, values: Iterable[str]) -> str | None:
        """The first date among values, or a later one that adds the day to it."""
        best = None
        for value in values:
            date = parse_date(value, month_first=self._month_first)
            if date and not is_placeholder(date) and date.startswith(best or ""):
                best = date
                if len(best) >= 10:
                    break
        return best

    def _on_local_day(self, stated: str) -> str:
        """A time that is stated in UTC gives way where the page shows the day before or after."""
        if not stated.endswith(("Z", "+00:00")):
            return stated
        near = (first_moment(stated) + timedelta(hours=hours) for hours in (-8, 8))
        if not (days := {moment.date().isoformat() for moment in near} - {stated[:10]}):
            return stated
        shown = (s.date for s in self._in_lines(self._vicinity.opening) if not s.is_change)
        return next((d for d in (*islice(shown, 1), self._in_url or "") if d[:10] in days), stated)

    def _unstated(self, shown: list[Stamp]) -> str | None:
        found = [stamp.date for stamp in shown if not stamp.is_change]
        found += filter(None, [self._first(self._stated.meta(*_VAGUE_TAGS))])
        if self._in_url and (len(self._in_url) == 10 or not found):
            found.insert(0, self._in_url)
        return max((date for date in found if date.startswith(found[0])), key=len, default=None)

    def _shown(self) -> Iterator[Stamp]:
        """The dates in elements that are marked as such, and in date lines, the surest first."""
        vicinity = self._vicinity
        yield from self._in_lines(vicinity.opening[:1])
        for tag in vicinity.select(_MARKED, _is_marked)[:8] or vicinity.only("time[datetime]"):
            yield from self._in_element(tag)
        yield from self._in_lines(vicinity.opening[1:])
        for text in vicinity.first_words:
            yield from opening_stamp(text, self._month_first)
        bylines = (clean(tag.text[:2000]) for tag in vicinity.select(_BYLINES)[:3])
        yield from self._in_lines(text for text in bylines if len(text) < 120)
        # A bare date down here may head an item of a list.
        yield from self._in_lines(filter(is_signed, filter(may_hold_date, vicinity.closing)))

    def _shown_changes(self) -> Iterator[Stamp]:
        for tag in self._vicinity.select(_MARKED_CHANGE)[:3]:
            yield from self._in_element(tag)
        yield from self._in_lines((*self._vicinity.opening, *self._vicinity.closing))

    def _in_lines(self, lines: Iterable[str]) -> Iterator[Stamp]:
        for line in filter(may_hold_date, lines):
            yield from stamps_in(line, self._month_first)

    def _in_element(self, tag: Element) -> Iterator[Stamp]:
        names, text, before = _names(tag).lower(), clean(tag.text[:2000]), _text_before(tag)
        if len(text) > 120 or tag.select_one("time") or _OTHER_DATE.search(names):
            return
        if _is_in_sentence(tag, before) or APPOINTMENT.search(before[-20:]):
            return
        is_named = CHANGE.search(names) and "publish" not in names
        is_change = bool(is_named or CHANGE.search(before[-30:]))
        if date := self._first([_machine_readable(tag)]):
            yield Stamp(date, is_change or bool(CHANGE.match(text)))
        else:
            for stamp in stamps_in(text, self._month_first, is_marked=True):
                yield Stamp(stamp.date, is_change or stamp.is_change)


def _change(stamps: Iterable[Stamp]) -> str | None:
    return next((stamp.date for stamp in stamps if stamp.is_change), None)


def _in_url(url: str) -> str | None:
    path = "/" + url.partition("://")[2].partition("/")[2].partition("?")[0]
    if url.startswith("file:"):  # Folders tell when it was saved.
        path = path[path.rfind("/") :]
    if match := _DAY_FIRST_IN_URL.search(path):
        return parse_date(match[1])
    if match := _WORDED_IN_URL.search(path):
        return parse_date(" ".join(reversed(match.groups())))
    match = _IN_URL.search(path) or _MONTH_IN_URL.search(path)
    return match and parse_date("-".join(filter(str.isdigit, match.groups(""))))


def _names(tag: Element) -> str:
    return " ".join(filter(None, map(tag.attr, ("class", "id", "itemprop"))))


def _is_marked(tag: Element) -> bool:
    return tag.tag == "time" or bool(_DATE_NAME.search(_names(tag)))


def _is_in_sentence(tag: Element, before: str) -> bool:
    if len(before) < 15 or PUBLICATION.search(before) or CHANGE.search(before):
        return len(before) > 80
    last = tag.parent[-1] if isinstance(tag.parent, Element) else tag
    return len(before) > 80 or (isinstance(last, Text) and last.data.rstrip().endswith((".", "!")))


def _machine_readable(tag: Element) -> str:
    return tag.attr("datetime") or tag.attr("content") or tag.attr("title") or ""


def _text_before(tag: Element) -> str:
    """What precedes an element within its line."""
    previous = tag.previous_sibling
    if previous is not None and not previous.text.strip():
        previous = previous.previous_sibling
    if previous is None:
        return ""
    if isinstance(previous, Element) and (previous.tag == "h1" or len(previous.text) > 40):
        return ""
    return previous.text.strip()
