"""The walk from the seeds.

Every run walks the whole way, and asks the server only where the store has no answer. So a first
crawl, a resumed one, a deeper one and a refresh are all the same, and there is no queue on disk
that a kill could damage.

A link that needs a request must leave the spider's `parse`, where middlewares see it. If it stands
on a stored page, that page is replayed: it is handed to `parse` without a download.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from keywd_scrapy.corpus import reasons
from keywd_scrapy.corpus.visit import Outcome, Visit, route
from keywd_scrapy.crawl.budget import Budget
from keywd_scrapy.crawl.entrances import Entrances, home_of_feed
from keywd_scrapy.crawl.frontier import Frontier, Scope, Task
from keywd_scrapy.crawl.order import SiteOrder
from keywd_scrapy.crawl.plan import Plan
from keywd_scrapy.crawl.state import CrawlState
from keywd_scrapy.read.page import Link, ListingKind, Page
from keywd_scrapy.read.urls import site_of


class Walk:
    """Hands out the URLs to request or replay. Each is `take`n, `commit`ted and `release`d."""

    def __init__(self, plan: Plan, state: CrawlState) -> None:
        self.plan, self.state = plan, state
        self.scope = Scope(plan.seeds, plan.config)
        self._order = SiteOrder(plan.seeds) if plan.reads_whole_site else None
        self.frontier = Frontier(self._order)
        self.reached: dict[str, Visit] = {}
        """What came of each URL so far, be it from the server or from the store."""
        self.yielded: dict[str, int] = {}
        """The depth of each link that `parse` has yielded, whether or not it was then filtered."""
        self.passed_over: dict[str, str] = {}
        """Why each URL that no run has asked for is not asked for now."""
        self.budget = Budget(plan.max_pages, samples=plan.reads_whole_site)
        self.entrances = Entrances(plan, state, self.scope)
        self._open_sites: set[str] = set()
        self._taken: dict[str, set[str]] = {}
        """The URLs under way, each with the links that `parse` has yielded for it."""
        self._parsed: set[str] = set()
        self._busy: Counter[str] = Counter()
        self._linking_out: defaultdict[str, set[str]] = defaultdict(set)

    @property
    def waiting(self) -> int:
        """How many URLs are queued or under way. At 0 the walk is over."""
        return self.frontier.waiting(self.scope.hosts) + len(self._taken)

    @property
    def expected(self) -> int:
        """How many of the waiting URLs the limit on pages is likely to leave room for."""
        sizes = ((self.frontier.waiting([s]), self.budget.places(s)) for s in self.scope.hosts)
        return sum(map(min, sizes)) + len(self._taken)

    @property
    def has_only_feeds(self) -> bool:
        """Whether no seed has proved to be a page or a sitemap."""
        return not self._open_sites

    @property
    def pages_read(self) -> Iterator[Visit]:
        """The pages, feeds and sitemaps that have answered, in this run or an earlier one."""
        read = (visit for visit in self.reached.values() if visit.outcome is Outcome.PAGE)
        return (visit for visit in read if visit.url not in self.entrances.robots_files)

    def seeds_to_request(self) -> list[Task]:
        """The seeds that need a request. The others are queued."""
        seeds = [Task(0, seed) for seed in self.plan.seeds]
        seeds += self.entrances.robots_of(self.plan.seeds if self.plan.config.sitemaps else ())
        return self._yield(self._follow(seeds, source=""))

    def links_to_request(self, task: Task, links: Iterable[Link] | None = None) -> list[Task]:
        """Those of a page's links that need a request. The others are queued.

        Without `links`, they are the stored ones of the task's URL, or its redirect.
        """
        leads = self._leads(task) if links is None else self._one_deeper(task.url, links)
        wanted = self._follow(leads, task.url)
        self._taken[task.url].update(lead.url for lead in wanted)
        self._parsed.add(task.url)
        return self._yield(wanted)

    def take(self) -> Task | None:
        """The next URL, or None until another is released. One that is `reached` is a replay."""
        while task := self.frontier.pop(filter(self._has_room, self.scope.hosts)):
            if task.url not in self._taken and not self._pass_without_spider(task):
                self._taken[task.url] = set()
                self._busy[site_of(task.url)] += 1
                return task
        return None

    def commit(self, task: Task, visit: Visit, page: Page | None = None) -> None:
        """Store a task's answer.

        The visit is of another URL if redirects have led back to one that had led to the task's.
        """
        depths = self.frontier.depths
        self._reach(self.state.put(visit._replace(depth=depths[visit.url]), page))
        if visit.url != task.url:
            back = Visit(task.url, Outcome.REDIRECT, target=visit.url, depth=depths[task.url])
            self._reach(self.state.put(back))
            self.frontier.repeat(Task(depths[visit.url], visit.url))

    def release(self, task: Task) -> None:
        """Note that Scrapy is through with a task, and queue where it leads."""
        yielded = self._taken.pop(task.url)
        self._busy[site_of(task.url)] -= 1
        if task.url in self.reached:
            task = task._replace(depth=self.frontier.depths[task.url])
            self._reach(self.reached[task.url]._replace(depth=task.depth))
            if self._needs_replay(task, yielded):
                self.frontier.repeat(task)

    def has_answer(self, task: Task) -> bool:
        """Whether the task's URL needs no further download."""
        return task.url in self.reached

    def leads_to(self, url: str, goal: str) -> bool:
        """Whether a URL is the goal, or has been seen to redirect there."""
        return url == goal or any(visit.target == goal for visit in route(url, self.reached.get))

    def is_open(self, url: str) -> bool:
        """Whether a URL's site has a seed that is a page or a sitemap, and not only feeds."""
        return site_of(url) in self._open_sites and not self.plan.config.follow

    def is_failed_feed(self, visit: Visit) -> bool:
        """Whether a feed has not answered as one, so that its entries are not asked for.

        They might answer with a notice, and then drop out of the feed before the site is back.
        """
        return visit.outcome is not Outcome.PAGE and self._listing(visit) is ListingKind.FEED

    def _has_room(self, site: str) -> bool:
        # A request may yet fail, so the last places under the limit are given out one by one.
        places = self.budget.places(site)
        return self._busy[site] < max(1, min(self.plan.requests_per_site, places))

    def _pass_without_spider(self, task: Task) -> bool:
        """Deal with a task with neither a request nor a replay, if that can be done."""
        depth, url, hops = task
        visit = self.reached.get(url)
        if not visit and (reason := self._refusal(task)):
            self._pass_over(task, reason)
            return True
        visit = visit or self.state.reusable(url, depth)
        if not visit and hops > self.plan.max_redirects:
            visit = self.state.put(Visit(url, Outcome.SKIPPED, reasons.REDIRECT_LOOP, depth=depth))
        if visit:
            self._reach(visit._replace(depth=depth))
        return visit is not None and not self._needs_replay(task, set())

    def _needs_replay(self, task: Task, yielded: set[str]) -> bool:
        wanted = {lead.url for lead in self._follow(self._leads(task), task.url)}
        is_unfed = self.plan.feeds_all and task.url not in self._parsed and not yielded
        return bool(wanted - yielded) or (is_unfed and bool(self.reached[task.url].content))

    def _leads(self, task: Task) -> list[Task]:
        visit, depth = self.reached[task.url], self.frontier.depths[task.url]
        if visit.target:
            is_moved_seed = self.plan.config.sitemaps and self._is_seed(visit)
            robots = self.entrances.robots_of([visit.target] if is_moved_seed else [])
            return [Task(depth, visit.target, task.hops + 1), *robots]
        if not visit.content or self.is_failed_feed(visit):
            return []
        if listing := self._listing(visit):
            return self.entrances.leads(task, visit, listing)
        links = self.state.store.pages.links(visit.content) if depth < self.plan.depth else ()
        return self._one_deeper(task.url, links)

    def _pass_over(self, task: Task, reason: str) -> None:
        """A large site's unread URLs are only counted."""
        if not ((old := self.state.get(task.url)) and (old.content or old.status)):
            self.passed_over[task.url] = reason
        if reason == reasons.EXCLUDED or not self._order:
            self.state.pass_over(task.url, task.depth, reason)

    def _listing(self, visit: Visit) -> ListingKind | None:
        is_possible = visit.content and self.frontier.depths[visit.url] == 0
        return self.state.store.pages.listing(visit.content or "") if is_possible else None

    def _is_seed(self, visit: Visit) -> bool:
        seeds = (*self.plan.seeds, *self.entrances.found_feeds) if visit.depth == 0 else ()
        return any(self.leads_to(seed, visit.url) for seed in seeds)

    def _one_deeper(self, url: str, links: Iterable[Link]) -> list[Task]:
        """The links that may be followed, but for those that are known at their depth.

        Without a depth, a seed page leads to its sitemaps too, and a feed's entry nowhere.
        """
        depths = self.frontier.depths
        depth = depths[url] + 1
        if depth > self.plan.depth or (self._order and depth > 1 and not self.is_open(url)):
            return []
        targets = [link.url for link in links if link.follow]
        tasks = [Task(depth, target) for target in targets if depths.get(target, depth + 1) > depth]
        if self._order and depth == 1:
            self._order.near.update(targets)
            tasks += self.entrances.robots_of([url] if self.plan.reads_sitemaps else [])
        return tasks

    def _follow(self, leads: list[Task], source: str) -> list[Task]:
        """Queue the leads that need no request, and return the others."""
        wanted = []
        for lead in leads:
            if not self.scope.covers(lead.url):
                # A slower seed may yet redirect to that site.
                self._linking_out[site_of(lead.url)].add(source)
            elif self._needs_request(lead):
                wanted.append(lead)
            else:
                self.frontier.offer(lead)
        return wanted

    def _needs_request(self, task: Task) -> bool:
        is_settled = task.url in self.frontier.depths or self._refusal(task)
        return not (is_settled or self.state.reusable(task.url, task.depth))

    def _yield(self, tasks: list[Task]) -> list[Task]:
        for depth, url, _ in tasks:
            self.yielded[url] = min(depth, self.yielded.get(url, depth))
        return tasks

    def _refusal(self, task: Task) -> str:
        if task.depth and self.scope.excludes(task.url):
            return reasons.EXCLUDED
        if task.depth and self._order and self._order.is_trap(task.url):
            return reasons.TRAP
        is_sitemap = task.url in self.entrances.sitemaps
        is_allowed = self.budget.allows(site_of(task.url), is_sitemap=is_sitemap)
        return "" if is_allowed else reasons.PAGE_LIMIT

    def _reach(self, visit: Visit) -> None:
        before = self.reached.get(visit.url)
        self.reached[visit.url] = visit
        if not before or (visit.content and not before.content):
            self._count(visit)
        if visit.target and not self.scope.covers(visit.target) and self._is_seed(visit):
            self._widen_scope(site_of(visit.target))
        elif not before and (home := self.entrances.true_home(visit)):
            self._widen_scope(home)

    def _widen_scope(self, site: str) -> None:
        self.scope.sites.add(site)
        for source in self._linking_out.pop(site, set()) & self.reached.keys():
            self.frontier.repeat(Task(self.frontier.depths[source], source))

    def _count(self, visit: Visit) -> None:
        listing = self._listing(visit)
        is_entrance = visit.content and listing is not ListingKind.FEED and self._is_seed(visit)
        if is_entrance:
            self._open_sites.add(site_of(visit.url))
        if visit.content and listing:
            self._count_listing(visit, listing, self.state.store.pages.links(visit.content))
            return
        is_followed = visit.target and self.scope.covers(visit.target)
        is_on_the_way = is_followed and visit.target not in self.frontier.depths
        if not is_on_the_way and visit.reason != reasons.FORBIDDEN:
            text = self.state.text_of(visit)
            is_new = self.budget.count(site_of(visit.url), text)
            if is_new or not self._should_be_a_page(visit):
                self.frontier.traps.note(visit.url, gave_page=is_new)
                if self._order:
                    page = self.state.store.pages.get(visit.content) if visit.content else None
                    self._order.note(visit, page, is_new, self._is_unread)

    def _is_unread(self, url: str) -> bool:
        return url not in self.reached and self.scope.covers(url)

    def _should_be_a_page(self, visit: Visit) -> bool:
        """Whether a miss speaks of the site's day or of its gates, and not of a trap."""
        is_refused = visit.reason == reasons.WALL or visit.status in (401, 403)
        if is_refused or visit.outcome is Outcome.FAILED:
            return True
        is_known = self.state.had_page(visit.url) and self.state.refreshing and not visit.content
        return is_known or self.state.store.entries.is_in_feed(visit.url)

    def _count_listing(self, visit: Visit, listing: ListingKind, links: tuple[Link, ...]) -> None:
        if listing is ListingKind.FEED and self._is_seed(visit):
            self._widen_scope(home_of_feed(visit.url, links))
        pages = () if listing is ListingKind.SITEMAP_INDEX else links
        wanted = sum(self.scope.covers(k.url) and not self.scope.excludes(k.url) for k in pages)
        self.budget.count_listing(site_of(visit.url), wanted)
