"""A remote file as a stream that goes on where a broken connection left off."""

import io
import logging
import ssl
import time
from contextlib import suppress
from functools import cache
from http import HTTPStatus
from importlib.metadata import version
from typing import Any
from urllib.parse import unquote, urlsplit
from urllib.request import getproxies, proxy_bypass

import certifi
import urllib3
from urllib3.exceptions import HTTPError, InvalidHeader

from keywd_scrapy.corpus.visit import Outcome, visit_for_status

ATTEMPTS = 6
PATIENCE_SECONDS = 900
"""How long in all to wait for a server that says it is busy, as Common Crawl's often does."""
TIMEOUT_SECONDS = 60
FIRST_WAIT_SECONDS = 0.5
MAX_WAIT_SECONDS = 15

_BUSY = (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.SERVICE_UNAVAILABLE)
_ONLY_REDIRECTS = urllib3.Retry(
    None, connect=False, read=False, other=0, redirect=10, respect_retry_after_header=False
)

logger = logging.getLogger(__name__)


class _Refused(HTTPError):
    """The server answers with an error."""

    def __init__(self, response: urllib3.BaseHTTPResponse) -> None:
        super().__init__(f"HTTP Error {response.status}: {response.reason}")
        self.status = response.status
        self.retry_after = 0.0
        with suppress(InvalidHeader):
            self.retry_after = _ONLY_REDIRECTS.get_retry_after(response) or 0.0


class Download(io.RawIOBase):
    """Reads an http(s) URL. Raises `OSError` once it has given up trying."""

    def __init__(self, url: str) -> None:
        self._url = url
        self._position = 0
        self._response: urllib3.BaseHTTPResponse | None = None
        self._etag: str | None = None
        self.version: str | None = None
        """Changes with the file. None if the server tells nothing that would."""
        self._with_retries(memoryview(bytearray()))

    def readable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._position

    def readinto(self, buffer: Any) -> int:
        return self._with_retries(memoryview(buffer))

    def close(self) -> None:
        self._disconnect()
        super().close()

    def _with_retries(self, buffer: memoryview) -> int:
        failures, waited, backoff = 0, 0.0, FIRST_WAIT_SECONDS
        while True:
            try:
                return self._read(buffer)
            except HTTPError as error:
                self._disconnect()
                refusal = error if isinstance(error, _Refused) else None
                failures += not (refusal and refusal.status in _BUSY)
                wait = max(backoff, refusal.retry_after if refusal else 0)
                waited, backoff = waited + wait, min(2 * backoff, MAX_WAIT_SECONDS)
                if failures == ATTEMPTS or waited > PATIENCE_SECONDS or self._is_lasting(refusal):
                    raise OSError(f"download failed: {_cause(error)}") from None
                logger.warning("%s: %s; trying again in %.3g s", self._url, _cause(error), wait)
                time.sleep(wait)

    def _is_lasting(self, refusal: _Refused | None) -> bool:
        return bool(
            refusal and visit_for_status(self._url, refusal.status).outcome is not Outcome.FAILED
        )

    def _read(self, buffer: memoryview) -> int:
        response = self._response or self._connect()
        data = response.read1(len(buffer)) if buffer else b""
        buffer[: len(data)] = data
        self._position += len(data)
        return len(data)

    def _connect(self) -> urllib3.BaseHTTPResponse:
        headers = {"User-Agent": f"keywd/{version('keywd')}"}
        if self._position:
            headers["Range"] = f"bytes={self._position}-"
        response = self._response = _connections_for(self._url).request(
            "GET", self._url, headers=headers, preload_content=False, decode_content=False
        )
        if response.status >= HTTPStatus.MULTIPLE_CHOICES:
            raise _Refused(response)
        self._note_version(response)
        known = 0 if response.status == HTTPStatus.PARTIAL_CONTENT else self._position
        while known:  # the server ignores Range
            if not (skipped := response.read(min(known, 2**20))):
                raise OSError("download failed: the file has changed meanwhile")
            known -= len(skipped)
        return response

    def _note_version(self, response: urllib3.BaseHTTPResponse) -> None:
        etag, date, length = map(response.headers.get, ("ETag", "Last-Modified", "Content-Length"))
        if not self._position:
            self._etag, self.version = etag, f"{etag} {date} {length}" if etag or date else None
        elif etag and self._etag and etag != self._etag:
            raise OSError("download failed: the file has changed meanwhile")

    def _disconnect(self) -> None:
        if self._response:
            self._response.close()
        self._response = None


def _connections_for(url: str) -> urllib3.PoolManager:
    """Direct, or through the proxy that the environment names."""
    parts = urlsplit(url)
    options: dict[str, Any] = {"timeout": TIMEOUT_SECONDS, "retries": _ONLY_REDIRECTS}
    options["ssl_context"] = _trusted_roots()
    if not (address := getproxies().get(parts.scheme)) or proxy_bypass(parts.netloc):
        return urllib3.PoolManager(**options)
    proxy = urllib3.util.parse_url(address if "//" in address else f"http://{address}")
    login = urllib3.make_headers(proxy_basic_auth=unquote(proxy.auth) if proxy.auth else None)
    return urllib3.ProxyManager(proxy.url, proxy_headers=login, **options)


@cache
def _trusted_roots() -> ssl.SSLContext:
    context = ssl.create_default_context()
    context.load_verify_locations(certifi.where())
    return context


def _cause(error: BaseException) -> str:
    """The innermost message. urllib3's own name its objects."""
    while inner := error.__cause__:
        error = inner
    return getattr(error, "strerror", None) or str(error)
