"""HTML or plain text to a `Page`."""

from w3lib.encoding import html_to_unicode

from keywd_scrapy.text.clean import clean
from keywd_scrapy.text.page import Block, Page

EXTRACTION_VERSION = 1
"""Raised whenever the same HTML gives another `Page`, so that stored pages are read again."""


def is_html(content_type: str) -> bool:
    """Whether a body is declared as HTML, or not declared at all."""
    declared = content_type.strip().lower()
    return not declared or declared.startswith(("text/html", "application/xhtml+xml"))


def decode(body: bytes, content_type: str = "") -> str:
    """The text of a response, by its byte-order mark, its header, its markup or else its bytes."""
    return html_to_unicode(content_type, body)[1]


def parse_html(html: str, url: str, *, fast: bool = False) -> Page:
    """Read a page. Raises `UnreadablePage` for binary data and past a limit.

    `fast` gives the same links, but skims the page for its text and keeps stock phrases.
    """
    # Commands that only open a corpus are spared the parser's start-up.
    from keywd_scrapy.text.markup.reader import read_page

    return read_page(html, url, fast)


def parse_text(text: str, title: str = "") -> Page:
    """Read plain text, a block a line."""
    return Page(clean(title), tuple(Block(line) for line in map(clean, text.splitlines()) if line))
