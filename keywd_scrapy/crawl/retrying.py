"""Asking again for the pages that an archive lacks, after their feed or their links are gone."""

import time
from collections import Counter
from collections.abc import Container, Iterator

from keywd_scrapy.corpus import reasons
from keywd_scrapy.corpus.duplicates.moves import match_texts
from keywd_scrapy.corpus.notices import is_doubtful
from keywd_scrapy.corpus.visit import Outcome, Visit
from keywd_scrapy.crawl.frontier import Task
from keywd_scrapy.crawl.state import final_visit
from keywd_scrapy.crawl.walk import Walk
from keywd_scrapy.read.page import Kind
from keywd_scrapy.read.urls import site_of

_NEVER_A_PAGE = (reasons.EXCLUDED, reasons.FILTERED, reasons.DROPPED, reasons.PDF, reasons.OFF_SITE)


def queue_retries(walk: Walk) -> None:
    """Once a refresh has followed every link, have it ask for what is due and what seems moved."""
    state, now = walk.state, time.time()
    met = walk.frontier.depths.keys() | walk.yielded.keys()
    state.store.retries.remove(state.store.retries.expired(now) - met)
    for url, depth in (state.store.retries.due(now) | dict(_seemingly_moved(walk, met))).items():
        if url not in met and walk.scope.covers(url) and state.is_archivable(url):
            state.unlisted.add(url)
            walk.frontier.offer(Task(depth, url))


def note_retries(walk: Walk, refused_sites: Container[str]) -> None:
    """Note which pages of the archive a complete crawl lacks, before it takes effect."""
    state = walk.state
    answers = {visit.url: visit for visit in state.store.pending if not visit.archived}
    answers |= walk.reached
    wanted = {url: v.depth for url, v in answers.items() if v.depth and state.is_archivable(url)}
    targets = Counter(visit.target for visit in answers.values())
    had = {
        url
        for url in wanted
        if site_of(url) not in refused_sites
        and not _is_diverted(walk, answers[url], targets)
        and _is_final(walk, final_visit(url, answers.get))
    }
    state.store.retries.remove(had)
    state.store.retries.add({url: wanted[url] for url in wanted.keys() - had}, time.time())


def _is_diverted(walk: Walk, visit: Visit, targets: Counter[str | None]) -> bool:
    """Whether a URL redirects to a page that is not its own: a seed, or one that others lead to."""
    is_shared = targets[visit.target] > 1 or visit.target in walk.plan.seeds
    return visit.outcome is Outcome.REDIRECT and is_shared


def _is_final(walk: Walk, visit: Visit | None) -> bool:
    """Whether asking again could bring no better answer."""
    if not visit or visit.outcome is not Outcome.PAGE or not visit.content:
        return bool(visit and visit.reason in _NEVER_A_PAGE)
    page = walk.state.store.pages.get(visit.content)
    return page.is_indexable and page.kind is not Kind.PAYWALL and not is_doubtful(page)


def _seemingly_moved(walk: Walk, met: Container[str]) -> Iterator[tuple[str, int]]:
    """The pages that are about to be archived, while their text has come up at a new address."""
    state, pages = walk.state, walk.state.store.pages
    left = {v.url: v for v in state.store.visits.live() if v.url not in met and v.content}
    left = {url: visit for url, visit in left.items() if state.is_archivable(url)}
    came = (v for v in walk.pages_read if left and not state.had_page(v.url))
    if new := {visit.url: pages.get(visit.content).text for visit in came if visit.content}:
        old = {url: pages.get(visit.content or "").text for url, visit in left.items()}
        yield from ((url, left[url].depth) for url in match_texts(old, new))
