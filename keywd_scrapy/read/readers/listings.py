"""Feeds and sitemaps: files that list pages and tell a little about each.

They are known by their content, since servers give them any media type.
"""

import re
import zlib
from gzip import GzipFile
from io import BytesIO
from typing import NamedTuple

from keywd_scrapy.read.page import Entry, ListingKind, UnreadablePage
from keywd_scrapy.read.readers import decode

MAX_BYTES = 50 * 2**20
"""Unpacked. That is what the sitemap protocol allows."""
MAX_FEED_CHARACTERS = 10_000_000

_GZIP = b"\x1f\x8b"
_START = 2**16
_PROLOG = re.compile(
    r"(?>\s+|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^[>]*(?:\[.*?\]\s*)?>)*", re.DOTALL | re.IGNORECASE
)
_ROOT = re.compile(r"<(?:[\w.-]+:)?(rss|feed|RDF|urlset|sitemapindex)[\s/>]")
_WARNING = re.compile(r"\s*(?:<(?:br|b|font|pre|div|p)\b|\w)", re.IGNORECASE)
_AFTER_WARNING = re.compile(r"<\?xml\s|<(?:rss\s+version|(?:feed|urlset|sitemapindex)\s+xmlns)")
_JSON_FEED = re.compile(r'"version"\s*:\s*"https?:\\?/\\?/jsonfeed\.org')
_URL_LINES = re.compile(r"(?:https?://\S+[ \t]*(?:[\r\n]\s*|\Z)){1,5}")
_OTHER_AMPERSAND = re.compile(
    r"(<!\[CDATA\[.*?(?:\]\]>|\Z))|&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[0-9a-fA-F]+);)", re.DOTALL
)
_NEVER_LISTINGS = ("image/", "audio/", "video/", "font/", "text/css", "application/pdf")


class Listing(NamedTuple):
    """A feed or sitemap. Its entries are in its order, and have a normalised URL, each its own."""

    kind: ListingKind
    entries: tuple[Entry, ...]


def may_be_listing(content_type: str) -> bool:
    """Whether a body of this type is worth downloading where a feed or sitemap may stand."""
    return not content_type.strip().lower().startswith(_NEVER_LISTINGS)


def read_listing(url: str, body: bytes, content_type: str = "") -> Listing | None:
    """The feed or sitemap in a body, gzipped or not. None, quickly, for anything else.

    No entity is ever loaded or expanded. Raises `UnreadablePage` if it is broken or past a limit.
    """
    is_packed = body.startswith(_GZIP)
    start = _gunzip(body, _START) if is_packed else body[:_START]
    if not (form := _form_of(decode(start, content_type))):
        return None
    body = _gunzip(body, MAX_BYTES + 1) if is_packed else body
    if len(body) > MAX_BYTES:
        raise UnreadablePage(f"feed or sitemap of more than {MAX_BYTES >> 20} MiB")
    kind, entries = _parse(form, decode(body, content_type), url)
    distinct: dict[str, Entry] = {}
    for entry in entries:
        distinct.setdefault(entry.url, entry)
    return Listing(kind, tuple(distinct.values()))


def _parse(form: str, text: str, url: str) -> tuple[ListingKind, list[Entry]]:
    from keywd_scrapy.read.readers import feeds, sitemaps

    if form == "lines":
        return ListingKind.SITEMAP, sitemaps.text_entries(text)
    if form in ("urlset", "sitemapindex"):
        kind = ListingKind.SITEMAP if form == "urlset" else ListingKind.SITEMAP_INDEX
        return kind, sitemaps.xml_entries(_without_entities(text), url)
    if len(text) > MAX_FEED_CHARACTERS:
        raise UnreadablePage(f"feed of more than {MAX_FEED_CHARACTERS:,} characters")
    if form == "json":
        return ListingKind.FEED, feeds.json_entries(text, url)
    return ListingKind.FEED, feeds.xml_entries(_without_entities(text), url)


def _form_of(start: str) -> str | None:
    """The name of the root element, `json` or `lines`."""
    start = _without_prolog(start)
    if root := _ROOT.match(start):
        return root[1] if root[1] != "RDF" or "purl.org/rss/" in start else None
    if start.startswith("{"):
        return "json" if _JSON_FEED.search(start) else None
    lines = _URL_LINES.match(start)
    return "lines" if lines and (lines.end() == len(start) or lines[0].count("://") >= 5) else None


def _without_prolog(text: str) -> str:
    """Also without a warning that the server's program has printed before the file."""
    root = _AFTER_WARNING.search(text, 0, _START)
    if root and _WARNING.match(text) and "<html" not in text[: root.start()].lower():
        text = text[root.start() :]
    prolog = _PROLOG.match(text)
    return text[prolog.end() :] if prolog else text


def _without_entities(xml: str) -> str:
    """XML without its DTD, and with any `&` that XML itself doesn't define as a plain character."""
    return _OTHER_AMPERSAND.sub(lambda match: match[1] or "&amp;", _without_prolog(xml))


def _gunzip(data: bytes, limit: int) -> bytes:
    """At most `limit` bytes of what is packed."""
    try:
        return GzipFile(fileobj=BytesIO(data)).read(limit)
    except (OSError, EOFError, zlib.error):
        raise UnreadablePage("broken gzip data") from None
