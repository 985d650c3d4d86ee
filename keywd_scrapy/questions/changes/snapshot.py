"""A crawled corpus at one moment."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache, cached_property

from keywd_scrapy.corpus.store import Store
from keywd_scrapy.corpus.visit import Visit
from keywd_scrapy.read.page import Page
from keywd_scrapy.read.template import Footprint, SiteTemplate
from keywd_scrapy.read.urls import site_of

BANNER_SHARE = 0.6
"""A block that stands on more of a site's pages belongs to none of them."""


class Snapshot:
    """The present visits, with those of `History.before` in their place if any are given."""

    def __init__(self, store: Store, replaced: Mapping[str, Visit | None] | None = None) -> None:
        self._store, self._replaced = store, replaced or {}
        self._template = cache(self._find_template)

    def get(self, url: str) -> Visit | None:
        """The visit at a URL."""
        return self._replaced[url] if url in self._replaced else self._store.visits.get(url)

    def visits(self) -> list[Visit]:
        """Every visit, by URL."""
        return self._with_replaced(self._store.visits)

    def page(self, url: str) -> Page | None:
        """The page at a URL, if there was one to index. Its text is without the site's template."""
        visit = self.get(url)
        page = self._store.pages.get(visit.content) if visit and visit.content else None
        if not (page and page.is_indexable):
            return None
        template = self._template(site_of(url), 0)
        page.title, page.text = template.title(page), template.main_text(page)
        return page

    def banners(self, url: str) -> SiteTemplate:
        """The part of the site's template that stood on most of its pages."""
        return self._template(site_of(url), BANNER_SHARE)

    def _with_replaced(self, visits: Iterable[Visit]) -> list[Visit]:
        by_url = {visit.url: visit for visit in visits} | dict(self._replaced)
        return [visit for _, visit in sorted(by_url.items()) if visit]

    def _find_template(self, site: str, least_share: float) -> SiteTemplate:
        return SiteTemplate.of(self._footprints[site], least_share)

    @cached_property
    def _footprints(self) -> dict[str, list[Footprint]]:
        """By site. The archive shows the site as it was long ago, and is left out."""
        sites = defaultdict(list)
        for visit in self._with_replaced(self._store.visits.live()):
            content = None if visit.archived else visit.content
            if footprint := content and self._store.pages.footprint(content):
                sites[site_of(visit.url)].append(footprint)
        return sites
