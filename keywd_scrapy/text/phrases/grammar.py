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
import tomllib
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from keywd_scrapy.text.language import CACHED_WORDS, MAX_WORD_LENGTH, language
from keywd_scrapy.text.words import HAN_RUN, chinese_class, fold, split_units

GRAMMAR_PATH = Path(__file__).with_name("grammar.toml")

_FUNCTION_CLASSES = "DPCMBO"
_ADDRESS = re.compile(r"://|@|^www\.")
_POSSESSIVE = re.compile("['’][sS]$")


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
        self.places = frozenset(map(self.language.key, section.get("places", "").split()))
        self._default: str = section.get("default", "n")
        self._words = _inverted(section.get("words", {}))
        self._endings = _inverted(section.get("endings", {}))
        backwards = sorted((ending[::-1] for ending in self._endings), key=len, reverse=True)
        self._ending = re.compile("|".join(backwards) or "(?!)")
        self.unit = lru_cache(CACHED_WORDS)(self._unit)
        self.stop_phrases = self._stop_phrases()

    def open_class(self, word: str) -> str:
        """The class of a folded word that is no stop word."""
        if listed := self._words.get(word):
            return listed
        if self.name == "other" and len(word) <= 3:
            return "S"  # with no stop list, a short word is most likely a function word
        ending = self._ending.match(word[:1:-1])
        return self._endings[ending[0][::-1]] if ending else self._default

    def _unit(self, text: str) -> Unit:
        words = self.language.words(text)
        if text.isalpha():
            key, _, _, stop = words[0]
            return Unit(key, self._classify(text, stop), () if stop else ((key, text),))
        terms = ((w.key, _POSSESSIVE.sub("", text[w.start : w.end])) for w in words if not w.stop)
        key = "-".join(word.key for word in words)
        return Unit(key, self._classify(text, stop=True), tuple(terms))

    def _classify(self, text: str, stop: bool) -> str:
        """`stop` is False for what is known to be a term, which saves most words the checks."""
        if stop:
            listed = self._words.get(fold(text), "S")
            if self.language.is_stop_word(text) or len(text) > MAX_WORD_LENGTH or _ADDRESS.search(text):
                return listed if listed in _FUNCTION_CLASSES else "S"
            if not any(map(str.isalpha, text)):
                return "9"
        if text >= "\u3040" and HAN_RUN.match(text):
            return self._classify_han(text)
        if len(text) == 1:
            return self._words.get(text.lower(), "S")
        if text.istitle() or (text[0].isupper() and text[1:].islower()):
            return "N"
        return self.open_class(fold(text)) if text == text.lower() else "X"

    def _classify_han(self, word: str) -> str:
        if not self.language.segments_han:
            return "n" if len(word) > 1 else "S"
        return "z" if len(word) == 1 else _chinese_classes().get(chinese_class(word), "n")

    def _stop_phrases(self) -> dict[str, list[list[str]]]:
        """The keys of each entry in the stop lists that has several units, under the first."""
        chinese = self.name == "zh"
        phrases: dict[str, list[list[str]]] = {}
        for entry in self.language.stop_list.entries:
            if " " in entry or (chinese and len(entry) > 2 and not entry.isascii()):
                keys = [self.unit(text).key for text in split_units(entry)[1::2]]
                if len(keys) > 1:
                    phrases.setdefault(keys[0], []).append(keys)
        return phrases


@lru_cache(maxsize=100)
def grammar(code: str) -> Grammar:
    """The shared `Grammar` for any language code."""
    return Grammar(code)


@cache
def _sections() -> dict[str, Any]:
    return tomllib.loads(GRAMMAR_PATH.read_text(encoding="utf-8"))


@cache
def _chinese_classes() -> dict[str, str]:
    return _inverted(_sections()["zh"]["tags"])


def _inverted(classes: dict[str, str]) -> dict[str, str]:
    return {word: name for name, words in classes.items() for word in words.split()}
