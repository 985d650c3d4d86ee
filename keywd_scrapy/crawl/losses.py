"""A site's bad day: a refresh that would lose most of a site leaves it as it was."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping

from keywd_scrapy.corpus import reasons
from keywd_scrapy.corpus.visit import Outcome, Visit, is_bad_day, route
from keywd_scrapy.crawl.walk import Walk
from keywd_scrapy.read.page import ListingKind
from keywd_scrapy.read.urls import site_of


def losses(walk: Walk) -> tuple[set[str], list[str]]:
    """The sites that a complete crawl must leave as they were, and a line for each bad day.

    All stay as they were if the seeds have led to no text at all.
    """
    touched = {site_of(visit.url) for visit in walk.state.store.pending}
    if walk.plan.accept_losses or not touched:
        return set(), []
    homes = _homes(walk)
    lines = dict(_bad_days(walk, homes))
    is_empty = not has_document(walk)
    refused = {site for site in touched if is_empty or homes.get(site, site) in lines}
    return refused, list(lines.values())


def has_document(walk: Walk) -> bool:
    """Whether a page that the walk has reached has answered with a text, and that still stands.

    In a refresh a feed will do, which may have no entry today. Nothing does if every seed has
    answered with an empty page or a notice, since no new page can then be found.
    """
    state, pages = walk.state, walk.state.store.pages
    seeds = [v for v in walk.reached.values() if v.depth == 0 and not v.target]
    listings = walk.entrances.robots_files | walk.entrances.sitemaps
    if all(
        seed.reason in (reasons.EMPTY, reasons.NOTICE) for seed in seeds if seed.url not in listings
    ):
        return False
    # Settling may have given a page another key than the one that the walk knows.
    stored = ((state.get(read.url), read.crawl) for read in walk.pages_read)
    return any(
        pages.own_text(visit.content)
        or (state.number > 1 and pages.listing(visit.content) is ListingKind.FEED)
        for visit, crawl in stored
        if visit and visit.content and visit.crawl == crawl
    )


def _bad_days(walk: Walk, homes: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """An archive would hide any loss, so it is not counted."""
    state = walk.state
    live = {visit.url: visit for visit in state.live() if visit.url not in state.unlisted}
    earlier = [visit for visit in state.store.visits.live() if visit.url in live]
    later = [
        v for v in live.values() if v.url not in state.forgotten and v.reason != reasons.NOTICE
    ]
    before, after = _texts(walk, earlier, homes), _texts(walk, later, homes)
    for site in sorted(before):
        sizes = len(set(before[site].values())), len(set(after[site].values()))
        if is_bad_day(*sizes):
            lost = (url for url, text in before[site].items() if after[site].get(url) != text)
            causes = Counter(_cause(walk, live[url]) for url in lost).most_common(2)
            seen = ", ".join(f"{count:,} × {cause}" for cause, count in causes)
            yield site, f"{site} would shrink from {sizes[0]:,} documents to {sizes[1]:,} ({seen})"


def _texts(
    walk: Walk, visits: Iterable[Visit], homes: Mapping[str, str]
) -> defaultdict[str, dict[str, str]]:
    """By site and URL, the digest of each page's text."""
    texts: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for visit in visits:
        if visit.content and (text := walk.state.store.pages.own_text(visit.content)):
            site = site_of(visit.url)
            texts[homes.get(site, site)][visit.url] = text
    return texts


def _cause(walk: Walk, visit: Visit) -> str:
    if visit.outcome is Outcome.REDIRECT:
        return "redirects"
    if visit.reason or not visit.content:
        return visit.reason
    page = walk.state.store.pages.get(visit.content)
    if page.is_indexable:
        return "now the copy of another page"
    return reasons.NOINDEX if page.noindex else reasons.NO_TEXT


def _homes(walk: Walk) -> dict[str, str]:
    """For each site that a seed redirects or has redirected to, that seed's site."""
    homes = {site: site for site in map(site_of, walk.plan.seeds)}
    for seed in walk.plan.seeds:
        for visit in [*route(seed, walk.state.store.visits.get), *route(seed, walk.state.get)]:
            homes.setdefault(site_of(visit.target or seed), site_of(seed))
    return homes
