"""An answer as people see it: sentences, tables and charts, which a terminal and a page both show.

The words are English, and are keys of `templates/*.de.toml`.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal, NamedTuple

Row = Mapping[str, Any]


class Line:
    """A sentence with `{names}` for its values. Of `"{n} page|{n} pages"`, `n` chooses one.

    A value may be a `Line` itself.
    """

    kind = "line"

    def __init__(self, template: str, /, **values: object) -> None:
        self.template, self.values = template, values

    def said(self, say: Callable[..., str]) -> str:
        """The sentence as a function such as `Renderer.say` words it."""
        values = {n: v.said(say) if isinstance(v, Line) else v for n, v in self.values.items()}
        return say(self.template, **values)

    def __str__(self) -> str:
        return self.said(_in_english)


class Total(Line):
    """A sum of a table. A terminal has it on standard error, so that the table can be piped."""

    kind = "total"


class Notice(Line):
    """A caution, which holds for JSON and CSV too."""

    kind = "notice"


class Hint(Line):
    """How to read a table. Only a page has it."""

    kind = "hint"


@dataclass(frozen=True)
class Cut:
    """How many of all rows are shown. `noun` is what a terminal calls one."""

    kind: ClassVar[str] = "cut"
    shown: int
    total: int
    noun: str = "row"


class Link(NamedTuple):
    """Another question, with the parameters of its URL. It keeps `where` unless it has its own.

    The question "" is the one at hand, with its other parameters. `and` narrows `where`.
    """

    question: str
    values: Mapping[str, object]


class Column(NamedTuple):
    """A column of a table for people. Numbers are never cut."""

    heading: str
    align: Literal["left", "right", "number", "bar"] = "left"
    """Too long a text loses its end if it is aligned left, and its beginning if right. A `bar`
    draws a number against the column's largest."""
    format: str = ""
    """As `format()` takes it, such as `,` or `.1f`."""
    optional: bool = False
    """Whether it is left out where it is empty, or the screen too narrow for the others."""
    is_literal: bool = False
    """Whether the heading is a user's text, which is not translated."""

    @property
    def decimals(self) -> int:
        """How many places its numbers have."""
        return int(self.format.partition(".")[2][:1] or 0)


@dataclass(frozen=True)
class Listing:
    """A table. `columns` and `links` go by the names of the rows' fields."""

    kind: ClassVar[str] = "listing"
    columns: Mapping[str, Column]
    rows: Sequence[Row]
    heading: str = ""
    empty: str = ""
    """What is said if there is no row."""
    links: Mapping[str, Callable[[Row], Link | None]] = field(default_factory=dict)
    layout: Literal["table", "lines", "stories", "bands"] = "table"
    """The macro of `questions-parts.html` that shows it in a browser."""
    is_narrow: bool = False
    """Whether a page sets it beside others, as it does every table with a heading."""


class Course(NamedTuple):
    """For each of some periods, how many pages have a term, and how many there are."""

    term: str
    periods: Sequence[str]
    pages: Sequence[int]
    of: Sequence[int]
    link: Link


@dataclass(frozen=True)
class Chart:
    """The courses of some terms over the same periods, which are each a `unit` long."""

    kind: ClassVar[str] = "chart"
    courses: Sequence[Course]
    unit: str


Block = Line | Cut | Listing | Chart

ALSO = Column("Counted with", optional=True)
"""For the other names of a term."""


def count_column(heading: str, optional: bool = False) -> Column:
    """A column of whole numbers."""
    return Column(heading, "number", ",", optional)


def pages(count: int) -> Line:
    """So many pages, as a part of a sentence."""
    return Line("{n} page|{n} pages", n=count)


def words(count: int) -> Line:
    """So many words, as a part of a sentence."""
    return Line("{n} word|{n} words", n=count)


def _in_english(template: str, /, **values: object) -> str:
    template = template.split("|")[0 if values["n"] == 1 else -1] if "n" in values else template
    shown = {name: f"{v:,}" if isinstance(v, int) else v for name, v in values.items()}
    return template.format_map(shown) if values else template
