"""Topics in addresses. A run may give a topic's id to another, so a link names its label."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any
from urllib.parse import urlencode

from fastapi import Depends, HTTPException, Request
from starlette.datastructures import QueryParams

from keywd_scrapy.corpus.query import QueryError

TopicLabels = Mapping[str, str]
"""Each topic's label, by its id."""

_FILTER = re.compile(r'(?<![^\s(-])topic:(?:0*(\d+)|"([^",]+, [^"]+)")(?![^\s)])', re.IGNORECASE)


def topic_id(value: str, labels: TopicLabels) -> str:
    """The id of the topic that has a label, or else most of its keywords. Raises `QueryError`."""
    if value.isdecimal():
        return value
    keywords = set(value.casefold().split(", "))
    shared = {n: len(keywords.intersection(labels[n].casefold().split(", "))) for n in labels}
    best = max(shared, key=lambda number: (shared[number], labels[number] == value), default="")
    if 2 * shared.get(best, 0) <= len(keywords):
        raise QueryError("the topic “{label}” is gone: the pages have changed since", label=value)
    return best


def naming_topics(labels: Callable[[], TopicLabels]) -> Any:
    """A page's dependency: it leads on to an address that means the same after the next run."""

    async def lead_on(request: Request) -> None:
        if query := _with_labels(request.query_params, labels()):
            raise HTTPException(307, headers={"Location": f"{request.url.path}?{query}"})

    return Depends(lead_on)


def _with_labels(query: QueryParams, labels: TopicLabels) -> str | None:
    """A URL's query with today's labels for ids and for earlier labels. None if it has these."""

    def by_label(match: re.Match[str]) -> str:
        with suppress(QueryError, KeyError):
            label = labels[match[1] or topic_id(match[2], labels)].replace('"', "")
            return f'topic:"{label}"'
        return match[0]

    pairs = [
        (name, labels.get(value, value) if name == "topic" else _FILTER.sub(by_label, value))
        for name, value in query.multi_items()
    ]
    return None if pairs == query.multi_items() else urlencode(pairs)
