"""Brings an index in step with a corpus, tokenizing only the pages that have changed."""

import json
import sqlite3
import zlib
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np
from tqdm import tqdm

from keywd_scrapy.analysis.similar import Vectors
from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.corpus.document import Document
from keywd_scrapy.corpus.store.database import inflate
from keywd_scrapy.extractors.phrases import Phrases
from keywd_scrapy.search.anchors import incoming_anchors
from keywd_scrapy.search.backend import KEYWORDS, MAX_SITES, SIMILAR
from keywd_scrapy.search.fields import Field, anchor_text, fields_of, spellings_of, vocabulary
from keywd_scrapy.search.local.compounds import add_compounds
from keywd_scrapy.search.local.inverter import Inverter
from keywd_scrapy.search.local.tables import COLUMNS, Columns, read_columns, read_meta
from keywd_scrapy.search.reading import COMPOUNDING
from keywd_scrapy.text.page import digest_of
from keywd_scrapy.text.urls import site_of

MAX_UPDATES = 20


def create(db: sqlite3.Connection) -> None:
    """Make an empty database an index of no pages."""
    db.executescript(Path(__file__).with_name("schema.sql").read_text(encoding="utf-8"))
    _write_meta(db, columns=b"", updates=0)


def is_worn(db: sqlite3.Connection) -> bool:
    """Whether so many rows a term or dead postings have piled up that a new index is better."""
    live = read_columns(db)["live"]
    return bool(read_meta(db, "updates") >= MAX_UPDATES or 2 * live.sum() < len(live))


def update(db: sqlite3.Connection, corpus: Corpus, recipe: str) -> None:
    """Make the index that of the corpus, and commit."""
    columns = _update_pages(db, corpus)
    _update_columns(db, corpus, columns)
    _write_vocabulary(db, _write_keywords(db, corpus))
    _write_facts(db)
    revision, updates = corpus.store.get("revision"), read_meta(db, "updates") + 1
    _write_meta(db, columns=columns.tobytes(), recipe=recipe, revision=revision, updates=updates)
    db.commit()


def _update_pages(db: sqlite3.Connection, corpus: Corpus) -> Columns:
    anchors = incoming_anchors(corpus)
    stored = set(db.execute("SELECT url, digest FROM pages"))
    wanted = {(page.url, _digest(page, anchors[page.url])) for page in corpus}
    db.executemany("DELETE FROM pages WHERE url = ?", sorted((url,) for url, _ in stored - wanted))
    old = read_columns(db)
    columns = np.concatenate([old, np.zeros(len(wanted - stored), COLUMNS)])
    _add_pages(db, corpus, anchors, dict(enumerate(sorted(wanted - stored), len(old))), columns)
    return columns


def _add_pages(
    db: sqlite3.Connection,
    corpus: Corpus,
    anchors: Mapping[str, Mapping[str, int]],
    new: dict[int, tuple[str, str]],
    columns: Columns,
) -> None:
    inverter, stems = Inverter(db), set[str]()
    for number in tqdm(new, "Indexing", unit=" pages", leave=False, disable=None, delay=1):
        url, digest = new[number]
        page = corpus[url]
        fields = fields_of(page, anchors[url])
        inverter.add(number, fields)
        for field, terms in fields.items():
            columns[field][number] = len(terms)
        if page.lang in COMPOUNDING:
            stems.update(fields[Field.TEXT])
        spellings = zlib.compress("\n".join(sorted(spellings_of(page))).encode(), 1)
        row = (number, url, digest, page.title, page.lang, page.text, spellings)
        db.execute("INSERT INTO pages VALUES (?,?,?,?,?,?,?)", row)
    inverter.finish()
    add_compounds(db, stems)


def _update_columns(db: sqlite3.Connection, corpus: Corpus, columns: Columns) -> None:
    numbers = dict(db.execute("SELECT url, number FROM pages ORDER BY url"))
    live = list(numbers.values())
    pages = {page.url: (page.analysis.counts, page.pagerank) for page in corpus}
    vectors = Vectors(pages[url][0] for url in numbers)
    columns["live"], columns["cosines"] = False, 0
    columns["live"][live] = True
    columns["url_order"][live] = range(len(live))
    columns["pagerank"][live] = [pages[url][1] for url in numbers]
    columns["norm"][live] = vectors.lengths
    for place, page in enumerate(map(columns.__getitem__, live)):
        for slot, (other, cosine) in enumerate(vectors.nearest(place, SIMILAR)):
            page["similar"][slot], page["cosines"][slot] = live[other], cosine


def _write_keywords(db: sqlite3.Connection, corpus: Corpus) -> list[str]:
    """Returns every page's keywords, in one list."""
    db.execute("DELETE FROM keywords")
    every = []
    for page in corpus:
        keywords = [keyword.term for keyword in Phrases().extract(page, corpus, KEYWORDS)]
        query = "INSERT INTO keywords SELECT number, ? FROM pages WHERE url = ?"
        db.execute(query, (json.dumps(keywords), page.url))
        every += keywords
    return every


def _write_vocabulary(db: sqlite3.Connection, keywords: list[str]) -> None:
    spellings = Counter(keyword for keyword in keywords if " " in keyword)
    for (packed,) in db.execute("SELECT spellings FROM pages"):
        spellings.update(inflate(packed).decode().splitlines())
    db.execute("DELETE FROM vocabulary")
    db.executemany("INSERT INTO vocabulary VALUES (?,?,?)", sorted(vocabulary(spellings)))


def _write_facts(db: sqlite3.Connection) -> None:
    pages = db.execute("SELECT url, lang FROM pages").fetchall()
    languages = _largest(lang for _, lang in pages)
    sites = _largest(filter(None, (site_of(url) for url, _ in pages)))[:MAX_SITES]
    (words,) = db.execute("SELECT count(*) FROM vocabulary").fetchone()
    _write_meta(db, facts=json.dumps([dict(languages), dict(sites), words]))


def _largest(names: Iterable[str]) -> list[tuple[str, int]]:
    return Counter(sorted(names)).most_common()


def _digest(page: Document, anchors: Mapping[str, int]) -> str:
    return digest_of(page.title, page.lang, page.text, anchor_text(anchors))


def _write_meta(db: sqlite3.Connection, **values: object) -> None:
    db.executemany("REPLACE INTO meta VALUES (?, ?)", values.items())
