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
from keywd_scrapy.read.markup.roles import ABOUT, AUTHOR, CLUTTER, DATE
from keywd_scrapy.read.markup.statements import Statements
from keywd_scrapy.read.metadata.vicinity import Vicinity
from keywd_scrapy.read.patterns import Wording

_PUBLISHED_TAGS = """article:published_time og:article:published_time og:published_time
    article:published article.published datepublished citation_publication_date citation_date
    citation_online_date
    dc.date.issued dc.issued parsely-pub-date sailthru.date pubdate publishdate publish-date
    publish_date published_time published_date publication_date cxenseparse:publishtime
    cxenseparse:recs:publishtime""".split()  # noqa: SIM905
_VAGUE_TAGS = ("dc.date.created", "dc.created", "dc.date", "date", "created")
_MODIFIED_TAGS = """article:modified_time og:article:modified_time og:updated_time datemodified
    dc.modified dc.date.modified last-modified lastmod revised""".split()  # noqa: SIM905
_MICRODATA = "[itemprop*=datePublished], [itemprop=dateCreated], [property$=datePublished]"
_MARKED_CHANGE = "time, [itemprop~=dateModified]"
_THIS_PAGE = Wording(r"<<this_page>>(?:[^.!]|(?<=\d)\.){,100}")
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

    def __init__(self, stated: Statements, vicinity: Vicinity | None, url: str) -> None:
        self._stated, self._vicinity, self._in_url = stated, vicinity, _in_url(url)
        self._month_first = stated.lang.lower() in ("en", "en-us")

    def find(self) -> tuple[str | None, str | None]:
        """When the page was published, and when it was changed."""
        changes = chain(self._stated.data("dateModified"), self._stated.meta(*_MODIFIED_TAGS))
        modified = self._first(changes)
        published = self._first(self._statements())
        if published and len(published) >= 10:
            return self._on_local_day(published), modified or _change(self._shown_changes())
        shown = list(islice((s for s in self._shown() if not is_placeholder(s.date)), 3))
        if published:
            return max(published, self._unstated(shown) or "", key=len), modified or _change(shown)
        # "Stand: 5.3.2024" is all the date that many pages show, broadcasters' among them.
        return self._unstated(shown) or _change(shown), modified or _change(shown)

    def _statements(self) -> Iterator[str]:
        yield from self._stated.data("datePublished")
        yield from self._stated.meta(*_PUBLISHED_TAGS)
        yield from self._stated.data("dateCreated", "uploadDate")
        for tag in self._vicinity.only(DATE, _MICRODATA) if self._vicinity else ():
            yield _machine_readable(tag) or tag.text.strip()

    def _first(self, values: Iterable[str]) -> str | None:
        """The first date among values that names its day, or else the first of the most exact."""
        best = None
        for value in values:
            date = parse_date(value, month_first=self._month_first)
            if date and not is_placeholder(date) and len(date) > len(best or ""):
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
        opening = self._vicinity.opening if self._vicinity else []
        shown = (s.date for s in self._in_lines(opening) if not s.is_change)
        return next((d for d in (*islice(shown, 1), self._in_url or "") if d[:10] in days), stated)

    def _unstated(self, shown: list[Stamp]) -> str | None:
        found = [stamp.date for stamp in shown if not stamp.is_change]
        found += filter(None, [self._first(self._stated.meta(*_VAGUE_TAGS))])
        if self._in_url and (len(self._in_url) == 10 or not found):
            found.insert(0, self._in_url)
        return max((date for date in found if date.startswith(found[0])), key=len, default=None)

    def _shown(self) -> Iterator[Stamp]:
        """The dates in elements that are marked as such, and in date lines, the surest first."""
        if not (vicinity := self._vicinity):
            return
        yield from self._in_lines(vicinity.opening[:1])
        marked = [mark.element for mark in vicinity.marked(DATE)[:8]]
        for tag in marked or vicinity.only(DATE, "time[datetime]"):
            yield from self._in_element(tag)
        yield from self._in_lines(vicinity.opening[1:])
        for text in vicinity.first_words:
            yield from opening_stamp(text, self._month_first)
        bylines = (clean(mark.element.text[:2000]) for mark in vicinity.marked(AUTHOR | ABOUT)[:3])
        yield from self._in_lines(text for text in bylines if len(text) < 120)
        # A bare date down here may head an item of a list.
        yield from self._in_lines(filter(is_signed, filter(may_hold_date, vicinity.closing)))
        yield from self._in_footers(vicinity)

    def _shown_changes(self) -> Iterator[Stamp]:
        if not (vicinity := self._vicinity):
            return
        marked = (mark.element for mark in vicinity.marked(DATE))
        for tag in [tag for tag in marked if tag.matches(_MARKED_CHANGE)][:3]:
            yield from self._in_element(tag)
        lines = filter(may_hold_date, (*vicinity.opening, *vicinity.closing))
        yield from self._in_lines(filter(CHANGE.search, lines))

    def _in_footers(self, vicinity: Vicinity) -> Iterator[Stamp]:
        """A date in the site's footer is the page's where it says so: "This page was edited on"."""
        footers = [box for box in vicinity.page.boxes[-30:] if box.role >= CLUTTER][-3:]
        for text in (box.element.text.lstrip()[:600] for box in footers):
            if may_hold_date(text) and (sentence := _THIS_PAGE.search(clean(text))):
                stamps = stamps_in(sentence[0], self._month_first, is_marked=True)
                yield from (Stamp(s.date, True) for s in stamps if CHANGE.search(sentence[0]))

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
