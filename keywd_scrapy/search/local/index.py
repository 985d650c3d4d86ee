"""An open index, as a back end."""

from bisect import bisect_left
from collections.abc import Collection, Iterator, Sequence
from itertools import islice

import numpy as np
import orjson

from keywd_scrapy.arrays import Mask
from keywd_scrapy.search.answer import FacetValue, Similar
from keywd_scrapy.search.backend import (
    SIMILAR,
    Condition,
    Hits,
    IndexStatistics,
    SearchPlan,
    ShownPage,
)
from keywd_scrapy.search.fields import IndexField
from keywd_scrapy.search.local.files import Origin
from keywd_scrapy.search.local.layout import IndexArrays
from keywd_scrapy.search.local.scoring import Matching, Ranking
from keywd_scrapy.search.tables import Array, bounds_of
from keywd_scrapy.search.terms import plain
from keywd_scrapy.search.vocabulary import Word, completion_key

_LAST_CHARACTER = "\U0010ffff"
_WORDS_AT_ONCE = 300


class LocalIndex:
    """A `Backend` in memory."""

    def __init__(self, index: IndexArrays, origin: Origin) -> None:
        self._index, self._origin = index, origin
        self._matching = Matching(index)
        self._ranking = Ranking(index, self._matching)
        facets = orjson.loads(index.facets).items()
        values = {name: [FacetValue(**value) for value in own] for name, own in facets}
        self.facts = IndexStatistics(values, len(index.words.pages))
        self._facet_terms = [*self.facts.facet_terms()]
        lists = [pages for pages, _ in index.fields[IndexField.FILTERS].lists(self._facet_terms)]
        self._facet_pages = np.concatenate(lists, dtype=np.intp)
        self._facet_bounds = bounds_of([*map(len, lists)])

    def find(self, plan: SearchPlan, start: int, count: int) -> Hits:
        """See `Backend`."""
        is_hit = self._matching.hits(plan.condition)
        hits = np.flatnonzero(is_hit)
        numbers, scores = self._ranking.best(plan, hits, start + count)
        records = map(self._record, numbers[start:].tolist())
        shown = list(zip(records, scores[start:].tolist(), strict=True))
        return Hits(len(hits), shown, self._facets(is_hit))

    def count(self, conditions: Sequence[Condition]) -> list[int]:
        """See `Backend`."""
        return [int(np.count_nonzero(self._matching.hits(one))) for one in conditions]

    def words(self, plains: Collection[str]) -> dict[str, Word]:
        """See `Backend`."""
        numbers = np.sort(self._index.words.by_plain.with_any(plains))
        return {word.plain: word for word in self._words(numbers)}

    def completions(self, prefix: str, lang: str | None, count: int) -> list[Word]:
        """See `Backend`."""
        words = self._index.words

        def key(number: int) -> str:
            return completion_key(plain(words.texts.at([number])[0]))

        ends = (prefix, prefix + _LAST_CHARACTER)
        low, high = (bisect_left(words.by_completion_key, end, key=key) for end in ends)
        numbers = words.by_completion_key[low:high]
        found = self._words(numbers[np.lexsort((numbers, -words.pages[numbers].astype(int)))], lang)
        return [*islice(found, count)]

    def is_current(self) -> bool:
        """See `Backend`."""
        return self._origin.is_current()

    def is_withdrawn(self) -> bool:
        """See `Backend`."""
        return self._origin.is_withdrawn()

    def _facets(self, is_hit: Mask) -> dict[str, int]:
        places = np.flatnonzero(is_hit.take(self._facet_pages))
        counts = np.diff(places.searchsorted(self._facet_bounds)).tolist()
        return dict(zip(self._facet_terms, counts, strict=True))

    def _words(self, numbers: Array, lang: str | None = None) -> Iterator[Word]:
        words = self._index.words
        for start in range(0, len(numbers), _WORDS_AT_ONCE):
            some = numbers[start : start + _WORDS_AT_ONCE]
            columns = words.texts.at(some), words.pages[some].tolist(), words.langs.at(some)
            for text, pages, langs in zip(*columns, strict=True):
                if not lang or lang in langs.split():
                    yield Word(plain(text), text, pages, langs.split())

    def _record(self, number: int) -> ShownPage:
        pages, slots = self._index.pages, slice(number * SIMILAR, (number + 1) * SIMILAR)
        details, *others = map(
            orjson.loads, pages.details.at([number, *pages.similar[slots].tolist()])
        )
        pairs = zip(others, pages.cosines[slots].tolist(), strict=True)
        similar = [
            Similar(other["url"], other["title"], cosine) for other, cosine in pairs if cosine
        ]
        del details["title"], details["duplicates"]
        text = self._index.texts.of_pages(number, number + 1)
        return ShownPage(text=text, forms=self._index.forms, similar=similar, **details)
