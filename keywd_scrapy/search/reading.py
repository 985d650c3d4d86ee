"""A query as one language reads it.

A query is too short to show its language. So it is read once in each language of the corpus, and
each reading is put to the pages in that language.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from keywd_scrapy.search.backend import Compound
from keywd_scrapy.search.query import Query
from keywd_scrapy.search.terms import Terms, pieces_of, plain, terms_of
from keywd_scrapy.text.language import SUPPORTED, language
from keywd_scrapy.text.words import HAN_RUN, split_words

COMPOUNDING = frozenset({"da", "de", "fi", "hu", "nb", "nl", "nn", "no", "sv", "und"})
"""The languages that write compounds as one word."""
SHORTEST_PART = 3

_split_words = lru_cache(1000)(split_words)
"""Nearly all languages cut a query alike."""


class Sought(NamedTuple):
    """A word or phrase of a query."""

    keys: tuple[str, ...]
    plain: str = ""
    """Empty for a phrase."""
    inside: Compound | None = None
    """Set if the word also counts as a part of a compound."""
    parts: tuple["Sought", ...] = ()
    """The words that it is made of, with or without hyphens."""


def language_groups(codes: Iterable[str]) -> list[tuple[str, ...]]:
    """The languages in groups that read every query alike, as those without a stemmer mostly do."""
    groups: defaultdict[object, list[str]] = defaultdict(list)
    for code in sorted(codes):
        rules = language(code)
        traits = code in COMPOUNDING, rules.segments_han, frozenset(rules.stop_list.entries)
        groups[code if code in SUPPORTED else traits].append(code)
    return [tuple(group) for group in groups.values()]


class Reading:
    """A query as one of the `language_groups` reads it. `splits` has the parts of compounds."""

    def __init__(
        self, query: Query, langs: tuple[str, ...], splits: Mapping[str, tuple[str, str]]
    ) -> None:
        self.langs, self.lang = langs, langs[0]
        self.filters = query.filters
        self.text = " ".join(query.words + query.phrases)
        self.terms = self._terms(self.text)
        self.splits = splits if self.lang in COMPOUNDING else {}
        self.phrases = self._phrases(query.phrases)
        self.exclusions = self._phrases(query.exclusions)
        words = [word for text in query.words for word in self._words(text)]
        telling = self._telling(words) or ([] if self.phrases else words)
        self.words = [self._whole(word) for word in dict.fromkeys(telling)]
        """Without stop words, unless the query has nothing else."""

    def _split(self, text: str) -> list[str]:
        return _split_words(text, chinese=language(self.lang).segments_han)

    def _terms(self, text: str) -> list[Terms]:
        return [terms_of(word, self.lang) for word in self._split(text)]

    def _phrases(self, texts: Iterable[str]) -> list[Sought]:
        runs = (tuple(key for terms in self._terms(text) for key in terms.keys) for text in texts)
        return [Sought(keys) for keys in runs if keys]

    def _words(self, text: str) -> Iterator[str]:
        """Chinese characters that the segmenter left single are taken for one unknown word."""
        if not HAN_RUN.search(text):
            yield from self._split(text)
            return
        for alone, words in groupby(self._split(text), self._is_lone_character):
            group = list(words)
            yield from ["".join(group)] if alone and "".join(group) in text else group

    def _is_lone_character(self, word: str) -> bool:
        return len(word) == 1 and bool(HAN_RUN.match(word) and self._telling([word]))

    def _telling(self, words: Iterable[str]) -> list[str]:
        return [word for word in words if not terms_of(word, self.lang).is_stop_word]

    def _whole(self, word: str) -> Sought:
        parts = pieces_of(word)
        if self.splits:
            parts = [part for piece in parts for part in self.splits.get(plain(piece), (piece,))]
        # "E-Mail" is not found by "Mail", nor "Know-how" by "know".
        is_divisible = len(parts) > 1 and self._telling(parts) == parts and min(map(len, parts)) > 1
        whole = self._part(word)
        return whole._replace(parts=tuple(map(self._part, parts))) if is_divisible else whole

    def _part(self, word: str) -> Sought:
        keys, spelling, _, is_stop_word = terms_of(word, self.lang)
        can_be_part = len(keys) == 1 and len(keys[0]) >= SHORTEST_PART and keys[0].isalpha()
        joins = can_be_part and self.lang in COMPOUNDING and not is_stop_word
        return Sought(keys, spelling, Compound(keys[0]) if joins else None)
