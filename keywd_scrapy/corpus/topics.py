"""Topics from term counts alone: spectral clustering of a sample, and a centroid for each cluster.

The rules are functions of plain values, so a cluster job can fit on its driver and assign
on its workers.
"""

from base64 import b64decode, b64encode
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, count, islice, repeat
from math import log, sqrt
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from keywd_scrapy.corpus.arrays import Numbers
from keywd_scrapy.keyphrases.analysis import Analysis

Matrix = NDArray[np.float32]
Assignment = tuple[int | None, float]
"""A text's topic, or None if it fits none, and its cosine with the nearest centroid."""

MIN_TEXTS = 20
MAX_TOPICS = 12
MIN_TOPIC_TEXTS = 3

_MAX_TERMS = 500  # of one text, the most frequent
_MAX_FEATURES = 20_000
_BATCH = 500
_MAX_SHARE = 0.6  # a feature in more of the texts tells none apart
_MIN_STRENGTH = 0.04
_CLEAR_GAP = 0.35
_SAME_TOPIC = 0.8
_RESTARTS, _ROUNDS = 12, 25


class SparseMatrix(NamedTuple):
    """The cells of a sparse matrix with a row for each text, by row."""

    rows: Numbers
    columns: Numbers
    values: NDArray[np.floating]


class Vectorizer:
    """tf-idf vectors over the beginnings and ends of terms, which compounds share."""

    def __init__(self, df: dict[str, int], texts: int) -> None:
        self.df, self.texts = df, texts
        self._columns = dict(zip(df, count()))
        self._idf = np.log(texts / np.fromiter(df.values(), float))

    @classmethod
    def of(cls, counts: SparseMatrix, affixes: list[str], texts: int) -> Self:
        """The affixes that some texts have in common, but not most."""
        df = zip(affixes, np.bincount(counts.columns, minlength=len(affixes)).tolist(), strict=True)
        shared = sorted((-n, affix) for affix, n in df if 1 < n <= _MAX_SHARE * texts)
        return cls({affix: -n for n, affix in shared[:_MAX_FEATURES]}, texts)

    def vectors(self, counts: SparseMatrix, affixes: list[str]) -> SparseMatrix:
        """The texts' vectors. Unknown affixes count in their length, which is 1."""
        columns = np.fromiter(map(self._columns.get, affixes, repeat(-1)), int)[counts.columns]
        values = (1 + np.log(counts.values)) * np.append(self._idf, log(self.texts))[columns]
        values /= np.sqrt(np.bincount(counts.rows, values**2))[counts.rows]
        is_known = columns >= 0
        return SparseMatrix(counts.rows[is_known], columns[is_known], values[is_known])


class TopicModel:
    """A centroid for each topic. Topics are numbered from 1, the largest in the sample first."""

    def __init__(self, features: Vectorizer, centroids: Matrix) -> None:
        self._features, self._centroids = features, centroids

    def assign_all(self, analyses: Iterable[Analysis]) -> Iterator[Assignment]:
        """Each text's topic. The texts are read in batches."""
        remaining = iter(analyses)
        while batch := list(islice(remaining, _BATCH)):
            yield from self.nearest(self._features.vectors(*_affix_counts(batch)), len(batch))

    def nearest(self, vectors: SparseMatrix, texts: int) -> list[Assignment]:
        """The topic of each of so many vectors."""
        rows, columns, values = vectors
        cosines = np.array([np.bincount(rows, values * c[columns], texts) for c in self._centroids])
        best = zip(cosines.argmax(0).tolist(), cosines.max(0).round(4).tolist(), strict=True)
        return [(row + 1 if cosine >= _MIN_STRENGTH else None, cosine) for row, cosine in best]

    def packed(self) -> dict[str, Any]:
        """What `assign_all` needs, as a JSON value."""
        centroids = b64encode(self._centroids.astype("<f4").tobytes()).decode()
        return {"df": self._features.df, "texts": self._features.texts, "centroids": centroids}

    @classmethod
    def unpacked(cls, value: Mapping[str, Any]) -> Self:
        """The reverse of `packed`."""
        centroids = np.frombuffer(b64decode(value["centroids"]), "<f4")
        return cls(Vectorizer(value["df"], value["texts"]), centroids.reshape(-1, len(value["df"])))


def fit_model(sample: Sequence[Analysis]) -> tuple[TopicModel | None, list[Assignment]]:
    """The model of the texts that `tally.sample_of` names, in its order, and their topics.

    There is none if they are too few, or do not fall into at least two groups.
    """
    if len(sample) < MIN_TEXTS:
        return None, []
    counts = _affix_counts(sample)
    features = Vectorizer.of(*counts, len(sample))
    vectors = features.vectors(*counts)
    matrix = np.zeros((len(sample), len(features.df)), np.float32)
    matrix[vectors.rows, vectors.columns] = vectors.values
    if len(centroids := _centroids(matrix)) < 2:
        return None, []
    directions = _unit(np.array(centroids))
    # A topic needs texts of the sample to take its keywords from.
    chosen = {topic for topic, _ in TopicModel(features, directions).nearest(vectors, len(sample))}
    model = TopicModel(features, directions[sorted(topic - 1 for topic in chosen if topic)])
    return (model, model.nearest(vectors, len(sample))) if len(chosen - {None}) > 1 else (None, [])


def _affix_counts(analyses: Sequence[Analysis]) -> tuple[SparseMatrix, list[str]]:
    """How often each text has each affix, and the affix of each column."""
    terms = [_frequent_terms(analysis) for analysis in analyses]
    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    keys = np.fromiter(map(numbers.__getitem__, chain.from_iterable(terms)), int)
    counts = np.fromiter(chain.from_iterable(each.values() for each in terms), float)
    rows = np.repeat(np.arange(len(terms)), list(map(len, terms)))
    affixes: defaultdict[str, int] = defaultdict(count().__next__)
    starts = np.array([affixes[f"<{key[:5]}"] for key in numbers], int)
    ends = np.array([affixes[f"{key[-6:]}>"] for key in numbers], int)
    width = len(affixes) or 1
    cells, places = np.unique(rows * width + [starts[keys], ends[keys]], return_inverse=True)
    totals = np.bincount(places.ravel(), np.tile(counts, 2)).astype(float, copy=False)
    return SparseMatrix(*np.divmod(cells, width), totals), list(affixes)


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
    topics = _number_of_topics(values[::-1])
    return _unit(vectors[:, -topics:] * values[-topics:])


def _number_of_topics(eigenvalues: Matrix) -> int:
    """As many as stand clearly apart, else as many as the number of texts suggests."""
    leading = eigenvalues[1 : MAX_TOPICS + 1]
    gaps = leading[:-1] - leading[1:]
    if gaps.max() > _CLEAR_GAP * eigenvalues[0]:
        return int(gaps.argmax()) + 2
    return min(MAX_TOPICS, max(2, round(sqrt(len(eigenvalues)))))


def _k_means(points: Matrix) -> list[list[int]]:
    """The members of a cluster for each column, by cosine: the best of several seeded starts."""
    random = np.random.RandomState(0)  # whose stream numpy keeps fixed
    results = [_refined(points, _spread_out(points, random)) for _ in range(_RESTARTS)]
    labels = max(results, key=lambda cosines: float(cosines.max(axis=1).sum())).argmax(axis=1)
    return [np.flatnonzero(labels == label).tolist() for label in np.unique(labels)]


def _spread_out(points: Matrix, random: np.random.RandomState) -> Matrix:
    """The starting centres of k-means++."""
    chosen = [random.randint(len(points))]
    while len(chosen) < points.shape[1]:
        distances = np.maximum(1 - (points @ points[chosen].T).max(axis=1).astype(float), 1e-9)
        chosen.append(int(random.choice(len(points), p=distances / distances.sum())))
    return points[chosen]


def _refined(points: Matrix, centres: Matrix) -> Matrix:
    """Each point's cosine with each centre, once those have moved into their clusters."""
    members = np.eye(len(centres), dtype=np.float32)
    for _ in range(_ROUNDS):
        before, centres = centres, _unit(members[(points @ centres.T).argmax(axis=1)].T @ points)
        if np.array_equal(before, centres):
            break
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
