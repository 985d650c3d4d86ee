"""What a status, a header or a failed download means for a URL."""

from email.message import Message
from urllib.parse import urljoin

from scrapy import Request, exceptions
from scrapy.crawler import Crawler
from scrapy.http import Headers, Response
from w3lib.url import safe_url_string

from keywd_scrapy.corpus import reasons
from keywd_scrapy.corpus.visit import REDIRECT_STATUSES, Outcome, Visit, visit_for_status
from keywd_scrapy.read import readers
from keywd_scrapy.read.urls import normalise

LINKED_FROM = "keywd_linked_from"
"""The key in `Request.meta` for the URL that has led to a request outside the walk."""
MAX_SIDE_REDIRECTS = 5
"""For robots.txt and for what a script loads."""

_ERRORS: dict[type[BaseException], tuple[Outcome, str]] = {
    exceptions.DownloadCancelledError: (Outcome.SKIPPED, reasons.TOO_LARGE),
    exceptions.CannotResolveHostError: (Outcome.FAILED, reasons.UNKNOWN_HOST),
    exceptions.DownloadConnectionRefusedError: (Outcome.FAILED, reasons.REFUSED),
    exceptions.DownloadTimeoutError: (Outcome.FAILED, reasons.TIMEOUT),
}


class NotAsked(exceptions.IgnoreRequest):
    """A middleware keeps a request from the server, for a reason that is to be recorded."""

    def __init__(self, outcome: Outcome, reason: str) -> None:
        super().__init__(reason)
        self.outcome, self.reason = outcome, reason


class Stopping(exceptions.IgnoreRequest):
    """The run ends before it is a request's turn. Nothing is recorded."""


def header(headers: Headers, name: str) -> str:
    """A header's last value, byte for byte, or the empty string."""
    return (headers.get(name) or b"").decode("latin-1").strip()


def file_name(headers: Headers) -> str:
    """The name that `Content-Disposition` gives a download, or the empty string."""
    message = Message()
    message["Content-Disposition"] = header(headers, "Content-Disposition")
    return message.get_filename("")


def is_html(headers: Headers) -> bool:
    """Whether a body is declared as HTML, or not declared at all."""
    return readers.is_html(header(headers, "Content-Type"))


def is_redirect(response: Response) -> bool:
    """Whether the response sends the client elsewhere."""
    return response.status in REDIRECT_STATUSES


def location(response: Response) -> str | None:
    """Where a redirect leads, as the server spells it. None unless that is http or https."""
    try:
        written = response.headers.get("Location") or b""
        url = urljoin(response.url, safe_url_string(written))
    except ValueError:
        return None
    return url if written and normalise(url) else None


async def download_with_redirects(crawler: Crawler, request: Request) -> Response:
    """The response at the end of a request's redirects, through every downloader middleware."""
    meta = dict(request.meta)
    for _ in range(MAX_SIDE_REDIRECTS + 1):
        response = await crawler.engine.download_async(request)
        if not (is_redirect(response) and (url := location(response))):
            break
        request = Request(url, request.callback, meta=meta)
    return response


def of_status(url: str, response: Response) -> Visit:
    """The visit for a response whose body is not read."""
    if is_redirect(response):
        if target := normalise(location(response) or ""):
            return Visit(url, Outcome.REDIRECT, status=response.status, target=target)
        return Visit(url, Outcome.SKIPPED, reasons.BAD_REDIRECT, response.status)
    if 200 <= response.status < 300:
        return Visit(url, Outcome.PAGE, status=response.status)
    return visit_for_status(url, response.status)


def of_error(url: str, error: BaseException) -> Visit:
    """The visit for a request that brought no response."""
    if isinstance(error, NotAsked):
        return Visit(url, error.outcome, error.reason)
    if isinstance(error, exceptions.IgnoreRequest):
        # Scrapy tells a body that unpacks past the limit in no other way.
        unpacked = "DOWNLOAD_MAXSIZE" in str(error)
        return Visit(url, Outcome.SKIPPED, reasons.TOO_LARGE if unpacked else reasons.DROPPED)
    in_tls = "OpenSSL" in str(error) or "service_identity" in str(error)
    other = Outcome.FAILED, reasons.CERTIFICATE if in_tls else reasons.BROKEN
    return Visit(url, *_ERRORS.get(type(error), other))


def validators(visit: Visit | None) -> dict[str, bytes]:
    """The headers that spare the server sending a stored page again."""
    if not (visit and visit.content and visit.crawl):
        return {}
    known = {"If-None-Match": visit.etag, "If-Modified-Since": visit.last_modified}
    return {name: value.encode("latin-1") for name, value in known.items() if value}
