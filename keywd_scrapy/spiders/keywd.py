"""The spider: it turns the walk's tasks into requests, and responses into visits and items."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager
from typing import Any, Self

from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import CloseSpider, StopDownload
from scrapy.http import Headers, Response
from twisted.python.failure import Failure

from keywd_scrapy.corpus.records import Outcome, Visit
from keywd_scrapy.items import PageItem, Work
from keywd_scrapy.spiders import answers, reasons
from keywd_scrapy.spiders.frontier import Task
from keywd_scrapy.spiders.job import Job
from keywd_scrapy.spiders.redirects import Errand
from keywd_scrapy.spiders.stock import ADJUSTMENTS
from keywd_scrapy.terminal import say
from keywd_scrapy.text.markup import decode
from keywd_scrapy.text.page import Page


class KeywdSpider(Spider):
    """Crawls the seeds' sites into a corpus folder. See docs/configuration.md for its arguments."""

    name = "keywd"
    custom_settings = ADJUSTMENTS

    def __init__(self, job: Job) -> None:
        super().__init__()
        self.job = job
        self._answered = asyncio.Event()
        self._fed: set[str] = set()

    @classmethod
    def from_crawler(cls, crawler: Crawler, *_: Any, **arguments: Any) -> Self:
        """Raises `KeywdError` before any request, if the configuration or the folder is wrong."""
        spider = super().from_crawler(crawler, Job(arguments, crawler.settings))
        crawler.signals.connect(spider._refuse_other_types, signals.headers_received)
        crawler.signals.connect(spider._item_left, signals.item_scraped)
        crawler.signals.connect(spider._item_left, signals.item_dropped)
        crawler.signals.connect(spider._item_failed, signals.item_error)
        crawler.signals.connect(spider._callback_failed, signals.spider_error)
        return spider

    async def start(self) -> AsyncIterator[Any]:
        """Request each URL when the job has it due, for as long as the crawl lasts."""
        with self._stopping_on_faults():
            while not self.job.fault and self.job.goes_on():
                self._answered.clear()
                if task := self.job.take():
                    yield self._request(Errand(task, task.url), task.url)
                elif self.job.waiting:
                    await self._wait()
            if any(feed.get("overwrite") for feed in self.settings.getdict("FEEDS").values()):
                for item in self._stored_items():
                    yield item
        if self.job.fault:
            raise CloseSpider("failed")

    def parse(self, response: Response, **kwargs: Any) -> Request | PageItem | None:
        """A page goes on to the pipelines. Any other answer is recorded here."""
        errand: Errand = kwargs["errand"]
        result = errand.answer(response, self.job.walk)
        if isinstance(result, Errand):
            return self._request(result, answers.location(response) or result.url)
        work = Work(errand.task, result)
        if result.outcome is Outcome.PAGE and response.status != 304 and self.job.wants(result.url):
            work.html = decode(response.body, answers.header(response.headers, "Content-Type"))
            work.robots_tag = b"\n".join(response.headers.getlist("X-Robots-Tag")).decode("latin-1")
            self._fed.add(result.url)
            return PageItem(result.url, errand.task.depth, work)
        self.commit(work)
        return None

    def commit(self, work: Work) -> None:
        """Store what has come of a task, unless that is done, and let the crawl go on."""
        if task := work.task:
            visit, content = work.packed()
            work.task = None
            with self._stopping_on_faults():
                self.job.done(task, visit, content, work.entry)
            self._answered.set()

    async def _wait(self) -> None:
        try:
            await self._answered.wait()
        except asyncio.CancelledError:
            if not self.crawler.stats.get_value("finish_reason"):
                say("Stopping and writing the report; press Ctrl-C again to quit at once")
            raise

    def _request(self, errand: Errand, url: str) -> Request:
        stored = self.job.writer.library.visit(errand.url)
        return Request(
            url,
            headers=answers.validators(stored),
            cb_kwargs={"errand": errand},
            errback=self._download_failed,
            dont_filter=True,
        )

    def _stored_items(self) -> Iterator[PageItem]:
        """The pages that this run had no need to download, without which `-O` would lose them."""
        for url, visit in self.job.walk.reached.items():
            if visit.content and url not in self._fed and not self.job.fault:
                page = self.job.stored_page(visit.content)
                yield PageItem(url, visit.depth, Work(None, visit, page=page))

    def _refuse_other_types(self, headers: Headers, request: Request) -> None:
        if "errand" in request.cb_kwargs and not answers.is_html(headers):
            raise StopDownload(fail=False)

    def _download_failed(self, failure: Failure) -> None:
        errand: Errand = failure.request.cb_kwargs["errand"]  # type: ignore[attr-defined]
        if failure.value and not isinstance(failure.value, answers.Stopping):
            self.commit(Work(errand.task, errand.failure(failure.value, self.job.walk)))

    def _item_left(self, item: object) -> None:
        """A page that another pipeline has kept from the index is stored for its links alone."""
        if isinstance(item, PageItem) and (work := item.work).task:
            visit = Visit(item.url, Outcome.SKIPPED, reasons.DROPPED)
            self.commit(Work(work.task, visit, page=work.page and Page("", (), work.page.links)))

    def _item_failed(self, item: PageItem) -> None:
        self._note_error(item.work.task)

    def _callback_failed(self, response: Response) -> None:
        self._note_error(response.cb_kwargs["errand"].task)

    def _note_error(self, task: Task | None) -> None:
        """The crawl goes on with the other pages. The logged error fails it at its end."""
        if task:
            self.commit(Work(task, Visit(task.url, Outcome.FAILED, reasons.PROCESSING_ERROR)))

    @contextmanager
    def _stopping_on_faults(self) -> Iterator[None]:
        """A full disk or a damaged library ends the run; Scrapy would log it and go on."""
        try:
            yield
        except Exception as error:
            self.job.fault = self.job.fault or error
