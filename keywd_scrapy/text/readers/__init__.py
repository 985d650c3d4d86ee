"""A page's body to its title, text blocks, metadata and links. There is a reader a media type.

Readers are imported on first use, which spares commands that only open a corpus their start-up.
"""

from w3lib.encoding import html_to_unicode

from keywd_scrapy.text.page import Page
from keywd_scrapy.text.template import main_text

READER_VERSION = 2
"""Raised whenever the same body gives another `Page`, so that stored bodies are read again."""


def is_html(content_type: str) -> bool:
    """Whether a body is declared as HTML, or not declared at all."""
    declared = content_type.strip().lower()
    return not declared or declared.startswith(("text/html", "application/xhtml+xml"))


def decode(body: bytes, content_type: str = "") -> str:
    """The text of a response, by its byte-order mark, its header, its markup or else its bytes."""
    return html_to_unicode(content_type, body)[1]


def read_links(page: Page) -> None:
    """Set what a crawler needs at once: `links`, `canonical` and `noindex`.

    The parsed body stays with the page for `read`. Raises `UnreadablePage`.
    """
    from keywd_scrapy.text.readers import html

    html.read_links(page, decode(page.body, page.content_type))


def read(page: Page, *, fast: bool = False) -> Page:
    """Set all that the page's body says, and return the page. Raises `UnreadablePage`.

    `fast` gives the same links, but skims the page for its text and keeps stock phrases.
    """
    from keywd_scrapy.text.readers import html

    if page.tree is None:
        read_links(page)
    html.read_content(page, fast)
    page.text, page.tree = main_text(page.blocks), None
    return page
