"""HTML or plain text to a `Page`."""

from lxml import html as lxml_html
from w3lib.encoding import html_to_unicode

from keywd_scrapy.text.clean import clean
from keywd_scrapy.text.page import Block, Link, Page
from keywd_scrapy.text.urls import normalise

EXTRACTION_VERSION = 1
"""Raised whenever the same HTML gives another `Page`, so that stored pages are read again."""


def decode(body: bytes, content_type: str = "") -> str:
    """The text of a response, as Scrapy's `response.text` gives it."""
    return html_to_unicode(content_type, body)[1]


def parse_html(html: str, url: str, *, fast: bool = False) -> Page:
    """Read a page. Raises `UnreadablePage`."""
    tree = lxml_html.fromstring(html.encode(), parser=lxml_html.HTMLParser(encoding="utf-8"))
    texts = (clean(node.text_content()) for node in tree.iter("p", "h1", "h2"))
    targets = ((normalise(a.get("href", ""), url), a) for a in tree.iter("a"))
    return Page(
        title=clean(tree.findtext(".//title") or ""),
        blocks=tuple(Block(text) for text in texts if text),
        links=tuple(Link(target, clean(a.text_content())) for target, a in targets if target),
    )


def parse_text(text: str, title: str = "") -> Page:
    """Read plain text, a block a line."""
    return Page(clean(title), tuple(Block(line) for line in map(clean, text.splitlines()) if line))
