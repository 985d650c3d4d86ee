"""The cookies that a rendered page's scripts may read. Requests get theirs from Scrapy."""

from collections.abc import Iterator
from typing import Any
from urllib.parse import urljoin

from scrapy.http import Response

from keywd_scrapy.crawl.headers import origin_of
from keywd_scrapy.crawl.plan import Plan

MAX_PLAIN_VALUE = 12
"""A longer value of the user's may be a secret, which a third party's script could send away."""


class ScriptCookies:
    """Those that a site sets without `HttpOnly`, and the user's own that hold no secret."""

    def __init__(self, plan: Plan) -> None:
        self._new: dict[tuple[str, str], str] = {}
        by_origin = plan.headers.by_origin(plan.seeds)
        for seed in plan.seeds:
            for name, value in _pairs(by_origin.get(origin_of(seed), {}).get("Cookie", "")):
                if len(value) <= MAX_PLAIN_VALUE:
                    self._new[urljoin(seed, "/"), name] = value

    def note(self, response: Response) -> None:
        """Take the cookies that a response sets."""
        for header in response.headers.getlist("Set-Cookie"):
            (name, value), *attributes = _pairs(header.decode("latin-1"))
            if name and "httponly" not in (attribute.lower() for attribute, _ in attributes):
                self._new[urljoin(response.url, "/"), name] = value

    def take(self) -> list[Any]:
        """Those that the browser does not have yet, as Playwright takes them."""
        new, self._new = self._new, {}
        return [{"url": url, "name": name, "value": new[url, name]} for url, name in new if name]


def _pairs(header: str) -> Iterator[tuple[str, str]]:
    for part in header.split(";"):
        name, _, value = part.partition("=")
        yield name.strip(), value.strip()
