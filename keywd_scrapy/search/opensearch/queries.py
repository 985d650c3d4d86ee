"""Plans in OpenSearch's query language. A user's words are only ever values."""

import re
from collections import defaultdict
from collections.abc import Mapping

from keywd_scrapy.corpus.filters import AddressLike, Published
from keywd_scrapy.search.backend import (
    AllOf,
    AnyOf,
    AnyTerm,
    Condition,
    Scoring,
    SearchPlan,
    Term,
    TermRow,
)
from keywd_scrapy.search.opensearch.layout import Json
from keywd_scrapy.search.plan import in_languages

MAX_CLAUSES = 950
"""By default, OpenSearch refuses a query of more than 1,024."""


def searching(plan: SearchPlan) -> Json:
    """The query and order for a plan. For `cosine`, a term's weight is what one use of it adds."""
    if plan.rank != "cosine" and not plan.scorings:
        order = {"search.moment" if plan.rank == "date" else "pagerank": "desc"}
        return {"query": {"bool": {"filter": matching(plan.condition)}}, "sort": [order, "url"]}
    scorings = _heaviest(list(plan.scorings), max(MAX_CLAUSES - _clauses(plan.condition), 0))
    parts = {"filter": matching(plan.condition), "should": [*map(_scored, scorings)]}
    scored = {"query": {"bool": parts}, "field_value_factor": {"field": f"search.{plan.rank}"}}
    return {"query": {"function_score": scored}, "sort": ["_score", "url"]}


def matching(condition: Condition) -> Json:
    """The query for the pages that meet a condition."""
    match condition:
        case Term() | TermRow():
            return _term(condition)
        case AnyTerm(field, terms):
            return {"terms": {f"search.{field}": sorted(terms)}}
        case AddressLike(pattern):
            return {
                "wildcard": {"search.addresses": {"value": re.sub(r"[?\\]", r"\\\g<0>", pattern)}}
            }
        case Published(scale, start, end):
            return {"range": {f"search.{scale}": {"gte": start, "lt": end}}}
        case AnyOf(conditions):
            choices = [*map(matching, conditions)]
            return {"bool": {"should": choices}} if choices else {"match_none": {}}
        case AllOf(conditions, but):
            parts = {"filter": [*map(matching, conditions)], "must_not": [*map(matching, but)]}
            return {"bool": parts}


def _heaviest(scorings: list[Scoring], room: int) -> list[Scoring]:
    """The scorings with no more than `room` terms in all."""
    weighed = [
        (weight * max(scoring.factors.values()), number, term)
        for number, scoring in enumerate(scorings)
        for term, weight in scoring.weights.items()
    ]
    kept: defaultdict[int, dict[Term | TermRow, float]] = defaultdict(dict)
    for _, number, term in sorted(weighed, key=lambda entry: -entry[0])[:room]:
        kept[number][term] = scorings[number].weights[term]
    return [Scoring(weights, scorings[number].factors) for number, weights in kept.items()]


def _scored(scoring: Scoring) -> Json:
    terms = {"bool": {"should": [_term(term, w) for term, w in scoring.weights.items()]}}
    functions = [*_factors(scoring.factors), {"weight": 0}]
    return {"function_score": {"query": terms, "functions": functions, "score_mode": "first"}}


def _factors(factors: Mapping[str, float]) -> list[Json]:
    langs = defaultdict(list)
    for lang, factor in factors.items():
        langs[factor].append(lang)
    return [{"filter": matching(in_languages(own)), "weight": w} for w, own in langs.items()]


def _term(term: Term | TermRow, weight: float = 1) -> Json:
    if isinstance(term, TermRow):
        # Lucene's idf for a phrase is the sum of its terms'.
        phrase = {"query": " ".join(term.terms), "boost": weight / len(term.terms)}
        return {"match_phrase": {f"search.{term.field}": phrase}}
    return {"term": {f"search.{term.field}": {"value": term.term, "boost": weight}}}


def _clauses(condition: Condition) -> int:
    match condition:
        case AnyOf(conditions):
            return max(sum(map(_clauses, conditions)), 1)
        case AllOf(conditions, but):
            return max(sum(map(_clauses, conditions + but)), 1)
        case AnyTerm(_, terms):
            return len(terms)  # Lucene rewrites a few terms to a clause each
    return 1
