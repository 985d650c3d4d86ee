"""A site as one crawl saw it."""

from collections import defaultdict
from functools import cached_property

from keywd_scrapy.corpus.store import Store
from keywd_scrapy.corpus.store.visits import Crawl
from keywd_scrapy.corpus.visit import Visit
from keywd_scrapy.text.page import Page, digest_of
from keywd_scrapy.text.template import SiteTemplate
from keywd_scrapy.text.urls import site_of


class Snapshot:
    """One crawl's URLs. Where an unfinished crawl has not come yet, its last one shows through."""

    def __init__(self, store: Store, crawl: Crawl) -> None:
        self.number = crawl.number
        self.started = crawl.started
        """Unix time."""
        self.finished = crawl.finished is not None
        self.store = store
        self._templates: dict[str, SiteTemplate] = {}

    @cached_property
    def states(self) -> dict[str, Visit]:
        """Every URL that the crawl knew, sorted."""
        return {visit.url: visit for visit in self.store.crawls.visits(self.number)}

    def content(self, url: str) -> str | None:
        """The digest of what was stored for a URL."""
        return self.states[url].content if url in self.states else None

    def page(self, url: str) -> Page | None:
        """The page at a URL, if there was one to index."""
        page = self.store.pages.get(content) if (content := self.content(url)) else None
        return page if page and page.is_indexable else None

    def template(self, url: str) -> SiteTemplate:
        """The template that the URL's site had then."""
        site = site_of(url)
        if site not in self._templates:
            contents = filter(None, map(self.content, self._urls_by_site[site]))
            self._templates[site] = SiteTemplate.of(
                filter(None, map(self.store.pages.footprint, contents))
            )
        return self._templates[site]

    def copies(self, url: str) -> list[str]:
        """The URLs that had the very same page, this one included, the shortest first."""
        content = self.content(url)
        return self._copies.get(content and self._text_key(url, content), [url])

    @cached_property
    def _urls_by_site(self) -> dict[str, list[str]]:
        sites = defaultdict(list)
        for url in self.states:
            sites[site_of(url)].append(url)
        return sites

    @cached_property
    def _copies(self) -> dict[object, list[str]]:
        groups: defaultdict[object, list[str]] = defaultdict(list)
        for url in sorted(self.states, key=len):
            if (content := self.content(url)) and (key := self._text_key(url, content)):
                groups[key].append(url)
        return groups

    def _text_key(self, url: str, content: str) -> str | None:
        """The same for two pages with the same main text. Finding it reads no text."""
        page = self.store.pages.footprint(content)
        return page and digest_of(
            repr(sorted(page.keys - self.template(url).keys) or page.own_text)
        )


def snapshots(store: Store, last: int) -> list[Snapshot]:
    """The latest crawls that have taken effect, the oldest first."""
    return [Snapshot(store, crawl) for crawl in store.crawls.in_effect(last)]
