"""How a crawl enters its sites: by seeds, robots.txt, sitemaps and feeds, all at depth 0."""

from collections import Counter
from collections.abc import Iterable, Sequence

from keywd_scrapy.corpus.following import FOUND, NEXT
from keywd_scrapy.corpus.visit import Visit
from keywd_scrapy.crawl.frontier import Scope, Task
from keywd_scrapy.crawl.plan import Plan
from keywd_scrapy.crawl.robots import robots_url
from keywd_scrapy.crawl.state import CrawlState
from keywd_scrapy.read.page import Link, ListingKind
from keywd_scrapy.read.urls import site_of


class Entrances:
    """Says where a listing leads, and lets in the listings that a site keeps on another host."""

    def __init__(self, plan: Plan, state: CrawlState, scope: Scope) -> None:
        self._plan, self._state, self._scope = plan, state, scope
        self.robots_files: set[str] = set()
        """The robots.txt of each seed, with sitemaps. It is walked as an index of sitemaps."""
        self.sitemaps: set[str] = set()
        """The URLs that an index has named."""
        self.found_feeds: set[str] = set()
        """The feeds that seeds have named. They count as seeds."""
        self._feed_of: dict[str, str] = {}
        self._sizes: Counter[str] = Counter()
        self._ends: Counter[tuple[str, str]] = Counter()

    def robots_of(self, seeds: Iterable[str]) -> list[Task]:
        """The files that name the sitemaps of these seeds' sites."""
        urls = sorted(set(map(robots_url, seeds)))
        self.robots_files.update(urls)
        return [Task(0, url) for url in urls]

    def leads(self, task: Task, visit: Visit, kind: ListingKind) -> list[Task]:
        """A listing's entries, or the listings that it names."""
        links = self._state.store.pages.links(visit.content or "")
        if kind is ListingKind.SITEMAP_INDEX:
            return self._named(task, [link for link in links if link.url not in self._plan.seeds])
        entries = [Task(1, link.url) for link in links if link.anchor != NEXT]
        if kind is ListingKind.FEED:
            self._feed_of |= {entry.url: task.url for entry in entries}
            self._sizes[task.url] = len(entries)
        older = [Task(0, link.url) for link in links if link.anchor == NEXT]
        return entries + older if older and self._is_new(visit) else entries

    def true_home(self, visit: Visit) -> str | None:
        """The site that a feed's entry redirects to, once most of that feed's entries do."""
        if not (visit.target and (feed := self._feed_of.get(visit.url))):
            return None
        self._ends[feed, site := site_of(visit.target)] += 1
        return site if 2 * self._ends[feed, site] > self._sizes[feed] else None

    def _named(self, task: Task, links: Sequence[Link]) -> list[Task]:
        """Only a site itself may name a listing elsewhere, and that one its own neighbours."""
        for url, anchor, _ in links:
            (self.found_feeds if anchor == FOUND else self.sitemaps).add(url)
            is_vouched = task.url in self.robots_files or anchor == FOUND
            if is_vouched or site_of(url) == site_of(task.url):
                self._scope.admit(url, named_by=task.url)
        return [Task(0, link.url, task.hops + 1) for link in links]

    def _is_new(self, feed: Visit) -> bool:
        """Whether a feed was first read in this crawl, which then reads its older pages too."""
        stored, crawl = self._state.get(feed.url), self._state.store.crawls.latest()
        is_recent = stored and crawl and (stored.first_seen or 0) >= crawl.started
        is_known = self._state.refreshing and self._state.had_page(feed.url)
        return self._state.number == 1 or bool(is_recent and not is_known)


def home_of_feed(url: str, entries: Sequence[Link]) -> str:
    """A feed's site. If that has none of its entries and another has most, it is that other."""
    sites = Counter(site_of(entry.url) for entry in entries if entry.anchor != NEXT)
    most = (site for site, count in sites.items() if 2 * count > sites.total())
    return site_of(url) if site_of(url) in sites else next(most, site_of(url))
