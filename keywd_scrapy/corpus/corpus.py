"""A stored corpus, for reading."""

import operator
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from os import PathLike
from pathlib import Path
from typing import Any, Self

from keywd_scrapy.corpus.document import (
    Document,
    Statistics,
    frequent_terms,
    iso_time,
    main_language,
)
from keywd_scrapy.corpus.folder import INDEX
from keywd_scrapy.corpus.index import TermIndex
from keywd_scrapy.corpus.options import Options
from keywd_scrapy.corpus.site_graph import corpus_graph
from keywd_scrapy.corpus.store import Store
from keywd_scrapy.corpus.writer import CorpusWriter, bring_up_to_date, open_store, update_index
from keywd_scrapy.errors import KeywdError
from keywd_scrapy.text.tokens import Tokens
from keywd_scrapy.text.urls import normalise

_NO_LETTERS = re.compile(r"[\W_]+")
_ACCENT = re.compile("[\u0300-\u036f]")


class Corpus(Statistics):
    """The documents of a corpus folder, as they were when it was opened.

    It holds no duplicates. It iterates by title as a German reader expects (Ä with A), then by
    URL. `corpus[url]` also finds a document by the URL of a duplicate or of a redirect to it, and
    `corpus[0]` by position. Texts and links are read from disk as documents are asked for.
    """

    def __init__(self, store: Store, index: TermIndex) -> None:
        """@private"""
        self._store, self._version = store, index.version
        rows = sorted(store.documents.originals(), key=lambda r: title_order(r["title"], r["url"]))
        self._rows = {row["url"]: row for row in rows}
        self._urls = list(self._rows)
        self._aliases: dict[str, str] = {}
        self._duplicates: defaultdict[str, list[str]] = defaultdict(list)
        for alias in store.documents.aliases():
            self._aliases[alias["url"]] = alias["document"]
            if alias["is_duplicate"]:
                self._duplicates[alias["document"]].append(alias["url"])
        lang = main_language(Counter(row["lang"] for row in rows))
        super().__init__(len(rows), index.df, lang, index.symbol_df)

    @classmethod
    def open(cls, folder: str | PathLike[str] = "output") -> Self:
        """Open a corpus folder. Raises `KeywdError` if it holds none that this release can read.

        A stale index is rebuilt and an interrupted run's pages are taken in. While another
        process writes the folder, the corpus is the one that its last finished run left.
        """
        store = open_store(Path(folder))
        index = TermIndex.load(store.folder / INDEX, store.get("tokenizer", ""))
        if update_index(store, index):
            bring_up_to_date(store.folder)
        return cls(store, index)

    @classmethod
    def of(cls, writer: CorpusWriter) -> Self:
        """The corpus that a writer has just finished. @private"""
        return cls(Store.for_reading(writer.folder), writer.index)

    def tf(self, word: str, document: Document) -> int:
        """How often any form of the word stands in the document, in constant time."""
        return document.tf(word)

    def to_dot(self) -> str:
        """DOT source of the seeds, the strongest pages that they lead to, and their terms."""
        return corpus_graph(self, frequent_terms).to_dot()

    def close(self) -> None:
        """Let go of the folder. Documents that were already read stay usable."""
        self._store.close()

    @property
    def store(self) -> Store:
        """@private"""
        return self._store

    @property
    def options(self) -> Options:
        """@private"""
        return Options(**self._store.get("options", {}))

    def column(self, name: str) -> dict[str, Any]:
        """One value of `Documents.originals` for each URL, in order. It reads no text. @private"""
        return {url: row[name] for url, row in self._rows.items()}

    def tokens(self, url: str) -> Tokens:
        """The stored segmentation of a document's title and text. @private"""
        return self._store.texts.tokens(self._rows[url]["text_digest"], self._version)

    def resolve(self, url: str) -> str | None:
        """The URL of the document that a link to `url` leads to, if the corpus has it."""
        return url if url in self._rows else self._aliases.get(url)

    def __iter__(self) -> Iterator[Document]:
        return map(self._document, self._urls)

    def __getitem__(self, key: str | int) -> Document:
        url = (self._find(key) or key) if isinstance(key, str) else self._urls[operator.index(key)]
        return self._document(url)

    def __contains__(self, item: str | Document) -> bool:
        return self._find(item if isinstance(item, str) else item.url) is not None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _find(self, url: str) -> str | None:
        return self.resolve(url) or self.resolve(normalise(url) or url)

    def _document(self, url: str) -> Document:
        row = self._rows[url]
        text, links, analysis = self._store.documents.body_of(url, self._version)
        others = {"duplicates": self._duplicates.get(url), "fetched": iso_time(row["fetched"])}
        return Document.of(row | others | {"text": text, "links": links}, analysis)


def require_documents(corpus: Corpus) -> None:
    """Raise `KeywdError` if the corpus is empty."""
    if not len(corpus):
        raise KeywdError(f"the corpus in {corpus.store.folder} has no pages")


def title_order(title: str, url: str) -> tuple[str, str, str]:
    """A sort key after DIN 5007-1: Ä with A, ß as ss, case and punctuation aside, then by URL."""
    letters = _ACCENT.sub("", unicodedata.normalize("NFKD", title.casefold()))
    return _NO_LETTERS.sub(" ", letters).strip(), title, url
