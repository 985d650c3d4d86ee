"""Which records of a WARC or WET file may be pages."""

from collections.abc import Iterator
from datetime import UTC, datetime
from functools import partial
from typing import IO

from keywd_scrapy.corpus.reasons import NOT_HTML
from keywd_scrapy.ingest.items import TOO_LARGE, Form, Item, Skip
from keywd_scrapy.ingest.warc import Damage, Record, read_records
from keywd_scrapy.text.readers import is_html

_CHUNK_BYTES = 2**16
_WITHOUT_PAGES = ("request", "revisit", "metadata", "warcinfo", "continuation")


def archive_items(name: str, stream: IO[bytes]) -> Iterator[Item | Skip]:
    """An item or a skip for each record."""
    for found in read_records(iter(partial(stream.read, _CHUNK_BYTES), b"")):
        place = f"{name}, offset {found.offset}"
        yield Skip(found.reason, place) if isinstance(found, Damage) else _item(found, place)


def _item(record: Record, place: str) -> Item | Skip:
    kind = record.headers.get("warc-type", "").lower()
    content_type = record.headers.get("content-type", "")
    url = record.headers.get("warc-target-uri", "").strip("<>")  # wget writes the brackets
    if kind in _WITHOUT_PAGES:
        return Skip(f"{kind} record")
    if not (form := _form(kind, content_type.lower())):
        return Skip(NOT_HTML)
    if not url:
        return Skip("record without a URL", place)
    if record.block is None:
        return Skip(TOO_LARGE, place)
    return Item(place, form, record.block, _date(record), url, content_type)


def _form(kind: str, content_type: str) -> Form | None:
    if kind == "response" and content_type.startswith("application/http"):
        return Form.RESPONSE
    if kind == "conversion" and content_type.startswith("text/plain"):
        return Form.WET
    if kind == "response" and not content_type:
        return Form.RESPONSE
    return Form.HTML if content_type and is_html(content_type) else None


def _date(record: Record) -> float:
    try:
        date = datetime.fromisoformat(record.headers.get("warc-date", ""))
    except ValueError:
        return 0.0
    return date.replace(tzinfo=date.tzinfo or UTC).timestamp()
