"""The table `retries`: the URLs whose page an archive still lacks, and when to ask again."""

from collections.abc import Iterable, Mapping

from keywd_scrapy.corpus.store.database import Database

RETRY_SECONDS = 30 * 86_400
"""For so long after its first failure, a URL is asked for although nothing leads to it."""
EAGER_SECONDS = 3_600
"""Within this time every refresh asks. Later, one waits for half as long as the URL has failed."""


class Retries:
    """Times are Unix time."""

    def __init__(self, db: Database) -> None:
        self._db = db

    def add(self, depths: Mapping[str, int], now: float) -> None:
        """Note that these URLs have not given their pages this time."""
        self._db.run_many(
            "INSERT INTO retries (url, depth, since, tried) VALUES (:url, :depth, :now, :now)"
            " ON CONFLICT (url) DO UPDATE SET tried = :now",
            [{"url": url, "depth": depth, "now": now} for url, depth in depths.items()],
        )

    def due(self, now: float) -> dict[str, int]:
        """The URLs to ask for now, with their depths."""
        rows = self._db.run(
            "SELECT url, depth FROM retries"
            " WHERE :now - since < :eager OR :now - tried >= (tried - since) / 2 ORDER BY url",
            now=now,
            eager=EAGER_SECONDS,
        )
        return dict(rows.fetchall())

    def first_failure(self, urls: Iterable[str]) -> float | None:
        """When the first of these URLs began to fail."""
        query = "SELECT since FROM retries WHERE url = :url"
        return min(filter(None, (self._db.value(query, url=url) for url in urls)), default=None)

    def expired(self, now: float) -> set[str]:
        """The URLs that have failed for longer than `RETRY_SECONDS`."""
        query = "SELECT url FROM retries WHERE since < :limit"
        return {url for (url,) in self._db.run(query, limit=now - RETRY_SECONDS)}

    def remove(self, urls: Iterable[str]) -> None:
        """Stop asking for these URLs."""
        self._db.run_many("DELETE FROM retries WHERE url = :url", [{"url": url} for url in urls])
