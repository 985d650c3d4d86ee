"""A load: new indices are filled out of sight, and then take the place of the old in one step."""

import logging
import secrets
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass

from keywd_scrapy.errors import KeywdError
from keywd_scrapy.search.answer import FACETS
from keywd_scrapy.search.backend import IndexStatistics
from keywd_scrapy.search.filters import MAX_FACET_VALUES, facet_values
from keywd_scrapy.search.opensearch import layout
from keywd_scrapy.search.opensearch.bulk import send, with_retries
from keywd_scrapy.search.opensearch.layout import DocumentInContext, Json, note_for, notes
from keywd_scrapy.search.opensearch.server import BusyError, Server
from keywd_scrapy.search.vocabulary import Word

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Load:
    """A pair of new indices. The `add_` methods may run anywhere, at once, and twice."""

    server: Server
    pages: str
    words: str

    def add_pages(self, pages: Iterable[DocumentInContext]) -> int:
        """Store pages, and count them."""
        return send(self.server, _inlet(self.pages), map(DocumentInContext.source, pages), "url")

    def add_words(self, vocabulary: Iterable[Word]) -> int:
        """Store entries of the vocabulary, and count them."""
        return send(self.server, _inlet(self.words), map(layout.word_source, vocabulary), "plain")

    def create(self, size: int) -> None:
        """Make the indices, for `size` pages."""
        bodies = {self.pages: layout.pages_index(size), self.words: layout.words_index(size)}
        for index, body in bodies.items():
            body["mappings"] |= note_for(index)
            self._call("PUT", index, body | {"aliases": {_inlet(index): {}}})

    def seal(self, pages: int, words: int) -> None:
        """Make the indices searchable. Raises `KeywdError` unless they hold this many items."""
        for index, expected in ((self.pages, pages), (self.words, words)):
            self._call("POST", f"{index}/_refresh")
            if (count := self._call("GET", f"{index}/_count")["count"]) != expected:
                raise KeywdError(f"{index} holds {count:,} of {expected:,} items; load again")
        self._call("PUT", f"{self.pages}/_mapping", note_for(self.pages, self._facts(words)))

    def switch(self) -> None:
        """Serve the indices, and delete every other that keywd has made for the alias."""
        alias, own = self.server.alias, (self.pages, self.words)
        found = with_retries(notes, self.server, f"{alias}.pages-*", f"{alias}.words-*")
        others = (index for index in found if found[index] and index not in own)
        actions: list[Json] = [{"remove_index": {"index": index}} for index in others]
        for index, served_as in zip(own, _aliases(self.server), strict=True):
            actions.append({"remove": {"index": index, "alias": _inlet(index)}})
            actions.append({"add": {"index": index, "alias": served_as}})
        try:
            self._call("POST", "_aliases", {"actions": actions})
        except KeywdError:
            # An attempt also fails if only the answer to the one before was lost.
            if self.pages not in notes(self.server, alias):
                raise

    def discard(self) -> None:
        """Delete the indices if that can be done at once. If not, the next load does it."""
        with suppress(KeywdError):
            self.server.call("DELETE", f"{self.pages},{self.words}?ignore_unavailable=true")

    def _facts(self, words: int) -> IndexStatistics:
        counts = {
            name: {"terms": {"field": f"search.facets.{name}", "size": 2 * size}}
            for name, size in MAX_FACET_VALUES.items()
        }
        path = f"{self.pages}/_search?allow_partial_search_results=false"
        found = self._call("POST", path, {"size": 0, "aggs": counts})["aggregations"]
        pages = {
            name: {b["key"]: b["doc_count"] for b in found[name]["buckets"]} for name in FACETS
        }
        return IndexStatistics({name: facet_values(name, pages[name]) for name in FACETS}, words)

    def _call(self, method: str, path: str, body: Json | None = None) -> Json:
        answer: Json = with_retries(self.server.call, method, path, body)
        return answer


def replace(server: Server, size: int, fill: Callable[[Load], int]) -> None:
    """Serve the `size` pages that `fill` adds; it returns how many words it added.

    Raises `KeywdError`, and then what was served before still is.
    """
    check(server)
    name = secrets.token_hex(6)
    load = Load(server, f"{server.alias}.pages-{name}", f"{server.alias}.words-{name}")
    try:
        load.create(size)
        load.seal(size, fill(load))
        with_retries(check, server)
    except BaseException:
        load.discard()
        raise
    # Never discarded from here on: a switch may have happened although its answer was lost.
    load.switch()
    logger.info("Loaded %s pages into %s", f"{size:,}", server)


def check(server: Server) -> None:
    """Raise `KeywdError` unless the server answers, and its aliases are free or keywd's own."""
    try:
        served = notes(server, *_aliases(server))
    except BusyError:  # only a server that has been heard from is worth waiting for
        served = with_retries(notes, server, *_aliases(server))
    if foreign := [index for index in served if not served[index]]:
        raise KeywdError(
            f"{server} is taken by the index {foreign[0]}, which keywd did not make;"
            f" choose another name, as in --opensearch {server.url}/NAME"
        )


def _aliases(server: Server) -> tuple[str, str]:
    return server.alias, layout.words_alias(server.alias)


def _inlet(index: str) -> str:
    """The alias through which an index is written, for as long as it is not served."""
    return f"{index}.loading"
