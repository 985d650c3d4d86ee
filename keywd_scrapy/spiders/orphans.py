"""The pages of the last crawl that a refresh has not come across."""

from collections.abc import Iterable

from keywd_scrapy.corpus import crawls
from keywd_scrapy.corpus.library import Library
from keywd_scrapy.corpus.records import Content, Outcome, Visit
from keywd_scrapy.corpus.steps import Entry
from keywd_scrapy.spiders import reasons
from keywd_scrapy.spiders.frontier import Task
from keywd_scrapy.spiders.walk import Walk
from keywd_scrapy.text.urls import site_of


class Orphans:
    """Asks once for each of them after the walk, to tell a removed page from an unlinked one.

    Pages that only this run's seeds, depth, patterns or limit have kept it from are left alone.
    """

    def __init__(self, walk: Walk) -> None:
        self._ledger = walk.ledger
        missed = _missed(walk)
        crawls.forget(walk.ledger.library, [visit.url for visit in missed if not visit.content])
        self._tasks = [Task(visit.depth, visit.url) for visit in missed if visit.content]
        self._linked = _reachable(walk.ledger.library, walk.reached) if self._tasks else set()
        self._busy = False

    @property
    def waiting(self) -> int:
        """How many URLs are queued or being asked for."""
        return len(self._tasks) + self._busy

    def take(self) -> Task | None:
        """The next URL to request, or None until the last is `done`."""
        if self._busy or not self._tasks:
            return None
        self._busy = True
        return self._tasks.pop()

    def is_linked(self, url: str) -> bool:
        """Whether the page has merely moved below the depth."""
        return url in self._linked

    def done(
        self, task: Task, visit: Visit, content: Content | None = None, entry: Entry | None = None
    ) -> None:
        """Commit a task's answer."""
        self._busy = False
        if visit.outcome is not Outcome.GONE and not self.is_linked(task.url):
            visit, content, entry = Visit(task.url, Outcome.UNLINKED, reasons.UNLINKED), None, None
        self._ledger.store(visit._replace(depth=task.depth), content, entry)


def _missed(walk: Walk) -> list[Visit]:
    ledger, scope = walk.ledger, walk.scope
    met = walk.frontier.depths
    missed = [v for v in ledger.crawled() if v.crawl < ledger.number and v.url not in met]
    if not missed:
        return []
    not_entered = [url for url in [*ledger.seeds, *met] if url not in walk.reached]
    spared = _reachable(ledger.library, not_entered, walk.reached)
    return [
        visit
        for visit in missed
        if visit.depth <= walk.plan.depth
        and visit.url not in spared
        and site_of(visit.url) in scope.sites - walk.full_sites
        and not scope.excludes(visit.url)
    ]


def _reachable(library: Library, starts: Iterable[str], around: Iterable[str] = ()) -> set[str]:
    """Where stored links and redirects lead at any depth, without passing through `around`."""
    pending = list(starts)
    seen = {*pending, *around}
    while pending:
        if visit := library.visit(pending.pop()):
            links = library.links(visit.content) if visit.content else ()
            targets = {visit.target} if visit.target else {k.url for k in links if k.follow}
            pending += targets - seen
            seen |= targets
    return seen
