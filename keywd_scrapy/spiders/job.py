"""One run of the crawl, from claiming the corpus folder to letting go of it."""

import zlib
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import replace

from scrapy.settings import Settings

from keywd_scrapy.config import MAX_DEPTH
from keywd_scrapy.corpus.options import Options
from keywd_scrapy.corpus.records import Content, Outcome, Visit
from keywd_scrapy.corpus.steps import Entry
from keywd_scrapy.corpus.writer import write_corpus
from keywd_scrapy.extractors.registry import Extractors
from keywd_scrapy.middlewares.headers import own_headers
from keywd_scrapy.rendering import choose_language
from keywd_scrapy.spiders.frontier import Task
from keywd_scrapy.spiders.ledger import LAST_CRAWL, Ledger
from keywd_scrapy.spiders.orphans import Orphans
from keywd_scrapy.spiders.plan import COMMAND_LINE, Plan, source_of
from keywd_scrapy.spiders.seeds import DEMO, DEMO_SITE
from keywd_scrapy.spiders.walk import Walk
from keywd_scrapy.terminal import say
from keywd_scrapy.text.page import Page

# With another value for one of these, a page that was skipped may be had after all.
_TERMS = ("KEYWD_HEADERS", "USER_AGENT", "ROBOTSTXT_OBEY", "DOWNLOAD_MAXSIZE", "REDIRECT_MAX_TIMES")


class Job:
    """The walk, and after a refresh's walk its orphans. Setting it up raises `KeywdError`."""

    def __init__(self, arguments: Mapping[str, object], settings: Settings) -> None:
        plan = Plan.of(arguments, settings)
        options = Options(**plan.config.choices())
        self.extractors = Extractors(settings.getlist("KEYWD_EXTRACTORS"), options.keywords)
        choose_language(settings["KEYWD_REPORT_LANGUAGE"], "en")  # refuses an unknown one
        self.headers = own_headers(settings["KEYWD_HEADERS"])
        with ExitStack() as stack:
            choices = plan.config.choices() if plan.repeats else options._asdict()
            self.writer = stack.enter_context(write_corpus(plan.folder, **choices))
            self.extractors.count = self.writer.options.keywords
            self.plan = plan.continuing(self.writer.library.get(LAST_CRAWL))
            terms = zlib.crc32(ascii([str(settings[name]) for name in _TERMS]).encode())
            ledger = Ledger(self.writer, self.plan, terms)
            self.close = stack.pop_all().close
        width = settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN")
        self.walk = Walk(self.plan, ledger, width, settings.getint("REDIRECT_MAX_TIMES"))
        self._stage: Walk | Orphans = self.walk
        self.answers = 0
        """How many tasks have needed a request."""
        self.fault: BaseException | None = None
        """What has made it impossible to go on."""
        _adjust(settings)
        say(_opening_line(self.plan, settings, ledger.refreshing))

    @property
    def waiting(self) -> int:
        """How many URLs are known to be left."""
        return self._stage.waiting

    @property
    def has_read_a_page(self) -> bool:
        """Whether the seeds have led to any page, now or in an earlier run of this crawl."""
        return any(visit.outcome is Outcome.PAGE for visit in self.walk.reached.values())

    def goes_on(self) -> bool:
        """Whether anything is left to do. Moves on to the orphans when it is their turn."""
        walked = self._stage is self.walk and not self.waiting
        if walked and self.walk.ledger.refreshing and self.has_read_a_page:
            self._stage = Orphans(self.walk)
        return bool(self.waiting)

    def take(self) -> Task | None:
        """The next URL to request, or None until another is `done`."""
        return self._stage.take()

    def wants(self, url: str) -> bool:
        """Whether the page's body is of use, and not only its status."""
        return isinstance(self._stage, Walk) or self._stage.is_linked(url)

    def done(self, task: Task, visit: Visit, content: Content | None, entry: Entry | None) -> None:
        """Commit a task's answer."""
        self.answers += 1
        self._stage.done(task, visit, content, entry)

    def stored_page(self, content: str) -> Page:
        """A page from the library, with its links."""
        library = self.writer.library
        return replace(library.page(content), links=library.links(content))


def _adjust(settings: Settings) -> None:
    # The library is the job's state. Scrapy's own would be lost or damaged by a kill.
    settings.set("JOBDIR", None, "cmdline")
    if source_of("DOWNLOAD_DELAY", settings) != COMMAND_LINE:
        slots = {DEMO_SITE: {"delay": 0}} | settings.getdict("DOWNLOAD_SLOTS")
        settings.set("DOWNLOAD_SLOTS", slots, "cmdline")


def _opening_line(plan: Plan, settings: Settings, refreshing: bool) -> str:
    first = "the demo" if plan.seeds[0] == DEMO else plan.seeds[0]
    others = f" and {len(plan.seeds) - 1} more" if plan.seeds[1:] else ""
    depth = "unlimited" if plan.depth == MAX_DEPTH else plan.depth
    delay, source = settings.getfloat("DOWNLOAD_DELAY"), source_of("DOWNLOAD_DELAY", settings)
    if plan.seeds == (DEMO,) and source != COMMAND_LINE:
        delay, source = 0, "served from this machine"
    return (
        f"{'Refreshing' if refreshing else 'Crawling'} {first}{others}: "
        f"depth {depth} ({plan.depth_source}), delay {delay:g} s ({source})"
    )
