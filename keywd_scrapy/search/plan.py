"""From an analysed query to the condition and the weights that a back end works with."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise

from keywd_scrapy.corpus.query import DATE_FILTERS, Filter
from keywd_scrapy.lang.language import language
from keywd_scrapy.search.analyser import AnalysedQuery, Analyser, Langs, QueryTerm, Stems
from keywd_scrapy.search.answer import Rank
from keywd_scrapy.search.backend import (
    AllOf,
    AnyOf,
    AnyTerm,
    Backend,
    Condition,
    Phrase,
    Published,
    Scoring,
    SearchPlan,
    Term,
)
from keywd_scrapy.search.fields import IndexField
from keywd_scrapy.search.filters import day_number, filter_term, name_terms
from keywd_scrapy.search.terms import character_pairs, pieces_of, terms_of

STEM_WEIGHTS = {
    IndexField.TEXT: 1.0,
    IndexField.TITLE: 0.3,
    IndexField.ANCHORS: 0.3,
    IndexField.PARTS: 0.3,
}
SPELLING_WEIGHT = 0.4
PAIR_WEIGHT = 0.3
"""For two words that stand side by side in both the query and the page."""
GRAM_WEIGHTS = {"de": 0.4, "en": 0.12, "zh": 0.5}
OTHER_GRAM_WEIGHT = 0.25
TITLE_GRAM_SHARE = 0.15
STOP_WORD_SHARE = 0.6
PART_SHARE = 0.4

LONG_QUERY = 6
SUPPORT = 0.2
"""A long query describes a topic and not one page, and pages on one topic resemble each other."""

NOTHING = AnyOf(())

_NAME_KINDS = ("name", "name.person", "name.any")
"""A name means itself and the people who bear it. Only if none is just that, it means any."""

Weights = defaultdict[Term | Phrase, float]


class Planner:
    """Plans searches on one index."""

    def __init__(self, backend: Backend, analyser: Analyser) -> None:
        self._backend, self._analyser = backend, analyser
        self._gram_factors = {
            lang: GRAM_WEIGHTS.get(lang, OTHER_GRAM_WEIGHT) for lang in analyser.langs
        }

    def plan(self, query: AnalysedQuery, rank: Rank) -> SearchPlan:
        """The search for a query in some order."""
        condition = self.condition(query, every_word=rank == "pagerank")
        if rank == "cosine":
            return SearchPlan(condition, rank, self._cosine(query))
        if rank == "bm25" and query.tokens:
            support = SUPPORT * (len(query.words) >= LONG_QUERY)
            return SearchPlan(
                condition, rank, [*self._stems(query), *self._letters(query)], support
            )
        return SearchPlan(condition, rank)

    def condition(self, query: AnalysedQuery, *, every_word: bool = False) -> Condition:
        """Which pages are hits: those with every phrase, or else with any word."""
        required, words = [*map(self.having, query.phrases)], query.words
        if every_word:
            required += map(self.having, words)
        elif words and not query.phrases:
            choices = [*words, *(part for word in words for part in word.parts)]
            required.append(AnyOf(tuple(map(self.having, choices if len(words) > 1 else words))))
        if not required and (query.text or all(one.excludes for one in query.parsed.filters)):
            return NOTHING
        excluded = filter(None, map(self._analyser.phrase, query.parsed.exclusions))
        filters = self.passing(query.parsed.filter_groups())
        return AllOf((*required, *filters.conditions), (*map(self.having, excluded), *filters.but))

    def having(self, term: QueryTerm) -> Condition:
        """The condition that a page has a word or phrase."""
        ways: list[Condition] = [AnyTerm(IndexField.KEYS, term.keys)] if term.keys else []
        if term.stems:
            options = (Term(IndexField.KEYS, key) for key in term.options)
            ways.append(_all([*options, self._in_a_row(IndexField.TEXT, term.stems)]))
        if term.parts:
            ways.append(_all(map(self.having, term.parts)))
        return ways[0] if len(ways) == 1 else AnyOf(tuple(ways))

    def passing(self, groups: Iterable[tuple[Filter, ...]]) -> AllOf:
        """The condition that a page passes one filter of each group."""
        required: list[Condition] = []
        excluded: list[Condition] = []
        for group in groups:
            choices = AnyOf(tuple(map(self._named_by, group)))
            (excluded if group[0].excludes else required).append(choices)
        return AllOf(tuple(required), tuple(excluded))

    def _named_by(self, one: Filter) -> Condition:
        if one.name in DATE_FILTERS:
            day = day_number(one.value)
            return Published(start=day) if one.name == "after" else Published(end=day)
        if one.name == "intitle":
            stems = self._analyser.stems(*self._analyser.tokens(one.value))
            return self._in_a_row(IndexField.TITLE, stems)
        if one.name == "name":
            whole, person, other = (self._name(kind, one.value) for kind in _NAME_KINDS)
            return AnyOf((whole, person)) if self._backend.count([whole])[0] else other
        if one.name == "topic" and not one.value.isdecimal():
            return self._name("topic.label", one.value)
        return Term(IndexField.FILTERS, filter_term(one))

    def _name(self, kind: str, value: str) -> Condition:
        terms = (name_terms(kind, value, lang) for lang in self._analyser.groups)
        return AnyTerm(IndexField.FILTERS, frozenset[str]().union(*terms))

    def _in_a_row(self, field: IndexField, ways: Stems) -> Condition:
        choices = []
        for stems, langs in ways.items():
            found = Phrase(field, stems) if len(stems) > 1 else Term(field, stems[0])
            choices.append(_all([found, *[in_languages(langs)] * (len(ways) > 1)]))
        return choices[0] if len(choices) == 1 else AnyOf(tuple(choices))

    def _stems(self, query: AnalysedQuery) -> list[Scoring]:
        """A scoring for each set of languages that have a stem in common."""
        weights: defaultdict[Langs, Weights] = defaultdict(lambda: defaultdict(float))
        for token, share in self._shares(query):
            for stems, langs in self._analyser.stems(token).items():
                own = weights[langs]
                for stem in stems:
                    for field, weight in STEM_WEIGHTS.items():
                        own[Term(field, stem)] += share * weight
        for pair in self._pairs(query):
            for stems, langs in self._analyser.stems(*pair).items():
                weights[langs][Phrase(IndexField.TEXT, stems)] += PAIR_WEIGHT
        return [Scoring(own, dict.fromkeys(langs, 1)) for langs, own in weights.items()]

    def _shares(self, query: AnalysedQuery) -> Iterator[tuple[str, float]]:
        """Each token and each part of a compound, with how much its stems count."""
        for token in query.tokens:
            yield token, STOP_WORD_SHARE if self._analyser.is_stop_word(token) else 1
            for piece in pieces_of(token):
                yield from ((part, PART_SHARE) for part in self._analyser.parts(piece))

    def _pairs(self, query: AnalysedQuery) -> Iterator[tuple[str, str]]:
        # The pairs of Chinese characters are among the grams.
        pieces = [piece for token in query.tokens for piece in pieces_of(token)]
        for pair in pairwise(pieces):
            if max(pair) < "\u2e80" and not all(map(self._analyser.is_stop_word, pair)):
                yield pair

    def _letters(self, query: AnalysedQuery) -> list[Scoring]:
        """The scorings of spellings and of runs of letters, which all languages share."""
        words: Weights = defaultdict(float)
        grams = Counter(character_pairs(query.text))
        for token in query.tokens:
            found = (terms_of(token, lang) for lang in self._analyser.groups)
            terms = max(found, key=lambda terms: len(terms.words))
            grams.update(terms.grams)
            for word in terms.words:
                words[Term(IndexField.WORDS, word)] += SPELLING_WEIGHT
        weights: dict[Term | Phrase, float] = {}
        for gram, count in grams.items():
            weights[Term(IndexField.GRAMS, gram)] = count
            weights[Term(IndexField.TITLE_GRAMS, gram)] = count * TITLE_GRAM_SHARE
        everywhere = dict.fromkeys(self._analyser.langs, 1)
        return [Scoring(words, everywhere), Scoring(weights, self._gram_factors)]

    def _cosine(self, query: AnalysedQuery) -> list[Scoring]:
        scorings = []
        for lang, langs in self._analyser.groups.items():
            tokens = language(lang).tokens(query.text)
            counts = Counter(
                Term(IndexField.TERMS, token.key) for token in tokens if not token.stop
            )
            scorings.append(Scoring(dict(counts.items()), dict.fromkeys(langs, 1)))
        return scorings


def in_languages(langs: Iterable[str]) -> AnyTerm:
    """The condition that a page is in one of the languages."""
    return AnyTerm(
        IndexField.FILTERS, frozenset(filter_term(Filter("lang", code)) for code in langs)
    )


def _all(conditions: Iterable[Condition]) -> Condition:
    every = tuple(conditions)
    return every[0] if len(every) == 1 else AllOf(every)
