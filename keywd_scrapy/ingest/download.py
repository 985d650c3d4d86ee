"""A remote file as a stream that goes on where a broken connection left off."""

import io
import logging
import time
from http import HTTPStatus
from http.client import HTTPException, HTTPResponse, IncompleteRead
from importlib.metadata import version
from typing import Any
from urllib.error import HTTPError
from urllib.request import Request, urlopen

ATTEMPTS = 6
TIMEOUT_SECONDS = 60
MAX_WAIT_SECONDS = 120
FIRST_WAIT_SECONDS = 0.5
_PASSING = (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS)

logger = logging.getLogger(__name__)


class Download(io.RawIOBase):
    """Reads an http(s) URL. Raises `OSError` after `ATTEMPTS` failures with no byte between."""

    def __init__(self, url: str) -> None:
        self._url = url
        self._position = 0
        self._response: HTTPResponse | None = None

    def readable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._position

    def readinto(self, buffer: Any) -> int:
        attempt = 1
        while True:
            try:
                return self._read_once(memoryview(buffer))
            except (OSError, HTTPException) as error:
                self._disconnect()
                if attempt == ATTEMPTS or _is_lasting(error):
                    raise OSError(f"download failed: {error}") from None
                wait = _wait_after(error, attempt)
                logger.warning("%s: %s; trying again in %g s", self._url, error, wait)
                time.sleep(wait)
                attempt += 1

    def close(self) -> None:
        self._disconnect()
        super().close()

    def _read_once(self, buffer: memoryview) -> int:
        response = self._response or self._connect()
        data = response.read1(len(buffer))
        if not data and response.length:
            raise IncompleteRead(b"", response.length)
        buffer[: len(data)] = data
        self._position += len(data)
        return len(data)

    def _connect(self) -> HTTPResponse:
        request = Request(self._url, headers={"User-Agent": f"keywd/{version('keywd')}"})
        if self._position:
            request.add_header("Range", f"bytes={self._position}-")
        response: HTTPResponse = urlopen(request, timeout=TIMEOUT_SECONDS)
        self._response = response
        known = 0 if response.status == HTTPStatus.PARTIAL_CONTENT else self._position
        while known:  # the server ignores Range
            if not (skipped := response.read(min(known, 2**20))):
                raise IncompleteRead(b"", known)
            known -= len(skipped)
        return response

    def _disconnect(self) -> None:
        if self._response:
            self._response.close()
        self._response = None


def _is_lasting(error: Exception) -> bool:
    return isinstance(error, HTTPError) and error.code < 500 and error.code not in _PASSING


def _wait_after(error: Exception, attempt: int) -> float:
    asked = error.headers.get("Retry-After", "") if isinstance(error, HTTPError) else ""
    backoff = FIRST_WAIT_SECONDS * 2.0 ** (attempt - 1)
    return min(max(backoff, float(asked) if asked.isdecimal() else 0), MAX_WAIT_SECONDS)
