"""Requests to an OpenSearch server, and their failures as one line each."""

import json
import logging
import os
import re
from base64 import b64encode
from dataclasses import dataclass, field
from functools import cache
from http import HTTPStatus
from typing import Any, Self

import urllib3
from urllib3.exceptions import HTTPError, LocationParseError, SSLError

from keywd_scrapy.errors import KeywdError, UsageError

USER, PASSWORD = "KEYWD_OPENSEARCH_USER", "KEYWD_OPENSEARCH_PASSWORD"
DEFAULT_ALIAS = "keywd"
TIMEOUT = urllib3.Timeout(connect=5, read=120)
PASSING = frozenset({429, 502, 503, 504})
"""The statuses after which the same request may well succeed."""

_ALIAS = re.compile(r"[a-z0-9][a-z0-9_-]{0,99}")
_LOOPBACK = re.compile(r"localhost|127(\.\d+){3}|\[::1\]")

logger = logging.getLogger(__name__)


class BusyError(KeywdError):
    """The server asks to be tried again later."""


class UnreachableError(KeywdError):
    """The connection could not be made, or broke."""


@dataclass(frozen=True)
class Server:
    """A server and the alias that a corpus has there. It can be pickled, and shared by threads."""

    url: str
    alias: str
    authorization: str = field(default="", repr=False)

    @classmethod
    def at(cls, address: str) -> Self:
        """From `http(s)://HOST:PORT[/ALIAS]` and the environment. Raises `UsageError`."""
        parts = _parse(address.strip())
        prefix, _, alias = (parts.path or "").rstrip("/").rpartition("/")
        if alias and not _ALIAS.fullmatch(alias):
            raise UsageError("--opensearch: a name in the URL takes up to 100 of a-z, 0-9, - and _")
        authorization = _authorization()
        if authorization and parts.scheme == "http" and not _LOOPBACK.fullmatch(parts.host or ""):
            logger.warning("The password goes to %s unencrypted; use https", parts.host)
        return cls(parts._replace(path=prefix).url, alias or DEFAULT_ALIAS, authorization)

    def __str__(self) -> str:
        return f"{self.url}/{self.alias}"

    def call(self, method: str, path: str, body: dict[str, Any] | bytes | None = None) -> Any:
        """The JSON object that answers a request. Bytes are `json_lines`. Raises `KeywdError`."""
        response = self._send(method, path, json_lines(body) if isinstance(body, dict) else body)
        try:
            answer = json.loads(response.data)
        except (ValueError, RecursionError):
            answer = None
        if response.status < HTTPStatus.MULTIPLE_CHOICES and isinstance(answer, dict):
            return answer
        raise self.refusal(response.status, answer)

    def refusal(self, status: int, answer: object) -> KeywdError:
        """The error for a failed request, or for a failed part of one."""
        cause = _cause(answer)
        if status in PASSING:
            return BusyError(f"{self.url} is busy ({cause or f'HTTP {status}'}); try again later")
        # The server's own words may name the user.
        if status in (401, 403) and not cause.startswith(("cluster_block", "index_create_block")):
            return KeywdError(
                f"{self.url} denies access (HTTP {status});"
                f" set {USER} and {PASSWORD} to an account with rights on {self.alias}*"
            )
        if re.search("too_many_(nested_)?clauses|maxClauseCount", cause):
            return UsageError("the query has too many words for OpenSearch; shorten it")
        if cause:
            return KeywdError(f"{self.url} refuses: {cause}")
        return KeywdError(
            f"{self.url} does not answer like OpenSearch (HTTP {status}); check the URL"
        )

    def _send(self, method: str, path: str, body: bytes | None) -> urllib3.BaseHTTPResponse:
        headers = {"Content-Type": "application/json"}
        if self.authorization:
            headers["Authorization"] = self.authorization
        try:
            return _connections().request(
                method, f"{self.url}/{path}", body, headers=headers, timeout=TIMEOUT
            )
        except SSLError as error:
            raise KeywdError(
                f"no trusted TLS connection to {self.url}: {error};"
                " check that it speaks https, and name a private authority's file in SSL_CERT_FILE"
            ) from None
        except HTTPError as error:
            cause = getattr(error.__context__, "strerror", None) or "no answer"
            raise UnreachableError(
                f"cannot reach {self.url}: {cause};"
                " start OpenSearch, or check host, port and http or https in --opensearch"
            ) from None


def json_lines(*values: object) -> bytes:
    """A line for each value, as `_bulk` and `_msearch` take them."""
    lines = (json.dumps(value, ensure_ascii=False, separators=(",", ":")) for value in values)
    return "".join(f"{line}\n" for line in lines).encode(errors="replace")


@cache
def _connections() -> urllib3.PoolManager:
    # Without retries it also follows no redirect, so the password goes nowhere else.
    return urllib3.PoolManager(maxsize=40, retries=False)


def _parse(address: str) -> urllib3.util.Url:
    """No message repeats the address, which may hold a password."""
    if "@" in address:
        raise UsageError(
            f"--opensearch: keep credentials out of the URL; set {USER} and {PASSWORD}"
        )
    try:
        parts = urllib3.util.parse_url(address)
    except LocationParseError:
        parts = urllib3.util.Url()
    if parts.scheme not in ("http", "https") or not parts.host or re.search(r"[?#\s]", address):
        raise UsageError("--opensearch takes http://HOST:PORT or https://HOST:PORT, then any /NAME")
    return parts


def _authorization() -> str:
    user, password = os.environ.get(USER), os.environ.get(PASSWORD)
    if bool(user) != bool(password):
        raise UsageError(f"set both {USER} and {PASSWORD}, or neither")
    return f"Basic {b64encode(os.fsencode(f'{user}:{password}')).decode()}" if user else ""


def _cause(answer: object) -> str:
    match answer:
        case {"error": {"root_cause": [first, *_]}}:
            return _cause({"error": first})
        case {"error": {"type": str(kind), "reason": str(reason)}}:
            return f"{kind}: {reason[:200]}"
    return ""
