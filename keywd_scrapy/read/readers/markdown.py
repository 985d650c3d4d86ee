"""The reader for Markdown files."""

import re
from collections.abc import Iterator
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.token import Token

from keywd_scrapy.lang.clean import clean
from keywd_scrapy.read.authors import author_names
from keywd_scrapy.read.dates import parse_date
from keywd_scrapy.read.page import Heading, Page
from keywd_scrapy.read.readers.plain import read_plain
from keywd_scrapy.read.values import MAX_DESCRIPTION_LENGTH, MAX_TITLE_LENGTH

_PARSER = MarkdownIt("commonmark", {"maxNesting": 100}).enable(["table", "strikethrough"])
_FRONT_MATTER = re.compile(r"---[ \t]*\n(.*?\n)---[ \t]*\n", re.DOTALL)
_FIELD = re.compile(r"^(\w+):(.*(?:\n[ \t]*- .*)*)", re.MULTILINE)
_TAG = re.compile(r"<[^<>]*>")


def read_markdown(page: Page, text: str, name: str) -> Page:
    """Set a page's text, and the fields that its front matter has. `name` is a last title."""
    front = _FRONT_MATTER.match(text)
    tokens = _PARSER.parse(text[front.end() :] if front else text)
    read_plain(page, "\n".join(map(_text, tokens)), name)
    headings = (pair for pair in pairwise(tokens) if pair[0].type == "heading_open")
    page.headings = tuple(Heading(int(h.tag[1]), clean(_text(inner))) for h, inner in headings)
    page.media_type = "text/markdown"
    fields = {
        key.lower(): clean(v).strip("\"'") for key, v in _FIELD.findall(front[1] if front else "")
    }
    page.title = fields.get("title", "")[:MAX_TITLE_LENGTH] or page.title
    page.published = parse_date(fields.get("date") or fields.get("published", ""))
    page.modified = parse_date(fields.get("lastmod") or fields.get("modified", ""))
    byline = fields.get("author") or fields.get("authors", "")
    page.authors = author_names(f" {byline.strip('[]')}".split(" - "))
    page.description = fields.get("description", "")[:MAX_DESCRIPTION_LENGTH] or None
    return page


def _text(token: Token) -> str:
    if token.type == "html_block":
        return _TAG.sub(" ", token.content)
    return "".join(_pieces(token.children)) if token.children else token.content


def _pieces(tokens: list[Token]) -> Iterator[str]:
    for token in tokens:
        if token.type in ("softbreak", "hardbreak"):
            yield " " if token.type == "softbreak" else "\n"
        elif token.type != "html_inline":
            yield token.content
