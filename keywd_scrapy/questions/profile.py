"""The profile: a site's keywords as `corpus.ranking` ranks them, with their numbers of pages."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.corpus.document import Statistics
from keywd_scrapy.corpus.positions import Mask, Numbers, Positions
from keywd_scrapy.corpus.ranking import RankedKeyword, profile_sample, ranked_keywords
from keywd_scrapy.corpus.tally import read_sample
from keywd_scrapy.lang.language import language
from keywd_scrapy.lang.matching import keyword_key, modifier_key, readings
from keywd_scrapy.lang.tokens import segment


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
        kinds = corpus.column("kind").values()
        digests = profile_sample(zip(corpus.column("text_digest").values(), kinds, strict=True))
        sample = read_sample(corpus.store, digests, corpus.store.get("tokenizer"))
        ranked = ranked_keywords(sample, corpus.lang)
    search = _TokenSearch(corpus)
    return [
        with_page_count(keyword, corpus, search.pages_with) for keyword in ranked[: limit or None]
    ]


def with_page_count(
    keyword: RankedKeyword, statistics: Statistics, pages_with: Callable[[RankedKeyword], int]
) -> SiteKeyword:
    """A keyword with its number of pages: df for one word, else what `pages_with` counts."""
    keys = {keyword_key(spelling, keyword.lang) for spelling in keyword.spellings}
    is_word = len(keys) == 1 and len(segment(keyword.term, keyword.lang)) == 3
    pages = (is_word and statistics.df(keyword.term, keyword.lang)) or pages_with(keyword)
    return SiteKeyword(keyword.term, keyword.score, pages or keyword.texts)


class _TokenSearch:
    """Finds a few keywords in the stored tokens, by the rule of `text.matching.Finder`."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus

    def pages_with(self, keyword: RankedKeyword) -> int:
        """How many texts have any of a keyword's spellings."""
        places: list[int] = []
        for spelling in keyword.spellings:
            words, key = segment(spelling, keyword.lang)[1::2], keyword_key(spelling, keyword.lang)
            if words:
                places += self._as_tokens(words, key, keyword.lang)
            if len(words) == 1:
                places += self._inside_tokens(key, keyword.lang)
        return len(set(self._positions.documents[places].tolist()))

    @cached_property
    def _positions(self) -> Positions:
        return self._corpus.positions()

    def _as_tokens(self, words: list[str], key: str, lang: str) -> Iterator[int]:
        """The last word is found by its key, and only there are the others looked at."""
        positions, vocabulary = self._positions, self._positions.vocabulary
        keys, head = positions.keys, language(lang).token_key(words[-1])
        firsts = np.flatnonzero(keys[len(words) - 1 :] == vocabulary.key_numbers.get(head, -1))
        if len(words) > 1:
            firsts = firsts[self._may_open(positions.tokens[firsts], key, lang)]
        runs = firsts[:, None] + np.arange(len(words))
        forms = np.dstack([positions.gaps[runs], positions.tokens[runs]])
        for at, numbers in zip(
            firsts.tolist(), forms.reshape(-1, 2 * len(words)).tolist(), strict=True
        ):
            found = "".join([vocabulary.forms[number] for number in numbers[1:]])
            if keyword_key(found, lang) == key:
                yield at

    def _may_open(self, tokens: Numbers, key: str, lang: str) -> Mask:
        """Which tokens may be the first word of a phrase."""
        distinct, places = np.unique(tokens, return_inverse=True)
        forms = map(self._positions.vocabulary.forms.__getitem__, distinct.tolist())
        return np.array([key.startswith(modifier_key(form, lang)) for form in forms], bool)[places]

    def _inside_tokens(self, key: str, lang: str) -> list[int]:
        """As "MP3" stands in "MP3-Player"."""
        positions, forms = self._positions, self._positions.vocabulary.forms
        start = key[:2]
        numbers = [
            number
            for number in positions.vocabulary.used(positions.tokens).tolist()
            if not forms[number].isalpha()
            and start in forms[number].casefold()
            and any(word == key for word, _, _ in readings(forms[number], lang)[1:])
        ]
        return list(np.flatnonzero(np.isin(positions.tokens, numbers)).tolist())
