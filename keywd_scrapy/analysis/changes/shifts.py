"""Rising and falling terms, by log-likelihood (Dunning 1993; Rayson and Garside 2000)."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from math import log
from typing import NamedTuple

from keywd_scrapy.analysis.changes.edits import Edit
from keywd_scrapy.text.analysis import Analysis, analyse
from keywd_scrapy.text.forms import best_form
from keywd_scrapy.text.tokens import tokenize


class Shift(NamedTuple):
    """A term's count in the whole site before and after, and the pages that moved it most."""

    term: str
    score: float
    before: int
    after: int
    pages: list[tuple[str, int]]
    """Each URL with the occurrences that it has gained, or lost if negative."""


def term_shifts(edits: list[Edit], unchanged: Iterable[Analysis]) -> list[Shift]:
    """The terms whose count and share both rose or both fell, by score and then by term."""
    before: Counter[str] = Counter()
    for analysis in unchanged:
        before.update(analysis.counts)
    after = before.copy()
    forms: defaultdict[str, Counter[str]] = defaultdict(Counter)
    moves: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for url, sign, analysis in _versions(edits):
        (after if sign > 0 else before).update(analysis.counts)
        for (key, count), form in zip(
            analysis.counts.items(), analysis.forms.split("\n"), strict=False
        ):
            forms[key][form] += count
            moves[key][url] += sign * count
    sizes = before.total(), after.total()
    shifts = (
        _shift(best_form(forms[key]), before[key], after[key], sizes, moves[key]) for key in moves
    )
    return sorted(filter(None, shifts), key=lambda shift: (-shift.score, shift.term))


def log_likelihood(before: int, after: int, sizes: tuple[int, int]) -> float:
    """G² for a term's counts in two texts of the given sizes."""
    rate = (before + after) / sum(sizes)
    observed = zip((before, after), sizes, strict=True)
    return 2 * sum(count * log(count / (size * rate)) for count, size in observed if count)


def _versions(edits: list[Edit]) -> Iterator[tuple[str, int, Analysis]]:
    for edit in edits:
        lang = None  # both versions in one language, or every word might seem to have changed
        for sign, text in ((-1, edit.old), (1, edit.new)):
            if text:
                analysis = analyse(tokenize(text.title, text.text, lang))
                lang = analysis.lang
                yield edit.url, sign, analysis


def _shift(
    term: str, before: int, after: int, sizes: tuple[int, int], moves: Counter[str]
) -> Shift | None:
    gain = after - before
    if gain * (after * sizes[0] - before * sizes[1]) <= 0:
        return None
    causes = [(url, move) for url, move in moves.items() if move * gain > 0]
    causes.sort(key=lambda cause: (-abs(cause[1]), cause[0]))
    return Shift(term, round(log_likelihood(before, after, sizes), 3), before, after, causes)
