"""Sending many items, to a server that may be busy."""

import logging
import random
import time
from collections.abc import Callable, Iterable, Iterator
from http import HTTPStatus
from typing import NamedTuple, TypeVar

from keywd_scrapy.errors import KeywdError
from keywd_scrapy.read.page import digest_of
from keywd_scrapy.search.opensearch.layout import Json
from keywd_scrapy.search.opensearch.server import (
    PASSING,
    BusyError,
    Server,
    UnreachableError,
    json_lines,
)

BATCH_BYTES = 2_000_000
WAITS = (0.25, 0.5, 1, 2, 4, 8, 15, 30, 30, 30)
"""The seconds between attempts. Each is cut by up to half, so that executors fall out of step."""

T = TypeVar("T")

logger = logging.getLogger(__name__)


class _Item(NamedTuple):
    name: str
    lines: bytes


def send(server: Server, alias: str, sources: Iterable[Json], key: str) -> int:
    """Store each source once under its field `key`, and count them. Raises `KeywdError`."""
    # Overwriting would leave a deleted copy behind, which Lucene counts in df.
    items = (_Item(s[key], json_lines({"create": {"_id": digest_of(s[key])}}, s)) for s in sources)
    sent = 0
    for batch in _batches(items):
        sent += len(batch)
        while batch:
            batch = with_retries(_send_some, server, alias, batch)
    return sent


def with_retries(action: Callable[..., T], *arguments: object) -> T:
    """`action(*arguments)`, tried again after each of `WAITS` while the server is busy or away."""
    for wait in WAITS:
        try:
            return action(*arguments)
        except (BusyError, UnreachableError):
            if wait >= 1:
                logger.info("OpenSearch is busy or away; trying again within %g s", wait)
            _pause(wait)
    return action(*arguments)


def _batches(items: Iterable[_Item]) -> Iterator[list[_Item]]:
    batch: list[_Item] = []
    size = 0
    for item in items:
        if batch and size + len(item.lines) > BATCH_BYTES:
            yield batch
            batch, size = [], 0
        batch.append(item)
        size += len(item.lines)
    yield batch


def _send_some(server: Server, alias: str, batch: list[_Item]) -> list[_Item]:
    """The items that the server was too busy for. Raises `BusyError` if that is all of them."""
    # Without `require_alias`, a late request would bring a deleted index back.
    path = f"{alias}/_bulk?require_alias=true&filter_path=items.*.status,items.*.error"
    results = server.call("POST", path, b"".join(item.lines for item in batch)).get("items", [])
    if len(results) != len(batch):
        raise server.refusal(HTTPStatus.OK, None)
    pairs = zip(batch, (result["create"] for result in results), strict=True)
    left = [item for item, result in pairs if not _is_stored(server, item, result)]
    if len(left) == len(batch):
        raise server.refusal(HTTPStatus.TOO_MANY_REQUESTS, results[0]["create"])
    if left:
        _pause(WAITS[0])
    return left


def _is_stored(server: Server, item: _Item, result: Json) -> bool:
    """Raises `KeywdError` if sending it again would not help."""
    status = result["status"]
    if status in (HTTPStatus.CREATED, HTTPStatus.CONFLICT):
        return True
    if status in PASSING:
        return False
    if status == HTTPStatus.NOT_FOUND:
        raise KeywdError(f"the new index is gone; has another load into {server} finished?")
    raise KeywdError(f"cannot load {item.name[:200]}: {server.refusal(status, result)}")


def _pause(seconds: float) -> None:
    time.sleep(seconds * random.uniform(0.5, 1))
