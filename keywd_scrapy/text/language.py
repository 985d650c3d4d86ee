"""A language's words: which are stop words, and which are forms of one term."""

import re
import sys
import threading
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

import Stemmer

from keywd_scrapy.text.detection import detect
from keywd_scrapy.text.stopwords import SUPPORTED, StopList, per_stop_lists
from keywd_scrapy.text.words import (
    HAN_RUN,
    chinese_class,
    fold,
    is_letter_run,
    split_units,
    word_spans,
)

__all__ = ["SUPPORTED", "Language", "Token", "detect", "language"]

MAX_WORD_LENGTH = 80
CACHED_WORDS = 100_000

# The Latin words on a Chinese page are mostly English.
_STEMMERS = {"de": "german", "en": "english", "fr": "french", "zh": "english"}
_GERMAN_S = re.compile(r"(?:...[^s]|pp)s$")


class Token(NamedTuple):
    """A word at `text[start:end]`. `key` is the same for all its inflected forms.

    `stop` marks all that is no term: stop words, single letters, words with digits or symbols
    ("2024", "MP3", "C++"), addresses, and words of more than `MAX_WORD_LENGTH` characters.
    """

    key: str
    start: int
    end: int
    stop: bool


class Language:
    """The tokenizer, stemmer and stop list for one ISO 639-1 code."""

    def __init__(self, code: str) -> None:
        self.code = code
        self.stop_list = StopList(code)
        self.segments_han = code != "ja"
        self._stemmer = Stemmer.Stemmer(_STEMMERS[code], 0) if code in _STEMMERS else None
        self._stemming = threading.Lock()  # a stemmer has state, and the server has threads
        self._cached_words = lru_cache(CACHED_WORDS)(self.words)
        self.token_key = lru_cache(CACHED_WORDS)(self._token_key)
        """`key` for any token, also one of several words, such as "COVID-19"."""

    def key(self, word: str) -> str:
        """The index key of one word, in any case or inflection."""
        return self._stem(fold(word))

    def stem(self, word: str) -> str:
        """One word's Snowball stem, which related words share too: Burg and Bürger."""
        return self._stem(fold(word))

    def _token_key(self, token: str) -> str:
        return "-".join([word.key for word in self.words(token)])

    def tokens(self, text: str) -> list[Token]:
        """Every word of a clean text, in order."""
        parts = split_units(text, chinese=self.segments_han)
        offsets = list(accumulate(map(len, parts)))[:-1:2]
        return [
            Token(key, offset + start, offset + end, stop)
            for offset, words in zip(offsets, map(self._cached_words, parts[1::2]), strict=True)
            for key, start, end, stop in words
        ]

    def words(self, unit: str) -> list[Token]:
        """`tokens` for one unit of `split_units`."""
        judged = ((self.judge(unit[start:end]), start, end) for start, end in word_spans(unit))
        return [Token(key, start, end, stop) for (key, stop), start, end in judged]

    def judge(self, word: str) -> tuple[str, bool]:
        """One word's `Token.key` and `Token.stop`."""
        folded = fold(word)
        stop = self.stop_list.stops(word, folded) or not _can_be_term(folded)
        return sys.intern(self._stem(folded)), stop

    def is_stop_word(self, word: str) -> bool:
        """Whether the stop lists name a word. "MP3" is no term, yet no stop word either."""
        return self.stop_list.stops(word, fold(word))

    def _stem(self, word: str) -> str:
        if self._stemmer is None or len(word) > MAX_WORD_LENGTH:
            return word[:MAX_WORD_LENGTH]
        with self._stemming:
            stem: str = self._stemmer.stemWord(word)
        # Snowball leaves the s of "Autos", "Europas" and "Apps".
        if self.code == "de" and stem[-1:] == "s" and _GERMAN_S.search(stem):
            return stem[:-1]
        return stem


def _can_be_term(word: str) -> bool:
    if 1 < len(word) <= MAX_WORD_LENGTH:
        return word.isalpha() or is_letter_run(word)
    return len(word) == 1 and bool(HAN_RUN.match(word)) and chinese_class(word).startswith("n")


@per_stop_lists
def language(code: str) -> Language:
    """The shared `Language` for a code. Any code works; unsupported ones use letter runs."""
    return Language(code)
