"""Which documents a query selects. Unlike a search it never guesses: every part must hold."""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

import orjson

from keywd_scrapy.corpus.annotations import StoredAnnotations
from keywd_scrapy.corpus.query import DATE_FILTERS, META, Filter, Query, first_day, scopes
from keywd_scrapy.read.urls import site_of

if TYPE_CHECKING:
    from keywd_scrapy.corpus.positions import Positions

Row = Mapping[str, Any]
"""A document's stored fields, with its `duplicates`."""
NAME_WORD = re.compile(r"[\w-]+")
"""A word of a name. What stands between two, such as either apostrophe, does not matter."""


class Selection(NamedTuple):
    """How a corpus was selected. The default stands for a whole corpus."""

    query: str = ""
    """With its dates resolved."""
    undated: int = 0
    """How many pages a date filter left out only because they have no date."""
    emptied_by: str = ""
    """If no page is left, the part of the query that left none."""
    reached: int = 0
    """How many pages the parts before that one had left."""


class Selectable(Protocol):
    """What selecting needs of a `Corpus`."""

    annotations: StoredAnnotations

    def rows(self) -> Mapping[str, Row]:
        """Each document's fields by its URL, in order."""
        ...

    def positions(self, titles: bool = False) -> "Positions":
        """The tokens of the documents, in the same order."""
        ...


class Selector:
    """Finds the URLs of a corpus's pages. It reads their tokens only if it has to, and once."""

    def __init__(self, corpus: Selectable) -> None:
        self._corpus, self._rows = corpus, corpus.rows()

    def select(self, query: Query) -> tuple[set[str], Selection]:
        """The pages that pass every part of a query."""
        urls, undated = set(self._rows), 0
        for part, passing, is_date in self._parts(query):
            kept = urls & passing()
            if is_date:
                undated += sum(not self._rows[url]["published"] for url in urls - kept)
            if urls and not kept:
                return kept, Selection(str(query), undated, part, len(urls))
            urls = kept
        return urls, Selection(str(query), undated)

    def with_text(self, text: str, *, quoted: bool = False, in_title: bool = False) -> set[str]:
        """The pages whose title or text has these words in a row, in any inflection.

        A single word in quotes must stand in that very form.
        """
        positions, urls = self._positions, list(self._rows)
        at = positions.find(text, any_form=not quoted or " " in text, loosely=True).first
        if in_title:
            at = at[at < positions.text_starts[positions.documents[at]]]
        return {urls[number] for number in set(positions.documents[at].tolist())}

    @cached_property
    def _positions(self) -> "Positions":
        return self._corpus.positions(titles=True)

    def _parts(self, query: Query) -> Iterator[tuple[str, Callable[[], set[str]], bool]]:
        """Each part as it is spelled, the pages that pass it, and whether it is a date filter.

        Dates come last, so that the undated pages they leave out are ones the rest would keep.
        """
        for word in (word for word in query.words if any(map(str.isalnum, word))):
            yield word, partial(self.with_text, word), False
        for phrase in query.phrases:
            yield f'"{phrase}"', partial(self.with_text, phrase, quoted=True), False
        for text in query.exclusions:
            yield str(Query((), (), (text,), ())), partial(self._without_text, text), False
        for group in sorted(query.filter_groups(), key=lambda group: group[0].name in DATE_FILTERS):
            is_date = group[0].name in DATE_FILTERS
            yield " ".join(map(str, group)), partial(self._passing, group), is_date

    def _without_text(self, text: str) -> set[str]:
        return self._rows.keys() - self.with_text(text)

    def _passing(self, group: tuple[Filter, ...]) -> set[str]:
        found = set[str]().union(*map(self._having, group))
        return self._rows.keys() - found if group[0].excludes else found

    def _having(self, one: Filter) -> set[str]:
        if one.name == "intitle":
            return self.with_text(one.value, in_title=True)
        if one.name in ("topic", "name"):
            stored = self._corpus.annotations
            texts = (stored.with_topic if one.name == "topic" else stored.with_name)(one.value)
            return {url for url, row in self._rows.items() if row["text_digest"] in texts}
        return {url for url, row in self._rows.items() if passes(row, one)}


def passes(row: Row, one: Filter) -> bool:
    """Whether a document has what a filter on its stored fields names, be it an exclusion.

    These are all filters but `intitle:`, `topic:` and `name:`.
    """
    name, value = one.name, one.value
    if name == "site":
        return any(_is_on(url, value) for url in (row["url"], *row["duplicates"]))
    if name in DATE_FILTERS:
        day = first_day(row["published"])
        return bool(day and (day >= value) == (name == "after"))
    if name == "author":
        return any(_has_words(author, value) for author in row["authors"])
    field = name.removeprefix(META)
    own = row[name] if field == name else _own_field(row["meta"], field)
    return value.casefold() in map(spelled, own if isinstance(own, list) else [own])


def spelled(value: object) -> str | None:
    """A field's value as a filter compares it: in lower case, and a number as JSON has it."""
    if value is None:
        return None
    text = value if isinstance(value, str) else orjson.dumps(value).decode()
    return " ".join(text.split()).casefold()


def _is_on(url: str, place: str) -> bool:
    return place.partition("/")[0] in site_of(url) and place in scopes(url, None)


def _has_words(text: str, words: str) -> bool:
    """Whether the words stand whole in a text, in any case: "meier" in "Anna Meier"."""
    whole, part = (" ".join(NAME_WORD.findall(own.casefold())) for own in (text, words))
    return bool(part) and f" {part} " in f" {whole} "


def _own_field(meta: Mapping[str, Any], name: str) -> Any:
    """A user's field, by its name in any case. `a.b` is also the field `b` of the object `a`."""
    if name in meta:
        return meta[name]
    fields = {key.casefold(): value for key, value in meta.items()}
    outer, _, inner = name.casefold().partition(".")
    if inner and isinstance(fields.get(outer), dict):
        return _own_field(fields[outer], inner)
    return fields.get(name.casefold())
