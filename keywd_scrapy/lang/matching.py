"""Which spellings are one keyword, and where keywords stand among a text's tokens."""

import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import accumulate, compress, count

from keywd_scrapy.lang.language import language
from keywd_scrapy.lang.stopwords import per_stop_lists
from keywd_scrapy.lang.tokens import Segments, segment
from keywd_scrapy.lang.words import fold

Span = tuple[int, int]
"""Where something begins and ends in a text, in characters."""

_STOP = "\0"
_UNSPACED = "\u3000"  # where the scripts begin that are written without spaces
_WORD = re.compile(r"[\w-]+")
_JOINERS = dict.fromkeys("'’", " ")
_ENDINGS = ("em", "en", "er", "es")


@per_stop_lists
def keyword_key(keyword: str, lang: str) -> str:
    """What all forms of a word or phrase share. For a single term it is the key of tf and df."""
    parts = segment(keyword, lang)
    if len(parts) < 3:
        return ""
    pairs = zip(parts[1:-2:2], parts[2:-1:2], strict=True)
    leading = [modifier_key(token, lang) + gap_key(gap) for token, gap in pairs]
    return sys.intern("".join(leading) + head_key(parts[-2], lang))


def overlap(key: str, other: str) -> bool:
    """Whether one keyword is among the other's words. "Rat" is not among those of "Stadtrat"."""
    if max(key + other, default="") >= _UNSPACED:
        return key in other or other in key
    words, others = (f" {' '.join(map(_bare, _WORD.findall(k)))} " for k in (key, other))
    return words in others or others in words


class Finder:
    """Finds the keywords with these `keyword_key`s, in any inflection."""

    def __init__(self, keys: Iterable[str]) -> None:
        self._keys = set(keys)
        self._beginnings = {beginning for key in self._keys for beginning in beginnings(key)}

    def find(self, segments: Segments, lang: str) -> dict[str, list[Span]]:
        """Where each keyword stands in the joined segments, by key. Two keywords may overlap."""
        tokens = segments[1::2]
        openers = {token for token in set(tokens) if self._may_open(token, lang)}
        offsets = [0, *accumulate(map(len, segments))]
        found: defaultdict[str, list[Span]] = defaultdict(list)
        for at in compress(count(1, 2), map(openers.__contains__, tokens)):
            for key, start, end in readings(segments[at], lang):
                if key in self._keys:
                    found[key].append((offsets[at] + start, offsets[at] + end))
            for key, last in self._phrases(segments, at, lang):
                found[key].append((offsets[at], offsets[last + 1]))
        return dict(found)

    def _may_open(self, token: str, lang: str) -> bool:
        return modifier_key(token, lang) in self._beginnings or any(
            key in self._keys for key, _, _ in readings(token, lang)
        )

    def _phrases(self, segments: Segments, at: int, lang: str) -> Iterator[tuple[str, int]]:
        """The key and the last segment of each keyword of several tokens that begins here."""
        begun = modifier_key(segments[at], lang)
        while begun in self._beginnings and at + 2 < len(segments):
            begun += gap_key(segments[at + 1])
            at += 2
            if (key := begun + head_key(segments[at], lang)) in self._keys:
                yield key, at
            begun += modifier_key(segments[at], lang)


@per_stop_lists
def readings(token: str, lang: str) -> tuple[tuple[str, int, int], ...]:
    """The key and span of a token, and of each word in it if it has several, as COVID-19 has."""
    words = language(lang).words(token)
    inner = [word[:3] for word in words if not word.stop or token[word.start : word.end].isalnum()]
    return ((head_key(token, lang), 0, len(token)), *(inner if len(words) > 1 else ()))


def head_key(token: str, lang: str, key: str | None = None) -> str:
    """The key of a keyword's last token, whose `token_key` may be given.

    A stop word may share that with a term, as "us" does with "US", yet is no form of it.
    """
    rules = language(lang)
    key = key or rules.token_key(token)
    return _STOP + key if key < _UNSPACED and rules.is_stop_word(token) else key


def modifier_key(token: str, lang: str) -> str:
    """Before a phrase's last word only the ending varies: "Grüner Strom", "grünen Strom"."""
    return language(lang).token_key(token) if token >= _UNSPACED else _bare(fold(token))


def gap_key(gap: str) -> str:
    """What stands between two tokens, as a phrase's key has it."""
    return _JOINERS.get(gap, gap)


def _bare(word: str) -> str:
    if len(word) > 4 and word.endswith(_ENDINGS):
        return word[:-2]
    return word[:-1] if len(word) > 3 and word[-1] in "esx" else word


def beginnings(key: str) -> Iterable[str]:
    """The key up to each place where a token may end, which in Chinese is anywhere."""
    if max(key, default="") >= _UNSPACED:
        return accumulate(key[:-1])
    return [key[:end] for end in range(1, len(key)) if not key[end].isalnum()]
