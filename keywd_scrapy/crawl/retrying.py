"""Asking again for the pages that an archive lacks, after their feed or their links are gone."""

import time
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Mapping

from keywd_scrapy.corpus import reasons
from keywd_scrapy.corpus.duplicates.moves import match_texts
from keywd_scrapy.corpus.notices import doubtful_among
from keywd_scrapy.corpus.store.retries import RETRY_SECONDS
from keywd_scrapy.corpus.visit import Outcome, Visit, final_visit
from keywd_scrapy.crawl.frontier import Task
from keywd_scrapy.crawl.walk import Walk
from keywd_scrapy.read.page import Page
from keywd_scrapy.read.urls import site_of

_KNOWN_STUBS, _EARLIER = 50, 5
_NEVER_A_PAGE = (reasons.EXCLUDED, reasons.FILTERED, reasons.DROPPED, reasons.PDF)


def queue_retries(walk: Walk) -> None:
    """Once a refresh has followed every link, have it ask for the retries that are due."""
    retries, now = walk.state.store.retries, time.time()
    due = retries.due(now).items()
    _queue(walk, {url: depth for url, depth in due if walk.state.is_archivable(url)})
    retries.remove(retries.expired(now) - _met(walk))


def queue_moved(walk: Walk) -> None:
    """Have it ask for the pages that are left behind while their text comes up at a new address."""
    state, pages = walk.state, walk.state.store.pages
    came = {v.url: v.content for v in walk.pages_read if v.content and not state.had_page(v.url)}
    if came and (left := _left_behind(walk, state.store.retries.first_failure(came))):
        old = {visit.url: pages.get_text(visit.content or "").text for visit in left}
        moved = match_texts(old, {url: pages.get_text(came[url]).text for url in came})
        _queue(walk, {visit.url: visit.depth for visit in left if visit.url in moved})


def note_retries(walk: Walk, refused_sites: Container[str]) -> None:
    """Note which pages of the archive a complete crawl lacks, before it takes effect."""
    state = walk.state
    answers = {visit.url: visit for visit in state.store.pending if not visit.archived}
    answers |= walk.reached
    wanted = {url: v.depth for url, v in answers.items() if v.depth and state.is_archivable(url)}
    targets = Counter(visit.target for visit in answers.values())
    ends = {url: final_visit(url, answers.get) for url in wanted}
    whole = _with_whole_pages(walk, filter(None, ends.values()))
    had = {
        url
        for url, end in ends.items()
        if end and (end.url in whole or end.reason in _NEVER_A_PAGE)
        if site_of(url) not in refused_sites and not _is_diverted(walk, answers[url], targets)
    }
    state.store.retries.remove(had)
    state.store.retries.add({url: wanted[url] for url in wanted.keys() - had}, time.time())


def _is_diverted(walk: Walk, visit: Visit, targets: Counter[str | None]) -> bool:
    """Whether a URL redirects to a page that is not its own: a seed, or one that others lead to."""
    is_shared = targets[visit.target] > 1 or visit.target in walk.plan.seeds
    return visit.outcome is Outcome.REDIRECT and is_shared


def _with_whole_pages(walk: Walk, visits: Iterable[Visit]) -> set[str]:
    """The URLs at which asking again could bring no better page."""
    sites, stub_sizes = defaultdict[str, list[Page]](list), _stub_sizes(walk)
    for visit in visits:
        if visit.outcome is Outcome.PAGE and visit.content:
            page = walk.state.store.pages.get(visit.content)
            sites[site_of(page.url)] += (
                [page] if page.is_indexable and not _has_shrunk(walk, page) else []
            )
    doubtful = (doubtful_among(pages, stub_sizes[site]) for site, pages in sites.items())
    return {page.url for pages in sites.values() for page in pages}.difference(*doubtful)


def _has_shrunk(walk: Walk, page: Page) -> bool:
    """Whether an earlier version was over twice as long."""
    store = walk.state.store
    versions = store.versions.at(page.url)
    earlier = (store.pages.get_text(version.content) for version in versions[-_EARLIER:-1])
    return any(len(old.text) > 2 * len(page.text) for old in earlier)


def _stub_sizes(walk: Walk) -> Counter[str]:
    """For each site that has lately given stubs, the length up to which a text may be one."""
    store, sizes = walk.state.store, Counter[str]()
    for stub in store.versions.judged(reasons.STUB, _KNOWN_STUBS):
        if stub.last_seen > time.time() - RETRY_SECONDS:
            size = len(store.pages.get_text(stub.content).text) * 5 // 4
            sizes[site_of(stub.url)] = max(size, sizes[site_of(stub.url)])
    return sizes


def _left_behind(walk: Walk, since: float | None) -> list[Visit]:
    """The pages that are about to be archived, and those that were after a Unix time."""
    state, store, met = walk.state, walk.state.store, _met(walk)
    later = (c.number for c in store.crawls.in_effect() if since and (c.finished or 0) > since)
    changed = map(store.visits.get, store.history.before(next(later, state.number)))
    visits = [*store.visits.live(), *(visit for visit in changed if visit and visit.archived)]
    return [v for v in visits if v.content and v.url not in met and state.is_archivable(v.url)]


def _queue(walk: Walk, depths: Mapping[str, int]) -> None:
    for url in depths.keys() - _met(walk):
        if walk.scope.covers(url):
            walk.state.unlisted.add(url)
            walk.frontier.offer(Task(depths[url], url))


def _met(walk: Walk) -> set[str]:
    return walk.frontier.depths.keys() | walk.yielded.keys()
