"""The served load, as a back end."""

import logging
from collections.abc import Collection, Iterable
from contextlib import suppress
from math import hypot, log

from keywd_scrapy.errors import KeywdError
from keywd_scrapy.search.backend import Branch, Found, Phrase, Record, Spelling, Term
from keywd_scrapy.search.limits import Rank
from keywd_scrapy.search.opensearch.layout import FORMAT, Json, record_of, words_alias
from keywd_scrapy.search.opensearch.marks import facts_of, marks
from keywd_scrapy.search.opensearch.queries import matching, scored
from keywd_scrapy.search.opensearch.server import Server, json_lines
from keywd_scrapy.text.analysis import analyser_fingerprint

# With each shard's own df, a page's score would depend on which shard it fell into.
_SEARCH = {"search_type": "dfs_query_then_fetch", "allow_partial_search_results": False}

logger = logging.getLogger(__name__)


class OpenSearchIndex:
    """A `Backend`. It asks through the aliases, so that a switch fails no request."""

    def __init__(self, server: Server) -> None:
        self._server = server
        self._served = marks(server, server.alias)
        note = next(iter(self._served.values()), {})
        if note.get("format") != FORMAT or not note.get("facts"):
            what = "a corpus from another release of keywd" if note else "no corpus"
            raise KeywdError(f"{server} has {what}; load one: keywd export --opensearch {server}")
        if note["analyser"] != analyser_fingerprint():
            logger.warning("%s was loaded with other stop lists or rules; load it again", server)
        self.facts = facts_of(note)

    def find(self, branches: list[Branch], rank: Rank, start: int, count: int) -> Found:
        """See `Backend`."""
        if rank == "cosine":
            branches = self._for_cosine(branches)
        order = {"sort": ["_score", "url"], "track_total_hits": True, "_source": False}
        # A search for each branch, or else many languages would pass the limit on clauses.
        searches = (order | {"query": scored(b, rank), "size": start + count} for b in branches)
        found = self._search(self._server.alias, searches)
        hits = [hit for part in found for hit in part["hits"]]
        hits.sort(key=lambda hit: (-hit["sort"][0], hit["sort"][1] or ""))
        total = sum(part["total"]["value"] for part in found)
        return Found(total, self._records(hits[start : start + count]))

    def spellings(self, plains: Collection[str]) -> dict[str, Spelling]:
        """See `Backend`."""
        if not plains:
            return {}
        return self._words({"query": {"terms": {"plain": list(plains)}}, "size": len(plains)})

    def completions(self, prefix: str, count: int) -> list[Spelling]:
        """See `Backend`."""
        order = {"sort": [{"pages": "desc"}, "plain"], "size": count}
        return list(self._words(order | {"query": {"prefix": {"plain": prefix}}}).values())

    def is_current(self) -> bool:
        """See `Backend`."""
        with suppress(KeywdError):
            return marks(self._server, self._server.alias) == self._served
        return False

    def _for_cosine(self, branches: list[Branch]) -> list[Branch]:
        """Each term's count in the query becomes its share of the unit vector, times its idf."""
        idf = self._idf({term for branch in branches for term in branch.weights})
        weighted = []
        for condition, counts, _ in branches:
            vector = {term: count * idf[term] for term, count in counts.items() if term in idf}
            length = hypot(*vector.values()) or 1
            weighted.append(Branch(condition, {t: w / length * idf[t] for t, w in vector.items()}))
        return weighted

    def _idf(self, terms: Collection[Term | Phrase]) -> dict[Term | Phrase, float]:
        counts = ({"query": matching(term), "size": 0, "track_total_hits": True} for term in terms)
        df = (found["total"]["value"] for found in self._search(self._server.alias, counts))
        # Just after a switch, the size may still be that of the load before.
        return {t: max(log(self.facts.pages / n), 0) for t, n in zip(terms, df, strict=True) if n}

    def _records(self, hits: list[Json]) -> list[tuple[Record, float]]:
        if not hits:
            return []
        scores = {hit["_id"]: hit["sort"][0] for hit in hits}
        (found,) = self._search(
            self._server.alias, [{"query": {"ids": {"values": [*scores]}}, "size": len(scores)}]
        )
        records = {page["_id"]: record_of(page["_source"]) for page in found["hits"]}
        return [(records[name], score) for name, score in scores.items() if name in records]

    def _words(self, search: Json) -> dict[str, Spelling]:
        (found,) = self._search(words_alias(self._server.alias), [search])
        words = (hit["_source"] for hit in found["hits"])
        return {word["plain"]: Spelling(word["text"], word["pages"]) for word in words}

    def _search(self, alias: str, searches: Iterable[Json]) -> list[Json]:
        """Each search's `hits`, in one request."""
        if not (lines := b"".join(json_lines(_SEARCH, search) for search in searches)):
            return []
        answers = self._server.call("POST", f"{alias}/_msearch", lines)["responses"]
        for answer in answers:
            if "error" in answer:
                raise self._server.refusal(answer["status"], answer)
        return [answer["hits"] for answer in answers]
