"""Creating a store, and bringing one of an older format up to date."""

import json
import logging
import re
from collections.abc import Callable
from pathlib import Path

from keywd_scrapy.corpus.store.database import Database, inflate
from keywd_scrapy.corpus.store.pages import Pages
from keywd_scrapy.corpus.store.snapshots import convert_snapshots
from keywd_scrapy.read.page import Block, Kind, Link, Page, link_records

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
        old_tables = _set_aside(db)
        for name in ("schema.sql", "derived.sql"):
            _run_script(db, Path(__file__).with_name(name).read_text(encoding="utf-8"))
        if version:
            MIGRATIONS[version](db)
            convert_snapshots(db)
            db.set("rules", f"format {version}")
        for table in old_tables:
            db.run(f"DROP TABLE old_{table}")
        db.run(f"PRAGMA user_version = {FORMAT_VERSION}")
        db.run(f"PRAGMA application_id = {APPLICATION_ID}")


def derived_tables() -> list[str]:
    """The names of the tables in `derived.sql`."""
    script = Path(__file__).with_name("derived.sql").read_text(encoding="utf-8")
    return re.findall(r"^CREATE TABLE (\w+)", script, re.MULTILINE)


def _set_aside(db: Database) -> list[str]:
    """Put `old_` before the name of every table, and drop the indexes. Returns the old names."""
    rows = db.run("SELECT type, name FROM sqlite_master WHERE sql NOTNULL").fetchall()
    for kind, name in sorted(map(tuple, rows)):
        db.run(
            f"DROP INDEX {name}" if kind == "index" else f"ALTER TABLE {name} RENAME TO old_{name}"
        )
    return [name for kind, name in rows if kind == "table"]


def _run_script(db: Database, script: str) -> None:
    # `executescript` would commit first.
    for statement in re.sub("--.*", "", script).split(";"):
        db.run(statement)


def _from_format_1(db: Database) -> None:
    _copy_contents_of_format_1(db)
    _run_script(db, _COPY_FROM_FORMAT_1)


def _from_format_2(db: Database) -> None:
    _run_script(db, _COPY_FROM_FORMAT_2)


def _copy_contents_of_format_1(db: Database) -> None:
    pages = Pages(db)
    for row in db.run("SELECT * FROM old_contents"):
        body = inflate(row["html"]) if row["html"] else b""
        page = Page.received(row["url"], body, "text/html; charset=utf-8", row["robots_tag"])
        page.has_template = bool(row["has_template"])
        old = json.loads(inflate(row["page"]))
        page.title, page.kind = old["title"], Kind(old["kind"])
        page.blocks = tuple(map(Block.from_json, old["blocks"]))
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
    ALTER TABLE old_history ADD COLUMN status INTEGER;
    UPDATE old_history SET status = {status};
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

_COPY_FROM_FORMAT_2 = """
    INSERT INTO meta SELECT key, value FROM old_meta WHERE key != 'settled';
    INSERT INTO contents SELECT
        digest, url, version, has_template, noindex, canonical, title, kind, published, modified,
        authors, section, '[]', description, media_type, own_text, block_keys, meta, links, tags,
        markup
    FROM old_contents;
    INSERT INTO entries SELECT
        url, in_feed, title, published, modified, authors, section, NULL, description
    FROM old_entries;
    INSERT INTO bodies SELECT *, '' FROM old_bodies;
    INSERT INTO visits SELECT *, 0 FROM old_visits;
    INSERT INTO pending SELECT *, 0 FROM old_pending;
    INSERT INTO checks SELECT *, 0 FROM old_checks;
    INSERT INTO earlier_checks SELECT *, 0 FROM old_earlier_checks;
    INSERT INTO crawls SELECT * FROM old_crawls;
    INSERT INTO sources SELECT * FROM old_sources;
    INSERT INTO captures SELECT * FROM old_captures;
    INSERT INTO annotations SELECT * FROM old_annotations
"""

MIGRATIONS: dict[int, Callable[[Database], None]] = {1: _from_format_1, 2: _from_format_2}
"""For each older format, what fills the present tables from its own. The rest is derived again."""
FORMAT_VERSION = max(MIGRATIONS) + 1
