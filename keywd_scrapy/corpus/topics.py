"""Topics from term counts alone: spectral clustering of a sample, and a centroid for each cluster.

The rules are functions of plain values, so a cluster job can fit on its driver and assign
on its workers.
"""

from base64 import b64decode, b64encode
from collections.abc import Iterable, Iterator, Mapping
from itertools import count, repeat
from math import log, sqrt
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from keywd_scrapy.arrays import Numbers, ranges, ranks, sorting_order, starts_of_runs
from keywd_scrapy.corpus.index import TermMatrix

Matrix = NDArray[np.float32]
Assignment = tuple[int | None, float]
"""A text's topic, or None if it fits none, and its cosine with the nearest centroid."""

MIN_TEXTS = 20
MAX_TOPICS = 12
MIN_TOPIC_TEXTS = 3

_MAX_TERMS = 500  # of one text, the most frequent
_MAX_FEATURES = 20_000
_BATCH = 100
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


class Affixes:
    """The beginning and the end of each of some terms, as places in `names`."""

    def __init__(self, terms: TermMatrix) -> None:
        used = np.flatnonzero(np.bincount(terms.terms))
        keys = list(map(terms.keys.__getitem__, used.tolist()))
        affixes = [*(f"<{key[:5]}" for key in keys), *(f"{key[-6:]}>" for key in keys)]
        self.names = sorted(set(affixes))  # so that sums have one order, however terms are numbered
        places = np.fromiter(map(dict(zip(self.names, count())).__getitem__, affixes), np.int64)
        self._terms, self._of_term = terms, np.zeros((2, len(terms.keys)), np.int64)
        self._of_term[:, used] = places.reshape(2, -1)

    def counts(self, texts: slice = slice(None)) -> SparseMatrix:
        """How often each of some texts has each affix, among its most frequent terms."""
        starts, terms, counts, _ = self._terms
        firsts, sizes = starts[:-1][texts], np.diff(starts)[texts]
        rows, cells = np.repeat(np.arange(len(sizes)), sizes), ranges(firsts, sizes)
        if sizes.max(initial=0) > _MAX_TERMS:
            kept = sorting_order(rows << 16 | ~counts[cells])[ranks(rows) < _MAX_TERMS]
            rows, cells = rows[kept], cells[kept]
        codes = (rows << 32 | self._of_term[:, terms[cells]]) << 16 | counts[cells]
        codes = np.sort(codes, axis=None)
        runs = np.flatnonzero(starts_of_runs(codes >> 16))
        totals = np.add.reduceat(codes & 0xFFFF, runs).astype(float)
        return SparseMatrix(codes[runs] >> 48, codes[runs] >> 16 & 0xFFFFFFFF, totals)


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

    def columns(self, affixes: list[str]) -> Numbers:
        """The column of each affix, or -1."""
        return np.fromiter(map(self._columns.get, affixes, repeat(-1)), int)

    def vectors(self, counts: SparseMatrix, columns: Numbers) -> SparseMatrix:
        """The texts' vectors. Unknown affixes count in their length, which is 1."""
        columns = columns[counts.columns]
        values = (1 + np.log(counts.values)) * np.append(self._idf, log(self.texts))[columns]
        values /= np.sqrt(np.bincount(counts.rows, values**2))[counts.rows]
        is_known = columns >= 0
        return SparseMatrix(counts.rows[is_known], columns[is_known], values[is_known])


class TopicModel:
    """A centroid for each topic. Topics are numbered from 1, the largest in the sample first."""

    def __init__(self, features: Vectorizer, centroids: Matrix) -> None:
        self._features, self._centroids = features, centroids

    def assign(self, terms: TermMatrix) -> Iterator[Assignment]:
        """Each text's topic."""
        affixes, size = Affixes(terms), len(terms.starts) - 1
        columns = self._features.columns(affixes.names)
        for start in range(0, size, _BATCH):
            vectors = self._features.vectors(affixes.counts(slice(start, start + _BATCH)), columns)
            yield from self.nearest(vectors, min(_BATCH, size - start))

    def nearest(self, vectors: SparseMatrix, texts: int) -> list[Assignment]:
        """The topic of each of so many vectors."""
        rows, columns, values = vectors
        runs = np.flatnonzero(starts_of_runs(rows))
        cosines = np.zeros((len(self._centroids), texts))
        for cosine, centroid in zip(cosines, self._centroids, strict=True):
            cosine[rows[runs]] = np.add.reduceat(values * centroid.take(columns), runs)
        best = zip(cosines.argmax(0).tolist(), cosines.max(0).round(4).tolist(), strict=True)
        return [(row + 1 if cosine >= _MIN_STRENGTH else None, cosine) for row, cosine in best]

    def packed(self) -> dict[str, Any]:
        """What `assign` needs, as a JSON value."""
        centroids = b64encode(self._centroids.astype("<f4").tobytes()).decode()
        return {"df": self._features.df, "texts": self._features.texts, "centroids": centroids}

    @classmethod
    def unpacked(cls, value: Mapping[str, Any]) -> Self:
        """The reverse of `packed`."""
        centroids = np.frombuffer(b64decode(value["centroids"]), "<f4")
        return cls(Vectorizer(value["df"], value["texts"]), centroids.reshape(-1, len(value["df"])))


def fit_model(sample: TermMatrix) -> tuple[TopicModel | None, list[Assignment]]:
    """The model of the texts that `tally.sample_of` names, in its order, and their topics.

    There is none if they are too few, or do not fall into at least two groups.
    """
    if (size := len(sample.starts) - 1) < MIN_TEXTS:
        return None, []
    counts = (affixes := Affixes(sample)).counts()
    features = Vectorizer.of(counts, affixes.names, size)
    vectors = features.vectors(counts, features.columns(affixes.names))
    matrix = np.zeros((size, len(features.df)), np.float32)
    matrix[vectors.rows, vectors.columns] = vectors.values
    if len(centroids := _centroids(matrix)) < 2:
        return None, []
    directions = _unit(np.array(centroids))
    # A topic needs texts of the sample to take its keywords from.
    chosen = {topic for topic, _ in TopicModel(features, directions).nearest(vectors, size)}
    model = TopicModel(features, directions[sorted(topic - 1 for topic in chosen if topic)])
    return (model, model.nearest(vectors, size)) if len(chosen - {None}) > 1 else (None, [])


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
