"""The pages whose content differs between two crawls."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from keywd_scrapy.corpus.visit import Outcome
from keywd_scrapy.questions.changes.fronts import teaser_lines, without_teasers
from keywd_scrapy.questions.changes.passages import ChangedPassage, passages_between
from keywd_scrapy.questions.changes.snapshot import Snapshot
from keywd_scrapy.read.page import Kind, Page
from keywd_scrapy.read.template import SiteTemplate, is_template


class Edit(NamedTuple):
    """A page before and after. A new page has no `old`, and one that has left no `new`.

    Their texts are those that count in the corpus, a front's teasers included.
    """

    url: str
    old: Page | None
    new: Page | None
    passages: tuple[ChangedPassage, ...] = ()
    """What its author has changed. New teasers and a new banner are not among them."""


def edits_between(before: Snapshot, after: Snapshot) -> list[Edit]:
    """Every edit, by URL. Copies of one page are one edit, under the URL that stands for them."""
    urls = before.states.keys() | after.states.keys()
    differing = [url for url in urls if before.content(url) != after.content(url)]
    differing.sort(key=lambda url: (after if after.content(url) else before).precedence(url))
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
        yield from _revision(url, old, new, before, after)
    elif new and _stands_alone(url, after, before):
        # A page that merely failed the last time may have been there all along.
        if url not in before.states or before.states[url].outcome is not Outcome.FAILED:
            yield Edit(url, None, _with_text(new, after.template(url)))
    elif old and after.finished and url == before.copies(url)[0]:
        if not any(map(after.page, before.copies(url))):
            yield Edit(url, _with_text(old, before.template(url)), None)
        elif url in after.states and after.states[url].outcome is Outcome.GONE:
            old.text = ""  # The page is gone, though its words are still on the site.
            yield Edit(url, old, None)


def _revision(url: str, old: Page, new: Page, before: Snapshot, after: Snapshot) -> Iterator[Edit]:
    if old.blocks == new.blocks and old.title == new.title:
        return
    # One template for both, or a block that has just become template would look deleted.
    banners = before.banners(url) | after.banners(url)
    earlier, later = _own_lines(_with_text(old, banners), _with_text(new, banners))
    if old.kind != new.kind:
        # Each kind has its own rule for the main text, so a line may be missed and yet be there.
        shown_then, shown_now = before.shown_text(url), after.shown_text(url)
        earlier = [line for line in earlier if line in later or _packed(line) not in shown_now]
        later = [line for line in later if line in earlier or _packed(line) not in shown_then]
    passages = passages_between([old.title, *earlier], [new.title, *later])
    template = before.template(url) | after.template(url)
    old, new = _with_text(old, template), _with_text(new, template)
    if old.kind != new.kind:
        old.text = "\n".join([*earlier, *(x for x in new.text.split("\n") if x not in later)])
    if passages or old.text != new.text:
        yield Edit(url, old, new, tuple(passages))


def _own_lines(old: Page, new: Page) -> tuple[list[str], list[str]]:
    """Both texts, without teasers if a front's have been exchanged or have come out of its text."""
    is_front = Kind.FRONT in (old.kind, new.kind)
    if is_front and [link["url"] for link in old.links] != [link["url"] for link in new.links]:
        return without_teasers(old, new)
    teasers = teaser_lines(old) | teaser_lines(new) if is_front and old.kind != new.kind else ()
    earlier, later = ([x for x in page.text.split("\n") if x not in teasers] for page in (old, new))
    return earlier, later


def _distinct(edits: Iterable[Edit]) -> Iterable[Edit]:
    """The first of those that turn the same text into the same other one."""
    first: dict[tuple[object, ...], Edit] = {}
    for edit in edits:
        texts = (side and (side.text or edit.url) for side in (edit.old, edit.new))
        first.setdefault(tuple(texts), edit)
    return first.values()


def _stands_alone(url: str, here: Snapshot, there: Snapshot) -> bool:
    """Whether a page that only one crawl has is more than another URL for a known page."""
    copies = here.copies(url)
    return url == copies[0] and not any(map(there.page, copies))


def _title_edit(edit: Edit) -> frozenset[str]:
    """The words that came and went in a title, if nothing but the title was edited."""
    if not (edit.old and edit.new and edit.old.text == edit.new.text):
        return frozenset()
    return frozenset(edit.old.title.split()) ^ frozenset(edit.new.title.split())


def _with_text(page: Page, template: SiteTemplate) -> Page:
    page.text = template.main_text(page)
    return page


def _packed(text: str) -> str:
    return "".join(text.split())
