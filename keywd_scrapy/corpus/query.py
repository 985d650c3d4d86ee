"""The query language of searches and selections: words, "phrases", -exclusions and filters."""

import re
from collections.abc import Iterator
from datetime import date, timedelta
from difflib import get_close_matches
from itertools import accumulate
from typing import NamedTuple
from urllib.parse import unquote

from keywd_scrapy.errors import KeywdError, UsageError
from keywd_scrapy.lang.clean import clean
from keywd_scrapy.read.page import Kind
from keywd_scrapy.read.urls import site_of

FILTERS = (
    "site",
    "lang",
    "after",
    "before",
    "author",
    "section",
    "topic",
    "name",
    "kind",
    "intitle",
)
META = "meta."
"""What the filter on a user's own field begins with."""
DATE_FILTERS = ("after", "before")
MAX_FOLDERS = 5
QUOTES = '"„“”«»‹›「」『』＂'
"""Any two of these enclose a phrase."""

_MISSPELT = "{name}: is no filter; did you mean {known}:? Put it in quotes if it is text"
_UNKNOWN = "{name}: is no filter; there are {known}:. Put it in quotes if it is text"
_NO_OPERATOR = "{word} is no operator: every part must hold. Put it in quotes if it is text"
_OPERATORS = ("OR", "AND", "NOT", "|")
_CUMULATIVE = (*DATE_FILTERS, "name", "intitle")
_SYNONYMS = {
    "since": "after",
    "seit": "after",
    "until": "before",
    "language": "lang",
    "sprache": "lang",
    "ressort": "section",
    "rubrik": "section",
    "thema": "topic",
    "titel": "intitle",
}
_QUOTED = f"[{QUOTES}](?P<{{}}>[^{QUOTES}]*)[{QUOTES}]"
# These are apostrophes too, so they quote only as a pair around whole words.
_SINGLE_QUOTED = re.compile(rf"(?<![^\s:-])[‚‘]([^‚‘{QUOTES}]+?)[‘’](?!\w)")
_PLAIN = rf"[^\s{QUOTES}]+"
_MINUS = r"(?P<minus>(?<!\S)-(?![\s-]))?"
_FILTER = re.compile(
    rf"{_MINUS}(?P<name>(?i:meta\.[^\s:{QUOTES}]+|[a-z]{{2,}})):(?!//|:)"
    rf"(?P<space> ?)(?:{_QUOTED.format('quoted')}|(?P<value>{_PLAIN}))?"
)
_TEXT = re.compile(rf"{_MINUS}(?:{_QUOTED.format('phrase')}|(?P<word>{_PLAIN}))")
# `dpkg -i`, `ls -laR`, `kill -9`; but `Vitamin -C` and `format -pdf` exclude.
_COMMAND = re.compile(
    r"[`'(]*([a-z][\w.+-]*(?: -(?:[A-Za-z\d]|[a-z][A-Za-z]|[a-z]+[A-Z]))+"
    r"|[A-Z][\w.+-]*(?: -[a-z])+)[`').,;?!]*(?!\S)"
)
# The tokenizer knows C++, C# and S&P by their capitals, which people don't type. But g++ has none.
_SYMBOL = re.compile(r"\bc\+\+|\b[a-z]#|\b[a-z\d]{1,3}&[a-z\d]{1,3}\b")
_BARE = re.compile(r"\w{2,}[^\WA-Z]")  # what reads as neither an option nor a filter
_GENDER_ENDING = re.compile(r"in(?:nen)?\b")  # "Autor:innen"
_LIKE_A_DATE = re.compile(r"(?:\d\d?\.){0,2}(?:19|20)\d\d(?:[-/]\d\d?){0,2}")
_LEAST_SIMILARITY = 0.75
"""Of a misspelt filter's name: that of one slip in four letters."""
_DATES = (
    re.compile(r"(?P<year>\d{4})(?:[-/](?P<month>\d\d?)(?:[-/](?P<day>\d\d?))?)?"),
    re.compile(r"(?:(?P<day>\d\d?)\.)?(?P<month>\d\d?)\.(?P<year>\d{4})"),
)


class QuestionError(KeywdError):
    """A question cannot be answered as it was put. A page can translate its `template`."""

    def __init__(self, template: str, /, **values: object) -> None:
        shown = {name: f"{v:,}" if isinstance(v, int) else v for name, v in values.items()}
        super().__init__(template.format_map(shown) if values else template)
        self.template, self.values = template, values


class QueryError(QuestionError, UsageError):
    """What was typed cannot be read, such as a misspelt filter. The message names it."""


class Filter(NamedTuple):
    """A filter such as `site:` or `meta.genre:`. A date's value is its ISO day."""

    name: str
    value: str
    excludes: bool = False

    def __str__(self) -> str:
        value = f'"{self.value}"' if " " in self.value else self.value
        return f"{'-' * self.excludes}{self.name}:{value}"


class Query(NamedTuple):
    """A parsed query. Its texts are not yet cut into words, which takes a language.

    `str()` spells it with its dates resolved, so that it reads the same on any day.
    """

    words: tuple[str, ...]
    phrases: tuple[str, ...]
    exclusions: tuple[str, ...]
    filters: tuple[Filter, ...]

    def filter_groups(self) -> list[tuple[Filter, ...]]:
        """A page must pass one filter of each group.

        Filters of one name are alternatives, but for dates, `name:`, `intitle:` and exclusions.
        """
        groups: dict[object, list[Filter]] = {}
        for one in dict.fromkeys(self.filters):
            stands_alone = one.excludes or one.name in _CUMULATIVE
            groups.setdefault(one if stands_alone else one.name, []).append(one)
        return [tuple(group) for group in groups.values()]

    def __str__(self) -> str:
        phrases = [f'"{phrase}"' for phrase in self.phrases]
        exclusions = [f"-{t}" if _BARE.fullmatch(t) else f'-"{t}"' for t in self.exclusions]
        words = [re.sub("^-(?=[^-])", "", word) for word in self.words]  # as after a lone quote
        return " ".join([*words, *phrases, *exclusions, *map(str, self.filters)])


def parse(text: str, *, strict: bool = False, today: date | None = None) -> Query:
    """Read a query. A lone quote is passed over, and a command with its options is a phrase.

    Raises `QueryError` for a filter that cannot be read, is nearly spelt like one, or is unknown
    and has a date. With `strict`, as in a selection, so is every other `name:value`, and an
    operator such as OR.
    """
    parts: dict[str, list[str]] = {"word": [], "phrase": [], "exclusion": []}
    filters = []
    for part in _parts(_SINGLE_QUOTED.sub(r'"\1"', clean(text)), strict, today):
        if isinstance(part, Filter):
            filters.append(part)
        elif spelled := _SYMBOL.sub(lambda symbol: symbol[0].upper(), part[1]).strip():
            parts[part[0]].append(spelled)
    words, phrases, exclusions = map(tuple, parts.values())
    return Query(words, phrases, exclusions, tuple(filters))


def read_date(text: str, today: date | None = None) -> date:
    """The first day of `2024`, `2024-03`, `2024-W10`, `2024-03-05`, `5.3.2024` or `7d` (days ago).

    Raises `ValueError`, whose message lists these forms.
    """
    text = text.strip()
    try:
        if days := re.fullmatch(r"(\d+)[dD]", text):
            return (today or date.today()) - timedelta(int(days[1]))
        for pattern in _DATES:
            if found := pattern.fullmatch(text):
                return date(*(int(found[unit] or 1) for unit in ("year", "month", "day")))
        if re.fullmatch(r"\d{4}-[wW]\d\d", text):
            return date.fromisoformat(text.upper())
    except (ValueError, OverflowError):
        pass
    raise ValueError("a date is 2024, 2024-03, 2024-03-05, 5.3.2024, or 7d for seven days ago")


def first_day(published: str | None) -> str | None:
    """The ISO day that a stored date counts as: its own, or the first of its month or year."""
    return published and (published[:10] + "-01-01"[max(0, len(published) - 4) :])


def scope(text: str) -> str:
    """A site or folder, as a user may type or paste it, as a value of `site:`."""
    host, _, path = text.split("://", 1)[-1].partition("/")
    site = site_of(f"{text.split('://')[0] if '://' in text else 'http'}://{host.lstrip('*.')}/")
    return "+".join(f"{site or host}/{unquote(path)}".lower().rstrip("/").split())


def scopes(url: str, folders: int | None = MAX_FOLDERS) -> list[str]:
    """Every value of `site:` that takes a page in, down to so many folders."""
    if not site_of(url):
        return []
    site, *path = scope(url.partition("?")[0]).split("/")
    labels = site.split(".")
    domains = {".".join(labels[start:]) for start in range(len(labels))}
    portless = {name.rpartition(":")[0] for name in domains} - {""}
    return sorted(domains.union(portless, accumulate(path[:folders], "{}/{}".format, initial=site)))


def _parts(text: str, strict: bool, today: date | None) -> Iterator[Filter | tuple[str, str]]:
    """Each filter, and each text with its role."""
    at = 0
    while part := _TEXT.search(text, at):
        at = part.end()
        named = _FILTER.match(text, part.start())
        if named and (found := _filter(named, strict, today)):
            at = named.end()
            yield found
        elif command := _COMMAND.match(text, part.start()):
            at = command.end()
            yield "phrase", command[1]
        elif strict and part[0] in _OPERATORS:
            raise QueryError(_NO_OPERATOR, word=part[0])
        else:
            role = "exclusion" if part["minus"] else "word" if part["word"] else "phrase"
            yield role, part["word"] or part["phrase"]


def _filter(part: re.Match[str], strict: bool, today: date | None) -> Filter | None:
    """The filter in a `name:value`. None if it is ordinary text, as in "Kind: ein Ratgeber"."""
    name, value = part["name"], (part["quoted"] or part["value"] or "").strip()
    is_meta = name.lower().startswith(META)
    name = META + name[len(META) :] if is_meta else name.lower()
    may_be_prose = not strict and (bool(part["space"]) or not value)
    if not is_meta and name not in FILTERS:
        alike = get_close_matches(name, FILTERS, 1, _LEAST_SIMILARITY)
        meant = _SYNONYMS.get(name) or next(iter(alike), None)
        is_attempt = strict or meant or _LIKE_A_DATE.fullmatch(value)
        if may_be_prose or not is_attempt or _GENDER_ENDING.match(value):
            return None
        template = _MISSPELT if meant else _UNKNOWN
        known = meant or ":, ".join([*FILTERS, f"{META}FIELD"])
        raise QueryError(template, name=part["name"], known=known)
    if may_be_prose and (not value or (name not in ("site", "lang") and part["name"] != name)):
        return None
    try:
        return Filter(name, _value(name, value, today), bool(part["minus"]))
    except ValueError as error:
        if may_be_prose and name not in DATE_FILTERS:
            return None
        raise QueryError(f"cannot read {{part}}: {error}", part=part[0].strip()) from None


def _value(name: str, value: str, today: date | None) -> str:
    if not value:
        raise ValueError("a value must follow")
    if name in DATE_FILTERS:
        return read_date(value, today).isoformat()
    if name == "site":
        return scope(value)
    if name == "lang":
        if not re.fullmatch("[a-z]{2,3}", code := re.split("[-_]", value.lower())[0]):
            raise ValueError("a language is a code, such as de or fr")
        return code
    if name == "kind":
        if value.lower() not in tuple(Kind):
            raise ValueError(f"a kind is one of {', '.join(Kind)}")
        return value.lower()
    return value
