"""What changed between two moments."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from keywd_scrapy.corpus import reasons
from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.corpus.visit import Outcome, Visit
from keywd_scrapy.questions.changes.edits import Comparison, Edit, Move
from keywd_scrapy.questions.changes.lost import LostPages
from keywd_scrapy.questions.changes.passages import ChangedPassage
from keywd_scrapy.questions.changes.shifts import Shift, term_shifts

SHIFTS_SHOWN = 25
MIN_SHARED_PAGES = 3
"""An edit that was made on so many pages is told once."""
PAGE_LISTS = ("new", "changed", "moved", "gone", "unlinked")
_TERM_COLUMNS = "keyword", "before", "after", "score"
COLUMNS = "change", "url", "title", "reason", *_TERM_COLUMNS, "removed", "added", "context"
"""Those of `Changes.rows`."""


class PageChange(NamedTuple):
    """A page, with its passages if it has changed, with its move, or with why it has left."""

    url: str
    title: str
    passages: tuple[ChangedPassage, ...] = ()
    reason: str = ""
    move: Move | None = None


class SharedChange(NamedTuple):
    """One edit that was made on several pages."""

    passage: ChangedPassage
    pages: list[PageChange]


class Changes(NamedTuple):
    """What differs between two crawls. Pages are listed by URL, and terms by score."""

    before: float
    after: float
    """When the two crawls began, in Unix time."""
    new: list[PageChange]
    changed: list[PageChange]
    moved: list[PageChange]
    """By their old addresses. One that was also edited is among the `changed` too."""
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
            row |= {"before": page.move.source, "after": page.url} if page.move else {}
            passages = [*page.passages, *shared[page.url]] if name == "changed" else []
            yield from [row | _cells(passage) for passage in passages] or [row]
        for name, shifts in (("rising", self.rising), ("falling", self.falling)):
            for term, score, before, after, *_ in shifts:
                values = dict(zip(_TERM_COLUMNS, (term, before, after, score), strict=True))
                yield dict.fromkeys(COLUMNS, "") | {"change": name, **values}

    def _pages(self) -> Iterator[tuple[str, PageChange]]:
        return ((name, page) for name in PAGE_LISTS for page in getattr(self, name))


def compare_crawls(corpus: Corpus, since: float | None = None) -> Changes | None:
    """What the crawls since a Unix time have found, by default the last one.

    They are compared with the crawl before them, or else with the first. None if that is the only
    one. For a selection, a page counts if it is in it, or was before it left.
    """
    crawls = corpus.store.crawls.in_effect()
    if len(crawls) < 2:
        return None
    ended = (crawl for crawl in crawls if since and (crawl.finished or 0) < since)
    base = max(ended, default=crawls[0] if since else crawls[-2])
    comparison = Comparison(corpus.whole, base.number + 1)
    edits, moves = _selected(corpus, comparison)
    left = [(url, old.title, comparison.fate(url)) for url, old, new, _ in edits if old and not new]
    rising, falling = term_shifts(corpus, edits)
    changed, shared = _changed([edit for edit in edits if edit.passages])
    titles = corpus.column("title") | corpus.store.documents.duplicate_titles() if moves else {}
    return Changes(
        base.started,
        crawls[-1].started,
        new=[PageChange(url, new.title) for url, old, new, _ in edits if new and not old],
        changed=changed,
        moved=[PageChange(move.target, titles.get(move.target, ""), move=move) for move in moves],
        gone=[PageChange(u, title, reason=_why(corpus, fate)) for u, title, fate in left if fate],
        unlinked=[PageChange(url, title) for url, title, fate in left if not fate],
        rising=rising[:SHIFTS_SHOWN],
        falling=falling[:SHIFTS_SHOWN],
        shared=shared,
        unchecked=corpus.store.visits.unchecked(crawls[-1].number),
    )


def _selected(corpus: Corpus, comparison: Comparison) -> tuple[list[Edit], list[Move]]:
    if corpus is corpus.whole:
        return comparison.edits, comparison.moves
    lost = {url: old for url, old, new, _ in comparison.edits if old and not new}
    selected = LostPages(corpus, lost).select(corpus.selection.query)
    edits = [e for e in comparison.edits if (corpus.resolve(e.url) if e.new else e.url in selected)]
    return edits, [move for move in comparison.moves if corpus.resolve(move.target)]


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


def _why(corpus: Corpus, fate: Visit) -> str:
    if fate.outcome is Outcome.REDIRECT:
        return f"redirects to: {fate.target}"
    is_shy = fate.content and corpus.store.pages.get(fate.content).noindex
    return fate.reason or (reasons.NOINDEX if is_shy else reasons.NO_TEXT)
