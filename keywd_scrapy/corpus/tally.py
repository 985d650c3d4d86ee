"""The phrase candidates of many texts, added up. Topic labels and the profile choose from them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from itertools import islice
from math import log

from keywd_scrapy.text.analysis import Analysis
from keywd_scrapy.text.forms import best_form
from keywd_scrapy.text.matching import keyword_key, overlap
from keywd_scrapy.text.phrases.shortlist import unpack

CANDIDATES_PER_TEXT = 25


class Tally:
    """What each candidate weighs in some texts, by the keys of its words with spaces between.

    A text's best candidate weighs 1, and its n-th 1/√n.
    """

    def __init__(self, analyses: Iterable[Analysis] = ()) -> None:
        self.size = 0
        self.weights: defaultdict[str, float] = defaultdict(float)
        self._uses: defaultdict[str, list[tuple[str, str]]] = defaultdict(list)
        for analysis in analyses:
            self.add(analysis)

    def add(self, analysis: Analysis) -> None:
        """Count one more text."""
        self.size += 1
        best = islice(unpack(analysis.candidates), CANDIDATES_PER_TEXT)
        for rank, (_, spelling, keys) in enumerate(best, 1):
            key = " ".join(keys)
            self.weights[key] += rank**-0.5
            self._uses[key].append((spelling, analysis.lang))

    def texts(self, key: str) -> int:
        """How many texts have the candidate among their best."""
        return len(self._uses[key])

    def spelled(self, key: str) -> tuple[str, str]:
        """The form to print for a candidate, and the language of most texts that have it."""
        spellings, langs = map(Counter, zip(*self._uses[key], strict=True))
        return best_form(spellings), max(sorted(langs), key=langs.__getitem__)


def distinctive_keywords(groups: Mapping[int, Tally], count: int) -> dict[int, list[str]]:
    """The keywords that set each group of texts apart from the others, best first."""
    totals: Counter[str] = Counter()
    for tally in groups.values():
        totals.update(tally.weights)
    size = sum(tally.size for tally in groups.values())
    return {name: _distinctive(tally, totals, size, count) for name, tally in groups.items()}


def _distinctive(tally: Tally, totals: Mapping[str, float], size: int, count: int) -> list[str]:
    """A candidate scores its weight here, times the log of how much less it has elsewhere."""

    def score(key: str) -> float:
        weight = tally.weights[key]
        elsewhere = (totals[key] - weight + 1) / (size - tally.size + 1)
        return weight * log(weight / tally.size / elsewhere) * (1.5 if " " in key else 1)

    ranked = sorted(tally.weights, key=lambda key: (tally.texts(key) < 2, -score(key), key))
    chosen: dict[str, str] = {}
    for term, lang in map(tally.spelled, ranked):
        key = keyword_key(term, lang)
        if not any(overlap(key, other) for other in chosen):
            chosen[key] = term
        if len(chosen) == count:
            break
    return list(chosen.values())
