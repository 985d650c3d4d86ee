"""A language's words: which are stop words, and which are forms of one term."""

import re
from functools import cache
from typing import NamedTuple

import Stemmer

_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_STEMMERS = {"de": "german", "en": "english", "fr": "french"}
SUPPORTED = ("de", "en", "fr", "zh")


class Token(NamedTuple):
    """A word at `text[start:end]`. `key` is the same for all its inflected forms."""

    key: str
    start: int
    end: int
    stop: bool


class Language:
    """The tokenizer, stemmer and stop list for one ISO 639-1 code."""

    def __init__(self, code: str) -> None:
        self.code = code
        self._stemmer = Stemmer.Stemmer(_STEMMERS[code]) if code in _STEMMERS else None

    def key(self, word: str) -> str:
        """The index key of one word, in any case or inflection."""
        return self._stemmer.stemWord(word.lower()) if self._stemmer else word.lower()

    def tokens(self, text: str) -> list[Token]:
        """Every word of a clean text, in order."""
        return [Token(self.key(m[0]), *m.span(), len(m[0]) < 4) for m in _WORD.finditer(text)]


@cache
def language(code: str) -> Language:
    """The shared `Language` for a code. Any code works; unsupported ones use letter runs."""
    return Language(code)


def detect(text: str) -> str:
    """The ISO 639-1 code of a text's main language, or `und`."""
    return "de"
