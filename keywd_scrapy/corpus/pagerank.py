"""PageRank over pages and over hosts."""

from collections.abc import Mapping, Sequence
from itertools import count, repeat

import numpy as np
from numpy.typing import NDArray

from keywd_scrapy.corpus.store.links import LinkGraph
from keywd_scrapy.read.urls import site_of

DAMPING = 0.85
TOLERANCE = 1e-11
"""The L1 distance between two iterations at which they stop."""

_Nodes = NDArray[np.intp]


def rank_pages_and_hosts(
    urls: Sequence[str], links: LinkGraph, aliases: Mapping[str, str]
) -> tuple[dict[str, float], dict[str, float]]:
    """PageRank of the documents, and of the hosts that they stand on or link to.

    `urls` runs parallel to the graph's pages. A link to an alias counts for its document, and a
    `nofollow` link for nothing.
    """
    sources, targets = links.sources[links.follow], links.targets[links.follow]
    linked = list(map(aliases.get, links.addresses, links.addresses))
    pages = _ranks(sorted(urls), urls, sources, linked, targets)
    own_hosts, linked_hosts = list(map(site_of, urls)), list(map(site_of, linked))
    has_host = np.fromiter(map(bool, own_hosts), bool)[sources]
    reached = np.flatnonzero(np.bincount(targets[has_host])).tolist()
    hosts = sorted({*own_hosts, *map(linked_hosts.__getitem__, reached)} - {""})
    return pages, _ranks(hosts, own_hosts, sources, linked_hosts, targets)


def pagerank(size: int, sources: _Nodes, targets: _Nodes) -> NDArray[np.float64]:
    """Ranks that sum to 1. Loops count for nothing, and parallel edges once.

    A node without edges shares its rank among all. The order of the edges changes no bit.
    """
    edges = np.sort((targets * size + sources)[sources != targets])
    targets, sources = np.divmod(edges[np.diff(edges, prepend=-1) > 0], size)
    starts = np.flatnonzero(np.diff(targets, prepend=-1))
    share = DAMPING / np.maximum(np.bincount(sources, minlength=size), 1)
    ranks, passed, change = np.full(size, 1 / size), np.zeros(size), 1.0
    while change > TOLERANCE:
        passed[targets[starts]] = np.add.reduceat((ranks * share).take(sources), starts)
        updated = passed + (1 - passed.sum()) / size
        ranks, change = updated, np.abs(updated - ranks).sum()
    return ranks


def _ranks(
    nodes: list[str],
    source_names: Sequence[str],
    sources: NDArray[np.integer],
    target_names: Sequence[str],
    targets: NDArray[np.integer],
) -> dict[str, float]:
    """Each node's rank, by the edges whose ends, which are places among the names, are nodes."""
    if not nodes:
        return {}
    numbers = dict(zip(nodes, count()))
    starts = np.fromiter(map(numbers.get, source_names, repeat(-1)), np.intp)[sources]
    ends = np.fromiter(map(numbers.get, target_names, repeat(-1)), np.intp)[targets]
    inside = (starts >= 0) & (ends >= 0)
    return dict(
        zip(nodes, pagerank(len(nodes), starts[inside], ends[inside]).tolist(), strict=True)
    )
