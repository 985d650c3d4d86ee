"""The engine that a server answers from, replaced whenever the corpus has changed."""

import logging
import time
from collections.abc import Callable
from functools import cache, lru_cache, partial
from typing import NoReturn

from keywd_scrapy.errors import EXPECTED, KeywdError, explain
from keywd_scrapy.search.answer import Answer, Choices, Rank
from keywd_scrapy.search.backend import Backend
from keywd_scrapy.search.engine import Engine
from keywd_scrapy.server.examples import examples
from keywd_scrapy.server.topics import TopicLabels, topic_id

CACHED_ANSWERS = 1000
POLL_SECONDS = 1

logger = logging.getLogger(__name__)


class IndexEdition:
    """One state of the corpus. Its cached answers go when it goes."""

    def __init__(self, backend: Backend) -> None:
        engine = Engine(backend)
        engine.warm_up()
        self.backend = backend
        self._search, self._suggest = lru_cache(CACHED_ANSWERS)(engine.search), engine.suggest
        self.topics = {topic.value: topic.label for topic in backend.facts.facets["topic"]}
        self.examples = cache(partial(examples, engine))

    def search(self, query: str, rank: Rank, page: int, chosen: Choices) -> Answer:
        """`Engine.search`, where a topic may be chosen by its label."""
        return self._search(query, rank, page, self._by_id(chosen))

    def suggest(self, query: str, chosen: Choices) -> list[str]:
        """Likewise `Engine.suggest`."""
        return self._suggest(query, self._by_id(chosen))

    def _by_id(self, chosen: Choices) -> Choices:
        return tuple((n, topic_id(v, self.topics) if n == "topic" else v) for n, v in chosen)


class LiveIndex:
    """The latest edition that could be opened."""

    def __init__(self) -> None:
        self._edition: IndexEdition | None = None
        self._problem = ""

    @property
    def pages(self) -> int:
        """How many pages there are to search."""
        return self._edition.backend.facts.pages if self._edition else 0

    @property
    def lang(self) -> str:
        """The language of most pages."""
        return next(iter(self._edition.backend.facts.languages)) if self._edition else "und"

    def topics(self) -> TopicLabels:
        """Each topic's label, by its id."""
        edition = self._edition
        return edition.topics if edition and not edition.backend.is_withdrawn() else {}

    def edition(self) -> IndexEdition:
        """Raises `KeywdError`, with the reason, while there is none that may be shown."""
        if (edition := self._edition) is None:
            raise KeywdError(self._problem)
        if edition.backend.is_withdrawn():
            raise KeywdError("pages were removed, and the index is being built again")
        return edition

    def refresh(self, open_backend: Callable[[], Backend]) -> bool:
        """Open the back end anew unless it is current. If that fails, the old one stays."""
        try:
            if not (self._edition and self._edition.backend.is_current()):
                self._edition, self._problem = IndexEdition(open_backend()), ""
                logger.info("Pages to search: %s", f"{self.pages:,}")
        except EXPECTED as error:
            if (problem := str(explain(error))) != self._problem:
                self._problem = problem
                logger.warning("%s", problem)
            return False
        return True

    def follow(self, open_backend: Callable[[], Backend]) -> NoReturn:
        """Refresh for ever. Run it in a daemon thread."""
        while True:
            time.sleep(POLL_SECONDS)
            started = time.monotonic()
            if not self.refresh(open_backend):
                # An update that keeps failing, as on a full disk, gets a tenth of the time.
                time.sleep(9 * (time.monotonic() - started))
