"""Which URLs a crawl may ask for, and in which order."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from heapq import heappop, heappush
from typing import NamedTuple
from urllib.parse import unquote, urlsplit
from zlib import crc32

from keywd_scrapy.corpus.duplicates.sketches import VARIANT
from keywd_scrapy.crawl.config import Config, Patterns
from keywd_scrapy.crawl.order import SiteOrder
from keywd_scrapy.read.urls import site_of

MIN_MISSES = 5
"""After so many URLs of one pattern without a new page, the others of that pattern go last."""


class Task(NamedTuple):
    """A URL to deal with. `hops` counts the redirects in a row that led to it."""

    depth: int
    url: str
    hops: int = 0


class Scope:
    """The seeds' sites and those that the seeds redirect to, less what the patterns rule out."""

    def __init__(self, seeds: Iterable[str], config: Config) -> None:
        self.sites = set(map(site_of, seeds))
        self.guests: dict[str, str] = {}
        """The listings on other sites that may be read, each with the URL that has named it."""
        self._guest_sites: set[str] = set()
        self._include, self._exclude = config.include, config.exclude

    @property
    def hosts(self) -> set[str]:
        """The sites, and those of the guests."""
        return self.sites | self._guest_sites

    def admit(self, url: str, named_by: str) -> None:
        """Cover one URL, wherever it is."""
        if not self.covers(url):
            self.guests[url] = named_by
            self._guest_sites.add(site_of(url))

    def covers(self, url: str) -> bool:
        """Whether the URL is on one of the sites, or a guest."""
        return site_of(url) in self.sites or url in self.guests

    def excludes(self, url: str) -> bool:
        """Whether `include` or `exclude` rules the URL out. `/köln/` matches `/k%C3%B6ln/`."""
        return self.matches_exclude(url) or bool(self._include and not _matches(self._include, url))

    def matches_exclude(self, url: str) -> bool:
        """Whether `exclude` alone rules the URL out."""
        return _matches(self._exclude, url)


class Traps:
    """The URL patterns that keep giving copies or dead ends, as a shop's filters do."""

    def __init__(self) -> None:
        self._pages: Counter[tuple[str, str]] = Counter()
        self._misses: Counter[tuple[str, str]] = Counter()
        self._traps: set[tuple[str, str]] = set()

    def note(self, url: str, *, gave_page: bool) -> None:
        """Count whether a URL gave a page that no other has given."""
        for pattern in _patterns_of(url):
            (self._pages if gave_page else self._misses)[pattern] += 1
            is_trap = self._misses[pattern] >= max(MIN_MISSES, 4 * self._pages[pattern])
            (self._traps.add if is_trap else self._traps.discard)(pattern)

    def suspicion(self, url: str) -> int:
        """How many of the URL's patterns are traps."""
        return len(self._traps.intersection(_patterns_of(url))) if self._traps else 0

    def worst(self) -> tuple[str, int] | None:
        """The value for `exclude` that spares most misses and hardly a page, and its misses."""
        safe = sorted(pattern for pattern in self._traps if self._pages[pattern] <= 1)
        worst = max(safe, key=self._misses.__getitem__, default=None)
        return (worst[1], self._misses[worst]) if worst else None


class Frontier:
    """A queue for each site: in a given order, or else by depth and then by URL, with traps last.

    A URL may turn out nearer to a seed than it first seemed. It then comes up once more, which
    makes every depth exact in the end.
    """

    def __init__(self, order: SiteOrder | None = None) -> None:
        self.depths: dict[str, int] = {}
        """The least depth at which each URL has been offered."""
        self.traps, self._order = Traps(), order
        self._queues: defaultdict[str, list[tuple[tuple[int, ...], Task]]] = defaultdict(list)

    def offer(self, task: Task) -> None:
        """Queue a URL, unless it is known at this depth or a lesser one."""
        if task.depth < self.depths.get(task.url, task.depth + 1):
            self.depths[task.url] = task.depth
            self.repeat(task)

    def repeat(self, task: Task) -> None:
        """Have a known URL come up once more."""
        heappush(self._queues[site_of(task.url)], ((), task))

    def pop(self, sites: Iterable[str]) -> Task | None:
        """The first task on any of these sites."""
        queues = [self._queues[site] for site in sites]
        while queue := min(filter(None, queues), key=lambda queue: queue[0], default=None):
            rank, task = heappop(queue)
            if task.depth != self.depths[task.url]:
                continue
            # A rank is worked out when it is needed, since each answer may change it.
            if (present := self._rank(task)) <= rank:
                return task
            heappush(queue, (present, task))
        return None

    def waiting(self, sites: Iterable[str]) -> int:
        """How many tasks these sites have queued."""
        return sum(len(self._queues[site]) for site in sites)

    def _rank(self, task: Task) -> tuple[int, ...]:
        """Of its equals a print version goes last, since Scrapy's feed has a text's first URL."""
        depth, url, _ = task
        is_variant = any(map(VARIANT.fullmatch, re.split("[/?&=.]", url)))
        if self._order:
            return *self._order.rank(url, depth), is_variant, crc32(url.encode())
        return self.traps.suspicion(url), depth, is_variant


def _matches(patterns: Patterns, url: str) -> bool:
    return any(pattern.search(url) or pattern.search(unquote(url)) for pattern in patterns)


def _patterns_of(url: str) -> Iterator[tuple[str, str]]:
    """The site, with regular expressions for the URL's like: by its query, numbers or folder."""
    parts, site = urlsplit(url), site_of(url)
    path = re.sub(r"\d+", r"\\d+", re.escape(unquote(parts.path))).replace("\\-", "-")
    if parts.query:
        yield site, rf"{path}\?"
        yield site, rf"{path}\?{re.escape(re.split('[=&]', parts.query)[0])}="
        return
    if r"\d+" in path:
        yield site, f"{path}$"
    if folder := path.rstrip("/").rpartition("/")[0]:
        yield site, f"{folder}/."
