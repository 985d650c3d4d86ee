"""The record of what became of a URL, and the rules that crawl, ingest and Spark share for it."""

from collections.abc import Callable, Iterator
from enum import StrEnum
from typing import NamedTuple

from keywd_scrapy.corpus import reasons

PAGE_STATUSES = (200, 203)
REDIRECT_STATUSES = (301, 302, 303, 307, 308)
MAX_REDIRECT_CHAIN = 20
MIN_LOSS = 5


class Outcome(StrEnum):
    """What came of a URL."""

    PAGE = "page"
    REDIRECT = "redirect"
    SKIPPED = "skipped"
    """Left out on purpose: forbidden, not HTML, past a limit."""
    FAILED = "failed"
    """A failure that may pass. The next run tries again."""
    GONE = "gone"
    """The server says that there is no such page."""
    UNLINKED = "unlinked"
    """An earlier crawl found it, but no link leads there any more."""


class Visit(NamedTuple):
    """The latest outcome at a URL."""

    url: str
    outcome: Outcome
    reason: str = ""
    """Why it gave no page, in the words of `reasons`."""
    status: int | None = None
    """The HTTP status, if there was a response."""
    target: str | None = None
    """Where it redirects."""
    content: str | None = None
    """The key of its stored page. A page that merely failed this time keeps its last one."""
    depth: int = 0
    crawl: int = 0
    """The number of the crawl that last dealt with it; 0 if it was ingested."""
    fetched: float = 0.0
    """When the page was first received as it is, or else the answer, in Unix time."""
    first_seen: float | None = None
    """When the URL first gave a page."""
    etag: str | None = None
    last_modified: str | None = None
    checksum: str | None = None
    """Of an ingested record, to choose between captures of the same moment."""
    truncated: bool = False
    """Whether an archive holds only the start of the page."""
    as_of: float | None = None
    """When an ingested capture counts as made, if that is not `fetched`."""
    archived: bool = False
    """Whether nothing leads to it any more, so that it stays without being asked for."""

    @property
    def has_moved(self) -> bool:
        """Whether it redirects for good."""
        return self.outcome is Outcome.REDIRECT and self.status in (301, 308)


def visit_for_status(url: str, status: int) -> Visit:
    """The visit for a response that is neither a page nor a redirect."""
    may_pass = status >= 500 or status in (408, 425, 429)
    outcome = Outcome.FAILED if may_pass else Outcome.SKIPPED
    return Visit(
        url, Outcome.GONE if status in (404, 410) else outcome, reasons.status(status), status
    )


def route(url: str, look_up: Callable[[str], Visit | None]) -> Iterator[Visit]:
    """The visit at a URL, and those that its redirects lead to, as far as they are known."""
    visit = look_up(url)
    for _ in range(MAX_REDIRECT_CHAIN + 1):
        if not visit:
            return
        yield visit
        visit = look_up(visit.target) if visit.target else None


def final_visit(url: str, look_up: Callable[[str], Visit | None]) -> Visit | None:
    """The last of a URL's `route`."""
    return [None, *route(url, look_up)][-1]


def is_bad_day(before: int, after: int) -> bool:
    """Whether a site or a file shrinks to under half, and by `MIN_LOSS` documents or more."""
    return before - after >= max(MIN_LOSS, after + 1)


def precedence(visit: Visit) -> tuple[bool, bool, bool, float, float, str]:
    """Sort key that picks among captures of one URL; the greatest stays.

    A page beats any other answer, a crawled one an ingested one, a whole one a truncated one, the
    later the earlier, and at last the checksum decides.
    """
    kind = visit.content is not None, visit.crawl > 0, not visit.truncated
    return *kind, visit.as_of or visit.fetched, visit.fetched, visit.checksum or ""
