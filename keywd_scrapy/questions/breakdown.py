"""Matches by a field of their pages, such as the year, the section or the author."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from datetime import date
from functools import partial
from typing import Any, get_args

import numpy as np

from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.corpus.dates import first_day
from keywd_scrapy.corpus.filters import META, Row
from keywd_scrapy.corpus.matcher import Matches
from keywd_scrapy.corpus.query import QueryError
from keywd_scrapy.questions.periods import By, period_label, period_number
from keywd_scrapy.questions.words import per_million

_FIELDS: dict[str, Callable[[Row], Any]] = {
    "section": lambda row: row["section"],
    "author": lambda row: row["authors"],
    "tag": lambda row: row["tags"],
    "site": lambda row: row["site"],
    "lang": lambda row: row["lang"],
    "kind": lambda row: str(row["kind"]),
}
FIELDS = (*reversed(get_args(By)), *_FIELDS)


@dataclass(frozen=True)
class MatchGroup:
    """The pages that have one value of a field, or for None no value."""

    value: str | None
    matches: int
    per_million: float
    pages: int
    """How many of them have a match."""
    words: int
    """In all of them."""


def field_named(typed: str, corpus: Corpus) -> str:
    """One of `FIELDS`, or `meta.NAME` for a user's own. Raises `QueryError`."""
    if (name := typed.strip().casefold()) in FIELDS:
        return name
    metas = corpus.whole.column("meta").values()
    own = {field.casefold(): field for meta in metas for field in own_fields(meta)}
    if found := own.get(name) or own.get(META + name):
        return found
    known = ", ".join([*FIELDS, *sorted(own.values())[:20]])
    raise QueryError("{name} is one of {known}", name="by", known=known)


def groups_of(matches: Matches, corpus: Corpus, field: str) -> list[MatchGroup]:
    """Periods in their order, and other values by their matches. A page may have several."""
    positions, members = matches.positions, defaultdict[str | None, list[int]](list)
    values_of = partial(_period, field) if field in get_args(By) else _FIELDS.get(field)
    for page, row in enumerate(corpus.rows().values()):
        for value in _listed(values_of(row) if values_of else own_fields(row["meta"]).get(field)):
            members[value].append(page)
    counts, groups = np.bincount(matches.page, minlength=len(corpus)), []
    for value, pages in members.items():
        found, words = int(counts[pages].sum()), int(positions.sizes[pages].sum())
        having = int(np.count_nonzero(counts[pages]))
        groups.append(MatchGroup(value, found, per_million(found, words), having, words))
    weight = 0 if field in get_args(By) else -1
    return sorted(groups, key=lambda one: (one.value is None, weight * one.matches, one.value))


def filter_for(field: str, value: str) -> str:
    """The selection of a group's pages."""
    return f"date:{value}" if field in get_args(By) else f'{field}:"{value}"'


def own_fields(meta: Mapping[str, Any], prefix: str = META) -> dict[str, Any]:
    """A user's fields by their names in a filter. `meta.a.b` is the field `b` of the object `a`."""
    found: dict[str, Any] = {}
    for key, value in meta.items():
        name = prefix + key
        found |= own_fields(value, f"{name}.") if isinstance(value, dict) else {name: value}
    return found


def _period(by: Any, row: Row) -> str | None:
    day = first_day(row["published"])
    return day and period_label(period_number(date.fromisoformat(day), by), by)


def _listed(value: object) -> Iterable[str | None]:
    values = value if isinstance(value, list | tuple) else [value]
    return dict.fromkeys(str(one) for one in values if one not in (None, "")) or [None]
