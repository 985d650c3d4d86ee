"""Builds the index of a corpus from its stored tokens."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import count, pairwise
from typing import Any

import numpy as np
import orjson

from keywd_scrapy.corpus.arrays import sorting_order
from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.corpus.filters import TIMES, Row
from keywd_scrapy.corpus.positions import Positions
from keywd_scrapy.corpus.selection import annotated_rows
from keywd_scrapy.extractors.phrases import Phrases
from keywd_scrapy.questions.similar import Counts, Vectors
from keywd_scrapy.search.answer import FACETS
from keywd_scrapy.search.backend import KEYWORDS, SIMILAR
from keywd_scrapy.search.fields import POSITIONAL, TOKEN_FIELDS, Fields, IndexField
from keywd_scrapy.search.filters import facet_entries, facet_values, filter_terms
from keywd_scrapy.search.labels import Labels, labels_of
from keywd_scrapy.search.local.arrays import FULL, IndexArrays, Pages, Places, Words, saturation
from keywd_scrapy.search.tables import Array, Lists, Postings, Strings, bounds_of, narrow
from keywd_scrapy.search.terms import is_word_in
from keywd_scrapy.search.texts import Section, Texts
from keywd_scrapy.search.vocabulary import completion_key, offered_keywords, vocabulary

BLOCK = 300_000
"""About how many tokens are inverted at once, and how many postings are weighed."""

_SHOWN = ("url", "title", "lang", "published", "authors", "section", "duplicates")


def build(corpus: Corpus) -> IndexArrays:
    """The index of a corpus that has pages."""
    rows = [row for _, row in sorted(annotated_rows(corpus).items())]
    labels = [*map(labels_of(corpus).__getitem__, (row["url"] for row in rows))]
    pages, terms, keywords = _pages(corpus, rows, labels)
    digests = [row["text_digest"] for row in rows]
    texts = Texts.of(Positions(corpus.vocabulary, digests, titles=True), labels)
    inverter = _Inverter(Fields(texts, is_word_in(corpus)))
    fields, places = inverter.fields()
    fields |= {IndexField.TERMS: terms, IndexField.FILTERS: _inverted(map(filter_terms, rows))}
    spellings = inverter.spellings()
    spellings.update(keywords)
    forms = inverter.source.form_terms(), inverter.pages_of_forms()
    del inverter
    return IndexArrays(texts, *forms, fields, places, _words(spellings), pages, _facets(rows))


class _Inverter:
    """Inverts the fields of some pages, a block of them at a time."""

    def __init__(self, source: Fields) -> None:
        self.source, texts = source, source.texts
        self._size = len(texts.pages) - 1
        cuts = texts.sections[texts.pages].searchsorted(range(0, len(texts.tokens), BLOCK))
        self._blocks = [*pairwise(sorted({*cuts.tolist(), self._size}))]

    def fields(self) -> tuple[dict[str, Postings], dict[str, Places]]:
        """The postings of the fields that rank, and the places of the positional ones."""
        fields: dict[str, Postings] = {}
        places: dict[str, Places] = {}
        for field in TOKEN_FIELDS.keys() - {IndexField.KEYS}:
            blocks: Iterable[tuple[Array, Array]] = (
                self.source.uses(field, *b) for b in self._blocks
            )
            blocks = [*blocks] if field in POSITIONAL else blocks
            counted = Postings.of(blocks, terms := self.source.terms(field), self._size)
            fields[field] = self._weighed(counted)
            if field in POSITIONAL:
                pages, numbers = map(np.concatenate, zip(*blocks, strict=True))
                stream = counted.find(terms).astype(np.int32)[numbers]
                by_term = Lists(
                    bounds_of(np.bincount(stream)), sorting_order(stream).astype(np.int32)
                )
                places[field] = Places(by_term, bounds_of(np.bincount(pages)))
        return fields, places

    def pages_of_forms(self) -> Lists:
        """The pages that have each form, in any section."""
        found = self._by_form(tuple(Section))
        sizes = np.zeros(len(self.source.texts.forms.bounds), np.int64)
        sizes[found.hashes] = np.diff(found.pages.bounds)
        return Lists(bounds_of(sizes), found.pages.items)

    def spellings(self) -> Counter[tuple[str, str]]:
        """What the titles and texts add to the vocabulary."""
        found = self._by_form((Section.TITLE, Section.TEXT))
        return self.source.spellings(found.hashes, np.diff(found.pages.bounds))

    def _by_form(self, kinds: tuple[Section, ...]) -> Postings:
        blocks = (self.source.tokens(kinds, *block)[:2] for block in self._blocks)
        return Postings.of(blocks, None, self._size)

    def _weighed(self, counted: Postings) -> Postings:
        pages, counts, lengths = counted.pages.items, counted.values, np.zeros(self._size)
        blocks = [slice(start, start + BLOCK) for start in range(0, len(pages), BLOCK)]
        for here in blocks:
            lengths += np.bincount(pages[here], counts[here], self._size)
        values = np.empty(len(pages), np.uint8)
        for here in blocks:
            exact = saturation(counts[here].astype(float), lengths[pages[here]], lengths.mean())
            values[here] = (exact * FULL).round().clip(min=1)
        return counted._replace(values=values)


def _pages(
    corpus: Corpus, rows: list[Row], labels: list[Labels]
) -> tuple[Pages, Postings, Counter[tuple[str, str]]]:
    """The pages' values, the postings of their terms, and the spellings of their keywords."""
    details: list[dict[str, Any]] = []
    spellings: Counter[tuple[str, str]] = Counter()

    def counts() -> Iterator[Mapping[str, int]]:
        for row, own in zip(rows, labels, strict=True):
            document = corpus[row["url"]]
            keywords = [keyword.term for keyword in Phrases().extract(document, corpus, KEYWORDS)]
            spellings.update(offered_keywords(keywords, row["lang"]))
            shown = {name: row[name] for name in _SHOWN}
            details.append(shown | {"keywords": keywords, "copies": [*own.copies]})
            yield document.analysis.counts

    counted, terms = _numbered(counts())
    vectors = Vectors(counted)
    similar, cosines = np.zeros((len(rows), SIMILAR), np.int32), np.zeros((len(rows), SIMILAR))
    for page in range(len(rows)):
        for slot, (other, cosine) in enumerate(vectors.nearest(page, SIMILAR)):
            similar[page, slot], cosines[page, slot] = other, cosine
    pages = Pages(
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
    return pages, _postings(counted, terms), spellings


def _numbered(pages: Iterable[Mapping[str, int]]) -> tuple[Counts, list[str]]:
    """The counts, and their terms from A to Z."""
    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    sizes, terms, counts = [], array("i"), array("i")
    for page in pages:
        sizes.append(len(page))
        terms.fromlist([*map(numbers.__getitem__, page)])
        counts.fromlist([*page.values()])
    ordered = sorted(numbers)
    ranks = np.argsort(np.fromiter(map(numbers.__getitem__, ordered), np.intp))
    owners = np.arange(len(sizes)).repeat(sizes)
    return Counts(len(sizes), owners, ranks[np.asarray(terms)], np.array(counts, np.intp)), ordered


def _postings(counted: Counts, terms: list[str]) -> Postings:
    uses = counted.owners.repeat(counted.counts), counted.terms.repeat(counted.counts)
    return Postings.of([uses], terms, counted.documents)


def _inverted(pages: Iterable[list[str]]) -> Postings:
    return _postings(*_numbered(dict.fromkeys(terms, 1) for terms in pages))


def _words(spellings: Mapping[tuple[str, str], int]) -> Words:
    plains, texts, pages, langs = [*zip(*vocabulary(spellings), strict=True)] or [()] * 4
    numbers = np.arange(len(plains))
    keys = completion_key("\n".join(plains)).split("\n")
    return Words(
        Strings.of(texts),
        Strings.of([*map(" ".join, langs)]),
        narrow(np.array(pages, int)),
        Postings.of([(numbers, numbers)], plains, len(plains)),
        narrow(np.array(sorted(range(len(plains)), key=keys.__getitem__), int)),
    )


def _facets(rows: list[Row]) -> str:
    entries = [*map(facet_entries, rows)]
    pages = {name: Counter(own[name] for own in entries if name in own) for name in FACETS}
    return orjson.dumps({name: facet_values(name, pages[name]) for name in FACETS}).decode()
