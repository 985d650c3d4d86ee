"""A page's body to its title, text blocks, metadata and links. There is a reader a media type.

Readers are imported on first use, which spares commands that only open a corpus their start-up.
"""

from pathlib import PurePosixPath
from urllib.parse import unquote

from w3lib.encoding import html_to_unicode

from keywd_scrapy.read.page import Page
from keywd_scrapy.read.selectors import Selectors
from keywd_scrapy.read.template import main_text

READER_VERSION = 8
"""Raised whenever the same body gives another `Page`, so that stored bodies are read again."""

DOCX = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
ODT = "application/vnd.oasis.opendocument.text"

_NONE = Selectors()
_ANY_DOWNLOAD = (
    "",
    "application/octet-stream",
    "binary/octet-stream",
    "application/download",
    "application/force-download",
    "application/x-download",
)


def is_html(content_type: str) -> bool:
    """Whether a body is declared as HTML, or not declared at all."""
    declared = content_type.strip().lower()
    return not declared or declared.startswith(("text/html", "application/xhtml+xml"))


def is_pdf(content_type: str, url: str = "", body: bytes = b"") -> bool:
    """Whether a body begins as a PDF, is declared as one, or is a download that is named so."""
    if body.startswith(b"%PDF-"):
        return True
    declared = content_type.partition(";")[0].strip().lower()
    if declared in _ANY_DOWNLOAD:
        return url.partition("?")[0].lower().endswith(".pdf")
    return declared in ("application/pdf", "application/x-pdf")


def decode(body: bytes, content_type: str = "") -> str:
    """The text of a response, by its byte-order mark, its header, its markup or else its bytes."""
    return html_to_unicode(content_type, body)[1]


def read_links(page: Page, *, text_only: bool = False) -> None:
    """Set what a crawler needs at once: `links`, `canonical` and `noindex`.

    The parsed body stays with the page for `read`. A body that `is_pdf` is parsed in a process of
    its own, which may take seconds; any thread may wait for it. Raises `UnreadablePage`.
    """
    if is_pdf(page.content_type, page.url, page.body):
        from keywd_scrapy.read.readers import pdf

        pdf.read_links(page)
    else:
        from keywd_scrapy.read.readers import html

        html.read_links(page, *html_to_unicode(page.content_type, page.body), text_only=text_only)


def read(
    page: Page, selectors: Selectors = _NONE, *, fast: bool = False, text_only: bool = False
) -> Page:
    """Set all that the page's body says, and return the page. Raises `UnreadablePage`.

    Two options leave out steps for HTML. `fast` gives no facts and only the metadata that is stated
    for programs, and keeps stock phrases. `text_only` gives no links, facts or metadata.
    """
    is_a_pdf = is_pdf(page.content_type, page.url, page.body)
    if page.content_type in ("text/plain", "text/markdown", DOCX, ODT) and not is_a_pdf:
        return _read_file(page)
    if page.tree is None:
        read_links(page, text_only=text_only)
    if is_a_pdf:
        from keywd_scrapy.read.readers import pdf

        pdf.read_content(page)
    else:
        from keywd_scrapy.read.readers import html

        html.read_content(page, selectors, fast=fast, text_only=text_only)
    page.text, page.tree = main_text(page.blocks), None
    return page


def _read_file(page: Page) -> Page:
    from keywd_scrapy.read.readers import plain

    name = PurePosixPath(unquote(page.url)).stem
    if page.content_type in (DOCX, ODT):
        from keywd_scrapy.read.readers.office import read_office

        return read_office(page, name)
    text = plain.decode_text_file(page.body)
    if page.content_type == "text/plain":
        return plain.read_text_file(page, text, name)
    from keywd_scrapy.read.readers.markdown import read_markdown

    return read_markdown(page, text, name)
