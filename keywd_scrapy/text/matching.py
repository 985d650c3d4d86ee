"""Which spellings are one keyword, and where keywords stand among a text's tokens."""

import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import accumulate, compress, count

from keywd_scrapy.text.language import language
from keywd_scrapy.text.stopwords import per_stop_lists
from keywd_scrapy.text.tokens import Segments, segment
from keywd_scrapy.text.words import fold

Span = tuple[int, int]
"""Where something begins and ends in a text, in characters."""

_STOP = "\0"
_UNSPACED = "\u3000"  # where the scripts begin that are written without spaces
_JOINERS = dict.fromkeys("'’", " ")
_ENDING = re.compile(r"(?<=...)(?:e[mnrs]?|[sx])$")


@per_stop_lists
def keyword_key(keyword: str, lang: str) -> str:
    """What all forms of a word or phrase share. For a single term it is the key of tf and df."""
    parts = segment(keyword, lang)
    if len(parts) < 3:
        return ""
    pairs = zip(parts[1:-2:2], parts[2:-1:2], strict=True)
    leading = [_as_modifier(token, lang) + _JOINERS.get(gap, gap) for token, gap in pairs]
    return sys.intern("".join(leading) + _as_head(parts[-2], lang))


def overlap(key: str, other: str) -> bool:
    """Whether one keyword is among the other's words. "Rat" is not among those of "Stadtrat"."""
    if max(key + other, default="") >= _UNSPACED:
        return key in other or other in key
    words, others = (f" {' '.join(map(_bare, k.split()))} " for k in (key, other))
    return words in others or others in words


class Finder:
    """Finds the keywords with these `keyword_key`s, in any inflection."""

    def __init__(self, keys: Iterable[str]) -> None:
        self._keys = set(keys)
        self._beginnings = {beginning for key in self._keys for beginning in _beginnings(key)}

    def find(self, segments: Segments, lang: str) -> dict[str, list[Span]]:
        """Where each keyword stands in the joined segments, by key. Two keywords may overlap."""
        tokens = segments[1::2]
        openers = {token for token in set(tokens) if self._may_open(token, lang)}
        offsets = [0, *accumulate(map(len, segments))]
        found: defaultdict[str, list[Span]] = defaultdict(list)
        for at in compress(count(1, 2), map(openers.__contains__, tokens)):
            for key, start, end in _readings(segments[at], lang):
                if key in self._keys:
                    found[key].append((offsets[at] + start, offsets[at] + end))
            for key, last in self._phrases(segments, at, lang):
                found[key].append((offsets[at], offsets[last + 1]))
        return dict(found)

    def _may_open(self, token: str, lang: str) -> bool:
        return _as_modifier(token, lang) in self._beginnings or any(
            key in self._keys for key, _, _ in _readings(token, lang)
        )

    def _phrases(self, segments: Segments, at: int, lang: str) -> Iterator[tuple[str, int]]:
        """The key and the last segment of each keyword of several tokens that begins here."""
        begun = _as_modifier(segments[at], lang)
        while begun in self._beginnings and at + 2 < len(segments):
            begun += _JOINERS.get(segments[at + 1], segments[at + 1])
            at += 2
            if (key := begun + _as_head(segments[at], lang)) in self._keys:
                yield key, at
            begun += _as_modifier(segments[at], lang)


@per_stop_lists
def _readings(token: str, lang: str) -> tuple[tuple[str, int, int], ...]:
    """The key and span of a token, and of each word in it if it has several, as COVID-19 has."""
    words = language(lang).words(token)
    inner = [word[:3] for word in words if not word.stop or token[word.start : word.end].isalnum()]
    return ((_as_head(token, lang), 0, len(token)), *(inner if len(words) > 1 else ()))


def _as_head(token: str, lang: str) -> str:
    """A stop word may share its key with a term, as "us" does with "US", yet is no form of it."""
    rules = language(lang)
    key = rules.token_key(token)
    return _STOP + key if key < _UNSPACED and rules.is_stop_word(token) else key


@per_stop_lists
def _as_modifier(token: str, lang: str) -> str:
    """Before a phrase's last word only the ending varies: "Grüner Strom", "grünen Strom"."""
    return language(lang).token_key(token) if token >= _UNSPACED else _bare(fold(token))


def _bare(word: str) -> str:
    return _ENDING.sub("", word.removeprefix(_STOP))


def _beginnings(key: str) -> Iterable[str]:
    """The key up to each place where a token may end, which in Chinese is anywhere."""
    if max(key, default="") >= _UNSPACED:
        return accumulate(key[:-1])
    return [key[:end] for end in range(1, len(key)) if not key[end].isalnum()]
