"""A text's words as numbers, by which it is compared with others.

A word is a piece of a token in lower case, so that "E-Mail" and "e mail" are alike. Its number is
its CRC-32, plus `DIGITS` if it is all digits.
"""

import re
from collections.abc import Sequence
from itertools import chain
from string import punctuation
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from keywd_scrapy.arrays import Numbers, ranges
from keywd_scrapy.lang.words import HAN

DIGITS = 1 << 32
Words = NDArray[np.uint64]

# In Chinese, Japanese and Thai, which have no spaces, each character counts as a word.
_UNSPACED = re.compile(f"([{HAN}ぁ-ヺก-๙])")
_PUNCTUATION = bytes.maketrans(punctuation.encode(), b" " * len(punctuation))


def words_in(tokens: Sequence[str]) -> Words:
    """Those of one text."""
    return _numbered(_spaced(" ".join(tokens)).split())


def words_between(forms: Sequence[str], tokens: Numbers, bounds: Numbers) -> list[Words]:
    """Those between each two bounds of many tokens, which are places in `forms`."""
    pieces = list(map(bytes.split, _spaced("\0".join(forms)).split(b"\0")))
    sizes = np.fromiter(map(len, pieces), np.int64)
    places = ranges((np.cumsum(sizes) - sizes)[tokens], sizes[tokens])
    words = _numbered(list(chain.from_iterable(pieces)))[places]
    return np.split(words, np.append(0, np.cumsum(sizes[tokens]))[bounds])[1:-1]


def _spaced(text: str) -> bytes:
    spaced = text.lower().replace("‐", " ").replace("‑", " ").replace("’", " ")
    if len(spaced.encode("latin-1", "ignore")) < len(spaced):
        spaced = " ".join(_UNSPACED.split(spaced))
    return spaced.encode(errors="replace").translate(_PUNCTUATION)


def _numbered(words: list[bytes]) -> Words:
    are_digits = np.frombuffer(bytes(map(bytes.isdigit, words)), np.uint8)
    return np.fromiter(map(crc32, words), np.uint64, len(words)) + are_digits * np.uint64(DIGITS)
