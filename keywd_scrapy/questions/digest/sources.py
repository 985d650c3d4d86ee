"""The sources that have failed or gone silent, so that neither passes for a quiet day."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from keywd_scrapy.corpus.document import iso_time
from keywd_scrapy.corpus.following import FOUND, NEXT, REFUSED, last_seeds
from keywd_scrapy.corpus.visit import Outcome, Visit, final_visit
from keywd_scrapy.questions.digest.articles import DAY, Archive, Article
from keywd_scrapy.read.page import Link, ListingKind
from keywd_scrapy.read.urls import site_of

MIN_SILENCE, SILENCE_FACTOR = DAY, 2
"""A source is silent after a day, and after twice the longest pause that it has lately made."""
STALE_AFTER = 2 * DAY
"""Without a crawl for so long, the refreshes have stopped."""
LATELY, MIN_ARTICLES = 28 * DAY, 5

State = Literal["failed", "unchecked", "incomplete", "silent"]


@dataclass(frozen=True)
class Trouble:
    """A seed that has `failed`, was left `unchecked` by the last refresh, or is `silent`.

    A feed is `incomplete` if `count` of its articles could not be fetched.
    """

    url: str
    state: State
    reason: str = ""
    count: int = 0
    last_article: str | None = None
    """When its newest article came, in ISO 8601."""


def troubles(archive: Archive) -> list[Trouble]:
    """As of the last crawl, failures first."""
    if not archive.crawls:
        return []
    sources = _Sources(archive)
    urls = {url for seed in last_seeds(archive.corpus.store) for url in sources.behind(seed)}
    found = (trouble for url in urls for trouble in sources.check(url))
    return sorted(found, key=lambda one: (one.state == "silent", one.url))


class _Sources:
    def __init__(self, archive: Archive) -> None:
        self._archive, self._store = archive, archive.corpus.store
        self._crawl, self._refused = archive.crawls[-1], self._store.get(REFUSED, {})
        self._by_site: defaultdict[str, list[Article]] = defaultdict(list)
        for article in archive.articles.values():
            for page in article.pages:
                self._by_site[page.site].append(article)

    def behind(self, seed: str) -> list[str]:
        """The feeds that a followed site names, unless it has failed itself. Else the seed."""
        visit = final_visit(seed, self._latest)
        links = (
            self._links(visit, ListingKind.SITEMAP_INDEX) if visit and not visit.reason else None
        )
        return [link.url for link in links or () if link.anchor == FOUND] or [seed]

    def check(self, seed: str) -> Iterator[Trouble]:
        """What is wrong with a source, if anything."""
        if not (visit := final_visit(seed, self._latest)):
            return
        links = self._links(visit, ListingKind.FEED)
        entries = None if links is None else [one.url for one in links if one.anchor != NEXT]
        resolved = map(self._archive.corpus.whole.resolve, entries or ())
        listed = [self._archive.articles[url] for url in resolved if url in self._archive.articles]
        sites = {article.pages[0].site for article in listed} or {site_of(visit.url)}
        of_sites = [article for site in sites for article in self._by_site[site]]
        newest = max((max(one.span.last, one.came) for one in listed or of_sites), default=None)
        last = iso_time(newest)
        if visit.outcome is not Outcome.PAGE and visit.reason:
            yield Trouble(seed, "failed", visit.reason, last_article=last)
        elif visit.crawl < self._crawl.number:
            yield Trouble(seed, "unchecked", last_article=last)
        elif failures := self._failures(entries or []):
            yield Trouble(seed, "incomplete", failures[0].reason, len(failures), last)
        elif entries == [] or (newest and self._is_silent(newest, entries, listed, of_sites)):
            yield Trouble(seed, "silent", last_article=last)

    def _latest(self, url: str) -> Visit | None:
        """A failure in an unfinished refresh counts already."""
        pending = self._store.pending.get(url)
        visit = pending if pending and pending.reason else self._store.visits.get(url)
        if visit and url in self._refused:
            visit = visit._replace(outcome=Outcome.FAILED, reason=self._refused[url])
        return visit._replace(target=None) if visit and visit.outcome is Outcome.FAILED else visit

    def _links(self, visit: Visit, kind: ListingKind) -> tuple[Link, ...] | None:
        """None if the page is no listing of this kind."""
        is_such = visit.content and self._store.pages.listing(visit.content) is kind
        return self._store.pages.links(visit.content or "") if is_such else None

    def _failures(self, entries: list[str]) -> list[Visit]:
        lacking = (url for url in entries if not self._archive.corpus.whole.resolve(url))
        visits = filter(None, (final_visit(url, self._latest) for url in lacking))
        return [visit for visit in visits if visit.outcome is not Outcome.PAGE and _is_fault(visit)]

    def _is_silent(self, newest: float, entries: list[str] | None, *groups: list[Article]) -> bool:
        """A page that is no feed may be of a site that never changes, unless it has lately."""
        if len(groups[-1]) < MIN_ARTICLES and not (entries and groups[0][1:]):
            return False
        if entries is None and sum(bool(one.came) for one in groups[-1]) < MIN_ARTICLES:
            return False
        pause = max(map(_longest_pause, groups))
        return self._crawl.started - newest > max(MIN_SILENCE, SILENCE_FACTOR * pause)


def _is_fault(visit: Visit) -> bool:
    """Whether the site has failed or refused. What is left out on purpose has no status."""
    return visit.outcome is Outcome.FAILED or visit.status in (401, 403)


def _longest_pause(articles: list[Article]) -> float:
    """Within `LATELY` before the newest, or among the last `MIN_ARTICLES`."""
    times = sorted(article.span.last for article in articles)
    start = min(times[-MIN_ARTICLES:][0], times[-1] - LATELY) if times else 0
    return max((later - one for one, later in pairwise(times) if one >= start), default=0)
