"""Splitting a compound into real words: "Arbeitsmarkt" into "Arbeit" and "Markt".

A part must be in the language's dictionary, and a short one also in common use. Letters that spell
a word by chance, as in "Direktor" or "Beispiel", are no part.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain
from math import log10
from typing import NamedTuple

from keywd_scrapy.lang.folders import word_list
from keywd_scrapy.lang.lemmas import german
from keywd_scrapy.lang.lexicon import lexicon, share

LONGEST_COMPOUND = 50

# Frequencies are on the Zipf scale, where 3 is once in a million words and 6 once in a thousand.
_RARE, _COMMON, _EVERYDAY, _FUNCTION_WORD = 2.5, 3.2, 3.7, 5.7
_LEEWAY = 0.9
"""How much rarer than the whole word a short part may be."""
_CACHED = 100_000
_GERMAN = "de"
"""The one language that is cut by a dictionary. The others are cut by word frequencies alone."""


def _listed(name: str) -> list[str]:
    return word_list(_GERMAN, "compounds", name)


_SHORT_NOUNS, _PARTICLES, _BOUND_FORMS, _PREPOSITIONS = (
    frozenset(_listed(name)) for name in ("short_nouns", "particles", "bound_forms", "prepositions")
)
_PREFIX, _SUFFIX, _PARTICIPLE, _ENDE = (
    re.compile("|".join(_listed(name)))
    for name in ("prefixes", "suffixes", "declined", "participle_ending")
)
_SHORT_MODIFIERS = {one.split(":")[0]: one.split(":")[-1] for one in _listed("short_modifiers")}
_JOINTS = _listed("joints")
_OTHER_LANGUAGES = word_list("und", "compounds", "languages")
_OTHER_JOINTS = ("", *word_list("und", "compounds", "joints"))


class _Part(NamedTuple):
    word: str
    """As a dictionary spells it, so a German noun has its capital."""
    frequency: float
    doubt: float = 0
    """1 if it is inflected, which counts against a last part: "Reissorte" has no "Orte"."""


class Guess(NamedTuple):
    """A split that holds if the corpus has the part that the dictionary lacks."""

    unknown: str
    parts: tuple[str, str]


def joins_words(lang: str) -> bool:
    """Whether a language writes compounds as one word."""
    return lang == _GERMAN or lang in _OTHER_LANGUAGES


@lru_cache(_CACHED)
def split(word: str, lang: str) -> tuple[str, str] | None:
    """The two words that a word joins, without their joint. Each may be a compound itself."""
    if not joins_words(lang) or not (5 <= len(word) <= LONGEST_COMPOUND and word.isalpha()):
        return None
    lower = word.lower()
    splits = [*(_german_splits(lower) if lang == _GERMAN else _other_splits(lower, lang))]
    if not splits or _is_loanword(lower, own := _frequency(lower, lang), lang):
        return None
    likely = [pair for pair in splits if _is_likely(pair, own)]
    best = max(likely, key=_merit) if likely[1:] else next(iter(likely), None)
    return best and (best[0].word, best[1].word)


def parts_of(word: str, lang: str) -> tuple[str, ...]:
    """A word's parts, their parts, and so on."""
    if not (parts := split(word, lang)):
        return ()
    return parts[0], *parts_of(parts[0], lang), parts[1], *parts_of(parts[1], lang)


def guesses(word: str, lang: str) -> list[Guess]:
    """For a German word that is neither known nor split: a noun beside a name or a new word."""
    lower = word.lower()
    is_open = lang == _GERMAN and 7 <= len(word) <= LONGEST_COMPOUND and word.isalpha()
    if not is_open or _is_known(word) or split(word, lang) or _frequency(lower, "en") > _RARE:
        return []
    found, has = [], lexicon(_GERMAN).has
    for cut in range(3, len(word) - 2):
        first, last = lower[:cut].title(), lower[cut:].title()
        if cut > 3 and (has(last) or lower[cut:] in _SHORT_NOUNS) and _noun(lower[cut:]):
            forms = dict.fromkeys([first, first.removesuffix("s")])
            own = [Guess(form, (form, last)) for form in forms if not _is_known(form)]
        elif len(last) > 3 and (known := _modifier(lower[:cut])) and not _is_known(last):
            own = [Guess(last, (known.word, last))]
        else:
            continue
        found += [] if _SUFFIX.fullmatch(lower, cut) else own
    return found


def _is_known(word: str) -> bool:
    """Whether the German dictionary has a word, in either case."""
    has = lexicon(_GERMAN).has
    return has(word.title()) or has(word.lower())


def _frequency(word: str, lang: str = _GERMAN) -> float:
    """How frequent a word is in the language at large, on the Zipf scale. 2.5 for all below 3."""
    own = share(word, "nb" if lang == "nn" else lang)
    return log10(own) + 9 if own else _RARE


def _merit(pair: tuple[_Part, _Part]) -> float:
    """Frequent parts are likelier, but short ones are frequent by chance."""
    return (
        sum(min(part.frequency, 4.5) - 0.5 * (len(part.word) < 4) for part in pair) - pair[1].doubt
    )


def _is_likely(pair: tuple[_Part, _Part], own: float) -> bool:
    """A word of this frequency is not made of far rarer short ones."""
    length = len(pair[0].word) + len(pair[1].word)
    least = max(own - _LEEWAY, _EVERYDAY if length < 8 else 0)
    return all(len(part.word) > 4 or part.frequency >= least for part in pair)


def _is_loanword(word: str, own: float, lang: str) -> bool:
    """Such as "Monitor", which is not made of native words."""
    forms = {word, word.removesuffix("en"), word.removesuffix("s")}
    english = max([_frequency(form, "en") for form in forms])
    return english > _RARE and english > max(own, *(_frequency(form, lang) for form in forms)) - 0.4


def _german_splits(word: str) -> Iterator[tuple[_Part, _Part]]:
    """A known word is cut where its lemma is, and a verb not at all."""
    noun, other = _lemma(word.title()).lower(), _lemma(word).lower()
    if other and (other in (noun, word) or _PARTICIPLE.search(word)):
        noun = ""  # an infinitive or adjective that may be written with a capital
    if not noun and other.endswith("n"):
        return
    lemma, is_adjective = noun or other, bool(other) and not noun
    for cut in _cuts(word, lemma):
        if _is_participle(word, cut, bool(lemma)):
            continue
        head = (cut > 3 or not is_adjective) and _head(word[cut:], lemma[cut:], is_adjective)
        if head and (modifier := _first_part(word[:cut], lemma) or _compound(word[:cut])):
            yield modifier, head


def _cuts(word: str, lemma: str) -> list[int]:
    """Before some word, but not before a suffix, nor just after a prefix, as in "Vorm|arsch"."""
    prefix = _PREFIX.match(word)
    is_prefixed = prefix and len(word) > prefix.end() + 3 and _is_known(word[prefix.end() :])
    first, base = prefix.end() + 3 if prefix and is_prefixed else 2, lemma or word
    has, last = lexicon(_GERMAN).has, len(base) - 3
    cuts = [at for at in range(first, last) if has(end := base[at:]) or has(end.title())]
    cuts += [at for at in (last, last + 1) if at >= first and base[at:] in _SHORT_NOUNS]
    return [at for at in cuts if not (_SUFFIX.fullmatch(word, at) or _SUFFIX.fullmatch(lemma, at))]


def _is_participle(word: str, cut: int, is_listed: bool) -> bool:
    """Whether the "ende" at a cut is that of "Vorsitzende", and not of "Zeilenende"."""
    if not _ENDE.fullmatch(word, cut):
        return False
    first = word[:cut]
    return not _noun(first) or (is_listed and bool(_lemma(f"{first}en") or _lemma(f"{first}end")))


@lru_cache(_CACHED)
def _head(form: str, lemma: str, is_adjective: bool) -> _Part | None:
    """The last part. `lemma` is what is left of the whole word's, if that is known."""
    if is_adjective:
        part = _entry(lemma) if _lemma(lemma) == lemma else None
        return part and _Part(form, part.frequency)
    if lemma:
        part = _noun(lemma)  # "Rechtecke" has "Eck", but "Metadaten" has no "Datum"
        return part and part._replace(word=(lemma if form.startswith(lemma) else form).title())
    return _noun(form) or (_entry(form) if len(form) > 4 else None)


def _first_part(text: str, lemma: str) -> _Part | None:
    """`lemma` is that of the whole word, if it is known."""
    if text in _BOUND_FORMS or (text in _PREPOSITIONS and _frequency(lemma) < _EVERYDAY):
        return _Part(text, _EVERYDAY)
    if text in _PARTICLES or text in _PREPOSITIONS:
        return None
    is_combining_form = len(text) > 4 and text.endswith("o") and _frequency(text) > _RARE
    return _modifier(text) or (_Part(text.title(), _COMMON) if is_combining_form else None)


@lru_cache(_CACHED)
def _modifier(text: str) -> _Part | None:
    """A noun with any joint or without its e, an adjective, or the stem of a verb."""
    if short := _SHORT_MODIFIERS.get(text):
        return _Part(short, _EVERYDAY + _LEEWAY)
    whole = _noun(text)
    base = german(text.title()) if whole else ""
    if whole and base.istitle() and f"{text}e".startswith(base.lower()):
        whole = whole._replace(word=base)
    elif whole and whole.doubt and whole.frequency < _COMMON and text.endswith(("a", "i")):
        whole = None  # a learned plural begins no compound: "Diktator" has no "Dikta"
    if len(text) < 4:
        return whole
    is_other_word = _lemma(text) == text and not text.endswith("en")
    if is_other_word and (not whole or _lemma(f"{text}em")) and (adjective := _entry(text)):
        return whole or (adjective if adjective.frequency < _FUNCTION_WORD else None)
    if whole and whole.frequency >= _EVERYDAY and (whole.doubt or _lemma(f"{base}es") == base):
        return whole  # "Reis" is a word of its own, but "Such" is only "Suche" cut short
    for form in (f"{text}e", f"{text.removesuffix('s')}e"):
        if (
            (noun := _noun(form))
            and noun.frequency >= _EVERYDAY
            and german(form.title()) == form.title()
        ):
            return noun
    verbs = (_entry(form) for form in (f"{text}en", f"{text}n") if _lemma(form) == form)
    return whole or next(filter(None, chain(map(_noun, _without_joint(text)), verbs)), None)


def _without_joint(text: str) -> list[str]:
    return [text.removesuffix(joint) for joint in _JOINTS if text.endswith(joint)]


@lru_cache(_CACHED)
def _noun(text: str) -> _Part | None:
    if not (lemma := _lemma(text.title())) and text not in _SHORT_NOUNS:
        return None
    if text in _SHORT_NOUNS or (len(text) > 3 and lemma.lower() in _SHORT_NOUNS):
        return _Part(text.title(), _frequency(lemma or text), len(lemma) != len(text))
    return _entry(text.title()) if lemma.istitle() else None


def _entry(form: str) -> _Part | None:
    """A form in the German dictionary, unless it is too rare for its length."""
    if min(len(form), len(lemma := _lemma(form))) < 4:
        return None
    own = max(_frequency(form), _frequency(lemma) - 0.3)
    return (
        _Part(form, own, lemma != form)
        if own >= _COMMON or min(len(form), len(lemma)) > 4
        else None
    )


@lru_cache(_CACHED)
def _compound(text: str) -> _Part | None:
    """A first part that is a compound itself, with any joint."""
    forms = (form.title() for form in (text, *_without_joint(text)) if len(form) > 6)
    return next((_Part(form, _RARE - 1) for form in forms if split(form, _GERMAN)), None)


def _other_splits(word: str, lang: str) -> Iterator[tuple[_Part, _Part]]:
    """Without a dictionary, both parts must be frequent words, and none a function word."""

    def part(text: str) -> _Part | None:
        own = _frequency(text, lang)
        least = _EVERYDAY + 0.5 if len(text) < 4 else _COMMON
        return _Part(text, own) if len(text) > 2 and least <= own < _FUNCTION_WORD else None

    for cut in range(3, len(word) - 2):
        if last := part(word[cut:]):
            forms = (word[:cut].removesuffix(joint) for joint in _OTHER_JOINTS)
            yield from ((first, last) for form in forms if (first := part(form)))


def _lemma(form: str) -> str:
    if not (lemma := lexicon(_GERMAN).get(form)):
        return ""
    if lemma == f"{form.lower()}n" and german(form) == form and _frequency(form) > _RARE:
        return form  # it has "Gabel" and "Leder" only as forms of verbs
    return lemma.replace("ß", "ss") if "ss" in form else lemma  # it still spells "Paß"
