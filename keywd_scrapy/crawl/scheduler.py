"""Scrapy's scheduler for the keywd spider: it hands out requests in the order of the walk."""

from collections import deque
from typing import Any, Self, cast

from scrapy import Request, Spider, signals
from scrapy.core.scheduler import BaseScheduler
from scrapy.crawler import Crawler
from scrapy.exceptions import CloseSpider
from scrapy.extensions import closespider
from scrapy.http import HtmlResponse, Response
from scrapy.responsetypes import responsetypes

from keywd_scrapy.crawl import answers
from keywd_scrapy.crawl.checks import LinkCheck
from keywd_scrapy.crawl.frontier import Task
from keywd_scrapy.crawl.job import Job
from keywd_scrapy.crawl.redirects import CHAIN, HOPS, RedirectChain
from keywd_scrapy.read.urls import normalise

REPLAY = "cached"
"""The flag of a response that comes from the store, as of one from Scrapy's HTTP cache."""


class CloseOnNewItems(closespider.CloseSpider):
    """A stored page that is only replayed does not count for `CLOSESPIDER_ITEMCOUNT`."""

    def item_scraped(self, item: Any, spider: Spider, response: Response | None = None) -> None:
        """Count an item."""
        if not (response and response.meta.get(REPLAY)):
            super().item_scraped(item, spider)


class Scheduler(BaseScheduler):
    """A link's request waits for its turn in the walk. Retries and others' requests go at once."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._spider = cast(Any, crawler.spider)
        self._job: Job = self._spider.job
        self._links: dict[str, Request] = {}
        self._at_once: deque[Request] = deque()
        self._underway: dict[Task, Request] = {}
        self._has_seeds = False
        crawler.signals.connect(self._close_on_fault, signals.spider_idle)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        """The scheduler for one crawl."""
        return cls(crawler)

    def enqueue_request(self, request: Request) -> bool:
        """Take a request. False if its URL is known, or is out of scope."""
        chain: RedirectChain | None = request.meta.get(CHAIN)
        is_others = request.callback not in (None, self._spider.parse)
        if chain and chain.task in self._underway and not is_others:
            self._underway[chain.task] = request
        elif not is_others:
            return self._enqueue_link(request)
        self._at_once.append(request)
        return True

    def next_request(self) -> Request | None:
        """The next request whose site has room. Stored pages are replayed on the way."""
        with self._job.stopping_on_faults():
            self._release_finished()
            if self._at_once:
                return self._at_once.popleft()
            while self._has_seeds and not self._job.fault and (task := self._job.stage.take()):
                if not self._job.stage.has_answer(task):
                    return self._request_for(task)
                self._replay(task)
        return None

    def has_pending_requests(self) -> bool:
        """Scrapy asks this only once all seeds are in, and nothing is under way."""
        self._has_seeds = True
        with self._job.stopping_on_faults():
            if not self._job.fault and (self._at_once or self._job.goes_on()):
                self._wake()
                return True
        return False

    def _enqueue_link(self, request: Request) -> bool:
        frontier, url = self._job.walk.frontier, normalise(request.url)
        if not url or not self._job.walk.scope.covers(url):
            return False
        is_new = url not in frontier.depths
        if is_new:
            self._links[url] = request
            self._crawler.stats.inc_value("scheduler/enqueued")
        # A user's middleware may have built the request anew, or made it up. Then it is no seed.
        depth = request.meta.get("depth", self._job.walk.yielded.get(url, 1))
        frontier.offer(Task(depth, url, request.meta.get(HOPS, 0)))
        return is_new

    def _request_for(self, task: Task) -> Request:
        request = self._links.pop(task.url, None) or Request(task.url)
        request.meta.update({CHAIN: RedirectChain(task, task.url), "depth": task.depth})
        if isinstance(stage := self._job.stage, LinkCheck):
            request.meta[answers.LINKED_FROM] = stage.sources[task.url]
            request.meta["dont_retry"] = not self._job.walk.scope.covers(task.url)
        else:
            request.headers.update(answers.validators(self._job.state.get(task.url)))
            self._widen(request, task)
        request.errback = request.errback or self._spider.download_failed
        stats = self._crawler.stats
        stats.inc_value("scheduler/dequeued")
        stats.inc_value(f"request_depth_count/{task.depth}")
        stats.max_value("request_depth_max", task.depth)
        self._underway[task] = request
        return request

    def _widen(self, request: Request, task: Task) -> None:
        """A listing may stand on another site, and it or a PDF file may be larger than a page."""
        plan = self._job.plan
        if task.depth == 0 or plan.config.pdf:
            request.meta.setdefault("download_maxsize", plan.max_size[1])
        if source := self._job.walk.scope.guests.get(task.url):
            request.meta[answers.LINKED_FROM] = source

    def _replay(self, task: Task) -> None:
        """Hand a stored page to the spider. The downloader and its limits never see it."""
        request = Request(
            task.url, meta={CHAIN: RedirectChain(task, task.url), "depth": task.depth, REPLAY: True}
        )
        content = self._job.walk.reached[task.url].content
        response: Response = HtmlResponse(task.url, request=request, flags=[REPLAY])
        if page := content and self._job.state.store.pages.as_received(content):
            kind = responsetypes.from_content_type(page.content_type or "text/html")
            headers = {"Content-Type": page.content_type}
            response = kind(
                task.url, headers=headers, body=page.body, request=request, flags=[REPLAY]
            )

        def release(_: object) -> None:
            with self._job.stopping_on_faults():
                self._job.release(task)
            self._wake()

        self._crawler.stats.inc_value("keywd/replayed")
        self._crawler.engine.scraper.enqueue_scrape(response, request).addBoth(release)

    def _release_finished(self) -> None:
        """No signal tells that a request is through, if a middleware has swallowed its item."""
        for task, request in list(self._underway.items()):
            if request not in self._engine_slot().inprogress and request not in self._at_once:
                del self._underway[task]
                self._job.release(task)

    def _wake(self) -> None:
        """Have the engine ask for the next request now, and not at its next heartbeat."""
        if slot := self._engine_slot():
            slot.nextcall.schedule()

    def _engine_slot(self) -> Any:
        return cast(Any, self._crawler.engine)._slot

    def _close_on_fault(self) -> None:
        if self._job.fault:
            raise CloseSpider("failed")
