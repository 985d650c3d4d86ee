"""From the readings of a query to the conditions and weights that a back end works with."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain, pairwise

from keywd_scrapy.search.backend import AllOf, AnyOf, Branch, Condition, Phrase, Term
from keywd_scrapy.search.fields import Field
from keywd_scrapy.search.limits import Rank
from keywd_scrapy.search.reading import Reading, Sought
from keywd_scrapy.search.terms import Terms, character_pairs, terms_of
from keywd_scrapy.text.language import language

STEM_WEIGHTS = {Field.TEXT: 1.0, Field.TITLE: 0.3, Field.ANCHORS: 0.3}
SPELLING_WEIGHT = 0.4
PAIR_WEIGHT = 0.3
"""For two words that stand side by side in both the query and the page."""
GRAM_WEIGHTS = {"de": 0.5, "en": 0.15, "zh": 0.5}
OTHER_GRAM_WEIGHT = 0.3
TITLE_GRAM_SHARE = 0.15
STOP_WORD_SHARE = 0.6
PART_SHARE = 0.4

LONG_QUERY = 6
SUPPORT = 0.2
"""A long query describes a topic and not one page, and pages on one topic resemble each other."""

_CACHED_TERMS = 1000
"""The readings of one query have most of their terms in common."""

Weights = dict[Term | Phrase, float]
Weighted = tuple[Term | Phrase, float]


def plan(readings: Iterable[Reading], rank: Rank) -> list[Branch]:
    """A branch for each reading."""
    return [_branch(reading, rank) for reading in readings]


def _branch(reading: Reading, rank: Rank) -> Branch:
    if rank == "pagerank":
        return Branch(_condition(reading, [*map(_anywhere, reading.words)]), {})
    if rank == "cosine":
        tokens = language(reading.lang).tokens(reading.text)
        counts = Counter(Term(Field.TERMS, token.key) for token in tokens if not token.stop)
        return Branch(_condition(reading, _any(reading, counts)), dict(counts.items()))
    words = reading.words
    if len(words) > 1:
        words = words + [part for word in words for part in word.parts]
    condition = _condition(reading, _any(reading, map(_anywhere, words)))
    return Branch(condition, _weights(reading), SUPPORT * (len(reading.words) >= LONG_QUERY))


def _any(reading: Reading, choices: Iterable[Condition]) -> list[Condition]:
    """Beside a phrase, words only rank."""
    return [AnyOf(tuple(choices))] if reading.words and not reading.phrases else []


def _condition(reading: Reading, words: list[Condition]) -> Condition:
    required = [*map(_in_text, reading.phrases), *words]
    excluded = [*map(_in_text, reading.exclusions)]
    languages = AnyOf(tuple(Term(Field.LANG, code) for code in reading.langs))
    wanted: defaultdict[str, list[Condition]] = defaultdict(list)
    for name, value, excludes in reading.filters:
        (excluded if excludes else wanted[name]).append(Term(Field(name), value))
    if not required and (reading.text or not wanted):
        return AnyOf(())
    filters = [AnyOf(tuple(terms)) for terms in wanted.values()]
    return AllOf((languages, *filters, *required), but=tuple(excluded))


def _in_text(sought: Sought) -> Condition:
    return Phrase(sought.keys) if len(sought.keys) > 1 else Term(Field.TEXT, sought.keys[0])


@lru_cache(_CACHED_TERMS)
def _anywhere(word: Sought) -> Condition:
    choices = [_in_text(word), Term(Field.WORDS, word.plain)]
    if len(word.keys) == 1:
        choices.append(Term(Field.ANCHORS, word.keys[0]))
    if word.inside:
        choices.append(word.inside)
    if word.parts:
        choices.append(AllOf(tuple(map(_anywhere, word.parts))))
    return AnyOf(tuple(choices))


def _weights(reading: Reading) -> Weights:
    weights: Weights = {}
    for term, weight in chain(*_stems(reading), *_letters(reading), _pairs(reading.terms)):
        weights[term] = weights.get(term, 0) + weight
    return weights


def _stems(reading: Reading) -> list[list[Weighted]]:
    words = [(word, STOP_WORD_SHARE if word.is_stop_word else 1) for word in reading.terms]
    parts = [part for word in reading.terms for part in reading.splits.get(word.plain, ())]
    words += [(terms_of(part, reading.lang), PART_SHARE) for part in parts]
    return [_stem(key, share) for word, share in words for key in word.keys]


@lru_cache(_CACHED_TERMS)
def _stem(key: str, share: float) -> list[Weighted]:
    return [(Term(field, key), share * weight) for field, weight in STEM_WEIGHTS.items()]


def _letters(reading: Reading) -> list[list[Weighted]]:
    words = [word for word in reading.terms if not word.is_stop_word]
    weight = GRAM_WEIGHTS.get(reading.lang, OTHER_GRAM_WEIGHT)
    grams = character_pairs(reading.text) + [gram for word in words for gram in word.grams]
    spellings: list[Weighted] = [(Term(Field.WORDS, word.plain), SPELLING_WEIGHT) for word in words]
    return [spellings, *[_gram(gram, weight) for gram in grams]]


@lru_cache(_CACHED_TERMS)
def _gram(gram: str, weight: float) -> list[Weighted]:
    in_title = Term(Field.TITLE_GRAMS, gram), weight * TITLE_GRAM_SHARE
    return [(Term(Field.GRAMS, gram), weight), in_title]


def _pairs(words: list[Terms]) -> Iterator[Weighted]:
    for first, second in pairwise(words):
        # Chinese words have no grams, and their pairs are among `character_pairs`.
        if first.grams and second.grams and not (first.is_stop_word and second.is_stop_word):
            yield Phrase((first.keys[-1], second.keys[0])), PAIR_WEIGHT
