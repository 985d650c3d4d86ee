"""Graphs as DOT, and a page's graph, which stays small however many links there are."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from typing import NamedTuple
from urllib.parse import unquote

from keywd_scrapy.read.page import Link
from keywd_scrapy.read.urls import site_of
from keywd_scrapy.terminal import printable

MAX_TERMS = 10
MAX_LINKS = 10
LABEL_WIDTH = 32

_SCHEME = re.compile(r"^https?://(?:www\.)?")
_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;", "\n": "\\n"})
_SHAPES = {"seed": "house", "page": "box", "term": "ellipse", "more": "plaintext"}


class Node(NamedTuple):
    """`role` is `seed`, `page`, `term`, or `more` for the count of pages that are left out."""

    role: str
    lines: tuple[str, ...]
    url: str = ""


@dataclass
class Graph:
    """Nodes, and edges between their positions."""

    nodes: list[Node] = field(default_factory=list)
    edges: list[tuple[int, int]] = field(default_factory=list)

    def add(self, role: str, *lines: str, url: str = "", parent: int | None = None) -> int:
        """Add a node, with an edge from its parent, and return its position."""
        if parent is not None:
            self.edges.append((parent, len(self.nodes)))
        self.nodes.append(Node(role, tuple(map(_fitted, filter(None, lines))), url))
        return len(self.nodes) - 1

    def to_dot(self) -> str:
        """The DOT source. Nodes are named by position, since pydot takes a URL for name:port."""
        import pydot

        dot = pydot.Dot("keywd", rankdir="LR")
        for position, (role, lines, url) in enumerate(self.nodes):
            label = _quoted("\n".join(lines))
            node = pydot.Node(f"n{position}", label=label, shape=_SHAPES[role])
            if url:
                node.set("tooltip", _quoted(printable(url)))
            dot.add_node(node)
        for tail, head in self.edges:
            dot.add_edge(pydot.Edge(f"n{tail}", f"n{head}"))
        return dot.to_string()


def page_graph(url: str, title: str, terms: Sequence[str], links: Sequence[Link]) -> Graph:
    """Terms lead to the page, and the page to some of its links, taken from each site in turn."""
    graph = Graph()
    page = graph.add("seed", title, short_address(url), url=url)
    graph.edges += [(graph.add("term", term), page) for term in terms[:MAX_TERMS]]
    anchors = {link.url: link.anchor for link in reversed(links)}
    urls = list(dict.fromkeys(link.url for link in links))
    for target in from_each_site(urls)[:MAX_LINKS]:
        graph.add("page", anchors[target], short_address(target), url=target, parent=page)
    if len(urls) > MAX_LINKS:
        graph.add("more", f"+ {len(urls) - MAX_LINKS}", parent=page)
    return graph


def from_each_site(urls: list[str]) -> list[str]:
    """The first URL of each site, then the second of each, and so on."""
    seen: Counter[str] = Counter()

    def turn(url: str) -> int:
        site = site_of(url)
        seen[site] += 1
        return seen[site]

    return sorted(urls, key=turn)


def short_address(url: str) -> str:
    """A URL for reading. A long one keeps its site and its end."""
    address = unquote(_SCHEME.sub("", url))
    if len(address) <= LABEL_WIDTH:
        return address
    start = address.partition("/")[0][: LABEL_WIDTH // 2]
    return f"{start}…{address[len(start) + 1 - LABEL_WIDTH :]}"


def _fitted(line: str) -> str:
    """At most `LABEL_WIDTH` columns, where a Chinese character takes two."""
    line = printable(line[: LABEL_WIDTH + 1])
    widths = accumulate(1 + (unicodedata.east_asian_width(sign) in "WF") for sign in line)
    length = sum(width <= LABEL_WIDTH for width in widths)
    return line if length == len(line) else line[: length - 1].rstrip() + "…"


def _quoted(text: str) -> str:
    return f'"{text.translate(_ESCAPES)}"'
