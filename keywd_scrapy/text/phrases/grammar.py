"""A word class for each unit, from short lists and endings: no tagger, no model.

| Never in a phrase            | May be in one                                            |
|------------------------------|----------------------------------------------------------|
| D determiner, P preposition  | N capitalised, X acronym or code, I capitalised by place |
| C conjunction, B auxiliary   | n noun, s plural noun, a adjective before a noun         |
| M word before a verb         | v verb, e participle, g gerund or other modifier         |
| V plain verb or adverb       | z single Chinese character                               |
| F another language's stop    | 9 number                                                 |
| S any other stop word        | O "of"                                                   |
"""

import re
import tomllib
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from keywd_scrapy.text.language import CACHED_WORDS, MAX_WORD_LENGTH, language
from keywd_scrapy.text.stopwords import per_stop_lists
from keywd_scrapy.text.words import HAN_RUN, chinese_class, fold, split_units

GRAMMAR_PATH = Path(__file__).with_name("grammar.toml")

OPEN_CLASSES = "NXInsaegvz"

_FUNCTION_CLASSES = "DPCMBO"
_NEVER = "(?!)"
_NUMBER = re.compile(r"[\d.,]+")
_NO_NAME = re.compile(r".*(?:://|@)|www\.|[A-Z]\.\d|[\W\d]+[a-z]*$")  # addresses, "A.4", "20th"


class Unit(NamedTuple):
    """What is known of a unit wherever it stands."""

    key: str
    word_class: str
    terms: tuple[tuple[str, str], ...]
    """The key and form of each term in it."""
    symbols: tuple[str, ...] = ()
    """The keys of its words that are no terms or stop words, and its own if it has several."""


class Grammar:
    """One language's section of `grammar.toml`."""

    def __init__(self, code: str) -> None:
        self.language = language(code)
        self.name = code if code in _sections() else "other"
        section = _sections()[self.name]
        self.phrase = re.compile(section["phrase"])
        self.doubtful = re.compile(section["doubtful"])
        self.noun = re.compile(section.get("noun", _NEVER))
        self.noun_uses: int = section.get("noun_uses", 1)
        self.vague = frozenset(map(self.language.key, section.get("vague", "").split()))
        self.places = frozenset(map(self.language.key, section.get("places", "").split()))
        self._default: str = section.get("default", "n")
        self._words = _inverted(section.get("words", {}))
        self._endings = _inverted(section.get("endings", {}))
        backwards = sorted((ending[::-1] for ending in self._endings), key=len, reverse=True)
        self._ending = re.compile("|".join(backwards) or _NEVER)
        self.unit = lru_cache(CACHED_WORDS)(self._unit)
        self.stop_phrases = self._stop_phrases()

    def open_class(self, word: str) -> str:
        """The class of a lower-case word that is no stop word."""
        if listed := self._words.get(word):
            return listed
        if self.name == "other" and len(word) <= 3:
            return "S"  # with no stop list, a short word is most likely a function word
        ending = self._ending.match(word[:1:-1])
        return self._endings[ending[0][::-1]] if ending else self._default

    def _unit(self, text: str) -> Unit:
        if text.isalpha():
            key, form, _ = self.language.read(text)
            if not self.language.is_term(text):
                return Unit(key, self._classify_other(text), ())
            return Unit(key, "N" if text.istitle() else self._classify(text), ((key, form),))
        words = self.language.words(text)
        terms = (self.language.read(text[w.start : w.end])[:2] for w in words if not w.stop)
        key = "-".join(word.key for word in words)
        symbols = [w.key for w in words if w.stop and not text[w.start : w.end].isalpha()]
        symbols += [key] * (len(words) > 1)
        is_stopped = self.language.is_stop_word(text)
        return Unit(
            key, self._classify_other(text), tuple(terms), () if is_stopped else (*symbols,)
        )

    def _classify(self, text: str) -> str:
        if not text.isascii() and HAN_RUN.match(text):
            return self._classify_han(text)
        if text == text.lower():
            return self.open_class(text)
        head, _, tail = text.rpartition("-")
        if head and tail.islower() and self.open_class(tail) in "ae":
            return "a"  # "EU-weite", "Debian-based"
        return "N" if text.istitle() or (text[0].isupper() and text[1:].islower()) else "X"

    def _classify_other(self, text: str) -> str:
        """The class of a unit that is not simply a term."""
        is_letter = len(text) == 1 and text.isalpha() and not HAN_RUN.match(text)
        if is_letter or self.language.is_stop_word(text):
            return self._classify_stop_word(fold(text))
        if _NUMBER.fullmatch(text):
            return "9"
        if len(text) > MAX_WORD_LENGTH or _NO_NAME.match(text):
            return "S"
        return self._classify(text)

    def _classify_stop_word(self, word: str) -> str:
        if (listed := self._words.get(word, "S")) in _FUNCTION_CLASSES:
            return listed
        return "F" if self.name != "other" and word in self.language.stop_list.foreign else "S"

    def _classify_han(self, word: str) -> str:
        if not self.language.segments_han:
            return "n" if len(word) > 1 else "S"
        return "z" if len(word) == 1 else _chinese_classes().get(chinese_class(word), "n")

    def _stop_phrases(self) -> dict[str, list[list[str]]]:
        """The keys of each entry in the stop lists that has several units, under the first."""
        chinese = self.name == "zh"
        phrases: dict[str, list[list[str]]] = {}
        for entry in self.language.stop_list.entries:
            if not entry.isalpha() or (chinese and len(entry) > 2 and not entry.isascii()):
                keys = [self.unit(text).key for text in split_units(entry)[1::2]]
                if len(keys) > 1:
                    phrases.setdefault(keys[0], []).append(keys)
        return phrases


@per_stop_lists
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
