"""A declared question as a URL's parameters, a form's fields and an OpenAPI description."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple
from urllib.parse import urlencode

from starlette.datastructures import QueryParams

from keywd_scrapy.corpus.filters import Filter
from keywd_scrapy.corpus.query import QueryError, both, parse
from keywd_scrapy.questions.model import Output, Parameter, Question, Reply
from keywd_scrapy.questions.node import word_count
from keywd_scrapy.questions.options import Choice, Number, Option, PageQuery, Switch, TextList
from keywd_scrapy.questions.view import Link

MAX_ROWS = 1000
MAX_DOWNLOAD = 500_000
"""The most rows of a CSV."""
MAX_PARTS = 20
"""The most words and filters in a selection, and words in the terms of a series."""
MAX_TEXT_LENGTH = 500

_TYPES = {"number": "integer", "tick": "boolean"}


class FormField(NamedTuple):
    """A parameter of the URL, with its text as it was given."""

    name: str
    option: Option
    text: str
    default: object

    @property
    def is_set(self) -> bool:
        """Whether it says something else than an empty field would."""
        return self.text not in ("", str(self.default), self.option.example)


class Form:
    """A question as a request has put it. A form sends its empty fields too."""

    def __init__(
        self, question: Question, output: Output, query: QueryParams | None = None
    ) -> None:
        self.question, self.output, self.query = question, output, query or QueryParams()
        self.groups = [(own, list(self._fields(own))) for own in question.parameters.values()]
        """Each parameter with its fields."""

    def values(self) -> dict[str, Any]:
        """The value of each parameter that is given. Raises `QueryError`."""
        found = {}
        for parameter, fields in self.groups:
            if given := {field.name: _read(field) for field in fields if field.text}:
                found[parameter.name] = value = parameter.option.joined(
                    parameter.outer, given, parameter.default
                )
                _check_size(parameter.option, value)
        found = {name: value for name, value in found.items() if isinstance(value, int) or value}
        if self.output != "csv":  # a sample may lift the limit
            found["limit"] = min(self.question.limit(found, self.output) or MAX_ROWS, MAX_ROWS)
        return found

    def url(self, reply: Reply, link: Link) -> str:
        """Where a link in a reply leads. It keeps the selection, and leaves out the same fronts."""
        own, where = {} if link.question else self.given(), reply.corpus.selection.query
        values = own | {"where": where, "where_from": "", "where_to": "", **link.values}
        if narrower := values.pop("and", None):
            values["where"] = both(where, str(narrower))
        if link.question == "kwic" and reply.answer.made_with.get("fronts_left_out"):
            values["where"] = both(str(values["where"]), "-kind:front")
        return address(f"/{link.question or self.question.name}", values)

    def download(self, **more: object) -> str:
        """The URL of all rows as CSV."""
        return address(f"/api/{self.question.name}.csv", self.given() | {"limit": ""} | more)

    def given(self) -> dict[str, object]:
        """The text of each field that is filled in."""
        return {field.name: field.text for _, own in self.groups for field in own if field.text}

    def described(self, more: Mapping[str, Option]) -> list[dict[str, Any]]:
        """Its parameters and some more, as OpenAPI has them."""
        own = {field.name: field.option for _, fields in self.groups for field in fields}
        return [
            {"name": name, "in": "query", "description": option.help, "schema": _schema(option)}
            for name, option in {**own, **more}.items()
        ]

    def _fields(self, parameter: Parameter) -> Iterator[FormField]:
        for name, option in parameter.option.fields(parameter.outer).items():
            texts = [text for text in self.query.getlist(name) if text.strip()]
            default = "" if parameter.is_required or not parameter.default else parameter.default
            if name == "limit" and isinstance(option, Number):
                least, most = (0, MAX_DOWNLOAD) if self.output == "csv" else (1, MAX_ROWS)
                option, default = replace(option, least=least, most=most), ""
            text = ", ".join(texts) if isinstance(option, TextList) else "".join(texts[-1:])
            yield FormField(name, option, text, "" if isinstance(option, Switch) else default)


def address(path: str, values: Mapping[str, object]) -> str:
    """A URL with those of some parameters that say something."""
    stated = {name: value for name, value in values.items() if value != "" and value is not False}
    spelled = {name: "true" if value is True else value for name, value in stated.items()}
    return f"{path}?{urlencode(spelled)}".removesuffix("?")


def _read(field: FormField) -> Any:
    if len(field.text) > MAX_TEXT_LENGTH:
        message = "{name} has more than {most} characters"
        raise QueryError(message, name=field.name, most=MAX_TEXT_LENGTH)
    return field.option.read(field.name, field.text)


def _check_size(option: Option, value: Any) -> None:
    texts = value if isinstance(option, TextList) else []
    if isinstance(option, PageQuery):
        leaves = (leaf for query in value for leaf in parse(query, strict=True).leaves())
        texts = [leaf.value if isinstance(leaf, Filter) else leaf.text for leaf in leaves]
    if sum(max(1, word_count(text)) for text in texts) > MAX_PARTS:
        raise QueryError("look for at most {most} words at a time", most=MAX_PARTS)


def _schema(option: Option) -> dict[str, Any]:
    schema: dict[str, Any] = {"type": _TYPES.get(option.control, "string")}
    if isinstance(option, Number):
        return schema | {"minimum": option.least, "maximum": option.most}
    return schema | {"enum": list(option.choices)} if isinstance(option, Choice) else schema
