"""The tables `texts`, `vocabulary`, `form_keys` and `analyses`: texts, tokens and terms."""

import sqlite3
import struct
from collections.abc import Iterator, Sequence
from itertools import count, islice
from typing import Any

import orjson

from keywd_scrapy.corpus.store.database import Database
from keywd_scrapy.keyphrases.analysis import Analysis
from keywd_scrapy.lang.tokens import Segments, Tokens
from keywd_scrapy.read.page import Page

_ANALYSIS = "FROM analyses WHERE text = :text AND version = :version"


class _Numbers(dict[str, int]):
    """Each form's number. A new form gets the next."""

    def __missing__(self, form: str) -> int:
        self[form] = number = len(self)
        return number


class Texts:
    """A text's key is its `Page.text_digest`. `version` names the rules that tokenized it."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._forms: list[str] = []
        self._numbers = _Numbers()
        self._keyed: dict[tuple[str, str], set[str]] = {}
        db.on_rollback += [self._forms.clear, self._numbers.clear, self._keyed.clear]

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
        breaks, title_gaps = page.analysis.breaks.encode(), len(page.tokens.title) // 2 + 1
        self._db.put(
            "analyses",
            text=page.text_digest,
            version=version,
            lang=page.tokens.lang,
            sketch=page.sketch,
            title_tokens=self._encoded(page.tokens.title),
            text_tokens=self._encoded(page.tokens.text),
            title_breaks=breaks[:title_gaps],
            text_breaks=breaks[title_gaps:],
            analysis=_packed(page.analysis),
        )
        self._put_keys(page.tokens, page.analysis, version)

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

    def packed(self, texts: Sequence[str], version: str, titles: bool) -> dict[str, Any]:
        """For each text: its language, and the packed tokens and breaks of its title and itself."""
        parts = "title_tokens, title_breaks, " * titles + "text_tokens, text_breaks"
        rows = self._db.run(
            f"SELECT text, lang, {parts} FROM analyses"
            " WHERE version = :version AND text IN (SELECT value FROM json_each(:texts))",
            version=version,
            texts=orjson.dumps(texts).decode(),
        )
        return {row["text"]: row[1:] for row in rows}

    def forms(self) -> list[str]:
        """Every token and gap that a text has or once had, by number."""
        if not self._forms:
            for (batch,) in self._db.run("SELECT forms FROM vocabulary ORDER BY first"):
                self._forms += orjson.loads(batch)
        return self._forms

    def form_keys(self, lang: str, version: str) -> tuple[bytes, list[str]]:
        """The tokens of a language's texts as uint32 places in `forms`, and the key of each."""
        query = "SELECT forms, keys FROM form_keys WHERE lang = :lang AND version = :version"
        rows = self._db.run(query, lang=lang, version=version).fetchall()
        keys = "\n".join([row["keys"] for row in rows]).split("\n") if rows else []
        return b"".join([row["forms"] for row in rows]), keys

    def candidates(self, version: str) -> Iterator[tuple[str, str]]:
        """Each text's key and its `Analysis.candidates`."""
        head = "substr(analysis, 1, instr(analysis, x'00') - 1)"
        query = f"SELECT text, {head} FROM analyses WHERE version = :version"
        for text, packed in self._db.run(query, version=version):
            yield text, (packed or b"").decode()

    def drop_unused(self, version: str) -> None:
        """Delete what belongs to no document, or was made by other rules."""
        unused = "NOT IN (SELECT text FROM documents)"
        self._db.run(f"DELETE FROM texts WHERE digest {unused}")
        self._db.run(f"DELETE FROM analyses WHERE version != :v OR text {unused}", v=version)
        self._db.run("DELETE FROM form_keys WHERE version != :v", v=version)
        self._db.run(
            f"DELETE FROM annotations WHERE text != '' AND text {unused}"
            " AND text NOT IN (SELECT digest FROM contents)"
        )

    def _encoded(self, segments: Segments) -> bytes:
        forms, numbers = self.forms(), self._numbers
        if not numbers:
            numbers.update(zip(forms, count()))
        packed = struct.pack(f"<{len(segments)}I", *map(numbers.__getitem__, segments))
        if new := list(islice(reversed(numbers), len(numbers) - len(forms)))[::-1]:
            self._db.put("vocabulary", first=len(forms), forms=orjson.dumps(new))
            forms += new
        return packed

    def _put_keys(self, tokens: Tokens, analysis: Analysis, version: str) -> None:
        lang = tokens.lang
        if (keyed := self._keyed.get((lang, version))) is None:
            keyed = set(self._decoded(self.form_keys(lang, version)[0]))
            self._keyed[lang, version] = keyed
        pairs = zip(tokens.distinct(), analysis.token_keys.split("\n"), strict=False)
        key_of = {form: key for form, key in pairs if form not in keyed}
        if new := sorted(key_of):
            keyed.update(new)
            forms, keys = self._encoded(new), "\n".join(map(key_of.__getitem__, new))
            self._db.put("form_keys", lang=lang, version=version, forms=forms, keys=keys)

    def _decoded(self, packed: bytes) -> Segments:
        return list(map(self.forms().__getitem__, struct.unpack(f"<{len(packed) // 4}I", packed)))


def analysis_in(row: sqlite3.Row) -> Analysis:
    """The analysis in a row that has that column."""
    candidates, _, others = row["analysis"].partition(b"\0")
    return Analysis(candidates=candidates.decode(), **orjson.loads(others))


def _packed(analysis: Analysis) -> bytes:
    """The candidates stand first, so that they can be read without parsing the rest."""
    fields = analysis._asdict()
    del fields["token_keys"], fields["breaks"]
    return f"{fields.pop('candidates')}\0".encode() + orjson.dumps(fields)
