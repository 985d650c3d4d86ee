"""The sentences that matches stand in."""

import re
from typing import NamedTuple

from keywd_scrapy.corpus.matcher import Matches

PROSE_WORDS = range(6, 60)
_AROUND = 30  # words on each side of a match
_COMPARED = 12
_STOPS = frozenset(".!?。！？")
_BEFORE_SENTENCE = re.compile(r".*[\s。！？]", re.DOTALL)


class Sentence(NamedTuple):
    """What stands before, at and after a match."""

    before: str
    match: str
    after: str


def sentence_at(matches: Matches, number: int) -> tuple[Sentence, bool]:
    """The sentence of a match, and whether it is running text and no heading, label or list."""
    positions, forms = matches.positions, matches.positions.vocabulary.forms
    start = first = matches.first.item(number)
    stop = end = matches.last.item(number) + 1
    while positions.in_sentence[start] and first - start < _AROUND:
        start -= 1
    while positions.in_sentence[stop] and positions.is_word[stop] and stop - end < _AROUND:
        stop += 1
    is_cut = positions.in_sentence[start], positions.in_sentence[stop] and positions.is_word[stop]
    opening = "… " if is_cut[0] else _BEFORE_SENTENCE.sub("", forms[positions.gaps[start]])
    closing = " …" if is_cut[1] else "".join(forms[positions.gaps[stop]].split()[:1])
    text = opening + forms[positions.tokens[start]] + positions.spelled(start + 1, end)
    match = forms[positions.tokens[first]] + positions.spelled(first + 1, end)
    is_prose = stop - start in PROSE_WORDS and not (any(is_cut) or _STOPS.isdisjoint(closing))
    return Sentence(text[: -len(match)], match, positions.spelled(end, stop) + closing), is_prose


def best_sentence(matches: Matches) -> tuple[int, Sentence]:
    """The page and the sentence of an early match: running text, with the match near its start."""
    found = [(*sentence_at(matches, n), n) for n in range(min(len(matches), _COMPARED))]
    sentence, _, number = min(found, key=lambda one: (not one[1], len(one[0].before) // 40))
    return matches.page.item(number), sentence
