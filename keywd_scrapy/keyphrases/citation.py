"""The form in which a keyword is printed: "Deutsche Post" for "der Deutschen Post"."""

import re
from collections import Counter

from keywd_scrapy.keyphrases.passage import Passage
from keywd_scrapy.lang.forms import best_form
from keywd_scrapy.lang.lemmas import ADJECTIVE_ENDING, nominative
from keywd_scrapy.lang.lexicon import zipf
from keywd_scrapy.lang.words import without_inclusive_ending

# The articles, by what they can stand before.
_GENITIVE = re.compile("(?i:des|[dkms]?eines|dieses|jenes|ihres|unseres)")
_SINGULAR = re.compile(f"{_GENITIVE.pattern}|(?i:de[mn]|k?eine[mn]|diesem|[ai]m|zum|vom|beim)")
_PLURAL = re.compile("(?i:die|de[nr]|[dkms]eine|diese|ihre|alle|viele)")
_FEMININE = re.compile("(?i:die|[dkms]?eine|diese|ihre|unsere|zur)")
_FEMININE_OR_MASCULINE = re.compile("(?i:der|[dkms]?einer|dieser|jeder|ihrer|unserer|aller)")
_NEUTER = re.compile("(?i:das|dieses|jedes|ins|ans|aufs|fürs)")

_SPACES = (" ", " „", ' "', " »", " «")
_WEAK_NOUN = re.compile("(?:ent|ant|ist|(?<!ta)at|oge|graf|nom|ot|et)$")


def citation_form(passage: Passage, starts: list[int], length: int) -> str:
    """A phrase's usual spelling on the page, in German in the nominative."""
    start, parts = starts[0], passage.parts
    is_headline = length > 1 and start == 0 and passage.grammar.name == "de"
    if len(starts) > 1 and not (is_headline and passage.is_adjective(0)):
        spellings = passage.spellings(starts, length)
        if spellings.count(spellings[0]) < len(starts):
            start = starts[spellings.index(best_form(Counter(spellings)))]
    if passage.grammar.name == "fr":
        return "".join(map(without_inclusive_ending, parts[2 * start + 1 : 2 * (start + length)]))
    if passage.grammar.name != "de":
        return passage.spelling(start, length)
    return _noun(passage, start) if length == 1 else _phrase(passage, start, starts, length)


def is_genitive(passage: Passage, at: int) -> bool:
    """Whether a German noun ends in the s of "des Akkus" or "Merkels Plan", not of a plural."""
    word, unit, grammar = passage.word(at), passage.units[at], passage.grammar
    if word[-1] != "s" or word[-2:] == "ss" or word.lower().endswith(unit.lemma.lower() or "\0"):
        return False
    if not unit.lemma and (word[-2] in "siu" or not word[-2].islower()):
        return word[:-1] in passage.unit_of
    if unit.key in grammar.places or (word[-2] not in "aeiouy" and grammar.is_common(word)):
        return True
    if _GENITIVE.fullmatch(article := _article(passage, at)):
        return True
    if _PLURAL.fullmatch(article) or grammar.is_given_name(word):
        return False
    is_before_noun = passage.classes[2 * at + 2 : 2 * at + 4] in (" N", " a")
    if (unit.lemma.istitle() and (word[-2] not in "aeiouy" or len(word) > 6)) or word[
        :-1
    ] in passage.unit_of:
        return is_before_noun or passage.classes[2 * at - 1 : 2 * at + 1] == "N "
    return is_before_noun and not unit.lemma and grammar.is_common(passage.word(at + 1))


def _noun(passage: Passage, at: int) -> str:
    word, lemma = passage.parts[2 * at + 1], passage.units[at].lemma
    first, hyphen, last = word.rpartition("-")
    if word[-1] not in "sn" or last == lemma:
        return word
    form = first + hyphen + nominative(last, lemma)
    if word[-1] == "s":
        if len(form) < len(word) - 1:
            return form
        return word[:-1] if is_genitive(passage, at) else word
    singular = form.removesuffix("n" if lemma.endswith("e") else "en")
    is_weak = lemma and singular.endswith(lemma) and _WEAK_NOUN.search(singular)
    return singular if is_weak and _SINGULAR.fullmatch(_article(passage, at)) else form


def _phrase(passage: Passage, start: int, starts: list[int], length: int) -> str:
    parts, last = passage.parts[2 * start + 1 : 2 * (start + length)], start + length - 1
    adjectives = 0
    while adjectives < length - 1 and passage.is_adjective(start + adjectives):
        adjectives += 1
    if adjectives == length - 1 or passage.grammar.is_attribute(parts[-3]):
        parts[-1] = _noun(passage, last)
    elif _ends_in_genitive(passage, start, last):
        parts[-1] = parts[-1][:-1]
    if adjectives:
        ending = _adjective_ending(passage, start, starts, adjectives, parts[2 * adjectives])
        for at in range(0, 2 * adjectives, 2):
            parts[at] = ADJECTIVE_ENDING.sub(ending, parts[at])
    return "".join(parts)


def _ends_in_genitive(passage: Passage, start: int, last: int) -> bool:
    """So does "Angela Merkels", but not "General Motors" or "Serena Williams"."""
    word = passage.word(last)
    if word[-1] != "s":
        return False
    is_declined = passage.units[last].lemma == word[:-1]
    if passage.grammar.is_given_name(passage.word(start)):
        is_before_noun = passage.classes[2 * last + 2 : 2 * last + 4] in (" N", " a")
        is_known_without = zipf(word[:-1], "de") > zipf(word, "de") == 0
        return word[:-1] in passage.unit_of or (is_declined and is_before_noun) or is_known_without
    return is_declined and bool(_GENITIVE.fullmatch(_article(passage, start)))


def _adjective_ending(
    passage: Passage, start: int, starts: list[int], adjectives: int, noun: str
) -> str:
    """The ending with no article: er or es before a masculine or neuter singular, else e."""
    written, lemma = passage.word(start + adjectives), passage.units[start + adjectives].lemma
    is_dative_plural = written.endswith(("ern", "eln")) and written != noun
    is_plural = lemma and not noun.lower().endswith(lemma.lower())
    if is_dative_plural or is_plural or passage.grammar.is_adjective(noun):
        return "e"
    uses = [use for use in starts if passage.word(use + adjectives) in (noun, written)]
    # Where nothing stands before it, as in a title, the phrase most likely is in the nominative.
    for use in sorted(uses, key=lambda use: bool(_article(passage, use))):
        if ending := _shown_ending(passage, use, noun):
            return ending
    return "es" if passage.grammar.neuter.search(noun.lower()) else "er"


def _shown_ending(passage: Passage, start: int, noun: str) -> str:
    """What one use says of the noun's gender. "dem" and "des" leave two open, and give ""."""
    article, ending = _article(passage, start), passage.word(start)[-2:]
    is_feminine = passage.grammar.feminine.search(noun.lower())
    if _FEMININE_OR_MASCULINE.fullmatch(article):
        return "e" if ending == "en" else "er"
    if _NEUTER.fullmatch(article) or ending == "es":
        return "es"
    if _FEMININE.fullmatch(article) or ending[-1] == "e":
        return "e"
    if ending == "er":
        before = passage.classes[2 * start - 1 : 2 * start + 1]
        is_oblique = before in ("P ", "O ") or (before == "N " and passage.word(start).islower())
        return "e" if is_oblique or is_feminine else "er"
    if ending == "en" and not _SINGULAR.fullmatch(article):
        return "e" if noun.endswith("n") or is_feminine else ""
    return "e" if article.lower() == "den" and noun.endswith("en") else ""


def _article(passage: Passage, at: int) -> str:
    """The word before a noun and its adjectives, within its clause."""
    for before in range(at - 1, max(-1, at - 6), -1):
        if passage.parts[2 * before + 2] not in _SPACES:
            break
        if passage.classes[2 * before + 1] not in "aV9" and not passage.is_adjective(before):
            return passage.word(before)
    return ""
