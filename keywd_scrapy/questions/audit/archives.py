"""The archives to keep out of the index: those by date, and those that copy an article."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from keywd_scrapy.questions.audit.patterns import pattern_of, period_of
from keywd_scrapy.questions.audit.site import Site
from keywd_scrapy.questions.audit.texts import Texts
from keywd_scrapy.read.page import Kind
from keywd_scrapy.read.urls import site_of

MIN_OF_A_KIND = 3
"""So many pages show what the addresses of a pattern are for."""


class Archives:
    """An archive of one article looks like that article, so the pages of its pattern decide."""

    def __init__(self, site: Site, texts: Texts) -> None:
        self._site = site
        self.by_date = set(self._by_date())
        originals = {url: url for url in texts.originals.values()} | texts.originals
        lists = set(self._among_fronts(originals.keys() - self.by_date))
        self._all = lists | self.by_date
        with_article = {original for url, original in originals.items() if url not in self}
        self.copies = {url for url in lists if originals[url] in with_article}

    def __contains__(self, url: str) -> bool:
        return url in self._all

    def _by_date(self) -> Iterator[str]:
        """A year alone may also name a yearly event, so it counts only beside months or days."""
        groups = defaultdict(list)
        for url in self._site.pages:
            if period := period_of(url):
                groups[url[: url.rindex(period[:4])]].append((url, period))
        for pages in groups.values():
            listing = [period for url, period in pages if self._lists(url, period)]
            is_archive = 2 * len(listing) >= len(pages) >= MIN_OF_A_KIND
            if is_archive and any("-" in period for period in listing):
                yield from (url for url, _ in pages)

    def _lists(self, url: str, period: str) -> bool:
        """Whether a page is a front, or has the year as title and links to a page of its time."""
        pages = self._site.pages
        head = pages[url]
        if head.kind is Kind.FRONT:
            return True
        linked = (pages[to] for to, *_ in self._site.links.of(url) if to in pages and to != url)
        return period[:4] in (head.facts.title if head.facts else head.title) and any(
            (page.published or "").startswith(period) for page in linked
        )

    def _among_fronts(self, urls: Iterable[str]) -> Iterator[str]:
        """Those in a folder whose pages are mostly fronts."""
        kinds = {url: _kind_of_address(url) for url in urls if url in self._site.pages}
        pages = self._site.pages.items() if kinds else ()
        counts = Counter((_kind_of_address(url), head.kind is Kind.FRONT) for url, head in pages)
        for url, kind in kinds.items():
            is_folder = kind[1].endswith("/*") and kind[1] != "/*"
            if is_folder and counts[kind, True] >= max(MIN_OF_A_KIND, 2 * counts[kind, False]):
                yield url


def _kind_of_address(url: str) -> tuple[str, str]:
    return site_of(url), pattern_of(url)
