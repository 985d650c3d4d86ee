"""PageRank over pages and over hosts."""

from array import array
from collections.abc import Iterable, Mapping

import numpy as np

from keywd_scrapy.read.urls import site_of

DAMPING = 0.85
TOLERANCE = 1e-11
"""The L1 distance between two iterations at which they stop."""


class LinkGraph:
    """A directed graph without loops or parallel edges, compact enough for millions of edges."""

    def __init__(self, nodes: Iterable[str]) -> None:
        self._ids = {node: number for number, node in enumerate(sorted(nodes))}
        self._sources, self._targets = array("i"), array("i")

    def add(self, source: str, targets: Iterable[str]) -> None:
        """Add all of one node's edges. Those that lead to no other node are left out."""
        ids = self._ids
        known = sorted({ids[target] for target in targets if target in ids} - {ids[source]})
        self._sources.extend([ids[source]] * len(known))
        self._targets.extend(known)

    def pagerank(self) -> dict[str, float]:
        """Ranks that sum to 1. A node without edges shares its rank among all."""
        size = len(self._ids)
        if not size:
            return {}
        sources, targets = np.array(self._sources, np.intp), np.array(self._targets, np.intp)
        share = DAMPING / np.maximum(np.bincount(sources, minlength=size), 1)
        ranks, change = np.full(size, 1 / size), 1.0
        while change > TOLERANCE:
            passed = np.bincount(targets, weights=(ranks * share)[sources], minlength=size)
            updated = passed + (1 - passed.sum()) / size
            ranks, change = updated, np.abs(updated - ranks).sum()
        return dict(zip(self._ids, ranks.tolist(), strict=True))


def rank_pages_and_hosts(
    urls: Iterable[str],
    links: Iterable[Iterable[tuple[str, str, bool]]],
    aliases: Mapping[str, str],
) -> tuple[dict[str, float], dict[str, float]]:
    """PageRank of the documents, and of the hosts that they stand on or link to.

    `links` runs parallel to `urls`. A link to an alias counts for its document, and a `nofollow`
    link for nothing.
    """
    urls = list(urls)
    pages = LinkGraph(urls)
    linked: dict[str, set[str]] = {}
    for url, outgoing in zip(urls, links, strict=True):
        targets = [aliases.get(target, target) for target, _, follow in outgoing if follow]
        pages.add(url, targets)
        if host := site_of(url):
            linked.setdefault(host, set()).update(targets)
    linked_hosts = {host: set(map(site_of, targets)) - {""} for host, targets in linked.items()}
    hosts = LinkGraph(set(linked_hosts).union(*linked_hosts.values()))
    for host in sorted(linked_hosts):
        hosts.add(host, linked_hosts[host])
    return pages.pagerank(), hosts.pagerank()
