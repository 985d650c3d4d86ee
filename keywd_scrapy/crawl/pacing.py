"""When a site may be asked next."""

import math
import time
from datetime import UTC
from email.utils import parsedate_to_datetime

from keywd_scrapy.corpus import reasons

MAX_WAIT = 300
"""Seconds. A site that asks for more is left for a later run."""
MAX_SILENCES = 15
"""Requests in a row without any response, after which a site is left for a later run."""


class Pace:
    """One site's clock, in seconds of `time.monotonic`.

    The delay counts from the end of the last request, because only then is it certain that the
    server has seen it.
    """

    def __init__(self, delay: float, last_end: float = -math.inf) -> None:
        self.delay = delay
        self.refusal = ""
        """Why the site is not asked any more in this run."""
        self._last_end = last_end
        self._pause = 0.0
        self._paused_until = -math.inf
        self._silences = 0

    @property
    def due(self) -> float:
        """The earliest time for the next request."""
        return max(self._last_end + self.delay, self._paused_until)

    def slow_to(self, crawl_delay: float) -> None:
        """Obey a `Crawl-delay`."""
        if crawl_delay > max(self.delay, MAX_WAIT):
            self.refusal = reasons.LONG_WAIT
        elif crawl_delay > self.delay:
            self.delay = crawl_delay

    def answered(self, now: float, status: int, retry_after: float | None) -> None:
        """Note a response. A 429 that names no time gets a pause that doubles."""
        self._last_end, self._silences = now, 0
        if retry_after is not None:
            self._pause = retry_after
        else:
            self._pause = max(1, 2 * self._pause, self.delay) if status == 429 else 0
        self._paused_until = max(self._paused_until, now + self._pause)
        if self._pause > MAX_WAIT:
            self.refusal = reasons.LONG_WAIT

    def unanswered(self, now: float) -> None:
        """Note a request that has brought no response."""
        self._last_end = now
        self._silences += 1
        if self._silences >= MAX_SILENCES:
            self.refusal = reasons.SITE_DOWN


def seconds_to_wait(retry_after: str, date: str = "") -> float | None:
    """The value of a `Retry-After` header. A date is compared with the server's own `Date`."""
    if retry_after.replace(".", "", 1).isdecimal():
        return float(retry_after)
    then = _timestamp(retry_after)
    return None if then is None else max(0.0, then - (_timestamp(date) or time.time()))


def _timestamp(date: str) -> float | None:
    try:
        moment = parsedate_to_datetime(date)
    except (ValueError, OverflowError):
        return None
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
