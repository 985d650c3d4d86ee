"""The terms that stand for a token in the index. Pages and queries both go through here.

Stems and runs of letters rank the hits. Which pages are hits is decided by *keys*, which are
stricter: the word's spelling, its lemma or stem, and those of the words that it is made of.
"""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from keywd_scrapy.corpus.document import Statistics
from keywd_scrapy.lang.folders import in_every_language, word_list
from keywd_scrapy.lang.language import MAX_WORD_LENGTH, language
from keywd_scrapy.lang.lexicon import has_quick_lexicon, lexicon, zipf
from keywd_scrapy.lang.stopwords import per_stop_lists
from keywd_scrapy.lang.words import FIRST_HAN, HAN_RUN, fold, simplified, word_spans
from keywd_scrapy.search.answer import Span
from keywd_scrapy.search.compounds import Guess, guesses, parts_of, split

GRAM_LENGTH = 4
_RULES = in_every_language("search")
MIXED_IN = [lang for lang, rules in _RULES.items() if rules.get("is_mixed_in")]
"""The languages whose words are recognised on a page in any other."""

BY_LEMMA = [lang for lang, rules in _RULES.items() if rules.get("by_lemma")]
_READ_AS = {lang: rules["read_as"] for lang, rules in _RULES.items() if "read_as" in rules}
_DISTINCT_STEM = 7
"""From this length on, words with one stem are related. "Burg" and "Bürger" are not."""
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "œ": "oe", "æ": "ae", "ß": "ss"})
_ACCENT = re.compile("[\u0300-\u036f]")
_ADDRESS_PIECE = re.compile(r"[^\W_]+")
_WORD_PIECE = re.compile("[^-‐‑]+")
_CAMEL_HUMP = re.compile(r"(?<=[a-zäöüß])(?=[A-ZÄÖÜ])|(?<=[A-Z\d])(?=[A-Z][a-z]{2})")
_MANY_HUMPS, _MEAN_HUMP = 5, 4
"""Digits, and more parts than this that are shorter on average, are signs of a hash."""
_SHORTEST_FOREIGN = 4
_FEMININE = tuple(end for lang in BY_LEMMA for end in word_list(lang, "compounds", "feminine"))
_GENDERED = re.compile(
    "|".join(p for lang in BY_LEMMA for p in word_list(lang, "compounds", "gendered"))
)


class TokenTerms(NamedTuple):
    """What finds and ranks a token on a page. No term holds white space."""

    stems: tuple[str, ...] = ()
    words: tuple[str, ...] = ()
    grams: tuple[str, ...] = ()
    parts: tuple[str, ...] = ()
    """The stems of the words inside its pieces, and of its pieces written as one word."""
    keys: tuple[str, ...] = ()
    spellings: tuple[str, ...] = ()
    """The words that it adds to the vocabulary."""
    guesses: tuple[Guess, ...] = ()


def read_token(token: str, lang: str) -> TokenTerms:
    """The terms of a token on a page in a language."""
    if HAN_RUN.match(token):  # Chinese is found by its characters, wherever words end
        words = words_of(token, language(lang).is_stop_word)
        offered = (token,) * (len(token) > 1 and bool(words))
        return TokenTerms(stems_of(token, [lang])[0], words, spellings=offered)
    if token.isalpha():
        return _read_piece(token[:MAX_WORD_LENGTH], lang)
    pieces, code = pieces_of(token), read_as(lang)
    forms = [] if _is_address(token) else joined_forms(pieces)
    joined = [word for word in forms if not language(code).is_stop_word(word)]
    is_offered = bool(joined) and "-" in token and len(token) <= MAX_WORD_LENGTH
    whole = TokenTerms(
        parts=tuple(_stem(word, code) for word in joined[:1]),
        keys=tuple(key for word in joined for key in _word_keys(word, code)),
        spellings=(token,) * is_offered,
    )
    each = [_cached_piece(piece, lang) for piece in pieces]
    return TokenTerms._make(sum(column, ()) for column in zip(*each, whole, strict=True))


def stems_of(token: str, langs: Collection[str]) -> list[tuple[str, ...]]:
    """In each language, one for each piece. A stop word is its own: "wurde" is not "Würde"."""
    if HAN_RUN.match(token):
        return [tuple(simplified(token))] * len(langs)
    pieces = pieces_of(token)
    return [tuple([stem(piece, lang) for piece in pieces]) for lang in langs]


def words_of(token: str, is_stop_word: Callable[[str], bool]) -> tuple[str, ...]:
    """The pieces in their `plain` spelling, without stop words. A Chinese word is one."""
    pieces = [token] if HAN_RUN.match(token) else pieces_of(token)
    return tuple([plain(piece) for piece in pieces if not is_stop_word(piece)])


def grams_of(word: str) -> tuple[str, ...]:
    """A plain word's runs of four letters, with `_` for its ends. None for Chinese."""
    if word >= FIRST_HAN and HAN_RUN.match(word):
        return ()
    word = f"_{word}_"
    return tuple([word[at : at + GRAM_LENGTH] for at in range(len(word) - GRAM_LENGTH + 1)])


@per_stop_lists
def word_keys(word: str, lang: str) -> tuple[str, ...]:
    """The keys of a whole word on a page: its spelling, its stem, and perhaps its lemma."""
    return _word_keys(word, read_as(lang))


def query_keys(word: str, langs: Iterable[str]) -> frozenset[str]:
    """The keys that a typed word looks for on pages in some languages."""
    has_lemma, keys = any(_dictionary(lang)(word) for lang in BY_LEMMA), {plain(word)}
    for lang in {*MIXED_IN, *map(read_as, langs)}:
        if language(lang).is_stop_word(word):
            continue
        if lang in BY_LEMMA:
            keys.update(_lemma_keys(word, lang))
        elif not has_lemma or _dictionary(lang)(word):  # the English stem of "Ende" is "end"
            keys.add(f"{lang}~{stem(word, lang)}")
    return frozenset(keys)


def read_as(lang: str) -> str:
    """The language by whose rules the words on a page get their keys."""
    return str(_READ_AS.get(lang, lang))


def is_word_in(corpus: Statistics) -> Callable[[str], bool]:
    """Tells whether a word that no dictionary has stands on its own on some page."""
    return lambda word: bool(corpus.df_of_key(word.casefold()))


def exact_key(word: str) -> str:
    """The key of this very form, in any case. Stop words have one too."""
    return f"={fold(word)}"


def option_key(word: str) -> str:
    """The key of a word that stands after a dash, as a command's option does."""
    return f"-{fold(word)}"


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


def character_pairs(text: str) -> list[str]:
    """Chinese characters that stand side by side, which do not depend on where words end."""
    return [a + b for run in HAN_RUN.findall(text) for a, b in pairwise(simplified(run))]


def plain(text: str) -> str:
    """As typed on any keyboard: lower case, ü as ue, ß as ss, é as e, and simplified Chinese."""
    text = text[:MAX_WORD_LENGTH]
    text = text.lower() if text.isascii() and text.isalpha() else fold(text)
    if text.isascii() or (text := text.translate(_UMLAUTS)).isascii():
        return text
    return unaccented(simplified(text))


def unaccented(text: str) -> str:
    """In lower case and without any accent: ü as u."""
    letters = unicodedata.normalize("NFD", text.casefold())
    return unicodedata.normalize("NFC", _ACCENT.sub("", letters)) or text


def _read_piece(word: str, lang: str) -> TokenTerms:
    code, own = read_as(lang), _stem(word, lang)
    if language(code).is_stop_word(word):
        return TokenTerms((own,), keys=(exact_key(word),))
    spelled, humps = plain(word), camel_parts(word)
    keys = exact_key(word), *_keys(word, spelled, own if code == lang else _stem(word, code), code)
    stems, spellings = tuple[str, ...](), (word,) * (len(word) > 1)
    for part in [*humps, *(part for one in humps or [word] for part in parts_of(one, code))]:
        more = _as_part(part, code)
        stems, keys, spellings = stems + more.parts, keys + more.keys, spellings + more.spellings
    for other in _other_languages(word, code):
        keys += _word_keys(word, other)
        keys += tuple(key for part in parts_of(word, other) for key in _as_part(part, other).keys)
    open_splits = () if stems else tuple(guesses(word, code))
    return TokenTerms((own,), (spelled,), grams_of(spelled), stems, keys, spellings, open_splits)


_cached_piece = per_stop_lists(_read_piece)


@per_stop_lists
def _as_part(word: str, lang: str) -> TokenTerms:
    if language(lang).is_stop_word(word):
        return TokenTerms()
    spellings = (word,) * (len(word) > 1)
    return TokenTerms(parts=(_stem(word, lang),), keys=_word_keys(word, lang), spellings=spellings)


def _stem(word: str, lang: str) -> str:
    rules, lower = language(lang), word.lower()
    return plain(word if rules.is_stop_word(lower) else rules.stem(lower))


stem = per_stop_lists(_stem)


def _word_keys(word: str, lang: str) -> tuple[str, ...]:
    return _keys(word, plain(word), _stem(word, lang), lang)


def _keys(word: str, spelled: str, own_stem: str, lang: str) -> tuple[str, ...]:
    """A word that the dictionary lacks needs no lemma if its stem is distinct."""
    keys: tuple[str, ...] = spelled, f"{lang}~{own_stem}"
    if lang not in BY_LEMMA:
        return keys
    if _feminine(word):
        keys += (f"{keys[1]}{_feminine(word)}",)
    has, lower = lexicon(lang).has, word.lower()
    if has(lower):
        return *keys, *{_lemma_key(word, lang), _lemma_key(lower, lang)}
    is_needed = len(own_stem) < _DISTINCT_STEM or has(word.capitalize())
    return (*keys, _lemma_key(word, lang)) if is_needed else keys


def _feminine(word: str) -> str:
    """What keeps "Ministerin" from finding "Minister", whose stem it has."""
    return "♀" * word.lower().endswith(_FEMININE)


def _other_languages(word: str, lang: str) -> list[str]:
    """Those that have a word which the page's language lacks. Pages often mix them."""
    if len(word) < _SHORTEST_FOREIGN or _dictionary(lang)(word):
        return []
    others = [other for other in MIXED_IN if other != lang]
    found = [other for other in others if _dictionary(other)(word)]
    if found or lang not in MIXED_IN or not word.istitle():
        return found
    # Short parts are found in names by chance.
    return [o for o in others if min(map(len, split(word, o) or [""])) >= _SHORTEST_FOREIGN]


@cache
def _dictionary(lang: str) -> Callable[[str], bool]:
    """Tells a language's words: by its dictionary, or else by its list of frequent words."""
    if lang not in MIXED_IN and not has_quick_lexicon(lang):
        return lambda word: zipf(word, lang) > 0
    has = lexicon(lang).has
    return lambda word: has(word.lower()) or has(word.capitalize())


def _lemma_keys(word: str, lang: str) -> Iterator[str]:
    """ "Spiele" means the noun, but "Drucken" and "Rote" may open a sentence."""
    yield _lemma_key(word.capitalize(), lang)
    other = _lemma_key(word.lower(), lang)
    if word.islower() or not other.endswith("n") or other == f"{lang}:{plain(word)}":
        yield other
    if len(own := stem(word, lang)) >= _DISTINCT_STEM or not _dictionary(lang)(word):
        yield f"{lang}~{own}{_feminine(word)}"


def _lemma_key(word: str, lang: str) -> str:
    return f"{lang}:{plain(language(lang).key(word))}"


def _is_address(token: str) -> bool:
    return "@" in token or "://" in token or token.startswith("www.")
