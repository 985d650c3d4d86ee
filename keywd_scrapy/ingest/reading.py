"""Parsing a capture. This is a worker's whole job, and Spark's map."""

import gc
import zlib
from collections.abc import Iterable, Iterator
from functools import partial
from typing import NamedTuple

from keywd_scrapy.corpus import reasons
from keywd_scrapy.corpus.document import iso_time
from keywd_scrapy.corpus.store.pages import pack
from keywd_scrapy.corpus.visit import PAGE_STATUSES, REDIRECT_STATUSES, Outcome, visit_for_status
from keywd_scrapy.ingest.capture import (
    HTTP_MESSAGE,
    JSON_LINE,
    OTHER_DOMAIN,
    OTHER_LANGUAGE,
    WET_TEXT,
    Capture,
)
from keywd_scrapy.ingest.jsonl import read_line
from keywd_scrapy.ingest.pool import InProcess, Pool
from keywd_scrapy.ingest.responses import Response
from keywd_scrapy.lang.language import detect
from keywd_scrapy.read import readers
from keywd_scrapy.read.page import Page, UnreadablePage
from keywd_scrapy.read.readers.plain import read_plain
from keywd_scrapy.read.selectors import Selectors
from keywd_scrapy.read.urls import normalise, site_of

TRUNCATED = "the archive has only the start of the page"


class ReadOptions(NamedTuple):
    """How pages are read, and which are wanted. No languages or domain endings means all."""

    fast: bool = False
    languages: tuple[str, ...] = ()
    endings: tuple[str, ...] = ()
    pdf: bool = False
    text_column: str = ""
    """A user's name for the column or field that has the texts."""
    for_corpus: bool = True
    """If not, a page that says `noindex` is read too, and none is packed for the store."""
    text_only: bool = False
    """Whether the title and the text are all that is wanted of an HTML page."""
    selectors: Selectors = Selectors()


def read_captures(
    captures: Iterable[Capture], options: ReadOptions, pool: Pool | InProcess
) -> Iterator[Capture]:
    """`read_capture` in a pool, in order. One that hangs or crashes its worker has failed.

    A page that is read for a corpus comes back only `packed`.
    """
    return pool.map(partial(_read_lean, options=options), captures, _failed)


def read_capture(capture: Capture, options: ReadOptions) -> Capture:
    """The capture with its page read, or with the reason why it has none."""
    if capture.page is None:
        is_wanted = not capture.keys or _has_wanted_domain(capture.visit.url, options)
        return capture if is_wanted else Capture.skipped(OTHER_DOMAIN)
    checksum = f"{zlib.crc32(capture.page.body):08x}"
    summed = capture._replace(visit=capture.visit._replace(checksum=checksum))
    try:
        read = _read(summed, capture.page, options)
    except UnreadablePage as error:
        return summed.without_page(str(error))
    except Exception as error:  # a parser's bug costs the one page
        return summed.without_page(f"parser error ({type(error).__name__})")
    return read if read.warning else read._replace(place="")


def _read_lean(capture: Capture, options: ReadOptions) -> Capture:
    read = read_capture(capture, options)
    gc.collect(0)  # A cycle may hold the parsed tree, whose size the collector does not know.
    return read._replace(page=None) if read.packed else read


def _failed(capture: Capture, reason: str) -> Capture:
    return capture.without_page(reason, Outcome.FAILED) if capture.page else capture


def _read(capture: Capture, page: Page, options: ReadOptions) -> Capture:
    is_line = page.content_type == JSON_LINE
    if is_line:
        capture = read_line(capture, page, options.text_column)
    else:
        page.fetched = iso_time(capture.visit.fetched)
    if not _has_wanted_domain(page.url, options):
        return Capture.skipped(OTHER_DOMAIN)
    if is_line:
        return _accepted(capture, page, options)
    if page.content_type == HTTP_MESSAGE:
        return _read_response(capture, page, options)
    if page.content_type == WET_TEXT:
        return _accepted(capture, read_plain(page, page.body.decode(errors="replace")), options)
    return _read_body(capture, page, options)


def _read_response(capture: Capture, page: Page, options: ReadOptions) -> Capture:
    response = Response.parse(page.body)
    status, headers = response.status, response.headers
    capture = capture._replace(visit=capture.visit._replace(status=status))
    location = headers.get("location", "").partition("\n")[0]
    if status in REDIRECT_STATUSES and location and (target := normalise(location, page.url)):
        return _redirect(capture, target)
    if status not in PAGE_STATUSES:
        visit = visit_for_status(page.url, status)
        return capture.without_page(visit.reason, visit.outcome)
    page.content_type = headers.get("content-type", "")
    page.robots_tag = headers.get("x-robots-tag", "")
    page.link_header = headers.get("link", "")
    is_pdf = readers.is_pdf(page.content_type, page.url, response.payload)
    if not (is_pdf or readers.is_html(page.content_type)):
        return capture.without_page(reasons.NOT_HTML)
    page.body, is_whole = response.body()
    if not is_whole:
        capture = capture._replace(visit=capture.visit._replace(truncated=True))
    return _read_body(capture, page, options)


def _read_body(capture: Capture, page: Page, options: ReadOptions) -> Capture:
    if not options.pdf and readers.is_pdf(page.content_type, page.url, page.body):
        return capture.without_page(reasons.PDF)
    readers.read(page, options.selectors, fast=options.fast, text_only=options.text_only)
    if page.redirect and (options.for_corpus or capture.keys):
        return _redirect(capture, page.redirect)
    return _accepted(capture, page, options)


def _redirect(capture: Capture, target: str) -> Capture:
    visit = capture.visit
    url = normalise(visit.url) or visit.url
    return Capture(visit._replace(url=url, outcome=Outcome.REDIRECT, target=target))


def _accepted(capture: Capture, page: Page, options: ReadOptions) -> Capture:
    page.body = b""  # the archive keeps it
    if capture.visit.truncated:
        capture = capture._replace(warning=TRUNCATED)
    if not options.for_corpus:
        return capture
    if page.noindex:
        return capture.without_page(reasons.NOINDEX)._replace(warning="")
    if options.languages and (page.stated_lang or detect(page.text)) not in options.languages:
        return Capture.skipped(OTHER_LANGUAGE)
    # The page keeps its URL as the input spells it, but links to it are normalised.
    aliases = {normalise(page.url) or page.url, *capture.aliases} - {page.url}
    packed = pack(page)
    return capture._replace(
        visit=capture.visit._replace(content=packed["digest"], depth=page.depth),
        packed=packed,
        aliases=tuple(sorted(aliases)),
    )


def _has_wanted_domain(url: str, options: ReadOptions) -> bool:
    if not options.endings:
        return True
    host = "." + site_of(url).partition(":")[0].rstrip(".")
    return any(host.endswith(f".{ending}") for ending in options.endings)
