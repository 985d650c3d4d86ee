"""Keeping each URL's visit that of its best capture, as captures are added and dropped.

The store has every capture, so the result does not depend on their order.
"""

import time
from collections.abc import Iterable, Iterator

from keywd_scrapy.corpus.store import Store
from keywd_scrapy.corpus.store.sources import Reading
from keywd_scrapy.corpus.visit import Visit, precedence
from keywd_scrapy.ingest.capture import REVISIT, Capture, revisited


def add(store: Store, capture: Capture, reading: Reading, record: str) -> bool:
    """Store a capture that has been read. Returns whether it is the best of its URL."""
    own = capture.visit
    if record:
        store.sources.confirm(reading, record)
    if not own.url:
        return False
    if capture.packed:
        store.pages.put_packed(capture.packed)
    for visit in capture.visits:
        if visit.content or not store.sources.has_page(reading.source, record, visit.url):
            store.sources.put(reading, record, visit, capture.keys if visit is own else ())
        if visit.reason != REVISIT:
            _offer(store, visit)
    # An edited file or line replaces what it was before, whatever its date. An archive only adds.
    if own.content and not capture.keys and store.sources.drop_stale_at(reading, own.url):
        choose_again(store, [own.url])
    best = store.visits.get(own.url)
    return best is not None and precedence(best) == precedence(own)


def as_stored(store: Store, capture: Capture, reading: Reading, record: str) -> Capture | None:
    """What reading a capture would give, if the store has its page as the same rules read it."""
    visits = store.sources.visits_of(reading, record) if capture.page else []
    if not (page := next((visit for visit in visits if visit.content), None)):
        return None
    now = capture.visit
    return Capture(
        page._replace(fetched=now.fetched or page.fetched, as_of=now.as_of),
        keys=capture.keys,
        aliases=tuple(visit.url for visit in visits if visit is not page),
    )


def resolve_revisits(store: Store) -> Iterator[tuple[str, bool]]:
    """Give revisits the pages that they refer to. Yields each URL, and whether that is its best."""
    if not (revisits := store.sources.with_reason(REVISIT)):
        return
    wanted = {key for revisit in revisits for key in revisit.keys}
    originals: dict[str, Visit] = {}
    for page in store.sources.pages():
        for key in wanted.intersection(page.keys):
            originals[key] = max(originals.get(key, page.visit), page.visit, key=precedence)
    for row in revisits:
        if original := next((originals[key] for key in row.keys if key in originals), None):
            visit = revisited(original, row.visit)
            with store.transaction():
                store.sources.put(row.reading, row.record, visit, ())
                is_best = _offer(store, visit)
            yield visit.url, is_best


def _offer(store: Store, visit: Visit) -> bool:
    stored = store.visits.get(visit.url)
    if is_best := not stored or precedence(visit) >= precedence(stored):
        is_undated = visit.content and not visit.fetched
        store.visits.put(visit._replace(first_seen=time.time()) if is_undated else visit)
    return is_best


def choose_again(store: Store, urls: Iterable[str]) -> None:
    """Give each URL that was not crawled the best of its remaining captures, or no visit."""
    for url in urls:
        if (stored := store.visits.get(url)) and stored.crawl:
            continue
        if visits := [visit for visit in store.sources.at(url) if visit.reason != REVISIT]:
            store.visits.put(max(visits, key=precedence))
        else:
            store.visits.remove([url])
