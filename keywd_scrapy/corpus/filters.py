"""What each filter means, for selections and for both back ends of the search.

A document has values in some fields, and a filter becomes tests on them. A selection tries the
tests on the documents' rows, and a search index holds the same values.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import date, datetime
from fnmatch import translate
from itertools import accumulate
from typing import Any, Literal
from urllib.parse import unquote

import orjson

from keywd_scrapy.corpus.dates import first_day, has_time, read_date, read_moment, read_period
from keywd_scrapy.lang.aliases import aliases, typed_keys
from keywd_scrapy.lang.matching import keyword_key
from keywd_scrapy.lang.stopwords import per_stop_lists
from keywd_scrapy.read.dates import first_moment
from keywd_scrapy.read.page import Kind
from keywd_scrapy.read.urls import site_of

DATE_FILTERS = ("after", "before", "date")
FILTERS = (
    *("site", "lang", *DATE_FILTERS, "url", "tag"),
    *("author", "section", "topic", "name", "kind", "intitle"),
)
META = "meta."
"""What the filter on a user's own field begins with."""
MAX_FOLDERS = 20
"""How many folders deep `site:` reaches."""
LAST_DAY = 10**7

_NAME_WORD = re.compile(r"[\w-]+")
"""A word of a name. What stands between two, such as either apostrophe, does not matter."""
_LONGEST_NAME = 12
"""In words."""
_SECONDS_A_DAY = 86_400

Row = Mapping[str, Any]
"""A document's stored fields with its `duplicates`, and `topic`, `topic_label` and `names`."""


@dataclass(frozen=True)
class Filter:
    """A filter such as `site:` or `meta.genre:`, with its value as `read_value` spells it."""

    name: str
    value: str

    def __str__(self) -> str:
        is_plain = not re.search(r"[\s()]", self.value)
        return f"{self.name}:{self.value}" if is_plain else f'{self.name}:"{self.value}"'


@dataclass(frozen=True)
class Has:
    """One of the document's `values` in a field is among these."""

    field: str
    values: frozenset[str]


@dataclass(frozen=True)
class AddressLike:
    """One of the document's `addresses` is this pattern, in which `*` is any characters."""

    pattern: str

    def compiled(self) -> re.Pattern[str]:
        """For `match`. No pattern can make it backtrack."""
        return re.compile(translate(re.sub(r"[\[?]", r"[\g<0>]", self.pattern)))


@dataclass(frozen=True)
class Published:
    """The document's time on a scale of `TIMES` is at least `start` and less than `end`."""

    scale: Literal["day", "moment"] = "day"
    start: float = 1
    end: float = LAST_DAY


Test = Has | AddressLike | Published

UNDATED = Filter("date", "none")
"""Passed by the documents without a date. It cannot be typed."""


def read_value(name: str, value: str, now: datetime | None = None) -> str:
    """A typed value in the one spelling that means the same on any day. Raises `ValueError`."""
    today = now.date() if now else None
    if not value:
        raise ValueError("a value must follow")
    if name == "date":
        return read_period(value, today)[0]
    if name in DATE_FILTERS:
        return (read_moment(value, now) if has_time(value) else read_date(value, today)).isoformat()
    if name == "lang":
        if not re.fullmatch("[a-z]{2,3}", code := re.split("[-_]", value.lower())[0]):
            raise ValueError("a language is a code, such as de or fr")
        return code
    if name == "kind" and (value := value.lower()) not in tuple(Kind):
        raise ValueError(f"a kind is one of {', '.join(Kind)}")
    return scope(value) if name == "site" else value


def tests_of(one: Filter, langs: Iterable[str], is_passed: Callable[[Has], bool]) -> list[Test]:
    """The tests of which a document must pass one. `intitle:` asks for words, and has none.

    `langs` are the corpus's languages, and `is_passed` tells whether any document passes a test.
    """
    name, value = one.name.casefold(), one.value
    if name in DATE_FILTERS:
        return [_published(one)]
    if name == "url":
        return [AddressLike(unquote(value).casefold())]
    if name == "name":
        # A name means itself and the people who bear it. Only if none is just that, it means any.
        whole = Has("name", keys := _typed_name(value, langs))
        return [whole, Has("name.person", keys)] if is_passed(whole) else [Has("name.any", keys)]
    if name == "topic" and not value.isdecimal():
        return [Has("topic.label", _typed_name(value, langs))]
    if name == "author":
        value = " ".join(_NAME_WORD.findall(value))
    value = value.lstrip("0") if name == "topic" else value
    return [Has(name, frozenset(_spelled([value])))]


def passes(test: Test) -> Callable[[Row], bool]:
    """A test as a function of a document."""
    if isinstance(test, Published):
        return lambda row: test.start <= TIMES[test.scale](row["published"]) < test.end
    if isinstance(test, AddressLike):
        matches = test.compiled().match
        return lambda row: any(map(matches, addresses(_urls(row))))
    if test.field.startswith(META):
        wanted = {(test.field, value) for value in test.values}
        return lambda row: not wanted.isdisjoint(_own_fields(META, row["meta"]))
    return lambda row: not test.values.isdisjoint(_VALUES[test.field](row))


def values(row: Row) -> set[tuple[str, str]]:
    """Each field with each value that a document has in it."""
    own = {(field, value) for field, values_in in _VALUES.items() for value in values_in(row)}
    return own.union(_own_fields(META, row["meta"]))


def addresses(urls: Iterable[str]) -> Iterator[str]:
    """Each URL as a browser shows it: whole, without its scheme, without "www.", and as a path."""
    for url in urls:
        whole = unquote(url).casefold()
        yield whole
        if rest := whole.partition("://")[2]:
            yield from (rest, rest.removeprefix("www."), f"/{rest.partition('/')[2]}")


def day_number(published: str | None) -> float:
    """The day that a page states, in its own time zone, counted from the year 1. 0 for none."""
    return date.fromisoformat(day).toordinal() if (day := first_day(published)) else 0


def moment_number(published: str | None) -> float:
    """The same in UTC, with the time of day as a fraction."""
    if not published:
        return 0.0
    return first_moment(published).timestamp() / _SECONDS_A_DAY + date(1970, 1, 1).toordinal()


TIMES = {"day": day_number, "moment": moment_number}


def scope(text: str) -> str:
    """A site or folder, as a user may type or paste it, as a value of `site:`."""
    host, _, path = text.split("://", 1)[-1].partition("/")
    site = site_of(f"{text.split('://')[0] if '://' in text else 'http'}://{host.lstrip('*.')}/")
    return "+".join(f"{site or host}/{unquote(path)}".casefold().rstrip("/").split())


def scopes(url: str) -> set[str]:
    """Every value of `site:` that takes a page in."""
    if not site_of(url):
        return set()
    site, *path = scope(url.partition("?")[0]).split("/")
    labels = site.split(".")
    domains = {".".join(labels[start:]) for start in range(len(labels))}
    portless = {name.rpartition(":")[0] for name in domains} - {""}
    return domains.union(portless, accumulate(path[:MAX_FOLDERS], "{}/{}".format, initial=site))


def _published(one: Filter) -> Published:
    if one == UNDATED:
        return Published("day", 0, 1)
    if one.name == "date":
        _, first, last = read_period(one.value)
        return Published("day", first.toordinal(), last.toordinal() + 1)
    scale: Literal["day", "moment"] = "moment" if has_time(one.value) else "day"
    bound = TIMES[scale](one.value)
    return Published(scale, start=bound) if one.name == "after" else Published(scale, end=bound)


def _urls(row: Row) -> list[str]:
    return [row["url"], *row["duplicates"]]


def _spelled(items: Iterable[object]) -> list[str]:
    """Values as a filter compares them: in lower case, and a number as JSON has it."""
    stated = (item for item in items if item is not None)
    texts = (item if isinstance(item, str) else orjson.dumps(item).decode() for item in stated)
    return [" ".join(text.split()).casefold() for text in texts]


def _own_fields(prefix: str, fields: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    """`a.b` is the field `b` of the object `a`."""
    for key, value in fields.items():
        name = prefix + key.casefold()
        if isinstance(value, dict):
            yield from _own_fields(f"{name}.", value)
        else:
            own = _spelled(value if isinstance(value, list) else [value])
            yield from ((name, text) for text in own)


def _runs(name: str) -> list[str]:
    """Every run of whole words: "Anna Meier" is found as "Anna", "Meier" and both."""
    words = _NAME_WORD.findall(name)[:_LONGEST_NAME]
    return [" ".join(words[a:b]) for a in range(len(words)) for b in range(a + 1, len(words) + 1)]


def _typed_name(value: str, langs: Iterable[str]) -> frozenset[str]:
    """The keys of a name or a part of one, in any inflection or by an alias."""
    keys: set[str] = set()
    for lang in langs:
        words = " ".join(_NAME_WORD.findall(aliases().shown(value, lang)))
        keys.add(words.casefold())
        keys.update(typed_keys(words, lang), typed_keys(words.removesuffix("s"), lang))
    return frozenset(keys)


@per_stop_lists
def _name_keys(name: str, lang: str) -> set[str]:
    words = " ".join(_NAME_WORD.findall(name))
    return {words.casefold(), keyword_key(words, lang)}


@per_stop_lists
def _run_keys(name: str, lang: str) -> set[str]:
    return {key for run in _runs(name) for key in _name_keys(run, lang)}


def _of_names(row: Row, keys: Callable[[str, str], set[str]], kind: str = "") -> set[str]:
    names = (name["name"] for name in row["names"] or () if kind in ("", name["type"]))
    return {key for name in names for key in keys(name, row["lang"])}


_VALUES: dict[str, Callable[[Row], Iterable[str]]] = {
    "site": lambda row: (site for url in _urls(row) for site in scopes(url)),
    "lang": lambda row: _spelled([row["lang"]]),
    "kind": lambda row: _spelled([row["kind"]]),
    "section": lambda row: _spelled([row["section"]]),
    "tag": lambda row: _spelled(row["tags"]),
    "author": lambda row: (run for name in row["authors"] for run in _runs(name.casefold())),
    "year": lambda row: [row["published"][:4]] if row["published"] else [],
    "topic": lambda row: _spelled([row["topic"]]),
    "topic.label": lambda row: _run_keys(row["topic_label"] or "", row["lang"]),
    "name": lambda row: _of_names(row, _name_keys),
    "name.person": lambda row: _of_names(row, _run_keys, "person"),
    "name.any": lambda row: _of_names(row, _run_keys),
}
