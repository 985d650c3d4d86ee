"""Pages that have left a corpus, in the shape that a selection can be tried on."""

from collections.abc import Mapping
from typing import Self, cast

from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.corpus.fields import READ_FIELDS
from keywd_scrapy.corpus.positions import Positions
from keywd_scrapy.corpus.query import parse
from keywd_scrapy.corpus.selection import Row, Selector
from keywd_scrapy.lang.tokens import tokenize
from keywd_scrapy.read.page import Page


class LostPages:
    """They are in no topic, and have no names."""

    def __init__(self, corpus: Corpus, pages: Mapping[str, Page]) -> None:
        self.annotations, self.store = corpus.annotations, corpus.store
        self.vocabulary = corpus.vocabulary
        self._tokens = [tokenize(p.title, p.text, p.stated_lang) for p in pages.values()]
        self._rows = {
            url: {field.name: getattr(page, field.name) for field in READ_FIELDS}
            | {"url": url, "lang": tokens.lang, "duplicates": [], "text_digest": ""}
            for (url, page), tokens in zip(pages.items(), self._tokens, strict=True)
        }

    @property
    def whole(self) -> Self:
        """They are part of no corpus."""
        return self

    def rows(self) -> Mapping[str, Row]:
        """Each page's fields by its URL."""
        return self._rows

    def positions(self, titles: bool = False) -> Positions:
        """Their tokens, in the same order."""
        return Positions.of(self._tokens, titles)

    def select(self, query: str) -> set[str]:
        """The URLs of those that a query selects."""
        selector = Selector(cast(Corpus, self))  # it has all that a selector reads
        return selector.select(parse(query, strict=True))[0] if self._rows else set()
