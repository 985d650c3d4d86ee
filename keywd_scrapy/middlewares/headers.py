"""The user's own cookie and other headers."""

from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

from keywd_scrapy.read.urls import site_of
from keywd_scrapy.spiders.keywd import job_of


class HeadersMiddleware:
    """Sends `KEYWD_HEADERS` to the seeds' own sites, and never over http for an https seed."""

    def __init__(self, headers: dict[str, str], seeds: tuple[str, ...]) -> None:
        self._headers = headers
        self._trusted = {_origin(seed) for seed in seeds} | {("https", site_of(s)) for s in seeds}

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        """Raises `NotConfigured` if there are no such headers, or for another spider."""
        plan = job_of(crawler).plan
        if not plan.headers:
            raise NotConfigured
        return cls(plan.headers, plan.seeds)

    def process_request(self, request: Request) -> None:
        """Cookies that the site has set are sent as well, unless the user's have their names."""
        if _origin(request.url) in self._trusted:
            from_site = (request.headers.get("Cookie") or b"").decode("latin-1")
            request.headers.update(self._headers)
            if own := self._headers.get("Cookie"):
                pairs = (pair.strip() for pair in f"{from_site};{own}".split(";"))
                by_name = {pair.partition("=")[0]: pair for pair in pairs if pair}
                request.headers["Cookie"] = "; ".join(by_name.values())


def _origin(url: str) -> tuple[str, str]:
    return url.partition(":")[0], site_of(url)
