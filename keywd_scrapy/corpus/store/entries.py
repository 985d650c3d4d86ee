"""The table `entries`: what feeds and sitemaps have said of the pages that they list."""

from collections.abc import Iterable
from typing import Any

import orjson

from keywd_scrapy.corpus.store.database import Database
from keywd_scrapy.corpus.store.pages import Pages
from keywd_scrapy.read.page import Entry, Page

_FIELDS = Entry._fields[1:]
_LISTS = ("authors", "tags")
# The later word counts, but a sitemap's never over a feed's.
_MERGED = ", ".join(
    f"coalesce(CASE WHEN in_feed > :in_feed THEN {name} END, :{name}, {name})" for name in _FIELDS
)
_COLUMNS = ", ".join(_FIELDS)
_UPSERT = f"""
    INSERT INTO entries (url, in_feed, {_COLUMNS}) VALUES (:url, :in_feed, :{", :".join(_FIELDS)})
    ON CONFLICT (url) DO UPDATE SET in_feed = max(in_feed, :in_feed), ({_COLUMNS}) = ({_MERGED})
    WHERE in_feed < :in_feed OR ({_COLUMNS}) IS NOT ({_MERGED})"""
# A page that has a value of its entry's which is about to change is read and filled in anew.
_WAS_TAKEN = " OR ".join(f"entries.{n} = contents.{n} AND entries.{n} != :{n}" for n in _FIELDS)
_OUTDATE = f"""
    UPDATE contents SET version = 0 WHERE digest IN (
        WITH RECURSIVE route (target, content) AS (
            SELECT :url, NULL
            UNION SELECT visits.target, visits.content FROM route JOIN visits ON url = route.target)
        SELECT content FROM route)
    AND EXISTS (
        SELECT 1 FROM entries
        WHERE entries.url = :url AND in_feed <= :in_feed AND ({_WAS_TAKEN}))"""
# Each entry with every visit along its redirects. UNION ends a loop.
_ROUTES = """routes (url_listed, target, content) AS (
    SELECT url, target, content FROM entries JOIN visits USING (url)
    UNION SELECT url_listed, visits.target, visits.content
    FROM routes JOIN visits ON visits.url = routes.target)"""
_ADDS_SOMETHING = " OR ".join(
    f"instr(substr(entries.{name}, 1, length(entries.{name}) - 1), contents.{name}) = 1"
    f" OR entries.{name} NOTNULL AND coalesce(contents.{name}, '') IN ('', '[]')"
    for name in _FIELDS
)


class Entries:
    """An entry fills in what its page does not say itself."""

    def __init__(self, db: Database) -> None:
        self._db = db

    def put(self, entries: Iterable[Entry], *, in_feed: bool) -> None:
        """Store the entries of a feed or a sitemap. What they add makes the corpus unsettled."""
        rows = [_row(entry) | {"in_feed": in_feed} for entry in entries]
        with self._db.transaction():
            self._db.run_many(_OUTDATE, rows)
            if self._db.run_many(_UPSERT, rows) > 0:
                self._db.set("settled", False)

    def is_in_feed(self, url: str) -> bool:
        """Whether a feed has ever listed the URL."""
        return bool(self._db.value("SELECT in_feed FROM entries WHERE url = :url", url=url))

    def remove(self, urls: Iterable[str]) -> None:
        """Drop all that was said of these URLs."""
        self._db.run_many("DELETE FROM entries WHERE url = :url", [{"url": url} for url in urls])

    def in_feeds(self) -> set[str]:
        """The URLs that a feed has ever listed."""
        return {url for (url,) in self._db.run("SELECT url FROM entries WHERE in_feed")}

    def fill_in(self, page: Page, url: str) -> Page:
        """The page, with what the entry at a URL knows and the page does not."""
        row = self._db.run("SELECT * FROM entries WHERE url = :url", url=url).fetchone()
        if row:
            values = {name: row[name] for name in _FIELDS if row[name]}
            lists: dict[str, Any] = {
                name: tuple(orjson.loads(row[name] or "[]")) for name in _LISTS
            }
            page.fill_in(Entry(url, **values | lists))
        return page

    def fill_in_stored_pages(self) -> None:
        """Do so for every stored page, also where its entry's URL redirects to it."""
        rows = self._db.run(
            f"WITH RECURSIVE {_ROUTES} SELECT url_listed, content FROM routes"
            " JOIN entries ON entries.url = url_listed JOIN contents ON digest = content"
            f" WHERE {_ADDS_SOMETHING} ORDER BY url_listed"
        )
        pages = Pages(self._db)
        successors: dict[str, str] = {}
        for url, content in rows.fetchall():
            page = self.fill_in(pages.get(successors.get(content, content)), url)
            if received := pages.as_received(content):
                page.body, page.content_type = received.body, received.content_type
                page.robots_tag, page.link_header = received.robots_tag, received.link_header
            if (successor := pages.put(page)) != content:
                successors[content] = successor
        pages.replace(successors)


def _row(entry: Entry) -> dict[str, object]:
    values = entry._asdict()
    values |= {name: values[name] and orjson.dumps(values[name]).decode() for name in _LISTS}
    return {name: value or None for name, value in values.items()}
