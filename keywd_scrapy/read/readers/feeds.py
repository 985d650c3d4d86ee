"""The entries of an RSS, Atom or JSON feed."""

import re
from io import BytesIO
from typing import Any

import orjson

from keywd_scrapy.read.authors import stated_names
from keywd_scrapy.read.page import Entry, UnreadablePage
from keywd_scrapy.read.urls import normalise
from keywd_scrapy.read.values import (
    MAX_DESCRIPTION_LENGTH,
    MAX_TITLE_LENGTH,
    is_section,
    listed_date,
    plain_text,
    tag_names,
)

MAX_ENTRIES = 10_000
MAX_TAGS = 250_000

_ENTRY_END = re.compile(r"</(?:\w+:)?(?:item|entry)\s*>")
_ROOT_END = re.compile(r"</(?:[\w.-]+:)?(?:rss|feed|RDF)\s*>|\A<[^<>]*/>")
_TOO_MANY = f"feed of more than {MAX_ENTRIES:,} entries"


def xml_entries(xml: str, url: str) -> list[Entry]:
    """`xml` has no DTD, and need not be well-formed. Raises `UnreadablePage`."""
    import feedparser

    if len(_ENTRY_END.findall(xml)) > MAX_ENTRIES:
        raise UnreadablePage(_TOO_MANY)
    if xml.count("<") > MAX_TAGS:
        raise UnreadablePage(f"feed of more than {MAX_TAGS:,} tags")
    if not _ROOT_END.search(xml):
        raise UnreadablePage("broken feed")
    headers = {"content-type": "application/xml; charset=utf-8"}
    try:
        # Given anything but a stream, the library would take it for an address to open.
        feed = feedparser.parse(
            BytesIO(xml.encode(errors="replace")),
            response_headers=headers,
            resolve_relative_uris=False,
            sanitize_html=False,
        )
    except Exception as error:  # Its lenient parser fails in many ways.
        raise UnreadablePage("broken feed") from error
    # In Atom, the feed's author is that of each entry which names none.
    shared = _objects(feed.feed.get("authors")) if feed.get("version", "")[:4] == "atom" else []
    return [entry for item in feed.entries if (entry := _xml_entry(dict(item), shared, url))]


def json_entries(text: str, url: str) -> list[Entry]:
    """The items of a JSON Feed 1.0 or 1.1. Raises `UnreadablePage`."""
    try:
        feed = orjson.loads(text)
    except orjson.JSONDecodeError:
        raise UnreadablePage("broken feed") from None
    items = _objects(feed.get("items"))
    if len(items) > MAX_ENTRIES:
        raise UnreadablePage(_TOO_MANY)
    return [entry for item in items if (entry := _json_entry(item, feed, url))]


def _xml_entry(item: dict[str, Any], shared: list[dict[str, Any]], base: str) -> Entry | None:
    # The library makes a link of any id, though most are mere numbers.
    hrefs = (
        one.get("href") for one in _objects(item.get("links")) if one.get("rel") == "alternate"
    )
    link = item.get("link") if any(hrefs) else normalise(_text(item.get("id")))
    link = item.get("feedburner_origlink") or link
    tags = [tag.get("label") or tag.get("term") for tag in _objects(item.get("tags"))]
    updated = item.get("updated")
    dates = item.get("published") or item.get("created") or updated, updated
    authors = [person for person in _objects(item.get("authors")) if person] or shared
    if len(authors) == 1 and item.get("author"):
        authors = [{"name": item["author"]}]  # The library leaves part of an address in the name.
    return _entry(base, link, item.get("title"), dates, authors, tags, item.get("summary"))


def _json_entry(item: dict[str, Any], feed: dict[str, Any], base: str) -> Entry | None:
    link = item.get("url") or normalise(_text(item.get("id"))) or item.get("external_url")
    dates = item.get("date_published"), item.get("date_modified")
    people = (source.get(key) for source in (item, feed) for key in ("authors", "author"))
    authors = _objects(next(filter(None, people), None))
    tags = item["tags"] if isinstance(item.get("tags"), list) else []
    return _entry(base, link, item.get("title"), dates, authors, tags, item.get("summary"))


def _entry(
    base: str,
    link: object,
    title: object,
    dates: tuple[object, object],
    authors: list[dict[str, Any]],
    tags: list[Any],
    summary: object,
) -> Entry | None:
    """An entry from values of any type, as a feed may hold them. None without an address."""
    if not _text(link).strip() or not (url := normalise(_text(link), base)):
        return None
    names = [name for name in tag_names([*map(_text, tags), ""]) if is_section(name)]
    return Entry(
        url,
        plain_text(_text(title), MAX_TITLE_LENGTH),
        listed_date(_text(dates[0])),
        listed_date(_text(dates[1])),
        tuple(stated_names(plain_text(_text(person.get("name")), 500) for person in authors)),
        names[0] if names else None,
        plain_text(_text(summary), MAX_DESCRIPTION_LENGTH) or None,
        tuple(names),
    )


def _objects(value: object) -> list[dict[str, Any]]:
    values = value if isinstance(value, list) else [value]
    return [each for each in values if isinstance(each, dict)]


def _text(value: object) -> str:
    return value if isinstance(value, str) else ""
