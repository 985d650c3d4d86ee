"""Taking pages out of a corpus by their URLs, so that nothing of them stays in its store."""

import re
from collections.abc import Collection, Sequence
from urllib.parse import unquote

from keywd_scrapy.corpus.store import Store
from keywd_scrapy.errors import KeywdError, UsageError
from keywd_scrapy.ingest.sources import file_url
from keywd_scrapy.read.urls import normalise, site_of
from keywd_scrapy.resources import user_path

_REGEX_SYNTAX = re.compile(r"\.[*+]|\\|^[\^*]|\$$")
_ALTERNATIVES = re.compile(r"\||\[.+\]|\(\?")  # an address may have these


def matching_urls(store: Store, patterns: Sequence[str]) -> set[str]:
    """The stored URLs that the patterns name. Raises `KeywdError` if one names none.

    An address names itself alone. Other plain text is looked for as whole words, and a regular
    expression anywhere, in each URL as stored and as a browser shows it.
    """
    urls = {visit.url for visit in store.visits} | store.versions.urls()
    found: set[str] = set()
    for pattern in patterns:
        if not (matches := _matches(pattern, urls)):
            raise KeywdError(f"no URL in {store.folder} matches {pattern}; nothing is removed")
        found.update(matches)
    return found


def spellings(address: str) -> list[str]:
    """The URLs that a typed URL, id or path of a file may be stored under."""
    written = address, normalise(address), file_url(user_path(address))
    return [url for url in written if url]


def remove(store: Store, urls: Collection[str]) -> None:
    """Drop all that the store has at these URLs and at their former ones, and all that is derived.

    The vocabulary and the topics know no page from another, so the corpus must be settled anew.
    """
    urls = {*urls, *(old for old, new in store.moves().items() if new in urls)}
    visits = store.visits, store.pending, store.checks, store.earlier_checks
    with store.transaction():
        for table in (*visits, store.history, store.versions, store.retries, store.entries):
            table.remove(urls)
        store.told.remove(urls)
        store.sources.forget(urls)
        store.drop_derived()


def _matches(pattern: str, urls: set[str]) -> list[str]:
    if not pattern.strip():
        raise UsageError("an empty pattern would match every page")
    if stored := [url for url in spellings(pattern) if url in urls]:
        return stored[:1]
    is_address = "://" in pattern or _is_on_a_site(pattern, urls)
    if _REGEX_SYNTAX.search(pattern) or (not is_address and _ALTERNATIVES.search(pattern)):
        search = _compiled(pattern).search
    elif is_address:
        written = (normalise(f"{scheme}://{pattern}") for scheme in ("http", "https"))
        return [url for url in written if url and url in urls]
    else:
        start, end = (pattern[at].isalnum() for at in (0, -1))
        search = re.compile(
            r"(?<![^\W_])" * start + re.escape(pattern) + r"(?![^\W_])" * end
        ).search
    return [url for url in urls if search(url) or search(unquote(url))]


def _is_on_a_site(pattern: str, urls: set[str]) -> bool:
    url = normalise(f"http://{pattern}") if "/" in pattern else None
    return bool(url and site_of(url) in set(map(site_of, urls)))


def _compiled(pattern: str) -> re.Pattern[str]:
    try:
        return re.compile(pattern)
    except (re.error, OverflowError, RecursionError) as error:
        message = f"{pattern} is no stored URL and no regular expression ({error})"
        raise UsageError(f"{message}; write .* for any characters") from None
