"""Topics from term counts alone: spectral clustering of a sample, and a centroid for each cluster.

The rules are functions of plain values, so a cluster job can fit on its driver and assign
on its workers.
"""

from base64 import b64decode, b64encode
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from math import log, sqrt
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from keywd_scrapy.corpus.tally import Sampled, Tally, distinctive_keywords
from keywd_scrapy.text.analysis import Analysis

Matrix = NDArray[np.float32]

MIN_TEXTS = 20
MAX_TOPICS = 12
TOPIC_KEYWORDS = 10
MIN_TOPIC_TEXTS = 3

_MAX_TERMS = 500  # of one text, the most frequent
_MAX_FEATURES = 20_000
_MAX_SHARE = 0.6  # a feature in more of the texts tells none apart
_MIN_STRENGTH = 0.04
_CLEAR_GAP = 0.35
_SAME_TOPIC = 0.8
_RESTARTS, _ROUNDS = 12, 25


class Features:
    """tf-idf vectors over the beginnings and ends of terms, which compounds share."""

    def __init__(self, df: dict[str, int], texts: int) -> None:
        self.df, self.texts = df, texts
        self._idf = np.log(texts / np.fromiter(df.values(), np.float32))
        self._columns_of = _Columns(df)

    @classmethod
    def of(cls, sample: Sequence[Analysis]) -> Self:
        """The affixes that some texts have in common, but not most."""
        terms = [_frequent_terms(analysis) for analysis in sample]
        affixes = {key: _affixes(key) for key in set(chain.from_iterable(terms))}
        df = Counter(chain.from_iterable({a for key in t for a in affixes[key]} for t in terms))
        shared = [affix for affix, count in df.items() if 1 < count <= _MAX_SHARE * len(sample)]
        kept = sorted(shared, key=lambda affix: (-df[affix], affix))[:_MAX_FEATURES]
        return cls({affix: df[affix] for affix in kept}, len(sample))

    def vector(self, analysis: Analysis) -> tuple[NDArray[np.intp], Matrix]:
        """A text's columns and their values. Unknown terms count in its length, which is 1."""
        terms = _frequent_terms(analysis)
        columns = np.fromiter(chain.from_iterable(map(self._columns_of.__getitem__, terms)), int)
        counts = np.repeat(np.fromiter(terms.values(), np.float32), 2)
        is_known = columns >= 0
        used, places = np.unique(columns[is_known], return_inverse=True)
        values = (1 + np.log(np.bincount(places, counts[is_known]))) * self._idf[used]
        unknown = (1 + np.log(counts[~is_known])) * log(self.texts)
        length = sqrt(values @ values + unknown @ unknown) or 1
        return used, (values / length).astype(np.float32)

    def matrix(self, analyses: Sequence[Analysis]) -> Matrix:
        """A row for each text."""
        rows = np.zeros((len(analyses), len(self.df)), np.float32)
        for row, analysis in zip(rows, analyses, strict=True):
            columns, values = self.vector(analysis)
            row[columns] = values
        return rows


class TopicModel:
    """A centroid for each topic. Topics are numbered from 1, the largest in the sample first."""

    def __init__(self, features: Features, centroids: Matrix) -> None:
        self._features, self._centroids = features, np.ascontiguousarray(centroids)
        self.keywords: dict[int, list[str]] = {}
        """Each topic's keywords, best first."""

    def assign(self, analysis: Analysis) -> tuple[int | None, float]:
        """A text's topic, or None if it fits none, and its cosine with that topic's centroid."""
        columns, values = self._features.vector(analysis)
        cosines = values @ self._centroids[columns]
        strength = round(float(cosines.max()), 4)
        return (int(cosines.argmax()) + 1 if strength >= _MIN_STRENGTH else None), strength

    def packed(self) -> dict[str, Any]:
        """The model as a JSON value."""
        centroids = b64encode(self._centroids.astype("<f4").tobytes()).decode()
        features = {"df": self._features.df, "texts": self._features.texts}
        return features | {"centroids": centroids, "keywords": list(self.keywords.items())}

    @classmethod
    def unpacked(cls, value: Mapping[str, Any]) -> Self:
        """The reverse of `packed`."""
        centroids = np.frombuffer(b64decode(value["centroids"]), "<f4")
        model = cls(Features(value["df"], value["texts"]), centroids.reshape(len(value["df"]), -1))
        model.keywords = dict(value["keywords"])
        return model


def fit_topics(sample: Sequence[Sampled]) -> TopicModel | None:
    """The topics of the texts that `tally.sample_of` names, in its order.

    None if they are too few, or do not fall into at least two groups.
    """
    if len(sample) < MIN_TEXTS:
        return None
    analyses = [text.analysis for text in sample]
    features = Features.of(analyses)
    centroids = _centroids(features.matrix(analyses))
    if len(centroids) < 2:
        return None
    model = TopicModel(features, _unit(np.array(centroids)).T)
    members: defaultdict[int, Tally] = defaultdict(Tally)
    for analysis in analyses:
        if topic := model.assign(analysis)[0]:
            members[topic].add(analysis)
    model.keywords = dict(sorted(distinctive_keywords(members, sample, TOPIC_KEYWORDS).items()))
    return model


def _centroids(rows: Matrix) -> list[Matrix]:
    """The sum of each cluster's rows, the largest cluster first."""
    rows = rows[rows.any(axis=1)]
    if len(rows) < 2 * MIN_TOPIC_TEXTS:
        return []
    lengths = np.sqrt(np.einsum("ij,ij->i", rows, rows))
    cosines = rows @ rows.T / np.outer(lengths, lengths)
    np.fill_diagonal(cosines, 0)
    groups = _merged(_k_means(_embedding(cosines)), cosines)
    groups.sort(key=lambda group: (-len(group), group[0]))
    return [rows[group].sum(axis=0) for group in groups if len(group) >= MIN_TOPIC_TEXTS]


class _Columns(dict[str, tuple[int, int]]):
    """The columns of each term's two affixes, or -1."""

    def __init__(self, affixes: Iterable[str]) -> None:
        self.columns = {affix: column for column, affix in enumerate(affixes)}

    def __missing__(self, key: str) -> tuple[int, int]:
        start, end = _affixes(key)
        found = self[key] = self.columns.get(start, -1), self.columns.get(end, -1)
        return found


def _affixes(key: str) -> tuple[str, str]:
    return f"<{key[:5]}", f"{key[-6:]}>"


def _frequent_terms(analysis: Analysis) -> dict[str, int]:
    counts = analysis.counts
    return counts if len(counts) <= _MAX_TERMS else dict(Counter(counts).most_common(_MAX_TERMS))


def _embedding(cosines: Matrix) -> Matrix:
    """Each text's place by the graph of its nearest neighbours, with a column for each topic."""
    size = len(cosines)
    neighbours = min(size - 1, max(5, size // 15), 40)
    weakest = np.partition(cosines, -neighbours, axis=1)[:, [-neighbours]]
    graph = np.where(cosines >= weakest, cosines, 0)
    graph += graph.T.copy()
    degrees = graph.sum(axis=1)
    degrees += degrees.mean() / 2 + 1e-9  # or a few texts that are much alike would be a topic
    values, vectors = np.linalg.eigh(graph / np.sqrt(np.outer(degrees, degrees)))
    count = _number_of_topics(values[::-1])
    return _unit(vectors[:, -count:] * values[-count:])


def _number_of_topics(eigenvalues: Matrix) -> int:
    """As many as stand clearly apart, else as many as the number of texts suggests."""
    leading = eigenvalues[1 : MAX_TOPICS + 1]
    gaps = leading[:-1] - leading[1:]
    if gaps.max() > _CLEAR_GAP * eigenvalues[0]:
        return int(gaps.argmax()) + 2
    return min(MAX_TOPICS, max(2, round(sqrt(len(eigenvalues)))))


def _k_means(points: Matrix) -> list[list[int]]:
    """The members of a cluster for each column, by cosine: the best of several seeded starts."""
    count, random = points.shape[1], np.random.RandomState(0)  # whose stream numpy keeps fixed
    results = [_refined(points, _spread_out(points, count, random)) for _ in range(_RESTARTS)]
    labels = max(results, key=lambda cosines: float(cosines.max(axis=1).sum())).argmax(axis=1)
    return [np.flatnonzero(labels == label).tolist() for label in np.unique(labels)]


def _spread_out(points: Matrix, count: int, random: np.random.RandomState) -> Matrix:
    """The starting centres of k-means++."""
    chosen = [random.randint(len(points))]
    while len(chosen) < count:
        distances = np.maximum(1 - (points @ points[chosen].T).max(axis=1).astype(float), 1e-9)
        chosen.append(int(random.choice(len(points), p=distances / distances.sum())))
    return points[chosen]


def _refined(points: Matrix, centres: Matrix) -> Matrix:
    """Each point's cosine with each centre, once those have moved into their clusters."""
    members = np.eye(len(centres), dtype=np.float32)
    for _ in range(_ROUNDS):
        centres = _unit(members[(points @ centres.T).argmax(axis=1)].T @ points)
    return points @ centres.T


def _merged(groups: Iterable[list[int]], cosines: Matrix) -> list[list[int]]:
    """Join groups whose texts are nearly as like each other's as like their own."""

    def likeness(one: list[int], other: list[int]) -> float:
        pairs = len(one) * (len(other) - (one is other))
        return float(cosines[np.ix_(one, other)].sum()) / max(pairs, 1)

    joined: list[list[int]] = []
    for group in groups:
        own = likeness(group, group)
        for other in joined:
            if likeness(group, other) > _SAME_TOPIC * sqrt(own * likeness(other, other)):
                other.extend(group)
                break
        else:
            joined.append(group)
    return joined


def _unit(rows: NDArray[np.floating]) -> Matrix:
    lengths = np.sqrt(np.einsum("ij,ij->i", rows, rows))[:, None]
    return np.asarray(rows / np.maximum(lengths, 1e-9), np.float32)
