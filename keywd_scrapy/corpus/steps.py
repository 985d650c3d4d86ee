"""What one page decides alone. The pipelines, the process pool and Spark all call these."""

import zlib
from typing import NamedTuple

from keywd_scrapy.corpus.duplicates import sketch
from keywd_scrapy.corpus.records import Content, Text, digest_of, pack_links, pack_page
from keywd_scrapy.text.analysis import Analysis, analyse
from keywd_scrapy.text.markup import EXTRACTION_VERSION, parse_html
from keywd_scrapy.text.page import Page
from keywd_scrapy.text.robots_tag import obey_robots_tag
from keywd_scrapy.text.template import main_text


class Entry(NamedTuple):
    """A tokenized text, ready for the index."""

    digest: str
    analysis: Analysis
    sketch: bytes


def extract(url: str, html: str, robots_tag: str = "", *, fast: bool = False) -> Page:
    """A response's title, text blocks and links. Raises `UnreadablePage`."""
    return obey_robots_tag(parse_html(html, url, fast=fast), robots_tag)


def text_alone(page: Page) -> Text:
    """The main text as far as the page alone shows it. Settling may still correct it."""
    return Text.of(page, main_text(page.blocks))


def tokenize(text: Text, dedupe: str) -> Entry:
    """A text's terms, its phrase candidates and its sketch for the given duplicate rule."""
    analysis = analyse(text.title, text.text, text.lang)
    return Entry(text.digest, analysis, sketch(dedupe, text.text, analysis))


def pack(
    url: str, page: Page, *, has_template: bool = True, html: str = "", robots_tag: str = ""
) -> Content:
    """A page for the library. Given its HTML, later releases can extract it anew."""
    links, body = pack_links(page.links), pack_page(page)
    digest = digest_of(url, robots_tag, html) if html else digest_of(url, links, body)
    stored = zlib.compress(html.encode(errors="replace")) if html else None
    return Content(digest, url, has_template, EXTRACTION_VERSION, robots_tag, links, body, stored)
