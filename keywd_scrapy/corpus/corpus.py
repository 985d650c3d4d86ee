"""A stored corpus, for reading."""

import operator
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from os import PathLike
from pathlib import Path
from typing import NamedTuple, Self

from keywd_scrapy.corpus.document import Document
from keywd_scrapy.corpus.dot import corpus_graph, frequent_terms
from keywd_scrapy.corpus.folder import INDEX, FolderUnavailable
from keywd_scrapy.corpus.index import TermIndex
from keywd_scrapy.corpus.library import Library
from keywd_scrapy.corpus.options import Options
from keywd_scrapy.corpus.order import title_order
from keywd_scrapy.corpus.settle import tokenize_missing
from keywd_scrapy.corpus.statistics import Statistics
from keywd_scrapy.corpus.writer import (
    CorpusWriter,
    counted_texts,
    is_in_step,
    is_settled,
    write_corpus,
)
from keywd_scrapy.errors import KeywdError
from keywd_scrapy.text.page import Kind
from keywd_scrapy.text.urls import normalise


class _Row(NamedTuple):
    url: str
    title: str
    content: str
    text: str
    kind: str
    depth: int
    pagerank: float


class Corpus(Statistics):
    """The documents of a corpus folder, as they were when it was opened.

    It holds no duplicates. It iterates by title as a German reader expects (Ä with A), then by
    URL. `corpus[url]` also finds a document by the URL of a duplicate or of a redirect to it, and
    `corpus[0]` by position. Texts and links are read from disk as documents are asked for.
    """

    def __init__(self, library: Library, index: TermIndex) -> None:
        """@private"""
        self._library = library
        self._index = index
        self._rows = _read_rows(library)
        self._urls = list(self._rows)
        self._aliases: dict[str, str] = {}
        self._duplicates: defaultdict[str, list[str]] = defaultdict(list)
        for url, document, is_duplicate in library.db.execute("SELECT * FROM aliases ORDER BY url"):
            self._aliases[url] = document
            if is_duplicate:
                self._duplicates[document].append(url)
        languages = Counter(index.entries[row.text].analysis.lang for row in self._rows.values())
        main_language = max(sorted(languages), key=languages.__getitem__, default="und")
        super().__init__(len(self._rows), index.df, main_language)

    @classmethod
    def open(cls, folder: str | PathLike[str] = "output") -> Self:
        """Open a corpus folder. Raises `KeywdError` if it holds none that this release can read.

        A stale index is rebuilt and an interrupted run's pages are taken in. While another
        process writes the folder, the corpus is the one that its last finished run left.
        """
        folder = Path(folder)
        library = Library.for_reading(folder)
        options = Options(**library.get("options", {}))
        index = TermIndex.load(folder / INDEX, options.dedupe)
        if not (is_settled(library, index, options) and is_in_step(library, index)):
            library.close()
            with suppress(FolderUnavailable), write_corpus(folder) as writer:
                writer.finish()
                index = writer.index
            library = Library.for_reading(folder)
            texts = counted_texts(library)
            tokenize_missing(library, index, set(texts), options)
            index.count(texts)
        return cls(library, index)

    @classmethod
    def of(cls, writer: CorpusWriter) -> Self:
        """The corpus that a writer has just finished. @private"""
        return cls(Library.for_reading(writer.folder), writer.index)

    def tf(self, word: str, document: Document) -> int:
        """How often any form of the word stands in the document, in constant time."""
        return document.tf(word)

    def to_dot(self) -> str:
        """DOT source of the seeds, the strongest pages that they lead to, and their terms."""
        return corpus_graph(self, frequent_terms).to_dot()

    def close(self) -> None:
        """Let go of the folder. Documents that were already read stay usable."""
        self._library.close()

    @property
    def library(self) -> Library:
        """@private"""
        return self._library

    @property
    def options(self) -> Options:
        """@private"""
        return Options(**self._library.get("options", {}))

    def resolve(self, url: str) -> str | None:
        """The URL of the document that a link to `url` leads to, if the corpus has it."""
        return url if url in self._rows else self._aliases.get(url)

    def __iter__(self) -> Iterator[Document]:
        return map(self._document, self._rows.values())

    def __getitem__(self, key: str | int) -> Document:
        url = (self._find(key) or key) if isinstance(key, str) else self._urls[operator.index(key)]
        return self._document(self._rows[url])

    def __contains__(self, item: str | Document) -> bool:
        return self._find(item if isinstance(item, str) else item.url) is not None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _find(self, url: str) -> str | None:
        return self.resolve(url) or self.resolve(normalise(url) or url)

    def _document(self, row: _Row) -> Document:
        return Document(
            url=row.url,
            title=row.title,
            text=self._library.text(row.text).text,
            analysis=self._index.entries[row.text].analysis,
            links=self._library.links(row.content),
            kind=Kind(row.kind),
            depth=row.depth,
            duplicates=tuple(self._duplicates.get(row.url, ())),
            pagerank=row.pagerank,
        )


def require_documents(corpus: Corpus) -> None:
    """Raise `KeywdError` if the corpus is empty."""
    if not len(corpus):
        raise KeywdError(f"the corpus in {corpus.library.path.parent} has no pages")


def _read_rows(library: Library) -> dict[str, _Row]:
    query = """
        SELECT url, title, content, digest, kind, depth, pagerank
        FROM documents JOIN texts ON digest = documents.text
        WHERE url NOT IN (SELECT url FROM aliases)"""
    rows = map(_Row._make, library.db.execute(query))
    return {row.url: row for row in sorted(rows, key=lambda row: title_order(row.title, row.url))}
