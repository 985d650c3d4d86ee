"""What keywd keeps in OpenSearch: an index of pages, and one of words."""

from collections.abc import Mapping
from math import hypot, log
from typing import Any, NamedTuple

from keywd_scrapy.corpus.document import Document, Statistics
from keywd_scrapy.search.answer import Similar
from keywd_scrapy.search.backend import K1, KEYWORDS, PAGERANK_BOOST, B, Record
from keywd_scrapy.search.fields import FIELDS_VERSION, Field, fields_of, spellings_of
from keywd_scrapy.text.urls import site_of

FORMAT = f"1.{FIELDS_VERSION}"
PAGES_PER_SHARD = 1_000_000

Json = dict[str, Any]

_FILTERS = (Field.SITE, Field.LANG)
_NAME = {"type": "keyword", "ignore_above": 8000}  # Lucene's limit is 32,766 bytes
_ANALYSIS = {
    "analyzer": {"default": {"tokenizer": "spaces"}},
    "tokenizer": {"spaces": {"type": "whitespace", "max_token_length": 8000}},
}
_SIMILARITIES = {
    "default": {"type": "BM25", "k1": K1, "b": B},
    "count": {"type": "scripted", "script": {"source": "return query.boost * doc.freq;"}},
}


class Page(NamedTuple):
    """A document with all that the rest of the corpus says about it."""

    document: Document
    keywords: Mapping[str, list[Json]]
    """As exported."""
    anchors: Mapping[str, int]
    corpus: Statistics
    """It needs to know only the document's own terms."""
    similar: list[Similar]

    def source(self) -> Json:
        """The page as its index takes it."""
        document = self.document
        shown = ("url", "title", "lang", "depth", "kind", "text", "duplicates", "pagerank")
        # Lucene leaves pages with an empty field out of that field's N and mean length.
        terms = {
            field: terms if field in _FILTERS else " ".join(terms) or "∅"
            for field, terms in fields_of(document, self.anchors).items()
        }
        return {name: getattr(document, name) for name in shown} | {
            "site": site_of(document.url) or None,
            "keywords": self.keywords,
            "similar": [(other.url, other.title, other.cosine) for other in self.similar],
            "search": terms | self._factors(),
        }

    def _factors(self) -> dict[str, float]:
        size, counts = len(self.corpus), self.document.analysis.counts
        length = hypot(*(n * log(size / self.corpus.df_of_key(key)) for key, n in counts.items()))
        rank = self.document.pagerank * size
        return {"bm25": 1 + PAGERANK_BOOST * rank / (rank + 1), "cosine": 1 / (length or 1)}


def record_of(source: Json) -> Record:
    """What is shown of a stored page."""
    similar = [Similar(*other) for other in source["similar"]]
    shown = (source[name] for name in ("url", "title", "lang", "text"))
    return Record._make((*shown, _shown_keywords(source["keywords"]), similar))


def offered_spellings(document: Document, keywords: Mapping[str, list[Json]]) -> set[str]:
    """What a page adds to the vocabulary."""
    return spellings_of(document) | {term for term in _shown_keywords(keywords) if " " in term}


def words_alias(alias: str) -> str:
    """The alias of the vocabulary that goes with an alias of pages."""
    return f"{alias}.words"


def pages_index(size: int) -> Json:
    """Settings and mappings for a corpus of `size` pages."""
    search = {field.value: _mapping(field) for field in Field}
    search |= {"bm25": {"type": "float"}, "cosine": {"type": "float"}}
    properties = dict.fromkeys(("url", "lang", "site", "kind", "keywords.phrases.term"), _NAME) | {
        "depth": {"type": "integer"},
        "pagerank": {"type": "double"},
        "search": {"properties": search},
    }
    return {
        "settings": _settings(size) | {"analysis": _ANALYSIS, "similarity": _SIMILARITIES},
        "mappings": {
            "dynamic": False,
            "_source": {"excludes": ["search"]},
            "properties": properties,
        },
    }


def words_index(size: int) -> Json:
    """Settings and mappings for the vocabulary of a corpus of `size` pages."""
    properties = {"plain": _NAME, "pages": {"type": "long"}}
    return {
        "settings": _settings(size // 10),
        "mappings": {"dynamic": False, "properties": properties},
    }


def _settings(size: int) -> Json:
    # An index is refreshed once, when it is complete, and never written again.
    shards = 1 + size // PAGES_PER_SHARD
    return {"number_of_shards": shards, "auto_expand_replicas": "0-1", "refresh_interval": -1}


def _mapping(field: Field) -> Json:
    if field in _FILTERS:
        return _NAME | {"doc_values": False}
    options = {"type": "text", "index_options": "positions" if field is Field.TEXT else "freqs"}
    return options | {"similarity": "count"} if field is Field.TERMS else options


def _shown_keywords(keywords: Mapping[str, list[Json]]) -> list[str]:
    return [keyword["term"] for keyword in keywords.get("phrases", [])[:KEYWORDS]]
