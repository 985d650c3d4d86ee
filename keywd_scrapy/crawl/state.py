"""Which URLs a crawl has fetched, which stored pages it may reuse, and what it may overwrite."""

import logging
import time
from collections.abc import Container
from typing import Any

from keywd_scrapy.corpus import notices, reasons
from keywd_scrapy.corpus.following import LAST_CRAWL, REFUSED
from keywd_scrapy.corpus.visit import Outcome, Visit
from keywd_scrapy.corpus.writer import CorpusWriter
from keywd_scrapy.crawl.plan import Plan
from keywd_scrapy.crawl.seeds import DEMO_SITE
from keywd_scrapy.errors import UsageError
from keywd_scrapy.read.page import ListingKind, Page
from keywd_scrapy.read.readers import is_pdf
from keywd_scrapy.read.urls import site_of

# Keys in the store's table `meta`.
_SEEDS, _SETTINGS, _KEEP = "seeds", "crawl_terms", "crawl_keeps"
_UNREPORTED, _WITHOUT_EFFECT = "crawl_unreported", "crawl_without_effect"
_NEVER_ASKED = (reasons.EXCLUDED, reasons.PAGE_LIMIT, reasons.FILTERED)
_NO_PAGE_ANY_MORE = (reasons.FORBIDDEN, reasons.NOINDEX, reasons.NOT_HTML, reasons.PDF)

logger = logging.getLogger(__name__)


class CrawlState:
    """Begins or resumes a crawl. Raises `UsageError` if the corpus is of unrelated sites.

    A refresh's visits, and any that would replace a finished crawl's page, are pending until
    `take_effect`.
    """

    def __init__(self, writer: CorpusWriter, plan: Plan) -> None:
        self.writer, self.store = writer, writer.store
        self._plan = plan
        self.forgotten: set[str] = set()
        """The visits that are dropped when the crawl takes effect."""
        self.unlisted: set[str] = set()
        """The URLs of the archive that this run asks for, although nothing leads to them."""
        self.is_new = self._starts_afresh()
        """Whether the crawl has yet to find its first page with a text."""
        self.number, self.refreshing = (1, False) if self.is_new else self._resume()
        latest = self.store.crawls.latest()
        self._extends_finished = bool(not self.is_new and latest and latest.finished)
        if self.store.get(_SETTINGS) != plan.checksum:
            with self.store.transaction():
                self.store.visits.ask_again()
                self.store.pending.ask_again()
                self.store.set(_SETTINGS, plan.checksum)
        if self.store.get(_KEEP) and not plan.keeps:
            self.store.visits.unarchive()
        self.store.set(_KEEP, plan.keeps)

    @property
    def seeds(self) -> list[str]:
        """The seeds of every run that has added to this corpus."""
        return list(self.store.get(_SEEDS, []))

    def get(self, url: str) -> Visit | None:
        """The latest visit at a URL, pending or not."""
        may_be_pending = self.refreshing or self._extends_finished
        return (may_be_pending and self.store.pending.get(url)) or self.store.visits.get(url)

    def live(self) -> list[Visit]:
        """The latest visit at every URL that is neither ingested nor archived."""
        visits = {visit.url: visit for visit in [*self.store.visits.live(), *self.store.pending]}
        return [visit for visit in visits.values() if not visit.archived]

    def is_archivable(self, url: str) -> bool:
        """Whether the page at a URL stays when nothing leads to it any more."""
        return self._plan.keeps or self.store.entries.is_in_feed(url)

    def shown_page(self, url: str) -> Page | None:
        """The page that the corpus had at a URL before this run's answer, if it was crawled."""
        old = self.store.visits.get(url)
        return self.store.pages.get(old.content) if old and old.crawl and old.content else None

    def reusable(self, url: str, depth: int) -> Visit | None:
        """The stored visit at a URL, if it makes a request needless."""
        visit = self.get(url)
        if not visit or not visit.crawl:
            return None
        if self.refreshing and (visit.crawl < self.number or visit.archived):
            return None
        if visit.outcome in (Outcome.FAILED, Outcome.UNLINKED) or visit.reason in _NEVER_ASKED:
            return None
        if self._plan.config.pdf and _is_unread_pdf(visit):
            return None
        if self.refreshing and depth == 0 and self._is_feed(visit):
            return None  # it may have moved on since the refresh was interrupted
        # A seed that was turned away, or a page that was in an interrupted refresh, gets a new try.
        if visit.outcome in (Outcome.SKIPPED, Outcome.GONE):
            return None if depth == 0 or (self.refreshing and self.had_page(url)) else visit
        return visit

    def had_page(self, url: str) -> bool:
        """Whether a crawl that has taken effect found a page or a redirect at the URL."""
        old = self.store.visits.get(url)
        return bool(old and old.crawl and (old.content or old.target))

    def text_of(self, visit: Visit) -> str | None:
        """What a page's exact copies share with it. None if there is no text to index."""
        text = self.store.pages.own_text(visit.content) if visit.content else None
        return visit.url if text and self.writer.options.dedupe == "none" else text

    def put(self, visit: Visit, page: Page | None = None) -> Visit:
        """Commit what a request has brought. Returns it with the content that the URL now has."""
        old, now = self.get(visit.url), time.time()
        visit = visit._replace(crawl=self.number, fetched=(page and visit.fetched) or now)
        if page and (instead := self._as_dead_end(visit, page, old)):
            visit, page = instead, None
        with self.store.transaction():
            if not page:
                return self._put_without_page(visit, old)
            if self.is_new and page.is_indexable:
                self._take_over()
            content = self.store.pages.put(page)
            self.store.versions.see(visit.url, content, now)
            visit = visit._replace(content=content)
            if old and old.crawl and old.content == content:
                visit = visit._replace(fetched=old.fetched)
            elif reason := self._judge(visit, page):
                return self.hold_back(visit, reason)
            self.store.versions.judge(visit.url, content, "")
            self._write(visit)
        return visit

    def hold_back(self, visit: Visit, reason: str) -> Visit:
        """Have an answer that is not the page itself count as a failure. Its text is a version."""
        if visit.content:
            self.store.versions.judge(visit.url, visit.content, reason)
        outcome = Outcome.SKIPPED if reason == reasons.WALL else Outcome.FAILED
        failed = Visit(visit.url, outcome, reason, visit.status, depth=visit.depth)
        old = self.store.visits.get(visit.url)
        # Outside a refresh, the answer may be in effect already.
        is_own = old and (old.content, old.target) == (visit.content, visit.target)
        self.store.pending.remove([visit.url])
        failed = failed._replace(crawl=self.number, fetched=time.time())
        return self._put_without_page(failed, None if is_own else old)

    def pass_over(self, url: str, depth: int, reason: str) -> None:
        """Note why a URL is not asked for, unless an earlier run did ask."""
        old = self.get(url)
        if not old or (old.reason in _NEVER_ASKED and (old.reason, old.depth) != (reason, depth)):
            self.put(Visit(url, Outcome.SKIPPED, reason, depth=depth))

    def amend(self, visit: Visit, **fields: Any) -> None:
        """Correct a crawled visit."""
        if visit.crawl and (amended := visit._replace(**fields)) != visit:
            self._write(amended)

    def archive(self, visit: Visit) -> None:
        """Have a visit stay, without its URL being asked for."""
        standing = {"outcome": Outcome.PAGE, "reason": ""} if visit.content else {}
        self.amend(visit, archived=True, **standing)

    def note_seeds(self, feeds_only: bool = False) -> None:
        """Remember this run's seeds and limits, once they have proved to lead somewhere."""
        self.store.set(LAST_CRAWL, self._plan.remembered() | {"feeds_only": feeds_only})
        self.store.set(_SEEDS, sorted({*self.seeds, *self._plan.seeds}))

    def take_effect(self, but: Container[str] = ()) -> None:
        """End the crawl, and make its pending visits the corpus's, but for those on some sites.

        Until `reported`, a repeated `--refresh` still means this one. So it does if all its visits
        were left out.
        """
        store, pending = self.store, list(self.store.pending)
        accepted = [visit for visit in pending if site_of(visit.url) not in but]
        with store.transaction():
            if self.refreshing:
                store.set(_UNREPORTED, True)
                store.set(_WITHOUT_EFFECT, not accepted)
            sources = (v for v in pending if v.depth == 0 and site_of(v.url) in but)
            store.set(REFUSED, {visit.url: visit.reason for visit in sources if visit.reason})
            for visit in accepted:
                store.visits.put(visit)
            store.visits.remove(url for url in self.forgotten if site_of(url) not in but)
            store.pending.remove(visit.url for visit in pending)
            store.crawls.finish()

    def reported(self) -> None:
        """Note that the user has been shown the result."""
        self.store.set(_UNREPORTED, False)

    def abandon(self) -> None:
        """Forget a first crawl that gave no document, so that it binds the folder to no site."""
        with self.store.transaction():
            own = [visit.url for visit in self.live() if site_of(visit.url) != DEMO_SITE]
            self.store.visits.remove(own)
            self.store.pending.remove(own)
            if not self._holds_only_demo():
                self.store.set(_SEEDS, [])
                self.store.set(LAST_CRAWL, None)

    def _is_feed(self, visit: Visit) -> bool:
        return self.store.pages.listing(visit.content or "") is ListingKind.FEED

    def _write(self, visit: Visit) -> None:
        is_pending = self.refreshing or (self._extends_finished and self.had_page(visit.url))
        (self.store.pending if is_pending else self.store.visits).put(visit)

    def _judge(self, visit: Visit, page: Page) -> str:
        """Why a page that has changed is not the page itself. Else empty."""
        if self._plan.accept_losses or visit.outcome is not Outcome.PAGE:
            return ""
        shown = self.shown_page(visit.url)
        return notices.judge(shown, page) if shown else ""

    def _put_without_page(self, visit: Visit, old: Visit | None) -> Visit:
        if old and old.content and not old.crawl:
            return visit  # an ingested page gives way to nothing but a crawled one
        is_confirmed = visit.outcome is Outcome.PAGE
        if (
            old
            and old.content
            and old.url in self.unlisted
            and not (is_confirmed or visit.has_moved)
        ):
            return visit  # and an archived one to nothing but a page or a move
        if old and old.crawl and _says_nothing_new(visit):
            visit = _continued(self.store.visits.get(visit.url) or old, visit)
            visit = visit._replace(fetched=old.fetched) if visit.content else visit
        if is_confirmed and visit.content:
            self.store.versions.see(visit.url, visit.content, time.time())
        self._write(visit)
        return visit

    def _as_dead_end(self, visit: Visit, page: Page, old: Visit | None) -> Visit | None:
        """What a page with neither text nor links amounts to. It is often just an outage."""
        leads_on = not all(link.get("nofollow") for link in page.links)
        if page.is_indexable or leads_on or page.media_type in list(ListingKind):
            return None
        was_page = old and old.crawl and old.content and self.store.pages.own_text(old.content)
        if visit.outcome is not Outcome.PAGE or not (was_page or visit.depth == 0):
            return None
        if page.noindex:
            return visit._replace(outcome=Outcome.SKIPPED, reason=reasons.NOINDEX)
        return visit._replace(outcome=Outcome.FAILED, reason=reasons.EMPTY)

    def _starts_afresh(self) -> bool:
        """Whether the corpus holds no crawl yet, or only a demo that is to be replaced."""
        if ingested := self.store.visits.count_pages(crawled=False):
            logger.info("The corpus also holds %s ingested pages; they stay", f"{ingested:,}")
        sites = set(map(site_of, self._plan.seeds))
        if not self.seeds or (self._holds_only_demo() and DEMO_SITE not in sites):
            return True
        if sites & set(map(site_of, self.seeds)):
            return False
        read = {site_of(visit.url) for visit in self.store.visits if visit.content and visit.crawl}
        if not sites & read:
            raise UsageError(
                f"{self._plan.folder} holds a crawl of {', '.join(sorted(read)[:3])}; choose "
                "another corpus folder, or give --add to have both in one"
            )
        return False

    def _holds_only_demo(self) -> bool:
        return set(map(site_of, self.seeds)) == {DEMO_SITE}

    def _resume(self) -> tuple[int, bool]:
        """The number of the crawl that this run belongs to, and whether it is an open refresh."""
        store, crawl = self.store, self.store.crawls.latest()
        assert crawl  # It is begun together with the first seeds.
        if not crawl.finished:
            return crawl.number, crawl.number > 1
        if store.get(_WITHOUT_EFFECT):
            number = crawl.number
        elif self._plan.refresh and not store.get(_UNREPORTED):
            number = crawl.number + 1
        else:
            return crawl.number, False
        store.crawls.begin(number)
        return number, True

    def _take_over(self) -> None:
        """The first page with a text begins the crawl, and only now does the demo make way."""
        if self._holds_only_demo():
            logger.info("Replacing the demo's corpus")
            demo = [v.url for v in self.store.visits if v.crawl and site_of(v.url) == DEMO_SITE]
            for table in (self.store.visits, self.store.versions, self.store.retries):
                table.remove(demo)
        self.store.crawls.begin(1)
        for key, value in {_SEEDS: [], _UNREPORTED: False, _WITHOUT_EFFECT: False}.items():
            self.store.set(key, value)
        self.note_seeds()
        self.is_new = False


def _is_unread_pdf(visit: Visit) -> bool:
    """Format 1 has no reason of its own for PDF files, so there only the name tells."""
    is_named_so = visit.reason == reasons.NOT_HTML and not visit.status and is_pdf("", visit.url)
    return is_named_so or visit.reason == reasons.PDF


def _says_nothing_new(visit: Visit) -> bool:
    """Whether an answer without a page leaves standing what was at the URL before."""
    ends_it = visit.outcome in (Outcome.GONE, Outcome.UNLINKED, Outcome.REDIRECT)
    return not (ends_it or visit.reason in _NO_PAGE_ANY_MORE)


def _continued(old: Visit, visit: Visit) -> Visit:
    """A redirect that has merely failed keeps its target, lest the pages there seem unlinked."""
    if visit.outcome is Outcome.FAILED:
        visit = visit._replace(target=old.target)
    return visit._replace(content=old.content, etag=old.etag, last_modified=old.last_modified)
