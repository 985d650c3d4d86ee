"""The table `told`: what the digests have told, and the pages that it is held against."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from typing import NamedTuple

from keywd_scrapy.corpus.store.database import Database

_TOLD_AT = "told_at"
_WAIT_MILLISECONDS = 3_600_000
"""Settling a large corpus is one long transaction."""
_ARRIVALS = """
    SELECT documents.url, site, title, own_text, documents.content, published,
        coalesce(first_seen, fetched), crawl > 0
    FROM documents JOIN contents ON digest = documents.content
    JOIN visits ON visits.url = documents.url"""
_PUT = """
    REPLACE INTO told (url, subject, title, own_text) SELECT :url, :subject, :title, :own_text
    WHERE EXISTS (SELECT 1 FROM visits WHERE url = :url)
        OR EXISTS (SELECT 1 FROM pending WHERE url = :url)"""


class Telling(NamedTuple):
    """A row of `told`, which `schema.sql` explains."""

    url: str
    subject: str
    title: str = ""
    own_text: str | None = None


class Arrival(NamedTuple):
    """A document or a duplicate, and when it came, in Unix time."""

    url: str
    site: str
    title: str
    own_text: str | None
    content: str
    published: str | None
    first_seen: float
    is_crawled: bool


class Told:
    """The one table that is written without claiming the folder, so a refresh may be running."""

    def __init__(self, db: Database) -> None:
        self._db = db

    def __iter__(self) -> Iterator[Telling]:
        return map(Telling._make, self._db.run("SELECT url, subject, title, own_text FROM told"))

    def moment(self) -> float | None:
        """When the last digest was told, in Unix time."""
        moment: float | None = self._db.get(_TOLD_AT)
        return moment

    def arrivals(self) -> Iterator[Arrival]:
        """Every document and duplicate."""
        return map(Arrival._make, self._db.run(_ARRIVALS))

    def departures(self, since: float) -> dict[str, str]:
        """The last page of each URL that has left the corpus and was seen since a Unix time."""
        rows = self._db.run(
            "SELECT url, content FROM versions WHERE last_seen >= :since AND reason = ''"
            " AND url NOT IN (SELECT url FROM documents) ORDER BY last_seen",
            since=since,
        )
        return dict(rows.fetchall())

    def revised(self, since: float) -> set[str]:
        """The URLs with several versions that have given a page since a Unix time."""
        query = "SELECT url FROM versions GROUP BY url HAVING count(*) > 1 AND max(last_seen) >= :t"
        return {url for (url,) in self._db.run(query, t=since)}

    def content_of(self, telling: Telling) -> str | None:
        """The key of a stored page that reads as the one that was told."""
        content: str | None = self._db.value(
            "SELECT content FROM versions JOIN contents ON digest = content"
            " WHERE versions.url = :url AND title = :title AND own_text = :own_text",
            **telling._asdict(),
        )
        return content

    def record(self, added: Iterable[Telling], ended: Iterable[Telling], moment: float) -> None:
        """Commit rows through a connection of their own. A page removed meanwhile gets none."""
        db = Database(self._db.path, "mode=rw")
        db.run(f"PRAGMA busy_timeout = {_WAIT_MILLISECONDS}")
        with closing(db.connection), db.transaction():
            db.run_many(_PUT, map(Telling._asdict, added))
            statement = "DELETE FROM told WHERE url = :url AND subject = :subject"
            db.run_many(statement, map(Telling._asdict, ended))
            db.set(_TOLD_AT, moment)

    def remove(self, urls: Iterable[str]) -> None:
        """Forget all that was told of these URLs."""
        self._db.run_many("DELETE FROM told WHERE url = :url", [{"url": url} for url in urls])
