"""Which articles tell one story: average-link clustering of their weighted words.

A word weighs more the earlier and the oftener it stands, and somewhat more the rarer it is, both
among these articles and in general language. A full idf would tear a large story apart: the words
that hold it together are the day's commonest, and each of its sides has rare names of its own.
A long word counts by its beginning and by its end, which it shares with its compounds.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from keywd_scrapy.arrays import Numbers, ranges, sorting_order, starts_of_runs
from keywd_scrapy.corpus.matcher import find_words
from keywd_scrapy.corpus.positions import Positions
from keywd_scrapy.lang.lexicon import share
from keywd_scrapy.questions.digest.articles import DAY
from keywd_scrapy.questions.digest.linkage import Linkage, Links

LINKAGE = Linkage(threshold=0.265, breadth=0.9, cohesion=0.67)
REACH = 6.5 * DAY
"""Articles that lie further apart are not compared. A week on, it is the next match day."""
MAX_COMPARED, MAX_NEIGHBOURS = 5000, 200
"""An article is compared with so many before it, and keeps so many of them."""

_WORDS, _LETTERS = 100, 5  # of each article; of a word's beginning and end
_HALF_WEIGHT_AT, _TITLE = 30, 1.5  # the position that counts half; what the title counts
_IDF_POWER = 0.3
_GENERAL_ARTICLES, _GENERAL_LENGTH = 1000, 300  # general language counts as so many, so long
_SAME_SITE = 0.85  # a site's articles share its style
_FADED_AFTER = 14 * DAY
_BACKGROUND, _ALLOWANCE, _FEW = 1.4, 0.06, 12  # see `_backgrounds`
_FLOOR = 0.12  # a lower similarity counts as 0
_BLOCK, _COMMON = 128, 768

Weights = NDArray[np.floating]


class Vectors(NamedTuple):
    """The entries of a sparse matrix whose rows have length 1, by feature and then by page."""

    page: Numbers
    feature: Numbers
    weight: Weights


def cluster(positions: Positions, times: Sequence[float], sites: Sequence[str]) -> list[list[int]]:
    """The stories among pages that are ordered by time. In each, the most typical comes first."""
    if not times:
        return []
    numbers = np.unique(sites, return_inverse=True)[1]
    links: Links = defaultdict(dict)
    for one, other, similarity in _similarities(_vectors(positions), np.array(times), numbers):
        links[one][other] = links[other][one] = similarity

    def by_typicality(group: list[int]) -> list[int]:
        members = set(group)
        pull = {one: sum(s for two, s in links[one].items() if two in members) for one in group}
        return sorted(group, key=lambda page: (-round(pull[page], 6), page))

    return [by_typicality(own) if own[1:] else own for own in LINKAGE.groups(links, len(times))]


def _vectors(positions: Positions) -> Vectors:
    uses = find_words(positions)
    offsets = uses.first - positions.text_starts[uses.page]
    each = np.where(offsets < 0, _TITLE, 1 / (1 + offsets.clip(0) / _HALF_WEIGHT_AT))
    firsts = np.flatnonzero(is_new := starts_of_runs(uses.phrase) | starts_of_runs(uses.page))
    page, word = uses.page[firsts], uses.phrase[firsts]
    weight = np.log1p(np.bincount(np.cumsum(is_new) - 1, each))
    weight *= _idf(positions, word, page, uses.first[firsts]) ** _IDF_POWER
    order = np.argsort(page - weight / (1 + weight.max(initial=0)), kind="stable")
    rank = np.arange(len(order)) - np.searchsorted(page[order], page[order])
    kept = np.sort(order[rank < _WORDS])
    return _by_ends(page[kept], word[kept], weight[kept], positions)


def _by_ends(page: Numbers, word: Numbers, weight: Weights, positions: Positions) -> Vectors:
    """The vectors of weighted words, in which a long one is two features."""
    names, size = list(positions.vocabulary.key_numbers), len(positions.langs)
    place = np.cumsum(is_new := starts_of_runs(word)) - 1
    keys = list(map(names.__getitem__, word[is_new].tolist()))
    numbers = defaultdict[str, int](count().__next__)
    starts = np.array([numbers[f" {key[:_LETTERS]}"] for key in keys], int)
    ends = np.array([numbers[key[-_LETTERS:]] for key in keys], int)
    is_long = np.array([len(key) > _LETTERS for key in keys], bool)[place]
    weight = np.where(is_long, weight / 2**0.5, weight)
    codes = np.append(starts[place] * size + page, (ends[place] * size + page)[is_long])
    codes, entries = np.unique(codes, return_inverse=True)
    feature, page = np.divmod(codes, size)
    weight = np.bincount(entries, np.append(weight, weight[is_long])).astype(float)
    return Vectors(page, feature, weight / np.sqrt(np.bincount(page, weight**2))[page])


def _idf(positions: Positions, word: Numbers, page: Numbers, at: Numbers) -> Weights:
    """For each use of a word. `at` is where it stands."""
    firsts = np.flatnonzero(starts_of_runs(word))
    df, forms = np.diff(firsts, append=len(word)), positions.vocabulary.forms
    samples = zip(positions.tokens[at[firsts]].tolist(), page[firsts].tolist(), strict=True)
    shares = np.array([share(forms[token], positions.langs[one]) for token, one in samples])
    general = -_GENERAL_ARTICLES * np.expm1(-_GENERAL_LENGTH * shares)
    return np.repeat(np.log((len(positions.langs) + _GENERAL_ARTICLES + 1) / (df + general)), df)


def _similarities(
    vectors: Vectors, times: Weights, sites: Numbers
) -> Iterator[tuple[int, int, float]]:
    """Pages with earlier ones: their cosine, less for the time between them and for one site."""
    background, places = _backgrounds(vectors, times), np.arange(len(times))
    earliest = np.maximum(np.searchsorted(times, times - REACH), places - MAX_COMPARED)
    for one, other, cosine in _cosines(vectors, earliest):
        cosine *= 1 - ((times[one] - times[other]) / _FADED_AFTER) ** 2
        cosine *= np.where(sites[one] == sites[other], _SAME_SITE, 1)
        cosine -= (background[one] + background[other]) / 2
        one, other, cosine = one[cosine > 0], other[cosine > 0], cosine[cosine > 0]
        order = np.lexsort((-cosine, one))
        kept = order[np.arange(len(one)) - np.searchsorted(one, one) < MAX_NEIGHBOURS]
        yield from zip(one[kept].tolist(), other[kept].tolist(), cosine[kept].tolist(), strict=True)


def _backgrounds(vectors: Vectors, times: Weights) -> Weights:
    """How like each page is to any other, which says nothing about its event.

    Where few pages are in reach, a likeness is seldom chance, and an allowance takes its place.
    """
    others = np.bincount(vectors.feature, vectors.weight)[vectors.feature] - vectors.weight
    sums = np.bincount(vectors.page, vectors.weight * others, minlength=len(times))
    near = np.searchsorted(times, times + REACH) - np.searchsorted(times, times - REACH)
    blended: Weights = _BACKGROUND * sums / len(times) * near - _ALLOWANCE * _FEW
    return blended / (near + _FEW)


def _cosines(vectors: Vectors, earliest: Numbers) -> Iterator[tuple[Numbers, Numbers, Weights]]:
    """Each page with those from its `earliest` on that reach the floor, a block at a time."""
    size = len(earliest)
    common, (page, feature, weight) = _without_common(vectors, size)
    codes, by_page = feature * size + page, sorting_order(page)
    starts = np.searchsorted(codes, codes - page + earliest[page])
    for first in range(0, size, _BLOCK):
        stop, oldest = min(first + _BLOCK, size), earliest[first]
        sums = common[first:stop] @ common[oldest:stop].T
        own = by_page[slice(*np.searchsorted(page, [first, stop], sorter=by_page))]
        others = ranges(starts[own], counts := own - starts[own])
        cells = np.repeat((page[own] - first) * sums.shape[1] - oldest, counts) + page[others]
        products = np.repeat(weight[own], counts) * weight[others]
        sums += np.bincount(cells, products, sums.size).reshape(sums.shape)
        rows, columns = np.divmod(np.flatnonzero(sums >= _FLOOR), sums.shape[1])
        one, other = rows + first, columns + oldest
        kept = (other < one) & (other >= earliest[one])
        yield one[kept], other[kept], sums[rows, columns][kept]


def _without_common(vectors: Vectors, size: int) -> tuple[Weights, Vectors]:
    """The commonest features as a dense matrix, which multiplies them faster, and the others."""
    ranks = np.argsort(np.argsort(-np.bincount(vectors.feature), kind="stable"))[vectors.feature]
    common, is_common = np.zeros((size, _COMMON), np.float32), ranks < _COMMON
    common[vectors.page[is_common], ranks[is_common]] = vectors.weight[is_common]
    return common, Vectors._make(column[~is_common] for column in vectors)
