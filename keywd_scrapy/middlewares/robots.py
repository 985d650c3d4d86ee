"""robots.txt as RFC 9309 has it."""

import asyncio
import time

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response
from scrapy.http.request import NO_CALLBACK
from scrapy.robotstxt import RobotParser
from scrapy.utils.misc import load_object

from keywd_scrapy.corpus import reasons
from keywd_scrapy.corpus.visit import Outcome
from keywd_scrapy.crawl import answers
from keywd_scrapy.crawl.answers import LINKED_FROM, NotAsked, Stopping
from keywd_scrapy.crawl.robots import robots_url, rules_for
from keywd_scrapy.spiders.keywd import Component

MAX_AGE = 24 * 3600


class RobotsMiddleware(Component):
    """Unlike Scrapy's, it stays out of a host whose rules cannot be read."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._wants_sitemaps = self.job.plan.reads_sitemaps
        if not crawler.settings.getbool("ROBOTSTXT_OBEY"):
            raise NotConfigured
        self._agent = crawler.settings["ROBOTSTXT_USER_AGENT"] or crawler.settings["USER_AGENT"]
        self._parser: type[RobotParser] = load_object(crawler.settings["ROBOTSTXT_PARSER"])
        self._rules: dict[str, tuple[float, asyncio.Task[RobotParser | str]]] = {}
        self._files: dict[str, Response] = {}

    async def process_request(self, request: Request) -> Response | None:
        """Raises `NotAsked` unless the host's rules allow the request.

        The walk's own request for robots.txt, which it reads for sitemaps, is answered from here.
        """
        if request.meta.get("dont_obey_robotstxt"):
            return None
        url = robots_url(request.url)
        if url not in self._rules or self._rules[url][0] < time.monotonic():
            reading = self._read(url, request.meta.get(LINKED_FROM) and request.url)
            self._rules[url] = time.monotonic() + MAX_AGE, asyncio.create_task(reading)
        rules = await self._rules[url][1]
        if isinstance(rules, str):
            raise NotAsked(Outcome.FAILED, reasons.no_robots(rules))
        if request.url == url:
            return self._files.pop(url, None)
        if not rules.allowed(request.url, self._agent):
            raise NotAsked(Outcome.SKIPPED, reasons.FORBIDDEN)
        return None

    async def _read(self, url: str, linked_from: str | None) -> RobotParser | str:
        """A host's rules, or why they cannot be had. Where there is no file, all is allowed."""
        request = Request(url, NO_CALLBACK, meta={"dont_obey_robotstxt": True})
        request.meta[LINKED_FROM] = linked_from
        try:
            response = await answers.download_with_redirects(self.crawler, request)
        except Stopping:
            raise
        except Exception as error:  # whatever the network or a middleware raises
            return answers.of_error(url, error).reason
        if response.status >= 500 or response.status == 429:
            return reasons.status(response.status)
        body = response.body if response.status < 300 else b""
        if self._wants_sitemaps and not linked_from:
            self._files[url] = Response(url, body=body)
        rules = self._parser.from_crawler(self.crawler, rules_for(self._agent, body))
        await self.crawler.signals.send_catch_log_async(
            signals.robots_parsed, robotparser=rules, request=Request(url)
        )
        return rules
