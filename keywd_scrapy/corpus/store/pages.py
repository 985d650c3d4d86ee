"""The tables `contents` and `bodies`: pages as read, and what they were read from."""

import sqlite3
import time
from array import array
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache, partial
from typing import Any

import orjson

from keywd_scrapy.corpus.fields import READ_FIELDS
from keywd_scrapy.corpus.store.annotations import Annotations
from keywd_scrapy.corpus.store.database import Database, deflate, inflate
from keywd_scrapy.read.facts import Facts
from keywd_scrapy.read.page import (
    Block,
    Heading,
    Kind,
    Link,
    ListingKind,
    Page,
    TitleCut,
    digest_of,
)
from keywd_scrapy.read.page import link_records as as_records
from keywd_scrapy.read.readers import READER_VERSION
from keywd_scrapy.read.template import Footprint, main_text

_REFERRING_TABLES = ("visits", "pending", "versions", "history", "captures")
_EARLIER_IDS = "earlier_ids", "1"
_DECODERS: list[tuple[str, Callable[[str], object]]] = [
    ("kind", cache(Kind)),
    *((field.name, orjson.loads) for field in READ_FIELDS if field.is_nested),
]
_as_link = partial(tuple.__new__, Link)  # twice as fast as `Link._make`


class Pages:
    """A page's key is the `digest` that `pack` gives it."""

    def __init__(self, db: Database) -> None:
        self._db = db

    def put(self, page: Page) -> str:
        """Store a page that has been read, with its body if it has one. Returns its key."""
        row = pack(page)
        digest, is_new = row["digest"], self.put_packed(row)
        if page.body and (is_new or not self.has_body_of(digest, page)):
            self._put_body(digest, page)
            if not is_new:
                self._put_facts(digest, page)
        return str(digest)

    def put_packed(self, row: Mapping[str, Any]) -> bool:
        """Store what `pack` has made of a page. Returns whether it is new."""
        query = "UPDATE contents SET version = :version WHERE digest = :digest"
        if is_new := not self._db.run(query, digest=row["digest"], version=READER_VERSION).rowcount:
            self._db.put("contents", version=READER_VERSION, **row)
        return is_new

    def put_as(self, digest: str, page: Page, version: int) -> None:
        """Store a page under a given key, as read by the readers of a given version."""
        self._db.put("contents", **pack(page) | {"digest": digest, "version": version})
        if page.body:
            self._put_body(digest, page)

    def get(self, digest: str) -> Page:
        """A stored page without its body."""
        return unpack(self._db.row("SELECT * FROM contents WHERE digest = :key", key=digest))

    def get_text(self, digest: str) -> Page:
        """`get` without the links and facts, which take longer to unpack than the rest."""
        return _unpack_text(self._db.row("SELECT * FROM contents WHERE digest = :key", key=digest))

    def links(self, digest: str) -> tuple[Link, ...]:
        """A stored page's links."""
        row = self._db.row("SELECT links FROM contents WHERE digest = :key", key=digest)
        return unpack_links(row["links"])

    def read_alike(self, one: str, other: str) -> bool:
        """Whether two stored pages have one title and main text, with the same links in it."""
        if one == other:
            return True
        ours, theirs = (
            (page.title, page.noindex, [(b.text, b.links) for b in page.blocks if b.main])
            for page in map(self.get, (one, other))
        )
        return ours == theirs

    def listing(self, digest: str) -> ListingKind | None:
        """The kind of feed or sitemap that is stored under a key. None for any other page."""
        kind = self._db.value("SELECT media_type FROM contents WHERE digest = :key", key=digest)
        return ListingKind(kind) if kind in list(ListingKind) else None

    def heads(self, digests: Iterable[str]) -> Iterator[sqlite3.Row]:
        """The columns of stored pages but for their text. `links` and `facts` are packed."""
        columns = "digest, url, title, kind, noindex, canonical, media_type, own_text, facts, links"
        query = f"SELECT {columns}, published FROM contents WHERE digest = :key"
        return (self._db.row(query, key=digest) for digest in digests)

    def own_text(self, digest: str) -> str | None:
        """The digest of the text that a stored page shows alone. None if it has none to index."""
        query = "SELECT own_text FROM contents WHERE digest = :key AND NOT noindex"
        text: str | None = self._db.value(query, key=digest)
        return text

    def footprint(self, digest: str) -> Footprint | None:
        """What finding a template needs of a stored page. None if it has no text to index."""
        query = "SELECT own_text, block_keys FROM contents"
        query += " WHERE digest = :key AND own_text NOTNULL AND NOT noindex"
        row = self._db.run(query, key=digest).fetchone()
        return footprint_in(row) if row else None

    def as_received(self, digest: str) -> Page | None:
        """A stored page before it was read. None if it was ingested, and so has no body."""
        query = "SELECT url, body, content_type, robots_tag, link_header FROM bodies, contents"
        query += " WHERE content = :key AND contents.digest = :key"
        if row := self._db.run(query, key=digest).fetchone():
            return Page.received(row["url"], inflate(row["body"]), *row[2:])
        return None

    def has_body_of(self, digest: str, page: Page) -> bool:
        """Whether a stored page was read from this page's very bytes, by the present readers."""
        query = "SELECT bodies.digest FROM bodies, contents"
        query += " WHERE content = :key AND contents.digest = :key AND version = :version"
        stored = self._db.value(query, key=digest, version=READER_VERSION)
        return bool(stored == _body_digest(page))

    def outdate(self) -> None:
        """Have every page that has a body read again."""
        self._db.run("UPDATE contents SET version = 0 WHERE digest IN (SELECT content FROM bodies)")

    def outdated(self) -> list[str]:
        """The pages that other readers have read, and that have a body to read again."""
        query = "SELECT contents.digest FROM contents INDEXED BY contents_to_settle"
        query += " JOIN bodies ON content = contents.digest"
        rows = self._db.run(f"{query} WHERE version != :version", version=READER_VERSION)
        return [row["digest"] for row in rows]

    def replace(self, successors: Mapping[str, str]) -> None:
        """Have every visit that refers to one of these pages refer to its successor."""
        if successors:
            self._db.connection.create_function(
                "successor", 1, lambda old: successors.get(old, old)
            )
            for table in _REFERRING_TABLES:
                self._db.run(f"UPDATE {table} SET content = successor(content)")

    def drop_unused(self) -> None:
        """Delete the pages that no visit refers to."""
        used = (f"SELECT content FROM {t} WHERE content NOTNULL" for t in _REFERRING_TABLES)
        self._db.delete_by_key("contents", f"digest NOT IN ({' UNION '.join(used)})")
        self._db.delete_by_key("bodies", "content NOT IN (SELECT digest FROM contents)")

    def ids_before(self, digest: str, moment: float) -> list[str] | None:
        """The ids that a stored page had, if it has lost some of them since a Unix time."""
        until, ids = Annotations(self._db).get(*_EARLIER_IDS, digest) or (0, None)
        return list(ids) if ids and until >= moment else None

    def _put_facts(self, digest: str, page: Page) -> None:
        """Ids are no part of a page's key, so those that a new body replaces are noted."""
        old = unpack_facts(self._db.value("SELECT facts FROM contents WHERE digest = :k", k=digest))
        if old and old.ids and page.facts and set(old.ids).difference(page.facts.ids or ()):
            Annotations(self._db).put(*_EARLIER_IDS, (time.time(), old.ids), digest)
        query = "UPDATE contents SET facts = :facts WHERE digest = :digest"
        self._db.run(query, digest=digest, facts=_pack_facts(page))

    def _put_body(self, digest: str, page: Page) -> None:
        headers = {n: getattr(page, n) for n in ("content_type", "robots_tag", "link_header")}
        body = deflate(page.body)
        self._db.put("bodies", content=digest, digest=_body_digest(page), body=body, **headers)


def pack(page: Page) -> dict[str, Any]:
    """A page as a row of `contents`, without `version`.

    Its `digest` is the same for two bodies that give the same page, whatever else differs in them.
    """
    columns, links, markup = _columns(page), _links(page), _markup(page)
    own_text, keys = Footprint.of(page)
    return columns | {
        "digest": digest_of(_dumps([columns, page.facts and page.facts.lasting()]), links, markup),
        "own_text": own_text if page.blocks else None,
        "block_keys": keys.tobytes(),
        "links": deflate(links),
        "facts": _pack_facts(page),
        "markup": deflate(markup),
    }


def unpack(row: sqlite3.Row | Mapping[str, Any]) -> Page:
    """The reverse of `pack`."""
    page = _unpack_text(row)
    page.links, page.facts = as_records(link_rows(row["links"])), unpack_facts(row["facts"])
    return page


def _unpack_text(row: sqlite3.Row | Mapping[str, Any]) -> Page:
    page = Page(row["url"], **read_fields(row))
    page.has_template, page.noindex = bool(row["has_template"]), bool(row["noindex"])
    page.canonical = row["canonical"]
    markup = orjson.loads(inflate(row["markup"]))
    page.blocks = tuple(map(Block.from_json, markup["blocks"]))
    page.headings = tuple(map(Heading._make, markup["headings"]))
    page.stated_lang, page.edited = markup["stated_lang"], frozenset(markup["edited"])
    page.stated_names = tuple(map(tuple, markup.get("stated_names", ())))
    page.is_title_guessed = markup.get("is_title_guessed", False)
    page.title_cuts = tuple(map(TitleCut._make, markup.get("title_cuts", ())))
    page.text = main_text(page.blocks)
    return page


def read_fields(row: sqlite3.Row | Mapping[str, Any]) -> dict[str, Any]:
    """The values of `READ_FIELDS` in a row that has their columns."""
    return decoded({field.name: row[field.name] for field in READ_FIELDS})


def decoded(columns: dict[str, Any]) -> dict[str, Any]:
    """A row whose `READ_FIELDS` are turned, in place, from columns into values."""
    for name, read in _DECODERS:
        columns[name] = read(columns[name])
    return columns


def unpack_links(packed: bytes) -> tuple[Link, ...]:
    """The links in the column of that name."""
    return tuple(map(_as_link, link_rows(packed)))


def link_rows(packed: bytes) -> list[tuple[str, str, bool]]:
    """The same as plain rows, for those who read every page's links."""
    rows: list[tuple[str, str, bool]] = orjson.loads(inflate(packed))
    return rows


def unpack_facts(packed: bytes | None) -> Facts | None:
    """The tags in the column of that name."""
    return Facts.from_json(orjson.loads(inflate(packed))) if packed else None


def footprint_in(row: sqlite3.Row | Mapping[str, Any]) -> Footprint:
    """The footprint in a row that has `own_text` and `block_keys`."""
    return Footprint(row["own_text"] or digest_of(""), array("q", row["block_keys"]))


def _columns(page: Page) -> dict[str, Any]:
    columns = {
        name: getattr(page, name) for name in ("url", "has_template", "noindex", "canonical")
    }
    for field in READ_FIELDS:
        value = getattr(page, field.name)
        columns[field.name] = _dumps(value).decode() if field.is_nested else value
    return columns


def _links(page: Page) -> bytes:
    return _dumps([(r["url"], r.get("anchor") or "", not r.get("nofollow")) for r in page.links])


def _markup(page: Page) -> bytes:
    names = ["blocks", "headings", "stated_lang"]
    names += [n for n in ("stated_names", "is_title_guessed", "title_cuts") if getattr(page, n)]
    return _dumps({name: getattr(page, name) for name in names} | {"edited": sorted(page.edited)})


def _pack_facts(page: Page) -> bytes | None:
    return deflate(_dumps(page.facts)) if page.facts else None


def _body_digest(page: Page) -> str:
    return digest_of(page.content_type, page.robots_tag, page.link_header, page.body)


def _dumps(value: Any) -> bytes:
    return orjson.dumps(value, default=list)
