"""The matches of every word, and of any number of keywords, as a table by key and page."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import count
from typing import NamedTuple

import numpy as np

from keywd_scrapy.corpus.arrays import Mask, Numbers, distinct, is_first
from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.corpus.matcher import Matches, find, find_words
from keywd_scrapy.lang.aliases import aliases
from keywd_scrapy.lang.matching import Span, keyword_key

_PRIME = 2**31 - 1


class Postings(NamedTuple):
    """How often each key stands on each page that has it, by key and then by page."""

    keys: Numbers
    pages: Numbers
    counts: Numbers


class Mentions:
    """Pages are numbered in corpus order, and keys in the order of `keys`.

    Titles count only in `titled` and `is_titled`. A keyword that the user's aliases make of
    others counts their mentions too.
    """

    def __init__(
        self,
        corpus: Corpus,
        keywords: Iterable[tuple[str, str]],
        also: Mapping[str, Sequence[str]] | None = None,
    ) -> None:
        """`keywords` are pairs of a spelling and its language. `also` has other names of some."""
        self.positions = positions = corpus.positions(titles=True)
        wanted = {keyword: keyword_key(*keyword) for keyword in keywords}
        spelled = {wanted[keyword]: keyword for keyword in sorted(wanted)}
        words, word_keys = find_words(positions), list(positions.vocabulary.key_numbers)
        self.keys = sorted(
            {*spelled, *(word_keys[key] for key in distinct(words.phrase)[0].tolist())}
        )
        numbers = dict(zip(self.keys, count()))
        self.number_of = {keyword: numbers[key] for keyword, key in wanted.items()}
        """The number of each given keyword's key."""
        others = {keyword_key(term, corpus.lang): names for term, names in (also or {}).items()}
        phrases = [[*aliases().spellings(*spelled[key]), *others.get(key, ())] for key in spelled]
        found = find(positions, phrases, typed=False)
        matches = Matches.renumbered(
            len(numbers),
            (found, [numbers[key] for key in spelled]),
            (words, [-1 if key in spelled else numbers.get(key, -1) for key in word_keys]),
        )
        in_title = matches.in_title
        self.in_texts, self.in_titles = matches.where(~in_title), matches.where(in_title)
        self.postings = Postings(*(column.astype(np.int64) for column in self.in_texts.postings))
        self.df = self.in_texts.page_counts()
        self.is_counted = np.fromiter(
            map(set(corpus.articles.urls).__contains__, corpus.urls), bool
        )
        """The pages that count for a keyword of the site, as fronts do not."""

    def pages(self, key: int) -> dict[int, int]:
        """The tf on each counted page that mentions a key."""
        _, pages, counts = self._counted(key).postings
        return dict(zip(pages.tolist(), counts.tolist(), strict=True))

    def titled(self, key: int) -> set[int]:
        """The pages that have a key in their title."""
        return set(self.in_titles.pages(key))

    def is_titled(self, keys: Numbers, pages: Numbers) -> Mask:
        """Whether each key stands in the title of the page beside it."""
        return self.in_titles.counts(keys, pages) > 0

    def tf(self, keys: Numbers, pages: Numbers) -> Numbers:
        """How often each key stands on the page beside it."""
        return self.in_texts.counts(keys, pages)

    def places(self, key: int) -> Numbers:
        """The position of each mention's first token."""
        return self.in_texts.of(key).first

    def forms(self, key: int) -> Counter[str]:
        """How often each spelling of a key stands in the counted texts."""
        return Counter(self._counted(key).spellings())

    def spellings(self) -> dict[int, set[str]]:
        """The spellings of each key in the texts and titles."""
        tokens, spellings = self.positions.tokens, defaultdict[int, set[str]](set)
        for matches in self.in_texts, self.in_titles:
            ends = (tokens[matches.first].astype(np.int64) + 1) * (tokens[matches.last] + 2)
            codes = matches.phrase.astype(np.int64) << 32 | ends % _PRIME
            order = np.argsort(codes)
            examples = matches.where(order[is_first(codes[order])])
            for key, spelling in zip(examples.phrase.tolist(), examples.spellings(), strict=True):
                spellings[key].add(spelling)
        return spellings

    def stop_words(self) -> list[str]:
        """Those that the texts have, which have no key here."""
        vocabulary = self.positions.vocabulary
        forms = vocabulary.used(self.positions.tokens[self.positions.is_stop_word]).tolist()
        return sorted({vocabulary.lowered[form] for form in forms})

    def spans(self, page: int, keys: Iterable[int]) -> dict[int, list[Span]]:
        """Where each key stands in a page's text, in characters."""
        wanted, (starts, ends) = np.fromiter(keys, np.int64), self._spans
        lows, highs = np.searchsorted(
            self._cells, [wanted << 32 | page + n for n in (0, 1)]
        ).tolist()
        return {
            key: list(zip(starts[low:high].tolist(), ends[low:high].tolist(), strict=True))
            for key, low, high in zip(wanted.tolist(), lows, highs, strict=True)
        }

    def _counted(self, key: int) -> Matches:
        own = self.in_texts.of(key)
        return own.where(self.is_counted[own.page])

    @cached_property
    def _spans(self) -> tuple[Numbers, Numbers]:
        return self.in_texts.spans()

    @cached_property
    def _cells(self) -> Numbers:
        return self.in_texts.phrase.astype(np.int64) << 32 | self.in_texts.page
