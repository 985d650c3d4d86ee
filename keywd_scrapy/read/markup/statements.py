"""What a page states about itself for programs: its title, meta tags, `link` tags and JSON-LD."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import Any

import orjson
from turbohtml import Element

from keywd_scrapy.lang.clean import clean
from keywd_scrapy.read.markup.tree import Tree
from keywd_scrapy.read.values import MAX_TITLE_LENGTH, key_of, plain_text

MAX_NODES = 500
"""So many objects of a page's JSON-LD are looked at."""

_ARTICLE = re.compile(r"article|posting|report$|blogpost", re.IGNORECASE)
_NEWS = re.compile(r"news|liveblog", re.IGNORECASE)
_PAGE = re.compile(r"page$", re.IGNORECASE)
# A page may be about one of these, or merely hold it.
_WORK = re.compile(r"recipe|review$|creativework|howto|episode|^videoobject$", re.IGNORECASE)
_NOT_FREE = re.compile(r'"isAccessibleForFree"\s*:\s*"?(?i:false)')
_Node = dict[str, Any]


class Statements:
    """Values come as written, and in the order in which they are asked for."""

    def __init__(self, tree: Tree, url: str) -> None:
        self._url, self.lang = url, tree.root.attr("lang") or ""
        self._meta: defaultdict[str, list[str]] = defaultdict(list)
        for tag in tree.tags["meta"]:
            if content := tag.attr("content"):
                self._add_meta(tag, content)
        self._links = [((tag.attr("rel") or "").lower(), tag) for tag in tree.tags["link"]]
        title = next((tag for tag in tree.tags["title"] if not tag.closest("svg")), None)
        self.title = clean(title.text[: 10 * MAX_TITLE_LENGTH]) if title else ""
        self.json_errors: list[str] = []
        self.is_free = "locked" not in self.meta("article:content_tier")
        self._nodes: list[_Node] = []
        for tag in tree.tags["script"]:
            if "ld+json" in (tag.attr("type") or "").lower():
                self._add_data(tag.text)

    def meta(self, *names: str) -> Iterator[str]:
        """The contents of the meta tags with these names, which are in lower case."""
        for name in names:
            if name in self._meta:
                yield from self._meta[name]

    def has_meta(self, name: str) -> bool:
        """Whether `meta` has a value for a name."""
        return name in self._meta

    def links(self, relation: str) -> list[Element]:
        """The `link` tags of one relation."""
        return [tag for rel, tag in self._links if relation in rel and relation in rel.split()]

    def data(self, *keys: str) -> Iterator[str]:
        """The values of these properties in the JSON-LD of the page itself, the article's first."""
        for node in self._own:
            for key in keys:
                if key in node:
                    yield from self._names(node[key])

    def lists(self, key: str) -> Iterator[list[str]]:
        """As `data`, but the values of each object together."""
        return (list(self._names(node[key])) for node in self._own if key in node)

    @property
    def is_news(self) -> bool:
        """Whether the page calls itself a news article."""
        return any(_is_a(node, _NEWS) for node in self._own)

    @cached_property
    def site_names(self) -> set[str]:
        """The keys of what the site calls itself."""
        sites = (node.get("name") for node in self._nodes if node.get("@type") == "WebSite")
        names = (*self.meta("og:site_name", "application-name"), *self.data("publisher"), *sites)
        return {key_of(name) for name in names if isinstance(name, str)}

    def breadcrumbs(self) -> list[tuple[str, str]]:
        """The name and the address, if it has one, of each step in the `BreadcrumbList`."""
        trails = (node for node in self._nodes if node.get("@type") == "BreadcrumbList")
        steps = [s for s in _listed(next(trails, {}).get("itemListElement")) if isinstance(s, dict)]
        return [
            (name, _address(step.get("item")))
            for step in steps
            for name in self._names(step.get("name") or step.get("item"))
        ]

    @cached_property
    def _own(self) -> list[_Node]:
        """The objects that describe the page, and not a teaser, a video or a review on it."""
        articles = [node for node in self._nodes if _is_a(node, _ARTICLE)]
        if len({str(node.get("headline")) for node in articles if "headline" in node}) > 1:
            articles = list(filter(self._is_titled_alike, articles)) or list(
                filter(self._is_here, articles)
            )
        else:
            articles = [
                n for n in articles if self._is_here(n) is not False or self._is_titled_alike(n)
            ]
        works = [n for n in self._nodes if _is_a(n, _WORK) and self._is_titled_alike(n)]
        return articles + works + [node for node in self._nodes if _is_a(node, _PAGE)]

    def _is_here(self, node: _Node) -> bool | None:
        """Whether an object's address has the page's path. None if it names none."""
        named = (_address(node.get(key)) for key in ("url", "mainEntityOfPage", "@id"))
        if not (paths := {_path(url) for url in named if "/" in url}):
            return None
        canonical = (tag.attr("href") or "" for tag in self.links("canonical"))
        return not paths.isdisjoint(map(_path, (self._url, *canonical, *self.meta("og:url"))))

    def _is_titled_alike(self, node: _Node) -> bool:
        names = (*self._names(node.get("headline")), *self._names(node.get("name")))
        titles = [
            key_of(plain_text(t, MAX_TITLE_LENGTH)) for t in (self.title, *self.meta("og:title"))
        ]
        keys = filter(None, (key_of(plain_text(name, MAX_TITLE_LENGTH)) for name in names))
        return any(key in title and 3 * len(key) > len(title) for key in keys for title in titles)

    @cached_property
    def _by_id(self) -> dict[str, _Node]:
        """Every object that has an id and says more, however deep it stands."""
        found: dict[str, _Node] = {}
        stack: list[Any] = self._nodes[::-1]
        for _ in range(20 * MAX_NODES):
            if not stack:
                break
            if isinstance(value := stack.pop(), dict):
                if isinstance(value.get("@id"), str) and value.keys() - {"@id", "@type"}:
                    found[value["@id"]] = value | found.get(value["@id"], {})
                value = list(value.values())
            stack += (each for each in value if isinstance(each, dict | list))
        return found

    def _add_meta(self, tag: Element, content: str) -> None:
        name, about = tag.attr("name"), tag.attr("property")
        for each in (name, about) if about != name else (name,):
            if each:
                self._meta[each.strip().lower().replace("dcterms.", "dc.")].append(content)
        if (item := tag.attr("itemprop")) and tag.closest("head"):
            self._meta[item.lower()].append(content)  # In the body, it may be a teaser's.
        elif item == "isAccessibleForFree" and content.lower() == "false":
            self._meta["article:content_tier"].append("locked")
        if (header := tag.attr("http-equiv")) and not tag.closest("noscript"):
            self._meta[f"http-equiv:{header.lower()}"].append(content)

    def _add_data(self, text: str) -> None:
        try:
            value = orjson.loads(text)
        except orjson.JSONDecodeError as error:
            value = _mended(text)
            self.json_errors += [error.msg] if text.strip() and len(self.json_errors) < 10 else []
        self._nodes += islice(_nodes(value), MAX_NODES - len(self._nodes))
        self.is_free = self.is_free and not _NOT_FREE.search(text)

    def _names(self, value: object) -> Iterator[str]:
        """Strings as they are, and the name of each object, be it given or referred to."""
        for each in _listed(value):
            if isinstance(each, dict):
                known = each if "name" in each else self._by_id.get(str(each.get("@id")), each)
                parts = (known.get(key) for key in ("givenName", "familyName"))
                each = known.get("name") or known.get("@value")
                each = each or " ".join(part for part in parts if isinstance(part, str))
            yield from (name for name in _listed(each) if isinstance(name, str) and name.strip())


def _mended(text: str) -> object:
    """Pages wrap their JSON in comments, and leave line breaks and closing commas in it."""
    try:
        mended = re.sub(r",\s*(?=[]}])", "", text[text.find("{") :])
        return json.JSONDecoder(strict=False).raw_decode(mended)[0]
    except (ValueError, RecursionError):
        return None


def _nodes(value: object, depth: int = 0) -> Iterator[_Node]:
    for node in _listed(value):
        if isinstance(node, dict) and depth < 4:
            yield node
            for key in ("@graph", "mainEntity", "breadcrumb"):
                if key in node:
                    yield from _nodes(node[key], depth + 1)


def _is_a(node: _Node, pattern: re.Pattern[str]) -> bool:
    return bool(any(pattern.search(t) for t in _listed(node.get("@type")) if isinstance(t, str)))


def _address(value: object) -> str:
    """The URL that a value is, or that it has as an object."""
    value = value.get("@id") or value.get("url") if isinstance(value, dict) else value
    return value if isinstance(value, str) else ""


def _path(url: str) -> str:
    return re.sub(r"^(?:https?:)?//[^/]*|[?#].*", "", url).rstrip("/")


def _listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value]
