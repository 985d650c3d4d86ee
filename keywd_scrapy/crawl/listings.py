"""Feeds, sitemaps and robots.txt as the walk takes them: as pages with links and no text."""

import time
from collections.abc import Iterable

from scrapy.http import Response

from keywd_scrapy.corpus.following import FOUND, NEXT
from keywd_scrapy.crawl.answers import header
from keywd_scrapy.crawl.robots import sitemaps_in
from keywd_scrapy.crawl.state import CrawlState
from keywd_scrapy.read.page import Link, ListingKind, Page, UnreadablePage, link_records
from keywd_scrapy.read.readers import decode, listings
from keywd_scrapy.read.readers.subscriptions import advertised_feed, next_page
from keywd_scrapy.read.urls import normalise

USUAL_SITEMAP = "/sitemap.xml"


def store_listing(state: CrawlState, url: str, response: Response) -> Page | None:
    """Store the entries of a feed or sitemap, and return its page. None for any other response.

    A feed's entries are retried until they have answered. Raises `UnreadablePage`.
    """
    content_type = header(response.headers, "Content-Type")
    listing = listings.read_listing(url, response.body, content_type)
    if not listing:
        return None
    kind, entries = listing
    if kind is not ListingKind.SITEMAP_INDEX:
        state.store.entries.put(entries, in_feed=kind is ListingKind.FEED)
    urls = [entry.url for entry in entries]
    if kind is not ListingKind.FEED:
        return _page(url, kind, urls)
    state.store.retries.add(dict.fromkeys(urls, 1), time.time())
    older = urls and next_page(decode(response.body, content_type), url)
    return _page(url, kind, urls, *([Link(older, NEXT)] if older else []))


def is_listing(response: Response) -> bool:
    """Whether a response is a feed or a sitemap, be it broken."""
    try:
        return listings.read_listing(response.url, response.body) is not None
    except UnreadablePage:
        return True


def robots_as_index(url: str, body: bytes) -> Page:
    """The sitemaps that a robots.txt names, or else `/sitemap.xml`."""
    named = (normalise(written, url) for written in sitemaps_in(body) or [USUAL_SITEMAP])
    return _page(url, ListingKind.SITEMAP_INDEX, filter(None, named))


def feed_as_index(url: str, response: Response) -> Page | None:
    """The feed that a page names, if it does. Raises `UnreadablePage`."""
    feed = advertised_feed(decode(response.body, header(response.headers, "Content-Type")), url)
    return _page(url, ListingKind.SITEMAP_INDEX, [], Link(feed, FOUND)) if feed else None


def empty_sitemap(url: str) -> Page:
    """What stands for a sitemap that was only guessed at, and is not there."""
    return _page(url, ListingKind.SITEMAP, [])


def _page(url: str, kind: ListingKind, urls: Iterable[str], *more: Link) -> Page:
    page = Page(
        url, links=link_records([*map(Link, dict.fromkeys(urls)), *more]), media_type=kind.value
    )
    page.has_template = False
    return page
