"""Formats 1 and 2 kept a snapshot of all visits for each crawl. It gives versions and history."""

import time
from itertools import pairwise

from keywd_scrapy.corpus.notices import judge
from keywd_scrapy.corpus.store.database import Database
from keywd_scrapy.corpus.store.history import Crawls, History
from keywd_scrapy.corpus.store.pages import Pages
from keywd_scrapy.corpus.store.versions import Versions
from keywd_scrapy.corpus.store.visits import Visits
from keywd_scrapy.corpus.visit import Outcome, Visit

_SIGHTINGS = """
    SELECT url, content, min(moment) AS first, max(moment) AS last FROM (
        SELECT url, content, started AS moment FROM old_history JOIN crawls ON number = crawl
        UNION ALL SELECT url, content, started FROM visits JOIN crawls ON number = crawl
        UNION ALL SELECT url, content, coalesce(nullif(fetched, 0), first_seen, :now) FROM visits
        UNION ALL SELECT url, content, fetched FROM pending
        UNION ALL SELECT url, content,
            coalesce(nullif(json_extract(CAST(visit AS TEXT), '$.fetched'), 0), :now) FROM captures
    ) WHERE content NOTNULL GROUP BY url, content ORDER BY first"""


def convert_snapshots(db: Database) -> None:
    """Fill `versions` and `history` from the table `old_history` and the present visits."""
    versions = Versions(db)
    for url, content, *moments in db.run(_SIGHTINGS, now=time.time()).fetchall():
        for moment in moments:
            versions.see(url, content, moment)
    _note_changes(db)
    for url in versions.urls(least=2):
        _restore(db, url)


def _note_changes(db: Database) -> None:
    numbers = [crawl.number for crawl in Crawls(db).in_effect()]
    snapshots = ((number, _snapshot(db, number)) for number in numbers)
    for (_, before), (number, after) in pairwise(snapshots):
        for url in before.keys() | after.keys():
            History(db).note(before.get(url), after.get(url), number)


def _snapshot(db: Database, crawl: int) -> dict[str, Visit]:
    """The visits as a crawl left them. The latest crawl has no snapshot."""
    columns = "SELECT url, outcome, reason, status, target, content"
    rows = db.run(f"{columns} FROM old_history WHERE crawl = :n", n=crawl).fetchall()
    rows = rows or db.run(f"{columns} FROM visits WHERE crawl > 0").fetchall()
    return {url: Visit(url, Outcome(outcome), *rest) for url, outcome, *rest in rows}


def _restore(db: Database, url: str) -> None:
    """Show a crawled page again if a notice or a stub has taken its place."""
    versions, visits, pages = Versions(db), Visits(db, "visits"), Pages(db)
    visit = visits.get(url)
    if not (visit and visit.crawl and visit.content):
        return
    shown, *later = (v.content for v in sorted(versions.at(url), key=lambda v: v.last_seen))
    reason = ""
    for content in later:
        reason = judge(pages.get(shown), pages.get(content))
        versions.judge(url, content, reason)
        shown = shown if reason else content
    if reason and pages.read_alike(later[-1], visit.content):
        visits.put(visit._replace(content=shown, etag=None, last_modified=None))
