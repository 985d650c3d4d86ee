"""A word class for each unit, from short lists and endings: no tagger, no model.

| Never in a phrase      | May be in one                                            |
|------------------------|----------------------------------------------------------|
| D determiner           | N capitalised, X acronym or code, I capitalised by place |
| P preposition          | n noun, a adjective, v verb, e participle, g gerund      |
| C conjunction          | z single Chinese character                               |
| M precedes a verb      | 9 number                                                 |
| B auxiliary            | O "of"                                                   |
| V plain verb or adverb |                                                          |
| S any other stop word  |                                                          |
"""

import re
import sys
import tomllib
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from keywd_scrapy.text.language import CACHED_WORDS, MAX_WORD_LENGTH, language
from keywd_scrapy.text.words import HAN_RUN, chinese_class, fold, split_units, split_words

GRAMMAR_PATH = Path(__file__).with_name("grammar.toml")

_FUNCTION_CLASSES = "DPCMBO"
_LONGEST_ENDING = 9


class Unit(NamedTuple):
    """What is known of a unit wherever it stands."""

    key: str
    word_class: str
    terms: tuple[tuple[str, str], ...]
    """The key and form of each term in it."""


class Grammar:
    """One language's section of `grammar.toml`."""

    def __init__(self, code: str) -> None:
        self.language = language(code)
        self.name = code if code in _sections() else "other"
        section = _sections()[self.name]
        self.phrase = re.compile(section["phrase"])
        self.vague = frozenset(map(self.language.key, section.get("vague", "").split()))
        self._default: str = section.get("default", "n")
        self._words = _inverted(section.get("words", {}))
        self._endings = _inverted(section.get("endings", {}))
        self.unit = lru_cache(CACHED_WORDS)(self._unit)
        self.stop_phrases = self._stop_phrases()

    def _unit(self, text: str) -> Unit:
        if text.isalpha() and text.isascii():
            key, stop = self.language.judge(text)
            return Unit(key, self._classify(text), () if stop else ((key, text),))
        words = [text] if HAN_RUN.match(text) else split_words(text)[1::2]
        judged = [(word, *self.language.judge(word)) for word in words]
        terms = ((key, re.sub("['’][sS]$", "", word)) for word, key, stop in judged if not stop)
        key = sys.intern("-".join(key for _, key, _ in judged))
        return Unit(key, self._classify(text), tuple(terms))

    def _classify(self, text: str) -> str:
        folded = fold(text)
        listed = self._words.get(folded)
        if self.language.is_stop_word(text) or len(text) > MAX_WORD_LENGTH:
            return listed if listed and listed in _FUNCTION_CLASSES else "S"
        if HAN_RUN.match(text):
            return self._classify_han(text)
        if len(text) == 1 or not any(map(str.isalpha, text)):
            return "9" if text[0].isdigit() else listed or "S"
        if text != text.lower():
            return "N" if text[1:].islower() or text.istitle() else "X"
        return listed or self._by_ending(folded)

    def _by_ending(self, word: str) -> str:
        if self.name == "other":
            return "S" if len(word) <= 3 else "n"  # short words are mostly function words
        for length in range(min(_LONGEST_ENDING, len(word) - 2), 0, -1):
            if found := self._endings.get(word[-length:]):
                return found
        return self._default

    def _classify_han(self, word: str) -> str:
        if not self.language.segments_han:
            return "n" if len(word) > 1 else "S"
        if len(word) == 1:
            return "z"
        return grammar("zh")._endings.get(chinese_class(word), "n")

    def _stop_phrases(self) -> list[list[str]]:
        """The keys of each entry in the stop lists that has several units."""
        entries = self.language.stop_list.entries
        chinese = self.name == "zh"
        phrases = (
            split_units(entry, chinese=chinese)[1::2]
            for entry in sorted(entries)
            if not entry.isalpha() or (chinese and len(entry) > 2)
        )
        return [[self.unit(text).key for text in units] for units in phrases if len(units) > 1]


@lru_cache(maxsize=100)
def grammar(code: str) -> Grammar:
    """The shared `Grammar` for any language code."""
    return Grammar(code)


@cache
def _sections() -> dict[str, Any]:
    return tomllib.loads(GRAMMAR_PATH.read_text(encoding="utf-8"))


def _inverted(classes: dict[str, str]) -> dict[str, str]:
    return {word: name for name, words in classes.items() for word in words.split()}
