"""The tables `crawls` and `history`: when a corpus was crawled, and what each refresh replaced."""

import sqlite3
import time
from collections.abc import Iterable
from typing import NamedTuple

from keywd_scrapy.corpus.store.database import Database
from keywd_scrapy.corpus.store.pages import Pages
from keywd_scrapy.corpus.visit import Outcome, Visit

_STATE = ("outcome", "reason", "status", "target", "content", "archived")
_NOTE = f"""
    INSERT INTO history (crawl, url, minor, {", ".join(_STATE)})
    VALUES (:crawl, :url, :minor, :{", :".join(_STATE)})
    ON CONFLICT (crawl, url) DO UPDATE SET minor = minor AND :minor"""


class Crawl(NamedTuple):
    """The first crawl or a refresh. Numbers start at 1, and times are Unix time."""

    number: int
    started: float
    finished: float | None


class Crawls:
    """The crawls of a corpus."""

    def __init__(self, db: Database) -> None:
        self._db = db

    def latest(self) -> Crawl | None:
        """The crawl that was begun last."""
        row = self._db.run("SELECT * FROM crawls ORDER BY number DESC").fetchone()
        return Crawl(**row) if row else None

    def in_effect(self, last: int = -1) -> list[Crawl]:
        """All crawls or the last few, the oldest first, without an unfinished refresh."""
        rows = self._db.run(
            "SELECT * FROM crawls WHERE finished NOTNULL OR number = 1"
            " ORDER BY number DESC LIMIT :last",
            last=last,
        )
        return [Crawl(**row) for row in rows][::-1]

    def begin(self, number: int) -> None:
        """Begin a crawl. Number 1 forgets every earlier one."""
        with self._db.transaction():
            if number == 1:
                for table in ("history", "pending", "crawls"):
                    self._db.run(f"DELETE FROM {table}")
            self._db.put("crawls", number=number, started=time.time())

    def finish(self) -> None:
        """Note that the latest crawl has come to its end, unless it had before."""
        self._db.run("UPDATE crawls SET finished = :now WHERE finished IS NULL", now=time.time())
        # Minor rows serve only to compare the last two crawls, and would keep their pages stored.
        latest = "SELECT max(number) FROM crawls"
        self._db.run(f"DELETE FROM history WHERE minor AND crawl < ({latest})")


class History:
    """What was at a URL before a refresh changed it. So it grows with the changes alone."""

    def __init__(self, db: Database) -> None:
        self._db = db

    def note(self, old: Visit | None, new: Visit | None, crawl: int | None = None) -> None:
        """Keep the visit that a crawl, by default the latest, replaces with another or none."""
        visit = old or new
        if not visit or _state(old) == _state(new):
            return
        crawl = crawl or self._db.value("SELECT max(number) FROM crawls") or 1
        if crawl > 1:
            minor = self._is_minor(old, new)
            self._db.run(_NOTE, crawl=crawl, url=visit.url, minor=minor, **_state(old))

    def before(self, crawl: int) -> dict[str, Visit | None]:
        """The visits that a crawl and the later ones have replaced. None for a URL that was new.

        Laid over `Store.visits`, they are the corpus as it was before that crawl. Only for the
        latest crawl does that hold beyond the main texts, such as for a page's navigation.
        """
        rows = self._db.run("SELECT * FROM history WHERE crawl >= :n ORDER BY crawl DESC", n=crawl)
        return {row["url"]: _visit(row) for row in rows}

    def last_known(self, crawl: int) -> dict[str, Visit]:
        """For each URL in `before`, the latest visit that has been replaced."""
        query = "SELECT * FROM history WHERE crawl >= :n AND outcome NOTNULL ORDER BY crawl"
        return {visit.url: visit for visit in map(_visit, self._db.run(query, n=crawl)) if visit}

    def redirects(self) -> dict[str, str]:
        """The last target of each URL that used to redirect."""
        query = "SELECT url, target FROM history WHERE outcome = 'redirect' ORDER BY crawl"
        return dict(self._db.run(query).fetchall())

    def remove(self, urls: Iterable[str]) -> None:
        """Drop all that was ever at these URLs."""
        of_crawls = "crawl IN (SELECT number FROM crawls)"  # it lets SQLite use the key
        rows = [{"url": url} for url in urls]
        self._db.run_many(f"DELETE FROM history WHERE {of_crawls} AND url = :url", rows)

    def _is_minor(self, old: Visit | None, new: Visit | None) -> bool:
        """Whether a reader would see no difference."""
        if not (old and new):
            return bool(new and not new.content)
        if old.content and new.content:
            is_alike = Pages(self._db).read_alike(old.content, new.content)
            return is_alike and old.archived == new.archived
        return (old.content, old.outcome, old.target) == (new.content, new.outcome, new.target)


def _state(visit: Visit | None) -> dict[str, object]:
    return {name: visit and getattr(visit, name) for name in _STATE}


def _visit(row: sqlite3.Row) -> Visit | None:
    if row["outcome"] is None:
        return None
    state = {name: row[name] for name in _STATE[1:]}
    return Visit(row["url"], Outcome(row["outcome"]), crawl=row["crawl"] - 1, **state)
