"""The user's own cookie and other headers."""

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

from keywd_scrapy.crawl.headers import origin_of
from keywd_scrapy.spiders.keywd import Component


class HeadersMiddleware(Component):
    """Sends each of `KEYWD_HEADERS` to the site that it is for."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._by_origin = self.job.plan.headers.by_origin(self.job.plan.seeds)
        if not self._by_origin:
            raise NotConfigured

    def process_request(self, request: Request) -> None:
        """Cookies that the site has set are sent as well, unless the user's have their names."""
        if headers := self._by_origin.get(origin_of(request.url)):
            from_site = (request.headers.get("Cookie") or b"").decode("latin-1")
            request.headers.update(headers)
            if own := headers.get("Cookie"):
                pairs = (pair.strip() for pair in f"{from_site};{own}".split(";"))
                by_name = {pair.partition("=")[0]: pair for pair in pairs if pair}
                request.headers["Cookie"] = "; ".join(by_name.values())
