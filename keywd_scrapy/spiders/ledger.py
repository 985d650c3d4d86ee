"""A crawl's dealings with the library: what it can take from there, and what it may overwrite."""

import logging
import time
from collections.abc import Iterator
from typing import Any

from keywd_scrapy.corpus import crawls
from keywd_scrapy.corpus.records import Content, Outcome, Visit, unpack_links, unpack_page
from keywd_scrapy.corpus.steps import Entry
from keywd_scrapy.corpus.writer import CorpusWriter
from keywd_scrapy.errors import UsageError
from keywd_scrapy.spiders import reasons
from keywd_scrapy.spiders.plan import Plan
from keywd_scrapy.spiders.seeds import DEMO_SITE
from keywd_scrapy.text.page import Page
from keywd_scrapy.text.urls import site_of

LAST_CRAWL = "last_crawl"
"""The key in `meta` of the seeds and limits of the latest run that read a page."""
_SEEDS, _TERMS, _UNREPORTED = "seeds", "crawl_terms", "crawl_unreported"
_NEVER_ASKED = (reasons.EXCLUDED, reasons.PAGE_LIMIT)

logger = logging.getLogger(__name__)


class Ledger:
    """Begins or resumes a crawl. Raises `UsageError` if the corpus is of unrelated sites.

    `terms` stands for the settings that decide whether a page is skipped.
    """

    def __init__(self, writer: CorpusWriter, plan: Plan, terms: int) -> None:
        self.library = writer.library
        self._writer, self._plan = writer, plan
        self._held: dict[str, Visit] = {}
        self.is_new = self._starts_afresh()
        """Whether the crawl has yet to find its first page with a text."""
        self.number, self.refreshing = (1, False) if self.is_new else self._resume()
        if self.library.get(_TERMS) != terms:
            crawls.retry_skipped(self.library)
            self.library.set(_TERMS, terms)

    @property
    def seeds(self) -> list[str]:
        """The seeds of every run that has added to this corpus."""
        return list(self.library.get(_SEEDS, []))

    def crawled(self) -> Iterator[Visit]:
        """Every visit that was not ingested."""
        return (visit for visit in self.library.visits() if visit.crawl)

    def standing(self, url: str, depth: int) -> Visit | None:
        """The stored visit at a URL, if it makes a request needless."""
        visit = self.library.visit(url)
        if not visit or not visit.crawl or (self.refreshing and visit.crawl < self.number):
            return None
        if visit.outcome in (Outcome.FAILED, Outcome.UNLINKED) or visit.reason in _NEVER_ASKED:
            return None
        # A run that failed because a seed or the whole site turned it away starts over.
        turned_away = visit.outcome in (Outcome.SKIPPED, Outcome.GONE)
        return (
            None if turned_away and (depth == 0 or (self.refreshing and visit.content)) else visit
        )

    def is_refreshing(self, url: str) -> bool:
        """Whether an earlier crawl has found a page or a redirect at the URL."""
        old = self.library.visit(url)
        return bool(self.number > 1 and old and (old.content or old.target))

    def store(
        self, visit: Visit, content: Content | None = None, entry: Entry | None = None
    ) -> Visit:
        """Commit what a request has brought. Returns it with the content that the URL now has."""
        old = self.library.visit(visit.url)
        visit = visit._replace(crawl=self.number, fetched=time.time())
        self._held.pop(visit.url, None)
        if content and (instead := self._as_dead_end(visit, content, old)):
            visit, content, entry = instead, None, None
        if old and not content:
            if old.content and not old.crawl:
                return visit  # an ingested page gives way to nothing but a crawled one
            if old.crawl and _says_nothing_new(visit):
                visit = _continued(old, visit)
            elif old.content and visit.depth == 0:
                self._held[visit.url] = visit  # should the run fail, the corpus stays as it was
                return visit
        with self.library.transaction():
            if self.is_new and content and _has_text(unpack_page(content.page)):
                self._take_over()
            self._writer.add(visit, content, entry)
        return visit

    def pass_over(self, url: str, depth: int, reason: str) -> None:
        """Note why a URL is not asked for, unless an earlier run did ask."""
        old = self.library.visit(url)
        if not old or (old.reason in _NEVER_ASKED and (old.reason, old.depth) != (reason, depth)):
            self.store(Visit(url, Outcome.SKIPPED, reason, depth=depth))

    def amend(self, visit: Visit, **fields: Any) -> None:
        """Correct a crawled visit, without unsettling a corpus in which nothing changes."""
        if visit.crawl and (amended := visit._replace(**fields)) != visit:
            self.library.store(amended)

    def note_seeds(self) -> None:
        """Remember this run's seeds and limits, once they have proved to lead somewhere."""
        self.library.set(LAST_CRAWL, self._plan.remembered())
        self.library.set(_SEEDS, sorted({*self.seeds, *self._plan.seeds}))

    def finish(self) -> None:
        """End the crawl. Until `reported`, a repeated `--refresh` still means this one."""
        for visit in self._held.values():
            self.library.store(visit)
        crawls.finish(self.library)
        if self.refreshing:
            self.library.set(_UNREPORTED, True)

    def reported(self) -> None:
        """Note that the user has been shown the result."""
        self.library.set(_UNREPORTED, False)

    def abandon(self) -> None:
        """Forget a first crawl that gave no document, so that it binds the folder to no site."""
        with self.library.transaction():
            own = [visit.url for visit in self.crawled() if site_of(visit.url) != DEMO_SITE]
            crawls.forget(self.library, own)
            if not self._holds_only_demo():
                self.library.set(_SEEDS, [])
                self.library.set(LAST_CRAWL, None)

    def _as_dead_end(self, visit: Visit, content: Content, old: Visit | None) -> Visit | None:
        """What a page with neither text nor links amounts to. It is often just an outage."""
        was_page = old and old.crawl and old.content and _has_text(self.library.page(old.content))
        if not (was_page or visit.depth == 0):
            return None
        page = unpack_page(content.page)
        if _has_text(page) or any(link.follow for link in unpack_links(content.links)):
            return None
        if page.noindex:
            return visit._replace(outcome=Outcome.SKIPPED, reason=reasons.NOINDEX, content=None)
        return visit._replace(outcome=Outcome.FAILED, reason=reasons.EMPTY, content=None)

    def _starts_afresh(self) -> bool:
        """Whether the corpus holds no crawl yet, or only a demo that is to be replaced."""
        visits = list(self.library.visits())
        if ingested := sum(not visit.crawl and bool(visit.content) for visit in visits):
            logger.info("The corpus also holds %s ingested pages; they stay", f"{ingested:,}")
        read = {site_of(visit.url) for visit in visits if visit.crawl and visit.content}
        known = {*map(site_of, self.seeds), *read}
        sites = set(map(site_of, self._plan.seeds))
        if not self.seeds or (self._holds_only_demo() and DEMO_SITE not in sites):
            return True
        if not sites & known:
            raise UsageError(
                f"{self._plan.folder} holds a crawl of {', '.join(sorted(read)[:3])}; choose "
                "another corpus folder, or name the old seeds with the new to have both in one"
            )
        return False

    def _holds_only_demo(self) -> bool:
        return set(map(site_of, self.seeds)) == {DEMO_SITE}

    def _resume(self) -> tuple[int, bool]:
        crawl = crawls.latest(self.library)
        assert crawl  # It is begun together with the first seeds.
        if self._plan.refresh and crawl.finished and not self.library.get(_UNREPORTED):
            crawl = crawls.begin_refresh(self.library, crawl)
        return crawl.number, crawl.number > 1 and not crawl.finished

    def _take_over(self) -> None:
        """The first page with a text begins the crawl, and only now does the demo make way."""
        if self._holds_only_demo():
            logger.info("Replacing the demo's corpus")
            demo = [visit.url for visit in self.crawled() if site_of(visit.url) == DEMO_SITE]
            crawls.forget(self.library, demo)
        crawls.begin_first(self.library)
        self.library.set(_SEEDS, [])
        self.note_seeds()
        self.is_new = False


def _has_text(page: Page) -> bool:
    return bool(page.blocks) and not page.noindex


def _says_nothing_new(visit: Visit) -> bool:
    """Whether an answer without a page leaves standing what was at the URL before."""
    ends_it = visit.outcome in (Outcome.GONE, Outcome.UNLINKED, Outcome.REDIRECT)
    return not ends_it and visit.reason not in (
        reasons.FORBIDDEN,
        reasons.NOINDEX,
        reasons.NOT_HTML,
    )


def _continued(old: Visit, visit: Visit) -> Visit:
    """A redirect that has merely failed keeps its target, lest the pages there seem unlinked."""
    if visit.outcome is Outcome.FAILED:
        visit = visit._replace(target=old.target)
    return visit._replace(content=old.content, etag=old.etag, last_modified=old.last_modified)
