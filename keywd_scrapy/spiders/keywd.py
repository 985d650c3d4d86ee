"""The spider: it yields each page's links as requests, and the page as an item."""

import time
from collections.abc import AsyncIterator, Iterable, Iterator
from typing import Any, Self

from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured, StopDownload
from scrapy.http import Headers, Response
from scrapy.settings import BaseSettings
from twisted.python.failure import Failure

from keywd_scrapy.corpus import reasons
from keywd_scrapy.corpus.document import iso_time
from keywd_scrapy.corpus.visit import Outcome, Visit
from keywd_scrapy.crawl import answers
from keywd_scrapy.crawl.frontier import Task
from keywd_scrapy.crawl.job import Job
from keywd_scrapy.crawl.overrides import override
from keywd_scrapy.crawl.redirects import CHAIN, HOPS, RedirectChain
from keywd_scrapy.crawl.responses import read_response, stored_page
from keywd_scrapy.crawl.scheduler import REPLAY
from keywd_scrapy.crawl.underway import Underway
from keywd_scrapy.read import readers
from keywd_scrapy.read.page import Link, ListingKind, Page, links_of


class KeywdSpider(Spider):
    """Crawls the seeds' sites into a corpus folder. See docs/configuration.md for its arguments."""

    name = "keywd"

    def __init__(self, job: Job) -> None:
        super().__init__()
        self.job = job
        self._fed: set[str] = set()

    @classmethod
    def update_settings(cls, settings: BaseSettings) -> None:
        """Put keywd's scheduler and components in the place of Scrapy's."""
        override(settings)
        super().update_settings(settings)

    @classmethod
    def from_crawler(cls, crawler: Crawler, *_: Any, **arguments: Any) -> Self:
        """Raises `KeywdError` before any request, if the configuration or the folder is wrong."""
        spider = super().from_crawler(crawler, Job(arguments, crawler))
        crawler.signals.connect(spider._stop_unwanted_body, signals.headers_received)
        crawler.signals.connect(spider._processing_failed, signals.item_error)
        crawler.signals.connect(spider._processing_failed, signals.spider_error)
        return spider

    async def start(self) -> AsyncIterator[Any]:
        """A request for each seed that the store has no answer for."""
        for task in self.job.walk.seeds_to_request():
            yield _request(task)

    def parse(self, response: Response, **_: Any) -> Iterator[Request | Page]:
        """Yield the links that need a request, and the page. Any other answer is stored here."""
        if CHAIN not in response.meta:
            yield from _preview(response)
            return
        chain: RedirectChain = response.meta[CHAIN]
        task, job = chain.task, self.job
        if job.checks_links:
            job.commit(task, answers.of_status(task.url, response))
        elif not job.stage.has_answer(task) or REPLAY not in response.flags:
            result = chain.answer(response, job.walk)
            if isinstance(result, RedirectChain):
                yield self._detour(result, response)
                return
            visit, page = read_response(job, task, result, response)
            if page and page.media_type not in list(ListingKind):
                links = links_of(page.links) if visit.url == task.url else ()
                yield from self._requests(task, links)
                yield self._item(task, visit, page)
                return
            job.commit(task, visit, page)
        if not job.fault:
            yield from self._requests(task)
            yield from self._stored_item(task)

    def download_failed(self, failure: Failure) -> None:
        """Store why a request has brought no response."""
        chain: RedirectChain = failure.request.meta[CHAIN]  # type: ignore[attr-defined]
        if failure.value and not isinstance(failure.value, answers.Stopping):
            self.job.commit(chain.task, chain.failure(failure.value, self.job.walk))

    def _requests(self, task: Task, links: Iterable[Link] | None = None) -> Iterator[Request]:
        """The stages after the walk follow no links."""
        if self.job.stage is self.job.walk:
            yield from map(_request, self.job.walk.links_to_request(task, links))

    def _stored_item(self, task: Task) -> Iterator[Page]:
        """A page that this run had no need to download, without which `-O` would lose it."""
        visit = self.job.walk.reached.get(task.url)
        if self.job.plan.feeds_all and visit and visit.content and visit.url not in self._fed:
            page = stored_page(self.job.state.store, visit.content)
            if page.media_type not in list(ListingKind):
                yield self._item(task, visit, page)

    def _item(self, task: Task, visit: Visit, page: Page) -> Page:
        visit = visit._replace(fetched=visit.fetched or time.time())
        page.depth, page.fetched = task.depth, iso_time(visit.fetched)
        self.job.pages[task.url] = Underway(task, visit, page)
        self._fed.add(visit.url)
        return page

    def _detour(self, chain: RedirectChain, response: Response) -> Request:
        return Request(
            answers.location(response) or chain.url,
            headers=answers.validators(self.job.state.get(chain.url)),
            meta={CHAIN: chain, "depth": chain.task.depth},
            errback=self.download_failed,
            dont_filter=True,
        )

    def _stop_unwanted_body(self, headers: Headers, request: Request) -> None:
        chain: RedirectChain | None = request.meta.get(CHAIN)
        if chain and (self.job.checks_links or chain.refusal(headers, self.job.walk)):
            raise StopDownload(fail=False)

    def _processing_failed(self, response: Response | None) -> None:
        """The crawl goes on with the other pages. The logged error fails it at its end."""
        if response and (chain := response.meta.get(CHAIN)):
            failed = Visit(chain.task.url, Outcome.FAILED, reasons.PROCESSING_ERROR)
            self.job.commit(chain.task, failed)


def job_of(crawler: Crawler) -> Job:
    """The keywd spider's job. For another spider it raises `NotConfigured`, to stand aside."""
    if not isinstance(crawler.spider, KeywdSpider):
        raise NotConfigured
    return crawler.spider.job


class Component:
    """An extension or middleware for the keywd spider. It stands aside for any other."""

    def __init__(self, crawler: Crawler) -> None:
        self.job, self.crawler = job_of(crawler), crawler

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        """Raises `NotConfigured` if the crawl has no use for it."""
        return cls(crawler)


def _preview(response: Response) -> Iterator[Request | Page]:
    """What a response outside the walk holds, as `scrapy parse` asks. Nothing is stored."""
    content_type = answers.header(response.headers, "Content-Type")
    page = readers.read(Page.received(response.url, response.body, content_type))
    yield from (Request(link.url) for link in links_of(page.links) if link.follow)
    yield page


def _request(task: Task) -> Request:
    return Request(task.url, meta={"depth": task.depth, HOPS: task.hops})
