"""A language's words: which are stop words, and which are forms of one term."""

import re
import threading
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

import Stemmer

from keywd_scrapy.lang.detection import detect
from keywd_scrapy.lang.folders import SUPPORTED, language_data
from keywd_scrapy.lang.inflections import forms_of, inflected_from, readings
from keywd_scrapy.lang.lemmas import lemmatizer, nominative, without_plural_s
from keywd_scrapy.lang.lexicon import zipf
from keywd_scrapy.lang.stopwords import StopList, per_stop_lists
from keywd_scrapy.lang.words import (
    FIRST_HAN,
    HAN_RUN,
    chinese_class,
    fold,
    is_letter_run,
    simplified,
    split_tokens,
    without_inclusive_ending,
    word_spans,
)

__all__ = ["SUPPORTED", "Language", "Token", "detect", "language"]

MAX_WORD_LENGTH = 80
CACHED_WORDS = 100_000
_FUNCTION_ZIPF = 4.5  # a user's own stop words are mostly rarer, and nouns

POSSESSIVES = ("'s", "'S", "’s", "’S")


class Token(NamedTuple):
    """A word at `text[start:end]`. `key` is the same for all its inflected forms.

    `stop` marks all that is no term: stop words, single letters, words with digits or symbols
    ("2024", "MP3", "C++"), addresses, and words of more than `MAX_WORD_LENGTH` characters.
    """

    key: str
    start: int
    end: int
    stop: bool


class Language:
    """The lemmas, stems and stop list for one ISO 639-1 code."""

    def __init__(self, code: str) -> None:
        data = language_data(code, "language")
        self.code = code
        self.stop_list = StopList(code)
        self.segments_han: bool = language_data(code, "words").get("segments_han", True)
        self.capitalises_nouns: bool = data.get("capitalises_nouns", False)
        """Whether common nouns have a capital, as in German."""
        self._lemma = lemmatizer(code)
        self._stemmer = _stemmer(data.get("stemmer", code))
        self._stemming = threading.Lock()  # a stemmer has state, and the server has threads
        self._stem_ending = re.compile(data.get("stem_ending", "(?!)"))
        own = (word for word in self.stop_list.own if zipf(word, code) >= _FUNCTION_ZIPF)
        self._never_nouns = {*own, *readings(code)} if self.capitalises_nouns else set()
        self.has_rules = bool(self._lemma or self._stemmer or self.stop_list.own)
        """False for the languages that all read a word alike, as a run of letters."""
        self._cached_words = lru_cache(CACHED_WORDS)(self.words)
        self.token_key = lru_cache(CACHED_WORDS)(self._token_key)
        """`key` for any token, also one of several words, such as "COVID-19"."""

    def key(self, word: str) -> str:
        """The index key of one word as written: its lemma, in lower case and with ß as ss."""
        return self.read(word)[0]

    def stem(self, word: str) -> str:
        """One word's Snowball stem, which related words share too: Burg and Bürger."""
        word = fold(word)
        if self._stemmer is None or len(word) > MAX_WORD_LENGTH:
            return word[:MAX_WORD_LENGTH]
        with self._stemming:
            stem: str = self._stemmer.stemWord(word)
        return self._stem_ending.sub("", stem) if stem[-1:] == "s" else stem or word

    def read(self, word: str) -> tuple[str, str, str]:
        """One word's key, the form to print for it, and its lemma if a dictionary has one.

        Without a dictionary, the key is the stem.
        """
        if self._lemma is None or len(word) > MAX_WORD_LENGTH:
            return self.stem(word), word, ""
        if not word.isalpha():
            return self._read_joined(word)
        if word >= FIRST_HAN:
            return simplified(word).casefold(), word, ""
        if word.lower() in self._never_nouns and self._is_plain(word):
            found = (inflected_from(word.lower(), self.code) or (word,))[0]
            return found.casefold(), word, found
        if not (found := self._lemma(word)):
            return without_plural_s(word).casefold(), word, ""
        if found != word and word[-1] in "sn" and self.capitalises_nouns:
            return found.casefold(), self._nominative(word, found), found
        return found.casefold(), word, found

    def lemmas(self, form: str) -> tuple[str, ...]:
        """The lemmas that a token may be a form of, the likeliest first. There is always one.

        "fällt" is a form of "fallen" or "fällen". Unlike `key`, this takes no word in lower case
        for a noun: "frage" is a form of "fragen".
        """
        if not form.isalpha() or form >= FIRST_HAN or len(form) > MAX_WORD_LENGTH:
            head, hyphen, last = form.rpartition("-")
            if head and last.isalpha():
                return tuple(head + hyphen + lemma for lemma in self.lemmas(last))
            return (simplified(form),)
        if self._lemma is None or (1 < len(form) <= 3 and form.isupper()):
            return (form,)
        if self._is_plain(form) and (found := inflected_from(form.lower(), self.code)):
            return found
        key, _, lemma = self.read(form)
        return (lemma or (without_plural_s(form) if key != form.casefold() else form),)

    def inflections(self, word: str) -> set[str]:
        """The spellings in lower case of a word's likeliest lemma, and those that open a sentence.

        They add to the forms with the word's `key`, which lack "stand" for "stehen". A form with a
        capital is among them only if it is no noun. Empty for a noun, since keys have all of its.
        """
        if self._lemma is None or not (lemma := self.lemmas(word)[0]).islower():
            return set()
        forms = {form for form in forms_of(lemma, self.code) if form.islower()}
        return forms | {f.capitalize() for f in forms if lemma in self.lemmas(f.capitalize())}

    def tokens(self, text: str) -> list[Token]:
        """Every word of a clean text, in order."""
        parts = split_tokens(text, chinese=self.segments_han)
        offsets = list(accumulate(map(len, parts)))[:-1:2]
        return [
            Token(key, offset + start, offset + end, stop)
            for offset, words in zip(offsets, map(self._cached_words, parts[1::2]), strict=True)
            for key, start, end, stop in words
        ]

    def words(self, token: str) -> list[Token]:
        """The words in one token."""
        spans = ((token[start:end], start, end) for start, end in word_spans(token))
        return [Token(self.key(w), start, end, not self.is_term(w)) for w, start, end in spans]

    def is_term(self, word: str) -> bool:
        """Whether a word is counted as a term: it is letters, and no stop word."""
        if word.isalpha() and 1 < len(word) <= MAX_WORD_LENGTH and word < FIRST_HAN:
            return not self.stop_list.stops(word, word.lower())
        folded = fold(word)
        return not self._stops(word, folded) and _can_be_term(folded)

    def is_stop_word(self, word: str) -> bool:
        """Whether the stop lists name a word. "MP3" is no term, yet no stop word either."""
        return self._stops(word, fold(word))

    def _is_plain(self, word: str) -> bool:
        """Whether a word reads as it does in lower case."""
        if word.islower() or not self.capitalises_nouns:
            return True
        return word.istitle() and word.lower() in self._never_nouns and self.is_stop_word(word)

    def _stops(self, word: str, folded: str) -> bool:
        stops = self.stop_list.stops
        return stops(word, folded) or (word >= FIRST_HAN and stops(word, simplified(folded)))

    def _nominative(self, word: str, found: str) -> str:
        """A form that is shown must lead back to its term, whatever the dictionary's gaps."""
        form = nominative(word, found)
        if form == word:
            return word
        key = (self._lemma and self._lemma(form)) or without_plural_s(form)
        return form if key.casefold() == found.casefold() else word

    def _read_joined(self, word: str) -> tuple[str, str, str]:
        """Of a hyphenated word only the last part inflects."""
        word = without_inclusive_ending(word[:-2] if word.endswith(POSSESSIVES) else word)
        first, hyphen, last = fold(word).rpartition("-")
        if not last.isalpha():
            return first + hyphen + last, word, ""
        written = word[-len(last) :]
        if written.lower() != last:  # it has a gender star
            return first + hyphen + self.key(last.capitalize()), word, ""
        key, form, found = self.read(written)
        return first.casefold() + hyphen + key, word[: -len(last)] + form, found

    def _token_key(self, token: str) -> str:
        if token.isalpha():
            return self.key(token)
        return "-".join([self.key(token[start:end]) for start, end in word_spans(token)])


def _stemmer(code: str) -> "Stemmer.Stemmer | None":
    try:
        return Stemmer.Stemmer(code, 0)
    except (KeyError, UnicodeError):
        return None


def _can_be_term(word: str) -> bool:
    if 1 < len(word) <= MAX_WORD_LENGTH:
        return word.isalpha() or is_letter_run(word)
    return len(word) == 1 and bool(HAN_RUN.match(word)) and chinese_class(word).startswith("n")


@per_stop_lists
def language(code: str) -> Language:
    """The shared `Language` for a code. Any code works, also one that no library knows."""
    return Language(code)
