"""The URLs that gave no document, each with its reason."""

from typing import NamedTuple

from keywd_scrapy.corpus.library import Library
from keywd_scrapy.corpus.records import Outcome

NO_TEXT = "no main text"
NOINDEX = "marked noindex"
NOT_HTML = "not HTML"


class Omission(NamedTuple):
    """A URL that was skipped, has failed or is gone."""

    url: str
    outcome: Outcome
    reason: str


def omissions(library: Library) -> list[Omission]:
    """Everything but documents, duplicates and redirects that were followed, by URL."""
    query = """
        SELECT url, outcome, reason FROM visits
        WHERE reason != '' OR outcome = 'page' AND url NOT IN (SELECT url FROM documents)
        ORDER BY url"""
    return [
        Omission(url, Outcome(outcome) if reason else Outcome.SKIPPED, reason or NO_TEXT)
        for url, outcome, reason in library.db.execute(query)
    ]
