"""Who links to each address. A site has millions of links, so anchors are read only when shown."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from itertools import count
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from keywd_scrapy.corpus.store.links import LinkGraph
from keywd_scrapy.corpus.store.pages import link_rows


class Source(NamedTuple):
    """A page that links to a finding's address, and the text of that link."""

    url: str
    anchor: str = ""


class Sources(Sequence[Source]):
    """The pages that link somewhere, by URL. They stay readable once the corpus is closed."""

    def __init__(self, urls: Callable[[], Iterable[str]], anchor: Callable[[str], str]) -> None:
        self._find, self._anchor = urls, anchor

    @classmethod
    def of(cls, anchors: Mapping[str, str]) -> "Sources":
        """From the anchor on each page."""
        return cls(anchors.keys, anchors.__getitem__)

    @cached_property
    def urls(self) -> list[str]:
        """Without their anchors, which is much faster."""
        return sorted(self._find())

    def where(self, is_wanted: Callable[[str], object]) -> "Sources":
        """Those on some pages."""
        return Sources(lambda: filter(is_wanted, self.urls), self._anchor)

    def __len__(self) -> int:
        return len(self.urls)

    def __getitem__(self, at: Any) -> Any:
        if isinstance(at, slice):
            return tuple(Source(url, self._anchor(url)) for url in self.urls[at])
        return Source(self.urls[at], self._anchor(self.urls[at]))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and tuple(self) == tuple(other)

    def __hash__(self) -> int:
        return hash(self[:])

    def __repr__(self) -> str:
        return repr(self[:])

    def __reduce__(self) -> tuple[Any, ...]:
        return Sources.of, (dict(self[:]),)


class Referrers:
    """The links of some pages. Iterating gives each address that is linked."""

    def __init__(self, pages: Mapping[str, tuple[str, bytes]], stored: LinkGraph) -> None:
        """`pages` has each URL's key and packed links. Those that the graph has stay packed."""
        self._packed, self._pages = {url: links for url, (_, links) in pages.items()}, list(pages)
        others = dict(pages.values())
        for key in stored.pages:
            others.pop(key, None)
        graph = stored.adding((key, link_rows(links)) for key, links in others.items())
        graph = graph.of([key for key, _ in pages.values()]).compact()
        self._numbers = numbers = dict(zip(graph.addresses, count()))
        self._targets, self._sources = graph.targets, graph.sources.astype(np.int32)
        self._is_followed = np.bincount(graph.targets[graph.follow], minlength=len(numbers)) > 0
        counts = np.bincount(self._targets, minlength=len(numbers))
        self._bounds: list[int] = [0, *np.cumsum(counts).tolist()]
        self._anchors = cache(self._read_anchors)

    def __iter__(self) -> Iterator[str]:
        return iter(self._numbers)

    def count(self, address: str) -> int:
        """How many pages link to it."""
        at = self._numbers.get(address)
        return 0 if at is None else self._bounds[at + 1] - self._bounds[at]

    def to(self, *addresses: str, but: str = "") -> Sources:
        """The pages that link to any of some addresses, but for one."""

        def anchor(page: str) -> str:
            anchors = self._anchors(page)
            return next(anchors[n] for n in numbers if n in anchors)

        numbers = [self._numbers[url] for url in sorted(addresses) if url in self._numbers]
        return Sources(lambda: {url for n in numbers for url in self._linking(n)} - {but}, anchor)

    def is_followed(self, address: str) -> bool:
        """Whether some link to it is not marked `nofollow`."""
        return bool(self._is_followed[self._numbers[address]])

    def per_page(self, addresses: Iterable[str]) -> dict[str, int]:
        """How many of some linked addresses each page links to."""
        is_wanted = np.zeros(len(self._numbers), bool)
        is_wanted[[self._numbers[address] for address in addresses]] = True
        counts = np.bincount(self._sources[is_wanted[self._targets]], minlength=len(self._pages))
        return dict(zip(self._pages, counts.tolist(), strict=True))

    def of(self, page: str) -> list[tuple[str, str, bool]]:
        """A page's links: each address, its anchor, and whether to follow it."""
        return link_rows(self._packed[page])

    def _linking(self, number: int) -> Iterator[str]:
        own = self._by_target[self._bounds[number] : self._bounds[number + 1]]
        return map(self._pages.__getitem__, own.tolist())

    @cached_property
    def _by_target(self) -> NDArray[np.int32]:
        return np.sort(self._targets.astype(np.int64) << 32 | self._sources).astype(np.int32)

    def _read_anchors(self, page: str) -> dict[int, str]:
        return {self._numbers[url]: anchor for url, anchor, _ in self.of(page)}
