"""The profile: a site's keywords as `corpus.ranking` ranks them, with their numbers of pages."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.corpus.matcher import find
from keywd_scrapy.corpus.positions import Positions
from keywd_scrapy.corpus.ranking import RankedKeyword, profile_sample, ranked_keywords
from keywd_scrapy.corpus.tally import read_sample
from keywd_scrapy.lang.matching import keyword_key
from keywd_scrapy.lang.synonyms import Synonyms


@dataclass(frozen=True, slots=True)
class SiteKeyword:
    """A keyword of many pages. The best scores 1, and `pages` counts the texts that have it."""

    term: str
    score: float
    pages: int
    also: tuple[str, ...] = ()
    """The other names that count for it, such as "Vereinigte Staaten" for "USA"."""


class _StoredSynonyms(Synonyms):
    """Those of a large corpus's keywords, which take no reading of texts."""

    def __init__(self, keywords: Iterable[RankedKeyword]) -> None:
        super().__init__()
        for term, _, lang, spellings, _ in keywords:
            if len(spellings) > 1:
                self._spellings[term].update(spellings)
                self._things |= {_name(spelling, lang): term for spelling in spellings}

    def thing(self, term: str, lang: str) -> str | None:
        return self._things.get(_name(term, lang))

    def openings(self, lang: str) -> set[str]:
        return {name[:3].lower() for names in self._spellings.values() for name in names}

    def spellings(self, thing: str, lang: str) -> set[str]:
        return self._spellings[thing]


def site_keywords(corpus: Corpus, limit: int = 0) -> list[SiteKeyword]:
    """The keywords of a corpus or a selection, best first. A `limit` of 0 gives all."""
    ranked = corpus.annotations.keywords if len(corpus) == len(corpus.whole) else None
    if ranked is None:
        sample = read_sample(corpus.store, _sample(corpus), corpus.store.get("tokenizer"))
        ranked = ranked_keywords(sample, corpus.lang)
    ranked = ranked[: limit or None]
    return with_pages(ranked, pages_with(ranked, corpus.articles.positions()))


def synonyms_of(*corpora: Corpus) -> Synonyms:
    """The things that have several names in some corpora or selections."""
    return Synonyms(text for corpus in corpora for text in _sampled_texts(corpus))


def main_synonyms_of(*corpora: Corpus) -> Synonyms:
    """`synonyms_of`, which for large corpora are only those of their keywords."""
    stored = [corpus.annotations.keywords or () for corpus in corpora]
    return _StoredSynonyms(chain(*stored)) if all(stored) else synonyms_of(*corpora)


def pages_with(keywords: Sequence[RankedKeyword], positions: Positions) -> list[int]:
    """How many texts have any of each keyword's spellings."""
    phrases = [list(keyword.spellings) for keyword in keywords]
    return list(find(positions, phrases, typed=False).page_counts().tolist())


def with_pages(keywords: Sequence[RankedKeyword], pages: Sequence[int]) -> list[SiteKeyword]:
    """Keywords with what `pages_with` has counted."""
    return [
        SiteKeyword(k.term, k.score, count or k.texts, tuple(sorted(k.spellings - {k.term})))
        for k, count in zip(keywords, pages, strict=True)
    ]


def _name(term: str, lang: str) -> str:
    """An abbreviation goes by its spelling: "US" is not "Us"."""
    return term if term.isupper() else keyword_key(term, lang)


def _sampled_texts(corpus: Corpus) -> Iterator[tuple[str, str]]:
    """The texts of the sample, each with its language."""
    langs = {row["text_digest"]: row["lang"] for row in corpus.rows().values()}
    return ((corpus.store.documents.text(text), langs[text]) for text in _sample(corpus))


def _sample(corpus: Corpus) -> list[str]:
    kinds = corpus.column("kind").values()
    return profile_sample(zip(corpus.column("text_digest").values(), kinds, strict=True))
