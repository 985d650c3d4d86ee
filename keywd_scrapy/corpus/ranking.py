"""A site's own keywords: what its pages put first, and what general language seldom says."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from keywd_scrapy.corpus.tally import (
    Sampled,
    TalliedKeyword,
    Tally,
    sample_of,
    usage_of,
    without_repeats,
)
from keywd_scrapy.lang.aliases import aliases
from keywd_scrapy.read.page import Kind

WEIGHED_CANDIDATES = 600
"""The weightiest of the pages' candidates. No other becomes a keyword of the site."""

_MARGINAL = 0.5  # for a keyword of one text, or of the texts in another language than most


class RankedKeyword(NamedTuple):
    """A keyword of a sample, whose pages are yet to be counted."""

    term: str
    score: float
    lang: str
    spellings: frozenset[str]
    """All that count for it: its own, and those that the aliases make it of."""
    texts: int
    """How many texts of the sample have it among their best candidates."""


def profile_sample(texts: Iterable[tuple[str, Kind]]) -> list[str]:
    """The digests of the texts to rank by, given each one's digest and kind.

    Fronts repeat what articles say, and count only where there is nothing else.
    """
    found = list(texts)
    articles = [text for text, kind in found if kind is not Kind.FRONT]
    return sample_of(articles or (text for text, _ in found))


def ranked_keywords(sample: Sequence[Sampled], lang: str) -> list[RankedKeyword]:
    """The keywords of some texts, best first. `lang` is that of most of them.

    Those that the aliases make one have the sum of their scores.
    """
    own, scores = aliases(), _scores(sample, lang)
    groups: dict[str, tuple[str, list[TalliedKeyword]]] = {}
    for candidate in scores:
        term = own.shown(candidate.term, candidate.lang)
        groups.setdefault(term.lower(), (term, []))[1].append(candidate)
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


def _scores(sample: Sequence[Sampled], lang: str) -> dict[TalliedKeyword, float]:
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
