"""The progress bar, and the report that closes a crawl."""

import signal
from contextlib import closing
from typing import NoReturn

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.utils.asyncio import create_looping_call
from tqdm import tqdm

from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.crawl.ending import conclude, loss_failure, record_walk, seed_failure, summary
from keywd_scrapy.crawl.losses import has_document
from keywd_scrapy.errors import KeywdError
from keywd_scrapy.report.site import refresh_report, write_report
from keywd_scrapy.spiders.keywd import Component
from keywd_scrapy.terminal import say

_PROGRESS_SECONDS = 0.1
_BAR = "{percentage:3.0f}%|{bar}| {n} of {total} known URLs, {remaining} left"


class ProgressBar(Component):
    """Shows on a terminal how many URLs are done, the time for those known, and a stop."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._bar = tqdm(
            total=1,
            bar_format=_BAR,
            leave=False,
            disable=None,
            dynamic_ncols=True,
            miniters=0,
            smoothing=0,
        )
        self._timer = create_looping_call(self._update)
        crawler.signals.connect(self._start, signals.engine_started)
        crawler.signals.connect(self._close, signals.spider_closed)

    def _start(self) -> None:
        self._timer.start(_PROGRESS_SECONDS, now=False)

    def _update(self) -> None:
        job = self.job
        left = job.walk.expected if job.stage is job.walk else job.stage.waiting
        self._bar.total = job.answers + left
        self._bar.update(self.job.answers - self._bar.n)
        if not self.crawler.engine.running:
            self._close()
            if self.job.stage.waiting and not self.job.fault:
                say("Stopping and writing the report; press Ctrl-C again to quit at once")

    def _close(self) -> None:
        self._bar.close()
        if self._timer.running:
            self._timer.stop()


class ClosingReport(Component):
    """Settles the corpus, runs the extractors, writes the report and sums the run up."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        # Not `spider_closed`: the feeds are written on that signal, and must be safe first.
        crawler.signals.connect(self._close, signals.engine_stopped)

    def _close(self) -> None:
        # Scrapy's handlers would wait until the report is done, and a kill loses nothing.
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, signal.SIG_DFL)
        with closing(self.job), self.job.stopping_on_faults():
            if not self.job.fault:
                self._finish()

    def _finish(self) -> None:
        job, walk, stats = self.job, self.job.walk, self.crawler.stats
        reason = stats.get_value("finish_reason")
        complete = reason == "finished" or bool(walk.reached and not job.goes_on())
        if job.state.is_new or not (job.has_read_a_page or (complete and job.state.number > 1)):
            self._fail(seed_failure(walk, complete=complete), abandon=complete and job.state.is_new)
        record_walk(walk, complete=complete)
        if_empty = seed_failure(walk, complete=complete)
        losses = conclude(walk) if complete else []
        job.writer.finish()
        with Corpus.of(job.writer) as corpus:
            stats.set_value("keywd/documents", len(corpus))
            language = self.crawler.settings["KEYWD_REPORT_LANGUAGE"]
            write = refresh_report if job.state.refreshing else write_report
            path = write(corpus, job.extractors, language) if len(corpus) else None
            job.state.reported()
            if losses:
                raise loss_failure(losses)
            if not path or (complete and not has_document(walk)):
                self._fail(if_empty, abandon=complete and not path and job.state.number == 1)
            for line in summary(walk, corpus, job.answers):
                say(line)
        if not complete and reason != "shutdown":
            say("Stopped before the end; run the same command again to go on")
        say(f"Report: {path.absolute()}")

    def _fail(self, error: KeywdError, *, abandon: bool) -> NoReturn:
        if abandon:
            self.job.state.abandon()
        raise error
