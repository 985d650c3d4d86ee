"""Pages without markup: text files, and the records of WET files."""

from dataclasses import replace

from keywd_scrapy.ingest.items import Unreadable
from keywd_scrapy.text.clean import clean
from keywd_scrapy.text.markup import parse_text
from keywd_scrapy.text.page import Page

_MAX_TITLE_LENGTH = 150


def decode_text_file(data: bytes) -> str:
    """The text of a file that doesn't state its encoding. Raises `Unreadable`."""
    from turbohtml.detect import detect

    text = data.decode(detect(data).codec or "utf-8", errors="replace")
    if "\0" in text:
        raise Unreadable("not text, or UTF-16 without a byte-order mark")
    return text


def parse_plain(text: str, name: str = "") -> Page:
    """A page whose title is its first line if that reads like one, and `name` otherwise."""
    page = parse_text(text)
    first = page.blocks[0].text if page.blocks else ""
    is_heading = 0 < len(first) <= _MAX_TITLE_LENGTH and not first.endswith((".", ",", "。"))
    return replace(page, title=first if is_heading else clean(name))
