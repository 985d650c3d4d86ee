"""Topics in addresses. A run may give a topic's id to another, so a link names its label."""

import re
from collections.abc import Mapping
from urllib.parse import urlencode

from starlette.datastructures import QueryParams

from keywd_scrapy.corpus.query import QueryError

Labels = Mapping[str, str]
"""Each topic's label, by its id."""

_BY_ID = re.compile(r"(?<![^\s(-])topic:0*(\d+)(?![^\s)])", re.IGNORECASE)


def topic_id(value: str, labels: Labels) -> str:
    """The id of the topic that has a label, or else most of its keywords. Raises `QueryError`."""
    if value.isdecimal():
        return value
    keywords = set(value.casefold().split(", "))
    shared = {n: len(keywords.intersection(labels[n].casefold().split(", "))) for n in labels}
    best = max(shared, key=lambda number: (shared[number], labels[number] == value), default="")
    if 2 * shared.get(best, 0) <= len(keywords):
        raise QueryError("the topic “{label}” is gone: the pages have changed since", label=value)
    return best


def with_labels(query: QueryParams, labels: Labels) -> str | None:
    """A URL's query with labels in the place of ids. None if it names no topic by its id."""

    def by_label(match: re.Match[str]) -> str:
        label = labels.get(match[1], "").replace('"', "")
        return f'topic:"{label}"' if label else match[0]

    pairs = [
        (name, labels.get(value, value) if name == "topic" else _BY_ID.sub(by_label, value))
        for name, value in query.multi_items()
    ]
    return None if pairs == query.multi_items() else urlencode(pairs)
