"""The table `link_graph`: the links of all documents as numbers."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import compress, count
from operator import itemgetter
from typing import NamedTuple, Self

import numpy as np
import orjson
from numpy.typing import NDArray

from keywd_scrapy.corpus.store.database import Database
from keywd_scrapy.corpus.store.pages import link_rows


class LinkGraph(NamedTuple):
    """Every link of some pages, by page and then as they stand on it.

    The order of `addresses` means nothing, and some may be the target of no link.
    """

    pages: list[str]
    """The key of each stored page."""
    sizes: NDArray[np.intp]
    """How many links each page has."""
    targets: NDArray[np.uint32]
    """For each link, the place in `addresses` of its URL. Redirects are not followed."""
    follow: NDArray[np.bool_]
    addresses: list[str]

    @property
    def sources(self) -> NDArray[np.intp]:
        """For each link, the place of its page."""
        return np.repeat(np.arange(len(self.pages)), self.sizes)

    def of(self, pages: Sequence[str]) -> Self:
        """The links of some of its pages, in this order."""
        places = np.fromiter(map(dict(zip(self.pages, count())).__getitem__, pages), np.intp)
        sizes = self.sizes[places]
        shifts = np.cumsum(self.sizes)[places] - np.cumsum(sizes)
        links = np.arange(sizes.sum()) + np.repeat(shifts, sizes)
        targets, follow = self.targets[links], self.follow[links]
        return self._replace(pages=list(pages), sizes=sizes, targets=targets, follow=follow)

    def adding(self, pages: Iterable[tuple[str, Sequence[tuple[str, str, bool]]]]) -> Self:
        """The graph with more pages, each a key and its links."""
        numbers = defaultdict(count(len(self.addresses)).__next__, zip(self.addresses, count()))
        keys, targets, follow = list(self.pages), [self.targets], [self.follow]
        for key, links in pages:
            keys.append(key)
            targets.append(np.fromiter(map(numbers.__getitem__, map(_URL, links)), np.uint32))
            follow.append(np.fromiter(map(_FOLLOW, links), bool))
        sizes = np.append(self.sizes, np.fromiter(map(len, follow[1:]), np.intp))
        return type(self)(keys, sizes, np.hstack(targets), np.hstack(follow), list(numbers))

    def compact(self) -> Self:
        """The same without the addresses that no link has."""
        used = np.zeros(len(self.addresses), bool)
        used[self.targets] = True
        targets = (np.cumsum(used, dtype=np.uint32) - 1)[self.targets]
        return self._replace(targets=targets, addresses=list(compress(self.addresses, used)))


_URL, _FOLLOW = itemgetter(0), itemgetter(2)
NO_LINKS = LinkGraph([], np.zeros(0, np.intp), np.zeros(0, np.uint32), np.zeros(0, bool), [])


def stored_graph(db: Database) -> LinkGraph:
    """The links of all documents, duplicates among them, as they were last settled."""
    if not (row := db.run("SELECT * FROM link_graph").fetchone()):
        return NO_LINKS
    return LinkGraph(
        orjson.loads(row["pages"]),
        np.frombuffer(row["sizes"], "<u4").astype(np.intp),
        np.frombuffer(row["targets"], "<u4"),
        np.frombuffer(row["follow"], bool),
        orjson.loads(row["addresses"]),
    )


def update_graph(db: Database) -> LinkGraph:
    """Make the stored graph that of the documents. Only the links of new pages are unpacked."""
    graph = stored_graph(db)
    wanted = {content for (content,) in db.run("SELECT content FROM documents")}
    if wanted == set(graph.pages):
        return graph
    if not wanted.issuperset(graph.pages):
        graph = graph.of([page for page in graph.pages if page in wanted]).compact()
    query = "SELECT links FROM contents WHERE digest = :key"
    new = sorted(wanted.difference(graph.pages))
    graph = graph.adding((key, link_rows(db.row(query, key=key)["links"])) for key in new)
    db.put(
        "link_graph",
        rowid=1,
        pages=orjson.dumps(graph.pages),
        sizes=graph.sizes.astype("<u4").tobytes(),
        targets=graph.targets.astype("<u4").tobytes(),
        follow=graph.follow.tobytes(),
        addresses=orjson.dumps(graph.addresses),
    )
    return graph
