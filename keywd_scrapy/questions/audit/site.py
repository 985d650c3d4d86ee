"""What a crawl knows of every URL: its answer, its page, and the pages that link to it."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from enum import Enum, auto
from mimetypes import guess_type
from sqlite3 import Row
from typing import NamedTuple

from keywd_scrapy.corpus import reasons
from keywd_scrapy.corpus.store import Store
from keywd_scrapy.corpus.store.pages import link_rows, unpack_facts
from keywd_scrapy.corpus.visit import MAX_REDIRECT_CHAIN, Outcome, Visit
from keywd_scrapy.questions.audit.referrers import Referrers, Sources
from keywd_scrapy.read.facts import Facts
from keywd_scrapy.read.page import Kind, ListingKind
from keywd_scrapy.read.template import is_template
from keywd_scrapy.read.urls import site_of

_DEAD_HOST = (reasons.UNKNOWN_HOST, reasons.REFUSED, reasons.CERTIFICATE)
_DEAD = {*_DEAD_HOST, *map(reasons.no_robots, _DEAD_HOST), reasons.BAD_REDIRECT}
_DEAD_IF_OWN = {reasons.TIMEOUT, reasons.BROKEN}
_TURNS_US_AWAY = {401, 407, 429}
# Other sites answer so to any robot, whether or not the page is there.
_TURNS_STRANGERS_AWAY = {400, 402, 403, 405, 406, 408, 412, 418, 425, 451, 501, 503}
_NO_PAGE = {reasons.FORBIDDEN, reasons.NOT_HTML, reasons.PDF, reasons.NOINDEX}
_HTML = "text/html"
_LISTINGS = frozenset(ListingKind)

Anchors = defaultdict[str, dict[str, str]]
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
    published: str | None
    facts: Facts | None


class Site:
    """The visits of one crawl or of the corpus as it stands, which may span several sites."""

    def __init__(self, store: Store, visits: Iterable[Visit], checks: Iterable[Visit]) -> None:
        self.visits = {visit.url: visit for visit in visits}
        self._checks = {visit.url: visit for visit in checks}
        self.has_checks = bool(self._checks)
        self.pages: dict[str, Head] = {}
        self.images: Anchors = defaultdict(dict)
        self.resources: Anchors = defaultdict(dict)
        """In the place of an anchor, these have what kind of file it is."""
        self.versions: Anchors = defaultdict(dict)
        """The targets of `hreflang` links, with their codes."""
        self.sitemaps: Anchors = defaultdict(dict)
        self.untagged: set[str] = set()
        """The HTML pages that were stored without their tags."""
        self.links = Referrers(self._read(store), store.documents.link_graph())
        self._sizes = Counter(map(site_of, self.pages))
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
        return site_of(url) in self._sizes

    def incoming(self, url: str) -> Sources:
        """The other pages that link to a page, be it through redirects."""
        return self.links.to(*self._arrivals.get(url, ()), but=url)

    def is_in_template(self, address: str) -> bool:
        """Whether so many pages link to an address that it stands in a menu or a footer."""
        linking = self.links.count(address)
        return is_template(linking, self._sizes.get(site_of(address)) or len(self.pages))

    def is_linked_visibly(self, address: str) -> bool:
        """Whether more than `hreflang` links lead there, which have a check of their own."""
        named = self.versions.get(address)
        return not named or any(
            anchor or url not in named for url, anchor in self.links.to(address)
        )

    def unchecked(self) -> dict[str, Sources]:
        """The links and files of which no answer tells whether they work."""
        files = self.versions | self.resources | self.images
        return {
            url: Sources.of(files[url]) if url in files else self.links.to(url)
            for url in {*self.links, *files}
            if self.route(url).verdict is Verdict.UNCHECKED
        }

    def partly_read(self) -> set[str]:
        """The sites that link to pages of their own which the crawl has not read."""
        found: set[str] = set()
        for end, addresses in self._arrivals.items():
            site = site_of(end)
            is_open = site in self._sizes and site not in found and self._may_be_page(end)
            if is_open and any(map(self.links.is_followed, addresses)):
                found.add(site)
        return found

    def _may_be_page(self, url: str) -> bool:
        """Whether an address was not read, and nothing says that there is nothing to read."""
        visit = self.visits.get(url)
        if url in self.pages or (visit and visit.status and visit.outcome is not Outcome.FAILED):
            return False
        route = self.route(url)
        is_open = route.verdict in (Verdict.OK, Verdict.UNCHECKED) and route.reason not in _NO_PAGE
        return is_open and guess_type(url)[0] in (None, _HTML, "application/xhtml+xml")

    def _read(self, store: Store) -> dict[str, tuple[str, bytes]]:
        """Take in each stored page, and return its key and its packed links."""
        stored = {url: visit.content for url, visit in self.visits.items() if visit.content}
        links, kinds = {}, store.documents.kinds()
        for url, row in zip(stored, store.pages.heads(stored.values()), strict=True):
            if row["media_type"] == ListingKind.SITEMAP:
                for target, _, _ in link_rows(row["links"]):
                    self.sitemaps[target][url] = ""
            elif row["media_type"] not in _LISTINGS:
                links[url] = row["digest"], row["links"]
                self._add_page(url, row, Kind(kinds.get(row["digest"], row["kind"])))
        return links

    def _add_page(self, url: str, row: Row, kind: Kind) -> None:
        facts, visit = unpack_facts(row["facts"]), self.visits[url]
        is_html = (row["media_type"] or (visit.crawl and _HTML)) == _HTML
        if facts:
            for image, alt in facts.images.items():
                self.images[image][url] = alt
            for resource, tag in facts.resources:
                self.resources[resource][url] = tag
            for code, version in facts.alternates:
                self.versions[version].setdefault(url, code)
        elif is_html and visit.reason != reasons.DROPPED:
            self.untagged.add(url)
        marks = kind, bool(row["noindex"]), row["canonical"], row["published"]
        self.pages[url] = Head(row["digest"], row["title"], *marks, facts)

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
