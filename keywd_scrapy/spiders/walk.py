"""The breadth-first walk from the seeds.

Every run walks the whole way, and asks the server only where the library has no answer. So a
first crawl, a resumed one, a deeper one and a refresh are all the same, and there is no queue
on disk that a kill could damage.
"""

from collections import Counter

from keywd_scrapy.corpus.records import Content, Outcome, Visit
from keywd_scrapy.corpus.steps import Entry
from keywd_scrapy.spiders import reasons
from keywd_scrapy.spiders.frontier import Frontier, Task
from keywd_scrapy.spiders.ledger import Ledger
from keywd_scrapy.spiders.plan import Plan
from keywd_scrapy.spiders.scope import Scope
from keywd_scrapy.text.urls import site_of


class Walk:
    """Hands out the URLs to request, at most `width` of one site at a time."""

    def __init__(self, plan: Plan, ledger: Ledger, width: int, max_hops: int) -> None:
        self.plan, self.ledger = plan, ledger
        self.scope = Scope(plan)
        self.frontier = Frontier()
        self.reached: dict[str, Visit] = {}
        """What came of each URL so far, be it from the server or from the library."""
        self.full_sites: set[str] = set()
        """The sites that have more pages than `max_pages`."""
        self._width, self._max_hops = width, max_hops
        self._asked: set[str] = set()
        self._busy: Counter[str] = Counter()
        self._pages: Counter[str] = Counter()
        for seed in plan.seeds:
            self.frontier.offer(Task(0, seed))

    @property
    def waiting(self) -> int:
        """How many URLs are queued or being asked for. At 0 the walk is over."""
        return self.frontier.waiting(self.scope.sites) + len(self._asked)

    def take(self) -> Task | None:
        """The next URL to request, or None until another is `done`."""
        while task := self.frontier.pop(filter(self._has_room, self.scope.sites)):
            if task.url not in self._asked and not self._settle_unasked(task):
                self._asked.add(task.url)
                self._busy[site_of(task.url)] += 1
                return task
        return None

    def done(
        self, task: Task, visit: Visit, content: Content | None = None, entry: Entry | None = None
    ) -> None:
        """Commit a task's answer and queue where it leads.

        The visit is of another URL if redirects have led back to one that had led to the task's.
        """
        self._asked.remove(task.url)
        self._busy[site_of(task.url)] -= 1
        visit = visit._replace(depth=self.frontier.depths[visit.url])
        self._reach(self.ledger.store(visit, content, entry), task.hops)
        if visit.url != task.url:
            depth = self.frontier.depths[task.url]
            back = Visit(task.url, Outcome.REDIRECT, target=visit.url, depth=depth)
            self._reach(self.ledger.store(back), task.hops)

    def leads_to(self, url: str, goal: str) -> bool:
        """Whether a URL is the goal, or has been seen to redirect there."""
        for _ in range(self._max_hops):
            visit = self.reached.get(url)
            if url == goal or not (visit and visit.target):
                break
            url = visit.target
        return url == goal

    def _has_room(self, site: str) -> bool:
        # A request may yet fail, so the last places under the limit are given out one by one.
        places = self.plan.config.max_pages - self._pages[site]
        return self._busy[site] < max(1, min(self._width, places))

    def _settle_unasked(self, task: Task) -> bool:
        """Deal with a task without a request, if that can be done."""
        depth, url, hops = task
        visit = self.reached.get(url)
        if not visit and (reason := self._refusal(task)):
            self.ledger.pass_over(url, depth, reason)
            return True
        visit = visit or self.ledger.standing(url, depth)
        if not visit and hops > self._max_hops:
            loop = Visit(url, Outcome.SKIPPED, reasons.REDIRECT_LOOP, depth=depth)
            visit = self.ledger.store(loop)
        if visit:
            self._reach(visit._replace(depth=depth), hops)
        return visit is not None

    def _refusal(self, task: Task) -> str:
        if task.depth and self.scope.excludes(task.url):
            return reasons.EXCLUDED
        if self._pages[site := site_of(task.url)] >= self.plan.config.max_pages:
            self.full_sites.add(site)
            return reasons.PAGE_LIMIT
        return ""

    def _reach(self, visit: Visit, hops: int) -> None:
        before = self.reached.get(visit.url)
        self.reached[visit.url] = visit
        if visit.content and not (before and before.content):
            self._pages[site_of(visit.url)] += 1
        if visit.target:
            if visit.depth == 0:
                self.scope.widen(visit.target)
            self.frontier.offer(Task(visit.depth, visit.target, hops + 1))
        elif visit.content and visit.depth < self.plan.depth:
            # Links to other sites are queued too: a slower seed may yet redirect there.
            for link in self.ledger.library.links(visit.content):
                if link.follow:
                    self.frontier.offer(Task(visit.depth + 1, link.url))
