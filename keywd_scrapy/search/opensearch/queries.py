"""Conditions and weights in OpenSearch's query language. A user's words are only ever values."""

from keywd_scrapy.search.backend import AllOf, AnyOf, Branch, Compound, Condition, Phrase, Term
from keywd_scrapy.search.fields import Field
from keywd_scrapy.search.limits import Rank
from keywd_scrapy.search.opensearch.layout import Json

MAX_CLAUSES = 1000
"""By default, OpenSearch refuses a query of more than 1,024."""


def scored(branch: Branch, rank: Rank) -> Json:
    """The query for a branch. For `cosine`, a term's weight is what one use of it adds."""
    condition, weights = branch.condition, branch.weights
    by_pagerank = rank != "cosine" and not weights
    room = max(MAX_CLAUSES - _clauses(condition), 0)
    terms = sorted(weights, key=lambda term: -weights[term])[:room]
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
        case Term() | Phrase():
            return _term(condition)
        case Compound():
            return {"regexp": {f"search.{Field.TEXT}": condition.pattern}}
        case AnyOf(conditions):
            choices = [*map(matching, conditions)]
            return {"bool": {"should": choices}} if choices else {"match_none": {}}
        case AllOf(conditions, but):
            parts = {"filter": [*map(matching, conditions)], "must_not": [*map(matching, but)]}
            return {"bool": parts}


def _term(term: Term | Phrase, weight: float = 1) -> Json:
    if isinstance(term, Phrase):
        # Lucene's idf for a phrase is the sum of its terms'.
        phrase = {"query": " ".join(term.terms), "boost": weight / len(term.terms)}
        return {"match_phrase": {f"search.{Field.TEXT}": phrase}}
    return {"term": {f"search.{term.field}": {"value": term.term, "boost": weight}}}


def _clauses(condition: Condition) -> int:
    match condition:
        case AnyOf(conditions):
            return max(sum(map(_clauses, conditions)), 1)
        case AllOf(conditions, but):
            return max(sum(map(_clauses, conditions + but)), 1)
    return 1
