"""The parts of stock Scrapy that the spider must turn off or change. They are not for tuning."""

import os
from typing import Any

from scrapy.core.downloader.handlers.http11 import HTTP11DownloadHandler
from scrapy.crawler import Crawler
from scrapy.settings import default_settings

# The cookie middleware would otherwise download a list of public suffixes. One comes with it.
os.environ.setdefault("TLDEXTRACT_PUBLIC_SUFFIX_LIST_URLS", "")


class HttpHandler(HTTP11DownloadHandler):
    """Leaves retrying to the middlewares. Twisted would repeat a dropped request with no delay."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._pool.retryAutomatically = False


ADJUSTMENTS: dict[str, Any] = {
    # The walk decides on depth and scope, and every status and redirect reaches the spider.
    "SPIDER_MIDDLEWARES_BASE": {},
    "REDIRECT_ENABLED": False,
    "METAREFRESH_ENABLED": False,
    "DOWNLOAD_HANDLERS_BASE": {"http": HttpHandler, "https": HttpHandler},
    # A server that has used up the whole timeout gets its next try in the next run.
    "RETRY_EXCEPTIONS": [e for e in default_settings.RETRY_EXCEPTIONS if "Timeout" not in str(e)],
    "RETRY_GIVE_UP_LOG_LEVEL": "INFO",
}
