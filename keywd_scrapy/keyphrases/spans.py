"""Where the grammar's patterns find phrases and names."""

from collections.abc import Callable
from functools import partial
from re import Pattern
from typing import NamedTuple

import numpy as np

from keywd_scrapy.arrays import Mask, Numbers, among, distinct, spread
from keywd_scrapy.keyphrases.batch import CLOSES_QUOTE, JOINING, OPENS_QUOTE, Batch
from keywd_scrapy.keyphrases.grammar import CAPITALS, OPEN_CLASSES, Cache, Grammar, class_pattern
from keywd_scrapy.lang.stopwords import per_stop_lists

MAX_PHRASE_LENGTH = 4
MAX_NAME_LENGTH = 6

_PHRASE, _NAME = 1, 2


class Spans(NamedTuple):
    """Runs of tokens that are phrases or whole names."""

    start: Numbers
    length: Numbers
    name_start: Numbers
    """For each position of the batch, where the name that it is in begins. Else the position."""
    name_end: Numbers
    """The position after that name, or else the next."""


def find_spans(batch: Batch) -> Spans:
    """The spans in a classified batch. A text that has none offers its single words."""
    phrases, bound = _matches(batch)
    quoted, size = _in_quotes(batch)
    bound |= _in_repeated(batch, quoted, size)
    for more in range(1, MAX_PHRASE_LENGTH if len(quoted) else 0):
        phrases[more] = distinct(np.append(phrases[more], quoted[size == more + 1]))[0]
    lengths = _run_lengths(bound)
    lengths = _run_lengths(
        bound & np.repeat(lengths <= MAX_NAME_LENGTH, lengths)
    )  # or it is a list
    ends = lengths.cumsum()
    name_start, name_end = np.repeat(ends - lengths, lengths), np.repeat(ends, lengths)
    has_none = np.bincount(batch.text[phrases[0]], minlength=batch.size) == 0
    stand_ins = np.flatnonzero(has_none[batch.text] & batch.is_class(OPEN_CLASSES))
    phrases[0] = np.append(phrases[0], stand_ins)
    start = np.concatenate(phrases)
    length = np.repeat(np.arange(1, len(phrases) + 1), [len(found) for found in phrases])
    is_name = (length > 1) & (name_start[start] == start) & (name_end[start] == start + length)
    start = np.append(start[~is_name], (ends - lengths)[lengths > 1])
    return Spans(start, np.append(length[~is_name], lengths[lengths > 1]), name_start, name_end)


def _run_lengths(bound: Mask) -> Numbers:
    return np.diff(np.flatnonzero(np.append(~bound, True)))


def _in_quotes(batch: Batch) -> tuple[Numbers, Numbers]:
    """Where titles begin, and their lengths: words in quotes, with capitals at both ends."""
    edges = np.flatnonzero(~among(batch.kinds, JOINING))
    start, end = edges[:-1], edges[1:]
    is_title = batch.gap_is(OPENS_QUOTE)[start] & batch.gap_is(CLOSES_QUOTE)[end]
    is_title &= batch.is_class(f"{CAPITALS}T")[start] & batch.is_class(f"{CAPITALS}TZ9")[end - 1]
    return start[is_title], (end - start)[is_title]


def _in_repeated(batch: Batch, start: Numbers, size: Numbers) -> Mask:
    """The tokens that go on with a title that the text has twice."""
    title, nth = spread(size - 1)
    at, bound = start[title] + nth + 1, np.zeros(len(batch.text), bool)
    bound[at] = np.bincount(title, batch.kinds[at] != ord("="))[title] == 0
    return bound


def _matches(batch: Batch) -> tuple[list[Numbers], Mask]:
    """Where phrases of each length begin, and which tokens go on with a name.

    A run's classes and gaps are the bytes of one number, so each distinct run is matched once.
    """
    match, phrases, bound = _matcher(batch.grammar), [], np.zeros(len(batch.text), bool)
    goes_on = among(batch.kinds, JOINING) & (~batch.is_class("VZBMPSq") | (batch.kinds == ord("=")))
    goes_on[1:] &= batch.word[1:] != batch.word[:-1]
    steps = batch.kinds.astype(np.int64) << 8 | batch.classes
    start = np.flatnonzero(batch.is_class(f"{OPEN_CLASSES}JZ"))
    runs = batch.classes[start].astype(np.int64)
    for length in range(1, MAX_PHRASE_LENGTH + 1):
        kinds, which = distinct(runs)
        found = np.fromiter(map(match, kinds.tolist()), np.uint8)[which]
        phrases.append(start[found & _PHRASE > 0])
        for inside in range(1, length):
            bound[start[found & _NAME > 0] + inside] = True
        longer = goes_on[start + length]
        start = start[longer]
        runs = runs[longer] << 16 | steps[start + length]
    return phrases, bound


@per_stop_lists
def _matcher(grammar: Grammar) -> Callable[[int], int]:
    phrase, name = (class_pattern(*grammar.rules[kind]) for kind in ("phrases", "names"))
    return Cache(partial(_match, phrase, name)).__getitem__


def _match(phrase: Pattern[str], name: Pattern[str], run: int) -> int:
    classes = run.to_bytes(8).lstrip(b"\0").decode()
    return _PHRASE * bool(phrase.fullmatch(classes)) | _NAME * bool(name.fullmatch(classes))
