"""Scrapy's HTTP cache, for a user who has turned it on, kept from hiding a site's changes."""

from scrapy import Request, Spider
from scrapy.downloadermiddlewares.httpcache import HttpCacheMiddleware
from scrapy.http import Response

from keywd_scrapy.corpus.visit import Outcome, visit_for_status


class RefreshAwareCache(HttpCacheMiddleware):
    """A refresh asks the site, and renews the cache. Only whole and lasting answers are cached."""

    def process_request(
        self, request: Request, spider: Spider | None = None
    ) -> Request | Response | None:
        """The cached response, unless this is a refresh."""
        if self.crawler.spider.job.state.refreshing:  # type: ignore[union-attr]
            return None
        return super().process_request(request)

    def process_response(
        self, request: Request, response: Response, spider: Spider | None = None
    ) -> Request | Response:
        """The response. One that was cut off, has no body of its own or may pass is not cached."""
        is_unasked = response.status == 304 and "cached_response" not in request.meta
        may_pass = visit_for_status("", response.status).outcome is Outcome.FAILED
        if "download_stopped" in response.flags or is_unasked or may_pass:
            return response
        return super().process_response(request, response)
