"""The pages whose own content differs between two crawls."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from keywd_scrapy.analysis.changes.snapshot import Snapshot
from keywd_scrapy.corpus.visit import Outcome
from keywd_scrapy.text.page import Kind, Page
from keywd_scrapy.text.template import SiteTemplate, is_template


class Edit(NamedTuple):
    """A page before and after. A new page has no `old`, and one that has left no `new`."""

    url: str
    old: Page | None
    new: Page | None


def edits_between(before: Snapshot, after: Snapshot) -> list[Edit]:
    """Every edit, by URL. Copies of one page are one edit, under the shortest URL."""
    urls = sorted(before.states.keys() | after.states.keys(), key=lambda url: (len(url), url))
    differing = (url for url in urls if before.content(url) != after.content(url))
    found = _distinct(edit for url in differing for edit in _edit_at(url, before, after))
    edits = sorted(found, key=lambda edit: edit.url)
    retitled = Counter(map(_title_edit, edits))
    return [
        edit
        for edit in edits
        # A site's name in its titles is a banner too.
        if not ((words := _title_edit(edit)) and is_template(retitled[words], len(after.states)))
    ]


def _edit_at(url: str, before: Snapshot, after: Snapshot) -> Iterator[Edit]:
    old, new = before.page(url), after.page(url)
    if old and new:
        if not _has_new_teasers(url, old, new, before, after):
            yield from _revision(url, old, new, before, after)
    elif new and _stands_alone(url, after, before):
        # A page that merely failed the last time may have been there all along.
        if url not in before.states or before.states[url].outcome is not Outcome.FAILED:
            yield Edit(url, None, _text(new, after.template(url)))
    elif old and after.finished and _stands_alone(url, before, after):
        yield Edit(url, _text(old, before.template(url)), None)


def _revision(url: str, old: Page, new: Page, before: Snapshot, after: Snapshot) -> Iterator[Edit]:
    # One template for both, or a block that has just become template would look deleted.
    earlier, later = before.template(url), after.template(url)
    template = SiteTemplate(earlier.keys | later.keys, max(earlier.pages, later.pages))
    edit = Edit(url, _text(old, template), _text(new, template))
    if old.text_digest != new.text_digest:
        yield edit


def _distinct(edits: Iterable[Edit]) -> Iterable[Edit]:
    """The first of those that turn the same text into the same other one."""
    first: dict[tuple[str | None, ...], Edit] = {}
    for edit in edits:
        first.setdefault(tuple(side.text if side else None for side in (edit.old, edit.new)), edit)
    return first.values()


def _stands_alone(url: str, here: Snapshot, there: Snapshot) -> bool:
    """Whether a page that only one crawl has is more than another URL for a known page."""
    copies = here.copies(url)
    return url == copies[0] and not any(map(there.page, copies))


def _has_new_teasers(url: str, old: Page, new: Page, before: Snapshot, after: Snapshot) -> bool:
    """A section front's text is its teasers, and it changes with the pages that they lead to."""
    if not old.kind == new.kind == Kind.FRONT:
        return False
    old_links, new_links = (
        [link.url for link in crawl.store.pages.links(crawl.content(url) or "")]
        for crawl in (before, after)
    )
    return old_links != new_links


def _title_edit(edit: Edit) -> frozenset[str]:
    """The words that came and went in a title, if nothing but the title was edited."""
    if not (edit.old and edit.new and edit.old.text == edit.new.text):
        return frozenset()
    return frozenset(edit.old.title.split()) ^ frozenset(edit.new.title.split())


def _text(page: Page, template: SiteTemplate) -> Page:
    page.text = template.main_text(page)
    return page
