"""What keywd keeps in OpenSearch: an index of pages, one of words, and a note in each."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import astuple
from http import HTTPStatus
from math import hypot, log
from typing import Any, NamedTuple

from keywd_scrapy.corpus.document import Document, Statistics
from keywd_scrapy.corpus.fields import FIELDS, FieldType
from keywd_scrapy.corpus.filters import TIMES, addresses
from keywd_scrapy.corpus.positions import Positions
from keywd_scrapy.lang.tokens import Tokens, tokenize
from keywd_scrapy.read.urls import site_of
from keywd_scrapy.search.answer import FACETS, FacetValue, Similar
from keywd_scrapy.search.backend import K1, KEYWORDS, PAGERANK_BOOST, B, IndexStatistics, ShownPage
from keywd_scrapy.search.fields import (
    POSITIONAL,
    TOKEN_FIELDS,
    IndexField,
    PageTerms,
    fields_version,
)
from keywd_scrapy.search.filters import facet_entries, filter_terms
from keywd_scrapy.search.forms import read_often
from keywd_scrapy.search.labels import Labels
from keywd_scrapy.search.opensearch.server import Server
from keywd_scrapy.search.terms import is_word_in
from keywd_scrapy.search.texts import PageTexts
from keywd_scrapy.search.vocabulary import Word, completion_key, offered_keywords

FORMAT = "4"
PAGES_PER_SHARD = 1_000_000

Json = dict[str, Any]

_NAME = {"type": "keyword", "ignore_above": 8000}  # Lucene's limit is 32,766 bytes
_MAPPINGS: dict[FieldType, Json] = {
    FieldType.NAME: _NAME,
    FieldType.NAMES: _NAME,
    FieldType.DATE: {"type": "date", "ignore_malformed": True},
    FieldType.INTEGER: {"type": "integer"},
    FieldType.NUMBER: {"type": "double"},
    FieldType.ENTITIES: {"properties": {"name": _NAME, "type": _NAME, "count": {"type": "long"}}},
}
"""A field of another type is stored, but cannot be searched."""
_SETS = (IndexField.KEYS, IndexField.OPTIONS, IndexField.FILTERS)
_ANALYSIS = {
    "analyzer": {"default": {"tokenizer": "spaces"}},
    "tokenizer": {"spaces": {"type": "whitespace", "max_token_length": 8000}},
}
_SIMILARITIES = {
    "default": {"type": "BM25", "k1": K1, "b": B},
    "count": {"type": "scripted", "script": {"source": "return query.boost * doc.freq;"}},
}


class DocumentInContext(NamedTuple):
    """A document with all that the rest of the corpus says about it."""

    document: Document
    keywords: Mapping[str, list[Json]]
    """As exported."""
    labels: Labels
    corpus: Statistics
    """It needs to know only the document's own terms."""
    similar: list[Similar]
    topic_label: str | None = None
    tokens: Tokens | None = None
    """The stored ones. Without them the document is segmented again."""

    def source(self) -> Json:
        """The page as its index takes it."""
        document, record = self.document, self.document.record()
        del record["links"]
        row, assumed = record | {"topic_label": self.topic_label}, set[str]()

        def is_word(word: str) -> bool:
            assumed.update([word] * is_word_in(self.corpus)(word))
            return word in assumed

        lists = _term_lists(_fields(self.tokens or _tokens(document), self.labels, is_word))
        lists[IndexField.TERMS] = [*Counter(document.analysis.counts).elements()]
        # Lucene leaves pages with an empty field out of that field's N and mean length.
        terms: Json = {
            f: [*{*own}] if f in _SETS else " ".join(own) or "∅" for f, own in lists.items()
        }
        terms |= {IndexField.FILTERS: filter_terms(row), "facets": facet_entries(row)}
        terms["addresses"] = [*addresses([document.url, *document.duplicates])]
        labels = [[*self.labels.copies.items()], [*self.labels.anchors], self.labels.text]
        return record | {
            "site": site_of(document.url) or None,
            "keywords": self.keywords,
            "similar": [astuple(other) for other in self.similar],
            "snippets": {"labels": labels, "assumed": sorted(assumed)},
            "search": terms | self._numbers(),
        }

    def _numbers(self) -> dict[str, float]:
        document, size = self.document, len(self.corpus)
        counts = document.analysis.counts.items()
        length = hypot(*(n * log(size / self.corpus.df_of_key(key)) for key, n in counts))
        rank = document.pagerank * size
        return {
            "bm25": 1 + PAGERANK_BOOST * rank / (rank + 1),
            "cosine": 1 / (length or 1),
            **{scale: number(document.published) for scale, number in TIMES.items()},
        }


def record_of(source: Json) -> ShownPage:
    """What is shown of a stored page."""
    (copies, anchors, text), assumed = map(source["snippets"].get, ("labels", "assumed"))
    labels = Labels(dict(copies), dict.fromkeys(anchors, 1), text)
    tokens = tokenize(source["title"], source["text"], source["lang"])
    fields = _fields(tokens, labels, assumed.__contains__)
    return ShownPage(
        text=fields.texts,
        forms=fields.form_terms(),
        copies=[*labels.copies],
        keywords=_shown_keywords(source["keywords"]),
        similar=[Similar(*other) for other in source["similar"]],
        **{name: source[name] for name in ("url", "lang", "published", "authors", "section")},
    )


def offered_spellings(
    document: Document, keywords: Mapping[str, list[Json]], tokens: Tokens | None = None
) -> list[tuple[str, str]]:
    """What a page adds to the vocabulary, each with the page's language."""
    tokens, lang = tokens or _tokens(document), document.lang
    forms = {*tokens.title[1::2], *tokens.text[1::2]}
    words = [(word, lang) for form in forms for word in read_often(form, lang).spellings]
    return [*words, *offered_keywords(_shown_keywords(keywords), lang)]


def word_source(word: Word) -> Json:
    """An entry of the vocabulary as its index takes it."""
    return word._asdict() | {"completion_key": completion_key(word.plain)}


def words_alias(alias: str) -> str:
    """The alias of the vocabulary that goes with an alias of pages."""
    return f"{alias}.words"


def pages_index(size: int) -> Json:
    """Settings and mappings for a corpus of `size` pages."""
    search = {field.value: _mapping(field) for field in IndexField}
    search |= {name: {"type": "float"} for name in ("bm25", "cosine")}
    search |= {scale: {"type": "double"} for scale in TIMES} | {"addresses": _NAME}
    search["facets"] = {"properties": dict.fromkeys(FACETS, _NAME)}
    properties = {field.name: _MAPPINGS[field.type] for field in FIELDS if field.type in _MAPPINGS}
    properties |= {"site": _NAME, "keywords.phrases.term": _NAME, "search": {"properties": search}}
    return {
        "settings": _settings(size) | {"analysis": _ANALYSIS, "similarity": _SIMILARITIES},
        "mappings": {
            "dynamic": False,
            "_source": {"excludes": ["search"]},
            "properties": properties | {"meta": {"type": "object", "enabled": False}},
        },
    }


def words_index(size: int) -> Json:
    """Settings and mappings for the vocabulary of a corpus of `size` pages."""
    properties = dict.fromkeys(("plain", "langs", "completion_key"), _NAME)
    return {
        "settings": _settings(size // 10),
        "mappings": {"dynamic": False, "properties": properties | {"pages": {"type": "long"}}},
    }


def note_for(index: str, facts: IndexStatistics | None = None) -> Json:
    """The part of an index's mappings by which keywd knows it for its own."""
    # As lists, since OpenSearch keeps no order among an object's keys.
    figures = facts and [[[*map(astuple, facts.facets[name])] for name in FACETS], facts.words]
    note = {"index": index, "format": FORMAT, "analyser": fields_version(), "facts": figures}
    return {"_meta": {"keywd": note}}


def notes(server: Server, *names: str) -> dict[str, Json]:
    """The indices behind names, aliases or patterns, each with its note: empty if not keywd's."""
    found = server.call("GET", f"{','.join(names)}/_mapping?ignore_unavailable=true")
    if not all(isinstance(value, dict) and "mappings" in value for value in found.values()):
        raise server.refusal(HTTPStatus.OK, None)
    return {index: _note(index, description) for index, description in found.items()}


def facts_of(note: Json) -> IndexStatistics:
    """The figures in the note of a served index of pages."""
    facets, words = note["facts"]
    named = zip(FACETS, facets, strict=True)
    return IndexStatistics(
        {name: [FacetValue(*value) for value in own] for name, own in named}, words
    )


def _note(index: str, description: object) -> Json:
    match description:
        # A clone or a restored snapshot has the note, but another name.
        case {"mappings": {"_meta": {"keywd": {"index": name} as note}}} if name == index:
            return dict(note)
    return {}


def _fields(tokens: Tokens, labels: Labels, is_word: Callable[[str], bool]) -> PageTerms:
    return PageTerms(PageTexts.of(Positions.of([tokens], titles=True), [labels]), is_word)


def _term_lists(page: PageTerms) -> dict[IndexField, list[str]]:
    numbers = {field: page.uses(field, 0, 1)[1].tolist() for field in TOKEN_FIELDS}
    return {f: [*map([*page.terms(f)].__getitem__, own)] for f, own in numbers.items()}


def _tokens(document: Document) -> Tokens:
    return tokenize(document.title, document.text, document.lang)


def _settings(size: int) -> Json:
    # An index is refreshed once, when it is complete, and never written again.
    shards = 1 + size // PAGES_PER_SHARD
    return {"number_of_shards": shards, "auto_expand_replicas": "0-1", "refresh_interval": -1}


def _mapping(field: IndexField) -> Json:
    if field in _SETS:
        return _NAME | {"doc_values": field is IndexField.FILTERS}
    options = {"type": "text", "index_options": "positions" if field in POSITIONAL else "freqs"}
    return options | {"similarity": "count"} if field is IndexField.TERMS else options


def _shown_keywords(keywords: Mapping[str, list[Json]]) -> list[str]:
    return [keyword["term"] for keyword in keywords.get("phrases", [])[:KEYWORDS]]
