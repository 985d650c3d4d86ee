"""Every page's keywords by every extractor, and those that many pages have in common."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from keywd_scrapy.analysis.mentions import Mentions
from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.corpus.positions import Numbers
from keywd_scrapy.extractors.protocol import Keyword
from keywd_scrapy.text.forms import best_form
from keywd_scrapy.text.language import SUPPORTED
from keywd_scrapy.text.page import Kind

PHRASE_FACTOR = 2
"""A phrase that recurs says more than a word that does."""
UNSUPPORTED_FACTOR = 0.1
"""Without a stop list, a few pages would bring "el" and "de" to the top of a German corpus."""


class CountedKeyword(NamedTuple):
    """A keyword with its figures in the corpus. `number` is that of its key in `Mentions`."""

    term: str
    key: str
    number: int
    keyword_of: int
    """How many pages have it among the first extractor's keywords."""
    df: int
    total: int


class PageKeywords:
    """A table with a row for each keyword of each extractor on each page, in that order.

    Pages are numbered in corpus order. What is said of all pages rests on the first extractor.
    """

    def __init__(
        self,
        corpus: Corpus,
        extractors: Sequence[str],
        lists: Sequence[dict[str, list[Keyword]]],
        others: Iterable[tuple[str, str]] = (),
    ) -> None:
        """`others` are further keywords to count, each a spelling with its language."""
        self.extractors, self.lists = extractors, lists
        self._langs = langs = list(corpus.column("lang").values())
        sizes = np.array([len(found) for page in lists for found in page.values()], np.int64)
        self.pages, self.finders = np.divmod(
            np.repeat(np.arange(len(sizes)), sizes), len(extractors)
        )
        self.ranks = np.arange(sizes.sum()) - np.repeat(np.cumsum(sizes) - sizes, sizes) + 1
        self.terms = [term for page in lists for found in page.values() for term, _ in found]
        self.scores = [score for page in lists for found in page.values() for _, score in found]
        spelled = list(zip(self.terms, map(langs.__getitem__, self.pages.tolist()), strict=True))
        self.mentions = mentions = Mentions(corpus, dict.fromkeys(chain(spelled, others)))
        self.keys: Numbers = np.fromiter(map(mentions.number_of.__getitem__, spelled), np.int64)
        self.tf, self.df = mentions.tf(self.keys, self.pages), mentions.df[self.keys]
        self._starts = np.searchsorted(self.pages, np.arange(len(lists) + 1)).tolist()

        first = np.flatnonzero(self.finders == 0)
        self._by_key = first[np.argsort(self.keys[first], kind="stable")]
        self._key_starts = np.searchsorted(self.keys[self._by_key], range(len(mentions.keys) + 1))
        self._weights = self._row_weights(list(corpus.column("kind").values()))
        self._overall = self._key_weights(self._weights)

    def rows(self, page: int) -> slice:
        """A page's rows."""
        return slice(self._starts[page], self._starts[page + 1])

    def ranks_of(self, key: int) -> dict[int, int]:
        """The best rank of a key on each page that has it as a keyword."""
        rows = self._rows_of(key)[::-1]
        return dict(zip(self.pages[rows].tolist(), self.ranks[rows].tolist(), strict=True))

    def counted(self, key: int, term: str | None = None) -> CountedKeyword:
        """A key's figures, under the given spelling or else the one that the pages prefer."""
        if term is None:
            rows = self._rows_of(key).tolist()
            lang = Counter(self._langs[self.pages[row]] for row in rows).most_common(1)[0][0]
            term = best_form(Counter(self.terms[row] for row in rows), lang)
        mentions = self.mentions
        df, total = int(mentions.df[key]), int(mentions.totals[key])
        return CountedKeyword(term, mentions.keys[key], key, len(self.ranks_of(key)), df, total)

    def weightiest(self) -> Iterator[int]:
        """The keys by their weight, which is 1/√rank for each page that has the keyword."""
        return _best_first(self._overall)

    def distinctive(self, pages: Sequence[int]) -> Iterator[int]:
        """The keys that set some pages apart, by weight there × ln(that / the expected weight)."""
        is_among = np.zeros(len(self.lists), bool)
        is_among[list(pages)] = True
        here = self._key_weights(self._weights * is_among[self.pages])
        expected = self._overall * len(pages) / len(self.lists)
        return _best_first(
            here * np.log(np.divide(here, expected, np.ones(len(here)), where=here > 0))
        )

    def agreement(self) -> dict[tuple[str, str], float]:
        """The share of a page's keywords that each two extractors have in common, on average."""
        size, cells = len(self.lists), self.keys * len(self.lists) + self.pages
        found = {
            name: np.unique(cells[self.finders == n]) for n, name in enumerate(self.extractors)
        }

        def per_page(cells: Numbers) -> Numbers:
            return np.bincount(cells % size, minlength=size)

        def share(one: Numbers, other: Numbers) -> float:
            common = per_page(np.intersect1d(one, other, assume_unique=True))
            return float(np.mean(common / np.maximum(per_page(one), per_page(other)).clip(1)))

        pairs = combinations(self.extractors, 2) if size else ()
        return {(one, other): share(found[one], found[other]) for one, other in pairs}

    def _rows_of(self, key: int) -> Numbers:
        return self._by_key[self._key_starts[key] : self._key_starts[key + 1]]

    def _row_weights(self, kinds: list[Kind]) -> NDArray[np.float64]:
        """Fronts repeat what articles say, and count only where there is nothing else."""
        factors = np.array([1 if lang in SUPPORTED else UNSUPPORTED_FACTOR for lang in self._langs])
        if any(counts := [kind is not Kind.FRONT for kind in kinds]):
            factors = factors * counts
        keys = self.mentions.keys
        recurring = np.flatnonzero(np.diff(self._key_starts) > 1).tolist()
        by_key = np.array([bool(key) for key in keys], float)
        by_key[[key for key in recurring if " " in keys[key]]] = PHRASE_FACTOR
        weights = (self.finders == 0) * factors[self.pages] * by_key[self.keys] / self.ranks**0.5
        return np.asarray(weights)

    def _key_weights(self, weights: NDArray[np.float64]) -> NDArray[np.float64]:
        return np.asarray(np.bincount(self.keys, weights, len(self.mentions.keys)), np.float64)


def _best_first(scores: NDArray[np.float64]) -> Iterator[int]:
    positive = np.flatnonzero(scores > 0)
    yield from (positive[np.argsort(-scores[positive].round(9), kind="stable")].tolist())
