"""Which text at a new address is which one that has left its old address."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping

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
    (old_sizes, old_index), (new_sizes, new_index) = _index(old), _index(new)
    shared: Counter[tuple[str, str]] = Counter()
    for shingle in old_index.keys() & new_index.keys():
        ours, theirs = old_index[shingle], new_index[shingle]
        if max(len(ours), len(theirs)) <= _MAX_TEXTS:
            shared.update((one, other) for one in ours for other in theirs)
    found: dict[str, str] = {}
    taken = set()
    for (one, other), count in sorted(shared.items(), key=lambda pair: (-pair[1], pair[0])):
        least = max(_MIN_SHINGLES, MIN_SHARED * min(old_sizes[one], new_sizes[other]))
        if count >= least and one not in found and other not in taken:
            found[one] = other
            taken.add(other)
    return found


def _index(texts: Mapping[str, str]) -> tuple[dict[str, int], dict[int, list[str]]]:
    """How many 3-grams each text has, and the texts that have each 3-gram."""
    sizes, index = {}, defaultdict(list)
    for key, text in texts.items():
        words = _WORD.findall(text.casefold())
        shingles = set(map(hash, zip(words, words[1:], words[2:], strict=False)))
        sizes[key] = len(shingles)
        for shingle in shingles:
            index[shingle].append(key)
    return sizes, index
