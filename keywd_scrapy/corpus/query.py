"""The query language of searches and selections: words, "phrases", filters and operators."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from difflib import get_close_matches

from keywd_scrapy.corpus.filters import DATE_FILTERS, FILTERS, META, UNDATED, Filter, read_value
from keywd_scrapy.errors import KeywdError, UsageError
from keywd_scrapy.lang.clean import clean
from keywd_scrapy.lang.folders import in_every_language

MAX_NESTING = 20
QUOTES = '"„“”«»‹›「」『』＂'
"""Any two of these enclose a phrase."""

_MISSPELT = "{name}: is no filter; did you mean {known}:? Put it in quotes if it is text"
_UNKNOWN = "{name}: is no filter; there are {known}:. Put it in quotes if it is text"
_NO_OPERATOR = "{word} is no operator; there are OR, AND and NOT"
_NO_OPERAND = "{word} lacks a word or filter beside it. Put it in quotes if it is text"
_UNPAIRED = "the brackets do not pair up around words or filters"
_TOO_DEEP = "brackets may be nested {most} deep"
_OPERATORS = ("OR", "AND", "NOT")
_CUMULATIVE = ("after", "before", "name", "tag", "intitle")
_QUOTED = f"[{QUOTES}](?P<{{}}>[^{QUOTES}]*)[{QUOTES}]"
# These are apostrophes too, so they quote only as a pair around whole words.
_SINGLE_QUOTED = re.compile(rf"(?<![^\s:(-])[‚‘]([^‚‘{QUOTES}]+?)[‘’](?!\w)")
_PLAIN = rf"(?:[^\s(){QUOTES}]++|\([^\s(){QUOTES}]*+\))+"
_MINUS = r"(?P<minus>(?<![^\s(])-(?![\s)-]))?"
_FILTER = re.compile(
    rf"{_MINUS}(?P<name>(?i:meta\.[^\s:{QUOTES}]+|[a-z]{{2,}})):(?!//|:)"
    rf"(?P<space> ?)(?:{_QUOTED.format('quoted')}|(?P<value>{_PLAIN}))?"
)
_TOKEN = re.compile(
    rf"(?P<sign>(?:OR|AND|NOT)(?![^\s(){QUOTES}])|\))"
    rf"|{_MINUS}(?:(?P<open>\()|{_QUOTED.format('phrase')}|(?!-[^-])(?P<word>{_PLAIN}))"
)
# `dpkg -i`, `ls -laR`, `kill -9`; but `Vitamin -C` and `format -pdf` exclude.
_COMMAND = re.compile(
    r"[`']*([a-z][\w.+-]*(?: -(?:[A-Za-z\d]|[a-z][A-Za-z]|[a-z]+[A-Z]))+"
    r"|[A-Z][\w.+-]*(?: -[a-z])+)[`'.,;?!]*(?![^\s)])"
)
# The tokenizer knows C++, C# and S&P by their capitals, which people don't type. But g++ has none.
_SYMBOL = re.compile(r"\bc\+\+|\b[a-z]#|\b[a-z\d]{1,3}&[a-z\d]{1,3}\b")
_BARE = re.compile(r"\w{2,}[^\WA-Z]")  # what reads as neither an option nor a filter
_LIKE_A_DATE = re.compile(r"(?:\d\d?\.){0,2}(?:19|20)\d\d(?:[-/]\d\d?){0,2}")
_LEAST_SIMILARITY = 0.75
"""Of a misspelt filter's name: that of one slip in four letters."""


class QuestionError(KeywdError):
    """A question cannot be answered as it was put. A page can translate its `template`."""

    def __init__(self, template: str, /, **values: object) -> None:
        shown = {name: f"{v:,}" if isinstance(v, int) else v for name, v in values.items()}
        super().__init__(template.format_map(shown) if values else template)
        self.template, self.values = template, values


class QueryError(QuestionError, UsageError):
    """What was typed cannot be read, such as a misspelt filter. The message names it."""


@dataclass(frozen=True)
class Text:
    """A word or phrase. It is not yet cut into tokens, which takes a language."""

    text: str
    quoted: bool = False
    whole: bool = False
    """It is excluded by a minus, or a command: whole words in a row, in any inflection."""

    def __str__(self) -> str:
        return f'"{self.text}"' if self.quoted else self.text


@dataclass(frozen=True)
class Not:
    """The part does not hold."""

    part: "Part"

    def __str__(self) -> str:
        if isinstance(part := self.part, Text) and part.whole:
            return f"-{part.text}" if _BARE.fullmatch(part.text) else f'-"{part.text}"'
        return f"-{part}" if isinstance(part, Filter) else f"NOT {part}"


@dataclass(frozen=True)
class And:
    """Every part holds."""

    parts: tuple["Part", ...]

    def __str__(self) -> str:
        return f"({' AND '.join(map(str, self.parts))})"


@dataclass(frozen=True)
class Or:
    """At least one part holds."""

    parts: tuple["Part", ...]

    def __str__(self) -> str:
        return f"({' OR '.join(map(str, self.parts))})"


Part = Text | Filter | Not | And | Or
_Token = Part | str
"""A string is an operator or a bracket."""


@dataclass(frozen=True)
class Query:
    """The parts that stand side by side. `str()` spells it so that it reads the same on any day."""

    parts: tuple[Part, ...]
    has_operators: bool = False

    def leaves(self) -> list[Text | Filter]:
        """Every text and filter."""
        return [leaf for leaf, _ in leaves(And(self.parts))]

    def values(self, name: str) -> set[str]:
        """The values that filters of a name ask for."""
        wanted = (leaf for leaf, is_wanted in leaves(And(self.parts)) if is_wanted)
        return {leaf.value for leaf in wanted if isinstance(leaf, Filter) and leaf.name == name}

    def without(self, name: str) -> "Query":
        """The query without the parts that are nothing but filters of a name."""

        def is_other(part: Part) -> bool:
            return any(isinstance(leaf, Text) or leaf.name != name for leaf, _ in leaves(part))

        return Query(tuple(filter(is_other, self.parts)), self.has_operators)

    def in_order(self) -> list[Part]:
        """The parts with words first, and those with dates last."""

        def place(part: Part) -> tuple[bool, bool, bool]:
            names = {leaf.name for leaf, _ in leaves(part) if isinstance(leaf, Filter)}
            return not names.isdisjoint(DATE_FILTERS), bool(names), not isinstance(part, Text)

        return sorted(self.parts, key=place)

    def __str__(self) -> str:
        return " ".join(map(str, self.in_order()))


def parse(text: str, *, strict: bool = False, now: datetime | None = None) -> Query:
    """Read a query. A lone quote is passed over, and so are brackets if there is no operator.

    NOT binds most tightly, then AND, then OR, and last a space. Raises `QueryError` for brackets
    that do not pair up, and for a filter that cannot be read, is nearly spelt like one, or is
    unknown and has a date. With `strict`, as in a selection, so is every other `name:value`, and
    an operator that has nothing to work on.
    """
    tokens = [*_tokens(_SINGLE_QUOTED.sub(r'"\1"', clean(text)), strict, now)]
    tokens = _without_idle_operators(tokens, strict)
    has_operators = any(token in _OPERATORS for token in tokens)
    if not has_operators:
        tokens = [token for token in tokens if not isinstance(token, str)]
    return Query(_Parser(tokens).side_by_side(0), has_operators)


def both(one: str, other: str) -> str:
    """A query for what two select. Side by side, filters of one name would be alternatives."""
    names = (
        {part.name for part in parse(text).parts if isinstance(part, Filter)}
        for text in (one, other)
    )
    clash = set.intersection(*names).difference(_CUMULATIVE)
    return f"({one}) AND ({other})" if clash else f"{one} {other}".strip()


def leaves(part: Part, is_wanted: bool = True) -> Iterator[tuple[Text | Filter, bool]]:
    """Each text and filter, and whether it is asked for rather than excluded."""
    if isinstance(part, Not):
        yield from leaves(part.part, not is_wanted)
    elif isinstance(part, And | Or):
        for own in part.parts:
            yield from leaves(own, is_wanted)
    else:
        yield part, is_wanted


def with_undated(part: Part) -> Part:
    """A part whose date filters leave no page out for having no date."""

    def relaxed(own: Part, is_wanted: bool) -> Part:
        if isinstance(own, Not):
            return Not(relaxed(own.part, not is_wanted))
        if isinstance(own, And | Or):
            return type(own)(tuple(relaxed(one, is_wanted) for one in own.parts))
        is_date = isinstance(own, Filter) and own.name in DATE_FILTERS
        return Or((own, UNDATED)) if is_date and is_wanted else own

    return relaxed(part, True)


class _Parser:
    """Recursive descent. Each method takes the depth of brackets."""

    def __init__(self, tokens: Sequence[_Token]) -> None:
        self._left = [*reversed(tokens)]

    def side_by_side(self, depth: int) -> tuple[Part, ...]:
        """The parts up to the closing bracket. Most filters of one name are alternatives."""
        groups: dict[object, list[Part]] = {}
        while not (self._take(")") if depth else not self._left):
            part = self._alternatives(depth)
            name = part.name if isinstance(part, Filter) and part.name not in _CUMULATIVE else None
            groups.setdefault(name or len(groups), []).append(part)
        return tuple(_joined(Or, group) for group in groups.values())

    def _alternatives(self, depth: int) -> Part:
        parts = [self._conjunction(depth)]
        while self._take("OR"):
            parts.append(self._conjunction(depth))
        return _joined(Or, parts)

    def _conjunction(self, depth: int) -> Part:
        parts = [self._operand(depth)]
        while self._take("AND") or self._left[-1:] == ["NOT"]:
            parts.append(self._operand(depth))
        return _joined(And, parts)

    def _operand(self, depth: int) -> Part:
        if depth > MAX_NESTING:
            raise QueryError(_TOO_DEEP, most=MAX_NESTING)
        if self._take("NOT"):
            return Not(self._operand(depth + 1))
        if self._take("(") and (parts := self.side_by_side(depth + 1)):
            return _joined(And, parts)
        if not self._left or isinstance(token := self._left.pop(), str):
            raise QueryError(_UNPAIRED)
        return token

    def _take(self, sign: str) -> bool:
        return self._left[-1:] == [sign] and bool(self._left.pop())


def _joined(operator: type[And] | type[Or], parts: Sequence[Part]) -> Part:
    return parts[0] if len(parts) == 1 else operator(tuple(parts))


def _tokens(text: str, strict: bool, now: datetime | None) -> Iterator[_Token]:
    at = 0
    while token := _TOKEN.search(text, at):
        at, minus = token.end(), bool(token["minus"])
        named = _FILTER.match(text, token.start())
        if token["sign"] or token["open"]:
            yield from ["NOT"] * minus + [token["sign"] or "("]
        elif named and (found := _filter(named, strict, now)):
            at = named.end()
            yield Not(found) if minus else found
        elif command := _COMMAND.match(text, token.start()):
            at = command.end()
            yield Text(command[1], whole=True)
        elif any(map(str.isalnum, words := token["word"] or token["phrase"])):
            spelled = _SYMBOL.sub(lambda symbol: symbol[0].upper(), words).strip()
            own = Text(spelled, quoted=not token["word"], whole=minus)
            yield Not(own) if minus else own
        elif strict and token["word"] in ("|", "||"):
            raise QueryError(_NO_OPERATOR, word=token["word"])


def _without_idle_operators(tokens: list[_Token], strict: bool) -> list[_Token]:
    """In a search, an operator that has nothing to work on is a word, as in "AND function"."""
    kept: list[_Token] = []
    for token, after in zip(tokens, [*tokens[1:], ")"], strict=False):
        has_left = token == "NOT" or (kept and kept[-1] not in ("(", *_OPERATORS))
        if token == ")" and kept[-1:] == ["("]:
            kept.pop()
        elif token not in _OPERATORS or (has_left and after not in (")", "OR", "AND")):
            kept.append(token)
        elif strict:
            raise QueryError(_NO_OPERAND, word=token)
        else:
            kept.append(Text(str(token)))
    return kept


def _filter(part: re.Match[str], strict: bool, now: datetime | None) -> Filter | None:
    """The filter in a `name:value`. None if it is ordinary text, as in "Kind: ein Ratgeber"."""
    name, value = part["name"], (part["quoted"] or part["value"] or "").strip()
    is_meta = name.lower().startswith(META)
    name = META + name[len(META) :] if is_meta else name.lower()
    may_be_prose = not strict and (bool(part["space"]) or not value)
    if not is_meta and name not in FILTERS:
        if not may_be_prose:
            _refuse_unknown(part["name"], value, strict)
        return None
    if may_be_prose and (not value or (name not in ("site", "lang") and part["name"] != name)):
        return None
    try:
        return Filter(name, read_value(name, value, now))
    except ValueError as error:
        if may_be_prose and name not in ("after", "before"):
            return None
        raise QueryError(f"cannot read {{part}}: {error}", part=part[0].strip()) from None


def _refuse_unknown(name: str, value: str, strict: bool) -> None:
    """Raise `QueryError` if this was meant as a filter, and is no word such as "Autor:innen"."""
    languages = in_every_language("query").values()
    if any(re.match(own["after_colon"], value) for own in languages if "after_colon" in own):
        return
    synonyms = (own["filters"].get(name.lower()) for own in languages)
    alike = get_close_matches(name.lower(), FILTERS, 1, _LEAST_SIMILARITY)
    if meant := next(filter(None, [*synonyms, *alike]), None):
        raise QueryError(_MISSPELT, name=name, known=meant)
    if strict or _LIKE_A_DATE.fullmatch(value):
        raise QueryError(_UNKNOWN, name=name, known=":, ".join([*FILTERS, f"{META}FIELD"]))
