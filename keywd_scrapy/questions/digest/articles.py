"""A corpus's articles: each with its copies, its former addresses and its place in time."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime, time, timedelta
from functools import cached_property, lru_cache
from math import inf
from typing import NamedTuple

from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.corpus.dates import read_period
from keywd_scrapy.corpus.duplicates.moves import match_texts
from keywd_scrapy.corpus.store.told import Arrival
from keywd_scrapy.lang.sentences import sentences
from keywd_scrapy.read.page import Kind
from keywd_scrapy.read.urls import site_of

DAY = 86_400
MOVE_SECONDS = 30 * DAY
"""For so long after a page has left, its text is known again at another address."""


class Span(NamedTuple):
    """When a page came out, at the earliest and at the latest, in Unix time."""

    first: float
    last: float


class Article(NamedTuple):
    """A document that is no front."""

    url: str
    pages: list[Arrival]
    """The document itself, and then its copies."""
    span: Span
    """That of its earliest page."""
    came: float
    """When a refresh has brought it. 0 if it was ingested, or read with its site's first crawl."""

    @property
    def sites(self) -> list[str]:
        """Those that have it."""
        return list(dict.fromkeys(page.site for page in self.pages))

    def is_since(self, moment: float) -> bool:
        """Whether it came out since a Unix time, or was brought late since then."""
        return max(self.span.last, self.came) >= moment


class Archive:
    """All articles of a corpus, and of the whole that it is selected from."""

    def __init__(self, corpus: Corpus) -> None:
        self.corpus, self._store = corpus, corpus.store
        self.crawls = self._store.crawls.in_effect()
        self.pages = {page.url: page for page in self._store.told.arrivals()}
        self._first_refresh = self._first_refreshes()
        self.articles = {
            url: self._article([self.pages[one] for one in (url, *row["duplicates"])])
            for url, row in corpus.whole.rows().items()
            if row["kind"] != Kind.FRONT
        }
        self.selected = [self.articles[url] for url in corpus.urls if url in self.articles]

    @cached_property
    def timed(self) -> list[Article]:
        """The selected, but for a dated site's imprint and the like, which were always there."""
        dated = {page.site for page in self.pages.values() if page.published}
        return [
            one
            for one in self.selected
            if one.came or any(page.published or page.site not in dated for page in one.pages)
        ]

    def default_start(self) -> float:
        """A day before the last crawl began.

        A corpus that was never refreshed, and has nothing so new, gets its newest article's day.
        """
        start = self.crawls[-1].started - DAY if self.crawls else inf
        if not self.crawls[1:]:
            articles = self.timed or self.articles.values()
            newest = max((article.span.last for article in articles), default=DAY)
            return start if newest >= start else newest - DAY + 1
        # Yesterday's refresh ran at the same hour, and what it brought is not today's.
        ends = (crawl.finished or 0 for crawl in self.crawls[:-1] if crawl.started < start + 1800)
        return max(start, *ends) if self.crawls[0].started < start else start

    def lead(self, url: str, width: int = 300) -> str:
        """An article's first sentence, cut to so many characters."""
        whole = self.corpus.whole
        sentence = next(sentences(whole.text(url), whole.rows()[url]["lang"]), "")
        return sentence if len(sentence) <= width else sentence[:width].rsplit(" ", 1)[0] + " …"

    def former_urls(self, newcomers: Iterable[Article]) -> dict[str, list[str]]:
        """The addresses that articles have left, told by redirects or, for some, by the text."""
        whole, former = self.corpus.whole, defaultdict(list)
        moves = self._store.moves()
        for old, new in (self._moves_by_text(newcomers, moves) | moves).items():
            if url := whole.resolve(new):
                former[url].append(old)
        return dict(former)

    def _moves_by_text(self, newcomers: Iterable[Article], known: dict[str, str]) -> dict[str, str]:
        since = self.crawls[-1].started - MOVE_SECONDS if self.crawls else 0
        left = self._store.told.departures(since)
        old = {
            u: self._store.pages.get_text(page).text for u, page in left.items() if u not in known
        }
        sites = set(map(site_of, old))
        candidates = (new.url for new in newcomers if not sites.isdisjoint(new.sites))
        return match_texts(old, {url: self.corpus.whole.text(url) for url in candidates})

    def _article(self, pages: list[Arrival]) -> Article:
        first = min(pages, key=lambda page: page.first_seen)
        is_late = first.is_crawled and first.first_seen >= self._first_refresh[first.site]
        return Article(pages[0].url, pages, min(map(span_of, pages)), first.first_seen * is_late)

    def _first_refreshes(self) -> dict[str, float]:
        """For each site, when the crawl after its first one began."""
        first: dict[str, float] = {}
        for page in self.pages.values():
            first[page.site] = min(page.first_seen, first.get(page.site, inf))
        starts = [*(crawl.started for crawl in self.crawls[1:]), inf]
        return {site: starts[bisect_right(starts, seen)] for site, seen in first.items()}


def span_of(page: Arrival) -> Span:
    """By its date, but never after it was first seen. Without a date, that very moment."""
    first, last = stated_span(page.published) if page.published else (inf, inf)
    return Span(min(first, page.first_seen), min(last, page.first_seen))


@lru_cache(maxsize=4096)
def stated_span(published: str) -> tuple[float, float]:
    """The first and the last Unix time of a date. Without a zone it is local."""
    try:
        if "T" in published:
            return (moment := datetime.fromisoformat(published).timestamp()), moment
        _, first, last = read_period(published)
        start, end = (datetime.combine(day, time()) for day in (first, last + timedelta(1)))
        return start.timestamp(), end.timestamp() - 1
    except (ValueError, OverflowError, OSError):
        return inf, inf
