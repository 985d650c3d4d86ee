"""The properties file, which says what to read."""

import re
from collections.abc import Callable, Iterable
from difflib import get_close_matches
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from keywd_scrapy import resources
from keywd_scrapy.corpus.options import DEDUPE_RULES, MAX_KEYWORDS, Options
from keywd_scrapy.crawl.seeds import parse_seeds
from keywd_scrapy.errors import UsageError
from keywd_scrapy.read.selectors import checked_selector
from keywd_scrapy.terminal import as_typed

MAX_DEPTH = 1_000_000
MAX_PAGES = 10_000_000
WHOLE_SITE = -1
"""The depth `all`."""

SWITCHES = ("sitemaps", "follow", "keep", "pdf", "render", "check_links")
SELECTORS = ("main_selector", "drop_selector")

Patterns = tuple[re.Pattern[str], ...]

_YES, _NO = ("yes", "true", "1", "on", "ja", "oui"), ("no", "false", "0", "off", "nein", "non", "")
_ESCAPE = re.compile(r"\\(?:([\\:=#!\n]|u[0-9a-fA-F]{4})|[ \t]+(\n))?")
_INDENTED_URL = re.compile(r"(?<!\\)\n[ \t]+(?=https?:|[\w-]+\.\w)")
_COMMENT = re.compile(r"(?:^|\s)#|^\s*!")
_COMMENT_BESIDE_ID = re.compile(r"\s#(?![\w-])")
_SELECTOR_KEY = re.compile(r"\s*\w+[_-]selector\b", re.IGNORECASE)
_CONTINUATION = re.compile(r"(?<!\\)\\\s*$")
_KEY = re.compile(r"[A-Za-z_-]+\s*=")
_BETWEEN_PATTERNS = re.compile(r"\s+|[,;](?![^{\[]*[}\]])")


class Config(NamedTuple):
    """The keys of a properties file. One that is missing or empty has the value given here."""

    seeds: tuple[str, ...] = ()
    depth: int | None = None
    max_pages: int | None = None
    include: Patterns = ()
    exclude: Patterns = ()
    keywords: int | None = None
    dedupe: str | None = None
    dedupe_threshold: float | None = None
    main_selector: str | None = None
    drop_selector: str | None = None
    sitemaps: bool | None = None
    follow: bool | None = None
    keep: bool | None = None
    pdf: bool | None = None
    render: bool | None = None
    check_links: bool | None = None

    def choices(self) -> dict[str, Any]:
        """Those fields of `Options` that the file sets."""
        return {k: v for k, v in self._asdict().items() if k in Options._fields and v is not None}


def read_config(path: Path | None = None) -> Config:
    """Read a properties file, by default the user's or else the bundled. Raises `UsageError`."""
    path = path or resources.locate(resources.PROPERTIES)
    values: dict[str, Any] = {}
    for written, text in _pairs(resources.read_text(path)):
        key = written.lower().replace("-", "_")
        if key in ("http", "https"):
            raise UsageError(f"{path}: {key}:{text} has no key; indent it below `seeds`")
        if key not in _PARSERS:
            raise UsageError(f"{path}: {unknown('key', written, _PARSERS)}")
        if text:
            value = parse_value(key, text, f"{path}: ")
            if values.setdefault(key, value) != value:
                raise UsageError(f"{path}: {key} is set twice; remove one or put # before it")
    return Config(**values)


def parse_value(key: str, text: str, where: str = "") -> Any:
    """A key's value, from the file or from the command line. Raises `UsageError`."""
    try:
        return _PARSERS[key](as_typed(text).strip())
    except ValueError as error:
        raise UsageError(f"{where}{key}: {error}") from None


def unknown(kind: str, name: str, known: Iterable[str]) -> str:
    """The message for a name that is not among the known ones, with the nearest that is."""
    by_lower_case = {candidate.lower(): candidate for candidate in known}
    nearest = get_close_matches(name.lower()[:40], by_lower_case, n=1, cutoff=0.5)
    hint = f"did you mean {by_lower_case[nearest[0]]}?" if nearest else ""
    return f"unknown {kind} {name[:40]!r}; {hint or 'known are ' + ', '.join(known)}"


def _without_comments(text: str) -> str:
    """In Java's syntax, a comment among a value's continued lines would be part of that value."""
    lines: list[str] = []
    for line in text.replace("\xa0", " ").split("\n"):
        comments = _COMMENT_BESIDE_ID if _SELECTOR_KEY.match(line) else _COMMENT
        code, *comment = comments.split(line, maxsplit=1)
        if comment and not code.strip():
            continue
        if lines and _KEY.match(code):
            lines[-1] = _CONTINUATION.sub("", lines[-1])
        goes_on = comment and _CONTINUATION.search(line) and not _CONTINUATION.search(code)
        lines.append(f"{code} \\" if goes_on else code)
    return "\n".join(lines)


def _pairs(text: str) -> Iterable[tuple[str, str]]:
    import javaproperties  # it takes 45 ms, which `keywd export` need not pay

    text = _without_comments(text)
    # Java would silently read the pattern `\d` as `d`, and end a line at a backslash and a space.
    text = _ESCAPE.sub(lambda match: "\\" + (match[1] or match[2] or "\\"), text)
    text = _INDENTED_URL.sub(" ", text)
    for key, value in javaproperties.loads(text, object_pairs_hook=list):
        if key.strip() or value.strip():
            value = value if _SELECTOR_KEY.match(key) else re.sub(r"^#.*", "", value)
            yield key.strip(), value.strip().strip("\"'")


def _whole_number(least: int, most: int, text: str) -> int:
    if not (text.isdecimal() and len(text) < 20 and least <= int(text) <= most):
        raise ValueError(f"{text!r} is not a whole number from {least} to {most}")
    return int(text)


def _depth(text: str) -> int:
    return WHOLE_SITE if text.lower() == "all" else _whole_number(0, MAX_DEPTH, text)


def yes_or_no(text: str) -> bool:
    """A switch as people write it. Raises `ValueError`."""
    if text.lower() not in _YES + _NO:
        raise ValueError(f"{text!r} is neither yes nor no")
    return text.lower() in _YES


def _patterns(text: str) -> Patterns:
    try:
        return tuple(map(re.compile, filter(None, _BETWEEN_PATTERNS.split(text))))
    except re.error as error:
        raise ValueError(f"{error.pattern!r} is not a regular expression: {error.msg}") from None


def _rule(text: str) -> str:
    if text.lower() not in DEDUPE_RULES:
        raise ValueError(unknown("rule", text, DEDUPE_RULES))
    return text.lower()


def _share(text: str) -> float:
    if not (re.fullmatch(r"\d*[.,]?\d+", text) and 0 < float(text.replace(",", ".")) <= 1):
        raise ValueError(f"{text!r} is not a number above 0 and up to 1")
    return float(text.replace(",", "."))


_PARSERS: dict[str, Callable[[str], Any]] = {
    "seeds": parse_seeds,
    "depth": _depth,
    "max_pages": partial(_whole_number, 1, MAX_PAGES),
    "include": _patterns,
    "exclude": _patterns,
    "keywords": partial(_whole_number, 1, MAX_KEYWORDS),
    "dedupe": _rule,
    "dedupe_threshold": _share,
    **dict.fromkeys(SELECTORS, checked_selector),
    **dict.fromkeys(SWITCHES, yes_or_no),
}
