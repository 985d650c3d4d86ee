"""A site's own keywords: what its pages put first, and what general language seldom says."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.corpus.positions import Positions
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
from keywd_scrapy.text.analysis import word_key
from keywd_scrapy.text.matching import keyword_key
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


def site_keywords(corpus: Corpus, limit: int = 0) -> list[SiteKeyword]:
    """The keywords of a corpus or a selection, best first. A `limit` of 0 gives all.

    Fronts repeat what articles say, and are weighed only where there is nothing else.
    """
    texts, kinds = corpus.column("text_digest"), corpus.column("kind")
    articles = [text for url, text in texts.items() if kinds[url] is not Kind.FRONT]
    version = corpus.store.get("tokenizer")
    sample = read_sample(corpus.store, sample_of(articles or texts.values()), version)
    ranked = _under_aliases(rank_keywords(sample, corpus.lang))[: limit or None]
    counter = _PageCounter(corpus)
    return [
        SiteKeyword(term, max(0.001, round(score / ranked[0][1], 3)), counter.count(term, merged))
        for term, score, merged in ranked
    ]


def rank_keywords(sample: Sequence[Sampled], lang: str) -> dict[Candidate, float]:
    """The score of each keyword of some texts, best first. `lang` is that of most of them.

    It is the product of what the keyword weighs among the texts' own candidates, how varied its
    contexts are, and the logarithm of how much more often it stands here than anywhere.
    """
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


def _under_aliases(scores: Mapping[Candidate, float]) -> list[tuple[str, float, list[Candidate]]]:
    """Each term to print, with the summed score of the candidates that it stands for."""
    own = aliases()
    groups: dict[str, tuple[str, list[Candidate]]] = {}
    for candidate in scores:
        term = own.shown(candidate.term, candidate.lang)
        groups.setdefault(term.casefold(), (term, []))[1].append(candidate)
    rows = [(term, sum(map(scores.__getitem__, group)), group) for term, group in groups.values()]
    return sorted(rows, key=lambda row: -row[1])


class _PageCounter:
    """Counts the texts that have a keyword: by df for a word, else in the stored tokens."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus

    def count(self, term: str, merged: Sequence[Candidate]) -> int:
        """How many texts have a term, or any spelling that the aliases make it of."""
        lang, own = merged[0].lang, aliases()
        spellings = {candidate.term for candidate in merged}
        spellings.update(entry for entry in own.entries if own.shown(entry, lang) == term)
        spellings.add(term)
        known = max(self._df(spelling, lang) for spelling in spellings)
        if not known or len({keyword_key(spelling, lang) for spelling in spellings}) > 1:
            pages = {page for spelling in spellings for page in self._pages(spelling, lang)}
            known = max(known, len(pages))
        return max(known, *(candidate.texts for candidate in merged))

    def _df(self, spelling: str, lang: str) -> int:
        return self._corpus.df(spelling, lang) if len(segment(spelling, lang)) == 3 else 0

    @cached_property
    def _positions(self) -> Positions:
        return self._corpus.positions()

    def _pages(self, spelling: str, lang: str) -> Iterator[int]:
        """The last word is found by its key, and those before it by the rule of `keyword_key`."""
        positions, words = self._positions, segment(spelling, lang)[1::2] or [""]
        keys, vocabulary = positions.keys, positions.vocabulary
        last = np.flatnonzero(keys == vocabulary.key_numbers.get(word_key(words[-1], lang), -1))
        firsts = last[last >= len(words) - 1] - len(words) + 1
        wanted, start = keyword_key(spelling, lang), words[0][:1].lower()
        for at, form in zip(firsts.tolist(), positions.tokens[firsts].tolist(), strict=True):
            if vocabulary.forms[form][:1].lower() == start:
                here = slice(at, at + len(words))
                numbers = np.column_stack([positions.gaps[here], positions.tokens[here]]).ravel()
                found = "".join([vocabulary.forms[number] for number in numbers[1:].tolist()])
                if keyword_key(found, lang) == wanted:
                    yield positions.documents.item(at)
