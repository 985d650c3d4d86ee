"""Filters and facets as terms of the index. `corpus.filters` says what a filter means."""

from collections.abc import Mapping

from keywd_scrapy.corpus.filters import Row, values
from keywd_scrapy.read.page import digest_of
from keywd_scrapy.read.urls import site_of
from keywd_scrapy.search.answer import FacetValue

MAX_FACET_VALUES = {"site": 50, "lang": 1000, "section": 50, "topic": 50, "year": 50}
"""How many of a facet's values are counted: those with the most pages."""

_LONGEST_TERM = 200


def filter_terms(row: Row) -> list[str]:
    """The terms of a document's values."""
    return sorted(filter_term(name, value) for name, value in values(row))


def filter_term(name: str, value: str) -> str:
    """The term of a value in a field."""
    term = f"{name}:{value.casefold()}"
    return term if len(term) <= _LONGEST_TERM else digest_of(term)


def facet_entries(row: Row) -> dict[str, str]:
    """For each facet in which a document has a value: the value, a tab and its label."""
    topic = row["topic"]
    values = {
        "site": site_of(row["url"]),
        "lang": row["lang"],
        "section": " ".join((row["section"] or "").split())[:_LONGEST_TERM],
        "topic": "" if topic is None else str(topic),
        "year": (row["published"] or "")[:4],
    }
    labels = values | {"topic": row["topic_label"] or values["topic"]}
    return {name: f"{value}\t{labels[name]}" for name, value in values.items() if value}


def facet_values(name: str, pages: Mapping[str, int]) -> list[FacetValue]:
    """A facet's largest values, from the pages of each entry. Case makes no other value."""
    merged: dict[str, FacetValue] = {}
    for entry in sorted(pages, key=lambda entry: (-pages[entry], entry)):
        first = merged.setdefault(entry.casefold(), FacetValue(*_value_and_label(entry), 0))
        merged[entry.casefold()] = FacetValue(first.value, first.label, first.pages + pages[entry])
    return sorted(merged.values(), key=lambda v: (-v.pages, v.value))[: MAX_FACET_VALUES[name]]


def _value_and_label(entry: str) -> tuple[str, str]:
    value, _, label = entry.partition("\t")
    return value, label
