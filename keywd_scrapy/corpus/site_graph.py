"""A corpus as a graph, which stays small however many pages there are."""

from collections import Counter
from collections.abc import Callable, Sequence
from textwrap import wrap
from typing import TYPE_CHECKING

from keywd_scrapy.corpus.document import Document
from keywd_scrapy.corpus.dot import LABEL_WIDTH, Graph, from_each_site, short_address
from keywd_scrapy.read.urls import site_of

if TYPE_CHECKING:
    from keywd_scrapy.corpus.corpus import Corpus

MAX_BRANCHES = 6
MAX_LEVEL_SIZE = 18
MAX_LEVELS = 3


def corpus_graph(corpus: "Corpus", terms: Callable[[Document], Sequence[str]]) -> Graph:
    """A tree from the seeds along links to the strongest pages, with terms at its leaves."""
    graph = Graph()
    level = {
        graph.add("seed", page.title, short_address(page.url), url=page.url): page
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
    depths, ranks = corpus.column("depth"), corpus.column("pagerank")
    pages = sorted((depths[url], -rank, url) for url, rank in ranks.items())
    seeds = from_each_site([url for depth, _, url in pages if depth == pages[0][0]])
    if len(seeds) == len(pages) > MAX_BRANCHES and pages[0][1] != pages[-1][1]:
        return seeds[: len(set(map(site_of, seeds)))]
    return seeds


def _branch(graph: Graph, corpus: "Corpus", level: dict[int, Document]) -> dict[int, Document]:
    """Add the next level. A page that few of this level link to says most about its parent."""
    links = {node: {corpus.resolve(link.url) for link in level[node].links} for node in level}
    ranks = corpus.column("pagerank")
    sharers = Counter(url for urls in links.values() for url in urls)

    def rank(url: str) -> tuple[int, float, str]:
        return sharers[url], -ranks[url], url

    children = {}
    for parent, urls in links.items():
        ranked = sorted(filter(None, urls - {node.url for node in graph.nodes}), key=rank)
        for url in ranked[: min(MAX_BRANCHES, MAX_LEVEL_SIZE // len(level))]:
            page = corpus[url]
            lines = wrap(
                page.title or short_address(url), LABEL_WIDTH, max_lines=2, placeholder="…"
            )
            children[graph.add("page", *lines, url=url, parent=parent)] = page
    return children
