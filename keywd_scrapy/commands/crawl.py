"""`scrapy crawl`, with an exit code that tells how the crawl went."""

import argparse
import asyncio
import logging
from collections.abc import Mapping
from typing import cast

from scrapy.commands import crawl
from scrapy.crawler import Crawler, CrawlerProcessBase

from keywd_scrapy.errors import KeywdError, explain
from keywd_scrapy.spiders.keywd import KeywdSpider
from keywd_scrapy.terminal import run_as_command


class Command(crawl.Command):
    """Scrapy's own command exits with 0 whatever has happened."""

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        """Run the spider. A failure is one line on standard error."""
        if args != [KeywdSpider.name]:
            return super().run(args, opts)
        process = self.crawler_process
        assert process
        self.exitcode = run_as_command(
            lambda: run_crawl(process, self._create_crawler(KeywdSpider), opts.spargs)
        )
        return None


def run_crawl(process: CrawlerProcessBase, crawler: Crawler, arguments: Mapping[str, str]) -> None:
    """Crawl to the end. Raises `KeywdError`, or `KeyboardInterrupt` if a signal has stopped it."""
    logging.getLogger("scrapy").addHandler(logged := _FirstError())
    task = process.crawl(crawler, **arguments)
    process.start()
    if isinstance(task, asyncio.Task) and task.done() and (error := task.exception()):
        raise explain(error)
    if crawler.stats.get_value("finish_reason", "shutdown") == "shutdown":
        raise KeyboardInterrupt
    job = cast(KeywdSpider, crawler.spider).job
    if job.fault:
        raise explain(job.fault)
    if logged.error:
        raise KeywdError(f"a pipeline, feed or extension failed: {logged.error}")


class _FirstError(logging.Handler):
    """Scrapy answers an exception in any of its components by logging it and going on."""

    def __init__(self) -> None:
        super().__init__(logging.ERROR)
        self.error = ""

    def emit(self, record: logging.LogRecord) -> None:
        cause = record.exc_info and record.exc_info[1]
        self.error = self.error or str(explain(cause) if cause else record.getMessage())
