"""The user's own cookie and other headers."""

from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

from keywd_scrapy.crawl.headers import origin_of
from keywd_scrapy.spiders.keywd import job_of


class HeadersMiddleware:
    """Sends each of `KEYWD_HEADERS` to the site that it is for."""

    def __init__(self, by_origin: dict[tuple[str, str], dict[str, str]]) -> None:
        self._by_origin = by_origin

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        """Raises `NotConfigured` if there are no such headers, or for another spider."""
        plan = job_of(crawler).plan
        if not plan.headers.lines:
            raise NotConfigured
        return cls(plan.headers.by_origin(plan.seeds))

    def process_request(self, request: Request) -> None:
        """Cookies that the site has set are sent as well, unless the user's have their names."""
        if headers := self._by_origin.get(origin_of(request.url)):
            from_site = (request.headers.get("Cookie") or b"").decode("latin-1")
            request.headers.update(headers)
            if own := headers.get("Cookie"):
                pairs = (pair.strip() for pair in f"{from_site};{own}".split(";"))
                by_name = {pair.partition("=")[0]: pair for pair in pairs if pair}
                request.headers["Cookie"] = "; ".join(by_name.values())
