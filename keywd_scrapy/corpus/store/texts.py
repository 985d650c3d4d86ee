"""The tables `texts`, `vocabulary`, `form_keys` and `analyses`: texts, tokens and terms."""

import sqlite3
import struct
from collections.abc import Iterator, Mapping, Sequence
from itertools import compress, count, pairwise, repeat
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np
import orjson
from numpy.typing import NDArray

from keywd_scrapy.corpus.index import Counted
from keywd_scrapy.corpus.store.database import Database
from keywd_scrapy.keyphrases.analysis import Analysis
from keywd_scrapy.lang.tokens import Segments, Tokens
from keywd_scrapy.read.page import Page

if TYPE_CHECKING:
    from keywd_scrapy.keyphrases.batch import Batch

_ANALYSIS = "FROM analyses WHERE text = :text AND version = :version"


class TokenizedText(NamedTuple):
    """A text's key, what the duplicate rule needs of it, and its packed analysis."""

    digest: str
    sketch: bytes
    analysis: bytes


class TokenizedTexts(NamedTuple):
    """Texts of one language. Each title and each body is pairs of a gap and a token.

    Its last token is "", and no part of it.
    """

    lang: str
    texts: list[TokenizedText]
    forms: list[str]
    """The distinct tokens, and then the distinct gaps."""
    keys: list[str]
    """The key of each of those tokens."""
    pairs: NDArray[np.int32]
    """Places in `forms`."""
    breaks: bytes
    """The mark of each pair's gap."""
    bounds: list[int]
    """The pair at which each title and each body begins, and the end."""
    counted: Counted

    @classmethod
    def of(cls, batch: "Batch", texts: list[TokenizedText], counted: Counted) -> Self:
        """What the store keeps of a batch."""
        size = int(batch.form.max()) + 1
        forms, keys = batch.forms[:size] + batch.gaps, [unit.key for unit in batch.units[:size]]
        pairs = np.column_stack([batch.gap + size, batch.form]).astype(np.int32)
        bounds = np.sort(np.append(batch.starts, batch.body_starts)).tolist()
        return cls(batch.lang, texts, forms, keys, pairs, batch.breaks.tobytes(), bounds, counted)


class Texts:
    """A text's key is its `Page.text_digest`. `version` names the rules that tokenized it."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._forms: list[str] = []
        self._numbers: dict[str, int] = {}
        self._keyed: dict[tuple[str, str], NDArray[np.bool_]] = {}
        db.on_rollback.append(self.forget)

    def forget(self) -> None:
        """Drop the vocabulary from memory."""
        self._forms, self._numbers, self._keyed = [], {}, {}

    def put(self, page: Page) -> None:
        """Store a page's title and text."""
        self._db.run(
            "INSERT OR IGNORE INTO texts (digest, title, is_title_guessed, lang, text)"
            " VALUES (:digest, :title, :is_title_guessed, :lang, :text)",
            digest=page.text_digest,
            title=page.title,
            is_title_guessed=page.is_title_guessed,
            lang=page.stated_lang,
            text=page.text,
        )

    def put_tokenized(self, batch: TokenizedTexts, version: str) -> None:
        """Store the tokens, analyses and sketches of some texts."""
        numbers = self._numbered(batch.forms)
        self._put_keys(batch, numbers[: len(batch.keys)], version)
        pairs, ends = numbers[batch.pairs].tobytes(), pairwise(batch.bounds)
        for text in batch.texts:
            row = {"text": text.digest, "sketch": text.sketch, "analysis": text.analysis}
            for part, (start, stop) in zip(("title", "text"), ends, strict=False):
                row[f"{part}_tokens"] = pairs[8 * start : 8 * stop - 4]
                row[f"{part}_breaks"] = batch.breaks[start:stop]
            self._db.put("analyses", version=version, lang=batch.lang, **row)

    def untokenized(self, version: str) -> Iterator[Page]:
        """A page without a URL for each text of a document that these rules have not tokenized."""
        query = "SELECT text FROM documents EXCEPT SELECT text FROM analyses WHERE version = :v"
        for (digest,) in self._db.run(query, v=version).fetchall():
            row = self._db.row("SELECT * FROM texts WHERE digest = :digest", digest=digest)
            page = Page("", title=row["title"], text=row["text"])
            page.stated_lang, page.is_title_guessed = row["lang"], bool(row["is_title_guessed"])
            yield page

    def lang(self, text: str, version: str) -> str | None:
        """A text's language, if it has been tokenized."""
        lang: str | None = self._db.value(f"SELECT lang {_ANALYSIS}", text=text, version=version)
        return lang

    def analysis(self, text: str, version: str) -> Analysis:
        """A text's term counts and phrase candidates."""
        return analysis_in(self._db.row(f"SELECT analysis {_ANALYSIS}", text=text, version=version))

    def spellings(self, text: str, version: str) -> tuple[str, list[str]]:
        """A text's `candidates` and `forms`, without its counts, which take long to parse."""
        packed = self._db.value(f"SELECT analysis {_ANALYSIS}", text=text, version=version)
        candidates, _, others = packed.partition(b"\0")
        forms = orjson.loads(b"{" + others[others.index(b'},"forms":') + 2 :])["forms"]
        return candidates.decode(), forms.split("\n")

    def tokens(self, text: str, version: str) -> Tokens:
        """A text's stored segmentation."""
        query = f"SELECT lang, title_tokens, text_tokens {_ANALYSIS}"
        row = self._db.row(query, text=text, version=version)
        return Tokens(
            row["lang"], *(self._decoded(row[c]) for c in ("title_tokens", "text_tokens"))
        )

    def packed(self, texts: Sequence[str], version: str, *wanted: str) -> dict[str, Any]:
        """For each text: its language, and the packed tokens and breaks of `title` or `text`."""
        parts = ", ".join(f"{part}_tokens, {part}_breaks" for part in wanted)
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
        self._db.delete_by_key("texts", f"digest {unused}")
        self._db.delete_by_key("analyses", f"version != :v OR text {unused}", v=version)
        self._db.run("DELETE FROM form_keys WHERE version != :v", v=version)
        self._db.run(
            f"DELETE FROM annotations WHERE text != '' AND text {unused}"
            " AND text NOT IN (SELECT digest FROM contents)"
        )

    def _numbered(self, spelled: list[str]) -> NDArray[np.uint32]:
        """Each form's number. A new form gets the next."""
        forms, known = self.forms(), self._numbers
        if not known:
            known.update(zip(forms, count()))
        numbers = np.fromiter(map(known.get, spelled, repeat(-1)), np.int64, len(spelled))
        unknown = list(compress(spelled, (numbers < 0).tolist()))
        if new := list(dict.fromkeys(unknown)):
            self._db.put("vocabulary", first=len(forms), forms=orjson.dumps(new))
            known.update(zip(new, count(len(forms))))
            forms += new
            numbers[numbers < 0] = list(map(known.__getitem__, unknown))
        return numbers.astype("<u4")

    def _put_keys(self, batch: TokenizedTexts, tokens: NDArray[np.uint32], version: str) -> None:
        if (keyed := self._keyed.get((batch.lang, version))) is None:
            keyed = np.bincount(np.frombuffer(self._keyed_forms(batch.lang, version), "<u4")) > 0
        keyed = self._keyed[batch.lang, version] = np.pad(keyed, (0, len(self._forms) - len(keyed)))
        if (is_new := ~keyed[tokens] & (tokens != self._numbers[""])).any():
            keyed[tokens] = True
            forms, keys = tokens[is_new].tobytes(), "\n".join(compress(batch.keys, is_new.tolist()))
            self._db.put("form_keys", lang=batch.lang, version=version, forms=forms, keys=keys)

    def _keyed_forms(self, lang: str, version: str) -> bytes:
        query = "SELECT forms FROM form_keys WHERE lang = :lang AND version = :version"
        return b"".join([forms for (forms,) in self._db.run(query, lang=lang, version=version)])

    def _decoded(self, packed: bytes) -> Segments:
        return list(map(self.forms().__getitem__, struct.unpack(f"<{len(packed) // 4}I", packed)))


def analysis_in(row: sqlite3.Row | Mapping[str, bytes]) -> Analysis:
    """The analysis in a row that has that column."""
    candidates, _, others = row["analysis"].partition(b"\0")
    return Analysis(candidates=candidates.decode(), **orjson.loads(others))


def pack_analysis(analysis: Analysis) -> bytes:
    """The candidates stand first, so that they can be read without parsing the rest."""
    fields = analysis._asdict()
    return f"{fields.pop('candidates')}\0".encode() + orjson.dumps(fields)
