"""Brings an index in step with a corpus. It reads the tokens of the changed pages alone."""

import sqlite3
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import orjson
from tqdm import tqdm

from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.corpus.filters import addresses, day_number, moment_number
from keywd_scrapy.corpus.selection import annotated_rows
from keywd_scrapy.corpus.store.database import inflate
from keywd_scrapy.extractors.phrases import Phrases
from keywd_scrapy.questions.similar import Vectors
from keywd_scrapy.read.page import digest_of
from keywd_scrapy.search.answer import FACETS
from keywd_scrapy.search.backend import KEYWORDS, SIMILAR
from keywd_scrapy.search.fields import (
    IndexField,
    completion_key,
    has_word,
    index_page,
    labels_of,
    spellings_of,
    vocabulary,
)
from keywd_scrapy.search.filters import facet_entries, facet_values, filter_terms
from keywd_scrapy.search.local.inverter import Inverter
from keywd_scrapy.search.local.postings import COLUMNS, read_columns, read_meta

MAX_UPDATES = 20


def create(db: sqlite3.Connection) -> None:
    """Make an empty database an index of no pages."""
    db.executescript(Path(__file__).with_name("schema.sql").read_text(encoding="utf-8"))
    _write_meta(db, columns=b"", updates=0)


def is_worn(db: sqlite3.Connection) -> bool:
    """Whether so many rows a term or dead postings have piled up that a new index is better."""
    live = read_columns(db)["live"]
    return bool(read_meta(db, "updates") >= MAX_UPDATES or 2 * live.sum() < len(live))


class Update:
    """One update of an index."""

    def __init__(self, db: sqlite3.Connection, corpus: Corpus) -> None:
        self._db, self._corpus, self._rows = db, corpus, annotated_rows(corpus)
        self._labels = labels_of(corpus)
        self._columns = read_columns(db)
        self._inverter = Inverter(db)
        self._spellings: defaultdict[str, Counter[str]] = defaultdict(Counter)
        """For each language, how many more pages have each spelling."""
        self._counts: dict[str, dict[str, int]] = {}
        self._keywords: dict[str, list[str]] = {}
        for page in corpus:
            self._counts[page.url] = page.analysis.counts
            self._keywords[page.url] = [k.term for k in Phrases().extract(page, corpus, KEYWORDS)]

    def run(self, recipe: str) -> None:
        """Make the index that of the corpus, and commit."""
        db = self._db
        self._add_pages(sorted(self._rows.keys() - self._drop_outdated()))
        numbers = dict(db.execute("SELECT url, number FROM pages ORDER BY url"))
        db.execute("DELETE FROM postings WHERE field = ?", (IndexField.FILTERS.value,))
        for url in sorted(numbers, key=numbers.__getitem__):
            self._inverter.add(numbers[url], {IndexField.FILTERS: filter_terms(self._rows[url])})
        self._inverter.finish()
        self._fill_columns(numbers)
        db.execute("DELETE FROM details")
        db.executemany("INSERT INTO details VALUES (?, ?)", sorted(self._details(numbers)))
        facts = orjson.dumps([self._facets(), self._write_vocabulary()])
        revision, updates = self._corpus.store.get("revision"), read_meta(db, "updates") + 1
        _write_meta(db, columns=self._columns.tobytes(), facts=facts, recipe=recipe)
        _write_meta(db, revision=revision, updates=updates)
        own = [(n, [*addresses([u, *self._rows[u]["duplicates"]])]) for u, n in numbers.items()]
        _write_meta(db, addresses=orjson.dumps(own))
        db.commit()

    def _drop_outdated(self) -> set[str]:
        """Delete the pages that would be indexed otherwise now. Returns the URLs of the others."""
        kept = set()
        rows = self._db.execute("SELECT number, url, digest, assumed FROM pages").fetchall()
        for number, url, digest, assumed in rows:
            holds = (
                has_word(self._corpus, word) == was for word, was in orjson.loads(assumed).items()
            )
            if url in self._rows and digest == self._digest(url) and all(holds):
                kept.add(url)
                continue
            query = "SELECT lang, spellings FROM pages WHERE number = ?"
            lang, packed = self._db.execute(query, (number,)).fetchone()
            self._spellings[lang].subtract(inflate(packed).decode().splitlines())
            for table in ("pages", "texts"):
                self._db.execute(f"DELETE FROM {table} WHERE number = ?", (number,))
        return kept

    def _add_pages(self, urls: list[str]) -> None:
        first, corpus = len(self._columns), self._corpus
        self._columns = np.concatenate([self._columns, np.zeros(len(urls), COLUMNS)])
        progress = tqdm(urls, "Indexing", unit=" pages", leave=False, disable=None, delay=1)
        for number, url in enumerate(progress, first):
            tokens = corpus.tokens(url)
            page = index_page(tokens, self._counts[url], self._labels[url], corpus)
            self._inverter.add(number, page.fields)
            for field, terms in page.fields.items():
                self._columns[field][number] = len(terms)
            self._spellings[tokens.lang].update(own := sorted(spellings_of(tokens)))
            spellings = zlib.compress("\n".join(own).encode(), 1)
            row = (
                number,
                url,
                self._digest(url),
                orjson.dumps(page.assumed),
                tokens.lang,
                spellings,
            )
            self._db.execute("INSERT INTO pages VALUES (?,?,?,?,?,?)", row)
            self._db.execute("INSERT INTO texts VALUES (?,?,?)", (number, *page.text))

    def _digest(self, url: str) -> str:
        return digest_of(self._rows[url]["text_digest"], repr(self._labels[url]))

    def _fill_columns(self, numbers: dict[str, int]) -> None:
        columns, live = self._columns, list(numbers.values())
        rows = [self._rows[url] for url in numbers]
        vectors = Vectors(self._counts[url] for url in numbers)
        columns["live"], columns["cosines"] = False, 0
        columns["live"][live] = True
        columns["url_order"][live] = range(len(live))
        columns["pagerank"][live] = [row["pagerank"] for row in rows]
        columns["lang"][live] = [row["lang"].encode() for row in rows]
        columns["day"][live] = [day_number(row["published"]) for row in rows]
        columns["recency"][live] = [moment_number(row["published"]) for row in rows]
        columns["norm"][live] = vectors.lengths
        for place, page in enumerate(map(columns.__getitem__, live)):
            for slot, (other, cosine) in enumerate(vectors.nearest(place, SIMILAR)):
                page["similar"][slot], page["cosines"][slot] = live[other], cosine

    def _details(self, numbers: dict[str, int]) -> Iterator[tuple[int, bytes]]:
        names = {number: (url, self._rows[url]["title"]) for url, number in numbers.items()}
        others, cosines = self._columns["similar"].tolist(), self._columns["cosines"].tolist()
        for url, number in numbers.items():
            row, neighbours = self._rows[url], zip(others[number], cosines[number], strict=True)
            details = {
                name: row[name] for name in ("url", "lang", "published", "authors", "section")
            }
            details["similar"] = [(*names[other], cosine) for other, cosine in neighbours if cosine]
            details |= {"keywords": self._keywords[url], "copies": [*self._labels[url].copies]}
            yield number, orjson.dumps(details)

    def _write_vocabulary(self) -> int:
        """Returns its size."""
        db, changes = self._db, self._spellings.items()
        db.executemany(
            "INSERT INTO spellings VALUES (?,?,?)"
            " ON CONFLICT (text, lang) DO UPDATE SET pages = pages + excluded.pages",
            sorted((text, lang, n) for lang, own in changes for text, n in own.items() if n),
        )
        db.execute("DELETE FROM spellings WHERE pages = 0")
        pages = Counter(
            {(text, lang): n for text, lang, n in db.execute("SELECT * FROM spellings")}
        )
        for url, keywords in self._keywords.items():
            pages.update((term, self._rows[url]["lang"]) for term in keywords if " " in term)
        rows = sorted(
            (plain, text, n, f" {' '.join(langs)} ", completion_key(plain))
            for plain, text, n, langs in vocabulary(pages)
        )
        db.execute("DELETE FROM vocabulary")
        db.executemany("INSERT INTO vocabulary VALUES (?,?,?,?,?)", rows)
        return len(rows)

    def _facets(self) -> dict[str, object]:
        entries = [*map(facet_entries, self._rows.values())]
        pages = {name: Counter(own[name] for own in entries if name in own) for name in FACETS}
        return {name: facet_values(name, pages[name]) for name in FACETS}


def _write_meta(db: sqlite3.Connection, **values: object) -> None:
    db.executemany("REPLACE INTO meta VALUES (?, ?)", values.items())
