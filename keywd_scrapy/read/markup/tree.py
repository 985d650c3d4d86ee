"""HTML to a tree, within limits that bound the time and memory that a page can cost."""

import re
from collections import defaultdict

import turbohtml
from turbohtml import Element

from keywd_scrapy.read.page import UnreadablePage

MAX_CHARACTERS = 10_000_000
MAX_TAGS = 250_000

_GATHERED = (
    *("a", "area", "frame", "iframe", "frameset", "base", "link", "meta", "title", "script"),
    *("img", "source", "audio", "video", "track", "h1", "main"),
)
_SIGNATURES = ("%PDF-", "%!PS-", "{\\rtf", "PK\x03\x04", "GIF87a", "GIF89a")
_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
# XHTML may close these at once. To an HTML parser the rest of the page would be their content.
_CLOSED_AT_ONCE = r"<({})(?=[\s/])([^<>]*)/>"
_IN_XHTML = re.compile(_CLOSED_AT_ONCE.format("script|style|title|textarea|iframe|noscript|select"))
_IN_XML = re.compile(_CLOSED_AT_ONCE.format(r"(?!br\b)[a-z]\w*+"))


class Tree:
    """A parsed page. One pass finds the elements that links, facts and statements are read from."""

    def __init__(self, root: Element) -> None:
        self.root = root
        self.tags: defaultdict[str, list[Element]] = defaultdict(list)
        """The elements with each of the `_GATHERED` tags, in order."""
        for element in root.iter_elements(_GATHERED):
            self.tags[element.tag].append(element)

    def all(self, *tags: str) -> list[Element]:
        """The elements of one tag after the other."""
        return [element for tag in tags for element in self.tags[tag]]


def parse_tree(html: str, *, is_xml: bool = False) -> Tree:
    """The tree that a browser without scripts builds. Raises `UnreadablePage`."""
    if len(html) > MAX_CHARACTERS:
        raise UnreadablePage(f"more than {MAX_CHARACTERS:,} characters of HTML")
    if _is_binary(html[:2048]):
        raise UnreadablePage("binary data, not HTML")
    if len(html) > MAX_TAGS and html.count("<") > MAX_TAGS:
        raise UnreadablePage(f"more than {MAX_TAGS:,} tags")
    if is_xml or html[:200].lstrip()[:5] == "<?xml":
        html = _IN_XML.sub(r"<\1\2></\1>", html)
    elif "xhtml" in html[:1000].lower():
        html = _IN_XHTML.sub(r"<\1\2></\1>", html)
    root = turbohtml.parse(html, positions=False, allow_declarative_shadow_roots=False).root
    assert root is not None  # The parser supplies one.
    return Tree(root)


def _is_binary(start: str) -> bool:
    """A tenth of compressed data is control characters. Real pages hold a stray few."""
    start = start.lstrip()
    if start.startswith(_SIGNATURES):
        return True
    return not start.startswith("<") and len(_CONTROLS.findall(start)) > 2 + len(start) // 50
