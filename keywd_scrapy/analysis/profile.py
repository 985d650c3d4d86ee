"""A site's own keywords: what its pages put first, and what general language seldom says."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.corpus.document import Statistics
from keywd_scrapy.corpus.positions import Mask, Numbers, Positions
from keywd_scrapy.corpus.tally import (
    Candidate,
    Sampled,
    Tally,
    read_sample,
    sample_of,
    usage_of,
    without_repeats,
)
from keywd_scrapy.text.aliases import aliases
from keywd_scrapy.text.language import language
from keywd_scrapy.text.matching import keyword_key, modifier_key, readings
from keywd_scrapy.text.page import Kind
from keywd_scrapy.text.tokens import segment

WEIGHED_CANDIDATES = 600
"""The weightiest of the pages' candidates. No other becomes a keyword of the site."""

_MARGINAL = 0.5  # for a keyword of one text, or of the texts in another language than most


@dataclass(frozen=True, slots=True)
class SiteKeyword:
    """A keyword of many pages. The best scores 1, and `pages` counts the texts that have it."""

    term: str
    score: float
    pages: int


class RankedKeyword(NamedTuple):
    """A keyword of a sample, whose pages are yet to be counted."""

    term: str
    score: float
    lang: str
    spellings: frozenset[str]
    """All that count for it: its own, and those that the aliases make it of."""
    texts: int
    """How many texts of the sample have it among their best candidates."""


def site_keywords(corpus: Corpus, limit: int = 0) -> list[SiteKeyword]:
    """The keywords of a corpus or a selection, best first. A `limit` of 0 gives all.

    Fronts repeat what articles say, and are weighed only where there is nothing else.
    """
    texts, kinds = corpus.column("text_digest"), corpus.column("kind")
    articles = [text for url, text in texts.items() if kinds[url] is not Kind.FRONT]
    version = corpus.store.get("tokenizer")
    sample = read_sample(corpus.store, sample_of(articles or texts.values()), version)
    ranked, search = ranked_keywords(sample, corpus.lang)[: limit or None], _TokenSearch(corpus)
    return [counted(keyword, corpus, search.pages_with) for keyword in ranked]


def ranked_keywords(sample: Sequence[Sampled], lang: str) -> list[RankedKeyword]:
    """The keywords of some texts, best first. `lang` is that of most of them.

    Those that the aliases make one have the sum of their scores.
    """
    own, scores = aliases(), _scores(sample, lang)
    groups: dict[str, tuple[str, list[Candidate]]] = {}
    for candidate in scores:
        term = own.shown(candidate.term, candidate.lang)
        groups.setdefault(term.casefold(), (term, []))[1].append(candidate)
    listed = defaultdict(set)
    for entry in own.entries:
        listed[own.shown(entry, lang)].add(entry)
    ranked = [
        RankedKeyword(
            term,
            sum(scores[candidate] for candidate in group),
            group[0].lang,
            frozenset([term, *listed[term], *(candidate.term for candidate in group)]),
            max(candidate.texts for candidate in group),
        )
        for term, group in groups.values()
    ]
    ranked.sort(key=lambda keyword: -keyword.score)
    return [k._replace(score=max(0.001, round(k.score / ranked[0].score, 3))) for k in ranked]


def counted(
    keyword: RankedKeyword, statistics: Statistics, pages_with: Callable[[RankedKeyword], int]
) -> SiteKeyword:
    """A keyword with its number of pages: df for one word, else what `pages_with` counts."""
    keys = {keyword_key(spelling, keyword.lang) for spelling in keyword.spellings}
    is_word = len(keys) == 1 and len(segment(keyword.term, keyword.lang)) == 3
    pages = (is_word and statistics.df(keyword.term, keyword.lang)) or pages_with(keyword)
    return SiteKeyword(keyword.term, keyword.score, pages or keyword.texts)


def _scores(sample: Sequence[Sampled], lang: str) -> dict[Candidate, float]:
    """A keyword's weight among the texts' own candidates, times its variety and keyness."""
    tally = Tally(text.analysis for text in sample)
    candidates = tally.best(tally.weights, WEIGHED_CANDIDATES)
    usages = usage_of(candidates, sample)
    scores = {}
    for candidate in candidates:
        usage = usages[candidate.term]
        doubt = _MARGINAL if candidate.texts == 1 or candidate.lang != lang else 1
        scores[candidate] = tally.weights[candidate.key] * usage.variety * usage.keyness * doubt
    candidates.sort(key=lambda candidate: (-scores[candidate], candidate.key))
    return {shown: scores[candidate] for candidate, shown in without_repeats(candidates)}


class _TokenSearch:
    """Finds a few keywords in the stored tokens, by the rule of `text.matching.Finder`."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus

    def pages_with(self, keyword: RankedKeyword) -> int:
        """How many texts have any of a keyword's spellings."""
        places: list[int] = []
        for spelling in keyword.spellings:
            words, key = segment(spelling, keyword.lang)[1::2], keyword_key(spelling, keyword.lang)
            if words:
                places += self._as_tokens(words, key, keyword.lang)
            if len(words) == 1:
                places += self._inside_tokens(key, keyword.lang)
        return len(set(self._positions.documents[places].tolist()))

    @cached_property
    def _positions(self) -> Positions:
        return self._corpus.positions()

    def _as_tokens(self, words: list[str], key: str, lang: str) -> Iterator[int]:
        """The last word is found by its key, and only there are the others looked at."""
        positions, vocabulary = self._positions, self._positions.vocabulary
        keys, head = positions.keys, language(lang).token_key(words[-1])
        firsts = np.flatnonzero(keys[len(words) - 1 :] == vocabulary.key_numbers.get(head, -1))
        if len(words) > 1:
            firsts = firsts[self._may_open(positions.tokens[firsts], key, lang)]
        runs = firsts[:, None] + np.arange(len(words))
        forms = np.dstack([positions.gaps[runs], positions.tokens[runs]])
        for at, numbers in zip(
            firsts.tolist(), forms.reshape(-1, 2 * len(words)).tolist(), strict=True
        ):
            found = "".join([vocabulary.forms[number] for number in numbers[1:]])
            if keyword_key(found, lang) == key:
                yield at

    def _may_open(self, tokens: Numbers, key: str, lang: str) -> Mask:
        """Which tokens may be the first word of a phrase."""
        distinct, places = np.unique(tokens, return_inverse=True)
        forms = map(self._positions.vocabulary.forms.__getitem__, distinct.tolist())
        return np.array([key.startswith(modifier_key(form, lang)) for form in forms], bool)[places]

    def _inside_tokens(self, key: str, lang: str) -> list[int]:
        """As "MP3" stands in "MP3-Player"."""
        positions, forms = self._positions, self._positions.vocabulary.forms
        start = key[:2]
        numbers = [
            number
            for number in positions.vocabulary.used(positions.tokens).tolist()
            if not forms[number].isalpha()
            and start in forms[number].casefold()
            and any(word == key for word, _, _ in readings(forms[number], lang)[1:])
        ]
        return list(np.flatnonzero(np.isin(positions.tokens, numbers)).tolist())
