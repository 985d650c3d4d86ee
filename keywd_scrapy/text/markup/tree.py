"""HTML to a tree, within limits that bound the time and memory that a page can cost."""

import re
from itertools import islice

import turbohtml
from turbohtml import Element

from keywd_scrapy.text.page import UnreadablePage

MAX_CHARACTERS = 10_000_000
MAX_TAGS = 250_000

_SIGNATURES = ("%PDF-", "%!PS-", "{\\rtf", "PK\x03\x04", "GIF87a", "GIF89a")
_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
# XHTML may close these at once. To an HTML parser the rest of the page would be their content.
_SELF_CLOSED = re.compile(r"<(a|script|style|title|textarea|iframe)\b([^<>]*)/>")


def parse_tree(html: str) -> Element:
    """The `html` element, as a browser without scripts builds it. Raises `UnreadablePage`."""
    if len(html) > MAX_CHARACTERS:
        raise UnreadablePage(f"more than {MAX_CHARACTERS:,} characters of HTML")
    if _is_binary(html[:2048]):
        raise UnreadablePage("binary data, not HTML")
    if len(html) > MAX_TAGS and html.count("<") > MAX_TAGS:
        raise UnreadablePage(f"more than {MAX_TAGS:,} tags")
    if html.startswith("<?xml"):
        html = _SELF_CLOSED.sub(r"<\1\2></\1>", html)
    root = turbohtml.parse(html, positions=False, allow_declarative_shadow_roots=False).root
    assert root is not None  # The parser supplies one.
    # The parser opens unclosed formatting tags anew in each paragraph, which multiplies them.
    if next(islice(root.iter_elements(), MAX_TAGS, None), None):
        raise UnreadablePage(f"more than {MAX_TAGS:,} elements")
    return root


def _is_binary(start: str) -> bool:
    """A tenth of compressed data is control characters. Real pages hold a stray few."""
    start = start.lstrip()
    if start.startswith(_SIGNATURES):
        return True
    return not start.startswith("<") and len(_CONTROLS.findall(start)) > 2 + len(start) // 50
