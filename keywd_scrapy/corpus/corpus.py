"""A stored corpus, for reading."""

import operator
import re
import unicodedata
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Mapping
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any, Self

from keywd_scrapy.corpus.annotations import StoredAnnotations
from keywd_scrapy.corpus.document import (
    Background,
    Document,
    Statistics,
    frequent_terms,
    iso_time,
    main_language,
)
from keywd_scrapy.corpus.folder import INDEX
from keywd_scrapy.corpus.index import TermIndex, TermMatrix
from keywd_scrapy.corpus.options import Options
from keywd_scrapy.corpus.positions import Positions
from keywd_scrapy.corpus.query import QuestionError, both, parse
from keywd_scrapy.corpus.selection import Row, Selection, Selector
from keywd_scrapy.corpus.settle import update_index
from keywd_scrapy.corpus.site_graph import corpus_graph
from keywd_scrapy.corpus.store import Store
from keywd_scrapy.corpus.store.links import LinkGraph
from keywd_scrapy.corpus.vocabulary import Vocabulary
from keywd_scrapy.corpus.writer import CorpusWriter, bring_up_to_date, open_store
from keywd_scrapy.lang.tokens import Tokens
from keywd_scrapy.read.page import Kind
from keywd_scrapy.read.urls import normalise

_NO_LETTERS = re.compile(r"[\W_]+")
_ACCENT = re.compile("[\u0300-\u036f]")


class Corpus(Statistics):
    """The documents of a corpus folder, as they were when it was opened.

    It holds no duplicates. It iterates by title as a German reader expects (Ä with A), then by
    URL. `corpus[url]` also finds a document by the URL of a duplicate or of a redirect to it, and
    `corpus[0]` by position. Texts and links are read from disk as documents are asked for.
    """

    def __init__(self, store: Store, index: TermIndex | None = None) -> None:
        """Without an index, the stored one is read when a df is first asked for. @private"""
        self._store, self._version = store, index.version if index else store.get("tokenizer", "")
        self._parent: Corpus | None = None
        self.annotations = StoredAnnotations(store)
        """@private"""
        self.selection = Selection()
        """@private"""
        if index:
            self._index = index
        rows = sorted(store.documents.originals(), key=lambda r: title_order(r["title"], r["url"]))
        by_url, aliases = {row["url"]: row for row in rows}, {}
        for row in rows:
            row["duplicates"] = []
        for alias in store.documents.aliases():
            aliases[alias["url"]] = alias["document"]
            if alias["is_duplicate"]:
                by_url[alias["document"]]["duplicates"].append(alias["url"])
        self._hold(by_url, aliases)

    @classmethod
    def open(cls, folder: str | PathLike[str] = "output") -> Self:
        """Open a corpus folder. Raises `KeywdError` if it holds none that this release can read.

        A stale index is rebuilt and an interrupted run's pages are taken in. While another
        process writes the folder, the corpus is the one that its last finished run left.
        """
        store = open_store(Path(folder))
        return cls(store, _current_index(store))

    @classmethod
    def open_lazily(cls, folder: Path) -> Self:
        """`open`, but the index waits until it is needed. Counting tokens needs none. @private"""
        return cls(open_store(folder))

    @classmethod
    def of(cls, writer: CorpusWriter) -> Self:
        """The corpus that a writer has just finished. @private"""
        return cls(Store.for_reading(writer.folder), writer.index)

    def tf(self, word: str, document: Document) -> int:
        """How often any form of the word stands in the document, in constant time."""
        return document.tf(word)

    def select(self, query: str) -> "Corpus":
        """The documents that match a query, such as `Merkel after:2024-03 -section:Sport`.

        Every word must occur, in some inflection, and nothing is corrected. `len` and `df` of the
        result are its own, and it may be empty. It can be read until this corpus is closed.
        Raises `KeywdError` for a filter that is misspelt or cannot be read.
        """
        urls, own = Selector(self).select(parse(query, strict=True))
        if self.selection.emptied_by:
            return self
        spelled = both(self.selection.query, own.query)
        undated = self.selection.undated + own.undated
        return SelectedCorpus(self, urls, own._replace(query=spelled, undated=undated))

    def only(self, urls: Container[str]) -> "Corpus":
        """The documents at these URLs. @private"""
        return SelectedCorpus(self, urls, self.selection)

    @property
    def whole(self) -> "Corpus":
        """The corpus that a selection is part of, against which a page's keywords are weighed."""
        return self if self._parent is None else self._parent.whole

    @cached_property
    def articles(self) -> "Corpus":
        """It without fronts, unless there is nothing else or its selection names kinds. @private"""
        kept = {url for url, row in self._rows.items() if row["kind"] != Kind.FRONT}
        if len(kept) in (0, len(self)) or parse(self.selection.query).values("kind"):
            return self
        return self.only(kept)

    @property
    def fronts_left_out(self) -> int:
        """How many documents `articles` lacks. @private"""
        return len(self) - len(self.articles)

    def made_with(self) -> dict[str, Any]:
        """What it takes to make a figure again: version, revision and selection. @private"""
        from importlib.metadata import version

        return {
            "version": version("keywd"),
            "revision": self._store.get("revision"),
            "selection": self.selection.query,
            "undated_left_out": self.selection.undated,
        }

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

    def rows(self) -> Mapping[str, Row]:
        """What filters read of each document, by URL. @private"""
        return self._rows

    def column(self, name: str) -> dict[str, Any]:
        """One value of `Documents.originals` for each URL, in order. It reads no text. @private"""
        return {url: row[name] for url, row in self._rows.items()}

    @property
    def urls(self) -> list[str]:
        """Each document's URL, in order. @private"""
        return self._urls

    def positions(self, titles: bool = False) -> Positions:
        """The stored tokens of all documents, in order. @private"""
        texts = list(self.column("text_digest").values())
        return Positions(self.vocabulary, texts, titles)

    def term_matrix(self) -> TermMatrix:
        """How often each document has each term, in order. @private"""
        return self._index.terms.matrix(list(self.column("text_digest").values()))

    def link_graph(self) -> LinkGraph:
        """The links of all documents as numbers, in order. @private"""
        return self._store.documents.link_graph().of(list(self.column("content").values()))

    def candidates(self) -> list[str]:
        """Each document's packed phrase candidates, in order. @private"""
        texts = list(self.column("text_digest").values())
        return list(
            map(self._store.documents.candidates_of(texts, self._version).__getitem__, texts)
        )

    def word_counts(self) -> list[int]:
        """How many tokens each document's text has, in order. @private"""
        counts = self._store.documents.word_counts(self._version)
        return [counts[text] for text in self.column("text_digest").values()]

    def text(self, url: str) -> str:
        """A document's text alone. @private"""
        return self._store.documents.text(self._rows[url]["text_digest"])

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
        others = {"text": text, "links": links, "fetched": iso_time(row["fetched"])}
        values = row | others | self.annotations.fields(row["text_digest"])
        return Document.of(values, analysis, Background(self.whole, self._keywords, analysis))

    @cached_property
    def _keywords(self) -> int:
        return self.options.keywords

    def _hold(self, rows: dict[str, dict[str, Any]], aliases: dict[str, str]) -> None:
        self._rows, self._urls, self._aliases = rows, list(rows), aliases
        self._size = len(rows)
        self.lang = main_language(Counter(self.column("lang").values()))

    @cached_property
    def _index(self) -> TermIndex:
        return _current_index(self._store) if self._parent is None else self._parent._index

    @cached_property
    def _frequencies(self) -> Mapping[str, int]:  # type: ignore[override]
        return self._index.terms.df(self._own_texts)

    @cached_property
    def _symbol_frequencies(self) -> Mapping[str, int]:  # type: ignore[override]
        return self._index.symbols.df(self._own_texts)

    @property
    def _own_texts(self) -> Iterable[str] | None:
        return None if len(self) == len(self.whole) else self.column("text_digest").values()

    @cached_property
    def vocabulary(self) -> Vocabulary:
        """@private"""
        if self._parent is None:
            return Vocabulary(self._store, self._version)
        return self._parent.vocabulary


class SelectedCorpus(Corpus):
    """Some documents of a corpus. It shares that one's store, and counts its own df."""

    def __init__(self, parent: Corpus, urls: Container[str], selection: Selection) -> None:
        self._store, self._version = parent._store, parent._version
        self._parent, self.annotations, self.selection = parent, parent.annotations, selection
        rows = {url: row for url, row in parent._rows.items() if url in urls}
        self._hold(rows, {url: to for url, to in parent._aliases.items() if to in rows})

    def close(self) -> None:
        """Do nothing: the folder is held by the corpus that this one was selected from."""


def require_documents(corpus: Corpus) -> None:
    """Raise `KeywdError` if the corpus is empty. For a selection it says which part emptied it."""
    _, undated, part, reached = corpus.selection
    texts = corpus.whole.column("text_digest").values() if part.startswith("name:") else ()
    if texts and not any(map(corpus.annotations.names_of, texts)):
        message = "{part} selects nothing: the corpus has no names; see `keywd about`"
        raise QuestionError(message, part=part)
    if part:
        message = "the selection is empty: no page matches {part}"
        if reached < len(corpus.whole):
            message += ", of the {reached} that its other parts leave"
        if undated:
            message += " (undated pages left out: {undated})"
        raise QuestionError(message, part=part, reached=reached, undated=undated)
    if not len(corpus):
        raise corpus.store.emptiness()


def title_order(title: str, url: str) -> tuple[str, str, str]:
    """A sort key after DIN 5007-1: Ä with A, ß as ss, case and punctuation aside, then by URL."""
    return _NO_LETTERS.sub(" ", dictionary_order(title)).strip(), title, url


def dictionary_order(text: str) -> str:
    """A sort key that has Ä with A and ß as ss, in any case."""
    text = text.casefold()
    return text if text.isascii() else _ACCENT.sub("", unicodedata.normalize("NFKD", text))


def _current_index(store: Store) -> TermIndex:
    index = TermIndex.load(store.folder / INDEX, store.get("tokenizer", ""))
    update_index(store, index)
    if not index.is_stored and index.counted:
        bring_up_to_date(store.folder)
    return index
