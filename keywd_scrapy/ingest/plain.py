"""Pages without markup: text files, and the records of WET files."""

import re
from dataclasses import replace
from itertools import pairwise
from pathlib import PurePosixPath

from keywd_scrapy.ingest.items import Unreadable
from keywd_scrapy.text.clean import clean
from keywd_scrapy.text.markup import parse_text
from keywd_scrapy.text.page import Page

_MAX_TITLE_LENGTH = 150
_WRAP_WIDTHS = range(60, 121)
_ENDS_PARAGRAPH = tuple(".!?:。")
_STARTS_ITEM = re.compile(r"\s*(?:$|[-*+•#>|=]|\d+[.)]\s)")
_FRONT_MATTER = re.compile(r"---[ \t]*\n(.*?\n)---[ \t]*\n", re.DOTALL)
_STATED_TITLE = re.compile(r"^title:(.*)", re.MULTILINE)
_MARKDOWN = re.compile(r"^#{1,6} +|\*\*|`+|!?\[([^][]*)\]\([^()\s]*\)", re.MULTILINE)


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


def parse_file(data: bytes, path: PurePosixPath) -> Page:
    """A text or Markdown file. Raises `Unreadable`."""
    text, title = "\n".join(decode_text_file(data).splitlines()), ""
    if path.suffix.lower() == ".md":
        if front := _FRONT_MATTER.match(text):
            stated = _STATED_TITLE.search(front[1])
            text, title = text[front.end() :], clean(stated[1]).strip("\"'") if stated else ""
        text = _MARKDOWN.sub(r"\1", text)
    page = parse_plain(_unwrapped(text), path.stem)
    return replace(page, title=title or page.title)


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
