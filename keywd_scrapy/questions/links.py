"""A corpus's links as numbers: between its pages, and to addresses outside it."""

from collections import Counter
from itertools import count
from typing import NamedTuple

import numpy as np

from keywd_scrapy.arrays import Numbers, sorting_order, starts_of_runs
from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.read.urls import site_of


class Host(NamedTuple):
    """A host that the corpus has pages of, or links to."""

    name: str
    pagerank: float
    pages: int
    linking_pages: int


class Links:
    """`sources` and `targets` are places in `urls`: the pages in corpus order, then the rest.

    Links are ordered by their page, and then as they stand on it. A link to a copy or a redirect
    counts for its document. A page links to a target once, and never to itself.
    """

    def __init__(self, corpus: Corpus) -> None:
        self._corpus, self.size = corpus, len(corpus)
        graph = corpus.link_graph().compact()
        resolved = [corpus.resolve(url) or url for url in graph.addresses]
        self.urls = [*corpus.urls, *sorted(set(resolved).difference(corpus.urls))]
        places = dict(zip(self.urls, count()))
        targets = np.fromiter(map(places.__getitem__, resolved), np.int64)[graph.targets]
        sources = graph.sources
        order = sorting_order(pairs := sources * len(self.urls) + targets)
        kept = np.sort(order[starts_of_runs(pairs[order])])
        kept = kept[sources[kept] != targets[kept]]
        self.sources: Numbers = sources[kept]
        self.targets: Numbers = targets[kept]
        self.incoming: Numbers = np.bincount(self.targets, minlength=len(self.urls))
        """How many pages link to each of `urls`."""
        self.outgoing: Numbers = np.bincount(self.sources, minlength=self.size)

    def hosts(self) -> list[Host]:
        """By PageRank, then by the number of other sites' pages that link there, then by name."""
        sites = list(map(site_of, self.urls))
        names, numbers = np.unique(np.array(sites, object), return_inverse=True)
        leaves = numbers[self.sources] != numbers[self.targets]
        pairs = np.unique(numbers[self.targets[leaves]] * self.size + self.sources[leaves])
        linking, pages = Counter(names[pairs // (self.size or 1)]), Counter(sites[: self.size])
        ranks = self._corpus.store.documents.hosts()
        hosts = (
            Host(name, rank, pages[name], linking[name])
            for name, rank in ranks.items()
            if pages[name] or linking[name]
        )
        return sorted(hosts, key=lambda host: (-host.pagerank, -host.linking_pages, host.name))
