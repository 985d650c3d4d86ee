"""The documents as the report lists and links them."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from operator import itemgetter
from typing import Any, NamedTuple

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

    @cached_property
    def entries(self) -> list[Entry]:
        """In corpus order."""
        return list(map(_entry, self.corpus.rows().values()))

    @cached_property
    def numbers(self) -> dict[str, int]:
        """Each page's number, by URL."""
        return {url: number for number, url in enumerate(self.corpus.urls)}

    def entry_at(self, url: str) -> Entry | None:
        """The document at this very URL."""
        row = self.corpus.rows().get(url)
        return _entry(row) if row else None


_FIELDS_OF = itemgetter(*Entry._fields[:-1])


def _entry(row: Mapping[str, Any]) -> Entry:
    return Entry._make((*_FIELDS_OF(row), paths.file_id(row["url"])))
