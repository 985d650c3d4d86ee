"""Documents in JSON Lines, in the form that `keywd export` writes."""

import gzip
import io
import json
import re
from collections.abc import Iterator
from functools import partial
from typing import IO, Any, TypeVar, cast

from keywd_scrapy.corpus.fields import FIELDS, FieldType
from keywd_scrapy.ingest.items import MAX_ITEM_BYTES, TOO_LARGE, Form, Item, Skip, Unreadable
from keywd_scrapy.text.clean import clean
from keywd_scrapy.text.page import Kind, Link, Page, link_records
from keywd_scrapy.text.readers.plain import read_lines
from keywd_scrapy.text.urls import MAX_URL_LENGTH

_T = TypeVar("_T")
_TYPE_NAMES = {str: "a string", int: "a whole number", list: "a list"}
_MAX_DEPTH = 10**6
_NO_TEXT = re.compile(r"[\x00\ud800-\udfff]")


def jsonl_items(name: str, stream: IO[bytes], modified: float) -> Iterator[Item | Skip]:
    """An item for each line that is not blank."""
    buffered = io.BufferedReader(
        cast(io.RawIOBase, gzip.open(stream) if name.lower().endswith(".gz") else stream)  # noqa: SIM115
    )
    text = io.TextIOWrapper(buffered, json.detect_encoding(buffered.peek(4)), "surrogateescape")
    lines = iter(partial(text.readline, MAX_ITEM_BYTES), "")
    for number, line in enumerate(lines, 1):
        place = f"{name}, line {number}"
        if len(line) == MAX_ITEM_BYTES and not line.endswith("\n"):
            next((rest for rest in lines if rest.endswith("\n")), None)
            yield Skip(TOO_LARGE, place)
        elif line.strip():
            yield Item(place, Form.JSON, line.encode(errors="surrogateescape"), modified)


def parse_line(line: bytes) -> tuple[Page, list[str]]:
    """One line's page, and the URLs of the duplicates that it stood for. Raises `Unreadable`."""
    spelled = _object(line)
    fields = {key.strip().lower(): item for key, item in spelled.items()}
    name = fields.get("url") or fields.get("id")
    if not isinstance(fields.get("text"), str) or not isinstance(name, str | int) or name == "":
        raise Unreadable('needs "text", and "url" or "id"')
    page = Page(
        _url(str(name)),
        _depth(fields),
        clean(_field(fields, "title", "")),
        links=link_records(map(_link, _field(fields, "links", list[Any]()))),
        kind=next((kind for kind in Kind if kind == fields.get("kind")), Kind.ARTICLE),
    )
    for field in FIELDS:
        if field.type is FieldType.DATE and isinstance(value := fields.get(field.name), str):
            setattr(page, field.name, value if re.match(r"\d{4}-\d\d", value) else None)
    for key in ("section", "description", "media_type"):
        setattr(page, key, clean(_field(fields, key, "")) or None)
    page.authors = [clean(str(author)) for author in _field(fields, "authors", list[Any]())]
    known = {"id", "keywords", "names", *(field.name for field in FIELDS)}
    page.meta = {key: item for key, item in spelled.items() if key.strip().lower() not in known}
    page.meta |= fields["meta"] if isinstance(fields.get("meta"), dict) else {}
    page.stated_lang, page.has_template = _language(_field(fields, "lang", "")), False
    copies = [_url(copy) for copy in _field(fields, "duplicates", list[Any]())]
    return read_lines(page, fields["text"]), copies


def _object(line: bytes) -> dict[str, Any]:
    try:
        value = json.loads(line.decode("utf-8-sig"), strict=False)
    except UnicodeDecodeError:
        raise Unreadable("not UTF-8") from None
    except (ValueError, RecursionError):
        value = None
    if not isinstance(value, dict):
        raise Unreadable("not a JSON object on one line")
    return value


def _field(fields: dict[str, Any], name: str, default: _T) -> _T:
    value = default if fields.get(name) is None else fields[name]
    if not isinstance(value, type(default)):
        raise Unreadable(f'"{name}" is not {_TYPE_NAMES[type(default)]}')
    return value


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
        raise Unreadable(f"a URL is not a string of at most {MAX_URL_LENGTH} characters")
    # Escaped and not dropped, so that two ids stay two.
    return _NO_TEXT.sub(lambda match: ascii(match[0])[1:-1], value.strip())


def _language(tag: str) -> str | None:
    """The code in a tag such as `de-AT`. Anything else leaves the language to be detected."""
    code = re.match(r"[a-z]{2}(?![a-z])", tag.strip().lower())
    return code[0] if code else None
