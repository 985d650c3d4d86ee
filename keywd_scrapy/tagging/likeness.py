"""How alike a text is to each of a site's articles: the cosine of their tf-idf vectors."""

from typing import NamedTuple, Self

import numpy as np

from keywd_scrapy.corpus.arrays import Numbers, ranges, sorting_order
from keywd_scrapy.keyphrases.arrays import starts_of_runs
from keywd_scrapy.tagging.texts import Terms, Texts, Values

_DAMPING = 0.8  # the power of a term's count
_ENOUGH_ARTICLES = 50


class Likeness(NamedTuple):
    """The articles' vectors, by term. A term of one article is left out, unless they are few."""

    size: int
    hashes: Numbers
    starts: Numbers
    """Where each term's entries begin, and where the last one's end."""
    articles: Numbers
    weights: Values

    @classmethod
    def of(cls, texts: Texts, size: int) -> Self:
        """The vectors of all `size` texts."""
        order = sorting_order(texts.hashes)
        hashes = texts.hashes[order]
        firsts = np.flatnonzero(starts_of_runs(hashes))
        df = np.diff(firsts, append=len(order))
        is_kept = df > (size >= _ENOUGH_ARTICLES)
        order, df = order[np.repeat(is_kept, df)], df[is_kept]
        articles = texts.owners[order].astype(np.int32)
        weights = texts.counts[order] ** _DAMPING * np.repeat(_idf(df, size), df)
        weights /= np.sqrt(np.bincount(articles, weights**2))[articles]
        starts = np.append(0, np.cumsum(df))
        return cls(size, hashes[firsts[is_kept]], starts, articles, weights.astype(np.float32))

    def cosines(self, terms: Terms) -> Values:
        """A text's cosine with each article, over the terms that the articles have."""
        places = np.searchsorted(self.hashes, terms.hashes)
        is_known = places < len(self.hashes)
        is_known[is_known] = self.hashes[places[is_known]] == terms.hashes[is_known]
        places = places[is_known]
        df = self.starts[places + 1] - self.starts[places]
        weights = terms.counts[is_known] ** _DAMPING * _idf(df, self.size)
        weights /= np.linalg.norm(weights) or 1
        entries = ranges(self.starts[places], df)
        products = self.weights[entries] * np.repeat(weights.astype(np.float32), df)
        return np.bincount(self.articles[entries], products, self.size).astype(np.float64)


def _idf(df: Numbers, size: int) -> Values:
    return np.asarray(1 + np.log(size / df))
