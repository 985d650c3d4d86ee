"""What a crawl knows of every URL: its answer, its page, and the pages that link to it."""

import sys
from collections import defaultdict
from collections.abc import Iterable
from enum import Enum, auto
from typing import NamedTuple

from keywd_scrapy.corpus import reasons
from keywd_scrapy.corpus.store import Store
from keywd_scrapy.corpus.store.pages import link_rows, unpack_facts
from keywd_scrapy.corpus.visit import MAX_REDIRECT_CHAIN, Outcome, Visit
from keywd_scrapy.questions.audit.findings import Source
from keywd_scrapy.read.facts import Facts
from keywd_scrapy.read.page import Kind, ListingKind
from keywd_scrapy.read.urls import site_of

_DEAD_HOST = (reasons.UNKNOWN_HOST, reasons.REFUSED, reasons.CERTIFICATE)
_DEAD = {*_DEAD_HOST, *map(reasons.no_robots, _DEAD_HOST), reasons.BAD_REDIRECT}
_DEAD_IF_OWN = {reasons.TIMEOUT, reasons.BROKEN}
_TURNS_US_AWAY = {401, 407, 429}
# Other sites answer so to any robot, whether or not the page is there.
_TURNS_STRANGERS_AWAY = {400, 402, 403, 405, 406, 408, 412, 418, 425, 451, 501, 503}
_HTML = "text/html"
_LISTINGS = frozenset(ListingKind)

Referrers = defaultdict[str, dict[str, str]]
"""By address, the anchor on each page that refers to it."""


class Verdict(Enum):
    """What a visitor gets at the end of a route."""

    OK = auto()
    BROKEN = auto()
    LOOP = auto()
    UNCHECKED = auto()


class Route(NamedTuple):
    """Where an address leads."""

    verdict: Verdict
    end: str
    hops: tuple[str, ...]
    """The target of each redirect on the way."""
    reason: str = ""


class Head(NamedTuple):
    """A stored page without its text and links."""

    content: str
    title: str
    kind: Kind
    noindex: bool
    canonical: str | None
    facts: Facts | None


class Site:
    """The visits of one crawl or of the corpus as it stands, which may span several sites."""

    def __init__(self, store: Store, visits: Iterable[Visit], checks: Iterable[Visit]) -> None:
        self.visits = {visit.url: visit for visit in visits}
        self._checks = {visit.url: visit for visit in checks}
        self.has_checks = bool(self._checks)
        self.pages: dict[str, Head] = {}
        self.links: Referrers = defaultdict(dict)
        self.images: Referrers = defaultdict(dict)
        self.sitemaps: Referrers = defaultdict(dict)
        self.untagged: set[str] = set()
        """The HTML pages that were stored without their tags."""
        self._read(store)
        self.own_sites = set(map(site_of, self.pages))
        self._routes: dict[str, Route] = {}
        self._arrivals: defaultdict[str, list[str]] = defaultdict(list)
        for url in self.links:
            self._arrivals[self.route(url).end].append(url)

    def answer(self, url: str) -> Visit | None:
        """The visit at a URL, or what link checking has found where the crawl did not ask."""
        visit = self.visits.get(url)
        return visit if visit and (visit.status or visit.content) else self._checks.get(url, visit)

    def route(self, url: str) -> Route:
        """Follow an address through its redirects."""
        if url not in self._routes:
            self._routes[url] = self._follow(url)
        return self._routes[url]

    def is_own(self, url: str) -> bool:
        """Whether a URL is on a site that the corpus has pages of."""
        return site_of(url) in self.own_sites

    def incoming(self, url: str) -> dict[str, str]:
        """The anchor on each other page that links to a page, be it through redirects."""
        links = (self.links[address].items() for address in self._arrivals.get(url, ()))
        return {source: anchor for some in links for source, anchor in some if source != url}

    def sources(self, referrers: dict[str, str]) -> tuple[Source, ...]:
        """Pages with their anchors, by URL."""
        return tuple(map(Source._make, sorted(referrers.items())))

    def unchecked(self) -> dict[str, dict[str, str]]:
        """The links and images of which no answer tells whether they work."""
        return {
            url: self.images.get(url, {}) | self.links.get(url, {})
            for url in self.links.keys() | self.images.keys()
            if self.route(url).verdict is Verdict.UNCHECKED
        }

    def _read(self, store: Store) -> None:
        stored = {url: visit.content for url, visit in self.visits.items() if visit.content}
        for url, row in zip(stored, store.pages.heads(stored.values()), strict=True):
            links, facts = link_rows(row["links"]), unpack_facts(row["facts"])
            if row["media_type"] in _LISTINGS:
                for target, _, _ in links if row["media_type"] == ListingKind.SITEMAP else ():
                    self.sitemaps[target][url] = ""
                continue
            for target, anchor, _ in links:
                self.links[target][url] = sys.intern(anchor)
            for image, alt in facts.images.items() if facts else ():
                self.images[image][url] = alt
            is_html = (row["media_type"] or (self.visits[url].crawl and _HTML)) == _HTML
            if is_html and not facts and self.visits[url].reason != reasons.DROPPED:
                self.untagged.add(url)
            kind, noindex = Kind(row["kind"]), bool(row["noindex"])
            self.pages[url] = Head(
                stored[url], row["title"], kind, noindex, row["canonical"], facts
            )

    def _follow(self, url: str) -> Route:
        path = [url]
        while (visit := self.answer(path[-1])) and visit.outcome is Outcome.REDIRECT:
            assert visit.target
            if visit.target in path or len(path) > MAX_REDIRECT_CHAIN:
                return Route(Verdict.LOOP, url, (*path[1:], visit.target), reasons.REDIRECT_LOOP)
            path.append(visit.target)
        verdict = _verdict(visit, self.is_own(path[-1])) if visit else Verdict.UNCHECKED
        return Route(verdict, path[-1], tuple(path[1:]), visit.reason if visit else "")


def _verdict(visit: Visit, is_own: bool) -> Verdict:
    """For a visit that is no redirect."""
    status, reason = visit.status or 0, visit.reason
    if reason == reasons.REDIRECT_LOOP:
        return Verdict.LOOP
    if visit.outcome is Outcome.GONE or reason in _DEAD or (is_own and reason in _DEAD_IF_OWN):
        return Verdict.BROKEN
    if visit.outcome is Outcome.PAGE or 200 <= status < 300:
        return Verdict.OK
    is_refusal = status in _TURNS_US_AWAY or (not is_own and status in _TURNS_STRANGERS_AWAY)
    is_broken = 400 <= status < 600 and not is_refusal and reason != reasons.WALL
    return Verdict.BROKEN if is_broken else Verdict.UNCHECKED
