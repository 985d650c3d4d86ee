"""One item to what the corpus stores of it. This is a worker's whole job, and Spark's map."""

import zlib
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import PurePosixPath
from typing import NamedTuple
from urllib.parse import unquote

from keywd_scrapy.corpus import steps
from keywd_scrapy.corpus.omissions import NOINDEX, NOT_HTML
from keywd_scrapy.corpus.records import Content, Outcome, Visit
from keywd_scrapy.ingest.items import Form, Item, Skip, Unreadable
from keywd_scrapy.ingest.jsonl import parse_line
from keywd_scrapy.ingest.plain import parse_file, parse_plain
from keywd_scrapy.ingest.pool import Pool
from keywd_scrapy.ingest.responses import Response
from keywd_scrapy.text.language import detect
from keywd_scrapy.text.markup import decode, is_html
from keywd_scrapy.text.page import Page, UnreadablePage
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
    content: Content | None = None
    entry: steps.Entry | None = None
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


def precedence(visit: Visit) -> tuple[bool, float, str]:
    """Of two visits to one URL the greater stays: a page, then the later, then by checksum."""
    return visit.content is not None, visit.fetched, visit.etag or ""


def _lost(item: Item | Skip, reason: str) -> Arrival:
    return failure(item, reason) if isinstance(item, Item) else Arrival(skip=item)


def _read(item: Item, recipe: Recipe) -> Arrival:
    document = parse_line(item.data) if item.form is Form.JSON else None
    item = item._replace(url=document.url) if document else item
    if recipe.endings and not _has_ending(item.url, recipe.endings):
        return Arrival(skip=Skip(OTHER_DOMAIN))
    if document:
        return _page(item, document.page, recipe, document.depth, document.copies)
    if item.form is Form.RESPONSE:
        return _response(item, Response.parse(item.data), recipe)
    return _page(item, _parse_body(item, recipe), recipe)


def _parse_body(item: Item, recipe: Recipe) -> Page:
    if item.form is Form.HTML:
        return steps.extract(item.url, decode(item.data, item.content_type), fast=recipe.fast)
    if item.form is Form.WET:
        return parse_plain(item.data.decode(errors="replace"))
    return parse_file(item.data, PurePosixPath(unquote(item.url)))


def _response(item: Item, response: Response, recipe: Recipe) -> Arrival:
    status, headers = response.status, response.headers
    location = headers.get("location", "").partition("\n")[0]
    if 300 <= status < 400 and location and (target := normalise(location, item.url)):
        source = item._replace(url=normalise(item.url) or item.url)
        return Arrival((_visit(source, Outcome.REDIRECT, target=target),), skip=Skip("redirect"))
    if status not in (200, 203):
        outcome = Outcome.GONE if status in (404, 410) else Outcome.SKIPPED
        return _no_page(item, outcome, f"HTTP {status}")
    content_type = headers.get("content-type", "")
    if not is_html(content_type):
        return _no_page(item, Outcome.SKIPPED, NOT_HTML)
    html = decode(response.body(), content_type)
    page = steps.extract(item.url, html, headers.get("x-robots-tag", ""), fast=recipe.fast)
    return _page(item, page, recipe)


def _page(
    item: Item, page: Page, recipe: Recipe, depth: int = 0, copies: list[str] | None = None
) -> Arrival:
    if page.noindex:
        return _no_page(item, Outcome.SKIPPED, NOINDEX)
    text = steps.text_alone(page)
    if recipe.languages and (text.lang or detect(text.text)) not in recipe.languages:
        return Arrival(skip=Skip(OTHER_LANGUAGE))
    has_template = item.form not in (Form.JSON, Form.TEXT)
    content = steps.pack(item.url, page, has_template=has_template)
    visit = _visit(item, Outcome.PAGE)._replace(content=content.digest, depth=depth)
    # The page keeps its URL as the input spells it, but links to it are normalised.
    others = sorted({normalise(item.url) or item.url, *(copies or ())} - {item.url})
    aliases = (Visit(url, Outcome.REDIRECT, target=item.url, etag=visit.etag) for url in others)
    return Arrival((visit, *aliases), content, steps.tokenize(text, recipe.dedupe))


def _no_page(item: Item, outcome: Outcome, reason: str) -> Arrival:
    return Arrival((_visit(item, outcome, reason),), skip=Skip(reason))


def _visit(item: Item, outcome: Outcome, reason: str = "", target: str | None = None) -> Visit:
    checksum = f"{zlib.crc32(item.data):08x}"
    return Visit(item.url, outcome, reason, target, fetched=item.fetched, etag=checksum)


def _has_ending(url: str, endings: tuple[str, ...]) -> bool:
    host = "." + site_of(url).partition(":")[0].rstrip(".")
    return any(host.endswith(f".{ending}") for ending in endings)
