"""Searching through a running `keywd serve`."""

from http.client import HTTPException
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import urlopen

from pydantic import TypeAdapter, ValidationError

from keywd_scrapy.errors import KeywdError, UsageError
from keywd_scrapy.search.answer import Answer, Refusal
from keywd_scrapy.search.limits import Rank
from keywd_scrapy.text.urls import normalise

TIMEOUT = 30
MAX_ANSWER_BYTES = 10_000_000

_ANSWER, _REFUSAL = TypeAdapter(Answer), TypeAdapter(Refusal)


class Client:
    """Has the methods of `Engine` that the command line uses. They raise `KeywdError`."""

    def __init__(self, server: str) -> None:
        url = normalise(server if "://" in server else f"http://{server.strip()}")
        if not url:
            raise UsageError(f"{server!r} is not an http or https address")
        self._server = url.partition("?")[0].rstrip("/")

    def search(self, text: str, rank: Rank = "bm25", page: int = 1) -> Answer:
        """One page of hits."""
        parameters = urlencode({"q": text, "rank": rank, "page": page}, errors="ignore")
        try:
            return self._get(f"{self._server}/api/search?{parameters}")
        except (ValidationError, HTTPException):
            raise KeywdError(f"{self._server} does not answer like `keywd serve`") from None
        except OSError as error:
            cause = getattr(error, "reason", error)
            raise KeywdError(
                f"cannot reach {self._server}: {cause}; is `keywd serve` running?"
            ) from None

    def urls(self, text: str, rank: Rank = "bm25", page: int = 1) -> list[str]:
        """The URLs of `search`."""
        return [result.url for result in self.search(text, rank, page).results]

    def _get(self, url: str) -> Answer:
        try:
            with urlopen(url, timeout=TIMEOUT) as response:
                return _ANSWER.validate_json(response.read(MAX_ANSWER_BYTES))
        except HTTPError as response:
            with response:
                refusal = _REFUSAL.validate_json(response.read(MAX_ANSWER_BYTES))
            kind = UsageError if response.code == 422 else KeywdError
            raise kind(f"{self._server}: {refusal.detail}") from None
