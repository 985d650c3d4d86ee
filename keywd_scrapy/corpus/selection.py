"""Which documents a query selects. Unlike a search it never guesses: every part must hold."""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any, NamedTuple, Protocol

import orjson

from keywd_scrapy.corpus.query import DATE_FILTERS, META, Filter, Query, first_day, scopes
from keywd_scrapy.text.urls import site_of

Row = Mapping[str, Any]
"""A document's stored fields, with its `duplicates`."""


class Selection(NamedTuple):
    """How a corpus was selected. The default stands for a whole corpus."""

    query: str = ""
    """With its dates resolved."""
    undated: int = 0
    """How many pages a date filter left out only because they have no date."""
    emptied_by: str = ""
    """If no page is left, a sentence that says which part of the query left none."""


class Search(Protocol):
    """Finds the pages with some words."""

    def __call__(self, text: str, *, quoted: bool = False, in_title: bool = False) -> set[str]:
        """The URLs of the pages that hold the words in a row."""
        ...


def select(query: Query, rows: Mapping[str, Row], search: Search) -> tuple[set[str], Selection]:
    """The URLs of the rows that a query selects."""
    urls, undated = set(rows), 0
    passed: list[str] = []
    for part, keep, is_date in _parts(query, rows, search):
        kept = keep(urls)
        if is_date:
            undated += sum(not rows[url]["published"] for url in urls - kept)
        if urls and not kept:
            among = f"none of the {len(urls):,} with {' '.join(passed)}" if passed else "no page"
            return kept, Selection(str(query), undated, f"{among} matches {part}")
        urls = kept
        passed.append(part)
    return urls, Selection(str(query), undated)


def passes(row: Row, one: Filter) -> bool:
    """Whether a document has what a filter other than `intitle:` names, be it an exclusion."""
    name, value = one.name, one.value
    if name == "site":
        return any(_is_on(url, value) for url in (row["url"], *row["duplicates"]))
    if name in DATE_FILTERS:
        day = first_day(row["published"])
        return bool(day and (day >= value) == (name == "after"))
    if name == "author":
        return any(_has_words(author, value) for author in row["authors"])
    if name == "name":
        return any(_has_words(found["name"], value) for found in row.get("names") or ())
    if name == "topic" and not value.isdecimal():
        return _has_words(row.get("topic_label") or "", value)
    field = name.removeprefix(META)
    own = row.get(name) if field == name else _own_field(row["meta"], field)
    return value.casefold() in map(spelled, own if isinstance(own, list) else [own])


def _parts(
    query: Query, rows: Mapping[str, Row], search: Search
) -> Iterator[tuple[str, Callable[[set[str]], set[str]], bool]]:
    """Each part as spelled, what it keeps of some URLs, and whether it is a date filter.

    Dates come last, so that the undated pages they leave out are ones that the rest would keep.
    """

    def with_text(text: str, quoted: bool, urls: set[str]) -> set[str]:
        return urls & search(text, quoted=quoted)

    def without_text(text: str, urls: set[str]) -> set[str]:
        return urls - search(text)

    def filtered(group: tuple[Filter, ...], urls: set[str]) -> set[str]:
        if group[0].name == "intitle":
            found = urls & search(group[0].value, in_title=True)
        else:
            found = {url for url in urls if any(passes(rows[url], one) for one in group)}
        return urls - found if group[0].excludes else found

    for word in filter(_has_letters, query.words):
        yield word, partial(with_text, word, False), False
    for phrase in query.phrases:
        yield f'"{phrase}"', partial(with_text, phrase, True), False
    for text in query.exclusions:
        yield str(Query((), (), (text,), ())), partial(without_text, text), False
    for group in sorted(query.filter_groups(), key=lambda group: group[0].name in DATE_FILTERS):
        yield " ".join(map(str, group)), partial(filtered, group), group[0].name in DATE_FILTERS


def _is_on(url: str, place: str) -> bool:
    return place.partition("/")[0] in site_of(url) and place in scopes(url, None)


def _has_letters(word: str) -> bool:
    return any(map(str.isalnum, word))


def _has_words(text: str, words: str) -> bool:
    """Whether the words stand whole in a text, in any case: "meier" in "Anna Meier"."""
    text, words = text.casefold(), words.casefold()
    return words in text and bool(re.search(rf"(?<![\w-]){re.escape(words)}(?![\w-])", text))


def _own_field(meta: Mapping[str, Any], name: str) -> Any:
    """A user's field, by its name in any case. `a.b` is also the field `b` of the object `a`."""
    if name in meta:
        return meta[name]
    fields = {key.casefold(): value for key, value in meta.items()}
    outer, _, inner = name.casefold().partition(".")
    if inner and isinstance(fields.get(outer), dict):
        return _own_field(fields[outer], inner)
    return fields.get(name.casefold())


def spelled(value: object) -> str | None:
    """A field's value as a filter compares it: in lower case, and a number as JSON has it."""
    if value is None:
        return None
    text = value if isinstance(value, str) else orjson.dumps(value).decode()
    return " ".join(text.split()).casefold()
