"""Feeds, sitemaps and robots.txt as the walk takes them: as pages with links and no text."""

import time
from collections import Counter
from collections.abc import Iterable, Sequence

from scrapy.http import Response

from keywd_scrapy.crawl.answers import header
from keywd_scrapy.crawl.robots import sitemaps_in
from keywd_scrapy.crawl.state import CrawlState
from keywd_scrapy.read.page import Link, ListingKind, Page, UnreadablePage, link_records
from keywd_scrapy.read.readers import listings
from keywd_scrapy.read.urls import normalise, site_of


def store_listing(state: CrawlState, url: str, response: Response) -> Page | None:
    """Store the entries of a feed or sitemap, and return its page. None for any other response.

    A feed's entries are retried until they have answered. Raises `UnreadablePage`.
    """
    listing = listings.read_listing(url, response.body, header(response.headers, "Content-Type"))
    if not listing:
        return None
    kind, entries = listing
    if kind is not ListingKind.SITEMAP_INDEX:
        state.store.entries.put(entries, in_feed=kind is ListingKind.FEED)
    urls = [entry.url for entry in entries]
    if kind is ListingKind.FEED:
        state.store.retries.add(dict.fromkeys(urls, 1), time.time())
    return _page(url, kind, urls)


def is_listing(response: Response) -> bool:
    """Whether a response is a feed or a sitemap, be it broken."""
    try:
        return listings.read_listing(response.url, response.body) is not None
    except UnreadablePage:
        return True


def robots_as_index(url: str, body: bytes) -> Page:
    """The sitemaps that a robots.txt names, or else `/sitemap.xml`."""
    named = (normalise(written, url) for written in sitemaps_in(body) or ["/sitemap.xml"])
    return _page(url, ListingKind.SITEMAP_INDEX, filter(None, named))


def home_of_feed(url: str, entries: Sequence[Link]) -> str:
    """A feed's site. If that has none of its entries and another has most, it is that other."""
    sites = Counter(site_of(entry.url) for entry in entries)
    most = (site for site, count in sites.items() if 2 * count > len(entries))
    return site_of(url) if site_of(url) in sites else next(most, site_of(url))


def _page(url: str, kind: ListingKind, urls: Iterable[str]) -> Page:
    page = Page(url, links=link_records(map(Link, dict.fromkeys(urls))), media_type=kind.value)
    page.has_template = False
    return page
