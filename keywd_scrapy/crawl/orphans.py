"""The pages that a refresh has not come across: the archive stays, and the others are asked for."""

from collections.abc import Iterable

from keywd_scrapy.corpus import reasons
from keywd_scrapy.corpus.visit import Outcome, Visit
from keywd_scrapy.crawl.frontier import Task
from keywd_scrapy.crawl.state import CrawlState
from keywd_scrapy.crawl.walk import Walk
from keywd_scrapy.read.page import Page
from keywd_scrapy.read.urls import site_of


class Orphans:
    """Asks once for each page that the walk has missed, to tell a removed one from an unlinked.

    Pages that only this run's seeds, depth, patterns or limit have kept it from are left alone.
    So is the archive: a feed's former entries and, with `keep`, every page.
    """

    def __init__(self, walk: Walk) -> None:
        self._state, self._walk = walk.state, walk
        missed, listing = _keep_the_archive(walk), walk.state.store.pages.listing
        pages = {
            visit.url: visit for visit in missed if visit.content and not listing(visit.content)
        }
        walk.state.forgotten.update(visit.url for visit in missed if visit.url not in pages)
        self._tasks = [Task(visit.depth, visit.url) for visit in pages.values()]
        self._linked = _reachable(walk.state, walk.reached) if self._tasks else set()
        self._answered: set[str] = set()
        self._busy = False

    @property
    def waiting(self) -> int:
        """How many URLs are queued or under way."""
        return len(self._tasks) + self._busy

    def take(self) -> Task | None:
        """The next URL to request, or None until the last is released."""
        if self._busy or not self._tasks:
            return None
        self._busy = True
        return self._tasks.pop()

    def commit(self, task: Task, visit: Visit, page: Page | None = None) -> None:
        """Store a task's answer."""
        if visit.target:
            self._follow(task, visit.target)
        elif visit.outcome is not Outcome.GONE and not self.is_linked(task.url):
            visit, page = Visit(task.url, Outcome.UNLINKED, reasons.UNLINKED, visit.status), None
        self._state.put(visit._replace(depth=task.depth), page)
        self._answered.add(task.url)

    def release(self, task: Task) -> None:
        """Note that Scrapy is through with a task."""
        self._busy = False

    def has_answer(self, task: Task) -> bool:
        """Whether the task's answer has been committed."""
        return task.url in self._answered

    def is_linked(self, url: str) -> bool:
        """Whether the page has merely moved below the depth."""
        return url in self._linked

    def _follow(self, task: Task, target: str) -> None:
        """A page may have moved by way of an address that nothing links to."""
        walk = self._walk
        is_open = not self._state.get(target) and task.hops < walk.plan.max_redirects
        if is_open and walk.scope.covers(target) and not walk.scope.excludes(target):
            self._tasks.append(Task(task.depth, target, task.hops + 1))


def _keep_the_archive(walk: Walk) -> list[Visit]:
    """Keep the missed pages of the archive, and those that they lead to. Returns the others."""
    state, missed = walk.state, _missed(walk)
    others = {visit.url for visit in missed if not state.store.pages.listing(visit.content or "")}
    kept = set(filter(state.is_archivable, others))
    if kept != others and (entries := state.store.entries.in_feeds()):
        # Reading the links of the whole archive is the last resort.
        for starts in (kept, entries - walk.reached.keys()):
            kept |= _reachable(state, starts, walk.reached) if others - kept else set()
    with state.store.transaction():
        for visit in missed:
            if visit.url in kept:
                state.archive(visit)
    return [visit for visit in missed if visit.url not in kept]


def _missed(walk: Walk) -> list[Visit]:
    state, scope = walk.state, walk.scope
    met = walk.frontier.depths.keys() | walk.yielded.keys()
    # An interrupted run may have asked already, and perhaps in an outage.
    missed = [
        visit
        for visit in state.store.visits.live()
        if visit.url not in met
        if visit.crawl < state.number or state.store.pending.get(visit.url)
    ]
    if not missed:
        return []
    not_entered = [url for url in [*state.seeds, *met] if url not in walk.reached]
    not_entered += [url for url, visit in walk.reached.items() if walk.is_failed_feed(visit)]
    has_entries = any(state.store.entries.is_in_feed(visit.url) for visit in missed)
    depth = max(walk.plan.depth, 1 if has_entries else 0)
    spared = _reachable(state, not_entered, walk.reached)
    return [
        visit
        for visit in missed
        if visit.depth <= depth
        and visit.url not in spared
        and site_of(visit.url) in scope.sites - walk.budget.full_sites
        and not scope.excludes(visit.url)
    ]


def _reachable(state: CrawlState, starts: Iterable[str], around: Iterable[str] = ()) -> set[str]:
    """Where stored links and redirects lead at any depth, without passing through `around`."""
    pending = list(starts)
    seen = {*pending, *around}
    while pending:
        if visit := state.get(pending.pop()):
            links = state.store.pages.links(visit.content) if visit.content else ()
            targets = {visit.target} if visit.target else {k.url for k in links if k.follow}
            pending += targets - seen
            seen |= targets
    return seen
