"""What the last crawl has left unread of its sites, and how to go on."""

from collections.abc import Iterator
from typing import NamedTuple, Self

from keywd_scrapy.corpus.store import Store

_KEY = "unread"
_COUNT = "{n} known address was not read: %s|{n} known addresses were not read: %s"
_SENTENCES = {
    "waiting": "the crawl was stopped. Run it again to go on.",
    "past_limit": "the limit is {limit} pages a site. Crawl with a higher --max-pages to go on.",
    "past_depth": "the depth was reached. Crawl with --depth all to go on.",
    "in_traps": "their like gave no pages. Crawl with a --depth to read them.",
}


class Unread(NamedTuple):
    """Numbers of addresses. Those that only unread pages lead to are unknown."""

    past_depth: int = 0
    past_limit: int = 0
    in_traps: int = 0
    waiting: int = 0
    max_pages: int = 0

    @classmethod
    def of(cls, store: Store) -> Self:
        """Nothing for a corpus that was not crawled."""
        return cls(**store.get(_KEY, {}))

    def save(self, store: Store) -> None:
        """Have `of` give it."""
        store.set(_KEY, self._asdict())

    def sentences(self) -> Iterator[tuple[str, dict[str, int]]]:
        """A translatable sentence for each cause, with the values of its `{names}`."""
        for name, cause in _SENTENCES.items():
            if count := getattr(self, name):
                yield _COUNT % (cause, cause), {"n": count, "limit": self.max_pages}
