"""From an analysed query to the condition and the weights that a back end works with."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise

from keywd_scrapy.corpus.filters import Filter, Has, Test, tests_of
from keywd_scrapy.corpus.query import And, Not, Or, Part, Query, Text, leaves
from keywd_scrapy.lang.folders import language_data
from keywd_scrapy.lang.language import language
from keywd_scrapy.search.analyser import AnalysedQuery, Analyser, Langs, QueryTerm, Stems
from keywd_scrapy.search.answer import Rank
from keywd_scrapy.search.backend import (
    AllOf,
    AnyOf,
    AnyTerm,
    Backend,
    Condition,
    Scoring,
    SearchPlan,
    Term,
    TermRow,
)
from keywd_scrapy.search.fields import IndexField
from keywd_scrapy.search.filters import filter_term
from keywd_scrapy.search.terms import character_pairs, grams_of, pieces_of, words_of

STEM_WEIGHTS = {
    IndexField.TEXT: 1.0,
    IndexField.TITLE: 0.3,
    IndexField.ANCHORS: 0.3,
    IndexField.PARTS: 0.3,
}
SPELLING_WEIGHT = 0.4
PAIR_WEIGHT = 0.3
"""For two words that stand side by side in both the query and the page."""
GRAM_WEIGHT = 0.25
TITLE_GRAM_SHARE = 0.15
STOP_WORD_SHARE = 0.6
PART_SHARE = 0.4

LONG_QUERY = 6
SUPPORT = 0.2
"""A long query describes a topic and not one page, and pages on one topic resemble each other."""

NOTHING = AnyOf(())

TermWeights = defaultdict[Term | TermRow, float]


class Planner:
    """Plans searches on one index."""

    def __init__(self, backend: Backend, analyser: Analyser) -> None:
        self._backend, self._analyser = backend, analyser
        self._gram_factors = {
            lang: language_data(lang, "search").get("gram_weight", GRAM_WEIGHT)
            for lang in analyser.langs
        }

    def plan(self, query: AnalysedQuery, rank: Rank) -> SearchPlan:
        """The search for a query in some order."""
        condition = self.condition(query.required)
        if rank == "cosine":
            return SearchPlan(condition, rank, self._cosine(query))
        if rank == "bm25" and query.tokens:
            support = SUPPORT * (len(query.terms) >= LONG_QUERY)
            return SearchPlan(
                condition, rank, [*self._stems(query), *self._letters(query)], support
            )
        return SearchPlan(condition, rank)

    def condition(self, query: Query) -> Condition:
        """Which pages are hits. Exclusions alone, without an operator, ask for nothing."""
        is_idle = not query.has_operators and all(isinstance(part, Not) for part in query.parts)
        return NOTHING if is_idle else self.holding(And(query.parts))

    def holding(self, part: Part) -> Condition:
        """The condition that a part of a query holds."""
        match part:
            case Not(own):
                return AllOf((), (self.holding(own),))
            case And(parts):
                return _all(map(self.holding, parts))
            case Or(parts):
                return _any(map(self.holding, parts))
            case Text():
                return self.having(self._analyser.term(part))
            case Filter("intitle", value):
                stems = self._analyser.stems(*self._analyser.tokens(value))
                return self._in_a_row(IndexField.TITLE, stems)
        tests = tests_of(part, self._analyser.langs, self._is_passed)
        return _any(map(_as_condition, tests))

    def filters(self, query: Query) -> Condition:
        """The condition that those parts hold that are nothing but filters."""
        own = (p for p in query.parts if all(isinstance(leaf, Filter) for leaf, _ in leaves(p)))
        return self.holding(And(tuple(own)))

    def having(self, term: QueryTerm) -> Condition:
        """The condition that a page has a word or phrase."""
        ways: list[Condition] = [AnyTerm(IndexField.KEYS, term.keys)] if term.keys else []
        if term.stems:
            options = (Term(IndexField.OPTIONS, key) for key in term.options)
            ways.append(_all([*options, self._in_a_row(IndexField.TEXT, term.stems)]))
        if term.words:
            ways.append(_all(map(self.having, term.words)))
        return _any(ways)

    def _is_passed(self, test: Has) -> bool:
        return bool(self._backend.count([_as_condition(test)])[0])

    def _in_a_row(self, field: IndexField, ways: Stems) -> Condition:
        choices = []
        for stems, langs in ways.items():
            found = TermRow(field, stems) if len(stems) > 1 else Term(field, stems[0])
            choices.append(_all([found, *[in_languages(langs)] * (langs != self._analyser.langs)]))
        return _any(choices)

    def _stems(self, query: AnalysedQuery) -> list[Scoring]:
        """A scoring for each set of languages that have a stem in common."""
        weights: defaultdict[Langs, TermWeights] = defaultdict(lambda: defaultdict(float))
        for token, share in self._shares(query):
            for stems, langs in self._analyser.stems(token).items():
                own = weights[langs]
                for stem in stems:
                    for field, weight in STEM_WEIGHTS.items():
                        own[Term(field, stem)] += share * weight
        for pair in self._pairs(query):
            for stems, langs in self._analyser.stems(*pair).items():
                weights[langs][TermRow(IndexField.TEXT, stems)] += PAIR_WEIGHT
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
        words: TermWeights = defaultdict(float)
        grams = Counter(character_pairs(query.text))
        for token in query.tokens:
            for word in words_of(token, self._analyser.is_stop_word):
                grams.update(grams_of(word))
                words[Term(IndexField.WORDS, word)] += SPELLING_WEIGHT
        weights: dict[Term | TermRow, float] = {}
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


def in_languages(langs: Iterable[str]) -> Condition:
    """The condition that a page is in one of the languages."""
    return _as_condition(Has("lang", frozenset(langs)))


def _as_condition(test: Test) -> Condition:
    if not isinstance(test, Has):
        return test
    return AnyTerm(IndexField.FILTERS, frozenset(filter_term(test.field, v) for v in test.values))


def _any(conditions: Iterable[Condition]) -> Condition:
    """The keys of all words are looked up at once."""
    keys, others = set[str](), list[Condition]()
    for one in conditions:
        if isinstance(one, AnyTerm) and one.field is IndexField.KEYS:
            keys |= one.terms
        else:
            others.append(one)
    others += [AnyTerm(IndexField.KEYS, frozenset(keys))] * bool(keys)
    return others[0] if len(others) == 1 else AnyOf(tuple(others))


def _all(conditions: Iterable[Condition]) -> Condition:
    every = tuple(conditions)
    return every[0] if len(every) == 1 else AllOf(every)
