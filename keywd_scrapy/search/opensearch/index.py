"""The served load, as a back end."""

import logging
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from math import hypot, log

from keywd_scrapy.errors import KeywdError
from keywd_scrapy.search.backend import Condition, Hits, Scoring, SearchPlan, ShownPage
from keywd_scrapy.search.fields import IndexField, fields_version
from keywd_scrapy.search.opensearch.layout import (
    FORMAT,
    Json,
    facts_of,
    notes,
    record_of,
    words_alias,
)
from keywd_scrapy.search.opensearch.queries import matching, searching
from keywd_scrapy.search.opensearch.server import Server, json_lines
from keywd_scrapy.search.vocabulary import Word

# With each shard's own df, a page's score would depend on which shard it fell into.
_SEARCH = {"search_type": "dfs_query_then_fetch", "allow_partial_search_results": False}
_COUNTING = {"size": 0, "track_total_hits": True}

logger = logging.getLogger(__name__)


class OpenSearchIndex:
    """A `Backend`. It asks through the aliases, so that a switch fails no request."""

    def __init__(self, server: Server) -> None:
        self._server = server
        self._served = notes(server, server.alias)
        note = next(iter(self._served.values()), {})
        if note.get("format") != FORMAT or not note.get("facts"):
            what = "a corpus from another release of keywd" if note else "no corpus"
            raise KeywdError(f"{server} has {what}; load one: keywd export --opensearch {server}")
        if note["analyser"] != fields_version():
            logger.warning("%s was loaded with other stop lists or rules; load it again", server)
        self.facts = facts_of(note)
        terms = [*self.facts.facet_terms()]
        self._facets = {
            "field": f"search.{IndexField.FILTERS}",
            "include": terms,
            "size": len(terms),
        }

    def find(self, plan: SearchPlan, start: int, count: int) -> Hits:
        """See `Backend`."""
        if plan.rank == "cosine":
            plan = plan._replace(scorings=self._for_cosine(plan.scorings))
        search = searching(plan) | {"from": start, "size": count, "track_total_hits": True}
        search["aggs"] = {"facets": {"terms": self._facets}}
        (found,) = self._search(self._server.alias, [search])
        hits: list[tuple[ShownPage, float]] = [
            (record_of(hit["_source"]), hit["sort"][0]) for hit in found["hits"]["hits"]
        ]
        facets = {b["key"]: b["doc_count"] for b in found["aggregations"]["facets"]["buckets"]}
        return Hits(found["hits"]["total"]["value"], hits, facets)

    def count(self, conditions: Sequence[Condition]) -> list[int]:
        """See `Backend`."""
        searches = (_COUNTING | {"query": matching(condition)} for condition in conditions)
        return [own["hits"]["total"]["value"] for own in self._search(self._server.alias, searches)]

    def words(self, plains: Collection[str]) -> dict[str, Word]:
        """See `Backend`."""
        search = {"query": {"terms": {"plain": list(plains)}}, "size": len(plains)}
        return {word.plain: word for word in self._words(search)} if plains else {}

    def completions(self, prefix: str, lang: str | None, count: int) -> list[Word]:
        """See `Backend`."""
        filters = [
            {"prefix": {"completion_key": prefix}},
            *[{"term": {"langs": lang}}] * bool(lang),
        ]
        order = {"sort": [{"pages": "desc"}, "plain"], "size": count}
        return self._words(order | {"query": {"bool": {"filter": filters}}})

    def is_current(self) -> bool:
        """See `Backend`."""
        with suppress(KeywdError):
            return notes(self._server, self._server.alias) == self._served
        return False

    def is_withdrawn(self) -> bool:
        """Never: a load is replaced only by another."""
        return False

    def _for_cosine(self, scorings: Sequence[Scoring]) -> list[Scoring]:
        """Each term's count in the query becomes its share of the unit vector, times its idf."""
        terms = [*{term for scoring in scorings for term in scoring.weights}]
        df = zip(terms, self.count(terms), strict=True)
        # Just after a switch, the size may still be that of the load before.
        idf = {term: max(log(self.facts.pages / n), 0) for term, n in df if n}
        weighted = []
        for counts, factors in scorings:
            vector = {term: count * idf[term] for term, count in counts.items() if term in idf}
            length = hypot(*vector.values()) or 1
            weighted.append(Scoring({t: w / length * idf[t] for t, w in vector.items()}, factors))
        return weighted

    def _words(self, search: Json) -> list[Word]:
        (found,) = self._search(words_alias(self._server.alias), [search])
        sources = (hit["_source"] for hit in found["hits"]["hits"])
        return [Word(*(source[name] for name in Word._fields)) for source in sources]

    def _search(self, alias: str, searches: Iterable[Json]) -> list[Json]:
        """Each search's answer, in one request."""
        if not (lines := b"".join(json_lines(_SEARCH, search) for search in searches)):
            return []
        answers: list[Json] = self._server.call("POST", f"{alias}/_msearch", lines)["responses"]
        for answer in answers:
            if "error" in answer:
                raise self._server.refusal(answer["status"], answer)
        return answers
