"""The terms that stand for a token in the index. Pages and queries both go through here.

Stems and runs of letters rank the hits. Which pages are hits is decided by *keys*, which are
stricter: the word's spelling, its lemma or stem, and those of the words that it is made of.
"""

import re
import unicodedata
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from keywd_scrapy.lang.language import MAX_WORD_LENGTH, language
from keywd_scrapy.lang.lexicon import lexicon
from keywd_scrapy.lang.stopwords import per_stop_lists
from keywd_scrapy.lang.words import FIRST_HAN, HAN_RUN, fold, simplified, word_spans
from keywd_scrapy.search.answer import Span
from keywd_scrapy.search.compounds import Guess, frequency, guesses, is_known, parts_of, split

GRAM_LENGTH = 4
STEMMED = ("de", "en", "fr")
"""The languages whose keys are more than a word's spelling."""

_KEYED_AS = {"zh": "en", "und": "de"}
_DISTINCT_STEM = 7
"""From this length on, German words with one stem are related. "Burg" and "Bürger" are not."""
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "œ": "oe", "æ": "ae"})
_ACCENT = re.compile("[\u0300-\u036f]")
_ADDRESS_PIECE = re.compile(r"[^\W_]+")
_WORD_PIECE = re.compile("[^-‐‑]+")
_CAMEL_HUMP = re.compile(r"(?<=[a-zäöüß])(?=[A-ZÄÖÜ])|(?<=[A-Z\d])(?=[A-Z][a-z]{2})")
_MANY_HUMPS, _MEAN_HUMP = 5, 4
"""Digits, and more parts than this that are shorter on average, are signs of a hash."""
_SHORTEST_FOREIGN, _SEVERAL = 5, 3
_MORE_GERMAN = 0.7
"""On the Zipf scale: five times as frequent in German as in the page's language."""
_GENDERED = re.compile("[a-z]In(?:nen)?$")


class Terms(NamedTuple):
    """What ranks a token. No term holds white space."""

    stems: tuple[str, ...]
    """One for each piece. A stop word is its own stem, so "wurde" is no form of "Würde"."""
    words: tuple[str, ...]
    """The pieces in their `plain` spelling, without stop words. A Chinese word is one."""
    grams: tuple[str, ...]
    """Each word's runs of four letters, with `_` for its ends. None for Chinese."""


class TokenKeys(NamedTuple):
    """What finds a token on a page."""

    keys: frozenset[str]
    parts: tuple[str, ...]
    """The stems of the words inside its pieces, and of its pieces written as one word."""
    spellings: tuple[str, ...]
    """The words that it adds to the vocabulary."""
    guesses: tuple[Guess, ...]


@per_stop_lists
def terms_of(token: str, lang: str) -> Terms:
    """The terms of a token, in a page or query in that language."""
    rules = language(lang)
    if HAN_RUN.match(token):
        word = plain(token)
        return Terms(tuple(simplified(token)), () if rules.is_stop_word(token) else (word,), ())
    pieces = pieces_of(token)
    words = tuple(plain(piece) for piece in pieces if not rules.is_stop_word(piece))
    grams = tuple(gram for word in words for gram in _grams(f"_{word}_"))
    return Terms(tuple(stem(piece, lang) for piece in pieces), words, grams)


@per_stop_lists
def keys_of(token: str, lang: str) -> TokenKeys:
    """The keys of a token in a paragraph in that language."""
    if HAN_RUN.match(token):  # Chinese is found by its characters, wherever words end
        is_offered = len(token) > 1 and not language(lang).is_stop_word(token)
        return TokenKeys(frozenset(), (), (token,) * is_offered, ())
    pieces, lang = pieces_of(token), _KEYED_AS.get(lang, lang)
    words = telling(pieces, lang)
    parts = telling([part for word in words for part in _inside(word, lang)], lang)
    joined = telling(joined_forms(pieces) if not _is_address(token) else [], lang)
    keys = {key for word in (*words, *parts, *joined) for key in word_keys(word, lang)}
    offered = [*words, *parts, *[token] * (bool(joined) and "-" in token)]
    return TokenKeys(
        frozenset(keys.union(map(exact_key, pieces))),
        tuple(stem(word, lang) for word in (*parts, *joined[:1])),
        tuple(word for word in offered if 1 < len(word) <= MAX_WORD_LENGTH),
        tuple(guess for word in words for guess in guesses(word, lang)),
    )


@per_stop_lists
def word_keys(word: str, lang: str) -> tuple[str, ...]:
    """The keys of a whole word on a page: its spelling, its stem, and in German its lemma."""
    if (lang := _KEYED_AS.get(lang, lang)) not in STEMMED:
        return (plain(word),)
    forms = dict.fromkeys((word, word.lower())) if lang == "de" else ()
    return plain(word), f"{lang}~{stem(word, lang)}", *map(_lemma_key, forms)


@per_stop_lists
def query_keys(word: str) -> frozenset[str]:
    """The keys that a typed word looks for, in whichever language a page is."""
    # The English stem of "Ende" would find "end".
    is_german = is_known(word)
    langs = (lang for lang in STEMMED if lang == "de" or not is_german or _is_word_of(word, lang))
    keys = {f"{lang}~{stem(word, lang)}" for lang in langs if telling([word], lang)}
    if telling([word], "de"):
        keys.add(_lemma_key(word.capitalize()))
        # "Spiele" means the noun, but "Drucken" and "Rote" may begin a sentence.
        other = _lemma_key(word.lower())
        if word.islower() or not other.endswith("n") or other == f"de:{plain(word)}":
            keys.add(other)
        if len(stem(word, "de")) < _DISTINCT_STEM and is_german:
            keys.remove(f"de~{stem(word, 'de')}")
    return frozenset({plain(word), *keys})


def exact_key(word: str) -> str:
    """The key of this very form, in any case. Stop words have one too."""
    return f"={fold(word)}"


def option_key(word: str) -> str:
    """The key of a word that stands after a dash, as a command's option does."""
    return f"-{fold(word)}"


@per_stop_lists
def stem(word: str, lang: str) -> str:
    """The `plain` stem of one piece."""
    rules = language(lang)
    return plain(word if rules.is_stop_word(word.lower()) else rules.stem(word))


def telling(words: Iterable[str], lang: str) -> list[str]:
    """Those that are no stop words."""
    return [word for word in words if not language(lang).is_stop_word(word)]


def piece_spans(token: str) -> list[Span]:
    """A token's words cut at their hyphens, an address cut at every sign, or each character."""
    if HAN_RUN.match(token):
        return list(pairwise(range(len(token) + 1)))
    if token.isalpha():
        return [(0, min(len(token), MAX_WORD_LENGTH))]
    piece = _ADDRESS_PIECE if _is_address(token) else _WORD_PIECE
    words = word_spans(token[: 2 * MAX_WORD_LENGTH])
    return [found.span() for start, end in words for found in piece.finditer(token, start, end)]


def pieces_of(token: str) -> list[str]:
    """The texts at `piece_spans`."""
    if token.isalpha() and token < FIRST_HAN:  # only a short cut, for most tokens
        return [token[:MAX_WORD_LENGTH]]
    return [token[start:end] for start, end in piece_spans(token)]


def joined_forms(pieces: list[str]) -> list[str]:
    """All the pieces as one word, as "WLAN" for "W-LAN", and then each two neighbours."""
    runs = [pieces, *map(list, pairwise(pieces))] if len(pieces) > 1 else []
    apart = (
        run
        for run in runs
        if not any(a[-1:].isdigit() and b[0].isdigit() for a, b in pairwise(run))
    )
    return list(dict.fromkeys(first + "".join(others).lower() for first, *others in apart))


def camel_parts(word: str) -> list[str]:
    """The words in a name such as "getElementById", or none."""
    parts = [] if word[1:].islower() or _GENDERED.search(word) else _CAMEL_HUMP.split(word)
    is_choppy = len(parts) > _MANY_HUMPS and len(word) < _MEAN_HUMP * len(parts)
    return parts if len(parts) > 1 and (word.isalpha() or not is_choppy) else []


def german_words(tokens: Iterable[str], lang: str) -> set[str]:
    """The German words among the tokens of a page in another language that has a dictionary.

    Rare words and compounds count only beside several common ones, since names look like them.
    """
    if (lang := _KEYED_AS.get(lang, lang)) == "de" or lang not in STEMMED:
        return set()
    words = [token for token in tokens if _may_be_german(token, lang)]
    sure = {word for word in words if _is_rather_german(word, lang)}
    if len(sure) < _SEVERAL:
        return sure
    return {word for word in words if is_known(word) or split(word, "de")}


def character_pairs(text: str) -> list[str]:
    """Chinese characters that stand side by side, which do not depend on where words end."""
    return [a + b for run in HAN_RUN.findall(text) for a, b in pairwise(simplified(run))]


def plain(text: str) -> str:
    """As typed on any keyboard: lower case, ü as ue, ß as ss, é as e, and simplified Chinese."""
    text = fold(text[:MAX_WORD_LENGTH])
    return text if text.isascii() else unaccented(simplified(text).translate(_UMLAUTS))


def unaccented(text: str) -> str:
    """In lower case and without any accent: ü as u."""
    letters = unicodedata.normalize("NFD", text.casefold())
    return unicodedata.normalize("NFC", _ACCENT.sub("", letters)) or text


def _inside(word: str, lang: str) -> list[str]:
    humps = camel_parts(word)
    return [*humps, *(part for own in humps or [word] for part in parts_of(own, lang))]


@per_stop_lists
def _may_be_german(token: str, lang: str) -> bool:
    return len(token) >= _SHORTEST_FOREIGN and token.isalpha() and not _is_word_of(token, lang)


@per_stop_lists
def _is_rather_german(word: str, lang: str) -> bool:
    forms = (word, language("de").key(word)) if is_known(word) else ()
    return any(frequency(form, "de") > frequency(form, lang) + _MORE_GERMAN for form in forms)


def _is_word_of(word: str, lang: str) -> bool:
    return any(map(lexicon(lang).get, (word.lower(), word.capitalize())))


def _lemma_key(word: str) -> str:
    return f"de:{plain(language('de').key(word))}"


def _is_address(token: str) -> bool:
    return "@" in token or "://" in token or token.startswith("www.")


def _grams(word: str) -> list[str]:
    return [word[start : start + GRAM_LENGTH] for start in range(len(word) - GRAM_LENGTH + 1)]
