"""The passage of a page that shows best why it was found, and the query's words in it."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from keywd_scrapy.search.analyser import AnalysedQuery
from keywd_scrapy.search.answer import Span
from keywd_scrapy.search.fields import FormTerms, stem_numbers
from keywd_scrapy.search.tables import Array, bounds_of
from keywd_scrapy.search.terms import exact_key, piece_spans, word_keys
from keywd_scrapy.search.texts import PageTexts, SectionKind

SNIPPET_LENGTH = 240
MAX_TRIES = 200
"""How many places of a section are tried as the focus of its snippet."""
_LEAD = 60
_REACH = SNIPPET_LENGTH - _LEAD - 20
"""How far after the focus a word may begin, and still be shown whole."""
_TEXTS = (SectionKind.TEXT, SectionKind.COPY_TEXT)
_START = itemgetter(0)
_AS_TYPED = 1 << 62
_TERM_BITS = 62
"""A match has a bit for each term of the query that it is. Later terms share theirs."""


class Marked(NamedTuple):
    """A text, and the start and end of each word in it that the query asks for."""

    text: str
    marks: list[Span]
    terms: int = 0
    """How many different words and phrases of the query those are."""


class _Match(NamedTuple):
    """Some tokens of a page. A phrase has the number of its first and last piece in theirs."""

    start: int
    """Where the first token begins, in characters."""
    first: int
    last: int
    terms: int
    pieces: Span | None = None


class Marker:
    """Finds the terms of one query on any number of pages."""

    def __init__(self, query: AnalysedQuery) -> None:
        every = [own for term in query.terms for own in (term, *term.words)]
        terms = [(1 << n % _TERM_BITS, term) for n, term in enumerate(every)]
        self.keys = {key: bit for bit, term in terms for key in term.keys}
        """The bit of the term that each key belongs to."""
        self.phrases = [
            (bit, stem_numbers(stems).tolist(), langs)
            for bit, term in terms
            for stems, langs in (term.stems or {}).items()
        ]
        self._typed = {exact_key(token) for token in query.tokens}
        self._tables: dict[int, tuple[FormTerms, Array]] = {}

    def terms_of(self, forms: FormTerms) -> Array:
        """For each form, the bits of the terms that it is."""
        if id(forms) not in self._tables:
            bits = np.zeros(len(forms.stems.bounds), np.int64)
            lists = forms.by_key.lists(self.keys)
            for bit, (own, _) in zip(self.keys.values(), lists, strict=True):
                bits[own] |= bit
            typed = forms.by_key.with_any(self._typed)
            bits[typed[bits[typed] > 0]] |= _AS_TYPED
            self._tables[id(forms)] = forms, bits
        return self._tables[id(forms)][1]


class MarkedPage:
    """The terms of a query on one page."""

    def __init__(self, marker: Marker, page: PageTexts, forms: FormTerms, lang: str) -> None:
        self._keys, self._page, self._lang = marker.keys, page, lang
        self._sections, self._kinds = page.sections.tolist(), page.kinds.tolist()
        lengths = page.forms.lengths(page.tokens)
        ends = (lengths + page.spaces.lengths(page.gaps)).cumsum()
        # Single numbers are read several times as fast from these.
        self._starts, self._ends = (starts := ends - lengths).data, ends.data
        bits = marker.terms_of(forms).take(page.tokens)
        at = bits.nonzero()[0]
        columns = starts[at].tolist(), at.tolist(), at.tolist(), bits[at].tolist()
        self._matches = [*map(_Match, *columns)]
        if phrases := [(bit, stems) for bit, stems, langs in marker.phrases if lang in langs]:
            self._matches += self._phrases(phrases, forms)
            self._matches.sort(key=_START)
        self._places = [*map(_START, self._matches)]

    def title(self) -> Marked:
        """The page's title."""
        return self._marked(*self._span(SectionKind.TITLE))

    def labels(self, kind: SectionKind) -> Iterator[Marked]:
        """Its sections of one kind."""
        return (self._marked(*self._span(n)) for n, own in enumerate(self._kinds) if own == kind)

    def snippet(self) -> Marked:
        """An early passage with many different terms of the query, or else the text's start."""
        texts = (n for n, kind in enumerate(self._kinds) if kind in _TEXTS)
        found = [(*self._focus(*span), span) for span in map(self._span, texts)]
        _, focus, (low, high) = max(found, key=_START)
        begin = max(low, min(focus - _LEAD, high - SNIPPET_LENGTH) - 1)
        near = self._marked(begin, min(high, focus + SNIPPET_LENGTH + 1))
        start, end = _passage(near.text, focus - begin, begin > low)
        lead = "… " * (start > 0 and near.text[start - 1] != "\n")
        text = lead + near.text[start:end].replace("\n", " ") + " …" * (begin + end < high)
        shift = len(lead) - start
        inside = ((max(a, start), min(b, end)) for a, b in near.marks if a < end and b > start)
        return Marked(text, [(a + shift, b + shift) for a, b in inside], near.terms)

    def _span(self, section: int) -> Span:
        first, stop = self._sections[section : section + 2]
        return self._ends[first - 1] if first else 0, self._ends[stop - 1]

    def _between(self, start: int, end: int) -> list[_Match]:
        return self._matches[bisect_left(self._places, start) : bisect_left(self._places, end)]

    def _focus(self, low: int, high: int) -> tuple[int, int]:
        """The worth and place of the first match in a span that has the most terms after it."""
        best, matches = (0, low), self._between(low, high)
        common = {match.terms: match for match in reversed(matches)}
        for match in sorted({*matches[:MAX_TRIES], *common.values()}, key=_START):
            words = phrases = 0
            for other in self._between(match.start, min(high, match.start + _REACH)):
                words |= other.terms
                phrases |= other.terms if other.pieces else 0
            # The word as typed is worth half a term, and a phrase two.
            worth = 2 * (words.bit_count() + phrases.bit_count()) - (words >= _AS_TYPED)
            if worth > best[0]:
                best = worth, match.start
        return best

    def _phrases(self, phrases: list[tuple[int, list[int]]], forms: FormTerms) -> Iterator[_Match]:
        sizes, stems = forms.stems.joined(self._page.tokens)
        firsts, owners = bounds_of(sizes), np.arange(len(sizes)).repeat(sizes)
        paragraphs = forms.is_break.take(self._page.gaps).cumsum()
        for bit, row in phrases:
            at = (stems == row[0]).nonzero()[0]
            for step in range(1, len(row) if len(at) else 0):
                at = at[stems.take(at + step, mode="clip") == row[step]]
            for start in at.tolist():
                first, last = int(owners[start]), int(owners[end := start + len(row) - 1])
                if paragraphs[first] == paragraphs[last]:
                    pieces = start - int(firsts[first]), end - int(firsts[last])
                    yield _Match(self._starts[first], first, last, bit, pieces)

    def _marked(self, start: int, end: int) -> Marked:
        """A stretch of the page's characters."""
        first, last = bisect_left(self._ends, start), bisect_left(self._ends, end)
        origin = self._ends[first - 1] if first else 0
        text, terms, spans = self._page.spelled(first, last + 1), 0, []
        for match in self._between(start, end):
            terms |= match.terms
            spans += self._spans(match, text, origin)
        marks = _merged((a - start, min(b, end) - start) for a, b in sorted(spans) if a < end)
        return Marked(text[start - origin : end - origin], marks, (terms & ~_AS_TYPED).bit_count())

    def _spans(self, match: _Match, text: str, origin: int) -> list[Span]:
        """A phrase from piece to piece; of a token the pieces that are asked for, or else all."""
        at, token = match.start, text[match.start - origin : self._ends[match.first] - origin]
        if match.pieces:
            (last,) = self._page.forms.at([self._page.tokens[match.last]])
            end = self._starts[match.last] + piece_spans(last)[match.pieces[1]][1]
            return [(at + piece_spans(token)[match.pieces[0]][0], end)]
        pieces = [] if token.isalpha() else piece_spans(token)
        own = [(at + a, at + b) for a, b in pieces if self._is_asked(token[a:b])]
        return own if 0 < len(own) < len(pieces) else [(at, at + len(token))]

    def _is_asked(self, word: str) -> bool:
        return any(key in self._keys for key in (exact_key(word), *word_keys(word, self._lang)))


def _passage(text: str, focus: int, is_cut: bool) -> Span:
    """A span around a place, from the start of its paragraph or a word to the end of a word."""
    start = 0
    if is_cut:
        start = (text.rfind("\n", 0, focus) + 1) or (text.find(" ", 0, focus) + 1) or 1
    end = start + SNIPPET_LENGTH
    if end >= len(text):
        return start, len(text)
    space = text.rfind(" ", end - 30, end + 1)
    return start, space if space > focus else end


def _merged(spans: Iterable[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in spans:
        if merged and start <= merged[-1][1]:
            first, last = merged.pop()
            start, end = first, max(end, last)
        merged.append((start, end))
    return merged
