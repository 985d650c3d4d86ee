"""HTML or plain text to a `Page`."""

from w3lib.encoding import html_to_unicode

from keywd_scrapy.text.clean import clean
from keywd_scrapy.text.markup.content import select_content
from keywd_scrapy.text.markup.links import read_links, robots_directives
from keywd_scrapy.text.markup.outline import outline
from keywd_scrapy.text.markup.title import find_title
from keywd_scrapy.text.markup.tree import parse_tree
from keywd_scrapy.text.page import Block, Page

EXTRACTION_VERSION = 1
"""Raised whenever the same HTML gives another `Page`, so that stored pages are read again."""


def decode(body: bytes, content_type: str = "") -> str:
    """The text of a response, by its byte-order mark, its header, its markup or else its bytes."""
    return html_to_unicode(content_type, body)[1]


def parse_html(html: str, url: str, *, fast: bool = False) -> Page:
    """Read a page. Raises `UnreadablePage`."""
    root = parse_tree(html)
    directives = robots_directives(root)
    links, canonical = read_links(root, url, follow="nofollow" not in directives)
    tag = root.select_one("title")
    stated = clean(tag.text) if tag else ""
    page = outline(root)
    title, headline = find_title(stated, page)
    content = select_content(page, headline)
    return Page(
        title=title,
        blocks=content,
        links=links,
        canonical=canonical,
        noindex="noindex" in directives,
    )


def parse_text(text: str, title: str = "") -> Page:
    """Read plain text, a block a line."""
    return Page(clean(title), tuple(Block(line) for line in map(clean, text.splitlines()) if line))
