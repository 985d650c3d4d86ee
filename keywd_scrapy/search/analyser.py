"""From the words and phrases of a query to what is looked for.

A query is too short to show its language. So each word is looked for in all languages at once,
and each page is matched by the rules of its own.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache, partial
from itertools import groupby
from typing import NamedTuple

from keywd_scrapy.corpus.filters import Filter
from keywd_scrapy.corpus.query import And, Or, Part, Query, Text, leaves
from keywd_scrapy.lang.folders import word_list
from keywd_scrapy.lang.language import SUPPORTED, language
from keywd_scrapy.lang.tokens import segment
from keywd_scrapy.lang.words import HAN_RUN
from keywd_scrapy.search.backend import AnyTerm, Backend
from keywd_scrapy.search.compounds import guesses, joins_words, split
from keywd_scrapy.search.fields import IndexField
from keywd_scrapy.search.terms import (
    BY_LEMMA,
    camel_parts,
    exact_key,
    joined_forms,
    option_key,
    pieces_of,
    plain,
    query_keys,
    read_as,
    stems_of,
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
    options: tuple[str, ...] = ()
    words: tuple["QueryTerm", ...] = ()
    """It has all of these: the words between hyphens, if no page joins them."""


class AnalysedQuery(NamedTuple):
    """A query as it is looked for."""

    required: Query
    """Every part must hold. The words of a query without operators are one part, or none."""
    terms: list[QueryTerm]
    """What is marked."""
    text: str
    """What ranks the hits: the words and phrases that are asked for."""
    tokens: list[str]
    """Those of `text`, stop words too."""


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
        joining = filter(joins_words, map(read_as, backend.facts.languages))
        self._compounding = max(joining, key=BY_LEMMA.__contains__, default="")
        self.word = lru_cache(_CACHED_TOKENS)(self._word)
        """The term for one token."""
        self.stems = lru_cache(_CACHED_TOKENS)(self._stems)
        """The stems of some tokens."""
        self._in_groups = lru_cache(_CACHED_TOKENS)(partial(stems_of, langs=self.groups))
        self.parts = lru_cache(_CACHED_TOKENS)(self._parts)
        """The two words that a typed compound joins, or none."""
        self.is_stop_word = lru_cache(_CACHED_TOKENS)(self._is_stop_word)
        """Whether a token is one in every language of the index."""

    def analyse(self, query: Query, options: Iterable[str] = ()) -> AnalysedQuery:
        """What a parsed query looks for. `options` are more words, which only rank."""
        parts = query.parts if query.has_operators else self._loosely(query.parts)
        typed = [leaf for leaf, is_wanted in leaves(And(query.parts)) if is_wanted]
        texts = [leaf for leaf in typed if isinstance(leaf, Text)]
        marked = texts if query.has_operators else self._marked(texts)
        titles = (one.value for one in typed if isinstance(one, Filter) and one.name == "intitle")
        terms = [*map(self.term, marked), *map(self.phrase, titles)]
        text = " ".join([*(own.text for own in texts), *options])
        return AnalysedQuery(Query(parts, query.has_operators), terms, text, self.tokens(text))

    def term(self, text: Text) -> QueryTerm:
        """The term for a part of a query."""
        if text.quoted and not text.whole:
            return self.quoted(text.text)
        tokens = self.tokens(text.text)
        return (
            self.word(tokens[0]) if len(tokens) == 1 and not text.whole else self.phrase(text.text)
        )

    def tokens(self, text: str) -> list[str]:
        """A text's tokens."""
        return segment(text, self._main)[1::2]

    def phrase(self, text: str) -> QueryTerm:
        """The term for any forms of a text's words in a row."""
        after = (self.tokens(text[found.start() :]) for found in _OPTION.finditer(text))
        options = tuple(option_key(pieces_of(tokens[0])[0]) for tokens in after if tokens)
        return QueryTerm(stems=self.stems(*self.tokens(text)), options=options)

    def quoted(self, text: str) -> QueryTerm:
        """Like `phrase`, but one word in quotes is that very form."""
        pieces = [piece for token in self.tokens(text) for piece in pieces_of(token)]
        is_one_word = len(pieces) == 1 and not HAN_RUN.match(pieces[0])
        return QueryTerm(frozenset({exact_key(pieces[0])})) if is_one_word else self.phrase(text)

    def _loosely(self, parts: tuple[Part, ...]) -> tuple[Part, ...]:
        """Any of the words will do, and beside a phrase none is needed."""
        texts = [part for part in parts if isinstance(part, Text)]
        phrases = tuple(filter(_is_phrase, texts))
        words = (Or(tuple(self._marked(texts))),) if texts else ()
        return (*(phrases or words), *(part for part in parts if not isinstance(part, Text)))

    def _marked(self, texts: list[Text]) -> list[Text]:
        """The phrases and each word. Stop words only if there is nothing else."""
        phrases = [*filter(_is_phrase, texts)]
        words = [w for text in texts if not _is_phrase(text) for w in self._words(text.text)]
        telling = [word for word in words if not self.is_stop_word(word)]
        return [*phrases, *map(Text, dict.fromkeys(telling or ([] if phrases else words)))]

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
            keys = frozenset[str]().union(*map(self._keys, joined_forms(pieces)[:1]))
            # "E-Mail" is not found by "Mail", nor "Know-how" by "know".
            are_apart = self._are_telling(pieces) and not self._is_on_a_page(keys)
            return QueryTerm(
                keys, self.stems(token), words=tuple(map(self.word, pieces * are_apart))
            )
        word = pieces[0]
        if self.is_stop_word(word):
            noun = () if self.is_stop_word(word.capitalize()) else self._keys(word.capitalize())
            return QueryTerm(frozenset({exact_key(word), *noun}))
        keys, humps = self._keys(word), camel_parts(word)
        if humps or not self.parts(word) or self._is_on_a_page(keys):
            return QueryTerm(keys, self.stems(*humps))
        return QueryTerm(keys, self._together(*self.parts(word)))

    def _is_on_a_page(self, keys: frozenset[str]) -> bool:
        return bool(self._backend.count([AnyTerm(IndexField.KEYS, keys)])[0])

    def _keys(self, word: str) -> frozenset[str]:
        return query_keys(word, self.groups)

    def _together(self, first: str, last: str) -> Stems:
        """A compound that no page has, written apart: "Zell Breite", "Breite einer Zelle"."""
        links = word_list(self._compounding, "compounds", "links")
        rows = [(first, last), *((last, link, first) for link in sorted(links))]
        return {stems: langs for row in rows for stems, langs in self.stems(*row).items()}

    def _parts(self, word: str) -> tuple[str, ...]:
        if halves := split(word, self._compounding):
            return halves if self._are_telling(halves) else ()
        found = guesses(word, self._compounding)
        known = self._backend.words({plain(guess.unknown) for guess in found}) if found else {}
        return next((parts for unknown, parts in found if plain(unknown) in known), ())

    def _stems(self, *tokens: str) -> Stems:
        ways: Stems = {}
        for langs, *each in zip(self.groups.values(), *map(self._in_groups, tokens), strict=True):
            if stems := sum(each, ()):
                ways[stems] = ways[stems] | langs if stems in ways else langs
        return ways

    def _are_telling(self, words: Iterable[str]) -> bool:
        return all(len(word) > 1 and not self.is_stop_word(word) for word in words)

    def _is_stop_word(self, token: str) -> bool:
        return all(language(lang).is_stop_word(token) for lang in self.groups)


def _is_phrase(text: Text) -> bool:
    return text.quoted or text.whole
