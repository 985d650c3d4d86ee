"""Keyphrases of one to four words, and whole names."""

import heapq
from collections.abc import Iterable, Iterator
from itertools import islice

from keywd_scrapy.corpus.document import Document, Statistics
from keywd_scrapy.extractors.protocol import Keyword
from keywd_scrapy.keyphrases.shortlist import Candidate, chance, unpack, without_variants

# Not fitted: the labelled texts have no site, and so no site's own name.
_EVERYWHERE_FROM, _EVERYWHERE_WEIGHT = 0.35, 12.0


class Phrases:
    """The page's own shortlist, less what stands all over the corpus, without variants."""

    name = "phrases"

    def extract(self, document: Document, corpus: Statistics, count: int) -> list[Keyword]:
        """The score is the chance that an editor would print the phrase."""
        return best(unpack(document.analysis.candidates), document.lang, corpus, count)


def best(
    shortlist: Iterable[Candidate], lang: str, corpus: Statistics, count: int
) -> list[Keyword]:
    """A shortlist's keywords. Ties go to the phrase that the page alone ranks higher."""
    ranked = rank(shortlist, corpus) if len(corpus) > 1 else shortlist
    chosen = islice(without_variants(ranked, lang), count)
    return [Keyword(spelling, chance(score)) for score, spelling, _ in chosen]


def rank(candidates: Iterable[Candidate], corpus: Statistics) -> Iterator[Candidate]:
    """Rescore a shortlist. The corpus only lowers scores, so most of it need never be read."""
    size = len(corpus)
    waiting: list[tuple[float, int, Candidate]] = []
    for place, (score, spelling, keys) in enumerate(candidates):
        while waiting and -waiting[0][0] >= score:
            yield heapq.heappop(waiting)[2]
        rarest = min(filter(None, map(corpus.df_of_key, keys)), default=1)
        share = (rarest - 1) / (size + 2)  # of the other pages; in a tiny corpus it says less
        score -= _EVERYWHERE_WEIGHT * max(0.0, share - _EVERYWHERE_FROM)
        heapq.heappush(waiting, (-score, place, (score, spelling, keys)))
    yield from (candidate for _, _, candidate in sorted(waiting))
