"""A settled page, and what an extractor may know about its corpus."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cache, lru_cache
from math import log
from typing import TYPE_CHECKING, Any, Self

from keywd_scrapy.corpus.dot import MAX_TERMS, page_graph
from keywd_scrapy.corpus.fields import FIELDS, FieldType
from keywd_scrapy.keyphrases.analysis import Analysis, word_keys
from keywd_scrapy.keyphrases.shortlist import unpack
from keywd_scrapy.lang.names import Name
from keywd_scrapy.read.page import Kind, Link, link_records

if TYPE_CHECKING:
    from keywd_scrapy.extractors.protocol import Keyword


@dataclass(frozen=True, slots=True, kw_only=True)
class Document:
    """A page with its main text. `str()` gives its title and URL.

    A date is ISO 8601, as exact as its source, and None if it is unknown.
    """

    url: str
    title: str
    text: str = field(repr=False)
    """The main text, a paragraph a line."""
    analysis: Analysis = field(repr=False, compare=False)
    """@private"""
    links: tuple[Link, ...] = field(default=(), repr=False)
    """Outgoing links, in the page's order."""
    kind: Kind = Kind.ARTICLE
    """`article`, a section's `front`, or a `paywall` stub."""
    depth: int = 0
    """Links from the nearest seed. 0 for a page that was not crawled."""
    duplicates: tuple[str, ...] = ()
    """The URLs of the copies that this document stands for, sorted."""
    pagerank: float = 0.0
    """The document's share of the corpus's PageRank, which sums to 1."""
    published: str | None = None
    modified: str | None = None
    fetched: str | None = field(default=None, compare=False)
    """When the page was last received, in UTC."""
    authors: tuple[str, ...] = ()
    section: str | None = None
    """The section of the site that the page says it is in."""
    tags: tuple[str, ...] = ()
    """The publisher's own tags."""
    description: str | None = field(default=None, repr=False)
    media_type: str | None = None
    """What the text was read from, such as `text/html`."""
    meta: Mapping[str, Any] = field(default_factory=dict, repr=False)
    """A user's own fields."""
    topic: int | None = None
    """The id of the corpus's topic that the page belongs to. None if it fits none."""
    names: tuple[Name, ...] = field(default=(), repr=False)
    """The persons, organisations and places in the text, the most frequent first."""
    background: "Background | None" = field(default=None, repr=False, compare=False)
    """@private"""

    @classmethod
    def of(
        cls, values: Mapping[str, Any], analysis: Analysis, background: "Background | None" = None
    ) -> Self:
        """The document with those of `FIELDS` that `values` has. @private"""
        given: dict[str, Any] = {
            name: tuple(values[name]) if kind is FieldType.NAMES else values[name]
            for name, kind, _ in FIELDS
            if name != "lang" and values.get(name) is not None
        }
        given["kind"] = Kind(given.get("kind", Kind.ARTICLE))
        return cls(analysis=analysis, background=background, **given)

    def record(self) -> dict[str, Any]:
        """The values of `FIELDS`, as JSON has them. @private"""
        values = {name: getattr(self, name) for name, _, _ in FIELDS}
        lists = {name: list(values[name]) for name, kind, _ in FIELDS if kind is FieldType.NAMES}
        names = [name._asdict() for name in self.names]
        nested = {"links": link_records(self.links), "names": names}
        return values | lists | nested | {"kind": self.kind.value}

    @property
    def lang(self) -> str:
        """The ISO 639-1 code of the text's language, or `und`."""
        return self.analysis.lang

    @property
    def terms(self) -> dict[str, int]:
        """Each term's count, under its usual form in the text. Stop words are not terms."""
        forms = self.analysis.forms.splitlines()
        return dict(zip(forms, self.analysis.counts.values(), strict=True))

    @property
    def keywords(self) -> dict[str, list["Keyword"]]:
        """As in the export: each extractor's keywords by its name, weighed against the corpus."""
        from keywd_scrapy.extractors.registry import usual_extractors

        background = self.background or Background(Statistics(1, {}, self.lang), 10, self.analysis)
        return usual_extractors(background.count).keywords(self, background.corpus)

    def tf(self, word: str) -> int:
        """How often any form of the word stands in the text, in constant time."""
        return _count(word_keys(word, self.lang), self.analysis.symbols, self.analysis.counts)

    def to_dot(self) -> str:
        """DOT source of the page with its ten most frequent terms and up to ten of its links."""
        return page_graph(self.url, self.title, frequent_terms(self), self.links).to_dot()

    def __hash__(self) -> int:
        return hash(self.url)

    def __str__(self) -> str:
        return f"{self.title} <{self.url}>"


class Statistics:
    """A corpus's size (`len()`) and document frequencies. Duplicates count in neither."""

    def __init__(
        self,
        size: int,
        frequencies: Mapping[str, int],
        lang: str,
        symbol_frequencies: Mapping[str, int] | None = None,
    ) -> None:
        self._size = size
        self._frequencies = frequencies
        self._symbol_frequencies = symbol_frequencies or {}
        self.lang = lang
        """The language of most documents."""

    def __len__(self) -> int:
        return self._size

    def df(self, word: str, lang: str | None = None) -> int:
        """How many documents hold any form of the word, in constant time. 0 for a stop word.

        `lang` is the word's language; the default is the corpus's.
        """
        keys = word_keys(word, lang or self.lang)
        return _count(keys, self._symbol_frequencies, self._frequencies)

    def df_of_key(self, key: str) -> int:
        """`df` for a term's key. @private"""
        return self._frequencies.get(key, 0)

    def idfs(self, keys: Iterable[str]) -> Iterator[float]:
        """ln(N / df) for each term's key. A df of 0 counts as 1. @private"""
        df = self._frequencies.get if self._frequencies else self.df_of_key  # the first is faster
        return map(_idf_of(len(self) or 1), map(df, keys))


@dataclass(frozen=True, slots=True)
class Background:
    """The corpus against which a document's keywords are weighed, and how many it gets."""

    corpus: Statistics
    count: int
    analysis: Analysis

    def __reduce__(self) -> tuple[Any, ...]:
        # A corpus is an open file, so a copy takes along the frequencies of its own terms.
        phrases = (key for _, _, keys in unpack(self.analysis.candidates) for key in keys)
        dfs = {key: self.corpus.df_of_key(key) for key in (*self.analysis.counts, *phrases)}
        own = Statistics(len(self.corpus), dfs, self.corpus.lang)
        return Background, (own, self.count, self.analysis)


@lru_cache(maxsize=8)
def _idf_of(size: int) -> Callable[[int | None], float]:
    return cache(lambda df: log(size / (df or 1)))


def _count(keys: tuple[str, ...], symbols: Mapping[str, int], terms: Mapping[str, int]) -> int:
    return next(filter(None, (symbols.get(key) or terms.get(key) for key in keys)), 0)


def frequent_terms(document: Document) -> list[str]:
    """The document's most frequent terms. Ties go to the one that stands first."""
    return [term for term, _ in Counter(document.terms).most_common(MAX_TERMS)]


def main_language(documents: Mapping[str, int]) -> str:
    """The language with the most documents. Ties go by the alphabet."""
    return max(sorted(documents), key=documents.__getitem__, default="und")


def iso_time(unix_time: float | None) -> str | None:
    """A moment in UTC, to the second. None for an unknown one, which is 0 or None."""
    return (
        datetime.fromtimestamp(unix_time, UTC).strftime("%Y-%m-%dT%H:%M:%SZ") if unix_time else None
    )
