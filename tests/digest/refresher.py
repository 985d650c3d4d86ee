"""Crawls again and again in one process, at the Unix times that it reads from standard input.

Starting Scrapy and writing the report would take ten times as long as these small refreshes.
"""

import asyncio
import sys
import time
from pathlib import Path

from scrapy.utils.reactor import install_reactor


async def crawl_on_demand(corpus, seeds):
    from scrapy.crawler import AsyncCrawlerRunner
    from scrapy.settings import Settings

    from keywd_scrapy import extensions

    extensions.write_report = extensions.refresh_report = lambda *_: Path(corpus)
    settings = Settings()
    settings.setmodule("keywd_scrapy.settings", "project")
    settings.setdict({"DOWNLOAD_DELAY": 0, "RETRY_TIMES": 0}, "cmdline")
    for line in sys.stdin:
        offset = float(line) - time.monotonic()
        time.time = lambda offset=offset: offset + time.monotonic()
        arguments = {"corpus": corpus, "seeds": " ".join(seeds), "refresh": "1"}
        await AsyncCrawlerRunner(settings).crawl("keywd", **arguments)
        print("done", flush=True)


if __name__ == "__main__":
    asyncio.set_event_loop(loop := asyncio.new_event_loop())
    install_reactor("twisted.internet.asyncioreactor.AsyncioSelectorReactor")
    from twisted.internet import reactor

    task = loop.create_task(crawl_on_demand(sys.argv[1], sys.argv[2:]))
    task.add_done_callback(lambda _: reactor.stop())
    reactor.run(installSignalHandlers=False)
    task.result()
