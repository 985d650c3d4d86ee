"""The profile: a site's keywords as `corpus.ranking` ranks them, with their numbers of pages."""

from collections.abc import Sequence
from dataclasses import dataclass

from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.corpus.matcher import find
from keywd_scrapy.corpus.positions import Positions
from keywd_scrapy.corpus.ranking import RankedKeyword, profile_sample, ranked_keywords, synonyms_in
from keywd_scrapy.corpus.tally import Sampled, read_sample
from keywd_scrapy.lang.synonyms import Synonyms


@dataclass(frozen=True, slots=True)
class SiteKeyword:
    """A keyword of many pages. The best scores 1, and `pages` counts the texts that have it."""

    term: str
    score: float
    pages: int


def site_keywords(corpus: Corpus, limit: int = 0) -> list[SiteKeyword]:
    """The keywords of a corpus or a selection, best first. A `limit` of 0 gives all."""
    ranked = corpus.annotations.keywords if len(corpus) == len(corpus.whole) else None
    if ranked is None:
        ranked = ranked_keywords(_sample(corpus), corpus.lang)
    ranked = ranked[: limit or None]
    return with_pages(ranked, pages_with(ranked, corpus.positions()))


def synonyms_of(*corpora: Corpus) -> Synonyms:
    """The things that have several names in some corpora or selections."""
    return synonyms_in(text for corpus in corpora for text in _sample(corpus))


def pages_with(keywords: Sequence[RankedKeyword], positions: Positions) -> list[int]:
    """How many texts have any of each keyword's spellings."""
    phrases = [list(keyword.spellings) for keyword in keywords]
    return list(find(positions, phrases, typed=False).page_counts().tolist())


def with_pages(keywords: Sequence[RankedKeyword], pages: Sequence[int]) -> list[SiteKeyword]:
    """Keywords with what `pages_with` has counted."""
    return [
        SiteKeyword(k.term, k.score, n or k.texts) for k, n in zip(keywords, pages, strict=True)
    ]


def _sample(corpus: Corpus) -> list[Sampled]:
    kinds = corpus.column("kind").values()
    digests = profile_sample(zip(corpus.column("text_digest").values(), kinds, strict=True))
    return read_sample(corpus.store, digests, corpus.store.get("tokenizer"))
