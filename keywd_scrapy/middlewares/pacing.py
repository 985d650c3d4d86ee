"""Keeps every request to a site, retries and robots.txt too, at that site's pace."""

import asyncio
import logging
import math
from collections import Counter
from time import monotonic

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import DownloadCancelledError
from scrapy.http import Response
from scrapy.robotstxt import RobotParser

from keywd_scrapy.corpus.visit import Outcome
from keywd_scrapy.crawl.answers import NotAsked, Stopping, header
from keywd_scrapy.crawl.pacing import Pace, seconds_to_wait
from keywd_scrapy.read.urls import site_of
from keywd_scrapy.spiders.keywd import Component

_GLANCE = 0.1  # seconds between looks at whether the run is being stopped
_WORTH_A_NOTICE = 5  # seconds

logger = logging.getLogger(__name__)


class PacingMiddleware(Component):
    """It must stand next to the downloader, so that nothing comes between its wait and the wire."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._paces: dict[str, Pace] = {}
        self._under_way: Counter[str] = Counter()
        # An earlier run may have made its last request a moment ago.
        resumed = self.job.state.seeds
        self._began = monotonic() if resumed else -math.inf
        crawler.signals.connect(self._obey_crawl_delay, signals.robots_parsed)

    async def process_request(self, request: Request) -> None:
        """Wait for the site's turn. Raises `NotAsked` if the site is left for a later run."""
        site = request.meta["download_slot"] = site_of(request.url)
        pace = self._pace(site)
        while self.crawler.engine.running and not pace.refusal:
            wait = _GLANCE if pace.delay and self._under_way[site] else pace.due - monotonic()
            if wait <= 0:
                self._under_way[site] += 1
                request.meta.update(paced=True, delay=pace.delay)
                return
            await asyncio.sleep(min(wait, _GLANCE))
        raise NotAsked(Outcome.FAILED, pace.refusal) if pace.refusal else Stopping()

    def process_response(self, request: Request, response: Response) -> Response:
        """Start the site's clock, and obey `Retry-After`."""
        if pace := self._release(request):
            asked = seconds_to_wait(*(header(response.headers, n) for n in ("Retry-After", "Date")))
            # On any other answer, the header speaks of the one page and not of the site.
            is_about_site = response.status == 429 or response.status // 100 in (3, 5)
            pace.answered(monotonic(), response.status, asked if is_about_site else None)
            wait = pace.due - monotonic()
            if wait > max(pace.delay, _WORTH_A_NOTICE) and not pace.refusal:
                logger.info("%s asks for a pause; waiting %.0f s", site_of(request.url), wait)
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        """Start the site's clock."""
        if pace := self._release(request):
            if isinstance(exception, DownloadCancelledError):  # too large, but an answer
                pace.answered(monotonic(), 200, None)
            else:
                pace.unanswered(monotonic())

    def _release(self, request: Request) -> Pace | None:
        if not request.meta.pop("paced", False):
            return None
        site = request.meta["download_slot"]
        self._under_way[site] -= 1
        return self._paces[site]

    def _pace(self, site: str) -> Pace:
        if site not in self._paces:
            settings = self.crawler.settings
            slot = settings.getdict("DOWNLOAD_SLOTS").get(site, {})
            delay = slot.get("delay", settings.getfloat("DOWNLOAD_DELAY"))
            self._paces[site] = Pace(delay, self._began)
        return self._paces[site]

    def _obey_crawl_delay(self, robotparser: RobotParser, request: Request) -> None:
        settings, site = self.crawler.settings, site_of(request.url)
        pace = self._pace(site)
        before = pace.delay
        agent = settings["ROBOTSTXT_USER_AGENT"] or settings["USER_AGENT"]
        pace.slow_to(robotparser.crawl_delay(agent) or 0)
        if pace.delay > before:
            logger.info("%s asks for a delay of %g s in its robots.txt", site, pace.delay)
