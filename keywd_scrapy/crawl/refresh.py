"""What only a refresh does: ask for the pages that it has not come across, and refuse a loss."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress

from keywd_scrapy.corpus import reasons
from keywd_scrapy.corpus.visit import REDIRECT_STATUSES, Outcome, Visit, is_bad_day
from keywd_scrapy.crawl.frontier import Task
from keywd_scrapy.crawl.state import CrawlState
from keywd_scrapy.crawl.walk import Walk
from keywd_scrapy.read.page import Link, ListingKind, Page
from keywd_scrapy.read.urls import site_of


class Orphans:
    """Asks once for each page that the walk has missed, to tell a removed one from an unlinked.

    Pages that only this run's seeds, depth, patterns or limit have kept it from are left alone.
    So is the archive: a feed's former entries and, with `keep`, every page.
    """

    def __init__(self, walk: Walk) -> None:
        self._state = walk.state
        missed, listing = _keep_the_archive(walk), walk.state.store.pages.listing
        pages = {
            visit.url: visit for visit in missed if visit.content and not listing(visit.content)
        }
        walk.state.forget(visit.url for visit in missed if visit.url not in pages)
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

    def links_to_request(self, task: Task, links: Iterable[Link] | None = None) -> list[Task]:
        """None: an orphan's links are not followed."""
        return []

    def commit(self, task: Task, visit: Visit, page: Page | None = None) -> None:
        """Store a task's answer."""
        if visit.outcome is not Outcome.GONE and not self.is_linked(task.url):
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


class _Undo(Exception):
    """Rolls a trial back."""


def take_effect_without_losses(walk: Walk) -> list[str]:
    """End a complete crawl. Returns a line for each site that stays as it was for its losses.

    All stays as it was if the crawl has led to no document at all.
    """
    state, store = walk.state, walk.state.store
    touched = {site_of(visit.url) for visit in store.pending}
    if walk.plan.accept_losses or not touched:
        state.take_effect()
        return []
    homes = _homes(walk)
    state.writer.settle()
    copies, cut_off = _behind_notices(state)
    # An archive would hide any loss, so it is not counted.
    before, urls = _sizes(state, homes, state.archive - cut_off), store.documents.original_urls()
    with suppress(_Undo), store.transaction():
        state.take_effect()
        state.writer.settle()
        after = _sizes(state, homes, state.archive | copies)
        shrunk = [site for site in sorted(before) if is_bad_day(before[site], after[site])]
        lost = urls - (store.documents.original_urls() - copies - cut_off)
        lines = [_loss(state, site, before[site], after[site], lost, homes) for site in shrunk]
        is_empty = not has_document(walk)
        if not (shrunk or is_empty):
            return []
        raise _Undo
    state.take_effect(but={site for site in touched if is_empty or homes.get(site, site) in shrunk})
    return lines


def has_document(walk: Walk) -> bool:
    """Whether a page that the walk has reached has answered, and is among the documents.

    In a refresh a feed will do, which may have no entry today. Nothing does if every seed has
    answered with an empty page, since no new page can then be found.
    """
    state, store = walk.state, walk.state.store
    seeds = [v for v in walk.reached.values() if v.depth == 0 and not v.target]
    if all(seed.reason == reasons.EMPTY for seed in seeds):
        return False
    # Settling may have given a page another key than the one that the walk knows.
    stored = ((state.get(read.url), read.crawl) for read in walk.pages_read)
    return any(
        store.documents.lang(visit.url, visit.content) is not None
        or (state.number > 1 and store.pages.listing(visit.content) is ListingKind.FEED)
        for visit, crawl in stored
        if visit and visit.content and visit.crawl == crawl
    )


def _homes(walk: Walk) -> dict[str, str]:
    """For each site that a seed redirects or has redirected to, that seed's site."""
    store = walk.state.store
    homes = {site: site for site in map(site_of, walk.plan.seeds)}
    for seed in walk.plan.seeds:
        for look_up in (store.visits.get, walk.state.get):
            url = seed
            for _ in range(walk.plan.max_redirects):
                if (visit := look_up(url)) and visit.target:
                    homes.setdefault(site_of(url := visit.target), site_of(seed))
    return homes


def _overwritten(state: CrawlState) -> Iterator[tuple[Page, Page]]:
    """The two versions of each page that is about to lose its title and most of its text."""
    for visit in state.store.pending:
        old = state.store.visits.get(visit.url)
        if visit.content and old and old.content and old.content != visit.content:
            was, now = map(state.store.pages.get, (old.content, visit.content))
            kept = sum(len(block.text) for block in {*was.blocks} & {*now.blocks})
            if was.title != now.title and 2 * kept < len(was.text):
                yield was, now


def _behind_notices(state: CrawlState) -> tuple[set[str], set[str]]:
    """The losses that neither the duplicate rule nor an archive may hide.

    First, overwritten pages with the title of another such: a notice that shows a request's id is
    no exact copy. Second, the archived pages that one linked to, which now links to none.
    """
    titles: dict[tuple[str, str], str] = {}
    copies, cut_off = set[str](), set[str]()
    for was, now in _overwritten(state):
        site = site_of(now.url)
        if titles.setdefault((site, now.title), now.url) != now.url:
            copies.add(now.url)
        if not any(site_of(link["url"]) == site for link in now.links):
            cut_off.update(link["url"] for link in was.links)
    return copies, cut_off & state.archive


def _sizes(state: CrawlState, homes: dict[str, str], but: set[str]) -> Counter[str]:
    """How many documents each site has, but for some. Copies of one count once."""
    documents: defaultdict[str, set[str]] = defaultdict(set)
    for row in state.store.documents.by_site():
        if row["document"] not in but:
            documents[homes.get(row["site"], row["site"])].add(row["document"])
    return Counter({site: len(urls) for site, urls in documents.items()})


def _loss(
    state: CrawlState, site: str, before: int, after: int, lost: set[str], homes: dict[str, str]
) -> str:
    store = state.store
    why = dict.fromkeys(state.archive, reasons.UNLINKED)
    why |= {visit.url: visit.reason for visit in store.visits.omitted()}
    why |= {v.url: "redirects" for v in store.visits if v.target or v.status in REDIRECT_STATUSES}
    own = (url for url in sorted(lost) if homes.get(site_of(url), site_of(url)) == site)
    seen = Counter(why.get(url, "now the copy of another page") for url in own).most_common(2)
    causes = ", ".join(f"{count:,} × {reason}" for reason, count in seen)
    causes += next(_new_titles(state, site), "")
    beside = " beside its archive" if site in map(site_of, state.archive) else ""
    return f"{site} would shrink from {before:,} documents to {after:,}{beside} ({causes})"


def _new_titles(state: CrawlState, site: str) -> Iterator[str]:
    """A notice in a seed's place often says in its title what has happened."""
    before = {visit.url: visit for visit in state.store.crawls.visits(state.number - 1)}
    for url in (seed for seed in state.seeds if site_of(seed) == site):
        visits = before.get(url), state.get(url)
        titles = [state.store.pages.get(v.content).title for v in visits if v and v.content]
        if len(set(titles)) == 2 and titles[1]:
            yield f'; its front is now titled "{titles[1][:60]}"'


def _keep_the_archive(walk: Walk) -> list[Visit]:
    """Keep the missed pages of the archive, and those that they lead to. Returns the others."""
    state, entries = walk.state, walk.state.store.entries.in_feeds()
    missed = _missed(walk, depth=max(walk.plan.depth, 1 if entries else 0))
    if walk.plan.config.keep:
        kept = {v.url for v in missed if not state.store.pages.listing(v.content or "")}
    else:
        kept = _reachable(state, (v.url for v in missed if v.url in entries), walk.reached)
    with state.store.transaction():
        for visit in missed:
            if visit.url in kept:
                state.keep(visit)
    return [visit for visit in missed if visit.url not in kept]


def _missed(walk: Walk, depth: int) -> list[Visit]:
    state, scope = walk.state, walk.scope
    met = walk.frontier.depths.keys() | walk.yielded.keys()
    # An interrupted run may have asked already, and perhaps in an outage.
    missed = [
        visit
        for visit in state.store.visits
        if visit.crawl and visit.url not in met
        if visit.crawl < state.number or state.store.pending.get(visit.url)
    ]
    if not missed:
        return []
    not_entered = [url for url in [*state.seeds, *met] if url not in walk.reached]
    not_entered += [url for url, visit in walk.reached.items() if walk.is_failed_feed(visit)]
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
