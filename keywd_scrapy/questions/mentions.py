"""The matches of any number of keywords, by key and page."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import count

import numpy as np

from keywd_scrapy.arrays import Mask, Numbers, ranges, sorting_order, starts_of_runs
from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.corpus.matcher import Matches, find
from keywd_scrapy.corpus.positions import Positions
from keywd_scrapy.lang.aliases import aliases
from keywd_scrapy.lang.matching import keyword_key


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
        self.positions = corpus.positions(titles=True)
        wanted = dict(_with_keys(self.positions, keywords))
        spelled = {wanted[keyword]: keyword for keyword in sorted(wanted)}
        self.keys = sorted(spelled)
        numbers = dict(zip(self.keys, count()))
        self.number_of = {keyword: numbers[key] for keyword, key in wanted.items()}
        """The number of each given keyword's key."""
        others = {keyword_key(term, corpus.lang): names for term, names in (also or {}).items()}
        phrases = [[*aliases().spellings(*spelled[key]), *others.get(key, ())] for key in self.keys]
        matches = find(self.positions, phrases, typed=False)
        in_title = matches.in_title
        self.in_texts, self.in_titles = matches.where(~in_title), matches.where(in_title)
        del matches
        is_new = starts_of_runs(self.in_texts.phrase) | starts_of_runs(self.in_texts.page)
        self.df = np.bincount(self.in_texts.phrase[is_new], minlength=len(self.keys))
        articles = set(corpus.articles.urls)
        self.is_counted = np.fromiter(map(articles.__contains__, corpus.urls), bool)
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
        lows, highs = self._bounds(keys, pages)
        return highs - lows

    def places(self, key: int) -> Numbers:
        """The position of each mention's first token."""
        return self.in_texts.of(key).first

    def forms(self, key: int) -> Counter[str]:
        """How often each spelling of a key stands in the counted texts."""
        examples, counts = by_spelling(self._counted(key))
        forms: Counter[str] = Counter()
        for spelling, uses in zip(examples.spellings(), counts.tolist(), strict=True):
            forms[spelling] += uses
        return forms

    def all_spans(self, keys: Numbers, pages: Numbers) -> tuple[Numbers, Numbers, Numbers]:
        """The tf of each key on the page beside it, and where all these mentions begin and end."""
        lows, highs = self._bounds(keys, pages)
        return highs - lows, *self.in_texts.where(ranges(lows, highs - lows)).spans()

    def stop_words(self) -> list[str]:
        """Those that the texts have, which have no key here."""
        vocabulary, found = self.positions.vocabulary, set[int]()
        for lang, here in self.positions.languages():
            forms = vocabulary.used(self.positions.tokens[here])
            found.update(forms[vocabulary.stop_words(lang)[forms]].tolist())
        return sorted({vocabulary.lowered[form] for form in found})

    def _counted(self, key: int) -> Matches:
        own = self.in_texts.of(key)
        return own.where(self.is_counted[own.page])

    def _bounds(self, keys: Numbers, pages: Numbers) -> tuple[Numbers, Numbers]:
        """Sorted, the cells are found several times as fast."""
        order = sorting_order(wanted := keys.astype(np.int64) * len(self.is_counted) + pages)
        bounds = np.empty((2, len(order)), np.int64)
        bounds[:, order] = [np.searchsorted(self._cells, wanted[order] + n) for n in (0, 1)]
        return bounds[0], bounds[1]

    @cached_property
    def _cells(self) -> Numbers:
        return self.in_texts.phrase.astype(np.int64) * len(self.is_counted) + self.in_texts.page


def by_spelling(matches: Matches) -> tuple[Matches, Numbers]:
    """One match for each phrase and token, and how many are like it. Longer ones stand alone."""
    is_plain = (matches.first == matches.last) & ((matches.before | matches.after) == 0)
    size = matches.positions.vocabulary.end + 1
    plain = np.flatnonzero(is_plain)
    codes = matches.phrase[plain].astype(np.int64) * size
    codes += matches.positions.tokens[matches.first[plain]]
    order = sorting_order(codes)
    firsts, others = np.flatnonzero(starts_of_runs(codes[order])), np.flatnonzero(~is_plain)
    counts = np.append(np.diff(firsts, append=len(order)), np.ones(len(others), np.int64))
    return matches.where(np.append(plain[order[firsts]], others)), counts


def _with_keys(
    positions: Positions, keywords: Iterable[tuple[str, str]]
) -> Iterator[tuple[tuple[str, str], str]]:
    """The vocabulary knows the key of most, which are single tokens."""
    vocabulary = positions.vocabulary
    tables = {
        lang: (vocabulary.keys(lang) * ~vocabulary.stop_words(lang)).tolist()
        for lang in set(positions.langs)
    }
    names, forms = list(vocabulary.key_numbers), vocabulary.numbers
    for term, lang in keywords:
        known = lang in tables and term in forms and names[tables[lang][forms[term]]]
        yield (term, lang), known or keyword_key(term, lang)
