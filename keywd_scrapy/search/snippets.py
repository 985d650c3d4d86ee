"""The passage of a page that shows best why it was found.

Tokenizing ten long pages would take longer than the search. So a regular expression finds the
places where a word may stand, and only those are stemmed.
"""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from keywd_scrapy.search.answer import Span
from keywd_scrapy.search.reading import Reading, Sought
from keywd_scrapy.search.terms import plain, terms_of
from keywd_scrapy.text.language import MAX_WORD_LENGTH
from keywd_scrapy.text.words import HAN, HAN_RUN

SNIPPET_LENGTH = 240
MAX_PLACES = 100
"""How many places are looked at for each word."""
_LEAD = 60

_LETTER = rf"[^\W_{HAN}]"
_LETTERS = re.compile(f"{_LETTER}{{0,{MAX_WORD_LENGTH}}}")
_LATIN = [letter for letter in map(chr, range(0xDF, 0x250)) if letter.islower()]
_ACCENTED = {a: "".join(c for c in _LATIN if plain(c)[0] == a) for a in "acdeghijklnorstuwyz"}
_SECOND_LETTERS = {"a": "e?", "o": "e?", "u": "e?", "s": "s?"}


class Snippet(NamedTuple):
    """A passage, and the start and end of each word in it that the query asks for."""

    text: str
    marks: list[Span]


class Marker:
    """Finds the words of one reading in texts of its language."""

    def __init__(self, reading: Reading) -> None:
        self._lang = reading.lang
        sought = reading.phrases + reading.words + [p for w in reading.words for p in w.parts]
        self._patterns = {word: re.compile(_pattern(word)) for word in sought}

    def marks(self, text: str) -> list[Span]:
        """Every place in a short text, in order and without overlap."""
        return _merged((start, end) for start, end, _ in self._places(text))

    def snippet(self, text: str) -> Snippet:
        """The first passage with the most different words of the query, or the text's start."""
        places = self._places(text)
        start, end = _passage(text, _densest(places))
        lead = "… " * (start > 0 and text[start - 1] != "\n")
        passage = lead + text[start:end].replace("\n", " ") + " …" * (end < len(text))
        shift = len(lead) - start
        inside = ((a + shift, min(b, end) + shift) for a, b, _ in places if start <= a < end)
        return Snippet(passage, _merged(inside))

    def _places(self, text: str) -> list[tuple[int, int, int]]:
        """Start, end and the number of the word, in order."""
        lowered = text.replace("İ", "i").lower()  # the one letter whose lower case is longer
        places = []
        for number, (word, pattern) in enumerate(self._patterns.items()):
            for match in islice(pattern.finditer(lowered), MAX_PLACES):
                start, end = _whole_words(lowered, *match.span())
                if self._is(word, lowered[start:end]):
                    places.append((start, end, number))
        return sorted(places)

    def _is(self, word: Sought, found: str) -> bool:
        if HAN_RUN.search(found) or word.keys == (found,):
            return True
        parts = [terms_of(part, self._lang) for part in re.findall(f"{_LETTER}+", found)]
        keys = tuple(key for terms in parts for key in terms.keys)
        if word.keys in (keys, terms_of(found, self._lang).keys) or plain(found) == word.plain:
            return True
        return word.inside is not None and any(map(word.inside.is_in, keys))


def _pattern(word: Sought) -> str:
    if word.inside:
        return "".join(_letters(word.inside.part))
    *others, last = word.keys
    rest = f"{_LETTERS.pattern}+"
    whole = (key if HAN_RUN.match(key) else _beginning(key) + rest for key in others)
    return r"[^\w\n]*+".join([*whole, last if HAN_RUN.match(last) else _beginning(last)])


def _beginning(key: str) -> str:
    """What a word with this stem begins with. A stemmer may have changed its last letter."""
    first, *others = _letters(key[:-1] if len(key) > 2 and key.isalpha() else key)
    # The search for a first letter is quick only if no assertion stands before it.
    first, closing, second = first.partition("]")
    return f"{first}{closing}(?<!{_LETTER}.){second}{''.join(others)}"


def _letters(key: str) -> list[str]:
    """A pattern for each letter, which also takes it with an accent, and ü as ue or ß as ss."""
    return [_letter(letter) for letter in re.sub("(?<=[aou])e|(?<=s)s", "", key)]


def _letter(letter: str) -> str:
    if letter not in _ACCENTED:
        return re.escape(letter)
    return f"[{letter}{_ACCENTED[letter]}]{_SECOND_LETTERS.get(letter, '')}"


def _whole_words(text: str, start: int, end: int) -> Span:
    if not HAN_RUN.match(text, start):
        before = text[max(0, start - MAX_WORD_LENGTH) : start][::-1]
        start -= len(_letters_at(before, 0))
    if not HAN_RUN.match(text, end - 1) and text[end - 1].isalnum():
        end += len(_letters_at(text, end))
    return start, end


def _letters_at(text: str, place: int) -> str:
    match = _LETTERS.match(text, place)
    return match[0] if match else ""


def _densest(places: list[tuple[int, int, int]]) -> int:
    """Where the first window with the most different words starts."""
    best, most, last = 0, 0, 0
    window: Counter[int] = Counter()
    for start, _, number in places:
        while last < len(places) and places[last][0] < start + SNIPPET_LENGTH - 2 * _LEAD:
            window[places[last][2]] += 1
            last += 1
        if (different := sum(map(bool, window.values()))) > most:
            best, most = start, different
        window[number] -= 1
    return best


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
