"""Searching through a running `keywd serve`."""

from http import HTTPStatus
from urllib.parse import urlencode

import urllib3
from pydantic import TypeAdapter, ValidationError
from urllib3.exceptions import HTTPError, MaxRetryError, ProtocolError

from keywd_scrapy.errors import KeywdError, UsageError
from keywd_scrapy.read.urls import normalise
from keywd_scrapy.search.answer import Answer, Rank, Refusal

TIMEOUT = 30
MAX_ANSWER_BYTES = 10_000_000

_ANSWER, _REFUSAL = TypeAdapter(Answer), TypeAdapter(Refusal)
_ONLY_REDIRECTS = urllib3.Retry(connect=0, read=0, other=0, redirect=5)


class Client:
    """Has the methods of `Engine` that the command line uses. They raise `KeywdError`."""

    def __init__(self, server: str) -> None:
        url = normalise(server if "://" in server else f"http://{server.strip()}")
        if not url:
            raise UsageError(f"{server!r} is not an http or https address")
        self._server = url.partition("?")[0].rstrip("/")
        self._connections = urllib3.PoolManager(retries=_ONLY_REDIRECTS, timeout=TIMEOUT)

    def search(self, text: str, rank: Rank = "bm25", page: int = 1) -> Answer:
        """One page of hits."""
        parameters = urlencode({"q": text, "rank": rank, "page": page}, errors="ignore")
        try:
            return self._get(f"{self._server}/api/search?{parameters}")
        except (ValidationError, HTTPError) as error:
            reason = error.reason if isinstance(error, MaxRetryError) else error
            if isinstance(reason, ValidationError | ProtocolError):
                raise KeywdError(f"{self._server} does not answer like `keywd serve`") from None
            cause = getattr(reason and reason.__context__, "strerror", None) or "no answer"
            raise KeywdError(
                f"cannot reach {self._server}: {cause}; is `keywd serve` running?"
            ) from None

    def urls(self, text: str, rank: Rank = "bm25", page: int = 1) -> list[str]:
        """The URLs of `search`."""
        return [result.url for result in self.search(text, rank, page).results]

    def _get(self, url: str) -> Answer:
        with self._connections.request("GET", url, preload_content=False) as response:
            body = response.read(MAX_ANSWER_BYTES)
        if response.status == HTTPStatus.OK:
            return _ANSWER.validate_json(body)
        kind = UsageError if response.status == HTTPStatus.UNPROCESSABLE_ENTITY else KeywdError
        raise kind(f"{self._server}: {_REFUSAL.validate_json(body).detail}")
