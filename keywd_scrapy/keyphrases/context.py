"""Word classes corrected by what stands around a token, and by its other uses in the text."""

import re
from itertools import pairwise

import numpy as np

from keywd_scrapy.arrays import Mask, among, codes, distinct, grouped
from keywd_scrapy.keyphrases.batch import JOINING, OPENING, Batch
from keywd_scrapy.keyphrases.grammar import (
    CAPITALS,
    FUNCTION_CLASSES,
    LOWER_CASE,
    OPEN_CLASSES,
    SHORT_NOUN,
    Grammar,
    class_pattern,
)
from keywd_scrapy.lang.lemmas import german

_BEFORE_CODE = re.compile(r"(?:[/\\%=$<{_]|--|[ *]\.)$")
_AFTER_CODE = re.compile(r"^[/\\=_[]")
_CUT_OFF = re.compile("^-[ ,/]")
_BEFORE_SENTENCE = re.compile("[„“«]")
_TITLE_SEPARATOR = re.compile(r"\s[-–—·•»›]\s|\||::")
_STOP = ord("S")
_LONGEST_BYLINE = 8  # tokens


def classify(batch: Batch) -> None:
    """Correct a batch's `classes` and `kinds`. Whatever may be in no phrase becomes an S."""
    _mask_fragments(batch)
    _mask_stop_phrases(batch)
    _mask_site_names(batch)
    _mask_bylines(batch)
    _doubt_capitals(batch)
    _admit_stop_words(batch)
    _find_nouns(batch)
    _find_common_nouns(batch)
    _mask_foreign_sentences(batch)
    _mark_repeated_pairs(batch)


def _after(mask: Mask) -> Mask:
    """Which positions follow one of these."""
    return np.concatenate([[False], mask[:-1]])


def _before(mask: Mask) -> Mask:
    return np.concatenate([mask[1:], [False]])


def _mask_fragments(batch: Batch) -> None:
    """Pieces of code ("/usr/bin"), of compounds ("Hoch- und Tiefbau") and of "4:1-Erfolg"."""
    in_code = batch.gap_is(_BEFORE_CODE) | _before(batch.gap_is(_AFTER_CODE))
    masked = (in_code & batch.is_class(LOWER_CASE)) | _before(batch.gap_is(_CUT_OFF))
    masked |= batch.gap_is(":") & _after(batch.is_class("9"))
    batch.classes[masked] = _STOP


def _mask_stop_phrases(batch: Batch) -> None:
    phrases, keys = batch.grammar.stop_phrases, batch.key_of_form[batch.form]
    seconds = {phrase[1] for found in phrases.values() for phrase in found}
    opens = np.fromiter(map(phrases.__contains__, batch.keys), bool)[keys]
    goes_on = np.fromiter(map(seconds.__contains__, batch.keys), bool)[keys]
    for start in np.flatnonzero(opens & _before(goes_on)).tolist():
        for phrase in phrases[batch.keys[keys[start]]]:
            if phrase == [batch.keys[key] for key in keys[start : start + len(phrase)].tolist()]:
                batch.classes[start : start + len(phrase)] = _STOP


def _mask_site_names(batch: Batch) -> None:
    """The pieces of a title like "Subject | Site" that the text does not take up.

    A name that stands in every title but in no text has no df to give it away.
    """
    is_cut = ~batch.in_body & batch.gap_is(_TITLE_SEPARATOR) & (batch.kinds != ord("\n"))
    if not is_cut.any():
        return
    votes = np.where(batch.anywhere(batch.in_body), 1, -1) * batch.is_class(OPEN_CLASSES)
    for text in set(batch.text[is_cut].tolist()):
        start, end = batch.starts[text], batch.body_starts[text]
        pieces = list(pairwise([start, *(start + np.flatnonzero(is_cut[start:end])), end]))
        unused = [piece for piece in pieces if votes[slice(*piece)].sum() <= 0]
        for piece in unused[1:] if unused == pieces else unused:
            batch.classes[slice(*piece)] = _STOP


def _mask_bylines(batch: Batch) -> None:
    """A short line of a body that gives credit, and is no sentence: "Von Carla Berg, SWR"."""
    openers = batch.grammar.rules.get("bylines", "").split()
    lines = np.flatnonzero(batch.kinds == ord("\n"))
    starts, ends = lines[:-1], lines[1:]
    is_short = (ends - starts <= _LONGEST_BYLINE) & batch.in_body[starts]
    for start, end in zip(starts[is_short].tolist(), ends[is_short].tolist(), strict=True):
        if batch.parts[2 * start + 1] in openers and not batch.parts[2 * end].strip():
            is_credit = batch.parts[2 * start + 2] == ": " or chr(batch.classes[start + 1]) in "GU"
            if is_credit:
                batch.classes[start:end] = _STOP


def _doubt_capitals(batch: Batch) -> None:
    """A capital says nothing at a sentence's start or in a heading; the word's other uses may."""
    grammar, is_lower = batch.grammar, batch.is_class(LOWER_CASE)
    is_doubted = among(batch.kinds, OPENING) | batch.gap_is(_BEFORE_SENTENCE)
    is_doubted &= ~(batch.is_class("A") & (batch.kinds == ord('"')))  # der „Goldene Ball“
    is_doubted[batch.abbreviations + 1] = False
    if not grammar.declines:
        line = np.cumsum(batch.kinds == ord("\n"))
        is_doubted |= np.bincount(line, is_lower)[line] == 0
    is_capital = batch.is_class("NERUHA")
    at = np.flatnonzero(is_capital & ~batch.anywhere(is_capital & ~is_doubted))
    cases, which = distinct(2 * batch.form[at] + batch.anywhere(is_lower)[at])
    found = [_class_at_start(grammar, batch.forms[n // 2], n % 2) for n in cases.tolist()]
    batch.classes[at] = codes("".join(found))[which]


def _class_at_start(grammar: Grammar, word: str, has_lower_case: bool) -> str:
    lower, unit = word.lower(), grammar.unit(word)
    own = "I" if unit.word_class == "N" else unit.word_class
    if grammar.declines and lower in grammar.language.stop_list.entries:
        return "S"  # "Laut" is a noun only inside a sentence
    if not (grammar.declines and unit.lemma):
        word_class = grammar.lower_class(lower)
        return word_class if word_class == "V" or has_lower_case else own
    if own == "A":
        return "a" if unit.lemma.islower() or has_lower_case else "I"
    return own if unit.lemma[0].isupper() or not german(lower) else "V"


def _admit_stop_words(batch: Batch) -> None:
    """Those that are part of a name: "in Den Haag", "Van der Bellen", "George W. Bush"."""
    is_joined, is_capital = batch.kinds == ord(" "), batch.is_class(CAPITALS)
    inside = np.flatnonzero(batch.is_class("DWOdF") & is_joined & _before(is_joined))
    is_title = np.fromiter(map(str.istitle, batch.forms), bool)
    if batch.grammar.declines:
        is_article = is_title & (batch.lengths <= 3)  # and no polite pronoun: "Ihre"
        batch.classes[inside[is_article[batch.form[inside]]]] = ord("Y")
        is_letter = (is_title & (batch.lengths == 1))[batch.form]  # "Wii U" is like "Formel 1"
        batch.classes[is_letter & is_joined & _after(is_capital)] = ord("9")
    at = batch.abbreviations[is_title[batch.form[batch.abbreviations]]]
    at = at[is_joined[at] & (batch.classes[at - 1] == ord("G")) & is_capital[at + 1]]
    batch.classes[batch.abbreviations] = _STOP
    batch.classes[at], batch.kinds[at + 1] = ord("J"), ord(" ")
    is_modifier = _before(batch.is_class(f"{CAPITALS}TZaW") & is_joined)
    batch.classes[batch.is_class("AQ") & ~is_modifier & ~_after(batch.is_class("G"))] = ord("N")


def _find_nouns(batch: Batch) -> None:
    """A word that only looks like a verb or an adjective: "le président", "bei der taz"."""
    if not (pattern := batch.grammar.rules.get("nouns")):
        return
    kinds = np.where(among(batch.kinds, OPENING), ord("."), ord(",")).astype(np.uint8)
    kinds[among(batch.kinds, JOINING)] = ord(" ")
    row = np.stack([kinds, batch.classes], axis=1).tobytes().decode()
    at = [match.end() // 2 - 1 for match in class_pattern(pattern).finditer(row)]
    uses = np.bincount(batch.word[at], minlength=len(batch.uses))
    is_noun = uses[batch.word] >= batch.grammar.rules.get("noun_uses", 1)
    batch.classes[is_noun & batch.is_class(LOWER_CASE)] = ord("n")


def _find_common_nouns(batch: Batch) -> None:
    """The dictionary has no plural of "Pubertät", as it has none of a name. An article tells.

    So does the want of one, where a short noun opens or ends a name: "West Ham", "Uschi Glas".
    """
    if not batch.grammar.declines:
        return
    is_joined = batch.kinds == ord(" ")
    has_article = batch.anywhere(_after(batch.is_class("Ddma")) & is_joined)
    batch.classes[batch.is_class("R") & has_article] = ord("N")
    lengths, is_bare = batch.lengths[batch.form], batch.is_class("NI") & ~has_article
    opens_name = _before(batch.is_class("RU") & is_joined) & (lengths <= SHORT_NOUN)
    ends_name = _after(batch.is_class("U")) & is_joined & (lengths <= SHORT_NOUN + 2)
    batch.classes[is_bare & (opens_name | ends_name)] = ord("R")


def _mask_foreign_sentences(batch: Batch) -> None:
    """The text's grammar would make nonsense of them. Only their names count."""
    sentence = np.cumsum(among(batch.kinds, OPENING))
    own = batch.is_class(f"{FUNCTION_CLASSES}S") & _before(batch.kinds != ord("\n"))
    is_foreign = np.bincount(sentence, batch.is_class("F")) > np.bincount(sentence, own)
    batch.classes[is_foreign[sentence] & batch.is_class(LOWER_CASE)] = _STOP


def _mark_repeated_pairs(batch: Batch) -> None:
    is_repeated = batch.uses[batch.word] > 1
    at = np.flatnonzero((batch.kinds == ord(" ")) & is_repeated & _after(is_repeated))
    pairs, _ = grouped(batch.word[at - 1] * len(batch.uses) + batch.word[at])
    batch.kinds[at[np.bincount(pairs)[pairs] > 1]] = ord("=")
