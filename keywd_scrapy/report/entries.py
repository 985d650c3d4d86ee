"""The documents as the report lists and links them."""

from collections.abc import Sequence
from typing import NamedTuple

from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.read.page import Kind
from keywd_scrapy.report import paths

MAX_LABEL_LENGTH = 160


class Entry(NamedTuple):
    """What is known of a document without reading its text. Other pages don't change it."""

    url: str
    title: str
    site: str
    lang: str
    kind: Kind
    depth: int
    published: str | None
    modified: str | None
    authors: Sequence[str]
    section: str | None
    description: str | None
    media_type: str | None
    duplicates: Sequence[str]
    text_digest: str
    id: str

    @property
    def label(self) -> str:
        """The title, or the URL if there is none, cut to `MAX_LABEL_LENGTH`."""
        label = self.title or self.url
        return label if len(label) <= MAX_LABEL_LENGTH else label[: MAX_LABEL_LENGTH - 1] + "…"

    @property
    def file(self) -> str:
        """The name of its page."""
        return paths.document_name(self.id)


class Entries:
    """An entry for each document. Pages are numbered in corpus order."""

    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus
        columns = [corpus.column(name).values() for name in Entry._fields[:-1]]
        self.entries = list(map(Entry, *columns, map(paths.file_id, corpus.urls)))
        self.numbers = {url: number for number, url in enumerate(corpus.urls)}

    def entry_at(self, url: str) -> Entry | None:
        """The document at this very URL."""
        return self.entries[self.numbers[url]] if url in self.numbers else None
