"""The help page's example queries. They are made of the corpus's own words, so each has hits."""

from collections.abc import Iterable
from contextlib import suppress
from itertools import permutations

from keywd_scrapy.corpus.filters import Filter
from keywd_scrapy.errors import UsageError
from keywd_scrapy.search.backend import AllOf, SearchPlan
from keywd_scrapy.search.engine import Engine

_PAGES = 30
_TRIES = 6


def examples(engine: Engine) -> dict[str, str]:
    """A query for each kind that the corpus has one for."""
    records = [record for record, _ in engine.backend.find(SearchPlan(AllOf(())), 0, _PAGES).hits]
    keywords = [*dict.fromkeys(keyword for record in records for keyword in record.keywords)]
    words = [keyword for keyword in keywords if " " not in keyword][:_TRIES]
    facets = {name: [v.value for v in own] for name, own in engine.backend.facts.facets.items()}
    values = facets | {
        "after": facets["year"],
        "date": facets["year"],
        "author": [author for record in records for author in record.authors],
        "intitle": words,
    }
    candidates: dict[str, Iterable[str]] = {
        "word": words,
        "words": (f"{first} {second}" for first, second in permutations(words, 2)),
        "phrase": (f'"{keyword}"' for keyword in keywords if " " in keyword),
        "form": (f'"{word}"' for word in words),
        "exclusion": (f"{first} -{second}" for first, second in permutations(words, 2)),
        "operators": (f"{a} AND ({b} OR {c})" for a, b, c in permutations(words, 3)),
    }
    for name in ("site", "lang", "after", "date", "author", "section", "topic", "intitle"):
        candidates[name] = [str(Filter(name, value)) for value in values[name]]
    found = {kind: _first_with_hits(engine, queries) for kind, queries in candidates.items()}
    return {kind: query for kind, query in found.items() if query}


def _first_with_hits(engine: Engine, queries: Iterable[str]) -> str | None:
    for _, query in zip(range(_TRIES), queries, strict=False):
        with suppress(UsageError):
            if engine.urls(query):
                return query
    return None
