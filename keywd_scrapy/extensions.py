"""The progress bar, and the report that closes a crawl."""

import signal
from contextlib import closing
from typing import NoReturn, Self, cast

from scrapy import signals
from scrapy.crawler import Crawler
from tqdm import tqdm

from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.report.site import write_report
from keywd_scrapy.spiders.ending import conclude, seed_failure, summary
from keywd_scrapy.spiders.job import Job
from keywd_scrapy.spiders.keywd import KeywdSpider
from keywd_scrapy.terminal import say


class _Extension:
    def __init__(self, crawler: Crawler) -> None:
        self.job: Job = cast(KeywdSpider, crawler.spider).job

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)


class ProgressBar(_Extension):
    """Shows on a terminal how many URLs are done, of those known so far."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._bar = tqdm(unit=" pages", leave=False, disable=None, dynamic_ncols=True, miniters=0)
        crawler.signals.connect(self._update, signals.request_scheduled)
        crawler.signals.connect(self._close, signals.spider_closed)

    def _update(self) -> None:
        self._bar.total = self.job.answers + self.job.waiting
        self._bar.update(self.job.answers - self._bar.n)

    def _close(self) -> None:
        self._bar.close()


class ClosingReport(_Extension):
    """Settles the corpus, runs the extractors, writes the report and sums the run up."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._stats = crawler.stats
        self._language = crawler.settings["KEYWD_REPORT_LANGUAGE"]
        # Not `spider_closed`: the feeds are written on that signal, and must be safe first.
        crawler.signals.connect(self._close, signals.engine_stopped)

    def _close(self) -> None:
        # Scrapy's handlers would wait until the report is done, and a kill loses nothing.
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, signal.SIG_DFL)
        with closing(self.job):
            try:
                if not self.job.fault:
                    self._finish()
            except Exception as error:  # Scrapy would log it and exit with 0
                self.job.fault = error

    def _finish(self) -> None:
        job, walk = self.job, self.job.walk
        complete = not job.goes_on()
        if walk.ledger.is_new or not job.has_read_a_page:
            self._fail(is_empty=walk.ledger.is_new)
        conclude(walk, complete=complete)
        job.writer.finish()
        with Corpus.of(job.writer) as corpus:
            if not any(url in corpus for url in walk.reached):
                walk.ledger.reported()
                self._fail(is_empty=not len(corpus) and walk.ledger.number == 1)
            path = write_report(corpus, job.extractors, self._language)
            walk.ledger.reported()
            for line in summary(walk, corpus, job.answers):
                say(line)
        if not complete and self._stats.get_value("finish_reason") != "shutdown":
            say("Stopped before the end; run the same command again to go on")
        say(f"Report: {path.absolute()}")

    def _fail(self, *, is_empty: bool) -> NoReturn:
        error = seed_failure(self.job.walk)
        if is_empty and not self.job.waiting:
            self.job.walk.ledger.abandon()
        raise error
