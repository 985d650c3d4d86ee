"""How frequent a word is in general language.

The figures are wordfreq's (Robyn Speer), whose data is licensed CC BY-SA 4.0.
"""

from keywd_scrapy.lang.lexicon import word_shares
from keywd_scrapy.lang.tokens import segment
from keywd_scrapy.lang.words import fold, simplified

RAREST = 1e-6
"""The share of a word that the lists do not have."""

_PHRASE_SHARE = 0.2  # of the uses of a phrase's rarest word


def general_share(term: str, lang: str) -> float:
    """The share of all running words that a spelling has. A phrase's is a guess.

    English words stand on any site, so the English figure counts where it is the greater.
    """
    lists = word_shares(lang), word_shares("en")
    words = segment(term, lang)[1::2]
    parts = (part for word in words for part in simplified(fold(word)).casefold().split("-"))
    shares = [max(known.get(part, 0) for known in lists) for part in parts]
    return max(RAREST, min(shares, default=0) * (_PHRASE_SHARE if len(words) > 1 else 1))
