"""Where feeds are named: in a page, in a feed reader's OPML file, and in a paged feed."""

import logging
import re
from collections.abc import Iterable
from html import unescape

import turbohtml

from keywd_scrapy.read.markup.tree import parse_tree
from keywd_scrapy.read.urls import normalise

_FEED_TYPES = ("application/rss+xml", "application/atom+xml", "application/feed+json")
_ON_THE_WEB = re.compile(r"(?:https?|feed)://|[\w-]+\.\w", re.IGNORECASE)
_FIRST_ENTRY = re.compile(r"<(?:\w+:)?(?:item|entry)[\s>]")
_NEXT_LINK = re.compile(
    r"""<(?:\w+:)?link\s(?=[^<>]*\brel=["']next["'])[^<>]*\bhref=["']([^"']+)"""
)
_NEXT_URL = re.compile(r'"next_url"\s*:\s*"([^"]+)"')

logger = logging.getLogger(__name__)


def advertised_feed(html: str, url: str) -> str | None:
    """The first feed that a page names. Any later one is a section's, or that of the comments."""
    links = parse_tree(html).all("link")
    feeds = (link for link in links if (link.attr("type") or "").lower() in _FEED_TYPES)
    return _first((link.attr("href") or "" for link in feeds), url)


def opml_feeds(opml: str) -> list[str]:
    """The feeds in an OPML file, as it spells them. It need not be well-formed."""
    outlines = turbohtml.parse(opml).select("outline[xmlurl]")
    urls = [url for outline in outlines if (url := (outline.attr("xmlurl") or "").strip())]
    if own := [url for url in urls if not _ON_THE_WEB.match(url)]:
        logger.warning("Left out, as only the feed reader has them: %s", ", ".join(own))
    return list(filter(_ON_THE_WEB.match, urls))


def next_page(feed: str, url: str) -> str | None:
    """Where a feed's older entries are, after RFC 5005 or JSON Feed."""
    head = _FIRST_ENTRY.split(feed, maxsplit=1)[0]
    in_json = (written.replace("\\/", "/") for written in _NEXT_URL.findall(head))
    return _first([*map(unescape, _NEXT_LINK.findall(head)), *in_json], url)


def _first(addresses: Iterable[str], base: str) -> str | None:
    return next(filter(None, (normalise(url, base) for url in addresses if url.strip())), None)
