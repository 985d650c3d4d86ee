"""Average-link clustering of a sparse graph of similarities."""

import heapq
from math import comb
from typing import NamedTuple

Links = dict[int, dict[int, float]]
"""Each similarity both ways. A pair that is lacking counts as 0."""


class Linkage(NamedTuple):
    """When two groups are one. With a threshold alone, it is plain average link."""

    threshold: float
    """The least average similarity between them."""
    breadth: float = 0
    """From 0 to 1: how far that average is raised towards the cosine of the groups' centroids.
    So the many sides of a large story find together."""
    cohesion: float = 0
    """Two groups of several stay apart below this share of the average similarity within them."""

    def groups(self, links: Links, size: int) -> list[list[int]]:
        """The numbers below `size`, after joining the most similar two groups again and again."""
        groups = _Groups(links, size)
        pairs = (
            (-s, one, two) for one, own in links.items() for two, s in own.items() if one < two
        )
        waiting = sorted(pair for pair in pairs if -pair[0] >= self.threshold)
        while waiting:
            _, one, other = heapq.heappop(waiting)
            if groups.has(one, other) and groups.holds_together(one, other, self.cohesion):
                both = groups.join(one, other)
                for third in groups.sums[both]:
                    boost = (groups.spreads[both] * groups.spreads[third]) ** self.breadth
                    if (similarity := groups.average(both, third) * boost) >= self.threshold:
                        heapq.heappush(waiting, (-similarity, third, both))
        return list(groups.members.values())


class _Groups:
    """By number: the summed similarities between two groups, and 1 over each centroid's length."""

    def __init__(self, links: Links, size: int) -> None:
        self.members = {page: [page] for page in range(size)}
        self.sums = {page: dict(own) for page, own in links.items()}
        self._within, self.spreads = [0.0] * size, [1.0] * size

    def has(self, one: int, other: int) -> bool:
        return one in self.members and other in self.members

    def average(self, one: int, other: int) -> float:
        return self.sums[one][other] / len(self.members[one]) / len(self.members[other])

    def holds_together(self, one: int, other: int, share: float) -> bool:
        pairs = [comb(len(self.members[group]), 2) for group in (one, other)]
        within = self._within[one] + self._within[other]
        return not all(pairs) or self.average(one, other) >= share * within / sum(pairs)

    def join(self, one: int, other: int) -> int:
        """Replace two groups with their union. Returns its number."""
        both, within = len(self._within), self._within[one] + self._within[other]
        members = self.members[both] = self.members.pop(one) + self.members.pop(other)
        self._within.append(within := within + self.sums[one][other])
        self.spreads.append(len(members) / (len(members) + 2 * within) ** 0.5)
        joined = self.sums[both] = {}
        for part in (one, other):
            for third, total in self.sums.pop(part).items():
                if third not in (one, other):
                    del self.sums[third][part]
                    self.sums[third][both] = joined[third] = joined.get(third, 0) + total
        return both
