"""A word in its contexts: concordance lines."""

import random
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields, replace
from functools import cache
from typing import Annotated, Any, Literal

import numpy as np

from keywd_scrapy.arrays import Numbers
from keywd_scrapy.corpus.corpus import Corpus, dictionary_order
from keywd_scrapy.corpus.matcher import Matches
from keywd_scrapy.corpus.positions import Positions
from keywd_scrapy.questions import view
from keywd_scrapy.questions.breakdown import (
    FIELDS,
    MatchGroup,
    field_named,
    filter_for,
    groups_of,
    own_fields,
)
from keywd_scrapy.questions.cells import Table, table_of
from keywd_scrapy.questions.model import Limit, question
from keywd_scrapy.questions.node import WINDOW, AnyForm, NodeWords, in_window, matches_of
from keywd_scrapy.questions.options import Choice, FreeText, Number, Switch
from keywd_scrapy.questions.view import Block, Column, Cut, Link, Listing, Row, Total, count_column
from keywd_scrapy.questions.words import UNITS, Case

MAX_WIDTH = 1000
MAX_OWN_FIELDS = 200

_SORTED_WORDS = 3
_SIDES = {"left": "by the words before", "right": "by the words after"}
_SORT = Choice("Order", "by the words on that side", _SIDES, example="by page")
_BY = FreeText(
    "Break down by",
    f"count the matches by {', '.join(FIELDS)} or a field of your own",
    metavar="FIELD",
    suggestions=FIELDS,
)
_UNIT = Choice("Match by", "match exact forms, or lemmas as word lists do", UNITS, is_rare=True)
_TITLES = Switch("In titles too", "look in the titles too", is_rare=True)
_NEAR = FreeText("Near this word", "a line for each time this word is in the window", is_rare=True)
_WIDTH = Number("Context", "characters of context on each side", 0, MAX_WIDTH, 200, is_rare=True)
_SAMPLE = Number("Random sample", "draw so many matches at random", 1, is_limit=True)
_SEED = Number("Seed", "draw another sample", is_rare=True)
_COLUMNS = {
    "left": Column("Left", "right"),
    "match": Column("Match"),
    "right": Column("Right"),
    "url": Column("Page", "right", optional=True),
    "date": Column("Date", format=".10", optional=True),
}
_GROUP_COLUMNS = {
    "matches": count_column("Matches"),
    "pages": count_column("Pages", optional=True),
    "words": count_column("Words", optional=True),
    "per_million": Column("Per million", "number", ",.1f"),
    "bar": Column("", "bar"),
}


@dataclass(frozen=True)
class ConcordanceLine:
    """A match with the text around it. It begins at `document.text[position]`, or in the title."""

    url: str
    left: str
    match: str
    right: str
    title: str
    date: str | None
    position: int
    in_title: bool
    section: str | None
    authors: tuple[str, ...]
    meta: Mapping[str, Any]


@dataclass(frozen=True)
class Concordance:
    """What `kwic` returns. `total`, `pages` and `groups` count all matches, not just the rows."""

    total: int
    pages: int
    rows: list[ConcordanceLine]
    groups: list[MatchGroup]
    """The matches by the field `by`, if one is given."""
    made_with: dict[str, Any]

    def table(self) -> Table:
        """@private"""
        if self.made_with["by"]:
            return table_of(MatchGroup, self.groups)
        own = {row.url: own_fields(row.meta) for row in self.rows if row.meta}
        names = sorted({name for values in own.values() for name in values})[:MAX_OWN_FIELDS]
        columns = [field.name for field in fields(ConcordanceLine)][:-1] + names
        return columns, (vars(row) | own.get(row.url, {}) for row in self.rows)

    def cut(self) -> Cut:
        """@private"""
        return Cut(len(self.rows), min(self.total, self.made_with["sample"] or self.total), "line")

    def view(self, corpus: Corpus, limit: int) -> Iterator[Block]:
        """@private"""
        asked, pages = self.made_with, view.pages(self.pages)
        yield Total("{n} match on {pages}.|{n} matches on {pages}.", n=self.total, pages=pages)
        if not (self.total or asked["any_form"] or asked["unit"] == "lemmas"):
            yield Total("--any-form also finds inflections.")
        if self.total and asked["by"]:
            groups = [vars(group) | {"bar": group.per_million} for group in self.groups]
            groups = [group | {"label": group["value"] or "–"} for group in groups]
            columns = {
                "label": Column(asked["by"].capitalize() if asked["by"] in FIELDS else asked["by"])
            } | _GROUP_COLUMNS
            yield Listing(columns, groups[: limit or None], links={"label": self._lines})
            yield Cut(min(limit or len(groups), len(groups)), len(groups), "group")
        yield Listing(_COLUMNS, list(map(vars, self.rows)), layout="lines")
        yield self.cut()

    def _lines(self, group: Row) -> Link | None:
        if not (group["value"] and group["matches"]):
            return None
        return Link("", {"by": "", "and": filter_for(self.made_with["by"], group["value"])})


@question("kwic", rows=50, data_rows=1000)
def kwic(
    corpus: Corpus,
    words: NodeWords,
    *,
    sort: Annotated[Literal["left", "right"] | None, _SORT] = None,
    by: Annotated[str | None, _BY] = None,
    sample: Annotated[int | None, _SAMPLE] = None,
    any_form: AnyForm = False,
    case: Case = False,
    unit: Annotated[Literal["forms", "lemmas"], _UNIT] = "forms",
    near: Annotated[str | None, _NEAR] = None,
    window: Annotated[int | tuple[int, int], replace(WINDOW, is_rare=True)] = 5,
    titles: Annotated[bool, _TITLES] = False,
    width: Annotated[int, _WIDTH] = 50,
    seed: Annotated[int, _SEED] = 0,
    limit: Limit = 0,
) -> Concordance:
    """Each place where the words stand in a row, with up to `width` characters on either side.

    Words match in their exact form and any case; `*` stands for any characters of one word, and
    `a|b` for either. Typed punctuation must stand in the text. With `near`, there is a line for
    each time that `collocates` counts that word. Rows are in corpus order, or sorted by the three
    words on one side. `sample` draws so many matches, the same ones for the same `seed`. `by`
    names a field to count the matches by. A `limit` of 0 keeps all rows.
    """
    field, positions = by and field_named(by, corpus), corpus.positions(titles)
    matches = matches_of(positions, words, any_form, case, unit)
    if near:
        others = matches_of(positions, near, False, case, unit)
        matches = _beside(matches, others, WINDOW.checked("window", window))
    shown: Numbers = np.arange(len(matches))
    if sample is not None and sample < len(matches):
        shown = np.array(sorted(random.Random(seed).sample(range(len(matches)), sample)), np.int64)
    if sort:
        edges, step = (matches.first, -1) if sort == "left" else (matches.last, 1)
        shown = shown[_order(positions, edges[shown], step)]
    rows = list(_lines(corpus, matches.where(shown[: limit or None]), width))
    groups = groups_of(matches, corpus, field) if field else []
    made_with = corpus.made_with() | {"by": field}
    return Concordance(len(matches), len(matches.pages()), rows, groups, made_with)


def _beside(matches: Matches, others: Matches, window: tuple[int, int]) -> Matches:
    """Each match, once for each of the others that begins in its window."""
    begins = np.zeros(len(matches.positions.tokens), bool)
    begins[others.first] = True
    sides = in_window(matches, -1, window[0]), in_window(matches, 1, window[1])
    found = [which[begins[at]] for side in sides for which, at in side]
    return matches.where(np.sort(np.concatenate(found)))


def _order(positions: Positions, edges: Numbers, step: int) -> Numbers:
    """The order of matches by the words that go out from these ends of them."""
    vocabulary = positions.vocabulary
    columns, at = [], edges
    for _ in range(_SORTED_WORDS):
        at = np.where(positions.is_word[at], at + step, at)  # it stays on the end of a text
        columns.append(positions.tokens[at])
    used = vocabulary.used(np.concatenate(columns))
    keys = [(dictionary_order(word), word) for word in map(vocabulary.lowered.__getitem__, used)]
    places = {key: place for place, key in enumerate(sorted(set(keys)))}
    ranks = np.zeros(vocabulary.end + 1, np.int32)
    ranks[used] = list(map(places.__getitem__, keys))
    return np.lexsort([ranks[column] for column in reversed(columns)])


def _lines(corpus: Corpus, matches: Matches, width: int) -> Iterator[ConcordanceLine]:
    rows, text_of = corpus.rows(), cache(lambda url: corpus.text(url).replace("\n", " "))
    columns = matches.page, matches.in_title, *matches.spans(), *matches.contexts(width)
    for page, in_title, start, end, left, right in zip(*(c.tolist() for c in columns), strict=True):
        row = rows[url := corpus.urls[page]]
        text = row["title"] if in_title else text_of(url)
        parts = text[left:start], text[start:end], text[end:right]
        details = row["section"], tuple(row["authors"]), row["meta"]
        yield ConcordanceLine(
            url, *parts, row["title"], row["published"], start, in_title, *details
        )
