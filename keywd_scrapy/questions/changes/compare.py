"""The last two crawls compared, and counts traced back through the earlier ones."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple, TypeVar

from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.corpus.reasons import NO_TEXT
from keywd_scrapy.corpus.visit import Outcome, Visit
from keywd_scrapy.questions.changes.copies import without_copies
from keywd_scrapy.questions.changes.edits import Edit, edits_between
from keywd_scrapy.questions.changes.passages import ChangedPassage
from keywd_scrapy.questions.changes.shifts import Shift, term_shifts
from keywd_scrapy.questions.changes.snapshot import Snapshot, snapshots
from keywd_scrapy.read.page import Page

SHIFTS_SHOWN = 25
TREND_CRAWLS = 12
MIN_SHARED_PAGES = 3
"""An edit that was made on so many pages is told once."""
PAGE_LISTS = ("new", "changed", "gone", "unlinked")
COLUMNS = (
    "change",
    "url",
    "title",
    "reason",
    "keyword",
    "before",
    "after",
    "score",
    "removed",
    "added",
    "context",
)
"""Those of `Changes.rows`."""

_Key = TypeVar("_Key")


class PageChange(NamedTuple):
    """A page, with its passages if it has changed, or with the reason if it has left."""

    url: str
    title: str
    passages: tuple[ChangedPassage, ...] = ()
    reason: str = ""


class SharedChange(NamedTuple):
    """One edit that was made on several pages."""

    passage: ChangedPassage
    pages: list[PageChange]


class Changes(NamedTuple):
    """What differs between two crawls. Pages are listed by URL, and terms by score."""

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
    shared: list[SharedChange]
    """Their pages are among the `changed`, where each has only the passages of its own."""

    @property
    def changed_alone(self) -> list[PageChange]:
        """The changed pages that have more than shared edits."""
        return [page for page in self.changed if page.passages]

    def state_of(self, url: str) -> str:
        """The name of the list that has a page, or the empty string."""
        return next((name for name, page in self._pages() if page.url == url), "")

    def title_of(self, url: str) -> str:
        """A listed page's own title, or the empty string."""
        return next((page.title for _, page in self._pages() if page.url == url), "")

    def rows(self) -> Iterator[dict[str, object]]:
        """A row for each page, or each passage of a changed one, and one for each term."""
        shared = defaultdict(list)
        for passage, pages in self.shared:
            for page in pages:
                shared[page.url].append(passage)
        for name, page in self._pages():
            row: dict[str, object] = dict.fromkeys(COLUMNS, "")
            row |= {"change": name, "url": page.url, "title": page.title, "reason": page.reason}
            passages = [*page.passages, *shared[page.url]]
            yield from [row | _cells(passage) for passage in passages] or [row]
        for name, shifts in (("rising", self.rising), ("falling", self.falling)):
            for term, score, before, after, *_ in shifts:
                values = {"keyword": term, "before": before, "after": after, "score": score}
                yield dict.fromkeys(COLUMNS, "") | {"change": name, **values}

    def _pages(self) -> Iterator[tuple[str, PageChange]]:
        return ((name, page) for name in PAGE_LISTS for page in getattr(self, name))


def compare_crawls(corpus: Corpus) -> Changes | None:
    """The changes that the last crawl found. None if there has been no crawl before it."""
    crawls = snapshots(corpus.store, 2)
    if len(crawls) < 2:
        return None
    before, after = crawls
    edits = edits_between(before, after)
    left = [(e.url, e.old.title, after.states.get(e.url)) for e in edits if e.old and not e.new]
    rising, falling = _shifts(corpus, edits, after)
    changed, shared = _changed([edit for edit in edits if edit.passages])
    return Changes(
        before.started,
        after.started,
        after.finished,
        new=[PageChange(url, new.title) for url, old, new, _ in edits if new and not old],
        changed=changed,
        gone=[PageChange(u, t, reason=_why(s)) for u, t, s in left if s and not _is_unlinked(s)],
        unlinked=[PageChange(url, title) for url, title, state in left if _is_unlinked(state)],
        rising=rising[:SHIFTS_SHOWN],
        falling=falling[:SHIFTS_SHOWN],
        shared=shared,
        unchecked=corpus.store.visits.unchecked(after.number),
    )


def past_counts(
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


def _changed(edits: list[Edit]) -> tuple[list[PageChange], list[SharedChange]]:
    """Each page with the passages that are its own, and the others with their pages."""
    uses = Counter(key for edit in edits for key in {(p.old, p.new) for p in edit.passages})
    changed = []
    shared: dict[tuple[str, str], SharedChange] = {}
    for url, _, new, passages in edits:
        own = tuple(p for p in passages if uses[p.old, p.new] < MIN_SHARED_PAGES)
        changed.append(page := PageChange(url, new.title if new else "", own))
        for key, passage in {(p.old, p.new): p for p in passages}.items():
            if uses[key] >= MIN_SHARED_PAGES:
                shared.setdefault(key, SharedChange(passage, [])).pages.append(page)
    return changed, sorted(shared.values(), key=lambda change: -len(change.pages))


def _cells(passage: ChangedPassage) -> dict[str, object]:
    removed, added = passage.removed.strip(), passage.added.strip()
    return {"removed": removed, "added": added, "context": passage.new}


def _shifts(corpus: Corpus, edits: list[Edit], after: Snapshot) -> tuple[list[Shift], list[Shift]]:
    counted = without_copies(corpus, edits)
    edited = {corpus.resolve(edit.url) for edit in counted if edit.new}
    version = corpus.store.get("tokenizer")
    others = (
        corpus.store.texts.analysis(text, version)
        for url, text in corpus.column("text_digest").items()
        if url in after.states and url not in edited
    )
    return term_shifts(counted, others)


def _is_unlinked(state: Visit | None) -> bool:
    return state is None or state.outcome is Outcome.UNLINKED


def _why(state: Visit) -> str:
    if state.outcome is Outcome.REDIRECT:
        return f"moved: {state.target}"
    return state.reason or NO_TEXT
