"""The crawls of a library: the first one, each refresh, and what the earlier ones left."""

import time
from collections.abc import Iterable
from typing import NamedTuple

from keywd_scrapy.corpus.library import Library


class Crawl(NamedTuple):
    """A row of `crawls`. Numbers start at 1, and times are Unix time."""

    number: int
    started: float
    finished: float | None


def latest(library: Library) -> Crawl | None:
    """The crawl that `visits` belongs to, if there has been one."""
    row = library.db.execute("SELECT * FROM crawls ORDER BY number DESC").fetchone()
    return Crawl(*row) if row else None


def begin_first(library: Library) -> None:
    """Forget every earlier crawl, and begin number 1."""
    with library.transaction():
        library.db.execute("DELETE FROM history")
        library.db.execute("DELETE FROM crawls")
        library.db.execute("INSERT INTO crawls VALUES (1, ?, NULL)", (time.time(),))


def begin_refresh(library: Library, last: Crawl) -> Crawl:
    """Keep the crawled visits as the last crawl's history, and begin the next one."""
    crawl = Crawl(last.number + 1, time.time(), None)
    with library.transaction():
        library.db.execute(
            "INSERT INTO history"
            " SELECT ?, url, outcome, reason, target, content FROM visits WHERE crawl > 0",
            (last.number,),
        )
        library.db.execute("INSERT INTO crawls VALUES (?,?,?)", crawl)
    return crawl


def finish(library: Library) -> None:
    """Note that the latest crawl has come to its end, unless it had before."""
    library.db.execute("UPDATE crawls SET finished = ? WHERE finished IS NULL", (time.time(),))


def forget(library: Library, urls: Iterable[str]) -> None:
    """Drop the crawled visits at these URLs."""
    with library.transaction():
        query = "DELETE FROM visits WHERE url = ? AND crawl > 0"
        if library.db.executemany(query, [(url,) for url in urls]).rowcount > 0:
            library.unsettle()


def retry_skipped(library: Library) -> None:
    """Have every URL asked for again that a crawl has skipped."""
    library.db.execute("UPDATE visits SET outcome = 'failed' WHERE outcome = 'skipped' AND crawl")
