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
from keywd_scrapy.lang.synonyms import Synonyms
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
    """All that count for it: its own, its synonyms, and those that the aliases make it of."""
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

    Those that name one thing have the sum of their scores, under the user's alias or else the
    best one's term.
    """
    own, scores, synonyms = aliases(), _scores(sample, lang), synonyms_in(sample)
    groups: defaultdict[str, list[TalliedKeyword]] = defaultdict(list)
    for candidate in scores:
        groups[synonyms.row(candidate.term, candidate.lang)].append(candidate)
    listed = defaultdict(set)
    for entry in own.entries:
        listed[own.shown(entry, lang)].add(entry)
    ranked = []
    for row, group in groups.items():
        terms = [own.listed(candidate.term, candidate.lang) for candidate in group]
        term, first = next(filter(None, terms), group[0].term), group[0]
        spellings = {term, *listed[term], *(c.term for c in group), *synonyms.spellings(row, lang)}
        score, texts = sum(map(scores.__getitem__, group)), max(c.texts for c in group)
        ranked.append(RankedKeyword(term, score, first.lang, frozenset(spellings), texts))
    ranked.sort(key=lambda keyword: -keyword.score)
    return [k._replace(score=max(0.001, round(k.score / ranked[0].score, 3))) for k in ranked]


def synonyms_in(sample: Iterable[Sampled]) -> Synonyms:
    """The things that have several names in some texts."""
    return Synonyms(("".join(text.segments), text.analysis.lang) for text in sample)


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
