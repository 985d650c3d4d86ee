"""A document and a corpus as graphs, which stay small however many links there are."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from textwrap import wrap
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import unquote

from keywd_scrapy.terminal import printable
from keywd_scrapy.text.page import Link
from keywd_scrapy.text.urls import site_of

if TYPE_CHECKING:
    from keywd_scrapy.corpus.corpus import Corpus
    from keywd_scrapy.corpus.document import Document

MAX_TERMS = 10
MAX_LINKS = 10
MAX_BRANCHES = 6
MAX_LEVEL_SIZE = 18
MAX_LEVELS = 3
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


def frequent_terms(document: "Document") -> list[str]:
    """The document's most frequent terms. Ties go to the one that stands first."""
    return [term for term, _ in Counter(document.terms).most_common(MAX_TERMS)]


def document_graph(document: "Document", terms: Sequence[str], links: Sequence[Link]) -> Graph:
    """Terms lead to the page, and the page to some of its links, taken from each site in turn."""
    graph = Graph()
    page = graph.add("seed", document.title, _address(document.url), url=document.url)
    graph.edges += [(graph.add("term", term), page) for term in terms[:MAX_TERMS]]
    anchors = {link.url: link.anchor for link in reversed(links)}
    urls = list(dict.fromkeys(link.url for link in links))
    for url in _from_each_site(urls)[:MAX_LINKS]:
        graph.add("page", anchors[url], _address(url), url=url, parent=page)
    if len(urls) > MAX_LINKS:
        graph.add("more", f"+ {len(urls) - MAX_LINKS}", parent=page)
    return graph


def corpus_graph(corpus: "Corpus", terms: Callable[["Document"], Sequence[str]]) -> Graph:
    """A tree from the seeds along links to the strongest pages, with terms at its leaves."""
    graph = Graph()
    level = {
        graph.add("seed", page.title, _address(page.url), url=page.url): page
        for page in map(corpus.__getitem__, _seeds(corpus)[:MAX_BRANCHES])
    }
    shown = dict(level)
    for _ in range(MAX_LEVELS - 1):
        if 0 < len(level) <= MAX_BRANCHES:
            level = _branch(graph, corpus, level)
            shown |= level
    parents = {tail for tail, _ in graph.edges}
    for node, page in shown.items():
        if node not in parents and (leading := terms(page)[:2]):
            graph.add("term", *leading, parent=node)
    return graph


def _seeds(corpus: "Corpus") -> list[str]:
    """Where linked pages were not crawled, the strongest of each site stands in for its seed."""
    pages = sorted((page.depth, -page.pagerank, page.url) for page in corpus)
    seeds = _from_each_site([url for depth, _, url in pages if depth == pages[0][0]])
    if len(seeds) == len(pages) > MAX_BRANCHES and pages[0][1] != pages[-1][1]:
        return seeds[: len(set(map(site_of, seeds)))]
    return seeds


def _branch(graph: Graph, corpus: "Corpus", level: dict[int, "Document"]) -> dict[int, "Document"]:
    """Add the next level. A page that few of this level link to says most about its parent."""
    links = {node: {corpus.resolve(link.url) for link in level[node].links} for node in level}
    sharers = Counter(url for urls in links.values() for url in urls)

    def rank(url: str) -> tuple[int, float, str]:
        return sharers[url], -corpus[url].pagerank, url

    children = {}
    for parent, urls in links.items():
        ranked = sorted(filter(None, urls - {node.url for node in graph.nodes}), key=rank)
        for url in ranked[: min(MAX_BRANCHES, MAX_LEVEL_SIZE // len(level))]:
            page = corpus[url]
            lines = wrap(page.title or _address(url), LABEL_WIDTH, max_lines=2, placeholder="…")
            children[graph.add("page", *lines, url=url, parent=parent)] = page
    return children


def _from_each_site(urls: list[str]) -> list[str]:
    """The first URL of each site, then the second of each, and so on."""
    seen: Counter[str] = Counter()

    def turn(url: str) -> int:
        site = site_of(url)
        seen[site] += 1
        return seen[site]

    return sorted(urls, key=turn)


def _address(url: str) -> str:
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
