"""What general language tells of a word: how frequent it is, and whether it is a function word."""

from collections import Counter
from functools import cache

from keywd_scrapy.lang.lexicon import (
    has_frequencies,
    has_quick_lexicon,
    kept,
    lexicon,
    share,
    word_shares,
)
from keywd_scrapy.lang.words import fold, simplified, split_tokens

RAREST = 1e-6
"""The share of a word that the lists do not have."""

_PHRASE_SHARE = 0.2  # of the uses of a phrase's rarest word
_COMMON_FORM, _COMMON_LEMMA, _COMMON_PARTICLE = 1.2e-3, 2.2e-3, 3e-4
_COMMON_WITHOUT_LEMMAS = 6e-4


def general_share(term: str, lang: str) -> float:
    """The share of all running words that a spelling has. A phrase's is a guess.

    English words stand on any site, so the English figure counts where it is the greater.
    """
    words = split_tokens(term)[1::2]
    parts = (part for word in words for part in simplified(fold(word)).split("-"))
    shares = [max(share(part, lang), share(part, "en")) for part in parts]
    return max(RAREST, min(shares, default=0) * (_PHRASE_SHARE if len(words) > 1 else 1))


@cache
def function_words(lang: str) -> frozenset[str]:
    """The words that are too frequent in a language to be a subject. Empty if wordfreq lacks it."""
    if not has_frequencies(lang):
        return frozenset()
    return frozenset(kept(f"function-words-{lang}", lambda: _function_words(lang)))


def _function_words(lang: str) -> list[str]:
    """The commonest forms, all forms of the commonest lemmas, and common words that don't inflect.

    Nouns and names begin to mix in below these shares, and to lose one is the greater harm.
    """
    shares = {word: share for word, share in word_shares(lang).items() if word.isalpha()}
    if not has_quick_lexicon(lang):
        return [word for word in shares if shares[word] >= _COMMON_WITHOUT_LEMMAS]
    lemmas = dict(zip(shares, map(lexicon(lang).get, shares), strict=True))
    forms, totals = Counter(lemmas.values()), dict.fromkeys(lemmas.values(), 0.0)
    for word, lemma in lemmas.items():
        totals[lemma] += shares[word] if lemma else 0
    return [
        word
        for word, lemma in lemmas.items()
        if shares[word] >= _COMMON_FORM
        or totals[lemma] >= _COMMON_LEMMA
        or (shares[word] >= _COMMON_PARTICLE and lemma == word and forms[word] == 1)
    ]
