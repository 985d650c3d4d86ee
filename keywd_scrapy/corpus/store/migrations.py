"""Creating a store, and bringing one of an older format up to date."""

import json
import logging
import re
from collections.abc import Callable
from pathlib import Path

from keywd_scrapy.corpus.store.database import Database, inflate
from keywd_scrapy.corpus.store.pages import Pages
from keywd_scrapy.text.page import Block, Kind, Link, Page, link_records

APPLICATION_ID = int.from_bytes(b"kywd")

logger = logging.getLogger(__name__)


def migrate(db: Database, version: int) -> None:
    """Give a store the present format, in one transaction. Version 0 is an empty file."""
    if version == FORMAT_VERSION:
        return
    if not version:
        db.run("PRAGMA journal_mode = WAL")
    elif db.path:
        logger.info("Bringing %s up to format %s", db.path, FORMAT_VERSION)
    with db.transaction():
        steps = [step for to, step in MIGRATIONS.items() if to > version] if version else [_create]
        for step in steps:
            step(db)
        db.run(f"PRAGMA user_version = {FORMAT_VERSION}")
        db.run(f"PRAGMA application_id = {APPLICATION_ID}")


def _create(db: Database) -> None:
    _run_script(db, Path(__file__).with_name("schema.sql").read_text(encoding="utf-8"))


def _run_script(db: Database, script: str) -> None:
    # `executescript` would commit first.
    for statement in re.sub("--.*", "", script).split(";"):
        db.run(statement)


def _to_format_2(db: Database) -> None:
    """Pages get their fields as columns. What format 1 had derived is derived again."""
    kept = ("meta", "contents", "visits", "crawls", "history", "sources")
    for table in ("documents", "texts", "aliases", "hosts"):
        db.run(f"DROP TABLE {table}")
    for table in kept:
        db.run(f"ALTER TABLE {table} RENAME TO old_{table}")
    _create(db)
    _copy_contents_of_format_1(db)
    _run_script(db, _COPY_FROM_FORMAT_1)
    for table in kept:
        db.run(f"DROP TABLE old_{table}")
    db.set("rules", "format 1")


def _copy_contents_of_format_1(db: Database) -> None:
    pages = Pages(db)
    for row in db.run("SELECT * FROM old_contents"):
        body = inflate(row["html"]) if row["html"] else b""
        page = Page.received(row["url"], body, "text/html; charset=utf-8", row["robots_tag"])
        page.has_template = bool(row["has_template"])
        old = json.loads(inflate(row["page"]))
        page.title, page.kind = old["title"], Kind(old["kind"])
        page.blocks = tuple(map(Block._make, old["blocks"]))
        page.canonical, page.noindex, page.stated_lang = (
            old["canonical"],
            old["noindex"],
            old["lang"],
        )
        page.links = link_records(map(Link._make, json.loads(inflate(row["links"]))))
        pages.put_as(row["digest"], page, version=row["extraction"])


_COPY_FROM_FORMAT_1 = """
    INSERT INTO meta SELECT key, value FROM old_meta WHERE key != 'settled';
    INSERT INTO crawls SELECT number, started, finished FROM old_crawls;
    INSERT INTO sources (name, stamp, records) SELECT name, stamp, records FROM old_sources;
    INSERT INTO history (crawl, url, outcome, reason, status, target, content)
        SELECT crawl, url, outcome, reason, {status}, target, content FROM old_history;
    INSERT INTO visits (
        url, outcome, reason, status, target, content, depth, crawl, fetched, first_seen,
        etag, last_modified, checksum
    ) SELECT
        url, outcome, reason, {status}, target, content, depth, crawl, fetched,
        CASE WHEN content NOTNULL THEN coalesce(first_crawl, fetched) END,
        CASE WHEN crawl > 0 THEN etag END, last_modified, CASE WHEN crawl = 0 THEN etag END
    FROM old_visits LEFT JOIN (
        SELECT url, min(started) AS first_crawl FROM old_history JOIN old_crawls ON number = crawl
        WHERE content NOTNULL GROUP BY url
    ) USING (url)
""".format(
    status="CASE WHEN reason GLOB 'HTTP [0-9]*' THEN CAST(substr(reason, 6) AS INTEGER)"
    " WHEN outcome = 'page' THEN 200 END"
)

MIGRATIONS: dict[int, Callable[[Database], None]] = {2: _to_format_2}
"""For each format version, the step that leads there from the one before."""
FORMAT_VERSION = max(MIGRATIONS)
