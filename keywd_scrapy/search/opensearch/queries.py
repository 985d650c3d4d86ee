"""Conditions and weights in OpenSearch's query language. A user's words are only ever values."""

from collections.abc import Mapping

from keywd_scrapy.search.backend import AllOf, AnyOf, Branch, Compound, Condition, Phrase, Term
from keywd_scrapy.search.fields import Field
from keywd_scrapy.search.limits import Rank
from keywd_scrapy.search.opensearch.layout import Json

MAX_CLAUSES = 1000
"""By default, OpenSearch refuses a query of more than 1,024."""


def scored(branch: Branch, rank: Rank) -> Json:
    """The query for a branch. For `cosine`, a term's weight is what one use of it adds."""
    condition, weights = branch
    by_pagerank = rank == "pagerank" or (rank == "bm25" and not weights)
    terms = _heaviest(weights, MAX_CLAUSES - _clauses(condition))
    parts = {"filter": matching(condition), "should": [_term(t, weights[t]) for t in terms]}
    return {
        "function_score": {
            "query": {"bool": parts},
            "field_value_factor": {"field": "pagerank" if by_pagerank else f"search.{rank}"},
            "boost_mode": "replace" if by_pagerank else "multiply",
        }
    }


def matching(condition: Condition) -> Json:
    """The query for the pages that meet a condition."""
    match condition:
        case Term():
            return _term(condition)
        case Phrase(terms):
            return {"match_phrase": {f"search.{Field.TEXT}": " ".join(terms)}}
        case Compound():
            return {"regexp": {f"search.{Field.TEXT}": condition.pattern}}
        case AnyOf(conditions):
            choices = [*map(matching, conditions)]
            return {"bool": {"should": choices}} if choices else {"match_none": {}}
        case AllOf(conditions, but):
            parts = {"filter": [*map(matching, conditions)], "must_not": [*map(matching, but)]}
            return {"bool": parts}


def _term(term: Term, weight: float = 1) -> Json:
    return {"term": {f"search.{term.field}": {"value": term.term, "boost": weight}}}


def _heaviest(weights: Mapping[Term, float], count: int) -> list[Term]:
    return sorted(weights, key=lambda term: -weights[term])[: max(count, 0)]


def _clauses(condition: Condition) -> int:
    match condition:
        case AnyOf(conditions):
            return max(sum(map(_clauses, conditions)), 1)
        case AllOf(conditions, but):
            return max(sum(map(_clauses, conditions + but)), 1)
    return 1
