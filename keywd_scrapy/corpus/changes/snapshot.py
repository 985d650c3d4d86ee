"""A site as one crawl saw it."""

from collections import defaultdict
from functools import cached_property
from typing import NamedTuple

from keywd_scrapy.corpus.library import Library
from keywd_scrapy.corpus.records import Outcome, digest_of
from keywd_scrapy.corpus.site_template import SiteTemplate
from keywd_scrapy.text.page import Page
from keywd_scrapy.text.urls import site_of


class State(NamedTuple):
    """What a crawl found at a URL."""

    outcome: Outcome
    reason: str
    target: str | None
    content: str | None


class Snapshot:
    """One crawl's URLs. Where an unfinished crawl has not come yet, its last one shows through."""

    def __init__(self, library: Library, number: int, started: float, finished: bool) -> None:
        self.number = number
        self.started = started
        """Unix time."""
        self.finished = finished
        self.library = library
        self._templates: dict[str, SiteTemplate] = {}

    @cached_property
    def states(self) -> dict[str, State]:
        """Every URL that the crawl knew, sorted."""
        columns = "SELECT url, outcome, reason, target, content"
        db = self.library.db
        rows = db.execute(f"{columns} FROM history WHERE crawl = ?", (self.number,)).fetchall()
        rows = rows or db.execute(f"{columns} FROM visits WHERE crawl > 0").fetchall()
        return {url: State(Outcome(outcome), *rest) for url, outcome, *rest in sorted(rows)}

    def content(self, url: str) -> str | None:
        """The digest of what was stored for a URL."""
        return self.states[url].content if url in self.states else None

    def page(self, url: str) -> Page | None:
        """The page at a URL, without its links, if there was one to index."""
        page = self.library.page(content) if (content := self.content(url)) else None
        return page if page and page.blocks and not page.noindex else None

    def template(self, url: str) -> SiteTemplate:
        """The template that the URL's site had then."""
        site = site_of(url)
        if site not in self._templates:
            pages = filter(None, map(self.page, self._urls_by_site[site]))
            self._templates[site] = SiteTemplate.of(pages)
        return self._templates[site]

    def copies(self, url: str) -> list[str]:
        """The URLs that had the very same page, this one included, the shortest first."""
        return self._copies[url]

    @cached_property
    def _urls_by_site(self) -> dict[str, list[str]]:
        sites = defaultdict(list)
        for url in self.states:
            sites[site_of(url)].append(url)
        return sites

    @cached_property
    def _copies(self) -> dict[str, list[str]]:
        groups = defaultdict(list)
        for url in sorted(self.states, key=len):
            if page := self.page(url):
                groups[digest_of(self.template(url).main_text(page))].append(url)
        return {url: group for group in groups.values() for url in group}


def snapshots(library: Library, last: int) -> list[Snapshot]:
    """The latest crawls, the oldest first."""
    query = "SELECT number, started, finished FROM crawls ORDER BY number DESC LIMIT ?"
    rows = library.db.execute(query, (last,)).fetchall()
    return [Snapshot(library, n, started, finished is not None) for n, started, finished in rows][
        ::-1
    ]
