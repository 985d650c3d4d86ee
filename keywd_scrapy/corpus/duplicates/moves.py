"""Which text at a new address is which one that has left its old address."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from itertools import chain, product

from keywd_scrapy.lang.words import HAN

MIN_SHARED = 0.6
"""Of the shorter text's word 3-grams, so that a text that was cut down is still found."""
_MIN_SHINGLES = 10
_MAX_TEXTS = 4
"""A 3-gram of more old or new texts than this is a formula, and tells none from the others."""
_WORD = re.compile(rf"[{HAN}]|\w+")


def match_texts(old: Mapping[str, str], new: Mapping[str, str]) -> dict[str, str]:
    """For the key of each old text that has a successor, the key of that new text.

    The best pairs go first, and no new text succeeds two old ones.
    """
    if not (old and new):
        return {}
    old_sets, new_sets = ({key: _shingles(texts[key]) for key in texts} for texts in (old, new))
    common = set().union(*old_sets.values()).intersection(chain(*new_sets.values()))
    old_index, new_index = _index(old_sets, common), _index(new_sets, common)
    shared: Counter[tuple[str, str]] = Counter()
    for shingle in common:
        ours, theirs = old_index[shingle], new_index[shingle]
        if max(len(ours), len(theirs)) <= _MAX_TEXTS:
            shared.update(product(ours, theirs))
    found: dict[str, str] = {}
    taken = set()
    for (one, other), count in sorted(shared.items(), key=lambda pair: (-pair[1], pair[0])):
        least = max(_MIN_SHINGLES, MIN_SHARED * min(len(old_sets[one]), len(new_sets[other])))
        if count >= least and one not in found and other not in taken:
            found[one] = other
            taken.add(other)
    return found


def _shingles(text: str) -> set[int]:
    words = _WORD.findall(text.casefold())
    return set(map(hash, zip(words, words[1:], words[2:], strict=False)))


def _index(texts: Mapping[str, set[int]], wanted: set[int]) -> dict[int, list[str]]:
    index = defaultdict(list)
    for key, shingles in texts.items():
        for shingle in shingles & wanted:
            index[shingle].append(key)
    return index
