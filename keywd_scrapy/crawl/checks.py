"""`--check-links`: asks for the files and link targets that the walk has not read."""

import logging
import time
from collections import Counter, defaultdict, deque
from collections.abc import Iterator

from keywd_scrapy.corpus import reasons
from keywd_scrapy.corpus.store import Store
from keywd_scrapy.corpus.visit import Outcome, Visit
from keywd_scrapy.crawl.frontier import Task
from keywd_scrapy.crawl.walk import Walk
from keywd_scrapy.read.page import Page
from keywd_scrapy.read.urls import site_of

MAX_CHECKS = 100_000
MAX_REFUSALS = 2
"""Answers with status 429, after which another site is not asked any more."""

logger = logging.getLogger(__name__)


class LinkCheck:
    """The last stage of a crawl. It asks each site for one URL at a time, and stores the status."""

    def __init__(self, walk: Walk) -> None:
        self._walk, self._checks = walk, walk.state.store.checks
        self.sources: dict[str, str] = {}
        """For each target, the first page or redirect that led to it."""
        self._queues: defaultdict[str, deque[Task]] = defaultdict(deque)
        self._ready: deque[str] = deque()
        self._answered: set[str] = set()
        self._refusals: Counter[str] = Counter()
        self.waiting = 0
        """How many URLs are queued or under way."""
        for url, visit in sorted(walk.reached.items()):
            for target in self._targets(visit):
                self._offer(Task(visit.depth, target), url)
        if len(self.sources) == MAX_CHECKS:
            logger.warning("Checking only the first %s links", f"{MAX_CHECKS:,}")

    def take(self) -> Task | None:
        """The next URL of a site that has none under way."""
        return self._queues[self._ready.popleft()][0] if self._ready else None

    def commit(self, task: Task, visit: Visit, page: Page | None = None) -> None:
        """Store a task's answer. Another site that has had enough is not asked any more."""
        self._put(task, visit)
        if visit.status == 429 and not self._walk.scope.covers(task.url):
            queue = self._queues[site := site_of(task.url)]
            self._refusals[site] += 1
            while len(queue) > 1 and self._refusals[site] >= MAX_REFUSALS:
                self._put(other := queue.pop(), Visit(other.url, Outcome.FAILED, reasons.LONG_WAIT))
                self.waiting -= 1

    def release(self, task: Task) -> None:
        """Note that Scrapy is through with a task."""
        queue = self._queues[site := site_of(task.url)]
        queue.popleft()
        self.waiting -= 1
        if queue:
            self._ready.append(site)

    def has_answer(self, task: Task) -> bool:
        """Whether the task's answer has been committed."""
        return task.url in self._answered

    def _put(self, task: Task, visit: Visit) -> None:
        state = self._walk.state
        if (earlier := self._checks.get(task.url)) and earlier.crawl != state.number:
            state.store.earlier_checks.put(earlier)
        self._checks.put(visit._replace(crawl=state.number, fetched=time.time()))
        self._answered.add(task.url)
        self._follow(task, visit)

    def _follow(self, task: Task, visit: Visit) -> None:
        if visit.target and task.hops < self._walk.plan.max_redirects:
            self._offer(Task(task.depth, visit.target, task.hops + 1), task.url)

    def _offer(self, task: Task, source: str) -> None:
        walk, url = self._walk, task.url
        is_known = url in self.sources or url in walk.reached
        if is_known or len(self.sources) == MAX_CHECKS or walk.scope.matches_exclude(url):
            return
        self.sources[url] = source
        known = self._checks.get(url)
        if known and known.crawl == walk.state.number and known.outcome is not Outcome.FAILED:
            self._follow(task, known)
            return
        queue = self._queues[site := site_of(url)]
        if not queue:
            self._ready.append(site)
        queue.append(task)
        self.waiting += 1

    def _targets(self, visit: Visit) -> Iterator[str]:
        pages = self._walk.state.store.pages
        if visit.outcome is Outcome.REDIRECT and visit.target:
            yield visit.target
        if not visit.content or pages.listing(visit.content):
            return
        page = pages.get(visit.content)
        yield from (link["url"] for link in page.links)
        yield from filter(None, [page.canonical])
        if facts := page.facts:
            yield from facts.images
            yield from (url for url, _ in facts.resources)
            yield from (url for _, url in facts.alternates)


def retire_checks(store: Store, crawl: int) -> None:
    """When a crawl is over, leave its own checks in `checks` and the last one's beside them."""
    with store.transaction():
        for old in [visit for visit in store.checks if visit.crawl != crawl]:
            store.earlier_checks.put(old)
            store.checks.remove([old.url])
        store.earlier_checks.remove([v.url for v in store.earlier_checks if v.crawl != crawl - 1])
