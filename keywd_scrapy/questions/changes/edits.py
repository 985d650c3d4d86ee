"""What became of each page between two moments: it came, changed, moved or left."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.corpus.duplicates import precedence
from keywd_scrapy.corpus.duplicates.moves import match_texts
from keywd_scrapy.corpus.visit import Outcome, Visit, final_visit
from keywd_scrapy.questions.changes.passages import ChangedPassage, passages_between
from keywd_scrapy.questions.changes.revisions import revise
from keywd_scrapy.questions.changes.snapshot import Snapshot
from keywd_scrapy.read.page import Kind, Page
from keywd_scrapy.read.template import is_template
from keywd_scrapy.read.urls import site_of


class Edit(NamedTuple):
    """A page before and after. A new page has no `old`, and one that has left no `new`."""

    url: str
    old: Page | None
    new: Page | None
    passages: tuple[ChangedPassage, ...] = ()


class Move(NamedTuple):
    """A page's old address and its new one. `status` is None if its text alone has told."""

    source: str
    target: str
    status: int | None


class Comparison:
    """The corpus before a crawl, held against the present one. It reads changed pages alone."""

    def __init__(self, corpus: Corpus, crawl: int) -> None:
        self._corpus, self._store = corpus, corpus.store
        replaced = self._store.history.before(crawl)
        self._last_known = self._store.history.last_known(crawl)
        self._then, self._now = Snapshot(self._store, replaced), Snapshot(self._store)
        urls = sorted(replaced, key=lambda url: precedence(url, False, False, 1))
        found = [edit for url in urls for edit in self._edit_at(url)]
        came = {edit.url: edit.new for edit in found if edit.new and not edit.old}
        left = {edit.url: edit.old for edit in found if edit.old and not edit.new}
        self.moves = sorted(self._moves(left, came, urls))
        """By their old addresses."""
        found += [Edit(m.target, self._then.page(m.source), came[m.target]) for m in self.moves]
        moved = {url for move in self.moves for url in move[:2]}
        self.edits = sorted(
            [
                *self._revisions([edit for edit in found if edit.old and edit.new]),
                *self._without_copies([e for e in found if e.url not in moved]),
            ],
            key=lambda edit: edit.url,
        )
        """By URL. Copies of one page are one edit, and a page that has only moved is none."""

    def fate(self, url: str) -> Visit | None:
        """The last answer at the URL of a page that has left. None if it is only unlinked."""
        visit = self._now.get(url)
        if not visit and (last := self._last_known.get(url)) and not last.content:
            visit = last
        return None if visit and visit.outcome is Outcome.UNLINKED else visit

    def destination(self, url: str) -> str:
        """Where a URL's redirects end."""
        end = final_visit(url, self.fate)
        return (end.target or end.url) if end else url

    def _edit_at(self, url: str) -> Iterator[Edit]:
        contents = {visit and visit.content for visit in (self._then.get(url), self._now.get(url))}
        if len(contents) > 1:
            yield Edit(url, self._then.page(url), self._now.page(url))

    def _moves(self, left: dict[str, Page], came: dict[str, Page], urls: list[str]) -> list[Move]:
        """By a redirect to a new page, else by the text. One that stays must be its duplicate."""
        moves: dict[str, Move] = {}
        for url in left:
            visit, target = self.fate(url), self.destination(url)
            # An article that redirects to a front was deleted.
            if visit and target in came and came[target].kind in (left[url].kind, Kind.ARTICLE):
                moves[url] = Move(url, target, visit.status)
        taken = {move.target for move in moves.values()}
        old, new = _article_texts(left, but=moves), _article_texts(came, but=taken)
        successors = match_texts(old, new)
        documents = {self._corpus.resolve(url): url for url in new.keys() - successors.values()}
        for url in filter(self._was_archived, urls):
            with suppress(KeyError):
                successors[url] = documents.pop(self._corpus.resolve(url) or "")
        return [*moves.values(), *(Move(*pair, None) for pair in successors.items())]

    def _was_archived(self, url: str) -> bool:
        then, now = self._then.get(url), self._now.get(url)
        return bool(then and then.content and not then.archived and now and now.archived)

    def _revisions(self, edits: list[Edit]) -> Iterable[Edit]:
        """The first of those that were edited alike. A site's name in its titles is a banner."""
        renamed = Counter(map(_title_edit, edits))
        first: dict[tuple[str, str], Edit] = {}
        for edit in edits:
            url, old, new, _ = edit
            assert old and new
            row = self._corpus.rows()[at] if (at := self._corpus.resolve(url)) else None
            lang, is_front = (row["lang"], row["kind"] == Kind.FRONT) if row else ("und", False)
            banners = self._then.banners(url) | self._now.banners(url)
            passages = revise(old, new, banners, lang, self.destination, is_front=is_front)
            # The same title is cut otherwise once its end is frequent enough for a site's name.
            is_recut = old.title_cuts and old.title_cuts == new.title_cuts
            if not (is_recut or is_template(renamed[_title_edit(edit)], banners.pages)):
                passages[:0] = passages_between([old.title], [new.title], lang)
            if passages:
                first.setdefault((old.text, new.text), edit._replace(passages=tuple(passages)))
        return first.values()

    def _without_copies(self, edits: list[Edit]) -> Iterator[Edit]:
        """The pages that came or left, but for further URLs of a text."""
        groups: defaultdict[tuple[str, bool], list[Edit]] = defaultdict(list)
        for edit in edits:
            if bool(edit.old) != bool(edit.new) and (visit := self._visit_of(edit)):
                text = self._store.pages.own_text(visit.content or "") or edit.url
                groups[text, bool(edit.new)].append(edit)
        holders = self._store.visits.with_texts({text for text, _ in groups})
        for (text, has_come), (first, *copies) in groups.items():
            others = holders.get(text, set()) - {edit.url for edit in (first, *copies)}
            if has_come:
                yield from [] if others else [first]
                continue
            gone = [edit for edit in (first, *copies) if self.fate(edit.url)]
            if not others:
                yield from {edit.url: edit for edit in [first, *gone[:1]]}.values()
            elif gone[:1] == [first] and self._stood_for(first.url, others):
                yield first

    def _visit_of(self, edit: Edit) -> Visit | None:
        return (self._now if edit.new else self._then).get(edit.url)

    def _stood_for(self, url: str, copies: set[str]) -> bool:
        """Whether a deleted page is the one that the corpus showed for those that stay."""
        visit = self.fate(url)
        first = min([url, *copies], key=lambda url: precedence(url, False, False, 1))
        return first == url and visit is not None and visit.outcome is Outcome.GONE


def _article_texts(pages: dict[str, Page], but: Container[str]) -> dict[str, str]:
    return {u: page.text for u, page in pages.items() if u not in but and page.kind != Kind.FRONT}


def _title_edit(edit: Edit) -> tuple[str, frozenset[str]]:
    """The site, and the words that came and went in a title."""
    old, new = (set(page.title.split() if page else ()) for page in (edit.old, edit.new))
    return site_of(edit.url), frozenset(old ^ new)
