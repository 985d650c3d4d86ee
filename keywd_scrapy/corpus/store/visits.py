"""The table `visits` and those of its shape: what became of each URL."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator

from keywd_scrapy.corpus import reasons
from keywd_scrapy.corpus.store.database import Database
from keywd_scrapy.corpus.store.history import History
from keywd_scrapy.corpus.visit import Outcome, Visit
from keywd_scrapy.read.page import ListingKind

_LISTINGS = tuple(kind.value for kind in ListingKind)


class Visits:
    """A table with a `Visit` for each URL."""

    def __init__(self, db: Database, table: str) -> None:
        self._db, self._table = db, table

    def get(self, url: str) -> Visit | None:
        """The visit at a URL."""
        row = self._db.run(f"SELECT * FROM {self._table} WHERE url = :url", url=url).fetchone()
        return _visit(row) if row else None

    def __iter__(self) -> Iterator[Visit]:
        """Every visit, by URL."""
        return map(_visit, self._db.run(f"SELECT * FROM {self._table} ORDER BY url"))

    def live(self) -> list[Visit]:
        """The crawled visits outside the archive, by URL."""
        query = f"SELECT * FROM {self._table} WHERE crawl > 0 AND NOT archived"
        return sorted(map(_visit, self._db.run(query)), key=lambda visit: visit.url)

    def with_texts(self, texts: Collection[str]) -> dict[str, set[str]]:
        """For each of some values of `Pages.own_text`, the URLs that have it."""
        found = defaultdict(set)
        query = f"SELECT own_text, visit.url FROM {self._table} AS visit"
        query += " JOIN contents ON digest = content"
        query += " WHERE NOT noindex AND own_text IN (SELECT value FROM json_each(:texts))"
        for text, url in self._db.run(query, texts=json.dumps([*texts])) if texts else ():
            found[text].add(url)
        return found

    def count_pages(self, *, crawled: bool) -> int:
        """How many crawled visits have a stored page, or how many ingested ones."""
        query = f"SELECT count(*) FROM {self._table} WHERE content NOTNULL AND (crawl > 0) = :kind"
        return int(self._db.value(query, kind=crawled))

    def put(self, visit: Visit) -> None:
        """Put a visit in the place of the URL's last one, whose `first_seen` it takes over."""
        old = self.get(visit.url)
        first_seen = old.first_seen if old and old.first_seen else visit.first_seen
        visit = visit._replace(first_seen=first_seen or (visit.fetched if visit.content else None))
        with self._db.transaction():
            self._db.put(self._table, **visit._asdict())
            self._note(old, visit)
            if _bearing(visit) != _bearing(old):
                self._unsettle()

    def remove(self, urls: Iterable[str]) -> None:
        """Drop the visits at these URLs."""
        with self._db.transaction():
            for old in filter(None, map(self.get, list(urls))):
                self._db.run(f"DELETE FROM {self._table} WHERE url = :url", url=old.url)
                self._note(old, None)
                if _bearing(old):
                    self._unsettle()

    def unarchive(self) -> None:
        """Have the next refresh decide anew which pages are the archive."""
        self._db.run(f"UPDATE {self._table} SET archived = 0 WHERE archived")

    def ask_again(self) -> None:
        """Have a crawl ask again for every URL that it has skipped, and for whole bodies."""
        self._db.run(
            f"UPDATE {self._table} SET etag = NULL, last_modified = NULL,"
            " outcome = CASE outcome WHEN 'skipped' THEN 'failed' ELSE outcome END WHERE crawl > 0"
        )

    def redirects(self) -> dict[str, str]:
        """The target of each URL that redirects."""
        rows = self._db.run(f"SELECT url, target FROM {self._table} WHERE outcome = 'redirect'")
        return {row["url"]: row["target"] for row in rows}

    def omitted(self) -> list[Visit]:
        """All but documents, duplicates, listings and followed redirects, each with a reason."""
        rows = self._db.run(
            f"SELECT visit.*, noindex FROM {self._table} AS visit"
            " LEFT JOIN contents ON digest = content WHERE reason != ''"
            " OR outcome = 'page' AND visit.url NOT IN (SELECT url FROM documents)"
            f" AND coalesce(media_type, '') NOT IN {_LISTINGS} ORDER BY visit.url"
        )
        return [_with_reason(_visit(row), bool(row["noindex"])) for row in rows]

    def unchecked(self, crawl: int) -> int:
        """How many crawled pages the crawl of this number has left as they were, unconfirmed."""
        query = f"SELECT count(*) FROM {self._table} WHERE url IN (SELECT url FROM documents)"
        query += " AND crawl > 0 AND NOT archived AND (crawl < :crawl OR outcome != 'page')"
        return int(self._db.value(query, crawl=crawl))

    def _note(self, old: Visit | None, new: Visit | None) -> None:
        if self._table == "visits" and ((old and old.crawl) or (new and new.crawl)):
            History(self._db).note(old, new)

    def _unsettle(self) -> None:
        if self._table == "visits":
            self._db.set("settled", False)


def _visit(row: sqlite3.Row) -> Visit:
    values = dict(zip(row.keys(), row, strict=True))
    values.pop("noindex", None)
    values["outcome"] = Outcome(row["outcome"])
    return Visit(**values)


def _with_reason(visit: Visit, noindex: bool) -> Visit:
    reason = reasons.NOINDEX if noindex else reasons.NO_TEXT
    return visit if visit.reason else visit._replace(outcome=Outcome.SKIPPED, reason=reason)


def _bearing(visit: Visit | None) -> tuple[object, ...]:
    """What settling reads of a visit."""
    if visit and visit.content:
        return visit.content, visit.depth
    return (visit.target,) if visit and visit.outcome is Outcome.REDIRECT else ()
