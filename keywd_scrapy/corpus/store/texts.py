"""The tables `texts`, `forms`, `analyses` and `annotations`: texts and what is made of them."""

import sqlite3
import struct
from collections.abc import Iterator
from typing import Any

import orjson

from keywd_scrapy.corpus.store.database import Database
from keywd_scrapy.text.analysis import Analysis
from keywd_scrapy.text.page import Page
from keywd_scrapy.text.tokens import Segments, Tokens

_ANALYSIS = "FROM analyses WHERE text = :text AND version = :version"


class Texts:
    """A text's key is its `Page.text_digest`. `version` names the rules that tokenized it."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._forms: list[str] = []
        self._numbers: dict[str, int] = {}
        db.on_rollback += [self._forms.clear, self._numbers.clear]

    def put(self, page: Page) -> None:
        """Store a page's title and text."""
        self._db.run(
            "INSERT OR IGNORE INTO texts (digest, title, lang, text)"
            " VALUES (:digest, :title, :lang, :text)",
            digest=page.text_digest,
            title=page.title,
            lang=page.stated_lang,
            text=page.text,
        )

    def put_analysis(self, page: Page, version: str) -> None:
        """Store the tokens, analysis and sketch of a page that has been tokenized."""
        assert page.tokens and page.analysis
        self._db.put(
            "analyses",
            text=page.text_digest,
            version=version,
            lang=page.tokens.lang,
            sketch=page.sketch,
            title_tokens=self._encoded(page.tokens.title),
            text_tokens=self._encoded(page.tokens.text),
            analysis=orjson.dumps(page.analysis._asdict()),
        )

    def untokenized(self, version: str) -> Iterator[Page]:
        """A page without a URL for each text of a document that these rules have not tokenized."""
        query = "SELECT text FROM documents EXCEPT SELECT text FROM analyses WHERE version = :v"
        for (digest,) in self._db.run(query, v=version).fetchall():
            row = self._db.row("SELECT * FROM texts WHERE digest = :digest", digest=digest)
            page = Page("", title=row["title"], text=row["text"])
            page.stated_lang = row["lang"]
            yield page

    def lang(self, text: str, version: str) -> str | None:
        """A text's language, if it has been tokenized."""
        lang: str | None = self._db.value(f"SELECT lang {_ANALYSIS}", text=text, version=version)
        return lang

    def analysis(self, text: str, version: str) -> Analysis:
        """A text's term counts and phrase candidates."""
        return analysis_in(self._db.row(f"SELECT analysis {_ANALYSIS}", text=text, version=version))

    def tokens(self, text: str, version: str) -> Tokens:
        """A text's stored segmentation."""
        query = f"SELECT lang, title_tokens, text_tokens {_ANALYSIS}"
        row = self._db.row(query, text=text, version=version)
        return Tokens(
            row["lang"], *(self._decoded(row[c]) for c in ("title_tokens", "text_tokens"))
        )

    def form_numbers(self, text: str, version: str) -> bytes:
        """`tokens(...).text` as places in `forms`, each a little-endian uint32."""
        row = self._db.row(f"SELECT text_tokens {_ANALYSIS}", text=text, version=version)
        return bytes(row["text_tokens"])

    def forms(self) -> list[str]:
        """Every token and gap that a text has or once had, by number."""
        if not self._forms:
            self._forms += [f for (f,) in self._db.run("SELECT form FROM forms ORDER BY number")]
        return self._forms

    def drop_unused(self, version: str) -> None:
        """Delete what belongs to no document, or was made by other rules."""
        unused = "NOT IN (SELECT text FROM documents)"
        self._db.run(f"DELETE FROM texts WHERE digest {unused}")
        self._db.run(f"DELETE FROM analyses WHERE version != :v OR text {unused}", v=version)
        self._db.run(
            f"DELETE FROM annotations WHERE text != '' AND text {unused}"
            " AND text NOT IN (SELECT digest FROM contents)"
        )

    def _encoded(self, segments: Segments) -> bytes:
        forms, numbers = self.forms(), self._numbers
        if not numbers:
            numbers.update(zip(forms, range(len(forms)), strict=True))
        if new := sorted(set(segments).difference(numbers)):
            numbers.update(zip(new, range(len(forms), len(forms) + len(new)), strict=True))
            forms += new
            rows = [{"number": numbers[form], "form": form} for form in new]
            self._db.run_many("INSERT INTO forms (number, form) VALUES (:number, :form)", rows)
        return struct.pack(f"<{len(segments)}I", *map(numbers.__getitem__, segments))

    def _decoded(self, packed: bytes) -> Segments:
        return list(map(self.forms().__getitem__, struct.unpack(f"<{len(packed) // 4}I", packed)))


class Annotations:
    """JSON values that a rule has made of a text, a page or, with no digest named, the corpus."""

    def __init__(self, db: Database) -> None:
        self._db = db

    def get(self, name: str, version: str, text: str = "") -> Any:
        """The value, or None unless this version of the rule has made it."""
        query = "SELECT value FROM annotations WHERE name = :name AND text = :text AND version = :v"
        value = self._db.value(query, name=name, text=text, v=version)
        return value and orjson.loads(value)

    def put(self, name: str, version: str, value: Any, text: str = "") -> None:
        """Store a value in the place of any that another version has made."""
        self._db.put(
            "annotations", name=name, text=text, version=version, value=orjson.dumps(value)
        )


def analysis_in(row: sqlite3.Row) -> Analysis:
    """The analysis in a row that has that column."""
    return Analysis(**orjson.loads(row["analysis"]))
