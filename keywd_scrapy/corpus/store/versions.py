"""The table `versions`: every text that a URL has given, and when."""

from collections.abc import Iterable
from typing import NamedTuple

from keywd_scrapy.corpus.store.database import Database
from keywd_scrapy.corpus.store.pages import Pages

_SEEN = "first_seen = min(first_seen, :moment), last_seen = max(last_seen, :moment)"
_LOOK_ALIKES = """
    SELECT versions.content FROM versions
    JOIN contents AS old ON old.digest = versions.content JOIN contents AS new ON new.digest = :new
    WHERE versions.url = :url AND old.own_text = new.own_text AND old.title = new.title"""
_ADD = """
    INSERT INTO versions (url, content, first_seen, last_seen)
    SELECT :url, :new, :moment, :moment FROM contents WHERE digest = :new AND own_text NOTNULL"""


class StoredVersion(NamedTuple):
    """A row of `versions`. Times are Unix time."""

    url: str
    content: str
    first_seen: float
    last_seen: float
    reason: str
    """Why it was not taken for the page itself, in the words of `reasons`. Else empty."""


class Versions:
    """Pages that differ only around their text, such as in a sidebar, are one version."""

    def __init__(self, db: Database) -> None:
        self._db, self._pages = db, Pages(db)

    def see(self, url: str, content: str, moment: float) -> None:
        """Note that a URL gave a stored page at a Unix time. One without a text is no version."""
        update = f"UPDATE versions SET content = :new, {_SEEN} WHERE url = :url AND content = :old"
        values = {"url": url, "new": content, "moment": moment}
        if self._db.run(update, old=content, **values).rowcount:
            return
        for (old,) in self._db.run(_LOOK_ALIKES, **values).fetchall():
            if self._pages.read_alike(old, content):
                self._db.run(update, old=old, **values)
                return
        self._db.run(_ADD, **values)

    def judge(self, url: str, content: str, reason: str) -> None:
        """Note why a version is not the page itself or, with no reason, that it is."""
        statement = "UPDATE versions SET reason = :reason WHERE url = :url AND content = :content"
        self._db.run(statement, url=url, content=content, reason=reason)

    def at(self, url: str) -> list[StoredVersion]:
        """A URL's versions, the oldest first."""
        rows = self._db.run("SELECT * FROM versions WHERE url = :url ORDER BY first_seen", url=url)
        return [StoredVersion(**row) for row in rows]

    def judged(self, reason: str, limit: int) -> list[StoredVersion]:
        """The latest versions that were held back for a reason."""
        query = "SELECT * FROM versions WHERE reason != '' AND reason = :reason"
        rows = self._db.run(f"{query} ORDER BY last_seen DESC LIMIT :n", reason=reason, n=limit)
        return [StoredVersion(**row) for row in rows]

    def urls(self, least: int = 1) -> set[str]:
        """The URLs that have so many versions or more."""
        query = "SELECT url FROM versions GROUP BY url HAVING count(*) >= :least"
        return {url for (url,) in self._db.run(query, least=least)}

    def remove(self, urls: Iterable[str]) -> None:
        """Drop every version at these URLs."""
        self._db.run_many("DELETE FROM versions WHERE url = :url", [{"url": url} for url in urls])
