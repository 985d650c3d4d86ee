"""Where each page has gone: since earlier crawls, or on a staging site."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Literal, NamedTuple
from urllib.parse import urlsplit

from keywd_scrapy.corpus import reasons
from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.corpus.duplicates.moves import match_texts
from keywd_scrapy.corpus.store import Store
from keywd_scrapy.corpus.unread import Unread
from keywd_scrapy.corpus.visit import MAX_REDIRECT_CHAIN, Outcome, Visit
from keywd_scrapy.errors import KeywdError
from keywd_scrapy.read.page import Kind, Page

LOST_CHARACTERS = 150
KEPT_IN_A_MOVE, KEPT_IN_AN_EDIT = 0.9, 0.6
"""A text is cut down if it loses so many characters, and keeps less than this share of them."""
TEMPORARY_STATUSES = (302, 303, 307)
_TEMPLATE_PAGES = 3

FoundBy = Literal["address", "redirect", "text", "proposal", ""]


@dataclass(frozen=True)
class Redirect:
    """An old address and its new one, which is None if nothing could take its place."""

    source: str
    target: str | None
    found_by: FoundBy
    status: int | None
    """What the old address answers, if it was asked."""
    problems: tuple[str, ...]
    """The names of the audit's checks that apply."""
    title: str
    kept: float | None = None
    """The new text's length as a share of the old one's."""


class Relaunch(NamedTuple):
    """Some old pages by URL, and the store that tells what has become of them."""

    old: Mapping[str, Page]
    store: Store
    answer: Callable[[str], Visit | None]
    """The latest visit at a URL of the new site."""
    address: Callable[[str], str]
    """Where an old URL is on the new site, if it has not moved."""
    arrivals: Callable[[Iterable[str]], Iterable[str]]
    """The URLs of the new site that may have the texts of these old pages."""
    is_staging: bool = False


def since_first_crawl(corpus: Corpus, latest_only: bool = False) -> Relaunch:
    """The pages that refreshes have replaced: as each was last, before it left or last changed.

    `latest_only` leaves out the addresses that the latest crawl has not asked for.
    """
    store = corpus.store
    latest = max([2, *(crawl.number for crawl in store.crawls.in_effect(1))])
    replaced, edited = store.history.last_known(2), store.history.before(latest)
    old = {}

    def answer(url: str) -> Visit | None:
        past = None if latest_only else replaced.get(url)
        return store.visits.get(url) or (past if past and not past.content else None)

    for url in replaced:
        now, then = answer(url), edited.get(url)
        if now and not now.content and (versions := store.versions.at(url)):
            old[url] = max(versions, key=lambda v: (not v.reason, v.last_seen)).content
        elif now and then and then.content and _latest(store, now) != then.content:
            old[url] = then.content
    pages = {url: store.pages.get_text(content) for url, content in old.items()}

    def arrivals(urls: Iterable[str]) -> Iterator[str]:
        seen = min(max([0, *(v.last_seen for v in store.versions.at(url))]) for url in urls)
        return (visit.url for visit in store.visits if (visit.first_seen or 0) > seen)

    return Relaunch(
        {u: p for u, p in pages.items() if p.is_indexable}, store, answer, str, arrivals
    )


def on_staging(live: Corpus, staging: Corpus) -> Relaunch:
    """The live pages. Hosts differ, so an address is the same if its path and query are.

    Raises `KeywdError` if pages would count as gone only because the staging crawl stopped short.
    """
    store, contents = staging.store, live.column("content")
    urls = [visit.url for visit in store.visits if visit.content]
    hosts = Counter(urlsplit(url)[:2] for url in urls)

    def address(url: str) -> str:
        parts = urlsplit(url)
        scheme, host = parts[:2] if parts[:2] in hosts else max(hosts, key=hosts.__getitem__)
        return parts._replace(scheme=scheme, netloc=host).geturl()

    unread = Unread.of(store)
    is_partial = unread.waiting or unread.past_limit or unread.past_depth
    answers = (store.visits.get(address(url)) for url in contents)
    if is_partial and any(not visit or visit.reason == reasons.PAGE_LIMIT for visit in answers):
        raise KeywdError(
            f"{store.folder} holds only a part of the new site, so pages would seem to be gone;"
            " crawl it to its end, with --depth all and enough --max-pages"
        )
    old = {url: live.store.pages.get_text(contents[url]) for url in sorted(contents)}
    return Relaunch(old, store, store.visits.get, address, lambda _: urls, is_staging=True)


def destinations(relaunch: Relaunch) -> list[Redirect]:
    """A row for each old page that has moved, is gone or has a problem, by its URL."""
    return _Tracer(relaunch).rows()


class _Tracer:
    def __init__(self, relaunch: Relaunch) -> None:
        self._old, self._store, self._answer, self._address, self._arrivals, self._is_staging = (
            relaunch
        )
        self._page = cache(self._read)
        # A staging site may be `noindex` as a whole.
        self._is_hidden = self._is_staging and not self._store.documents.count()
        self._lines = Counter(
            line for page in self._old.values() for line in {*page.text.split("\n")}
        )

    def rows(self) -> list[Redirect]:
        """By its redirects first, and what they leave by its text."""
        routes = {url: self._route(self._address(url)) for url in sorted(self._old)}
        ends = {url: route[-1].url for url, route in routes.items() if self._arrives(url, route)}
        lost = {u: p.text for u, p in self._old.items() if u not in ends and p.kind != Kind.FRONT}
        free = sorted(set(self._arrivals(lost) if lost else ()).difference(ends.values()))
        new = {
            url: page.text for url in free if (page := self._page(url)) and page.kind != Kind.FRONT
        }
        twins = match_texts(lost, new)
        rows = (
            self._row(url, route, ends.get(url), twins.get(url)) for url, route in routes.items()
        )
        return [row for row in rows if row and (row.found_by != "address" or row.problems)]

    def _row(
        self, url: str, route: list[Visit], end: str | None, twin: str | None
    ) -> Redirect | None:
        old, status, target = self._old[url], route[0].status if route else None, end or twin
        problems = list(self._faults_of_route(route, end, twin))
        if not (target or problems or len(route) > 1):
            return None  # It failed this time, or is only not linked any more.
        if not target:
            outside = None if problems else route[-1].url
            return Redirect(
                url, outside, "redirect" if outside else "", status, (*problems,), old.title
            )
        faults, kept = self._faults_of_page(url, target)
        found_by: FoundBy = "text" if twin else "redirect" if route[1:] else "address"
        return Redirect(url, target, found_by, status, (*problems, *faults), old.title, kept)

    def _faults_of_page(self, url: str, target: str) -> tuple[list[str], float | None]:
        """Those of an article at its new address, and the share of its length that it has kept."""
        old, new = self._old[url], self._page(target)
        before = self._length(old)
        if not (new and before and old.kind == Kind.ARTICLE):
            return [], None
        after = self._length(new)
        least = KEPT_IN_AN_EDIT if url == target and not self._is_staging else KEPT_IN_A_MOVE
        is_cut = after < min(least * before, before - LOST_CHARACTERS)
        faults = ["lost-text"] * is_cut + ["noindex"] * (new.noindex and not self._is_hidden)
        return faults, round(after / before, 2)

    def _faults_of_route(
        self, route: list[Visit], end: str | None, twin: str | None
    ) -> Iterator[str]:
        is_gone = route[-1].outcome is Outcome.GONE if route else self._is_staging
        if not end and route[1:] and self._page(route[-1].url):
            yield "redirect-to-front"
        elif twin:
            yield "missing-redirect"
        elif is_gone:
            yield "lost-page"
        elif end and any(visit.status in TEMPORARY_STATUSES for visit in route):
            yield "temporary-redirect"

    def _arrives(self, url: str, route: list[Visit]) -> bool:
        """Whether it ends at a page that can stand for the old one, as a start page cannot."""
        old, new = self._old[url], self._page(route[-1].url) if route else None
        if not (new and route[1:]):
            return bool(new)
        start = self._route(urlsplit(route[-1].url)._replace(path="/", query="").geturl())
        is_start = is_start_page(route[-1].url) or (bool(start) and start[-1].url == route[-1].url)
        return not is_start or is_start_page(url) or (old.title, old.kind) == (new.title, new.kind)

    def _route(self, url: str) -> list[Visit]:
        """The answer at an address, and at each that it redirects to. The last may be unknown."""
        route: list[Visit] = []
        visit = self._answer(url)
        while visit and len(route) <= MAX_REDIRECT_CHAIN:
            route.append(visit)
            to = visit.target
            visit = (self._answer(to) or Visit(to, Outcome.SKIPPED)) if to else None
        return route

    def _read(self, url: str) -> Page | None:
        visit = self._answer(url)
        content = visit and visit.content and _latest(self._store, visit)
        return self._store.pages.get_text(content) if content else None

    def _length(self, page: Page) -> int:
        """Lines that several old pages have are their template's."""
        return sum(
            len(line) for line in page.text.split("\n") if self._lines[line] < _TEMPLATE_PAGES
        )


def is_start_page(url: str) -> bool:
    """Whether an address is that of a whole site."""
    return urlsplit(url)[2:4] == ("/", "")


def _latest(store: Store, visit: Visit) -> str | None:
    """The key of what a URL gave last, even if the corpus has held that back as a mere stub."""
    versions = store.versions.at(visit.url) if visit.reason == reasons.STUB else ()
    return max(versions, key=lambda v: v.last_seen).content if versions else visit.content
