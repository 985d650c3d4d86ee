"""The words with which candidates begin and end: their letters, frequencies and compounds."""

from bisect import bisect_left
from itertools import repeat
from operator import ne
from typing import NamedTuple

import numpy as np

from keywd_scrapy.keyphrases.arrays import Numbers, spread
from keywd_scrapy.keyphrases.batch import Batch
from keywd_scrapy.keyphrases.candidates import Candidates
from keywd_scrapy.lang.lexicon import zipf

_SLOT_BITS = 16
SLOTS = 1 << _SLOT_BITS
"""How many weights the letters' n-grams share, by their hashes."""
GRAMS = range(3, 6)

_SHORTEST_PART = 4  # letters
_ODD = np.uint32(0x9E3779B1)


class Compounds(NamedTuple):
    """An order of the words, in which those that begin (or end) with a word follow it."""

    place: Numbers
    end: Numbers
    """For each word, the place after the last of them."""


class Words:
    """The distinct keys of some candidates' first and last tokens."""

    def __init__(self, candidates: Candidates) -> None:
        batch = candidates.batch
        forms, which = np.unique(
            np.stack([candidates.shown.form, candidates.last_form]), return_inverse=True
        )
        keys, word = np.unique(batch.key_of_form[forms], return_inverse=True)
        self.keys = [batch.keys[key] for key in keys.tolist()]
        self.first, self.last = word[which]
        """Each candidate's first and last word."""
        self.first_traits, self.last_traits = _traits(batch, forms.tolist())[which]
        """A row of `_traits` for each candidate."""
        self.beginning = _compounds(self.keys)
        self.ending = _compounds([key[::-1] for key in self.keys])


def grams(keys: list[str]) -> tuple[Numbers, Numbers]:
    """Pairs of a word and a slot: for each of its n-grams, and for the word as a whole."""
    text = "".join(["\0", "\0".join(keys), "\0"])
    letters = np.frombuffer(text.encode("utf-32-le", "replace"), np.uint32)
    sizes = np.fromiter(map(len, keys), np.int64) + 1
    word, offset = spread(sizes)
    left, hashes, owners, found = sizes[word] + 1 - offset, letters, [], []
    for size in range(2, GRAMS.stop):
        hashes = (hashes[:-1] ^ hashes[:-1] >> np.uint32(15)) * _ODD + letters[size - 1 :]
        if size in GRAMS:
            at = np.flatnonzero(left >= size)
            owners.append(word[at])
            found.append(hashes[at])
    mixed = letters[:-1] * _ODD ** offset.astype(np.uint32)
    whole = np.add.reduceat(mixed, np.cumsum(sizes) - sizes, dtype=np.uint32)
    owners += [np.arange(len(sizes))] * 2
    hashes = np.concatenate([*found, whole, ~whole]) * _ODD
    return np.concatenate(owners), hashes >> np.uint32(32 - _SLOT_BITS)


def _traits(batch: Batch, numbers: list[int]) -> Numbers:
    """For each form: how usual it is, also in English, its length, and what kind of word it is."""
    forms, units = [batch.forms[n] for n in numbers], [batch.units[n] for n in numbers]
    keys = [unit.key for unit in units]
    heads = [key.rpartition("-")[2] for key in keys]
    frequencies = np.fromiter(map(zipf, heads, repeat(batch.lang)), np.float32)
    is_joined = np.fromiter(map(ne, heads, keys), bool)
    columns = [
        frequencies * ~is_joined / 4,
        frequencies * is_joined / 4,
        np.fromiter(map(zipf, forms, repeat(batch.lang)), np.float32) / 4,
        np.fromiter(map(zipf, forms, repeat("en")), np.float32) / 4,
        np.minimum(batch.lengths[numbers], 24) / 8,
        is_joined,
        np.fromiter(map(batch.grammar.vague.__contains__, heads), bool),
        np.fromiter([not unit.lemma for unit in units], bool),
        np.fromiter(map(str.endswith, map(str.casefold, forms), heads), bool),
        np.fromiter(map(str.isupper, forms), bool),
    ]
    return np.array(columns, np.float32).T


def _compounds(keys: list[str]) -> Compounds:
    order = sorted(range(len(keys)), key=keys.__getitem__)
    ordered = [keys[at] for at in order]
    ends = np.arange(1, len(keys) + 1)
    for at in np.flatnonzero(list(map(str.startswith, ordered[1:], ordered))).tolist():
        if len(ordered[at]) >= _SHORTEST_PART:
            ends[at] = bisect_left(ordered, f"{ordered[at]}\U0010ffff", at)
    place = np.empty(len(keys), np.int64)
    place[order] = np.arange(len(keys))
    return Compounds(place, ends[place])
