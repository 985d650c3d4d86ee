"""The user's own cookie and other headers."""

import re
from typing import Any, Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

from keywd_scrapy.errors import UsageError
from keywd_scrapy.text.urls import site_of

_HEADER = re.compile(r"([A-Za-z0-9_-]+)\s*:\s*([^\x00-\x1f]*)")


def own_headers(setting: str) -> dict[str, str]:
    """The headers in `KEYWD_HEADERS`. Raises `UsageError`, which repeats no secret."""
    matches = [_HEADER.fullmatch(line.strip()) for line in setting.splitlines() if line.strip()]
    if not all(matches):
        raise UsageError("KEYWD_HEADERS: each line must look like `Cookie: NAME=VALUE`")
    return {match[1].title(): match[2] for match in matches if match}


class HeadersMiddleware:
    """Sends `KEYWD_HEADERS` to the seeds' own sites, and never over http for an https seed."""

    def __init__(self, headers: dict[str, str], seeds: tuple[str, ...]) -> None:
        self._headers = headers
        self._trusted = {_origin(seed) for seed in seeds} | {("https", site_of(s)) for s in seeds}

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        """Raises `NotConfigured` if there are no such headers."""
        spider: Any = crawler.spider
        if not spider.job.headers:
            raise NotConfigured
        return cls(spider.job.headers, spider.job.plan.seeds)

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
