"""A page between the spider and the store, and what users' pipelines have changed in it."""

from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from typing import Any

import orjson

from keywd_scrapy.corpus.fields import FIELDS, READ_FIELDS, Field, FieldType
from keywd_scrapy.corpus.visit import Visit
from keywd_scrapy.crawl.frontier import Task
from keywd_scrapy.lang.clean import clean
from keywd_scrapy.read.page import Kind, Page, link_records, links_of

EDITABLE = (*READ_FIELDS, *(field for field in FIELDS if field.name in ("lang", "text", "links")))
"""The others, such as `url` and `depth`, are the crawl's: editing them changes the feed alone."""


class Underway:
    """The item that `parse` has yielded for a task."""

    def __init__(self, task: Task, visit: Visit, page: Page) -> None:
        self.task, self.visit, self.page = task, visit, page
        self.links = link_records(links_of(page.links))
        """The links as they were read."""
        self._derived = self._values()

    @contextmanager
    def step(self) -> Iterator[Page]:
        """Let one of keywd's steps work on the page. What others have edited stays as it is.

        Raises `TypeError` or `ValueError` for an edit that the field cannot hold.
        """
        page = self.page
        for field, derived, value in zip(EDITABLE, self._derived, self._values(), strict=True):
            if value != derived:
                page.edit(field.name, _checked(field, orjson.loads(value)))
        edited = copy(page)
        yield page
        page.with_edits_of(edited)
        self._derived = self._values()

    def to_store(self) -> Page:
        """The page under the URL that it was fetched from."""
        page = copy(self.page)
        page.url = self.visit.url
        return page

    def _values(self) -> list[bytes]:
        return [orjson.dumps(getattr(self.page, field.name), default=list) for field in EDITABLE]


def _checked(field: Field, value: Any) -> Any:
    """An edited value as the store takes it, with its strings clean."""
    match field.type, value:
        case FieldType.LINKS, list():
            return link_records(links_of(value))
        case FieldType.NAMES, list() if all(isinstance(name, str) for name in value):
            return list(map(clean, value))
        case FieldType.OBJECT, dict():
            return value
        case _, str() if field.name == "text":
            return "\n".join(filter(None, map(clean, value.splitlines())))
        case _, str() if not field.is_nested:
            return Kind(value) if field.name == "kind" else clean(value)
        case _, None if not field.is_nested and getattr(Page(""), field.name) is None:
            return None
    raise TypeError(f"a pipeline has set an item's {field.name} to {value!r:.60}")
