"""`--render`: hands the spider a page as it is once its scripts have run."""

import re

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response

from keywd_scrapy.corpus.visit import PAGE_STATUSES
from keywd_scrapy.crawl import answers
from keywd_scrapy.crawl.listings import is_listing
from keywd_scrapy.crawl.redirects import CHAIN
from keywd_scrapy.spiders.keywd import Component

_SCRIPT = re.compile(rb"<script|<body[^<>]*\sonload", re.IGNORECASE)


class RenderMiddleware(Component):
    """It stands far from the downloader, where a response has been retried and unpacked."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        if not self.job.plan.config.render:
            raise NotConfigured
        from keywd_scrapy.crawl.browser import Browser

        self._browser = Browser(crawler, self.job)

    async def process_response(self, request: Request, response: Response) -> Response:
        """A page without scripts needs no browser."""
        self._browser.cookies.note(response)
        chain = request.meta.get(CHAIN)
        is_page = response.status in PAGE_STATUSES and answers.is_html(response.headers)
        if not (chain and is_page and self.job.wants(chain.url) and _SCRIPT.search(response.body)):
            return response
        if chain.task.depth == 0 and is_listing(response):
            return response
        return await self._browser.render(request, response)
