"""The last two crawls compared, and counts traced back through the earlier ones."""

from collections import Counter
from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple, TypeVar

from keywd_scrapy.analysis.changes.edits import Edit, edits_between
from keywd_scrapy.analysis.changes.passages import Passage, changed_passages
from keywd_scrapy.analysis.changes.shifts import Shift, term_shifts
from keywd_scrapy.analysis.changes.snapshot import Snapshot, snapshots
from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.corpus.reasons import NO_TEXT
from keywd_scrapy.corpus.visit import Outcome, Visit
from keywd_scrapy.text.page import Page

SHIFTS_SHOWN = 25
MIN_SCORE = 0.5
"""Below this a shift is chance, such as that from 79 to 80 uses."""
TREND_CRAWLS = 12

_Key = TypeVar("_Key")


class PageChange(NamedTuple):
    """A page, with its passages if it has changed, or with the reason if it has left."""

    url: str
    title: str
    passages: tuple[Passage, ...] = ()
    reason: str = ""


class Changes(NamedTuple):
    """Pages are listed by URL, and terms by score."""

    before: float
    after: float
    """When the two crawls began, in Unix time."""
    finished: bool
    """Whether the later crawl has ended. Until then no page is gone or unlinked."""
    new: list[PageChange]
    changed: list[PageChange]
    gone: list[PageChange]
    unlinked: list[PageChange]
    """Pages that may still be there, though no link leads to them any more."""
    rising: list[Shift]
    falling: list[Shift]
    unchecked: int
    """How many pages the later crawl could not check. They stay as they were."""


def compare(corpus: Corpus) -> Changes | None:
    """The changes that the last crawl found. None if there has been no crawl before it."""
    crawls = snapshots(corpus.store, 2)
    if len(crawls) < 2:
        return None
    before, after = crawls
    edits = edits_between(before, after)
    left = [(e.url, e.old.title, after.states.get(e.url)) for e in edits if e.old and not e.new]
    shifts = _shifts(corpus, edits, after)
    return Changes(
        before.started,
        after.started,
        after.finished,
        new=[PageChange(url, new.title) for url, old, new in edits if new and not old],
        changed=[
            PageChange(url, new.title, tuple(changed_passages(old, new)))
            for url, old, new in edits
            if old and new
        ],
        gone=[PageChange(u, t, reason=_why(s)) for u, t, s in left if s and not _is_unlinked(s)],
        unlinked=[PageChange(url, title) for url, title, state in left if _is_unlinked(state)],
        rising=[shift for shift in shifts if shift.after > shift.before][:SHIFTS_SHOWN],
        falling=[shift for shift in shifts if shift.after < shift.before][:SHIFTS_SHOWN],
        unchecked=corpus.store.visits.unchecked(after.number),
    )


def trend(
    corpus: Corpus, now: Counter[_Key], count: Callable[[Page], Counter[_Key]]
) -> list[tuple[float, Counter[_Key]]]:
    """Counts after each of the latest crawls, with the time it began, the oldest first.

    `now` is the sum of `count` over the corpus. Only edited pages are counted again.
    """
    crawls = snapshots(corpus.store, TREND_CRAWLS)
    points = [(crawl.started, now) for crawl in crawls[-1:]]
    for after, before in pairwise(reversed(crawls)):
        counts = points[-1][1].copy()
        for edit in edits_between(before, after):
            counts.update(count(edit.old) if edit.old else {})
            counts.subtract(count(edit.new) if edit.new else {})
        points.append((before.started, +counts))
    return points[::-1]


def _shifts(corpus: Corpus, edits: list[Edit], after: Snapshot) -> list[Shift]:
    edited = {corpus.resolve(edit.url) for edit in edits if edit.new}
    others = (d.analysis for d in corpus if d.url in after.states and d.url not in edited)
    return [s for s in term_shifts(edits, others) if s.score >= MIN_SCORE] if edits else []


def _is_unlinked(state: Visit | None) -> bool:
    return state is None or state.outcome is Outcome.UNLINKED


def _why(state: Visit) -> str:
    if state.outcome is Outcome.REDIRECT:
        return f"moved: {state.target}"
    return state.reason or NO_TEXT
