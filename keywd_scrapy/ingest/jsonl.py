"""Documents in JSON Lines, in the form that `keywd export` writes."""

import io
import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import IO, Any, TypeVar, cast

from keywd_scrapy.corpus.fields import FIELDS, FieldType
from keywd_scrapy.corpus.visit import Outcome, Visit
from keywd_scrapy.ingest.capture import JSON_LINE, MAX_RECORD_BYTES, TOO_LARGE, Capture
from keywd_scrapy.ingest.columns import column_key, date_columns, find_column
from keywd_scrapy.lang.clean import clean
from keywd_scrapy.lang.names import NAME_TYPES
from keywd_scrapy.read.authors import author_names
from keywd_scrapy.read.dates import first_moment, parse_date
from keywd_scrapy.read.page import Kind, Link, Page, UnreadablePage, link_records
from keywd_scrapy.read.readers.plain import read_lines, shown_text
from keywd_scrapy.read.urls import MAX_URL_LENGTH
from keywd_scrapy.read.values import tag_names

MAX_NESTING = 50
"""A user's own value that is nested deeper is kept as JSON text from there on."""

_T = TypeVar("_T")
_TYPE_NAMES = {str: "a string", int: "a whole number", list: "a list"}
_MAX_DEPTH = 10**6
_NO_TEXT = re.compile(r"[\x00\ud800-\udfff]")
_HTML = re.compile(r"\s*<(?:!--|[a-z]\w*[\s/>]).*(?:</\w+|--|/)>\s*", re.DOTALL | re.IGNORECASE)
"""A text as a CMS keeps it, from a tag to a closing one."""
_BASIC = ("url", "title", "lang", "depth", "kind", "links", "duplicates")
# What an export has and a corpus derives anew. A value of another type is the user's own.
_DERIVED: dict[str, Any] = {"keywords": dict, "pagerank": float | int, "topic": int}
_DERIVED |= {"anchors": dict, "duplicate_titles": list}  # in Spark's output


def jsonl_captures(name: str, stream: IO[bytes], modified: float) -> Iterator[Capture]:
    """A capture for each line that is not blank. Of two with one URL, the later file's wins."""
    buffered = io.BufferedReader(cast(io.RawIOBase, stream))
    text = io.TextIOWrapper(buffered, json.detect_encoding(buffered.peek(4)), "surrogateescape")
    lines = iter(partial(text.readline, MAX_RECORD_BYTES), "")
    visit = Visit("", Outcome.PAGE, as_of=modified)
    for number, line in enumerate(lines, 1):
        place = f"{name}, line {number}"
        if len(line) == MAX_RECORD_BYTES and not line.endswith("\n"):
            next((rest for rest in lines if rest.endswith("\n")), None)
            yield Capture.skipped(TOO_LARGE, place)
        elif not line.endswith("\n") and _is_cut(line):
            yield Capture(Visit("", Outcome.FAILED, "the file ends within a line"), place=place)
        elif stripped := line.strip():
            body = stripped.encode(errors="surrogateescape")
            yield Capture(visit, Page.received("", body, JSON_LINE), place)


def read_line(capture: Capture, page: Page, text_column: str = "") -> Capture:
    """Fill a page from the line in its body, and return its capture. Raises `UnreadablePage`.

    A line without a `url` or `id` keeps the page's URL, if that has one.
    """
    spelled = fields_of(page.body)
    fields = {column_key(key): value for key, value in spelled.items() if value != ""}
    text = find_column("text", set(map(column_key, spelled)), text_column)
    page.url = name_of(fields) or page.url
    if not (page.url and text and isinstance(fields.get(text, ""), str)):
        raise UnreadablePage(f'needs "{text_column or "text"}", and "url" or "id"')
    _read_basics(page, fields)
    if _HTML.fullmatch(body := fields.get(text, "")):
        page.title, body = clean(shown_text(page.title)), shown_text(body)
    read_lines(page, body)
    doubt = _settle_dates(fields, capture.month_first)
    taken, refused = _read_metadata(page, fields)
    taken |= {*_BASIC, text, "url" if fields.get("url") else "id"}
    taken |= {name for name, kind in _DERIVED.items() if isinstance(fields.get(name), kind)}
    own = {key: v for key, v in spelled.items() if column_key(key) not in taken and v != ""}
    page.meta = _storable(own | page.meta)
    fetched = first_moment(page.fetched).timestamp() if page.fetched else 0.0
    return capture._replace(
        visit=capture.visit._replace(url=page.url, fetched=fetched),
        aliases=tuple(map(_url, _list(fields, "duplicates"))),
        warning=f'"{refused[0]}" is not understood, and is kept under "meta"' if refused else doubt,
    )


def _is_cut(last_line: str) -> bool:
    try:
        json.loads(last_line, strict=False)
    except (ValueError, RecursionError):
        return last_line.startswith("{")
    return False


def _settle_dates(fields: dict[str, Any], month_first: bool | None) -> str:
    """Rewrite the dates that have two readings. Returns a warning if the order is not known."""
    for name in date_columns(fields):
        value = str(fields[name])
        if (in_usa := parse_date(value, month_first=True)) != parse_date(value):
            if month_first is None:
                return f'"{name}" is read as day/month/year; for month first, write YYYY-MM-DD'
            fields[name] = in_usa if month_first else value
    return ""


def fields_of(line: bytes) -> dict[str, Any]:
    """A line's fields. A data frame writes an empty cell as null or NaN, which become "".

    Raises `UnreadablePage`.
    """
    try:
        value = json.loads(line, strict=False, parse_constant=lambda _: None)
    except UnicodeDecodeError:
        raise UnreadablePage("not UTF-8") from None
    except (ValueError, RecursionError):
        value = None
    if line.startswith(b"["):
        raise UnreadablePage("a JSON array, not JSON Lines (`jq -c '.[]'` converts it)")
    if not isinstance(value, dict):
        raise UnreadablePage("not a JSON object on one line")
    return {key.strip(): "" if item is None else item for key, item in value.items()}


def name_of(fields: dict[str, Any]) -> str:
    """The `url` or else the `id` among some fields. Raises `UnreadablePage`."""
    name = fields.get("url") or fields.get("id")
    return _url(str(name)) if isinstance(name, str | int) else ""


def _read_basics(page: Page, fields: dict[str, Any]) -> None:
    page.depth = _depth(fields)
    page.title = clean(_field(fields, find_column("title", fields) or "title", ""))
    page.links = link_records(map(_link, _list(fields, "links")))
    page.kind = next((kind for kind in Kind if kind == fields.get("kind")), Kind.ARTICLE)
    page.stated_lang = _language(_field(fields, "lang", ""))


def _read_metadata(page: Page, fields: dict[str, Any]) -> tuple[set[str], list[str]]:
    """Returns the names of the fields that it has taken, and of those that it could not read."""
    taken, refused = set(), []
    for name, read in _READERS.items():
        if not (column := find_column(name, fields)):
            continue
        try:
            if value := read(fields[column]):
                setattr(page, "stated_names" if name == "names" else name, value)
            taken.add(name)
        except ValueError:
            refused.append(column)
    return taken, refused


def _field(fields: dict[str, Any], name: str, default: _T) -> _T:
    value = default if fields.get(name) is None else fields[name]
    if not isinstance(value, type(default)):
        raise UnreadablePage(f'"{name}" is not {_TYPE_NAMES[type(default)]}')
    return value


def _list(fields: dict[str, Any], name: str) -> list[Any]:
    """A table has URLs in one cell, with spaces between them."""
    value = fields.get(name)
    return value.split() if isinstance(value, str) else _field(fields, name, list[Any]())


def _depth(fields: dict[str, Any]) -> int:
    """Data frames and spreadsheets write a depth of 1 as `1.0` or `"1"`."""
    spelled = re.fullmatch(r"(\d{1,9})(?:\.0+)?", str(fields.get("depth")).strip())
    depth = int(spelled[1]) if spelled else _field(fields, "depth", 0)
    return min(max(depth, 0), _MAX_DEPTH)


def _link(link: object) -> Link:
    fields = link if isinstance(link, dict) else {"url": link}
    anchor = clean(_field(fields, "anchor", ""))
    return Link(_url(fields.get("url")), anchor, follow=not fields.get("nofollow"))


def _url(value: object) -> str:
    if not isinstance(value, str) or len(value) > MAX_URL_LENGTH:
        raise UnreadablePage(f"a URL is not a string of at most {MAX_URL_LENGTH} characters")
    return _escaped(value.strip())


def _escaped(text: str) -> str:
    """What is no character is escaped and not dropped, so that two ids stay two."""
    return _NO_TEXT.sub(lambda match: ascii(match[0])[1:-1], text)


def _language(tag: str) -> str | None:
    """The code in a tag such as `de-AT`. Anything else leaves the language to be detected."""
    code = re.match(r"[a-z]{2}(?![a-z])", tag.strip().lower())
    return code[0] if code else None


def _string(value: object) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        raise ValueError(value)
    return clean(value if isinstance(value, str) else str(value).removesuffix(".0"))


def _date(value: object) -> str | None:
    if (spelled := _string(value)) and not (date := parse_date(spelled)):
        raise ValueError(value)
    return date if spelled else None


def _authors(value: object) -> list[str]:
    """A list has a name an item. A string is read as a byline."""
    if isinstance(value, str):
        return author_names([value]) or _authors([value])
    people = value if isinstance(value, list) else [value]
    names = (_string(one.get("name") if isinstance(one, dict) else one) for one in people)
    return list(dict.fromkeys(map(_author, filter(None, names))))


def _author(item: str) -> str:
    """Without "Von" or a degree. "Berg, Anna" and a group's name stay as they are."""
    names = [] if "," in item else author_names([item])
    return names[0] if len(names) == 1 else item


def _tags(value: object) -> list[str]:
    """A list has a tag an item. A string has commas or semicolons between them."""
    items = value if isinstance(value, list) else [value]
    names = [_string(item.get("name") if isinstance(item, dict) else item) for item in items]
    return tag_names([*names, ""] if isinstance(value, list) else names)


def _names(value: object) -> tuple[tuple[str, str, int], ...]:
    return tuple(map(_name, value if isinstance(value, list) else filter(None, [value])))


def _name(entry: object) -> tuple[str, str, int]:
    fields = entry if isinstance(entry, dict) else {}
    name, kind, count = _string(fields.get("name")), fields.get("type"), fields.get("count")
    if not (name and kind in NAME_TYPES):
        raise ValueError(entry)
    return name, str(kind), int(count) if isinstance(count, int) and 0 < count < 2**31 else 1


def _meta(value: object) -> dict[str, Any]:
    """An object, or its JSON text, as Spark's tables have it."""
    if isinstance(value, str):
        with suppress(RecursionError):
            value = json.loads(value or "{}")
    if not isinstance(value, dict):
        raise ValueError(value)
    return value


def _storable(value: Any, nesting: int = 0) -> Any:
    """A JSON value without what other JSON libraries refuse: surrogates, huge integers, depth."""
    if isinstance(value, dict | list) and nesting == MAX_NESTING:
        return json.dumps(value)
    if isinstance(value, dict):
        return {_escaped(key): _storable(item, nesting + 1) for key, item in value.items()}
    if isinstance(value, list):
        return [_storable(item, nesting + 1) for item in value]
    if isinstance(value, int) and value.bit_length() > 63:
        return str(value)
    return _escaped(value) if isinstance(value, str) else value


_BY_TYPE: dict[FieldType, Callable[[object], object]] = {
    FieldType.NAME: _string,
    FieldType.TEXT: _string,
    FieldType.DATE: _date,
    FieldType.NAMES: _authors,
    FieldType.OBJECT: _meta,
}
_READERS = {
    field.name: _BY_TYPE[field.type]
    for field in FIELDS
    if field.type in _BY_TYPE and field.name not in (*_BASIC, "text")
} | {"names": _names, "tags": _tags}
