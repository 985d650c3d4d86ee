"""A word's lemma, from the word alone: the dictionary's, checked against the dictionary itself.

The dictionary knows one reading of each form, and that is often a rare one: "Quelle" as a form of
"Quell". Its other entries tell, since only a lemma has a plural of its own: "Quellen".
"""

import re
from collections.abc import Callable
from functools import cache, lru_cache, partial

from keywd_scrapy.lang.folders import SUPPORTED, language_data, word_list
from keywd_scrapy.lang.lexicon import has_quick_lexicon, lexicon

ADJECTIVE_ENDING = re.compile("(?<=..)e[mnrs]?$")

LookUp = Callable[[str], str]
"""Gives the lemma of a run of letters, or "" if it is unknown."""


def _corrections(lang: str) -> dict[str, str]:
    """From entries that are `form:lemma`, or a form that is a lemma itself."""
    entries = (entry.split(":") for entry in word_list(lang, "language", "lemmas"))
    return {entry[0]: entry[-1] for entry in entries}


_GERMAN, _ENGLISH, _FRENCH = map(_corrections, ("de", "en", "fr"))
_NOUNS = {name: tuple(v.split()) for name, v in language_data("de", "language")["nouns"].items()}
_ADJECTIVES = tuple(language_data("de", "language")["adjectives"]["endings"].split())
_SURE_ENDING = re.compile("|".join(_NOUNS["sure_ending"]))
_PLURAL_IN_EN = re.compile(f"(?i:{'|'.join(_NOUNS['plural_in_en'])})$")
_PLACES, _OWN_PLURALS = _NOUNS["places"], _NOUNS["own_plurals"]

_CACHED_LEMMAS = 100_000
_LONGEST_HEAD, _SURE_HEAD, _SHORTEST_HEAD = 11, 6, 4
_PLURAL_S = re.compile(r"(?i:.*[aeiouyäöü].*[^siu])s|[A-Z]{2,}s")
_LONGEST_NAME = 11
_LAST_VOWEL = re.compile("(?:au|[aou])(?=[^aeiou]+$)")
_UMLAUTS = {"a": "ä", "o": "ö", "u": "ü", "au": "äu"}
_LINK = re.compile("(?:e?s|e?n)$")


def german(word: str) -> str:
    """The lemma of a German word, with a capital if it is a noun. "" if it is unknown."""
    get = lexicon("de").get
    if word.islower():
        lemma = get(word)
        if not lemma:
            return _german_noun(word.capitalize())
        # In "ich frage" and "spiel!" nothing but the case tells a rare verb from its noun.
        if lemma != word and lemma.startswith(word) and lemma[-1] == "n":
            return noun if _german_noun(noun := word.capitalize()) == noun else lemma
        return lemma if lemma == word else _german_base(lemma)
    word = word.capitalize()
    return _german_noun(word) or ((lemma := get(word.lower())) and _german_base(lemma))


def german_compound(word: str) -> str:
    """The lemma of an unknown noun by its last part, or "": Romalagern has Romalager."""
    if ending := _SURE_ENDING.search(word, len(word) - 3):
        return word[: ending.start()]
    if word.endswith(_PLACES):
        return ""
    for cut in range(max(3, len(word) - _LONGEST_HEAD), len(word) - _SHORTEST_HEAD + 1):
        head = _german_head(word[cut:])
        if head and (len(word) - cut >= _SURE_HEAD or _is_german(word[:cut])):
            return word[:cut] + head
    return ""


def english(word: str) -> str:
    """The lemma of an English word, or "" if it is unknown."""
    if not word.isascii():
        return ""
    get, lower = lexicon("en").get, word.lower()
    lemma = _ENGLISH.get(lower) or get(lower) or get(word.capitalize())
    if lemma.endswith("ing") and lemma not in _ENGLISH:
        return get(lemma) or lemma
    return lemma


def french(word: str) -> str:
    """The lemma of a French word, or "" if it is unknown."""
    get, word = lexicon("fr").get, word.lower()
    if word in _FRENCH:
        return _FRENCH[word]
    lemma = get(word)
    if lemma in ("", word):
        return lemma
    if word[-1] == "s" and get(word[:-1]) == word[:-1]:
        return word[:-1]
    return word if get(f"{word}s") == word else lemma


HOOKS: dict[str, LookUp] = {"de": german, "en": english, "fr": french}
"""The languages whose dictionary is checked by code. Any other's is taken at its word."""


@cache
def lemmatizer(lang: str) -> LookUp | None:
    """The look-up for pages in a language. None if it has no dictionary that is quick to get.

    Pages mix languages, so a folder may name several dictionaries, which are asked in turn.
    """
    if lang not in SUPPORTED and not has_quick_lexicon(lang):
        return None
    codes = language_data(lang, "language").get("dictionaries", [lang])
    look_ups = [HOOKS.get(code) or partial(_listed, code, _corrections(code)) for code in codes]
    has_compounds = german in look_ups

    def lemma(word: str) -> str:
        if word[-1:] == "s" and len(word) > 2 and word[:-1].isupper():
            word = word[:-1]  # "APIs" is no form of "Apis"
        if len(word) <= 3 and word.isupper():
            return ""
        for look_up in look_ups:
            if found := look_up(word):
                return found if "ß" in word else found.replace("ß", "ss")  # Flusses, Fluß
        if has_compounds and len(word) > 6 and word[-1] in "ensrENSR":
            return german_compound(word.capitalize())
        return ""

    return lemma


def without_plural_s(word: str) -> str:
    """An unknown word without what is most likely an ending: Obamas and PCs, but not HTTPS."""
    return word[:-1] if word[-1] in "sS" and _PLURAL_S.fullmatch(_recased(word)) else word


def nominative(word: str, lemma: str) -> str:
    """A German noun without the ending of a genitive or dative. A plural stays a plural."""
    if not (word[-1] in "sn" and lemma[:1].isupper() and word != lemma and word.istitle()):
        return word
    if word[-1] == "s":
        return lemma if word.startswith(lemma) else word
    shorter = word[:-1]
    if shorter == lemma:
        is_declined = lemma.endswith(_NOUNS["dative_in_n"]) or german(f"{lemma}m")
        return lemma if is_declined else word
    if not shorter.startswith(lemma) and len(shorter) <= len(lemma) and shorter[-1] == "e":
        return word  # Firmen
    if shorter.startswith(lemma) and _PLURAL_IN_EN.search(lemma, max(0, len(lemma) - 7)):
        return word
    return shorter if (german(shorter) or german_compound(shorter)) == lemma else word


def is_adjective(word: str) -> bool:
    """Whether a German word, in any case, can be a declined adjective or participle."""
    lower = word.lower()
    ending = ADJECTIVE_ENDING.search(lower)
    if not ending:
        return False
    get, stem = lexicon("de").get, lower[: ending.start()]
    lemma = get(lower)
    if not lemma:  # the dictionary lacks many: erneuerbar
        return stem.endswith(_ADJECTIVES) and not get(word) and not get(stem.title())
    return lemma == stem or (lemma != lower and bool(get(f"{stem}em") and get(f"{stem}es")))


def is_common_noun(word: str, lemma: str) -> bool:
    """Whether a German word with this lemma has a plural or a genitive in -es, as no name has."""
    if not lemma[:1].isupper():
        return False
    if word not in (lemma, f"{lemma}s") or lemma.endswith(_NOUNS["common"]):
        return True
    get = lexicon("de").get
    if not get(lemma) or len(lemma) > _LONGEST_NAME:
        return True
    if lemma.endswith(("e", "er", "el")):
        return get(f"{lemma}n") == lemma
    umlauted = _LAST_VOWEL.sub(lambda vowel: _UMLAUTS[vowel[0]], lemma)
    return lemma in map(get, (f"{lemma}en", f"{lemma}es", f"{umlauted}e", f"{lemma}nen"))


def is_proper_noun(word: str) -> bool:
    """Whether the German dictionary has a word as a name: Genf, Dresden."""
    get = lexicon("de").get
    is_known = len(word) > 3 and word[0].isupper() and get(word) == word
    return is_known and get(word.lower()) in ("", word) and not is_common_noun(word, word)


def _listed(code: str, corrections: dict[str, str], word: str) -> str:
    get, lower = lexicon(code).get, word.lower()
    lemma = corrections.get(lower) or get(lower)
    if not lemma:
        return get(word.capitalize())
    # A plural tells that its singular is a lemma too, and no form of a verb: cuenta, cuentas.
    return lower if lemma != lower == get(f"{lower}s") else lemma


def _german_noun(word: str) -> str:
    get = lexicon("de").get
    found = _GERMAN.get(word) or get(word)
    if not found and "ss" not in word:
        return ""
    if found != word and "ss" in word and "ss" in (found or word):  # Swiss spelling, and capitals
        found = get(word.replace("ss", "ß")) or found
    if not found or word in _GERMAN:
        return found
    if found.endswith(_OWN_PLURALS) and word.endswith("en"):
        return word
    if found.islower():
        if found == f"{word.lower()}n":
            return word  # "Anker" is no form of "ankern"
        if word[-1] == "e" and get(f"{word}n")[:1].isupper() and get(f"{word}n") != word:
            return word  # "Verletzte" is as much a noun as "Verletzten"
    if len(found) > 7 and word in (f"{found}e", f"{found}en") and _is_participle(found):
        return f"{found}e"  # die Versicherten
    if found != word and _inflects(word):
        return word
    return _german_base(found) if found != word or word[-1] in "rs" else found


@lru_cache(_CACHED_LEMMAS)
def _german_base(lemma: str) -> str:
    """What the dictionary gives as a lemma may be a form itself: Vereinigten, Vereinigte."""
    get = lexicon("de").get
    if lemma.islower():
        return get(lemma) or lemma
    if lemma.endswith("er") and lemma in (get(f"{lemma[:-1]}m"), get(f"{lemma[:-1]}n")):
        return lemma[:-1]  # der Beamte, ein Beamter
    if len(lemma) > 4 and lemma[-1] == "s" and lemma[-2] not in "esiu" and lemma not in _GERMAN:
        return lemma[:-1] if get(lemma[:-1]) == lemma[:-1] else lemma  # Russlands
    return lemma


@lru_cache(_CACHED_LEMMAS)
def _german_head(letters: str) -> str:
    found = _german_noun(letters.capitalize())
    return found.lower() if found[:1].isupper() else ""


def _inflects(noun: str) -> bool:
    """Whether a supposed form has forms of its own: Quelle has Quellen, and Spaten has Spatens."""
    get = lexicon("de").get
    if noun[-1] == "e":
        return get(f"{noun}n") == noun
    return noun.endswith("en") and get(f"{noun}s") == noun and not get(noun.lower())


def _is_participle(noun: str) -> bool:
    get = lexicon("de").get
    return noun[-1] in "td" and not get(f"{noun}s") and bool(get(f"{noun.lower()}em"))


def _is_german(first_part: str) -> bool:
    return bool(german(first_part) or german(_LINK.sub("", first_part)))


def _recased(word: str) -> str:
    return word.lower() if word.isupper() else word
