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
from collections.abc import Callable
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from keywd_scrapy.lang import lemmas
from keywd_scrapy.lang.language import CACHED_WORDS, MAX_WORD_LENGTH, language
from keywd_scrapy.lang.stopwords import SUPPORTED, per_stop_lists
from keywd_scrapy.lang.words import (
    FIRST_HAN,
    HAN_RUN,
    chinese_class,
    fold,
    split_tokens,
    word_spans,
)

GRAMMAR_PATH = Path(__file__).with_name("grammar.toml")

OPEN_CLASSES = "NXInsaegvz"

_FUNCTION_CLASSES = "DPCMBO"
_IRREGULAR_PLURALS = ("men", "ren", "a", "i", "s", "ice", "eet", "eeth")
_NEVER = "(?!)"
_NUMBER = re.compile(r"[\d.,]+")
# Addresses, "A.4", "20th", "30-jährige".
_NO_NAME = re.compile(r".*(?:://|@)|www\.|[A-Z]\.\d|[\W\d]+(?:[a-zäöüß]*|Jährig.*)$")


class Unit(NamedTuple):
    """What is known of a token wherever it stands."""

    key: str
    word_class: str
    terms: tuple[tuple[str, str], ...] = ()
    """The key of each term in it, and the form to print."""
    lemma: str = ""
    """The lemma of its last word. "" for one that no dictionary has."""
    symbols: tuple[str, ...] = ()
    """The keys of its words that are no terms or stop words, and its own if it has several."""


class _Units(dict[str, Unit]):
    """A bounded cache. A hit is twice as fast as in `lru_cache`, which also keeps an order."""

    def __init__(self, make: Callable[[str], Unit]) -> None:
        self._make = make

    def __missing__(self, token: str) -> Unit:
        if len(self) >= CACHED_WORDS:
            self.clear()
        self[token] = unit = self._make(token)
        return unit


class Grammar:
    """One language's section of `grammar.toml`."""

    def __init__(self, code: str) -> None:
        self.language = language(code)
        self.name = code if code in SUPPORTED else "other"
        section = _sections()[self.name]
        self.phrase = re.compile(section["phrase"])
        self.doubtful = re.compile(section["doubtful"])
        self.noun = re.compile(section.get("noun", _NEVER))
        self.noun_uses: int = section.get("noun_uses", 1)
        self.measures = self._keys(section.get("measures", ""))
        self.vague = self._keys(section.get("vague", "")) | self.measures
        self.places = self._keys(section.get("places", ""))
        self.vague_heads = tuple(section.get("vague_heads", "").split())
        self.titles = frozenset(section.get("titles", "").split())
        self.clubs = frozenset(_sections()["names"]["clubs"].split())
        self.particles = frozenset(_sections()["names"]["particles"].split())
        self.prepositions = frozenset(section.get("prepositions", "").split())
        self.neuter = _ending_in(section.get("neuter", ""))
        self.feminine = _ending_in(section.get("feminine", ""))
        self._default: str = section.get("default", "n")
        self._words = _inverted(section.get("words", {}))
        self._endings = _inverted(section.get("endings", {}))
        backwards = sorted((ending[::-1] for ending in self._endings), key=len, reverse=True)
        self._ending = re.compile("|".join(backwards) or _NEVER)
        self.unit = _Units(self._unit).__getitem__
        self.is_adjective = lru_cache(CACHED_WORDS)(self._is_adjective)
        """Whether a German word can be a declined adjective."""
        self.is_attribute = lru_cache(CACHED_WORDS)(self._is_attribute)
        """The same, or an adjective made from a place: "Genfer"."""
        self.is_common = lru_cache(CACHED_WORDS)(self._is_common)
        """Whether a capitalised word is a German common noun."""

    def open_class(self, word: str) -> str:
        """The class of a lower-case word that is no stop word."""
        if listed := self._words.get(word):
            return listed
        if self.name == "other" and len(word) <= 3:
            return "S"  # with no stop list, a short word is most likely a function word
        ending = self._ending.match(word[:1:-1])
        return self._endings[ending[0][::-1]] if ending else self._default

    def is_given_name(self, word: str) -> bool:
        """Whether the list of given names has a word, or the first half of it: Jean-Luc."""
        first, _, second = word.partition("-")
        return first in given_names() and (not second or second.isalpha())

    def _unit(self, text: str) -> Unit:
        if not text.isalpha():
            return self._unit_of_words(text)
        key, form, lemma = self.language.read(text)
        if not self.language.is_term(text):
            return Unit(key, self._classify_other(text, self.language.is_stop_word(text)))
        word_class = "N" if text.istitle() else self._classify(text)
        if word_class == "n" and lemma and text not in self._words:
            word_class = self._class_by_lemma(text, lemma)
        return Unit(key, word_class, ((key, form),), lemma)

    def _unit_of_words(self, text: str) -> Unit:
        is_stop_word = self.language.is_stop_word(text)
        if text.isdecimal() and len(text) <= MAX_WORD_LENGTH and not is_stop_word:
            return Unit(text, "9", symbols=(text,))
        keys, terms, symbols, lemma = [], [], [], ""
        for start, end in word_spans(text):
            key, form, lemma = self.language.read(word := text[start:end])
            keys.append(key)
            if self.language.is_term(word):
                terms.append((key, form))
            elif not word.isalpha():
                symbols.append(key)
        key = "-".join(keys)
        symbols = [] if is_stop_word else symbols + [key] * (len(keys) > 1)
        return Unit(key, self._classify_other(text, is_stop_word), (*terms,), lemma, (*symbols,))

    def _class_by_lemma(self, word: str, lemma: str) -> str:
        """A noun by its ending may be none by the dictionary: faster, fled, maintenu."""
        if self.name == "en" and lemma != word and not word.endswith(_IRREGULAR_PLURALS):
            return "a" if word.endswith("er") else "e"
        if self.name == "fr" and word.endswith("ment") and not lemmas.french(f"{word}s"):
            return "V"
        is_verb = lemma.endswith(("er", "ir", "re")) and word.removesuffix("s") != lemma
        return "e" if self.name == "fr" and is_verb and not word.endswith(("e", "es")) else "n"

    def _is_adjective(self, word: str) -> bool:
        last = word.rpartition("-")[2]
        return not self.is_given_name(word) and last.isalpha() and lemmas.is_adjective(last)

    def _is_attribute(self, word: str) -> bool:
        if self.is_adjective(word) or not word.endswith("er") or self.is_given_name(word):
            return self.is_adjective(word)
        places = (word[:-2], word[:-1], f"{word[:-2]}en", f"{word[:-3]}en")
        return any(map(lemmas.is_proper_noun, places))

    def _is_common(self, word: str) -> bool:
        last, unit = word.rpartition("-")[2], self.unit(word)
        if self.name != "de" or self.is_given_name(word) or unit.key in self.places:
            return False
        return last.istitle() and (last in self.titles or lemmas.is_common_noun(last, unit.lemma))

    def _keys(self, words: str) -> frozenset[str]:
        return frozenset(map(self.language.key, words.split()))

    def _classify(self, text: str) -> str:
        if text >= FIRST_HAN and HAN_RUN.match(text):
            return self._classify_han(text)
        if text == text.lower():
            return self.open_class(text)
        head, _, tail = text.rpartition("-")
        if head and tail.islower() and self.open_class(tail) in "ae":
            return "a"  # "EU-weite", "Debian-based"
        return "N" if text.istitle() or (text[0].isupper() and text[1:].islower()) else "X"

    def _classify_other(self, text: str, is_stop_word: bool) -> str:
        """The class of a unit that is not simply a term."""
        is_letter = len(text) == 1 and text.isalpha() and not HAN_RUN.match(text)
        if is_letter or is_stop_word:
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
        if self.name != "zh":  # loading jieba's parts of speech does not pay for a quoted word
            return "n" if len(word) > 1 else "S"
        return "z" if len(word) == 1 else _chinese_classes().get(chinese_class(word), "n")

    @cached_property
    def stop_phrases(self) -> dict[str, list[list[str]]]:
        """The keys of each entry in the stop lists that has several units, under the first."""
        chinese = self.name == "zh"
        phrases: dict[str, list[list[str]]] = {}
        for entry in self.language.stop_list.entries:
            if not entry.isalpha() or (chinese and len(entry) > 2 and not entry.isascii()):
                keys = [self.unit(text).key for text in split_tokens(entry)[1::2]]
                if len(keys) > 1:
                    phrases.setdefault(keys[0], []).append(keys)
        return phrases


@per_stop_lists
def grammar(code: str) -> Grammar:
    """The shared `Grammar` for any language code."""
    return Grammar(code)


@cache
def given_names() -> frozenset[str]:
    """Common given names, of all languages."""
    return frozenset(_sections()["names"]["given"].split())


@cache
def _sections() -> dict[str, Any]:
    return tomllib.loads(GRAMMAR_PATH.read_text(encoding="utf-8"))


@cache
def _chinese_classes() -> dict[str, str]:
    return _inverted(_sections()["zh"]["tags"])


def _ending_in(endings: str) -> re.Pattern[str]:
    return re.compile(f"(?:{'|'.join(endings.split())})$")


def _inverted(classes: dict[str, str]) -> dict[str, str]:
    return {word: name for name, words in classes.items() for word in words.split()}
