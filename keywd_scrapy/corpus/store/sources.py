"""The tables `sources` and `captures`: how far each ingested file is read, and what it held."""

import sqlite3
import time
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import orjson

from keywd_scrapy.corpus.store.database import Database
from keywd_scrapy.corpus.store.versions import Versions
from keywd_scrapy.corpus.visit import Outcome, Visit

WHOLE = -1
"""In the place of a number of records: the file has been read to its end."""

_OF_RECORD = "source = :source AND record = :record"


class Reading(NamedTuple):
    """One state of a file, read by one set of rules."""

    source: str
    """The file's URL."""
    stamp: str
    """Changes with the file and with `rules`."""
    rules: str


class StoredCapture(NamedTuple):
    """A row of `captures`."""

    reading: Reading
    record: str
    visit: Visit
    keys: list[str]


class Sources:
    """A capture is stale if its record was last seen in an earlier state of its file."""

    def __init__(self, db: Database) -> None:
        self._db = db

    def records_done(self, reading: Reading) -> int:
        """The number that `note` was last given for this state of the file, or 0."""
        query = "SELECT records FROM sources WHERE name = :source AND stamp = :stamp"
        return int(self._db.value(query, **reading._asdict()) or 0)

    def note(self, reading: Reading, records: int) -> None:
        """Remember how many of a file's records are in the store."""
        self._db.put("sources", name=reading.source, stamp=reading.stamp, records=records)

    def names(self) -> set[str]:
        """The URL of every file that has been ingested."""
        query = "SELECT name FROM sources UNION SELECT source FROM captures"
        return {name for (name,) in self._db.run(query)}

    def put(self, reading: Reading, record: str, visit: Visit, keys: Iterable[str]) -> None:
        """Keep a visit that a record gives."""
        values = visit._asdict()
        columns = {name: values.pop(name) for name in ("url", "content")}
        columns |= {"record": record, "keys": "\n".join(keys), "visit": orjson.dumps(values)}
        self._db.put("captures", **reading._asdict(), **columns)
        if visit.content:
            Versions(self._db).see(visit.url, visit.content, visit.fetched or time.time())

    def confirm(self, reading: Reading, record: str) -> None:
        """Note that the file still has a record."""
        statement = f"UPDATE captures SET stamp = :stamp WHERE {_OF_RECORD}"
        self._db.run(statement, record=record, **reading._asdict())

    def has_page(self, source: str, record: str, url: str) -> bool:
        """Whether an earlier reading of a record has found a page."""
        query = f"SELECT content FROM captures WHERE {_OF_RECORD} AND url = :url"
        return bool(self._db.value(query, source=source, record=record, url=url))

    def visits_of(self, reading: Reading, record: str) -> list[Visit]:
        """The visits that the same rules have made of a record."""
        rows = self._where(f"{_OF_RECORD} AND rules = :rules", record=record, **reading._asdict())
        return [row.visit for row in rows]

    def at(self, url: str) -> list[Visit]:
        """The visit of each capture of a URL."""
        return [row.visit for row in self._where("url = :url", url=url)]

    def pages(self) -> Iterator[StoredCapture]:
        """The captures of pages that a revisit may refer to."""
        return self._where("content NOTNULL AND keys != ''")

    def page_urls(self) -> list[tuple[str, str, bool]]:
        """The source and URL of each captured page, and whether `drop_stale` would drop it."""
        return self._db.run(
            f"SELECT source, url, records IS {WHOLE} AND captures.stamp != sources.stamp"
            " FROM captures LEFT JOIN sources ON name = source WHERE content NOTNULL"
        ).fetchall()

    def with_reason(self, reason: str) -> list[StoredCapture]:
        """The captures that have keys and, for this reason, no page."""
        rows = self._where("content ISNULL AND keys != ''")
        return [row for row in rows if row.visit.reason == reason]

    def drop(self, source: str) -> set[str]:
        """Forget a file. Returns the URLs of its captures."""
        self._db.run("DELETE FROM sources WHERE name = :source", source=source)
        return self._delete("source = :source", source=source)

    def drop_stale(self, source: str) -> set[str]:
        """Drop a file's stale captures, if it has been read to its end. Returns their URLs."""
        stamp = f"SELECT stamp FROM sources WHERE name = :source AND records = {WHOLE}"
        return self._delete(f"source = :source AND stamp != ({stamp})", source=source)

    def drop_stale_at(self, reading: Reading, url: str) -> bool:
        """Drop a file's stale captures of one URL. Returns whether there were any."""
        # The plus keeps SQLite from searching all captures of the file, rather than of the URL.
        condition = "url = :url AND +source = :source AND stamp != :stamp"
        return bool(self._delete(condition, url=url, **reading._asdict()))

    def forget(self, urls: Iterable[str]) -> None:
        """Drop all that is known of these URLs, so that their files count as unread."""
        rows = [{"url": url} for url in urls]
        files = "SELECT source FROM captures WHERE url = :url UNION SELECT :url"
        self._db.run_many(f"DELETE FROM sources WHERE name IN ({files})", rows)
        self._db.run_many("DELETE FROM captures WHERE url = :url", rows)

    def _where(self, condition: str, **values: object) -> Iterator[StoredCapture]:
        return map(_capture, self._db.run(f"SELECT * FROM captures WHERE {condition}", **values))

    def _delete(self, condition: str, **values: object) -> set[str]:
        rows = self._db.run(f"SELECT url FROM captures WHERE {condition}", **values)
        if urls := {url for (url,) in rows}:
            self._db.run(f"DELETE FROM captures WHERE {condition}", **values)
        return urls


def _capture(row: sqlite3.Row) -> StoredCapture:
    values = orjson.loads(row["visit"])
    values |= {"url": row["url"], "content": row["content"], "outcome": Outcome(values["outcome"])}
    reading = Reading(row["source"], row["stamp"], row["rules"])
    return StoredCapture(reading, row["record"], Visit(**values), row["keys"].split("\n"))
