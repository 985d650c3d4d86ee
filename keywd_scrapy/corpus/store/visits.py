"""The tables `visits`, `pending`, `crawls` and `history`: what became of each URL, and when."""

import sqlite3
import time
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from keywd_scrapy.corpus import reasons
from keywd_scrapy.corpus.store.database import Database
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

    def put(self, visit: Visit) -> None:
        """Put a visit in the place of the URL's last one, whose `first_seen` it takes over."""
        old = self.get(visit.url)
        first_seen = old.first_seen if old and old.first_seen else visit.first_seen
        visit = visit._replace(first_seen=first_seen or (visit.fetched if visit.content else None))
        with self._db.transaction():
            self._db.put(self._table, **visit._asdict())
            if _bearing(visit) != _bearing(old):
                self._unsettle()

    def remove(self, urls: Iterable[str]) -> None:
        """Drop the visits at these URLs."""
        with self._db.transaction():
            rows = [{"url": url} for url in urls]
            if self._db.run_many(f"DELETE FROM {self._table} WHERE url = :url", rows) > 0:
                self._unsettle()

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
        query += " AND crawl > 0 AND (crawl < :crawl OR outcome != 'page')"
        return int(self._db.value(query, crawl=crawl))

    def _unsettle(self) -> None:
        if self._table == "visits":
            self._db.set("settled", False)


class Crawl(NamedTuple):
    """The first crawl or a refresh. Numbers start at 1, and times are Unix time."""

    number: int
    started: float
    finished: float | None


class Crawls:
    """The crawls of a corpus, and what each has found."""

    def __init__(self, db: Database) -> None:
        self._db = db

    def latest(self) -> Crawl | None:
        """The crawl that was begun last."""
        row = self._db.run("SELECT * FROM crawls ORDER BY number DESC").fetchone()
        return Crawl(**row) if row else None

    def in_effect(self, last: int) -> list[Crawl]:
        """The latest crawls, the oldest first, without a refresh whose visits are all pending."""
        rows = self._db.run(
            "SELECT * FROM crawls WHERE finished NOTNULL OR number = 1"
            " OR EXISTS (SELECT * FROM history WHERE crawl = number - 1)"
            " ORDER BY number DESC LIMIT :last",
            last=last,
        )
        return [Crawl(**row) for row in rows][::-1]

    def visits(self, number: int) -> list[Visit]:
        """The crawled visits as a crawl left them, by URL. Older ones have only their outcomes."""
        past = self._db.run("SELECT * FROM history WHERE crawl = :n ORDER BY url", n=number)
        rows = past.fetchall() or self._db.run("SELECT * FROM visits WHERE crawl > 0 ORDER BY url")
        return list(map(_visit, rows))

    def begin(self, number: int) -> None:
        """Begin a crawl. Number 1 forgets every earlier one."""
        with self._db.transaction():
            if number == 1:
                for table in ("history", "pending", "crawls"):
                    self._db.run(f"DELETE FROM {table}")
            self._db.put("crawls", number=number, started=time.time())

    def keep_history(self, number: int) -> None:
        """Keep the crawled visits as the history of a crawl, unless it has one."""
        if not self._db.value("SELECT 1 FROM history WHERE crawl = :n", n=number):
            columns = "url, outcome, reason, status, target, content"
            source = f"SELECT :n, {columns} FROM visits WHERE crawl > 0"
            self._db.run(f"INSERT INTO history (crawl, {columns}) {source}", n=number)

    def drop_history(self, number: int) -> None:
        """Undo `keep_history`."""
        self._db.run("DELETE FROM history WHERE crawl = :n", n=number)

    def finish(self) -> None:
        """Note that the latest crawl has come to its end, unless it had before."""
        self._db.run("UPDATE crawls SET finished = :now WHERE finished IS NULL", now=time.time())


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
