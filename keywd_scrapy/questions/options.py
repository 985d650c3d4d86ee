"""The kinds of a question's parameters. Each checks a value, and reads one from typed text."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from datetime import date, timedelta
from typing import Any, ClassVar

from keywd_scrapy.corpus.dates import read_period
from keywd_scrapy.corpus.query import QueryError
from keywd_scrapy.resources import user_path
from keywd_scrapy.terminal import as_typed

MAX_NUMBER = 1_000_000_000


@dataclass(frozen=True)
class Option:
    """The annotation that makes a parameter an option, a query parameter and a form's field."""

    control: ClassVar[str] = "text"
    """The macro of `questions-parts.html` that shows it."""

    label: str
    help: str
    _: KW_ONLY
    name: str = ""
    """In a command and a URL, if it is not the parameter's."""
    argument: str = ""
    """If a command takes it without a flag: what `--help` calls it."""
    metavar: str = "TEXT"
    example: str = ""
    """What an empty field shows."""
    is_rare: bool = False
    """Whether a form folds it away."""

    def checked(self, name: str, value: Any) -> Any:
        """A value as the function gets it. Raises `QueryError`."""
        return value

    def read(self, name: str, text: str) -> Any:
        """The value that a text spells. Raises `QueryError`."""
        return self.checked(name, as_typed(text))

    def fields(self, name: str) -> Mapping[str, "Option"]:
        """The parameters of a URL that give it."""
        return {name: self}

    def joined(self, name: str, values: Mapping[str, Any], default: Any) -> Any:
        """Its value, from those of its `fields` that are given."""
        return values[name]


@dataclass(frozen=True)
class FreeText(Option):
    """Any text. Several arguments of a command are joined by spaces."""

    suggestions: Sequence[str] = ()


@dataclass(frozen=True)
class TextList(Option):
    """A list. A URL repeats it, or parts it by commas."""

    def checked(self, name: str, value: str | Iterable[str]) -> list[str]:
        return [value] if isinstance(value, str) else list(value)

    def joined(self, name: str, values: Mapping[str, Any], default: Any) -> Any:
        return [text.strip() for text in values[name][0].split(",") if text.strip()]


@dataclass(frozen=True)
class OtherCorpus(Option):
    """A folder, which only a command takes. The function gets it as an open corpus."""

    metavar: str = field(default="DIR", kw_only=True)

    def read(self, name: str, text: str) -> Any:
        return user_path(text)

    def fields(self, name: str) -> Mapping[str, Option]:
        return {}


@dataclass(frozen=True)
class Number(Option):
    """A whole number in a range."""

    control = "number"

    metavar: str = field(default="N", kw_only=True)
    least: int = 0
    most: int = MAX_NUMBER
    most_served: int = 0
    """A lower bound for requests to the server."""
    is_limit: bool = False
    """Whether it takes the place of the default limit."""

    def checked(self, name: str, value: Any) -> Any:
        if isinstance(value, str) or not self.least <= value <= self.most:
            message = "{name} is a number from {least} to {most}"
            raise QueryError(message, name=name, least=self.least, most=self.most)
        return value

    def read(self, name: str, text: str) -> Any:
        return self.checked(name, int(text) if re.fullmatch(r"\s*\d{1,18}\s*", text) else text)

    def fields(self, name: str) -> Mapping[str, Option]:
        return {name: replace(self, most=self.most_served or self.most)}


@dataclass(frozen=True)
class Choice(Option):
    """One of some words, each with its label. `example` is the label of none."""

    control = "choice"

    choices: Mapping[str, str]

    def checked(self, name: str, value: Any) -> Any:
        if value not in self.choices:
            raise QueryError("{name} is one of {known}", name=name, known=", ".join(self.choices))
        return value

    def read(self, name: str, text: str) -> Any:
        return self.checked(name, text.lower())


@dataclass(frozen=True)
class Switch(Option):
    """Yes or no. One that is on by default is spelled `no_NAME`, and its words say that."""

    control = "tick"

    def read(self, name: str, text: str) -> Any:
        for value, words in (True, "1 true on yes"), (False, "0 false off no"):
            if text.lower() in words.split():
                return value
        raise QueryError("{name} is one of {known}", name=name, known="true, false")

    def joined(self, name: str, values: Mapping[str, Any], default: Any) -> Any:
        return values[name] != default


@dataclass(frozen=True)
class Window(Option):
    """How many words count on the left and on the right. One number stands for both."""

    metavar: str = field(default="N|L,R", kw_only=True)
    most: int

    def checked(self, name: str, value: int | tuple[int, int]) -> tuple[int, int]:
        left, right = (value, value) if isinstance(value, int) else value
        if not (0 <= left <= self.most and 0 <= right <= self.most and left + right):
            message = "a window has at least 1 word, and up to {most} on a side"
            raise QueryError(message, most=self.most)
        return left, right

    def read(self, name: str, text: str) -> Any:
        if not (sides := re.fullmatch(r"\s*(\d{1,9})\s*(?:,\s*(\d{1,9})\s*)?", text)):
            raise QueryError(f"{name} is a number or two, such as 5 or 0,3")
        return self.checked(name, (int(sides[1]), int(sides[2] or sides[1])))

    def fields(self, name: str) -> Mapping[str, Option]:
        sides = {"left": "Words before", "right": "Words after"}
        return {
            side: Number(label, label, 0, self.most, example=self.example, is_rare=self.is_rare)
            for side, label in sides.items()
        }

    def joined(self, name: str, values: Mapping[str, Any], default: Any) -> Any:
        return values.get("left", default), values.get("right", default)


@dataclass(frozen=True)
class Day(Option):
    """A date. As the end of a range, a month or a year stands for its last day."""

    control = "day"

    is_end: bool = False

    def read(self, name: str, text: str) -> date:
        try:
            _, first, last = read_period(text)
        except ValueError as error:
            raise QueryError(f"cannot read {{part}}: {error}", part=text) from None
        return last if self.is_end else first


@dataclass(frozen=True)
class PageQuery(Option):
    """A selection, as a list of queries that must all hold. A form adds two dates to it."""

    control = "pages"

    def read(self, name: str, text: str) -> Any:
        return [as_typed(text)]

    def fields(self, name: str) -> Mapping[str, Option]:
        first = Day("Published from", f"Narrows `{name}` to this day and later ones")
        last = Day("up to", f"Narrows `{name}` to this day and earlier ones", is_end=True)
        return {name: self, f"{name}_from": first, f"{name}_to": last}

    def joined(self, name: str, values: Mapping[str, Any], default: Any) -> Any:
        queries = list(values.get(name, ()))
        if first := values.get(f"{name}_from"):
            queries.append(f"after:{first}")
        if (last := values.get(f"{name}_to", date.max)) < date.max:
            queries.append(f"before:{last + timedelta(1)}")
        return queries
