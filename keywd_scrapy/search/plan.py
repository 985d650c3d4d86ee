"""From a query to the conditions and weights that a back end works with.

A query is too short to show its language. So it is read once in each language of the corpus, and
each reading is put to the pages in that language.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from keywd_scrapy.search.backend import (
    AllOf,
    AnyOf,
    Branch,
    Compound,
    Condition,
    Phrase,
    Term,
)
from keywd_scrapy.search.fields import Field
from keywd_scrapy.search.limits import Rank
from keywd_scrapy.search.query import Query
from keywd_scrapy.search.terms import Terms, character_pairs, terms_of, words_of
from keywd_scrapy.text.language import language
from keywd_scrapy.text.words import HAN_RUN

COMPOUNDING = frozenset({"da", "de", "fi", "hu", "nb", "nl", "nn", "no", "sv", "und"})
"""The languages that write compounds as one word."""
SHORTEST_PART = 3
STOP_WORD_WEIGHT = 0.3
PART_WEIGHT = 0.4


class Weights(NamedTuple):
    """How much each field adds to a BM25 score, beside 1 for `Field.TEXT`."""

    words: float = 0.2
    grams: float = 0.3
    title: float = 0.4
    title_grams: float = 0.1
    anchors: float = 0.5


WEIGHTS = {"de": Weights(grams=0.5), "en": Weights(grams=0.15), "zh": Weights(words=0.5, grams=0.6)}


class Sought(NamedTuple):
    """A word or phrase of a query."""

    keys: tuple[str, ...]
    plain: str = ""
    """Empty for a phrase."""
    inside: Compound | None = None
    parts: tuple["Sought", ...] = ()
    """The words that it is made of, if it is a compound."""


class Reading:
    """A query in one language. `parts` has the query's compounds with the words they join."""

    def __init__(self, query: Query, lang: str, parts: dict[str, tuple[str, str]]) -> None:
        self._query, self._lang = query, lang
        self._parts = parts if lang in COMPOUNDING else {}
        self._text = " ".join(query.words + query.phrases)
        self.phrases = self._phrases(query.phrases)
        words = [word for text in query.words for word in self._words(text)]
        telling = [word for word in words if not terms_of(word, lang).is_stop_word]
        self.words = [*map(self._sought, dict.fromkeys(telling or (() if self.phrases else words)))]
        """Without stop words, unless the query has nothing else."""

    def branch(self, rank: Rank) -> Branch:
        """What this reading asks of pages in its language."""
        required = [_in_text(phrase) for phrase in self.phrases]
        weights: dict[Term, float] = {}
        if rank == "pagerank":
            required += map(_anywhere, self.words)
        else:
            weights = dict(self._counts() if rank == "cosine" else self._weights())
            choices = weights if rank == "cosine" else map(_anywhere, self.words)
            if self.words and not required:
                required.append(AnyOf(tuple(choices)))
        if not required and (self._text or all(f.excludes for f in self._query.filters)):
            required.append(AnyOf(()))
        return Branch(self._filtered(required), weights)

    def _filtered(self, required: list[Condition]) -> Condition:
        excluded = [_in_text(phrase) for phrase in self._phrases(self._query.exclusions)]
        wanted: defaultdict[str, list[Term]] = defaultdict(list)
        for name, value, excludes in self._query.filters:
            (excluded if excludes else wanted[name]).append(Term(Field(name), value))
        filters = [AnyOf(tuple(terms)) for terms in wanted.values()]
        return AllOf((*filters, *required), but=tuple(excluded))

    def _words(self, text: str) -> Iterator[str]:
        """Chinese characters that the segmenter left single are taken for one unknown word."""
        for alone, words in groupby(words_of(text, self._lang), self._is_lone_character):
            group = list(words)
            yield from ["".join(group)] if alone and "".join(group) in text else group

    def _is_lone_character(self, word: str) -> bool:
        is_character = len(word) == 1 and HAN_RUN.match(word) is not None
        return is_character and not terms_of(word, self._lang).is_stop_word

    def _terms(self, text: str) -> list[Terms]:
        return [terms_of(word, self._lang) for word in words_of(text, self._lang)]

    def _phrases(self, texts: Iterable[str]) -> list[Sought]:
        runs = (tuple(key for terms in self._terms(text) for key in terms.keys) for text in texts)
        return [Sought(keys) for keys in runs if keys]

    def _sought(self, word: str) -> Sought:
        keys, plain, _, is_stop_word = terms_of(word, self._lang)
        can_be_part = len(keys) == 1 and len(keys[0]) >= SHORTEST_PART and keys[0].isalpha()
        joins = can_be_part and self._lang in COMPOUNDING and not is_stop_word
        parts = tuple(self._sought(part)._replace(parts=()) for part in self._parts.get(plain, ()))
        return Sought(keys, plain, Compound(keys[0]) if joins else None, parts)

    def _counts(self) -> Counter[Term]:
        tokens = language(self._lang).tokens(self._text)
        return Counter(Term(Field.TERMS, token.key) for token in tokens if not token.stop)

    def _weights(self) -> dict[Term, float]:
        weights: defaultdict[Term, float] = defaultdict(float)
        for field, terms, weight in self._weighted_terms():
            for term in terms:
                weights[Term(field, term)] += weight
        return weights

    def _weighted_terms(self) -> Iterator[tuple[Field, Iterable[str], float]]:
        of = WEIGHTS.get(self._lang, Weights())
        words = [(t, STOP_WORD_WEIGHT if t.is_stop_word else 1) for t in self._terms(self._text)]
        parts = [part for terms, _ in words for part in self._parts.get(terms.plain, ())]
        for terms, weight in words + [(terms_of(part, self._lang), PART_WEIGHT) for part in parts]:
            yield Field.TEXT, terms.keys, weight
            yield Field.TITLE, terms.keys, weight * of.title
            yield Field.ANCHORS, terms.keys, weight * of.anchors
            if weight == 1:
                yield Field.WORDS, [terms.plain], of.words
                yield Field.GRAMS, terms.grams, of.grams
                yield Field.TITLE_GRAMS, terms.grams, of.title_grams
        yield Field.GRAMS, character_pairs(self._text), of.grams
        yield Field.TITLE_GRAMS, character_pairs(self._text), of.title_grams


def plan(readings: dict[str, Reading], rank: Rank) -> list[Branch]:
    """The branches for each language's reading. Languages that read alike share one."""
    branches = {lang: reading.branch(rank) for lang, reading in readings.items()}
    alike: defaultdict[object, list[str]] = defaultdict(list)
    for lang, (condition, weights) in branches.items():
        alike[condition, tuple(weights.items())].append(lang)
    return [_only_for(langs, branches[langs[0]]) for langs in alike.values()]


def _only_for(langs: list[str], branch: Branch) -> Branch:
    in_language = AnyOf(tuple(Term(Field.LANG, lang) for lang in langs))
    return branch._replace(condition=AllOf((in_language, branch.condition)))


def _in_text(sought: Sought) -> Condition:
    return Phrase(sought.keys) if len(sought.keys) > 1 else Term(Field.TEXT, sought.keys[0])


def _anywhere(word: Sought) -> Condition:
    choices = [_in_text(word), Term(Field.WORDS, word.plain)]
    if len(word.keys) == 1:
        choices.append(Term(Field.ANCHORS, word.keys[0]))
    if word.inside:
        choices.append(word.inside)
    if word.parts:
        choices.append(AllOf(tuple(map(_anywhere, word.parts))))
    return AnyOf(tuple(choices))
