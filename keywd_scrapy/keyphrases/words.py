"""The words with which candidates begin and end: their letters, priors, traits and compounds."""

from bisect import bisect_left
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from keywd_scrapy.arrays import Mask, Numbers, distinct, spread
from keywd_scrapy.keyphrases.batch import Batch
from keywd_scrapy.keyphrases.candidates import Candidates
from keywd_scrapy.keyphrases.grammar import Cache, Grammar
from keywd_scrapy.lang.lexicon import zipf
from keywd_scrapy.lang.stopwords import per_stop_lists

_SLOT_BITS = 16
SLOTS = 1 << _SLOT_BITS
"""How many weights the letters' n-grams share, by their hashes."""
GRAMS = range(3, 6)
PRIORS = 8

_SHORTEST_PART = 4  # letters
_ODD = np.uint32(0x9E3779B1)
_POWERS = _ODD ** np.arange(64, dtype=np.uint32)


class Compounds(NamedTuple):
    """An order of the words, in which those that begin (or end) with a word follow it."""

    place: Numbers
    end: Numbers
    """For each word, the place after the last of them."""


class Glossary(NamedTuple):
    """What a language's model has learned of its commonest words. A last row stands for others."""

    hashes: Numbers
    values: Numbers
    """In eighths: how rare each word is, and `PRIORS`, such as how often such words are tags."""

    def find(self, letters: "Letters") -> tuple[Numbers, Mask]:
        """The row of each word or else of its longest known end, and whether it is known whole."""
        at = np.flatnonzero((letters.offset == 0) | (letters.left >= _SHORTEST_PART))[::-1]
        hashes = letters.ends()[at]
        places = self.hashes.searchsorted(hashes)
        is_known = self.hashes.take(places, mode="clip") == hashes
        at, rows = at[is_known], np.full(len(letters.firsts), len(self.hashes))
        rows[letters.word[at]] = places[is_known]  # the longest comes last
        is_whole = np.zeros(len(rows), bool)
        is_whole[letters.word[at[letters.offset[at] == 0]]] = True
        return rows, is_whole


class Letters:
    """The letters of some words, each word followed by a zero."""

    def __init__(self, keys: list[str]) -> None:
        text = "".join(["\0", "\0".join(keys), "\0"])
        self._codes = np.frombuffer(text.encode("utf-32-le", "replace"), np.uint32)
        self._sizes = sizes = np.fromiter(map(len, keys), np.int64) + 1
        self.firsts = sizes.cumsum() - sizes
        self.word, self.offset = spread(sizes)
        self.left = sizes[self.word] - 1 - self.offset
        """How many letters the word has from each place on."""

    def ends(self) -> Numbers:
        """A hash of the word from each place on."""
        mixed = self._codes[1:] * _POWERS.take(self.left, mode="clip")
        sums = np.cumsum(mixed, dtype=np.uint32)
        return np.asarray(sums[np.arange(len(sums)) + self.left] - sums + mixed)

    def grams(self) -> tuple[Numbers, Numbers]:
        """Pairs of a word and a slot: for each of its n-grams, and for the word as a whole."""
        hashes, owners, found = self._codes, [], []
        for size in range(2, GRAMS.stop):
            hashes = (hashes[:-1] ^ hashes[:-1] >> np.uint32(15)) * _ODD + self._codes[size - 1 :]
            if size in GRAMS:
                at = np.flatnonzero(self.left >= size - 2)
                owners.append(self.word[at])
                found.append(hashes[at])
        whole = self.ends()[self.firsts]
        owners += [np.arange(len(whole))] * 2
        hashes = np.concatenate([*found, whole, ~whole]) * _ODD
        return np.concatenate(owners), hashes >> np.uint32(32 - _SLOT_BITS)


def hashes_of(keys: list[str]) -> Numbers:
    """As a `Glossary` has them."""
    letters = Letters(keys)
    return np.asarray(letters.ends()[letters.firsts])


class Words:
    """The distinct keys of some candidates' first and last tokens."""

    def __init__(self, candidates: Candidates, glossary: Glossary) -> None:
        batch = candidates.batch
        forms, which = distinct(np.concatenate([candidates.shown.form, candidates.last_form]))
        (keys, word), which = distinct(batch.key_of_form[forms]), which.reshape(2, -1)
        self.keys = [batch.keys[key] for key in keys.tolist()]
        self.first, self.last = word[which]
        """Each candidate's first and last word."""
        self.first_traits, self.last_traits = _traits(batch, forms)[:, which].swapaxes(0, 1)
        """Each of `_traits`, for all candidates."""
        self.letters = Letters(self.keys)
        self.entry, self.is_known = glossary.find(self.letters)
        """Each word's row in the glossary, and whether that is its own."""
        self.beginning = _compounds(self.keys)
        self.ending = _compounds([key[::-1] for key in self.keys])


def _traits(batch: Batch, numbers: Numbers) -> Numbers:
    """A column for each of these forms."""
    forms = map(batch.forms.__getitem__, numbers.tolist())
    packed = b"".join(map(_describer(batch.grammar), forms))
    return np.frombuffer(packed, np.uint8).reshape(len(numbers), -1).T / np.float32(40)


@per_stop_lists
def _describer(grammar: Grammar) -> Callable[[str], bytes]:
    return Cache(partial(_described, grammar)).__getitem__


def _described(grammar: Grammar, form: str) -> bytes:
    """In fortieths: how usual a form is, also in English, its length, and its kind of word."""
    unit, code = grammar.unit(form), grammar.language.code
    first, _, head = unit.key.rpartition("-")
    folded, usual = form.casefold(), int(10 * zipf(head, code))
    return bytes((
        0 if first else usual,
        usual if first else 0,
        usual if folded == head else int(10 * zipf(form, code)),
        int(10 * zipf(form, "en")),
        5 * min(len(form), 24),
        40 * bool(first),
        40 * (head in grammar.vague),
        40 * (not unit.lemma),
        40 * folded.endswith(head),
        40 * form.isupper(),
        40 * (unit.word_class == "Q"),
    ))  # fmt: skip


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
