"""A site as one crawl saw it."""

from collections import defaultdict
from contextlib import suppress
from functools import cache, cached_property

from keywd_scrapy.corpus.duplicates import precedence
from keywd_scrapy.corpus.store import Store
from keywd_scrapy.corpus.store.visits import Crawl
from keywd_scrapy.corpus.visit import Visit
from keywd_scrapy.lang.clean import clean
from keywd_scrapy.read import readers
from keywd_scrapy.read.page import Page, UnreadablePage
from keywd_scrapy.read.template import Footprint, SiteTemplate
from keywd_scrapy.read.urls import site_of

BANNER_SHARE = 0.6
"""A block that stands on more of a site's pages belongs to none of them."""


class Snapshot:
    """One crawl's URLs. Where an unfinished crawl has not come yet, its last one shows through."""

    def __init__(self, store: Store, crawl: Crawl) -> None:
        self.number = crawl.number
        self.started = crawl.started
        """Unix time."""
        self.finished = crawl.finished is not None
        self.store = store
        self._template = cache(self._find_template)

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

    def shown_text(self, url: str) -> str:
        """All the text of a page's stored body, without white space. Empty if there is none."""
        page = self.store.pages.as_received(self.content(url) or "")
        if page and readers.is_html(page.content_type):
            with suppress(UnreadablePage):
                readers.read_links(page)
                return "".join(clean(page.tree.text).split())
        return ""

    def template(self, url: str) -> SiteTemplate:
        """The template that the URL's site had then."""
        return self._template(site_of(url), 0)

    def banners(self, url: str) -> SiteTemplate:
        """The part of that template which stood on most of the site's pages."""
        return self._template(site_of(url), BANNER_SHARE)

    def copies(self, url: str) -> list[str]:
        """The URLs that had the very same page, the one that stands for them first."""
        return self._copies.get(url, [url])

    def precedence(self, url: str) -> str:
        """A sort key that puts a page before its copies, as the corpus does."""
        return precedence(url, self._canonicals.get(url, url) != url, named=False, completeness=1)

    def _find_template(self, site: str, least_share: float) -> SiteTemplate:
        return SiteTemplate.of(self._footprints[site].values(), least_share)

    @cached_property
    def _footprints(self) -> dict[str, dict[str, Footprint]]:
        """By site and URL."""
        sites: defaultdict[str, dict[str, Footprint]] = defaultdict(dict)
        for url, visit in self.states.items():
            if visit.content and (footprint := self.store.pages.footprint(visit.content)):
                sites[site_of(url)][url] = footprint
        return sites

    @cached_property
    def _canonicals(self) -> dict[str, str]:
        named = self.store.pages.canonicals()
        return {url: named[v.content] for url, v in self.states.items() if v.content in named}

    @cached_property
    def _copies(self) -> dict[str, list[str]]:
        """Pages are the same if their blocks are, but for the template. That reads no text."""
        groups: defaultdict[object, list[str]] = defaultdict(list)
        for site, pages in list(self._footprints.items()):
            template = self._template(site, 0).keys
            for url, page in pages.items():
                groups[frozenset(page.keys - template) or page.own_text].append(url)
        copies = (sorted(group, key=self.precedence) for group in groups.values() if group[1:])
        return {url: group for group in copies for url in group}


def snapshots(store: Store, last: int) -> list[Snapshot]:
    """The latest crawls that have taken effect, the oldest first."""
    return [Snapshot(store, crawl) for crawl in store.crawls.in_effect(last)]
