"""The terms that a back end stores of pages. Each form is read once, and the rest is arrays."""

import re
from collections import Counter
from collections.abc import Callable
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from keywd_scrapy.arrays import tallied
from keywd_scrapy.keyphrases.analysis import analyser_fingerprint
from keywd_scrapy.lang.words import HAN_RUN
from keywd_scrapy.search.forms import numbering, views_of
from keywd_scrapy.search.tables import Array, Lists, PostingLists, Uses, bounds_of, hashes_of
from keywd_scrapy.search.terms import option_key, pieces_of
from keywd_scrapy.search.texts import END, PageTexts, SectionKind

FIELDS_VERSION = 9
"""Raised whenever new code gives the same document other fields."""

_DASH = re.compile(r"[ \n]--?$")


class IndexField(StrEnum):
    """A list of terms. Their order matters only in the `POSITIONAL` fields."""

    KEYS = "keys"
    """The keys of the page's words, of its copies' and of the links to it."""
    OPTIONS = "options"
    """The words that stand after a dash, as a command's options do."""
    TEXT = "text"
    """The stems of title and text, stop words among them."""
    WORDS = "words"
    """The same words unstemmed, without stop words."""
    PARTS = "parts"
    """The stems of the words inside compounds."""
    GRAMS = "grams"
    """Runs of letters, by which near forms score."""
    TITLE = "title"
    TITLE_GRAMS = "title_grams"
    ANCHORS = "anchors"
    """The stems in links to the page."""
    TERMS = "terms"
    """The keys of the tf/df index, for the cosine."""
    FILTERS = "filters"
    """See `filters.filter_terms`."""


POSITIONAL = (IndexField.TEXT, IndexField.TITLE)

_TITLES = (SectionKind.TITLE, SectionKind.COPY_TITLE)
_PROSE = (*_TITLES, SectionKind.TEXT, SectionKind.COPY_TEXT)
TOKEN_FIELDS: dict[IndexField, tuple[str, tuple[SectionKind, ...]]] = {
    IndexField.KEYS: ("keys", tuple(SectionKind)),
    IndexField.OPTIONS: ("options", _PROSE),
    IndexField.TEXT: ("stems", _PROSE),
    IndexField.WORDS: ("words", _PROSE),
    IndexField.PARTS: ("parts", _PROSE),
    IndexField.GRAMS: ("grams", _PROSE),
    IndexField.TITLE: ("stems", _TITLES),
    IndexField.TITLE_GRAMS: ("grams", _TITLES),
    IndexField.ANCHORS: ("stems", (SectionKind.ANCHOR,)),
}
"""Which of a token's terms each field has, and of which sections."""


class FormTerms(NamedTuple):
    """What it takes to find a query's terms among the tokens of some `PageTexts`."""

    by_key: PostingLists
    """It has forms in the place of pages."""
    stems: Lists
    """Each form's stems, as `stem_numbers`."""
    is_break: Array
    """Whether each gap ends a paragraph."""


class PageTerms:
    """The terms of some pages.

    `is_word` tells whether a word stands on its own in the corpus, and so may be a compound's part.
    """

    def __init__(self, texts: PageTexts, is_word: Callable[[str], bool], workers: int = 1) -> None:
        self.texts, views = texts, views_of(texts, is_word, workers)
        self._views = {name: view.of_forms for name, view in views.items()}
        self._numbers = {name: view.numbers for name, view in views.items()}
        self._numbers["options"] = numbering()
        spaces = texts.spaces.at(np.arange(len(texts.spaces.bounds) - 1))
        self._is_break = np.array(["\n" in gap for gap in spaces])
        self._is_dash = np.array([bool(_DASH.search(gap[-3:])) for gap in spaces])
        self._is_empty = np.array([not gap for gap in spaces])
        stems = self._numbers["stems"]
        self._is_han = np.fromiter(map(bool, map(HAN_RUN.match, stems)), bool, len(stems))
        self._stems = [*stems]

    def terms(self, field: IndexField) -> dict[str, int]:
        """The terms that `uses` has numbered, in order. Fields may share them."""
        return self._numbers[TOKEN_FIELDS[field][0]]

    def uses(self, field: IndexField, start: int, stop: int) -> Uses:
        """A field's terms on some of the pages."""
        view, kinds = TOKEN_FIELDS[field]
        pages, tokens, gaps = self.tokens(kinds, start, stop)
        if field in POSITIONAL:
            breaks = np.flatnonzero(self._is_break[gaps] & (tokens != END))
            pages, tokens = np.insert(pages, breaks, pages[breaks]), np.insert(tokens, breaks, END)
        elif field is IndexField.OPTIONS:
            here = self._is_dash[gaps] & (tokens != END)
            keys = (option_key(pieces_of(form)[0]) for form in self.texts.forms.at(tokens[here]))
            return pages[here], np.fromiter(map(self._numbers[view].__getitem__, keys), np.int32)
        elif field is IndexField.ANCHORS:
            pages, tokens = pages[tokens != END], tokens[tokens != END]
        sizes, terms = self._views[view].joined(tokens)
        if view != "grams" or not self._is_han.any():
            return pages.repeat(sizes), terms
        more_pages, pairs = self._character_pairs(pages, tokens, gaps)
        return np.append(pages.repeat(sizes), more_pages), np.append(terms, pairs)

    def tokens(
        self, kinds: tuple[SectionKind, ...], start: int, stop: int
    ) -> tuple[Array, Array, Array]:
        """The page, form and gap of each token in sections of some kinds, as often as it counts."""
        texts = self.texts.of_pages(start, stop)
        sizes = np.diff(texts.sections)
        pages = np.arange(start, stop, dtype=np.int32).repeat(np.diff(texts.pages)).repeat(sizes)
        weights = texts.weights * np.isin(texts.kinds, kinds)
        at = np.arange(len(pages)).repeat(weights.repeat(sizes))
        return pages[at], texts.tokens[at], texts.gaps[at]

    def form_terms(self) -> FormTerms:
        """The terms of each form."""
        keys, stems = self._views["keys"], self._views["stems"]
        size = len(keys.bounds) - 1
        uses = np.arange(size).repeat(np.diff(keys.bounds)), keys.items
        by_key = PostingLists.of([uses], self._numbers["keys"], size)._replace(values=np.zeros(0))
        return FormTerms(
            by_key, stems._replace(items=stem_numbers(self._stems)[stems.items]), self._is_break
        )

    def spellings(self, forms: Array, pages: Array) -> Counter[tuple[str, str]]:
        """What some forms, each on so many pages, add to the vocabulary of each language."""
        spellings, langs = [*self._numbers["spellings"]], self.texts.langs.at(forms)
        sizes, numbers = self._views["spellings"].joined(forms)
        found: Counter[tuple[str, str]] = Counter()
        for lang in set(langs):
            weights = (pages * np.fromiter(map(lang.__eq__, langs), bool)).repeat(sizes)
            sums = np.bincount(numbers, weights).astype(int)
            used = np.flatnonzero(sums)
            own = [(spellings[number], lang) for number in used.tolist()]
            dict.update(found, zip(own, sums[used].tolist(), strict=True))
        return found

    def _character_pairs(self, pages: Array, tokens: Array, gaps: Array) -> Uses:
        """Chinese characters that stand side by side, which do not depend on where words end."""
        sizes, stems = self._views["stems"].joined(tokens)
        is_han, is_joined = self._is_han[stems], np.ones(len(stems) + 1, bool)
        is_joined[bounds_of(sizes)[:-1]] = self._is_empty[gaps]
        at = np.flatnonzero(is_han[:-1] & is_han[1:] & is_joined[1:-1])
        codes = stems[at].astype(np.int64) * len(self._stems) + stems[at + 1]
        used, _ = tallied(codes)
        pairs = (divmod(code, len(self._stems)) for code in used.tolist())
        grams = (self._stems[first] + self._stems[second] for first, second in pairs)
        numbers = np.fromiter(map(self._numbers["grams"].__getitem__, grams), np.int32)
        return pages.repeat(sizes)[at], numbers[used.searchsorted(codes)]


def stem_numbers(stems: list[str] | tuple[str, ...]) -> Array:
    """Short hashes, which tell the stems of one page apart."""
    return hashes_of(stems).astype(np.uint32)


def fields_version() -> str:
    """Changes whenever the same pages would get other terms."""
    return f"{FIELDS_VERSION} {analyser_fingerprint()}"
