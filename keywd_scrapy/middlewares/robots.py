"""robots.txt as RFC 9309 has it."""

import asyncio
import time
from typing import Self

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response
from scrapy.http.request import NO_CALLBACK
from scrapy.robotstxt import RobotParser
from scrapy.utils.httpobj import urlparse_cached
from scrapy.utils.misc import load_object

from keywd_scrapy.corpus import reasons
from keywd_scrapy.corpus.visit import Outcome
from keywd_scrapy.crawl import answers
from keywd_scrapy.crawl.answers import NotAsked, Stopping
from keywd_scrapy.crawl.robots import rules_for
from keywd_scrapy.spiders.keywd import job_of

MAX_BYTES = 1_000_000
MAX_REDIRECTS = 5
MAX_AGE = 24 * 3600


class RobotsMiddleware:
    """Unlike Scrapy's, it stays out of a host whose rules cannot be read."""

    def __init__(self, crawler: Crawler) -> None:
        job_of(crawler)
        if not crawler.settings.getbool("ROBOTSTXT_OBEY"):
            raise NotConfigured
        self._crawler = crawler
        self._agent = crawler.settings["ROBOTSTXT_USER_AGENT"] or crawler.settings["USER_AGENT"]
        self._parser: type[RobotParser] = load_object(crawler.settings["ROBOTSTXT_PARSER"])
        self._rules: dict[str, tuple[float, asyncio.Task[RobotParser | str]]] = {}

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        """Raises `NotConfigured` unless `ROBOTSTXT_OBEY` is on, or for another spider."""
        return cls(crawler)

    async def process_request(self, request: Request) -> None:
        """Raises `NotAsked` unless the host's rules allow the request."""
        if request.meta.get("dont_obey_robotstxt"):
            return
        parts = urlparse_cached(request)
        url = f"{parts.scheme}://{parts.netloc}/robots.txt"
        if url not in self._rules or self._rules[url][0] < time.monotonic():
            self._rules[url] = time.monotonic() + MAX_AGE, asyncio.create_task(self._read(url))
        rules = await self._rules[url][1]
        if isinstance(rules, str):
            raise NotAsked(Outcome.FAILED, reasons.no_robots(rules))
        if not rules.allowed(request.url, self._agent):
            raise NotAsked(Outcome.SKIPPED, reasons.FORBIDDEN)

    async def _read(self, url: str) -> RobotParser | str:
        """A host's rules, or why they cannot be had. Where there is no file, all is allowed."""
        try:
            response = await self._download(url)
        except Stopping:
            raise
        except Exception as error:  # whatever the network or a middleware raises
            return answers.of_error(url, error).reason
        if response.status >= 500 or response.status == 429:
            return reasons.status(response.status)
        body = response.body[:MAX_BYTES] if response.status < 300 else b""
        rules = self._parser.from_crawler(self._crawler, rules_for(self._agent, body))
        await self._crawler.signals.send_catch_log_async(
            signals.robots_parsed, robotparser=rules, request=Request(url)
        )
        return rules

    async def _download(self, url: str) -> Response:
        for _ in range(MAX_REDIRECTS + 1):
            request = Request(url, NO_CALLBACK, meta={"dont_obey_robotstxt": True})
            response = await self._crawler.engine.download_async(request)
            if not (answers.is_redirect(response) and (url := answers.location(response) or "")):
                break
        return response
