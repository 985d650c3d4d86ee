"""The model of a site's tags, and how it judges one text."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from math import log, log1p
from pathlib import Path
from typing import NamedTuple

import numpy as np

from keywd_scrapy.arrays import Mask, Numbers
from keywd_scrapy.questions.likeness import Likeness, hashed
from keywd_scrapy.tagging.history import TagHistory
from keywd_scrapy.tagging.regression import chances
from keywd_scrapy.tagging.tagset import TagSet, plain
from keywd_scrapy.tagging.texts import Naming, TextEvidence, Values

WEIGHTS_PATH = Path(__file__).with_name("weights.toml")
CANDIDATES = 60
"""How many of the site's tags are weighed for a text: the likeliest by the shipped weights."""
NEW_CANDIDATES = 6
"""How many of a text's keywords may become new tags."""
LIKELY = 0.08, 0.08, 0.08, 0.25, 0.25
"""The chance that the first, second, … tag needs to be proposed by default."""


class Trust(NamedTuple):
    """What the default proposals would have been for the newest tagged articles."""

    articles: int = 0
    tags: int = 0
    """How many tags their authors gave them."""
    proposed: int = 0
    found: int = 0


class Evidence(NamedTuple):
    """A text's candidates, each with a row of features."""

    cosines: Values
    naming: Naming
    used: Numbers
    """Tags that the seen articles have."""
    of_used: Values
    has_reason: Mask
    """For each tag, whether the text has its words, or a similar article has it."""
    new: list[str]
    """Keywords that are none of those."""
    of_new: Values


class TagWeights(NamedTuple):
    """A weight for each feature of a tag in use, and of a new one."""

    used: Values
    new: Values


class TagCandidate(NamedTuple):
    """A candidate with its chance. A keyword that is no tag has no number."""

    chance: float
    name: str
    number: int | None
    is_new: bool
    has_reason: bool = True


@dataclass
class Subjects:
    """How many articles have each keyword among their best, as sorted `hashed` plain spellings."""

    keywords: Numbers
    tagged: Numbers
    """For each entry, which of the tagged articles has it. Their number for an untagged one."""

    def counts(self, keyword: int, seen: int) -> tuple[int, int]:
        """How many of the seen articles have it, and how many others."""
        start, stop = (np.searchsorted(self.keywords, keyword, side) for side in ("left", "right"))
        earlier = int(np.sum(self.tagged[start:stop] < seen))
        return earlier, int(stop - start) - earlier


@dataclass
class Tagger:
    """All that is learned of a site. Articles are numbered by date, oldest first."""

    tags: TagSet
    likeness: Likeness
    history: TagHistory
    subjects: Subjects
    weights: TagWeights
    trust: Trust
    neighbours: Numbers
    """For each of the newest tagged articles, the tagged ones that are most like it. -1 pads."""

    def evidence(
        self, texts: TextEvidence, text: int, place: int | None, cosines: Values
    ) -> Evidence:
        """The evidence in one of some texts. `place` is its number, if it is an article."""
        keywords = texts.keywords(text)
        naming, is_used = texts.naming(text, keywords), self.history.uses() > 0
        features = self.history.features(len(cosines) if place is None else place, cosines, naming)
        used = np.flatnonzero(is_used)
        rows = np.column_stack(np.broadcast_arrays(*_in_order(features, "used")))[used]
        best = np.argsort(-rows @ shipped_weights().used, kind="stable")[:CANDIDATES]
        new = {}
        for rank, (keyword, odds) in enumerate(keywords[:NEW_CANDIDATES], 1):
            if (tag := self.tags.number(keyword)) is None or not is_used[tag]:
                own = self._of_keyword(keyword, rank, odds, is_article=place is not None)
                new[keyword] = _in_order(own, "new")
        of_new = np.array(list(new.values())).reshape(len(new), len(shipped_weights().new))
        has_reason = self.history.on_similar(cosines) | (naming.count + naming.loose_count > 0)
        return Evidence(cosines, naming, used[best], rows[best], has_reason, list(new), of_new)

    def choices(self, evidence: Evidence, outside_list: bool = False) -> list[TagCandidate]:
        """A text's candidates, the likeliest first."""
        tags = self.tags.tags
        pairs = zip(
            evidence.used.tolist(), chances(evidence.of_used, self.weights.used), strict=True
        )
        found = [
            TagCandidate(float(chance), tags[n].name, n, False, evidence.has_reason[n])
            for n, chance in pairs
        ]
        for keyword, chance in zip(
            evidence.new, chances(evidence.of_new, self.weights.new), strict=True
        ):
            if (tag := self.tags.number(keyword)) is None or not tags[tag].is_listed:
                found.append(TagCandidate(float(chance), keyword, None, True))
        if self.tags.has_list:
            found = [c for c in found if outside_list or self.tags.is_allowed(c.number)]
            found += self._listed_but_unused(evidence.naming)
        return sorted(found, key=lambda choice: (-choice.chance, choice.name))

    def _listed_but_unused(self, naming: Naming) -> list[TagCandidate]:
        """Without an article to learn from, a text must have the tag's words. Not fitted."""
        evidence = np.maximum(naming.count, naming.loose_count / 4)
        odds = np.log(evidence + 1e-9) - 1.6 + naming.in_title + naming.early + naming.as_keyword
        tags, chance = self.tags.tags, 1 / (1 + np.exp(-odds))
        unused = np.flatnonzero((evidence > 0) & (self.history.uses() == 0)).tolist()
        return [
            TagCandidate(float(chance[n]), tags[n].name, n, True)
            for n in unused
            if tags[n].is_listed
        ]

    def _of_keyword(
        self, keyword: str, rank: int, odds: float, is_article: bool
    ) -> dict[str, float]:
        earlier, others = self.subjects.counts(hashed([plain(keyword)])[0], self.history.seen)
        return {
            "constant": 1,
            "rank": log(rank),
            "fit to print": odds / 2,
            "passed over": log1p(earlier),
            "elsewhere": log1p(max(0, others - is_article)),
            "several words": " " in keyword,
        }


def likely(choices: list[TagCandidate]) -> list[TagCandidate]:
    """Those that are proposed by default. That a site often gives a tag is not reason enough."""
    reasoned = (choice for choice in choices if choice.has_reason)
    return [one for one, least in zip(reasoned, LIKELY, strict=False) if one.chance >= least]


@cache
def shipped_weights() -> TagWeights:
    """What a site starts from. `benchmarks/tags.py --fit` wrote them."""
    return TagWeights(
        *(np.array(list(feature_weights()[k].values()), float) for k in TagWeights._fields)
    )


@cache
def feature_weights() -> dict[str, dict[str, float]]:
    """`shipped_weights` by the features' names."""
    return tomllib.loads(WEIGHTS_PATH.read_text(encoding="utf-8"))


def _in_order(features: Mapping[str, Values | float], kind: str) -> list[Values | float]:
    return [features[name] for name in feature_weights()[kind]]
