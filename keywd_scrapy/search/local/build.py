"""Builds the index of a corpus from its stored tokens."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import chain, pairwise

import numpy as np
import orjson

from keywd_scrapy.arrays import ranges
from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.corpus.filters import TIMES, Row
from keywd_scrapy.corpus.positions import Positions
from keywd_scrapy.corpus.selection import annotated_rows
from keywd_scrapy.extractors.phrases import best
from keywd_scrapy.keyphrases.shortlist import unpack
from keywd_scrapy.questions.similar import Counts, Vectors
from keywd_scrapy.search.answer import FACETS
from keywd_scrapy.search.backend import KEYWORDS, SIMILAR
from keywd_scrapy.search.fields import POSITIONAL, TOKEN_FIELDS, IndexField, PageTerms
from keywd_scrapy.search.filters import facet_entries, facet_values, filter_terms
from keywd_scrapy.search.forms import numbering
from keywd_scrapy.search.labels import Labels, labels_of
from keywd_scrapy.search.local.layout import (
    FULL,
    IndexArrays,
    PageColumns,
    Places,
    WordColumns,
    saturation,
)
from keywd_scrapy.search.tables import Array, Lists, PostingLists, Strings, Uses, bounds_of, narrow
from keywd_scrapy.search.terms import is_word_in
from keywd_scrapy.search.texts import PageTexts, SectionKind
from keywd_scrapy.search.vocabulary import completion_key, offered_keywords, vocabulary

BLOCK = 300_000
"""About how many tokens are inverted at once, and how many postings are weighed."""

_SHOWN = ("url", "title", "lang", "published", "authors", "section", "duplicates")


def build(corpus: Corpus, workers: int) -> IndexArrays:
    """The index of a corpus that has pages."""
    rows = [row for _, row in sorted(annotated_rows(corpus).items())]
    labels = [*map(labels_of(corpus).__getitem__, (row["url"] for row in rows))]
    keywords, counted = _keywords(corpus), _term_counts(corpus)
    pages, terms = _pages(rows, labels, keywords, Vectors(counted[0])), _postings(*counted)
    del counted
    digests = [row["text_digest"] for row in rows]
    texts = PageTexts.of(Positions(corpus.vocabulary, digests, titles=True), labels)
    inverter = _Inverter(PageTerms(texts, is_word_in(corpus), workers))
    fields, places = inverter.fields()
    fields |= {IndexField.TERMS: terms, IndexField.FILTERS: _inverted([*map(filter_terms, rows)])}
    spellings = inverter.spellings()
    spellings.update(
        one for row in rows for one in offered_keywords(keywords[row["url"]], row["lang"])
    )
    forms = inverter.source.form_terms(), inverter.pages_of_forms()
    del inverter
    return IndexArrays(texts, *forms, fields, places, _words(spellings), pages, _facets(rows))


class _Inverter:
    """Inverts the fields of some pages, a block of them at a time."""

    def __init__(self, source: PageTerms) -> None:
        self.source, texts = source, source.texts
        self._size = len(texts.pages) - 1
        cuts = texts.sections[texts.pages].searchsorted(range(0, len(texts.tokens), BLOCK))
        self._blocks = [*pairwise(sorted({*cuts.tolist(), self._size}))]

    def fields(self) -> tuple[dict[str, PostingLists], dict[str, Places]]:
        """The postings of the fields that rank, and the places of the positional ones."""
        fields: dict[str, PostingLists] = {}
        places: dict[str, Places] = {}
        for field in TOKEN_FIELDS.keys() - {IndexField.KEYS}:
            counted = PostingLists.of(self._uses(field), self.source.terms(field), self._size)
            fields[field], lengths = self._weighed(counted)
            if field in POSITIONAL:
                places[field] = self._places(field, bounds_of(lengths))
        return fields, places

    def pages_of_forms(self) -> Lists:
        """The pages that have each form, in any section."""
        found = self._by_form(tuple(SectionKind))
        sizes = np.zeros(len(self.source.texts.forms.bounds), np.int64)
        sizes[found.hashes] = np.diff(found.pages.bounds)
        return Lists(bounds_of(sizes), found.pages.items)

    def spellings(self) -> Counter[tuple[str, str]]:
        """What the titles and texts add to the vocabulary."""
        found = self._by_form((SectionKind.TITLE, SectionKind.TEXT))
        return self.source.spellings(found.hashes, np.diff(found.pages.bounds))

    def _uses(self, field: IndexField) -> Iterator[Uses]:
        return (self.source.uses(field, *block) for block in self._blocks)

    def _places(self, field: IndexField, pages: Array) -> Places:
        blocks = zip(self._blocks, self._uses(field), strict=True)
        uses = ((np.arange(pages[a], pages[b]), terms) for (a, b), (_, terms) in blocks)
        bounds, places = PostingLists.of(uses, self.source.terms(field), int(pages[-1])).pages
        return Places(Lists(bounds, places.astype(pages.dtype)), pages)

    def _by_form(self, kinds: tuple[SectionKind, ...]) -> PostingLists:
        blocks = (self.source.tokens(kinds, *block)[:2] for block in self._blocks)
        return PostingLists.of(blocks, None, self._size)

    def _weighed(self, counted: PostingLists) -> tuple[PostingLists, Array]:
        """The postings with saturations for counts, and the field's length on each page."""
        pages, counts, lengths = counted.pages.items, counted.values, np.zeros(self._size)
        blocks = [slice(start, start + BLOCK) for start in range(0, len(pages), BLOCK)]
        for here in blocks:
            lengths += np.bincount(pages[here], counts[here], self._size)
        values = np.empty(len(pages), np.uint8)
        for here in blocks:
            exact = saturation(counts[here].astype(float), lengths[pages[here]], lengths.mean())
            values[here] = (exact * FULL).round().clip(min=1)
        return counted._replace(values=values), lengths.astype(int)


def _keywords(corpus: Corpus) -> dict[str, list[str]]:
    pages = zip(corpus.column("lang").items(), map(unpack, corpus.candidates()), strict=True)
    found = ((url, best(shortlist, lang, corpus, KEYWORDS)) for (url, lang), shortlist in pages)
    return {url: [keyword.term for keyword in own] for url, own in found}


def _term_counts(corpus: Corpus) -> tuple[Counts, list[str]]:
    """The counts by page, and their terms from A to Z."""
    starts, terms, counts, keys = corpus.term_matrix()
    order = np.array(sorted(range(len(corpus)), key=corpus.urls.__getitem__))
    sizes = np.diff(starts)[order]
    cells, owners = ranges(starts[order], sizes), np.arange(len(order)).repeat(sizes)
    ranks = np.argsort(sorted(range(len(keys)), key=keys.__getitem__))
    return Counts(len(order), owners, ranks[terms[cells]], counts[cells].astype(np.intp)), sorted(
        keys
    )


def _pages(
    rows: list[Row], labels: list[Labels], keywords: Mapping[str, list[str]], vectors: Vectors
) -> PageColumns:
    details = (
        {name: row[name] for name in _SHOWN}
        | {"keywords": keywords[row["url"]], "copies": [*own.copies]}
        for row, own in zip(rows, labels, strict=True)
    )
    similar, cosines = np.zeros((len(rows), SIMILAR), np.int32), np.zeros((len(rows), SIMILAR))
    for page in range(len(rows)):
        for slot, (other, cosine) in enumerate(vectors.nearest(page, SIMILAR)):
            similar[page, slot], cosines[page, slot] = other, cosine
    return PageColumns(
        Strings.of([orjson.dumps(own).decode() for own in details]),
        Strings.of([row["lang"] for row in rows]),
        np.array([row["pagerank"] for row in rows], float),
        {
            scale: np.array([at(row["published"]) for row in rows], float)
            for scale, at in TIMES.items()
        },
        vectors.lengths,
        similar.ravel(),
        cosines.ravel(),
    )


def _postings(counted: Counts, terms: list[str]) -> PostingLists:
    blocks = (slice(start, start + BLOCK) for start in range(0, len(counted.terms) + 1, BLOCK))
    columns = ((counted.owners[at], counted.terms[at], counted.counts[at]) for at in blocks)
    uses = ((pages.repeat(counts), own.repeat(counts)) for pages, own, counts in columns)
    return PostingLists.of(uses, terms, counted.documents)


def _inverted(pages: list[list[str]]) -> PostingLists:
    numbers = numbering()
    terms = np.fromiter(map(numbers.__getitem__, chain(*pages)), np.int32)
    owners = np.arange(len(pages)).repeat([*map(len, pages)])
    return PostingLists.of([(owners, terms)], numbers, len(pages))


def _words(spellings: Mapping[tuple[str, str], int]) -> WordColumns:
    plains, texts, pages, langs = [*zip(*vocabulary(spellings), strict=True)] or [()] * 4
    numbers = np.arange(len(plains))
    keys = completion_key("\n".join(plains)).split("\n")
    return WordColumns(
        Strings.of(texts),
        Strings.of([*map(" ".join, langs)]),
        narrow(np.array(pages, int)),
        PostingLists.of([(numbers, numbers)], plains, len(plains)),
        narrow(np.array(sorted(range(len(plains)), key=keys.__getitem__), int)),
    )


def _facets(rows: list[Row]) -> str:
    entries = [*map(facet_entries, rows)]
    pages = {name: Counter(own[name] for own in entries if name in own) for name in FACETS}
    return orjson.dumps({name: facet_values(name, pages[name]) for name in FACETS}).decode()
