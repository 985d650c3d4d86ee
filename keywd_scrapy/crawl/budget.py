"""How much of each site a crawl reads: `max_pages`, and the bounds that follow from it."""

from collections import Counter, defaultdict

MISSES_PER_PAGE, SPARE_MISSES = 2, 50
"""A site gets so many requests that give a copy or no page, for each of `max_pages` and on top."""
MAX_SITEMAPS = 1_000
"""For one site."""
SAMPLED_SITEMAPS = 50
"""A whole site's pages are drawn from so many sitemaps, or so many times as many entries."""


class Budget:
    """A crawl's page limit. Copies and dead ends don't count as pages, but they are bounded too."""

    def __init__(self, max_pages: int, samples: bool = False) -> None:
        """With `samples`, more sitemaps are read, so that the pages are a fair part of them."""
        self.full_sites: set[str] = set()
        """The sites of which something was left out for a limit."""
        self._max_pages = max_pages
        self._max_misses = MISSES_PER_PAGE * max_pages + SPARE_MISSES
        self._samples = samples
        self._texts: defaultdict[str, set[str]] = defaultdict(set)
        self._misses: Counter[str] = Counter()
        self._sitemaps: Counter[str] = Counter()
        self._listed: Counter[str] = Counter()

    def places(self, site: str) -> int:
        """How many more pages a site may have."""
        return self._max_pages - len(self._texts[site])

    def allows(self, site: str, *, is_sitemap: bool) -> bool:
        """Whether one more request may be made. Sitemaps are read until they list enough."""
        is_full = self.places(site) <= 0 or self._misses[site] >= self._max_misses
        if is_sitemap:
            is_full |= self._sitemaps[site] >= MAX_SITEMAPS
            is_wide = self._samples and self._sitemaps[site] < SAMPLED_SITEMAPS
            enough = SAMPLED_SITEMAPS * self._max_pages if is_wide else 0
            is_full |= self._listed[site] >= max(enough, self._max_pages + self._max_misses)
        if is_full:
            self.full_sites.add(site)
        return not is_full

    def count(self, site: str, text: str | None) -> bool:
        """Count an answer with this text, or without any. Returns whether it is a new page."""
        if text is None or text in self._texts[site]:
            self._misses[site] += 1
            return False
        self._texts[site].add(text)
        return True

    def count_listing(self, site: str, entries: int) -> None:
        """Count a feed or sitemap that names so many pages for the crawl."""
        self._sitemaps[site] += 1
        self._listed[site] += entries
