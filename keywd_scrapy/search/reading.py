"""A query as one language reads it.

A query is too short to show its language. So it is read once in each language of the corpus, and
each reading is put to the pages in that language.
"""

from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from typing import NamedTuple

from keywd_scrapy.search.backend import Compound
from keywd_scrapy.search.query import Query
from keywd_scrapy.search.terms import Terms, pieces_of, plain, terms_of, words_of
from keywd_scrapy.text.words import HAN_RUN

COMPOUNDING = frozenset({"da", "de", "fi", "hu", "nb", "nl", "nn", "no", "sv", "und"})
"""The languages that write compounds as one word."""
SHORTEST_PART = 3


class Sought(NamedTuple):
    """A word or phrase of a query."""

    keys: tuple[str, ...]
    plain: str = ""
    """Empty for a phrase."""
    inside: Compound | None = None
    """Set if the word also counts as a part of a compound."""
    parts: tuple["Sought", ...] = ()
    """The words that it is made of, with or without hyphens."""


class Reading:
    """A query cut into one language's words. `splits` has the two words that a compound joins."""

    def __init__(self, query: Query, lang: str, splits: Mapping[str, tuple[str, str]]) -> None:
        self.lang = lang
        self.filters = query.filters
        self.text = " ".join(query.words + query.phrases)
        self.terms = self._terms(self.text)
        self.splits = splits if lang in COMPOUNDING else {}
        self.phrases = self._phrases(query.phrases)
        self.exclusions = self._phrases(query.exclusions)
        words = [word for text in query.words for word in self._words(text)]
        telling = self._telling(words) or ([] if self.phrases else words)
        self.words = [self._whole(word) for word in dict.fromkeys(telling)]
        """Without stop words, unless the query has nothing else."""

    def _terms(self, text: str) -> list[Terms]:
        return [terms_of(word, self.lang) for word in words_of(text, self.lang)]

    def _phrases(self, texts: Iterable[str]) -> list[Sought]:
        runs = (tuple(key for terms in self._terms(text) for key in terms.keys) for text in texts)
        return [Sought(keys) for keys in runs if keys]

    def _words(self, text: str) -> Iterator[str]:
        """Chinese characters that the segmenter left single are taken for one unknown word."""
        for alone, words in groupby(words_of(text, self.lang), self._is_lone_character):
            group = list(words)
            yield from ["".join(group)] if alone and "".join(group) in text else group

    def _is_lone_character(self, word: str) -> bool:
        return len(word) == 1 and bool(HAN_RUN.match(word) and self._telling([word]))

    def _telling(self, words: Iterable[str]) -> list[str]:
        return [word for word in words if not terms_of(word, self.lang).is_stop_word]

    def _whole(self, word: str) -> Sought:
        pieces = [self.splits.get(plain(piece), (piece,)) for piece in pieces_of(word)]
        parts = [part for piece in pieces for part in piece]
        # "E-Mail" is not found by "Mail", nor "Know-how" by "know".
        is_divisible = len(parts) > 1 and self._telling(parts) == parts and min(map(len, parts)) > 1
        return self._part(word)._replace(parts=tuple(map(self._part, parts)) * is_divisible)

    def _part(self, word: str) -> Sought:
        keys, spelling, _, is_stop_word = terms_of(word, self.lang)
        can_be_part = len(keys) == 1 and len(keys[0]) >= SHORTEST_PART and keys[0].isalpha()
        joins = can_be_part and self.lang in COMPOUNDING and not is_stop_word
        return Sought(keys, spelling, Compound(keys[0]) if joins else None)
