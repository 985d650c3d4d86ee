"""Filters and facets as terms of the index. `corpus.selection` says what a filter means."""

from collections.abc import Iterator, Mapping
from datetime import date
from itertools import product
from typing import Any

from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.corpus.query import META, Filter, first_day, scopes
from keywd_scrapy.corpus.selection import NAME_WORD, Row, spelled
from keywd_scrapy.lang.aliases import aliases, typed_keys
from keywd_scrapy.lang.matching import keyword_key
from keywd_scrapy.lang.stopwords import per_stop_lists
from keywd_scrapy.read.dates import first_moment
from keywd_scrapy.read.page import digest_of
from keywd_scrapy.read.urls import site_of
from keywd_scrapy.search.answer import FacetValue

MAX_FOLDERS = 20
MAX_FACET_VALUES = {"site": 50, "lang": 1000, "section": 50, "topic": 50, "year": 50}
"""How many of a facet's values are counted: those with the most pages."""

_LONGEST_TERM = 200
_LONGEST_NAME = 12
"""In words."""
_SECONDS_A_DAY = 86_400


def filter_rows(corpus: Corpus) -> Mapping[str, Row]:
    """Each document's row with its `topic`, `topic_label` and `names`, as an export has them."""
    annotations, rows = corpus.annotations, {}
    for url, row in corpus.rows().items():
        topic, names = annotations.fields(row["text_digest"]).values()
        label = topic and annotations.topics[topic].label
        own = {"topic": topic, "topic_label": label, "names": [name._asdict() for name in names]}
        rows[url] = {**row, **own}
    return rows


def filter_terms(row: Row) -> list[str]:
    """The terms of each filter that a document passes, but for dates and `intitle:`."""
    urls, lang = (row["url"], *row["duplicates"]), row["lang"]
    values = {
        "site": [site for url in urls for site in scopes(url, MAX_FOLDERS)],
        "author": [run.casefold() for author in row["authors"] for run in _runs(author)],
        "topic.label": _keyed_runs(row["topic_label"] or "", lang),
        "year": [row["published"][:4]] if row["published"] else [],
    }
    pairs = [(name, spelled(row[name])) for name in ("lang", "kind", "section", "topic")]
    pairs += [(name, value) for name, own in values.items() for value in own]
    for name in row["names"] or ():
        kinds = ("name.any", "name.person") if name["type"] == "person" else ("name.any",)
        pairs += product(kinds, _keyed_runs(name["name"], lang))
        pairs += product(["name"], _keys(" ".join(NAME_WORD.findall(name["name"])), lang))
    pairs += _own_fields(META, row["meta"])
    return sorted({_term(name, value) for name, value in pairs if value})


def filter_term(one: Filter) -> str:
    """The term of a filter that takes its value as it is. `year` is one too, for its facet."""
    if one.name == "author":
        return _term(one.name, " ".join(NAME_WORD.findall(one.value.casefold())))
    value = one.value.lstrip("0") if one.name == "topic" else one.value
    return _term(one.name.casefold(), value if one.name == "site" else spelled(value) or "")


def name_terms(kind: str, value: str, lang: str) -> frozenset[str]:
    """The terms for the words of a name or a topic's label, in any inflection or by an alias.

    `kind` is `name` for all of a name, or `name.person`, `name.any` or `topic.label` for a part.
    """
    words = " ".join(NAME_WORD.findall(aliases().shown(value, lang)))
    keys = {words.casefold(), *typed_keys(words, lang), *typed_keys(words.removesuffix("s"), lang)}
    return frozenset(_term(kind, key) for key in keys)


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


def day_number(published: str | None) -> int:
    """The first day of a date as a number such as 20240305, or 0."""
    return int((first_day(published) or "0").replace("-", ""))


def recency(published: str | None) -> float:
    """What orders pages by date: the days since the year 1, or 0 without a date."""
    if not published:
        return 0.0
    return first_moment(published).timestamp() / _SECONDS_A_DAY + date(1970, 1, 1).toordinal()


def _value_and_label(entry: str) -> tuple[str, str]:
    value, _, label = entry.partition("\t")
    return value, label


def _term(name: str, value: str) -> str:
    term = f"{name}:{value}"
    return term if len(term) <= _LONGEST_TERM else digest_of(term)


def _runs(name: str) -> list[str]:
    """Every run of whole words: "Anna Meier" is found as "Anna", "Meier" and both."""
    words = NAME_WORD.findall(name)[:_LONGEST_NAME]
    return [" ".join(words[a:b]) for a in range(len(words)) for b in range(a + 1, len(words) + 1)]


@per_stop_lists
def _keyed_runs(name: str, lang: str) -> list[str]:
    return [key for run in _runs(name) for key in _keys(run, lang)]


@per_stop_lists
def _keys(words: str, lang: str) -> set[str]:
    return {words.casefold(), keyword_key(words, lang)}


def _own_fields(prefix: str, fields: Mapping[str, Any]) -> Iterator[tuple[str, str | None]]:
    for key, value in fields.items():
        name = prefix + key.casefold()
        if isinstance(value, dict):
            yield from _own_fields(f"{name}.", value)
        else:
            yield from ((name, spelled(item)) for item in _as_list(value))


def _as_list(value: object) -> list[object]:
    return value if isinstance(value, list) else [value]
