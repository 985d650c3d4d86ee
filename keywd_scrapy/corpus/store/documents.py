"""The tables `documents`, `aliases` and `hosts`, which settling writes."""

import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import orjson

from keywd_scrapy.corpus.duplicates import SketchedPage
from keywd_scrapy.corpus.fields import READ_FIELDS
from keywd_scrapy.corpus.store.database import Database
from keywd_scrapy.corpus.store.links import LinkGraph, stored_graph, update_graph
from keywd_scrapy.corpus.store.pages import decoded, link_rows, unpack_links
from keywd_scrapy.corpus.store.texts import analysis_in
from keywd_scrapy.keyphrases.analysis import Analysis
from keywd_scrapy.read.page import Link, Page, digest_of
from keywd_scrapy.read.urls import site_of

_SETTLED = {"title": "texts", "kind": "documents", "tags": "documents"}
"""The fields that the whole site decides, each with its table."""
_IS_ORIGINAL = "documents.url NOT IN (SELECT url FROM aliases)"
_COLUMNS = ", ".join(
    [f"documents.{name}" for name in ("url", "site", "lang", "depth", "pagerank", "content")]
    + ["documents.text AS text_digest", "visits.fetched", "visits.first_seen"]
    + [f"{_SETTLED.get(f.name, 'contents')}.{f.name}" for f in READ_FIELDS]
)
_TABLES = """documents JOIN contents ON contents.digest = documents.content
    JOIN texts ON texts.digest = documents.text
    LEFT JOIN visits ON visits.url = documents.url"""
_ANALYSES_OF = """FROM analyses
    WHERE version = :version AND text IN (SELECT value FROM json_each(:texts))"""
_LINKS = "SELECT links FROM documents JOIN contents ON digest = content WHERE documents.url = :url"


class Documents:
    """The pages that have a main text. An original is one that is no duplicate."""

    def __init__(self, db: Database) -> None:
        self._db = db

    def count(self) -> int:
        """How many there are, duplicates included."""
        return int(self._db.value("SELECT count(*) FROM documents"))

    def originals(self) -> Iterator[dict[str, Any]]:
        """Each original's fields but `text`, `links` and `duplicates`.

        It also has its `site`, `content` and `text_digest`. `fetched` and `first_seen` are Unix
        time.
        """
        rows = self._db.run(f"SELECT {_COLUMNS} FROM {_TABLES} WHERE {_IS_ORIGINAL}")
        names = [column[0] for column in rows.description]
        return (decoded(dict(zip(names, row, strict=True))) for row in rows)

    def outlines(self) -> list[sqlite3.Row]:
        """Each original's `content`, `text_digest`, `lang` and `kind`, by URL."""
        return self._db.run(
            "SELECT content, text AS text_digest, lang, kind FROM documents"
            f" WHERE {_IS_ORIGINAL} ORDER BY url"
        ).fetchall()

    def body_of(self, url: str, version: str) -> tuple[str, tuple[Link, ...], Analysis]:
        """The text, links and analysis that `originals` leaves out."""
        row = self._db.row(
            "SELECT texts.text, links, analysis FROM documents"
            " JOIN contents ON contents.digest = content"
            " JOIN texts ON texts.digest = documents.text"
            " JOIN analyses ON analyses.text = documents.text AND analyses.version = :version"
            " WHERE documents.url = :url",
            url=url,
            version=version,
        )
        return row["text"], unpack_links(row["links"]), analysis_in(row)

    def has(self, url: str) -> bool:
        """Whether there is a document or a duplicate at a URL."""
        return bool(self._db.value("SELECT 1 FROM documents WHERE url = :url", url=url))

    def text_at(self, url: str) -> str | None:
        """Its main text."""
        digest = self._db.value("SELECT text FROM documents WHERE url = :url", url=url)
        return self.text(digest) if digest else None

    def text(self, digest: str) -> str:
        """The main text with a digest."""
        return str(self._db.row("SELECT text FROM texts WHERE digest = :key", key=digest)["text"])

    def word_counts(self, version: str) -> dict[str, int]:
        """How many tokens each text has. A token and its gap take eight bytes."""
        query = "SELECT text, length(text_tokens) / 8 FROM analyses WHERE version = :version"
        return dict(self._db.run(query, version=version).fetchall())

    def candidates_of(self, texts: Sequence[str], version: str) -> dict[str, str]:
        """The packed phrase candidates of each of these texts."""
        rows = self._db.run(
            f"SELECT text, substr(analysis, 1, instr(analysis, x'00') - 1) {_ANALYSES_OF}",
            version=version,
            texts=orjson.dumps(texts).decode(),
        )
        return {text: (packed or b"").decode() for text, packed in rows}

    def original_texts(self) -> list[str]:
        """The digest of each text that counts in df, once for each document that has it."""
        return [
            text for (text,) in self._db.run(f"SELECT text FROM documents WHERE {_IS_ORIGINAL}")
        ]

    def lang(self, url: str, content: str) -> str | None:
        """A document's language, if it was settled from this very page."""
        query = "SELECT lang FROM documents WHERE url = :url AND content = :content"
        lang: str | None = self._db.value(query, url=url, content=content)
        return lang

    def aliases(self) -> list[sqlite3.Row]:
        """Each `url` with its `document` and whether it `is_duplicate`, by URL."""
        return self._db.run("SELECT * FROM aliases ORDER BY url").fetchall()

    def duplicate_titles(self) -> dict[str, str]:
        """The title of each duplicate, by URL."""
        query = "SELECT url, title FROM documents JOIN texts ON digest = documents.text"
        return dict(self._db.run(f"{query} WHERE NOT {_IS_ORIGINAL}").fetchall())

    def duplicate_texts(self) -> dict[str, str]:
        """The digest of each duplicate's text, by URL."""
        query = f"SELECT url, text FROM documents WHERE NOT {_IS_ORIGINAL}"
        return dict(self._db.run(query).fetchall())

    def hosts(self) -> dict[str, float]:
        """The PageRank of each host."""
        return {row["name"]: row["pagerank"] for row in self._db.run("SELECT * FROM hosts")}

    def by_site(self) -> list[sqlite3.Row]:
        """For each `site`, every `document` that stands on it or has a copy there."""
        return self._db.run(
            "SELECT DISTINCT site, coalesce(document, url) AS document"
            " FROM documents LEFT JOIN aliases USING (url)"
        ).fetchall()

    def indexable(self) -> Iterator[sqlite3.Row]:
        """Each visited page that does not say `noindex`, with what finding the template needs.

        `template` is as last settled, or NULL if the page is new.
        """
        return self._db.run(
            "SELECT visits.url, visits.content, has_template, own_text, block_keys, template"
            " FROM visits JOIN contents INDEXED BY contents_to_settle ON digest = visits.content"
            " LEFT JOIN documents"
            " ON documents.url = visits.url AND documents.content = visits.content"
            " WHERE NOT noindex"
        )

    def put(self, url: str, content: str, template: str, page: Page) -> None:
        """Make a page, with its settled text, kind and tags, the document at a URL."""
        text = {"text": page.text_digest, "length": len(page.text), "kind": page.kind}
        text["tags"] = orjson.dumps(page.tags).decode()
        self._db.put(
            "documents", url=url, site=site_of(url), content=content, template=template, **text
        )

    def keep_only(self, urls: set[str]) -> None:
        """Delete all other documents."""
        others = {url for (url,) in self._db.run("SELECT url FROM documents")} - urls
        self._db.run_many(
            "DELETE FROM documents WHERE url = :url", [{"url": url} for url in others]
        )

    def candidates(self, version: str) -> list[SketchedPage]:
        """What the choice among duplicates needs of each document, by URL."""
        rows = self._db.run(
            "SELECT documents.url, canonical, length, sketch, published, documents.kind"
            " FROM documents JOIN contents INDEXED BY contents_to_settle ON digest = content"
            " JOIN analyses ON analyses.text = documents.text AND analyses.version = :version"
            " ORDER BY documents.url",
            version=version,
        )
        return list(map(SketchedPage._make, rows))

    def links(self, url: str) -> tuple[Link, ...]:
        """A document's links."""
        return unpack_links(self._db.row(_LINKS, url=url)["links"])

    def link_rows(self, url: str) -> list[tuple[str, str, bool]]:
        """The same as plain rows, which is faster."""
        return link_rows(self._db.row(_LINKS, url=url)["links"])

    def link_graph(self, update: bool = False) -> LinkGraph:
        """The links of all documents, duplicates among them, by their `content`."""
        return update_graph(self._db) if update else stored_graph(self._db)

    def kinds(self) -> dict[str, str]:
        """The kind of each document as the whole site shows it, by its `content`."""
        return dict(self._db.run("SELECT content, kind FROM documents").fetchall())

    def contents(self) -> dict[str, str]:
        """The key of each document's stored page, by URL."""
        return dict(self._db.run("SELECT url, content FROM documents").fetchall())

    def set_aliases(self, aliases: Mapping[str, str], duplicates: Mapping[str, str]) -> None:
        """Replace the table `aliases`."""
        rows = ({"url": u, "to": to, "copy": u in duplicates} for u, to in aliases.items())
        self._replace("aliases", "(url, document, is_duplicate) VALUES (:url, :to, :copy)", rows)

    def set_ranks(self, pages: Mapping[str, float], hosts: Mapping[str, float]) -> None:
        """Replace every PageRank."""
        self._db.connection.create_function("rank_of", 1, lambda url: pages.get(url, 0))
        self._db.run("UPDATE documents SET pagerank = rank_of(url)")
        rows = ({"name": name, "rank": rank} for name, rank in hosts.items())
        self._replace("hosts", "(name, pagerank) VALUES (:name, :rank)", rows)

    def copy_depths_and_languages(self, version: str) -> None:
        """Give each document the depth of its visit and the language of its text."""
        depth = "(SELECT depth FROM visits WHERE url = documents.url)"
        self._db.run(f"UPDATE documents SET depth = {depth} WHERE depth != {depth}")
        self._db.run(
            "UPDATE documents"
            " SET lang = (SELECT lang FROM analyses WHERE text = documents.text AND version = :v)"
            " WHERE lang = '' OR :has_changed",
            v=version,
            has_changed=self._db.get("tokenizer") != version,
        )

    def digest(self) -> str:
        """The same for two corpora that hold the same pages under the same addresses."""
        documents = self._db.run("SELECT url, content, text, depth FROM documents ORDER BY url")
        return digest_of(orjson.dumps(list(map(tuple, [*documents, *self.aliases()]))))

    def _replace(self, table: str, values: str, rows: Iterable[Mapping[str, object]]) -> None:
        self._db.run(f"DELETE FROM {table}")
        self._db.run_many(f"INSERT INTO {table} {values}", rows)
