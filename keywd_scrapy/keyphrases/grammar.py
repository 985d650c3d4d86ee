"""A word class for each form, from the dictionary and the language's `grammar.toml`: no tagger.

| Between phrases                | In lower case          | With a capital                      |
|--------------------------------|------------------------|-------------------------------------|
| D determiner, P preposition    | n noun                 | N common noun, E institution        |
| C conjunction, B auxiliary     | s plural noun          | R name in the dictionary, L place   |
| M word before a verb           | a adjective            | U unknown, G given name, T title    |
| V plain verb or adverb         | v verb                 | H name with what may be a genitive  |
| O "of", W particle of a name   | e participle           | A adjective, Q one made of a place  |
| d f m other words inside names | g gerund or modifier   | X acronym or code, K kind of club   |
| F another language's stop word | z one Han character    | I capitalised by its place alone    |
| S any other stop word          | u unknown, or no word  | Y stop word: "Den Haag"             |
| Z date or measure, 9 number    |                        | J initial                           |
| q word that cites a source     |                        |                                     |
"""

import re
from collections.abc import Callable, Mapping
from functools import cache, cached_property, lru_cache, partial
from typing import Any, NamedTuple, TypeVar

from keywd_scrapy.lang import lemmas
from keywd_scrapy.lang.folders import language_data
from keywd_scrapy.lang.language import CACHED_WORDS, MAX_WORD_LENGTH, language
from keywd_scrapy.lang.lexicon import zipf
from keywd_scrapy.lang.stopwords import per_stop_lists
from keywd_scrapy.lang.words import (
    FIRST_HAN,
    HAN_RUN,
    chinese_class,
    fold,
    split_tokens,
    word_spans,
)

ANY_LANGUAGE = "und"
"""The folder with the defaults."""

CAPITALS = "NERLUGHAQXKIY"
LOWER_CASE = "nsavegzu"
OPEN_CLASSES = f"{CAPITALS}T{LOWER_CASE}"
FUNCTION_CLASSES = "DPCBMOWdfmq"

SHORT_NOUN = 5
"""Up to so many letters, a German noun is as likely a name."""

_LONGEST_NAME = 12  # letters; a longer German word is a compound
_NUMBER = re.compile(r"[\d.,]+")
# Addresses, "z.B.", "A.4", "20th", "30-jährige".
_NO_NAME = re.compile(r".*(?:://|@)|[a-z]\.\w\.|www\.|[A-Z]\.\d|[\W\d]+(?:[a-zäöüß]*|Jährig.*)$")

_K = TypeVar("_K")
_V = TypeVar("_V")


class Unit(NamedTuple):
    """What is known of a form wherever it stands."""

    key: str
    word_class: str
    terms: tuple[tuple[str, str], ...] = ()
    """The key of each term in it, and the form to print."""
    lemma: str = ""
    """The lemma of its last word. "" for one that no dictionary has."""
    symbols: tuple[str, ...] = ()
    """The keys of its words that are no terms or stop words, and its own if it has several."""
    implied: tuple[str, ...] = ()
    """The forms that it speaks of: "WM" for "WM-Finale", and "Libyen" for "libysche"."""


_new_unit: Callable[[tuple[Any, ...]], Unit] = partial(tuple.__new__, Unit)  # three times as fast


class Cache(dict[_K, _V]):
    """A bounded cache. A hit is twice as fast as in `lru_cache`, which also keeps an order."""

    def __init__(self, make: Callable[[_K], _V]) -> None:
        self._make = make

    def __missing__(self, key: _K) -> _V:
        if len(self) >= CACHED_WORDS:
            self.clear()
        self[key] = value = self._make(key)
        return value


class Grammar:
    """Tells a form's key, terms and class in one language."""

    def __init__(self, code: str) -> None:
        self.language = language(code)
        own = language_data(code, "grammar")
        self.rules = rules_of(code)
        self.declines = "declension" in own
        """Whether nouns have capitals and cases, as in German."""
        self.vague = frozenset(map(self.language.key, own.get("vague", "").split()))
        self._has_folder = bool(own)
        self._words = _names_words() | _inverted(own.get("words", {}))
        self._keys = {self.language.key(w): c for w, c in _inverted(own.get("keys", {})).items()}
        self._by_ending = _by_ending(own.get("endings", {}), self.rules["default"])
        self._by_inflection = _by_ending(own.get("inflected", {}), "n")
        self._inflections = tuple(own.get("inflections", "").split())
        self._infinitives = tuple(self.rules["infinitives"].get(code, "").split())
        self._institutions = tuple(own.get("institutions", "").split())
        self._roles = tuple(own.get("roles", "").split())
        self._tags = _inverted(own.get("tags", {}))
        self._demonyms = dict(pair.split(":") for pair in own.get("demonyms", "").split())
        self.unit = Cache(self._unit).__getitem__
        self.is_adjective = lru_cache(CACHED_WORDS)(self._is_adjective)
        """Whether a word can be a declined adjective."""

    def lower_class(self, word: str) -> str:
        """The class of a word in lower case that is no stop word."""
        return self._words.get(word) or self._by_ending(word[2:])

    def _unit(self, form: str) -> Unit:
        if not form.isalpha():
            return self._unit_of_words(form)
        key, shown, lemma = self.language.read(form)
        if not self.language.is_term(form):
            return Unit(key, self._other_class(form, key, "", self.language.is_stop_word(form)))
        if form.istitle() and form not in self._words and key not in self._keys:
            word_class = self._capital_class(form, key, lemma)  # only a short cut, for most forms
        else:
            word_class = self._class(form, key, lemma)
        implied = self._places(form) if word_class in "aAQ" and self._demonyms else ()
        return _new_unit((key, word_class, ((key, shown),), lemma, (), implied))

    def _unit_of_words(self, form: str) -> Unit:
        is_stop_word = self.language.is_stop_word(form)
        if form.isdecimal() and len(form) <= MAX_WORD_LENGTH and not is_stop_word:
            return Unit(form, "9", symbols=(form,))
        keys, terms, symbols, lemma = [], [], [], ""
        for start, end in word_spans(form):
            key, shown, lemma = self.language.read(word := form[start:end])
            keys.append(key)
            if self.language.is_term(word):
                terms.append((key, shown))
            elif not word.isalpha():
                symbols.append(key)
        key = "-".join(keys)
        symbols = [] if is_stop_word else symbols + [key] * (len(keys) > 1)
        word_class = self._other_class(form, key, lemma, is_stop_word)
        implied = self._parts(form) if word_class not in "SL" and "-" in form else ()
        return Unit(key, word_class, (*terms,), lemma, (*symbols,), implied)

    def _parts(self, form: str) -> tuple[str, ...]:
        """The parts of a German compound are nouns, where those of a double name are not."""
        parts = form.split("-")
        if not self.declines or parts[0] in given_names():
            return ()
        nouns = [self._demonyms.get(p.lower(), p) for p in parts if p[:1].isupper() and p[1:]]
        if len(parts) > 2 and parts[0].istitle() and parts[1][:1] < "a":
            nouns.append("-".join(parts[:-1]))  # "Formel-1" for "Formel-1-Pilot"
        return tuple(nouns) if parts[-1][:1].isupper() else self._places(form) or tuple(nouns)

    def _places(self, adjective: str) -> tuple[str, ...]:
        lower = adjective.lower()
        place = self._demonyms.get(lower) or self._demonyms.get(lower.rstrip("mnrs")[:-1])
        place = place or (adjective != lower and lower[-2:] == "er" and self._place_of(adjective))
        return (place,) if place else ()

    def _place_of(self, adjective: str) -> str:
        """Genf for Genfer, and Dresden for Dresdner. A place is more usual than its adjective."""
        places = adjective[:-2], adjective[:-1], f"{adjective[:-2]}en", f"{adjective[:-3]}en"
        place, code = next(filter(lemmas.is_proper_noun, places), ""), self.language.code
        return place if place and zipf(place, code) >= zipf(adjective, code) else ""

    def _class(self, form: str, key: str, lemma: str) -> str:
        if listed := self._words.get(form) or self._keys.get(key):
            return "H" if listed == "L" and _has_added_s(form, key) else listed
        if form >= FIRST_HAN and HAN_RUN.match(form):
            return self._han_class(form)
        if form == form.lower():
            return self._lower_class(form, lemma)
        head, _, last = form.rpartition("-")
        if head and last.islower() and self.lower_class(last) in "ae":
            return "a"  # "EU-weite", "Debian-based"
        if head in given_names() and (last in given_names() or len(last) < SHORT_NOUN or not lemma):
            return "G"  # "Jean-Luc"
        if last[:1].isupper() and last[1:].islower():
            word_class = self._capital_class(last, key, lemma)
            return "N" if head and lemma and self.declines and word_class in "RHQ" else word_class
        return "X" if not form[0].isupper() or not form[1:].islower() else "N"

    def _lower_class(self, word: str, lemma: str) -> str:
        word_class = self._by_ending(word[2:])
        if lemma.endswith(self._infinitives) and word not in _noun_forms(lemma):
            return "v"
        if word_class == "v" and self.declines and not (lemma and word.isalpha()):
            return "u"  # "ver.di", "ödp"
        if lemma == word and word.endswith(self._inflections):
            return "n"  # "bias", "président"
        is_inflected = word_class == "n" and lemma not in (word, "")
        return self._by_inflection(word) if is_inflected else word_class

    def _capital_class(self, word: str, key: str, lemma: str) -> str:
        if not self.declines:
            return "N" if lemma.islower() else "R" if lemma else "U"
        if (word[-1] == "e" or word[-2] == "e") and lemmas.is_adjective(word):
            return "A"
        if word[-2:] == "er" and self._place_of(word):
            return "Q"
        if len(word) > _LONGEST_NAME or lemmas.is_common_noun(word, lemma):
            is_institution = key.endswith(self._institutions)
            return "E" if is_institution else "T" if key.endswith(self._roles) else "N"
        return "H" if _has_added_s(word, key) else "R" if lemma else "U"

    def _other_class(self, form: str, key: str, lemma: str, is_stop_word: bool) -> str:
        """The class of a form that is not simply a term."""
        is_letter = len(form) == 1 and form.isalpha() and not HAN_RUN.match(form)
        if is_letter or is_stop_word:
            word_class = self._stop_class(fold(form))
            return "X" if word_class == "F" and len(form) == 2 and form.isupper() else word_class
        if _NUMBER.fullmatch(form):
            return "9"
        if not form or len(form) > MAX_WORD_LENGTH or _NO_NAME.match(form):
            return "S"
        return self._class(form, key, lemma)

    def _stop_class(self, word: str) -> str:
        if (listed := self._words.get(word, "S")) in FUNCTION_CLASSES:
            return listed
        return "F" if self._has_folder and word in self.language.stop_list.foreign else "S"

    def _han_class(self, word: str) -> str:
        if not self._tags:  # loading jieba's parts of speech does not pay for a quoted word
            return "n" if len(word) > 1 else "S"
        return "z" if len(word) == 1 else self._tags.get(chinese_class(word), "n")

    def _is_adjective(self, word: str) -> bool:
        last = word.rpartition("-")[2]
        return word not in given_names() and last.isalpha() and lemmas.is_adjective(last)

    @cached_property
    def stop_phrases(self) -> dict[str, list[list[str]]]:
        """The keys of each entry in the stop lists that has several tokens, under the first."""
        phrases: dict[str, list[list[str]]] = {}
        for entry in self.language.stop_list.entries:
            may_split = not entry.isalpha() or (
                self._tags and len(entry) > 2 and entry >= FIRST_HAN
            )
            if may_split and len(forms := split_tokens(entry)[1::2]) > 1:
                keys = [self.unit(form).key.replace("-", "") for form in forms]
                phrases.setdefault(keys[0], []).append(keys)
        return phrases


@per_stop_lists
def grammar(code: str) -> Grammar:
    """The shared `Grammar` for any language code."""
    return Grammar(code)


@cache
def rules_of(code: str) -> Mapping[str, Any]:
    """A language's `grammar.toml`, over the defaults."""
    return {**language_data(ANY_LANGUAGE, "grammar"), **language_data(code, "grammar")}


@cache
def given_names() -> frozenset[str]:
    """Common given names, of all languages."""
    return frozenset(language_data(ANY_LANGUAGE, "grammar")["lists"]["given"].split())


@cache
def class_pattern(*patterns: str) -> re.Pattern[str]:
    """Compile patterns over word classes, as `und/grammar.toml` describes them."""
    either = "|".join(patterns).replace(" ", "[ =&]") or "(?!)"
    either = re.sub(r"\[[^]]*]", lambda group: group[0].replace("@", CAPITALS), either)
    return re.compile(either.replace("@", f"[{CAPITALS}]"))


def _names_words() -> dict[str, str]:
    names = language_data(ANY_LANGUAGE, "grammar")["lists"]
    particles = {"W": names["particles"], "Y": names["capital_particles"]}
    return _inverted({"G": names["given"], "K": names["clubs"]} | particles)


def _noun_forms(lemma: str) -> tuple[str, ...]:
    return lemma, f"{lemma}s", f"{lemma}es", f"{lemma[:-1]}i"


def _has_added_s(word: str, key: str) -> bool:
    return word[-1] == "s" and key[-1] != "s"


def _by_ending(classes: Mapping[str, str], default: str) -> Callable[[str], str]:
    """Gives the class of a word's longest listed ending. A class with none is the default."""
    default = next((name for name, endings in classes.items() if not endings), default)
    table = {ending[::-1]: name for ending, name in _inverted(classes).items()}
    match = re.compile("|".join([*sorted(table, key=len, reverse=True), ""])).match
    return lambda word: table.get(match(word[::-1])[0], default)  # type: ignore[index]


def _inverted(classes: Mapping[str, str]) -> dict[str, str]:
    return {word: name for name, words in classes.items() for word in words.split()}
