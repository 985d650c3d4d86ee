"""The terms that stand for a word in the index. Pages and queries both go through here."""

import re
import unicodedata
from itertools import pairwise
from typing import NamedTuple

from keywd_scrapy.text.language import MAX_WORD_LENGTH, language
from keywd_scrapy.text.stopwords import per_stop_lists
from keywd_scrapy.text.words import HAN_RUN, fold, split_words

GRAM_LENGTH = 4

_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "œ": "oe", "æ": "ae"})
_ACCENT = re.compile("[\u0300-\u036f]")
_SIGN = re.compile(r"[\W_]")
_HYPHEN = re.compile("[-‐‑]")


class Terms(NamedTuple):
    """One word's terms. None of them holds white space."""

    keys: tuple[str, ...]
    """A stem for each piece; for Chinese, each character."""
    plain: str
    grams: tuple[str, ...]
    """Each stem's runs of four letters, with `_` for its ends. None for Chinese."""
    is_stop_word: bool


def words_of(text: str, lang: str) -> list[str]:
    """The words of a clean text, as written."""
    return split_words(text, chinese=language(lang).segments_han)


@per_stop_lists
def terms_of(word: str, lang: str) -> Terms:
    """The terms of one of `words_of`."""
    rules = language(lang)
    if HAN_RUN.match(word):
        return Terms(tuple(word), plain(word), (), rules.is_stop_word(word))
    keys = tuple(plain(rules.key(piece)) for piece in pieces_of(word))
    grams = tuple(gram for key in keys for gram in _grams(f"_{key}_"))
    return Terms(keys, plain(word), grams, rules.is_stop_word(word))


def pieces_of(word: str) -> list[str]:
    """A word's parts between hyphens, or a web or mail address's between any signs."""
    joint = _SIGN if "@" in word or "://" in word or word.startswith("www.") else _HYPHEN
    return [piece for piece in joint.split(word[:MAX_WORD_LENGTH]) if piece]


def character_pairs(text: str) -> list[str]:
    """Chinese characters that stand side by side, which do not depend on where words end."""
    return [first + second for run in HAN_RUN.findall(text) for first, second in pairwise(run)]


def plain(text: str) -> str:
    """As typed on any keyboard: lower case, ü as ue, ß as ss, é as e."""
    text = fold(text[:MAX_WORD_LENGTH])
    if text.isascii():
        return text
    letters = unicodedata.normalize("NFD", text.casefold().translate(_UMLAUTS))
    return unicodedata.normalize("NFC", _ACCENT.sub("", letters)) or text


def _grams(word: str) -> list[str]:
    return [word[start : start + GRAM_LENGTH] for start in range(len(word) - GRAM_LENGTH + 1)]
