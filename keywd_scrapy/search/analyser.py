"""From the words and phrases of a query to what is looked for.

A query is too short to show its language. So each word is looked for in all languages at once,
and each page is matched by the rules of its own.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from keywd_scrapy.corpus.query import Query
from keywd_scrapy.lang.language import SUPPORTED, language
from keywd_scrapy.lang.tokens import segment
from keywd_scrapy.lang.words import HAN_RUN
from keywd_scrapy.search.backend import Backend
from keywd_scrapy.search.compounds import WORD_LISTS, guesses, split
from keywd_scrapy.search.terms import (
    camel_parts,
    exact_key,
    joined_forms,
    option_key,
    pieces_of,
    plain,
    query_keys,
    terms_of,
)

_CACHED_TOKENS = 10_000
_OPTION = re.compile(r"(?<= -)\w|(?<= --)\w")

Langs = frozenset[str]
Stems = dict[tuple[str, ...], Langs]
"""Some tokens' stems, each way that they come out, with the languages that stem them so."""


class QueryTerm(NamedTuple):
    """A word or phrase of a query. A page has it in any one of three ways."""

    keys: frozenset[str] = frozenset()
    """It has one of these keys."""
    stems: Stems | None = None
    """It has these stems in a row, and every key of `options`."""
    parts: tuple["QueryTerm", ...] = ()
    """It has all of these."""
    options: tuple[str, ...] = ()


class AnalysedQuery(NamedTuple):
    """A query with its texts cut into terms."""

    parsed: Query
    words: list[QueryTerm]
    """Without stop words, unless the query has nothing else."""
    phrases: list[QueryTerm]
    tokens: list[str]
    """Those of words and phrases, stop words too, in order."""
    in_title: list[QueryTerm]
    """What `intitle:` asks for. It is marked, but does not rank."""

    @property
    def text(self) -> str:
        """What ranks the hits: the words and phrases."""
        return " ".join(self.parsed.words + self.parsed.phrases)


class Analyser:
    """Analyses queries for the languages and the vocabulary of one index."""

    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self.langs: Langs = frozenset(backend.facts.languages)
        groups: defaultdict[str, list[str]] = defaultdict(list)
        for code in sorted(self.langs):
            groups[code if language(code).has_rules else ""].append(code)
        self.groups = {codes[0]: frozenset(codes) for codes in groups.values()}
        """The languages that read every query alike, by the first of them."""
        self._main = max(backend.facts.languages, key=lambda code: code in SUPPORTED, default="und")
        compounding = ("de" if code == "und" else code for code in backend.facts.languages)
        self._compounding = [code for code in compounding if code in WORD_LISTS][:1]
        if "de" in self.langs:
            self._compounding = ["de"]
        self.word = lru_cache(_CACHED_TOKENS)(self._word)
        """The term for one token."""
        self.stems = lru_cache(_CACHED_TOKENS)(self._stems)
        """The stems of some tokens."""
        self.parts = lru_cache(_CACHED_TOKENS)(self._parts)
        """The two words that a typed compound joins, or none."""
        self.is_stop_word = lru_cache(_CACHED_TOKENS)(self._is_stop_word)
        """Whether a token is one in every language of the index."""

    def analyse(self, query: Query) -> AnalysedQuery:
        """The terms of a parsed query."""
        phrases = [term for term in map(self.quoted, query.phrases) if term]
        words = [*dict.fromkeys(word for text in query.words for word in self._words(text))]
        telling = [word for word in words if not self.is_stop_word(word)]
        terms = [*map(self.word, telling or ([] if phrases else words))]
        tokens = self.tokens(" ".join(query.words + query.phrases))
        titles = (one.value for one in query.filters if one.name == "intitle" and not one.excludes)
        in_title = [term for term in map(self.phrase, titles) if term]
        return AnalysedQuery(query, terms, phrases, tokens, in_title)

    def tokens(self, text: str) -> list[str]:
        """A text's tokens."""
        return segment(text, self._main)[1::2]

    def phrase(self, text: str) -> QueryTerm | None:
        """The term for any forms of a text's words in a row. None if it has no word."""
        after = (self.tokens(text[found.start() :]) for found in _OPTION.finditer(text))
        options = tuple(option_key(pieces_of(tokens[0])[0]) for tokens in after if tokens)
        tokens = self.tokens(text)
        return QueryTerm(stems=self.stems(*tokens), options=options) if tokens else None

    def quoted(self, text: str) -> QueryTerm | None:
        """Like `phrase`, but one word in quotes is that very form."""
        pieces = [piece for token in self.tokens(text) for piece in pieces_of(token)]
        is_one_word = len(pieces) == 1 and not HAN_RUN.match(pieces[0])
        return QueryTerm(frozenset({exact_key(pieces[0])})) if is_one_word else self.phrase(text)

    def _words(self, text: str) -> Iterator[str]:
        """Chinese characters that the segmenter left single are taken for one unknown word."""
        for alone, tokens in groupby(self.tokens(text), self._is_lone_character):
            group = list(tokens)
            yield from ["".join(group)] if alone and "".join(group) in text else group

    def _is_lone_character(self, token: str) -> bool:
        return len(token) == 1 and bool(HAN_RUN.match(token)) and not self.is_stop_word(token)

    def _word(self, token: str) -> QueryTerm:
        if HAN_RUN.match(token):
            return QueryTerm(stems=self.stems(token))
        if len(pieces := pieces_of(token)) > 1:
            keys = frozenset[str]().union(*map(query_keys, joined_forms(pieces)[:1]))
            # "E-Mail" is not found by "Mail", nor "Know-how" by "know".
            parts = tuple(map(self.word, pieces)) if self._are_telling(pieces) else ()
            return QueryTerm(keys, None if parts else self.stems(token), parts)
        word = pieces[0]
        if self.is_stop_word(word):
            noun = () if self.is_stop_word(word.capitalize()) else query_keys(word.capitalize())
            return QueryTerm(frozenset({exact_key(word), *noun}))
        humps, halves = camel_parts(word), self.parts(word)
        parts = tuple(QueryTerm(query_keys(half)) for half in halves)
        return QueryTerm(query_keys(word), self.stems(*humps) if humps else None, parts)

    def _parts(self, word: str) -> tuple[str, ...]:
        for lang in self._compounding:
            if halves := split(word, lang):
                return halves if self._are_telling(halves) else ()
            found = guesses(word, lang)
            known = self._backend.words({plain(guess.unknown) for guess in found})
            return next((parts for unknown, parts in found if plain(unknown) in known), ())
        return ()

    def _stems(self, *tokens: str) -> Stems:
        ways: Stems = {}
        for lang, langs in self.groups.items():
            if stems := tuple(stem for token in tokens for stem in terms_of(token, lang).stems):
                ways[stems] = ways.get(stems, frozenset()) | langs
        return ways

    def _are_telling(self, words: Iterable[str]) -> bool:
        return all(len(word) > 1 and not self.is_stop_word(word) for word in words)

    def _is_stop_word(self, token: str) -> bool:
        return all(language(lang).is_stop_word(token) for lang in self.groups)
