"""One item to what the corpus stores of it. This is a worker's whole job, and Spark's map."""

import zlib
from collections.abc import Iterable, Iterator
from functools import partial
from typing import NamedTuple

from keywd_scrapy.corpus.reasons import NOINDEX, NOT_HTML
from keywd_scrapy.corpus.settle import tokenize
from keywd_scrapy.corpus.store.pages import content_digest
from keywd_scrapy.corpus.visit import PAGE_STATUSES, Outcome, Visit, visit_for_status
from keywd_scrapy.ingest.items import Form, Item, Skip, Unreadable
from keywd_scrapy.ingest.jsonl import parse_line
from keywd_scrapy.ingest.pool import Pool
from keywd_scrapy.ingest.responses import Response
from keywd_scrapy.text.language import detect
from keywd_scrapy.text.page import Page, UnreadablePage
from keywd_scrapy.text.readers import is_html, read
from keywd_scrapy.text.readers.plain import read_file, read_plain
from keywd_scrapy.text.urls import normalise, site_of

OTHER_DOMAIN = "domain not chosen by --tld"
OTHER_LANGUAGE = "language not chosen by --lang"
SUPERSEDED = "another capture of the same URL"


class Recipe(NamedTuple):
    """How items are read, and which are wanted. No languages or endings means all."""

    dedupe: str
    fast: bool = False
    languages: tuple[str, ...] = ()
    endings: tuple[str, ...] = ()


class Arrival(NamedTuple):
    """The visits that an item gives: its own first, then other URLs that lead to it."""

    visits: tuple[Visit, ...] = ()
    page: Page | None = None
    """It belongs to the first visit, and is tokenized."""
    skip: Skip | None = None
    """Why it is no page, if it is none."""


def arrive_all(items: Iterable[Item | Skip], recipe: Recipe, pool: Pool) -> Iterator[Arrival]:
    """Each item's arrival, in order. One that hangs or crashes its worker is a failure."""
    return pool.map(partial(arrive, recipe=recipe), items, _lost)


def arrive(item: Item | Skip, recipe: Recipe) -> Arrival:
    """Read one item. Whatever is wrong with it ends in the arrival's `skip`."""
    if isinstance(item, Skip):
        return Arrival(skip=item)
    try:
        return _read(item, recipe)
    except (Unreadable, UnreadablePage) as error:
        return failure(item, str(error))
    except Exception as error:  # a parser's bug costs the one page
        return failure(item, f"parser error ({type(error).__name__})")


def failure(item: Item, reason: str) -> Arrival:
    """The arrival of an item that could not be read."""
    visits = (_visit(item, Outcome.SKIPPED, reason),) if item.url else ()
    return Arrival(visits, skip=Skip(reason, item.place))


def _lost(item: Item | Skip, reason: str) -> Arrival:
    return failure(item, reason) if isinstance(item, Item) else Arrival(skip=item)


def _read(item: Item, recipe: Recipe) -> Arrival:
    page, copies = parse_line(item.data) if item.form is Form.JSON else (None, [])
    item = item._replace(url=page.url) if page else item
    if recipe.endings and not _has_ending(item.url, recipe.endings):
        return Arrival(skip=Skip(OTHER_DOMAIN))
    if page:
        return _page(item, page, recipe, copies)
    if item.form is Form.RESPONSE:
        return _response(item, Response.parse(item.data), recipe)
    return _page(item, _parse_body(item, recipe), recipe)


def _parse_body(item: Item, recipe: Recipe) -> Page:
    page = Page.received(item.url, item.data, item.content_type)
    if item.form is Form.HTML:
        return read(page, fast=recipe.fast)
    if item.form is Form.WET:
        return read_plain(page, item.data.decode(errors="replace"))
    return read_file(page)


def _response(item: Item, response: Response, recipe: Recipe) -> Arrival:
    status, headers = response.status, response.headers
    location = headers.get("location", "").partition("\n")[0]
    if 300 <= status < 400 and location and (target := normalise(location, item.url)):
        source = item._replace(url=normalise(item.url) or item.url)
        return Arrival((_visit(source, Outcome.REDIRECT, target=target),), skip=Skip("redirect"))
    if status not in PAGE_STATUSES:
        visit = visit_for_status(item.url, status)
        return _no_page(item, visit.outcome, visit.reason)
    content_type = headers.get("content-type", "")
    if not is_html(content_type):
        return _no_page(item, Outcome.SKIPPED, NOT_HTML)
    page = Page.received(item.url, response.body(), content_type, headers.get("x-robots-tag", ""))
    return _page(item, read(page, fast=recipe.fast), recipe)


def _page(item: Item, page: Page, recipe: Recipe, copies: list[str] | None = None) -> Arrival:
    if page.noindex:
        return _no_page(item, Outcome.SKIPPED, NOINDEX)
    if recipe.languages and (page.stated_lang or detect(page.text)) not in recipe.languages:
        return Arrival(skip=Skip(OTHER_LANGUAGE))
    page.body = b""  # the archive keeps it
    visit = _visit(item, Outcome.PAGE)._replace(content=content_digest(page), depth=page.depth)
    # The page keeps its URL as the input spells it, but links to it are normalised.
    others = sorted({normalise(item.url) or item.url, *(copies or ())} - {item.url})
    aliases = (
        Visit(url, Outcome.REDIRECT, target=item.url, checksum=visit.checksum) for url in others
    )
    return Arrival((visit, *aliases), tokenize(page, recipe.dedupe))


def _no_page(item: Item, outcome: Outcome, reason: str) -> Arrival:
    return Arrival((_visit(item, outcome, reason),), skip=Skip(reason))


def _visit(item: Item, outcome: Outcome, reason: str = "", target: str | None = None) -> Visit:
    checksum = f"{zlib.crc32(item.data):08x}"
    return Visit(item.url, outcome, reason, target=target, fetched=item.fetched, checksum=checksum)


def _has_ending(url: str, endings: tuple[str, ...]) -> bool:
    host = "." + site_of(url).partition(":")[0].rstrip(".")
    return any(host.endswith(f".{ending}") for ending in endings)
