"""What some texts say by themselves: their terms, their keywords, and which tags they name."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from keywd_scrapy.arrays import Mask, Multimap, Numbers, starts_of_runs, tallied
from keywd_scrapy.corpus.document import main_language
from keywd_scrapy.corpus.matcher import find
from keywd_scrapy.corpus.positions import Positions
from keywd_scrapy.keyphrases.shortlist import unpack, without_variants
from keywd_scrapy.questions.likeness import TermVector, hashed
from keywd_scrapy.tagging.tagset import TagSet

Values = NDArray[np.floating]

KEYWORDS = 10
"""How many of a text's keywords are compared with the tags."""

_DAMPING = 0.8  # the power of a count
_LEAD = 80  # words, which count twice. Those of the title count three times.
_SHORTEST_PART = 5  # of a compound, in letters


class Naming(NamedTuple):
    """How one text names each tag. Each array has an entry for every tag."""

    count: Numbers  # type: ignore[assignment]
    in_title: Values
    early: Values
    """1 for a tag that opens the text, and near 0 for one that comes late."""
    words: Values
    """The share of the tag's words that the text has, also inside compounds."""
    loose_count: Values
    """How often it has the rarest of them."""
    as_keyword: Values
    """1/√rank among the text's keywords."""


class TextEvidence:
    """Some texts, given by their tokens with titles, and by their packed phrase candidates."""

    def __init__(self, positions: Positions, candidates: Sequence[str], tags: TagSet) -> None:
        self._positions, self._candidates, self._tags = positions, candidates, tags
        self.owners, self._terms, self._counts = _counted(positions)
        """The text of each entry of `all_terms`."""
        self._starts = np.searchsorted(self.owners, np.arange(len(candidates) + 1))
        keys = list(positions.vocabulary.key_numbers)
        self.all_terms = TermVector(hashed(keys)[self._terms], self._counts**_DAMPING)
        self._parts = _Parts(tags.words(main_language(Counter(positions.langs))), keys)
        # A tag none of whose words is there needs no search, which spares a draft most of them.
        asked = np.flatnonzero(self._parts.may_be_named(self._terms) | tags.has_other_words)
        found = find(positions, [tags.phrases[tag] for tag in asked], typed=False)
        self._matches = found.where(np.argsort(found.first, kind="stable"))
        self._named = asked[self._matches.phrase]
        self._bounds = np.searchsorted(self._matches.page, np.arange(len(candidates) + 1))

    def terms(self, text: int) -> TermVector:
        """One text's terms."""
        own = slice(*self._starts[text : text + 2])
        return TermVector(self.all_terms.hashes[own], self.all_terms.weights[own])

    def keywords(self, text: int) -> list[tuple[str, float]]:
        """A text's best phrases, each with the log-odds that an editor would print it."""
        ranked = without_variants(unpack(self._candidates[text]), self._positions.langs[text])
        return [(spelling, score) for score, spelling, _ in islice(ranked, KEYWORDS)]

    def mentions(self) -> tuple[Numbers, Numbers, Numbers]:
        """Each text with each tag that it names, and how often."""
        cells, counts = tallied(self._matches.page.astype(np.int64) << 32 | self._named)
        return cells >> 32, cells & 0xFFFFFFFF, counts

    def spellings(self, text: int, tag: int) -> list[str]:
        """The words by which a text names a tag, each once."""
        start, stop = self._bounds[text : text + 2]
        places = start + np.flatnonzero(self._named[start:stop] == tag)
        return list(dict.fromkeys(self._matches.where(places[:20]).spellings()))

    def naming(self, text: int, keywords: Iterable[tuple[str, float]]) -> Naming:
        """How a text with these `keywords` names the tags."""
        own, size = slice(*self._bounds[text : text + 2]), len(self._tags)
        tags, first = self._named[own], self._matches.first[own]
        in_title, early, as_keyword = np.zeros((3, size))
        in_title[tags[first < self._positions.text_starts[text]]] = 1
        early[tags[::-1]] = 1 / (1 + (first[::-1] - self._positions.starts[text]) / 50)
        for rank, (keyword, _) in reversed(list(enumerate(keywords, 1))):
            if (tag := self._tags.number(keyword)) is not None:
                as_keyword[tag] = rank**-0.5
        entries = slice(*self._starts[text : text + 2])
        words, loose = self._parts.in_text(self._terms[entries], self._counts[entries])
        return Naming(np.bincount(tags, minlength=size), in_title, early, words, loose, as_keyword)


class _Parts:
    """Which terms hold which words of the tags: whole, or as a compound's start or end."""

    def __init__(self, words_of_tags: Sequence[Sequence[str]], keys: Sequence[str]) -> None:
        self._sizes = np.fromiter(map(len, words_of_tags), np.intp)
        self._owners = np.repeat(np.arange(len(words_of_tags)), self._sizes)
        words = [word for words in words_of_tags for word in words]
        pairs = set(_beginning_with(words, keys))
        pairs.update(_beginning_with([word[::-1] for word in words], [key[::-1] for key in keys]))
        self._words, terms = np.array(sorted(pairs), np.intp).reshape(-1, 2).T
        self._by_term = Multimap(terms, len(keys))

    def may_be_named(self, terms: Numbers) -> Mask:
        """For each tag, whether these terms hold any of its words, or it has none."""
        terms = tallied(terms)[0]
        shares, _ = self.in_text(terms, np.ones_like(terms))
        return np.asarray((shares > 0) | (self._sizes == 0))

    def in_text(self, terms: Numbers, counts: Numbers) -> tuple[Values, Values]:
        """For each tag, the share of its words in a text, and the count of the rarest."""
        places, rows = self._by_term.join(terms)
        found = np.bincount(self._words[rows], counts[places], len(self._owners))
        size, firsts = len(self._sizes), np.flatnonzero(starts_of_runs(self._owners))
        rarest = np.zeros(size)
        rarest[self._owners[firsts]] = np.minimum.reduceat(found, firsts)
        return np.bincount(self._owners, found > 0, size) / np.maximum(self._sizes, 1), rarest


def _beginning_with(words: Sequence[str], keys: Sequence[str]) -> Iterable[tuple[int, int]]:
    """The numbers of each word and of each key that is it or, if it is long, begins with it."""
    order = sorted(range(len(keys)), key=keys.__getitem__)
    ordered = list(map(keys.__getitem__, order))
    for number, word in enumerate(words):
        start = bisect_left(ordered, word)
        end = word + ("\U0010ffff" if len(word) >= _SHORTEST_PART else ".")  # "-" sorts before "."
        yield from ((number, key) for key in order[start : bisect_left(ordered, end, start)])


def _counted(positions: Positions) -> tuple[Numbers, Numbers, Numbers]:
    """Each text with each of its terms, and the weighted count."""
    keys, known = positions.keys, positions.vocabulary.key_numbers
    is_term = np.fromiter((len(key) > 1 and not key.isdigit() for key in known), bool)
    at = np.flatnonzero(is_term[keys] & ~positions.is_stop_word)
    texts = positions.documents[at]
    cells, place = texts.astype(np.int64) << 32 | keys[at], at - positions.text_starts[texts]
    found, counts = tallied(np.concatenate([cells, cells[place < _LEAD], cells[place < 0]]))
    return found >> 32, found & 0xFFFFFFFF, counts
