"""The URLs that wait for their turn."""

from collections import defaultdict
from collections.abc import Iterable
from heapq import heappop, heappush
from typing import NamedTuple

from keywd_scrapy.text.urls import site_of


class Task(NamedTuple):
    """A URL to deal with. `hops` counts the redirects in a row that led to it."""

    depth: int
    url: str
    hops: int = 0


class Frontier:
    """A queue for each site, by depth and then by URL.

    Sites go at their own pace, so a URL may turn out nearer to a seed than it first seemed. It
    then comes up once more, which makes every depth exact in the end.
    """

    def __init__(self) -> None:
        self.depths: dict[str, int] = {}
        """The least depth at which each URL has been offered."""
        self._queues: defaultdict[str, list[Task]] = defaultdict(list)

    def offer(self, task: Task) -> None:
        """Queue a URL, unless it is known at this depth or a lesser one."""
        if task.depth < self.depths.get(task.url, task.depth + 1):
            self.depths[task.url] = task.depth
            heappush(self._queues[site_of(task.url)], task)

    def pop(self, sites: Iterable[str]) -> Task | None:
        """The first task on any of these sites."""
        queues = [self._queues[site] for site in sites]
        while queue := min(filter(None, queues), key=lambda queue: queue[0], default=None):
            task = heappop(queue)
            if task.depth == self.depths[task.url]:
                return task
        return None

    def waiting(self, sites: Iterable[str]) -> int:
        """How many tasks these sites have queued."""
        return sum(len(self._queues[site]) for site in sites)
