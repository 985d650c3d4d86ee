"""The captures in a WARC or WET file."""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from functools import partial
from typing import IO

from keywd_scrapy.corpus.reasons import NOT_HTML
from keywd_scrapy.corpus.visit import PAGE_STATUSES, Outcome, Visit
from keywd_scrapy.ingest.capture import HTTP_MESSAGE, OFFSET, REVISIT, TOO_LARGE, WET_TEXT, Capture
from keywd_scrapy.ingest.responses import status_of
from keywd_scrapy.ingest.warc import Damage, Record, join_segments, read_records
from keywd_scrapy.read.page import Page
from keywd_scrapy.read.readers import is_html, is_pdf

CONVERSION_DELAY = 24 * 3600
"""A WET record is made after its capture, so it counts as this many seconds older than it says."""

_CHUNK_BYTES = 2**16
_WITHOUT_PAGES = ("request", "metadata", "warcinfo")


def warc_captures(name: str, stream: IO[bytes]) -> Iterator[Capture]:
    """A capture for each record. The last has failed if the file ends in no whole record."""
    for found in join_segments(read_records(iter(partial(stream.read, _CHUNK_BYTES), b""))):
        place = f"{name}{OFFSET}{found.offset}"
        if isinstance(found, Damage):
            outcome = Outcome.FAILED if found.is_last else Outcome.SKIPPED
            yield Capture(Visit("", outcome, found.reason), place=place)
        else:
            yield _capture(found, place)


def _capture(record: Record, place: str) -> Capture:
    headers = record.headers
    kind = headers.get("warc-type", "").lower()
    if kind in _WITHOUT_PAGES:
        return Capture.skipped(f"{kind} record")
    if not (content_type := _content_type(kind, record)):
        return Capture.skipped(NOT_HTML)
    if not (url := _uri(headers.get("warc-target-uri", ""))):
        return Capture.skipped("record without a URL", place)
    if record.block is None:
        return Capture.skipped(TOO_LARGE, place)
    date = _time(headers.get("warc-date", ""))
    if kind == "revisit":
        return _revisit(url, date, record)
    as_of = date - CONVERSION_DELAY if content_type == WET_TEXT else None
    truncated = "warc-truncated" in headers
    visit = Visit(url, Outcome.PAGE, fetched=date, truncated=truncated, as_of=as_of)
    keys = (*_keys(headers.get("warc-record-id", ""), url, date, record), url)
    return Capture(visit, Page.received(url, record.block, content_type), place, keys)


def _content_type(kind: str, record: Record) -> str | None:
    """What the record's block is read as. None if it holds no page."""
    declared = record.headers.get("content-type", "")
    is_message = not declared or declared.lower().startswith(HTTP_MESSAGE)
    if kind == "revisit" or (kind == "response" and is_message):
        return HTTP_MESSAGE
    if kind == "conversion" and declared.lower().startswith("text/plain"):
        return WET_TEXT
    if is_pdf(declared, body=record.block or b""):
        return "application/pdf"
    return declared if declared and is_html(declared) else None


def _revisit(url: str, date: float, record: Record) -> Capture:
    """A capture that has the page of another. One that names none means the URL's latest."""
    if status_of(record.block or b"") not in (*PAGE_STATUSES, 304, None):
        return Capture.skipped(REVISIT)
    headers = record.headers
    original = _uri(headers.get("warc-refers-to-target-uri", "")) or url
    then = _time(headers.get("warc-refers-to-date", ""))
    keys = tuple(_keys(headers.get("warc-refers-to", ""), original, then, record))
    return Capture(Visit(url, Outcome.SKIPPED, REVISIT, fetched=date), keys=keys or (original,))


def _keys(record_id: str, url: str, date: float, record: Record) -> Iterable[str]:
    digest = record.headers.get("warc-payload-digest", "").lower()
    dated = f"{url} {date:.0f}" if date else ""
    return filter(None, (_uri(record_id), dated, digest and f"{url} {digest}", digest))


def _uri(value: str) -> str:
    return value.partition("\n")[0].strip("<>")  # wget writes the brackets around a URL too


def _time(value: str) -> float:
    try:
        date = datetime.fromisoformat(value)
        return date.replace(tzinfo=date.tzinfo or UTC).astimezone(UTC).timestamp()
    except (ValueError, OverflowError):
        return 0.0
