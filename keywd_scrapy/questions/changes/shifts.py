"""Rising and falling terms, by log-likelihood (Dunning 1993; Rayson and Garside 2000)."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain
from math import log
from typing import NamedTuple

from keywd_scrapy.corpus.document import main_language
from keywd_scrapy.keyphrases.analysis import Analysis, analyse
from keywd_scrapy.lang.forms import best_form
from keywd_scrapy.lang.lexicon import zipf
from keywd_scrapy.lang.tokens import tokenize
from keywd_scrapy.questions.changes.edits import Edit
from keywd_scrapy.questions.rising import MIN_FACTOR, MIN_PAGES, Story, one_row_a_story
from keywd_scrapy.read.page import Kind

MIN_SCORE = 0.5
"""Below this a shift is chance, such as that from 79 to 80 uses."""
_COMMON = 3.5  # on the Zipf scale


class Shift(NamedTuple):
    """A term's count in the whole site before and after, and the pages that moved it most."""

    term: str
    score: float
    before: int
    after: int
    pages: list[tuple[str, int]]
    """Each URL with the occurrences that it has gained, or lost if negative."""
    related: tuple[str, ...] = ()
    """Further terms that have moved so on much the same pages, best first."""


def term_shifts(
    edits: list[Edit], unchanged: Iterable[Analysis]
) -> tuple[list[Shift], list[Shift]]:
    """The rising and the falling terms by score, with one row for each story.

    As in `trends`, a term rises only on several pages, and only if its share grows by half. None
    falls merely because its teaser has left a front.
    """
    versions = list(_versions(edits))
    forms: defaultdict[str, Counter[str]] = defaultdict(Counter)
    moves: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for url, sign, analysis in versions:
        for key, form in zip(analysis.counts, analysis.forms.split("\n"), strict=False):
            forms[key][form] += analysis.counts[key]
            moves[key][url] += sign * analysis.counts[key]
    moved = {key for key in moves if moves[key].total()}
    if not any(moves[key].total() < 0 or len(moves[key]) >= MIN_PAGES for key in moved):
        return [], []
    now, size = _totals(chain(unchanged, (a for _, sign, a in versions if sign > 0)), moved)
    sizes = size - sum(moves[key].total() for key in moved), size
    lang = main_language(Counter(analysis.lang for _, _, analysis in versions))
    found = (_shift(best_form(forms[key], lang), now[key], sizes, moves[key]) for key in moved)
    subjects = (shift for shift in found if shift and not _is_filler(shift.term, lang))
    shifts = sorted(subjects, key=lambda shift: (-shift.score, shift.term))
    fronts = {edit.url for edit in edits if edit.new and edit.new.kind is Kind.FRONT}
    fallen = [s for s in shifts if s.after < s.before and not fronts.issuperset(dict(s.pages))]
    return _stories([s for s in shifts if s.after > s.before], fronts), _stories(fallen, fronts)


def log_likelihood(before: int, after: int, sizes: tuple[int, int]) -> float:
    """G² for a term's counts in two texts of the given sizes.

    It sums the term's two cells alone, so it is a little lower than `measures.g2`.
    """
    rate = (before + after) / sum(sizes)
    observed = zip((before, after), sizes, strict=True)
    return 2 * sum(count * log(count / (size * rate)) for count, size in observed if count)


def _versions(edits: list[Edit]) -> Iterator[tuple[str, int, Analysis]]:
    for edit in edits:
        lang = None  # both versions in one language, or every word might seem to have changed
        for sign, text in ((-1, edit.old), (1, edit.new)):
            if text and text.text:
                analysis = analyse(tokenize(text.title, text.text, lang or text.stated_lang))
                lang = analysis.lang
                yield edit.url, sign, analysis


def _totals(analyses: Iterable[Analysis], keys: set[str]) -> tuple[Counter[str], int]:
    """How often some keys occur, and how many terms there are in all."""
    totals, size = Counter[str](), 0
    for analysis in analyses:
        size += sum(analysis.counts.values())
        totals.update({key: analysis.counts[key] for key in analysis.counts.keys() & keys})
    return totals, size


def _shift(term: str, after: int, sizes: tuple[int, int], moves: Counter[str]) -> Shift | None:
    gain = moves.total()
    before = after - gain
    causes = [(url, move) for url, move in moves.items() if move * gain > 0]
    causes.sort(key=lambda cause: (-abs(cause[1]), cause[0]))
    if gain > 0:
        counts = len(causes) >= MIN_PAGES and after * sizes[0] >= MIN_FACTOR * before * sizes[1]
    else:
        counts = after * sizes[0] < before * sizes[1]
    score = round(log_likelihood(before, after, sizes), 3) if counts else 0
    return Shift(term, score, before, after, causes) if score >= MIN_SCORE else None


def _is_filler(term: str, lang: str) -> bool:
    """Whether it is a common German verb, adjective or adverb, which names no story."""
    return lang == "de" and term.islower() and zipf(term, lang) >= _COMMON


def _stories(shifts: list[Shift], fronts: set[str]) -> list[Shift]:
    """A front has teasers of every story, and so ties no two terms together."""
    by_term = {shift.term: shift for shift in reversed(shifts)}
    pages = (sorted(dict(s.pages).keys() - fronts or dict(s.pages)) for s in shifts)
    rows = (
        Story(s.term, s.score, own, s.score, s.before) for s, own in zip(shifts, pages, strict=True)
    )
    return [by_term[row.term]._replace(related=tuple(row.related)) for row in one_row_a_story(rows)]
