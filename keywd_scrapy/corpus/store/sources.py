"""The table `sources`: how far each ingested file has been read."""

from keywd_scrapy.corpus.store.database import Database


class Sources:
    """A file is known by its URL, and by a stamp that changes with the file."""

    def __init__(self, db: Database) -> None:
        self._db = db

    def records_done(self, name: str, stamp: str) -> int:
        """The number that `note` was last given for this state of the file, or 0."""
        query = "SELECT records FROM sources WHERE name = :name AND stamp = :stamp"
        return int(self._db.value(query, name=name, stamp=stamp) or 0)

    def note(self, name: str, stamp: str, records: int) -> None:
        """Remember how many of a file's records are in the store."""
        self._db.put("sources", name=name, stamp=stamp, records=records)
