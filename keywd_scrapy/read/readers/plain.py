"""The reader for pages without markup: text files, WET records and the texts of JSON Lines."""

import re
from itertools import pairwise

from keywd_scrapy.lang.clean import clean
from keywd_scrapy.read.page import Block, Page, UnreadablePage, heading_of

_WRAP_WIDTHS = range(60, 121)
_ENDS_PARAGRAPH = tuple(".!?:。")
_STARTS_ITEM = re.compile(r"\s*(?:$|[-*+•#>|=]|\d+[.)]\s)")


def decode_text_file(data: bytes) -> str:
    """The text of a file that doesn't state its encoding. Raises `UnreadablePage`."""
    from turbohtml.detect import detect

    text = data.decode(str(detect(data).codec)) if data else ""
    if "\0" in text:
        raise UnreadablePage("not text, or UTF-16 without a byte-order mark")
    return "\n".join(text.removeprefix("\ufeff").splitlines())


def shown_text(html: str) -> str:
    """The lines that a browser shows of a piece of HTML, all of which is content."""
    import turbohtml

    return turbohtml.parse(html).to_text(turbohtml.PlainText(bullet=""))


def read_lines(page: Page, text: str) -> Page:
    """Set a page's text, a block a line, and return the page."""
    lines = [line for line in map(clean, text.splitlines()) if line]
    page.blocks, page.text = tuple(map(Block, lines)), "\n".join(lines)
    return page


def read_plain(page: Page, text: str, name: str = "") -> Page:
    """`read_lines`, with the first line as the title if that reads like one, and else `name`."""
    read_lines(page, text)
    page.title = heading_of(f"{page.text}\n…") or clean(name)  # A single line may be one too.
    page.media_type, page.is_title_guessed = "text/plain", True
    return page


def read_text_file(page: Page, text: str, name: str) -> Page:
    """`read_plain`, for a text whose lines may be wrapped."""
    return read_plain(page, _unwrapped(text), name)


def _unwrapped(text: str) -> str:
    """Joins the lines that an editor has broken because the next word did not fit."""
    lines = [line.rstrip() for line in text.split("\n")]
    width = max(len(line) for line in [*lines, ""] if " " in line or not line)
    if width not in _WRAP_WIDTHS or sum(len(line) > 0.8 * width for line in lines) < 3:
        return text
    joined = lines[:1]
    for line, following in pairwise(lines):
        is_full = len(line) + len(following.partition(" ")[0]) >= 0.9 * width
        goes_on = not (line.endswith(_ENDS_PARAGRAPH) or _STARTS_ITEM.match(following))
        joined += " " if is_full and goes_on else "\n", following
    return "".join(joined)
