"""What the tagged articles up to some point tell of each tag, and the features made from that."""

from dataclasses import dataclass
from math import log, log1p

import numpy as np

from keywd_scrapy.arrays import Mask, Numbers
from keywd_scrapy.tagging.texts import Naming, Values

NEIGHBOURS = 15
ALIKE = 0.07
"""The cosine from which an article is a reason for a tag, or worth a link."""

_LEVELS = np.array([1, 2, 3, 5, 9])  # of how often a text names a tag


@dataclass
class TagHistory:
    """The tagged articles, oldest first. Only the first `seen` of them count."""

    articles: Numbers
    """Each one's place among all articles."""
    starts: Numbers
    """Where each one's `tags` begin, and where the last one's end."""
    tags: Numbers
    owners: Numbers
    """The tagged article of each entry of `tags`."""
    commonness: Values
    """For each tag, the share of all articles that name it."""
    named: Numbers
    """For each of `_LEVELS` and each tag, how many of the seen name it at least so often."""
    taken: Numbers
    """How many of those have the tag."""
    whitening: Values
    """The inverse Cholesky factor of the newest ones' cosines, for kernel ridge regression.

    Its leading block is that of the older ones alone, so one matrix serves every `seen`.
    """
    seen: int = 0

    @staticmethod
    def no_counts(tags: int) -> Numbers:
        """`named` or `taken` before any article is seen."""
        return np.zeros((len(_LEVELS), tags), np.int32)

    def tags_of(self, tagged: int) -> Numbers:
        """The tags of one of the tagged articles."""
        return self.tags[self.starts[tagged] : self.starts[tagged + 1]]

    def see(self, stop: int, owners: Numbers, tags: Numbers, counts: Numbers) -> None:
        """Take in the articles up to `stop`, given how often each names which tags."""
        own = slice(self.starts[self.seen], self.starts[stop])
        given = self.owners[own].astype(np.int64) << 32 | self.tags[own]
        is_taken = np.isin(owners.astype(np.int64) << 32 | tags, given)
        for level, least in enumerate(_LEVELS):
            np.add.at(self.named[level], tags[counts >= least], 1)
            np.add.at(self.taken[level], tags[(counts >= least) & is_taken], 1)
        self.seen = stop

    def uses(self) -> Values:
        """How many of the seen articles have each tag."""
        return self._spread(np.ones(self.seen))

    def on_similar(self, cosines: Values) -> Mask:
        """Whether a seen article that is like a text has each tag."""
        return np.greater(self._spread(1.0 * (cosines[self.articles[: self.seen]] >= ALIKE)), 0)

    def features(self, place: int, cosines: Values, naming: Naming) -> dict[str, Values | float]:
        """The evidence for each tag, for a text with this place and these cosines to all."""
        uses, is_named = self.uses(), naming.count > 0
        ridge = self._ridge(cosines[self.articles[: self.seen]]).clip(0)
        level = np.searchsorted(_LEVELS, naming.count, "right") - 1, np.arange(len(uses))
        precision = (self.taken[level] + 0.5) / (self.named[level] + 1.5)
        return {
            "constant": 1.0,
            "regression": np.log(ridge + 0.03),
            "share": np.log((uses + 0.1) / (self.seen + 1)),
            "long unused": np.log1p(self._unused_for(place)) / 2,
            "used once": 1.0 * (uses == 1),
            "named": 1.0 * is_named,
            "named often": np.log1p(naming.count),
            "named in title": naming.in_title,
            "named early": naming.early,
            "named as keyword": naming.as_keyword,
            "named everywhere": is_named * np.log(self.commonness) / 2,
            "given when named": is_named * np.log(precision / (1 - precision)),
            "seldom given unnamed": ~is_named * np.log(1 - (self.taken[0] + 1) / (uses + 2)),
            "words": naming.words,
            "words often": np.log1p(naming.loose_count),
            "all regressions": log(ridge.sum() + 0.1),
            "all tags": log1p(np.count_nonzero(uses)) - 5,
        }

    def _spread(self, weights: Values) -> Values:
        """For each tag, the sum of the weights of the seen articles that have it."""
        end = self.starts[self.seen]
        sums = np.bincount(self.tags[:end], weights[self.owners[:end]], len(self.commonness))
        return sums.astype(np.float64)

    def _unused_for(self, place: int) -> Numbers:
        """For each tag, how many seen articles lie between a place and the tag's nearest use."""
        end, at = self.starts[self.seen], np.searchsorted(self.articles[: self.seen], place)
        distances = np.full(len(self.commonness), self.seen)
        np.minimum.at(distances, self.tags[:end], np.abs(2 * (self.owners[:end] - at) + 1) // 2)
        return distances

    def _ridge(self, alike: Values) -> Values:
        """Articles that are too old for the regression count if they are among the nearest."""
        first = min(len(self.articles) - len(self.whitening), self.seen)
        block = self.whitening[: self.seen - first, : self.seen - first]
        least = np.partition(alike, -NEIGHBOURS)[-NEIGHBOURS] if len(alike) > NEIGHBOURS else 0
        weights = np.where(alike >= least, alike, 0)
        weights /= 1 + weights.sum()
        weights[first:] = (block @ alike[first:].astype(np.float32)) @ block
        return self._spread(weights)
