"""The passage of a page that shows best why it was found, and the query's words in it."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import accumulate, chain, islice
from typing import NamedTuple

from keywd_scrapy.lang.tokens import Segments
from keywd_scrapy.search.analyser import AnalysedQuery
from keywd_scrapy.search.answer import Span
from keywd_scrapy.search.page_text import SEPARATOR, Lookup, PageText, stem_key
from keywd_scrapy.search.terms import exact_key, piece_spans, terms_of, word_keys

SNIPPET_LENGTH = 240
MAX_TRIES = 1000
"""How many places of a phrase's longest word are looked at, on one page."""
_LEAD = 60
_PLACES = 2
_FOCUS_TERMS = 5
_REACH = 3 * SNIPPET_LENGTH + _LEAD
"""How far a passage may reach in a text with separators."""
_ROOM = 45
"""How many characters a neighbour in a phrase may take, with the gap before it."""


class Marked(NamedTuple):
    """A text, and the start and end of each word in it that the query asks for."""

    text: str
    marks: list[Span]
    terms: int = 0
    """How many different words and phrases of the query those are."""


class Marker:
    """Finds the terms of one query on any number of pages."""

    def __init__(self, query: AnalysedQuery) -> None:
        terms = query.terms
        self.keys = {key: n for n, term in enumerate(terms) for key in term.keys}
        """Which of the terms each key belongs to."""
        self.phrases = [way for term in terms for way in (term.stems or {}).items()]
        anchors = (_anchor(stems) for stems, _ in self.phrases)
        self.lookup = Lookup({*self.keys, *anchors})


class MarkedPage:
    """The terms of a query on one page."""

    def __init__(self, marker: Marker, text: PageText, lang: str) -> None:
        self._keys, self._lang = marker.keys, lang
        self._title, self._text, *self._labels = text.sections()
        self._terms_of: defaultdict[str, set[int]] = defaultdict(set)
        self._anchors: defaultdict[str, list[str]] = defaultdict(list)
        for key, token in text.tokens_with(marker.lookup):
            if key in marker.keys:
                self._terms_of[token].add(marker.keys[key])
            else:
                self._anchors[key].append(token)
        own = (stems for stems, langs in marker.phrases if lang in langs)
        self._phrases = [stems for stems in own if _anchor(stems) in self._anchors]

    def title(self) -> Marked:
        """The page's title."""
        return self._marked(self._title.split(SEPARATOR))

    def labels(self) -> Iterator[Marked]:
        """The titles of its copies, and then the texts of links to it."""
        return (self._marked(label.split(SEPARATOR)) for label in self._labels)

    def snippet(self) -> Marked:
        """An early passage with many different terms of the query, or else the text's start."""
        focus = self._focus()
        low, high = max(0, focus - _REACH), focus + _REACH
        segments = self._segments(low, high)
        text = "".join(segments)
        start, end = _passage(text, focus - low - self._text.count(SEPARATOR, low, focus))
        lead = "… " * (text[start - 1] != "\n" if start else low > 0)
        tail = " …" * (end < len(text) or high < len(self._text))
        passage = self._marked(_between(segments, start, end))
        marks = [(a + len(lead), b + len(lead)) for a, b in passage.marks]
        return Marked(lead + passage.text.replace("\n", " ") + tail, marks, passage.terms)

    def _focus(self) -> int:
        """Of the first places of phrases and of the longest words, that with most terms around."""
        needles = {_needle(token): min(terms) for token, terms in self._terms_of.items()}
        phrases = {
            place: number
            for number, stems in enumerate(self._phrases)
            for place in islice(self._phrase_places(stems), _PLACES)
        }

        def richness(place: int) -> int:
            low, high = max(0, place - _LEAD), place + SNIPPET_LENGTH - _LEAD
            window = self._text[low:high]
            terms = {term for needle, term in needles.items() if needle in window}
            return len(terms) + 2 * len({n for at, n in phrases.items() if low <= at < high})

        return max(sorted(chain(phrases, self._word_places(needles))), key=richness, default=0)

    def _word_places(self, needles: dict[str, int]) -> Iterator[int]:
        """The first places of the terms with the longest tokens. `needles` gives each its term."""
        places: dict[int, list[int]] = {}
        for needle in sorted(needles, key=lambda needle: (-len(needle), needle)):
            is_wanted = len(places) < _FOCUS_TERMS or needles[needle] in places
            if is_wanted and (found := [*islice(self._places(needle), _PLACES)]):
                places.setdefault(needles[needle], []).extend(found)
        return chain.from_iterable(sorted(own)[:_PLACES] for own in places.values())

    def _places(self, needle: str) -> Iterator[int]:
        place = -1
        while (place := self._text.find(needle, place + 1)) >= 0:
            yield place + 1

    def _phrase_places(self, stems: tuple[str, ...]) -> Iterator[int]:
        """First where one token is the whole phrase, as most Chinese words are."""
        tokens = self._anchors[_anchor(stems)]
        whole = [token for token in tokens if terms_of(token, self._lang).stems == stems]
        if found := [at for token in whole for at in islice(self._places(_needle(token)), _PLACES)]:
            return iter(found)
        places = (place for token in tokens for place in self._places(_needle(token)))
        return (place for place in islice(places, MAX_TRIES) if self._is_phrase_at(place, stems))

    def _is_phrase_at(self, place: int, stems: tuple[str, ...]) -> bool:
        """Whether the phrase runs through the token at a place."""
        room, count = _ROOM * len(stems), 2 * len(stems) - 1
        before = self._text[max(0, place - room) : place - 1].split(SEPARATOR)[-count:]
        after = self._text[place : place + room].split(SEPARATOR)[:count]
        segments = [""] * (1 - len(before) % 2) + before + after
        return any(self._phrase_spans(segments, [stems]))

    def _segments(self, low: int, high: int) -> Segments:
        """A stretch of the text. The tokens at its ends may be cut."""
        starts_in_token = self._text.count(SEPARATOR, 0, low) % 2
        return [""] * starts_in_token + self._text[low:high].split(SEPARATOR)

    def _marked(self, segments: Segments) -> Marked:
        spans = [*self._phrase_spans(segments, self._phrases)] if self._phrases else []
        found = self._terms_of.keys() & segments
        terms = len(spans) + len(set().union(*map(self._terms_of.__getitem__, found)))
        if found:
            spans += [
                (offset + start, offset + end)
                for token, offset in _tokens(segments)
                if token in found
                for start, end in self._word_spans(token)
            ]
        return Marked("".join(segments), _merged(sorted(spans)), terms)

    def _word_spans(self, token: str) -> list[Span]:
        """The pieces of a token that are words of the query, or else all of it."""
        own = []
        for start, end in [] if token.isalpha() else piece_spans(token):
            keys = (exact_key(token[start:end]), *word_keys(token[start:end], self._lang))
            own += [(start, end)] * any(key in self._keys for key in keys)
        is_whole = len(own) in (0, len(piece_spans(token)))
        return [(0, len(token))] if is_whole else own

    def _phrase_spans(self, segments: Segments, phrases: list[tuple[str, ...]]) -> Iterator[Span]:
        tokens: list[tuple[str, int]] = []
        for stems in phrases:
            anchors = set(self._anchors[_anchor(stems)]).intersection(segments)
            tokens = tokens or ([*_tokens(segments)] if anchors else [])
            for number in [n for n, (token, _) in enumerate(tokens) if token in anchors]:
                near = tokens[max(0, number - len(stems) + 1) : number + len(stems)]
                for start, end in _runs(stems, near, self._lang):
                    if "\n" not in "".join(segments)[start:end]:
                        yield start, end


def _anchor(stems: tuple[str, ...]) -> str:
    """The key of the stem that a phrase is looked for by."""
    return stem_key(max(stems, key=len))


def _needle(token: str) -> str:
    return f"{SEPARATOR}{token}{SEPARATOR}"


def _between(segments: Segments, start: int, end: int) -> Segments:
    """The segments of a span of their text."""
    ends = [*accumulate(map(len, segments))]
    first, last = bisect_right(ends, start), bisect_left(ends, end)
    if not (inside := segments[first : last + 1]):
        return [""]
    inside[-1] = inside[-1][: len(inside[-1]) - (ends[last] - end)]
    inside[0] = inside[0][start - (ends[first - 1] if first else 0) :]
    return [""] * (first % 2) + inside


def _tokens(segments: Segments) -> Iterator[tuple[str, int]]:
    """Each token with its offset in the text."""
    return zip(segments[1::2], islice(accumulate(map(len, segments)), 0, None, 2), strict=False)


def _runs(stems: tuple[str, ...], tokens: list[tuple[str, int]], lang: str) -> Iterator[Span]:
    """Where the stems stand in a row among some tokens."""
    found = tuple(stem for token, _ in tokens for stem in terms_of(token, lang).stems)
    for first in range(len(found) - len(stems) + 1):
        if found[first : first + len(stems)] == stems:
            spans = [(at + a, at + b) for token, at in tokens for a, b in piece_spans(token)]
            yield spans[first][0], spans[first + len(stems) - 1][1]


def _passage(text: str, focus: int) -> Span:
    """A span around a place, from the start of its paragraph or a word to the end of a word."""
    start = max(0, min(focus - _LEAD, len(text) - SNIPPET_LENGTH))
    if start:
        start = (text.rfind("\n", start, focus) + 1) or (text.find(" ", start, focus) + 1) or start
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
