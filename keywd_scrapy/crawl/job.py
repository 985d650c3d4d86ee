"""One run of the crawl, from claiming the corpus folder to letting go of it."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from importlib.util import find_spec

from scrapy.crawler import Crawler
from scrapy.settings import Settings
from scrapy.statscollectors import StatsCollector

from keywd_scrapy.corpus import reasons
from keywd_scrapy.corpus.folder import STORE
from keywd_scrapy.corpus.following import LAST_CRAWL
from keywd_scrapy.corpus.visit import Outcome, Visit
from keywd_scrapy.corpus.writer import write_corpus
from keywd_scrapy.crawl.checks import LinkCheck
from keywd_scrapy.crawl.config import MAX_DEPTH, WHOLE_SITE
from keywd_scrapy.crawl.frontier import Task
from keywd_scrapy.crawl.orphans import Orphans
from keywd_scrapy.crawl.plan import COMMAND_LINE, Plan, source_of
from keywd_scrapy.crawl.retrying import queue_moved, queue_retries
from keywd_scrapy.crawl.seeds import DEMO, DEMO_SITE
from keywd_scrapy.crawl.state import CrawlState
from keywd_scrapy.crawl.underway import Underway
from keywd_scrapy.crawl.walk import Walk
from keywd_scrapy.errors import missing_extra
from keywd_scrapy.extractors.registry import Extractors
from keywd_scrapy.lang.names import usable_models
from keywd_scrapy.read.page import Page
from keywd_scrapy.rendering import choose_language
from keywd_scrapy.terminal import say


class Job:
    """The stages of a run: the walk, a refresh's retries and orphans, and the link check.

    Raises `KeywdError`.
    """

    def __init__(self, arguments: Mapping[str, object], crawler: Crawler) -> None:
        settings, self._crawler = crawler.settings, crawler
        plan = Plan.of(arguments, settings)
        self.extractors = Extractors(settings.getlist("KEYWD_EXTRACTORS"), 0)
        choose_language(settings["KEYWD_REPORT_LANGUAGE"], "en")  # refuses an unknown one
        choices = plan.config.choices()
        if (models := usable_models(settings["KEYWD_NAME_MODELS"])) is not None:
            choices["name_models"] = models
        if not (plan.folder / STORE).exists():
            _check(plan.continuing(None))  # refuses a mistyped folder before it is made
        with ExitStack() as stack:
            self.writer = stack.enter_context(write_corpus(plan.folder, **choices))
            self.extractors.count = self.writer.options.keywords
            self.plan = plan.continuing(self.writer.store.get(LAST_CRAWL))
            _check(self.plan)
            self.state = CrawlState(self.writer, self.plan)
            self.close = stack.pop_all().close
        self.walk = Walk(self.plan, self.state)
        self.stage: Walk | Orphans | LinkCheck = self.walk
        self.pages: dict[str, Underway] = {}
        """The pages between `parse` and the store, by their tasks' URLs."""
        self.answers = 0
        """How many tasks have needed a request."""
        self.fault: BaseException | None = None
        """What has made it impossible to go on."""
        self._after_the_links = [queue_retries, queue_moved] if self.state.refreshing else []
        _adjust(settings)
        say(_opening_line(self.plan, settings, self.state.refreshing))

    @property
    def stats(self) -> StatsCollector:
        """Scrapy's, in which keywd's names begin with `keywd/`."""
        return self._crawler.stats

    @property
    def has_read_a_page(self) -> bool:
        """Whether the seeds have led to any page, now or in an earlier run of this crawl."""
        return any(self.walk.pages_read)

    @property
    def checks_links(self) -> bool:
        """Whether the run has come to its link check."""
        return isinstance(self.stage, LinkCheck)

    def goes_on(self) -> bool:
        """Whether anything is left to do. Moves on to the next stage when it is its turn."""
        if self.stage.waiting or not self.has_read_a_page:
            return bool(self.stage.waiting)
        while self._after_the_links and not self.walk.waiting:
            self._after_the_links.pop(0)(self.walk)
        if self.state.refreshing and self.stage is self.walk and not self.walk.waiting:
            self.stage = Orphans(self.walk)
        if self.plan.config.check_links and not (self.stage.waiting or self.checks_links):
            self.stage = LinkCheck(self.walk)
        return bool(self.stage.waiting)

    def wants(self, url: str) -> bool:
        """Whether the page's body is of use, and not only its status."""
        return (
            self.stage.is_linked(url) if isinstance(self.stage, Orphans) else not self.checks_links
        )

    def commit(self, task: Task, visit: Visit, page: Page | None = None) -> None:
        """Store a task's answer, unless it has one. From here on, no stop loses it."""
        if self.stage.has_answer(task) or self.fault:
            return
        with self.stopping_on_faults():
            self.stage.commit(task, visit, page)
        self.answers += 1
        self.stats.inc_value(f"keywd/outcome/{visit.outcome}")
        if visit.reason:
            self.stats.inc_value(f"keywd/reason/{visit.reason}")

    def release(self, task: Task) -> None:
        """Note that Scrapy is through with a task.

        A page that a pipeline or middleware has kept from the index is stored for its links alone.
        """
        dropped = self.pages.pop(task.url, None)
        links = Page(task.url, links=dropped.links) if dropped else None
        self.commit(task, Visit(task.url, Outcome.SKIPPED, reasons.DROPPED), links)
        self.stage.release(task)

    @contextmanager
    def stopping_on_faults(self) -> Iterator[None]:
        """A full disk or a damaged store ends the run; Scrapy would log it and go on."""
        try:
            yield
        except Exception as error:
            self.fault = self.fault or error


def _check(plan: Plan) -> None:
    plan.headers.check(plan.seeds)
    if plan.config.render and not find_spec("scrapy_playwright"):
        raise missing_extra("--render", "browser")


def _adjust(settings: Settings) -> None:
    # The store is the job's state. Scrapy's own would be lost or damaged by a kill.
    settings.set("JOBDIR", None, "cmdline")
    if source_of("DOWNLOAD_DELAY", settings) != COMMAND_LINE:
        slots = {DEMO_SITE: {"delay": 0}} | settings.getdict("DOWNLOAD_SLOTS")
        settings.set("DOWNLOAD_SLOTS", slots, "cmdline")


def _opening_line(plan: Plan, settings: Settings, refreshing: bool) -> str:
    first = "the demo" if plan.seeds[0] == DEMO else plan.seeds[0]
    others = f" and {len(plan.seeds) - 1} more" if plan.seeds[1:] else ""
    reach = f"depth {'unlimited' if plan.depth == MAX_DEPTH else plan.depth}"
    if plan.named_depth == WHOLE_SITE:
        reach = "by feeds" if plan.config.follow else f"up to {plan.max_pages:,} pages of a site"
    delay, source = settings.getfloat("DOWNLOAD_DELAY"), source_of("DOWNLOAD_DELAY", settings)
    if plan.seeds == (DEMO,) and source != COMMAND_LINE:
        delay, source = 0, "served from this machine"
    return (
        f"{'Refreshing' if refreshing else 'Crawling'} {first}{others}: "
        f"{reach} ({plan.depth_source}), delay {delay:g} s ({source})"
    )
