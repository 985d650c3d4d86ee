"""Every page's keywords by every extractor, and those that many pages have in common."""

import sys
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain, combinations, pairwise, repeat
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from keywd_scrapy.arrays import Mask, Numbers, tallied
from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.extractors.phrases import Phrases, best
from keywd_scrapy.extractors.protocol import Keyword
from keywd_scrapy.extractors.registry import Extractors
from keywd_scrapy.extractors.tf import TermFrequency, best_terms
from keywd_scrapy.extractors.tfidf import TfIdf
from keywd_scrapy.keyphrases.shortlist import unpack
from keywd_scrapy.lang.forms import best_form
from keywd_scrapy.questions.mentions import Mentions
from keywd_scrapy.read.page import Kind

FOREIGN_FACTOR = 0.2
"""For a page in another language than most. Else "el" and "de" might lead a German corpus."""
TITLE_IN, UNTITLED_FACTOR = 10, 0.2
"""A keyword that not one in so many of its pages has in the title is likely a stock phrase."""


class CountedKeyword(NamedTuple):
    """A keyword with its figures in the corpus. `number` is that of its key in `Mentions`."""

    term: str
    key: str
    number: int
    keyword_of: int
    """How many of the pages that count for `df` have it among the first extractor's keywords."""
    df: int
    total: int


class PageKeywords:
    """A table with a row for each keyword of each extractor on each page, in that order.

    Pages are numbered in corpus order. What is said of all pages rests on the first extractor.
    """

    def __init__(
        self, corpus: Corpus, extractors: Extractors, others: Mapping[str, Sequence[str]]
    ) -> None:
        """`others` are further keywords to count, each with the other names that count for it."""
        self.extractors, lengths = extractors.names, []
        self.terms: list[str] = []
        self.scores: list[float] = []
        for found in _lists(corpus, extractors):
            lengths.append(len(found))
            self.terms += [sys.intern(term) for term, _ in found]
            self.scores += [score for _, score in found]
        self._langs = langs = list(corpus.column("lang").values())
        self._size, sizes = len(corpus), np.array(lengths, np.int64)
        self._bounds: list[int] = [0, *np.cumsum(sizes).tolist()]
        lists = np.repeat(np.arange(len(sizes)), sizes)
        self.pages, self.finders = np.divmod(lists, len(self.extractors))
        self.ranks = np.arange(sizes.sum()) - np.repeat(np.cumsum(sizes) - sizes, sizes) + 1

        def spelled() -> Iterator[tuple[str, str]]:
            return zip(self.terms, np.array(langs, object)[self.pages], strict=True)

        self.mentions = mentions = Mentions(
            corpus, dict.fromkeys(chain(spelled(), zip(others, repeat(corpus.lang)))), others
        )
        self.keys: Numbers = np.fromiter(map(mentions.number_of.__getitem__, spelled()), np.int64)
        self.tf, self.df = mentions.tf(self.keys, self.pages), mentions.df[self.keys]

        first = np.flatnonzero(self.finders == 0)
        self._by_key = first[np.argsort(self.keys[first], kind="stable")]
        self._key_starts = np.searchsorted(self.keys[self._by_key], range(len(mentions.keys) + 1))
        self._weights = self._row_weights(corpus)
        self._overall = self._key_weights(self._weights)

    def rows(self, page: int) -> slice:
        """A page's rows."""
        first = page * len(self.extractors)
        return slice(self._bounds[first], self._bounds[first + len(self.extractors)])

    def terms_of(self, page: int, finder: int = 0) -> list[str]:
        """A page's keywords by one extractor."""
        at = page * len(self.extractors) + finder
        return self.terms[self._bounds[at] : self._bounds[at + 1]]

    @cached_property
    def is_alone(self) -> Mask:
        """For each row, whether there are other extractors, and none has its key on its page."""
        cells, finders = self.keys * self._size + self.pages, len(self.extractors)
        found, by = tallied(tallied(cells * finders + self.finders)[0] // finders)
        return np.asarray((by[np.searchsorted(found, cells)] == 1) & (finders > 1))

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
        counts, name = self.mentions.pages(key), self.mentions.keys[key]
        ranked = int(self.mentions.is_counted[list(self.ranks_of(key))].sum())
        return CountedKeyword(term, name, key, ranked, len(counts), sum(counts.values()))

    def weightiest(self) -> Iterator[int]:
        """The keys by weight. A page that has one adds 1/√rank, and 1 if its title names it."""
        return _best_first(self._overall)

    def distinctive(self, pages: Sequence[int]) -> Iterator[int]:
        """The keys that set some pages apart, by weight there × ln(that / the expected weight)."""
        is_among = np.zeros(self._size, bool)
        is_among[list(pages)] = True
        here = self._key_weights(self._weights * is_among[self.pages])
        expected = self._overall * len(pages) / self._size
        return _best_first(
            here * np.log(np.divide(here, expected, np.ones(len(here)), where=here > 0))
        )

    def agreement(self) -> dict[tuple[str, str], float]:
        """The share of a page's keywords that each two extractors have in common, on average."""
        size, cells = self._size, self.keys * self._size + self.pages
        found = {
            name: tallied(cells[self.finders == n])[0] for n, name in enumerate(self.extractors)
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

    def _row_weights(self, corpus: Corpus) -> NDArray[np.float64]:
        """Fronts repeat what articles say, and count only where there is nothing else."""
        by_page = np.array([1 if lang == corpus.lang else FOREIGN_FACTOR for lang in self._langs])
        if any(counts := [kind is not Kind.FRONT for kind in corpus.column("kind").values()]):
            by_page = by_page * counts
        is_titled = self.mentions.is_titled(self.keys, self.pages)
        is_first, keys = self.finders == 0, self.mentions.keys
        titles = np.bincount(self.keys[is_titled & is_first], minlength=len(keys))
        by_key = np.where(titles * TITLE_IN >= np.diff(self._key_starts), 1, UNTITLED_FACTOR)
        by_key = by_key * np.fromiter(map(bool, keys), bool)
        weights = is_first * (self.ranks**-0.5 + is_titled)
        return np.asarray(weights * by_page[self.pages] * by_key[self.keys])

    def _key_weights(self, weights: NDArray[np.float64]) -> NDArray[np.float64]:
        return np.asarray(np.bincount(self.keys, weights, len(self.mentions.keys)), np.float64)


def _lists(corpus: Corpus, extractors: Extractors) -> Iterator[list[Keyword]]:
    """Each extractor's keywords on each page. keywd's own get what they need in bulk."""
    whole, finders = corpus.whole, [type(extractors[name]) for name in extractors.names]
    if not {Phrases, TermFrequency, TfIdf}.issuperset(finders):
        yield from (found for page in corpus for found in extractors.keywords(page, whole).values())
        return
    (starts, terms, all_counts, keys), asked = corpus.term_matrix(), extractors.asked
    idfs, version = np.fromiter(whole.idfs(keys), np.float64), corpus.store.get("tokenizer")
    for row, (start, stop) in zip(corpus.rows().values(), pairwise(starts.tolist()), strict=True):
        candidates, forms = corpus.store.texts.spellings(row["text_digest"], version)
        counts = all_counts[start:stop].astype(np.int64)
        for finder in finders:
            if finder is Phrases:
                found = best(unpack(candidates), row["lang"], whole, asked)
            else:
                scores = counts * idfs[terms[start:stop]] if finder is TfIdf else counts
                found = best_terms(forms, counts, scores, asked)
            yield extractors.under_aliases(found, row["lang"])


def _best_first(scores: NDArray[np.float64]) -> Iterator[int]:
    positive = np.flatnonzero(scores > 0)
    yield from (positive[np.argsort(-scores[positive].round(9), kind="stable")].tolist())
