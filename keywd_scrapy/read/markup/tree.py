"""HTML to a tree, within limits that bound the time and memory that a page can cost."""

import re
from itertools import islice

import turbohtml
from turbohtml import Element

from keywd_scrapy.read.page import UnreadablePage

MAX_CHARACTERS = 10_000_000
MAX_TAGS = 250_000

_SIGNATURES = ("%PDF-", "%!PS-", "{\\rtf", "PK\x03\x04", "GIF87a", "GIF89a")
_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
# XHTML may close these at once. To an HTML parser the rest of the page would be their content.
_CLOSED_AT_ONCE = r"<({})(?=[\s/])([^<>]*)/>"
_IN_XHTML = re.compile(_CLOSED_AT_ONCE.format("script|style|title|textarea|iframe|noscript|select"))
_IN_XML = re.compile(_CLOSED_AT_ONCE.format(r"(?!br\b)[a-z]\w*+"))


def parse_tree(html: str, *, is_xml: bool = False) -> Element:
    """The `html` element, as a browser without scripts builds it. Raises `UnreadablePage`."""
    if len(html) > MAX_CHARACTERS:
        raise UnreadablePage(f"more than {MAX_CHARACTERS:,} characters of HTML")
    if _is_binary(html[:2048]):
        raise UnreadablePage("binary data, not HTML")
    if len(html) > MAX_TAGS and html.count("<") > MAX_TAGS:
        raise UnreadablePage(f"more than {MAX_TAGS:,} tags")
    if is_xml or html.lstrip()[:5] == "<?xml":
        html = _IN_XML.sub(r"<\1\2></\1>", html)
    elif "xhtml" in html[:1000].lower():
        html = _IN_XHTML.sub(r"<\1\2></\1>", html)
    root = turbohtml.parse(html, positions=False, allow_declarative_shadow_roots=False).root
    assert root is not None  # The parser supplies one.
    # The parser opens unclosed formatting tags anew in each paragraph, which multiplies them.
    if next(islice(root.iter_elements(), MAX_TAGS, None), None):
        raise UnreadablePage(f"more than {MAX_TAGS:,} elements")
    return root


class Selection:
    """The rare elements that several selectors ask for, found in one pass over the tree."""

    def __init__(self, root: Element, *selectors: str) -> None:
        self._tags = root.select(", ".join(selectors))

    def all(self, selector: str) -> list[Element]:
        """The elements that match one of the selectors, in order."""
        return [tag for tag in self._tags if tag.matches(selector)]

    def first(self, selector: str) -> Element | None:
        """The first element that matches one of the selectors."""
        return next((tag for tag in self._tags if tag.matches(selector)), None)


def _is_binary(start: str) -> bool:
    """A tenth of compressed data is control characters. Real pages hold a stray few."""
    start = start.lstrip()
    if start.startswith(_SIGNATURES):
        return True
    return not start.startswith("<") and len(_CONTROLS.findall(start)) > 2 + len(start) // 50
