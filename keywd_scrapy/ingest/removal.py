"""Taking pages out of a corpus by their URLs."""

import re
from collections.abc import Collection, Sequence
from os.path import isfile
from urllib.parse import unquote

from keywd_scrapy.corpus.store import Store
from keywd_scrapy.errors import KeywdError, UsageError
from keywd_scrapy.ingest.sources import file_url
from keywd_scrapy.read.urls import normalise
from keywd_scrapy.resources import user_path


def matching_urls(store: Store, patterns: Sequence[str]) -> list[str]:
    """The stored URLs that the patterns name, sorted. Raises `KeywdError` if one names none.

    A pattern that is a stored URL, or the path of an ingested file, names that alone. Any other is
    a regular expression, which is searched for in each URL as stored and as a browser shows it.
    """
    urls = {visit.url for visit in store.visits}
    found: set[str] = set()
    for pattern in patterns:
        if not (matches := _matches(pattern, urls)):
            raise KeywdError(f"no URL in {store.folder} matches {pattern}; nothing is removed")
        found.update(matches)
    return sorted(found)


def remove(store: Store, urls: Collection[str]) -> None:
    """Drop all that the store has at these URLs, earlier versions too."""
    with store.transaction():
        for table in (store.visits, store.pending, store.checks):
            table.remove(urls)
        store.sources.forget(urls)


def _matches(pattern: str, urls: set[str]) -> list[str]:
    if not pattern.strip():
        raise UsageError("an empty pattern would match every page")
    path = user_path(pattern)
    as_file = file_url(path) if isfile(path) else None  # noqa: PTH113 (any string may be a pattern)
    for spelling in (pattern, normalise(pattern), as_file):
        if spelling and spelling in urls:
            return [spelling]
    try:
        search = re.compile(pattern).search
    except (re.error, OverflowError, RecursionError) as error:
        message = f"{pattern} is no stored URL and no regular expression ({error})"
        raise UsageError(f"{message}; write .* for any characters") from None
    return [url for url in urls if search(url) or search(unquote(url))]
