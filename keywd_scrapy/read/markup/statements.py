"""What a page states about itself for programs: its meta tags and its JSON-LD."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import Any

import orjson
from turbohtml import Element

MAX_NODES = 500
"""So many objects of a page's JSON-LD are looked at."""

_ARTICLE = re.compile(r"article|posting|report$|recipe|review$|blogpost", re.IGNORECASE)
_NEWS = re.compile(r"news|liveblog", re.IGNORECASE)
_PAGE = re.compile(r"page$|creativework|howto|episode|^videoobject$", re.IGNORECASE)
_NOT_FREE = re.compile(r'"isAccessibleForFree"\s*:\s*"?(?i:false)')
_Node = dict[str, Any]


class Statements:
    """Values come as written, and in the order in which they are asked for."""

    def __init__(self, root: Element) -> None:
        self._meta: defaultdict[str, list[str]] = defaultdict(list)
        self.is_free = True
        nodes: list[_Node] = []
        for tag in root.iter_elements(("meta", "script")):
            if tag.tag == "meta":
                self._add_meta(tag)
            elif "ld+json" in (tag.attr("type") or "").lower():
                nodes += islice(_nodes(_parsed(text := tag.text)), MAX_NODES - len(nodes))
                self.is_free = self.is_free and not _NOT_FREE.search(text)
        self._nodes = nodes
        self._by_id = {n["@id"]: n for n in nodes if isinstance(n.get("@id"), str) and len(n) > 1}
        articles = [node for node in nodes if _is_a(node, _ARTICLE)]
        if len({str(node.get("headline")) for node in articles if "headline" in node}) > 2:
            articles = []  # They are teasers.
        self._own = articles + [node for node in nodes if _is_a(node, _PAGE)]
        self.is_news = any(_is_a(node, _NEWS) for node in articles)

    def meta(self, *names: str) -> Iterator[str]:
        """The contents of the meta tags with these names, which are in lower case."""
        for name in names:
            yield from self._meta.get(name, ())

    def data(self, *keys: str) -> Iterator[str]:
        """The values of these properties in the JSON-LD of the page itself, the article's first."""
        for node in self._own:
            for key in keys:
                yield from self._names(node.get(key))

    def lists(self, key: str) -> Iterator[list[str]]:
        """As `data`, but the values of each object together."""
        return (list(self._names(node.get(key))) for node in self._own)

    def site_names(self) -> list[str]:
        """What the site calls itself."""
        sites = (node.get("name") for node in self._nodes if node.get("@type") == "WebSite")
        names = (*self.meta("og:site_name", "application-name"), *self.data("publisher"), *sites)
        return [name for name in names if isinstance(name, str)]

    def breadcrumbs(self) -> list[str]:
        """The names in the page's `BreadcrumbList`."""
        trails = (node for node in self._nodes if node.get("@type") == "BreadcrumbList")
        steps = [s for s in _listed(next(trails, {}).get("itemListElement")) if isinstance(s, dict)]
        return [
            name for step in steps for name in self._names(step.get("name") or step.get("item"))
        ]

    def _add_meta(self, tag: Element) -> None:
        if content := tag.attr("content"):
            # In the body, microdata may be that of a teaser or a video.
            item = tag.attr("itemprop") if tag.attr("itemprop") and tag.closest("head") else None
            for name in {tag.attr("name"), tag.attr("property"), item}:
                if name:
                    self._meta[name.strip().lower().replace("dcterms.", "dc.")].append(content)

    def _names(self, value: object) -> Iterator[str]:
        """Strings as they are, and the name of each object, be it given or referred to."""
        for each in _listed(value):
            if isinstance(each, dict):
                known = each if "name" in each else self._by_id.get(str(each.get("@id")), each)
                parts = (known.get(key) for key in ("givenName", "familyName"))
                each = known.get("name") or known.get("@value")
                each = each or " ".join(part for part in parts if isinstance(part, str))
            yield from (name for name in _listed(each) if isinstance(name, str) and name.strip())


def _parsed(text: str) -> object:
    """Pages wrap their JSON in comments, and leave line breaks and closing commas in it."""
    try:
        return orjson.loads(text)
    except orjson.JSONDecodeError:
        start = text.find("{")
    try:
        mended = re.sub(r",\s*(?=[]}])", "", text[start:])
        return json.JSONDecoder(strict=False).raw_decode(mended)[0]
    except (ValueError, RecursionError):
        return None


def _nodes(value: object, depth: int = 0) -> Iterator[_Node]:
    for node in _listed(value):
        if isinstance(node, dict) and depth < 4:
            yield node
            for key in ("@graph", "mainEntity", "breadcrumb"):
                yield from _nodes(node.get(key), depth + 1)


def _is_a(node: _Node, pattern: re.Pattern[str]) -> bool:
    return any(isinstance(t, str) and pattern.search(t) for t in _listed(node.get("@type")))


def _listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value]
