"""Whether an answer is the page itself, or a notice or a stub that the site gave in its place.

The evidence is how the answer compares with the page's last version and with the answers at other
URLs, and never its wording. What is held back stays among the page's versions.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from keywd_scrapy.corpus import reasons
from keywd_scrapy.lang.words import HAN
from keywd_scrapy.read.page import Kind, Page
from keywd_scrapy.read.urls import site_of

SHORT = 600
"""Characters that a notice on a single page has at most."""
VERY_SHORT = 300
"""The same where there is no earlier version to compare it with."""
MIN_ECHOES = 3
"""One text that comes from so many different pages is none of them."""

_ELLIPSES = "…", "...", "…]", "...]"
_MAX_GROUPS = 8  # bounds the comparisons among the answers that have one title
_WORD = re.compile(rf"[{HAN}]|[^\W\d_]+")
_NUMBERED = re.compile(r"\S*\d\S*")


class Answer(NamedTuple):
    """What a URL has given, and the version that the corpus shows for it, if any."""

    url: str
    old: Page | None
    new: Page


def judge(old: Page, new: Page) -> str:
    """Why a new reading is not the page of an old one, as far as the two tell. Else empty."""
    if not old.is_indexable or (old.title, old.text) == (new.title, new.text):
        return ""
    if not (new.blocks or new.noindex) and Kind.FRONT not in (old.kind, new.kind):
        return reasons.EMPTY
    if _is_stub(old, new):
        return reasons.STUB
    if len(new.text) > SHORT or _share_kept(old.text, new.text) >= 0.5:
        return ""
    has_shrunk = 2 * len(new.text) < len(old.text)
    is_cut_off = _leads_on(old) and not _leads_on(new)
    if old.title == new.title:
        return reasons.NOTICE * (has_shrunk and is_cut_off)
    is_off_subject = _words(new.title).isdisjoint(_words(old.title))
    return reasons.NOTICE * (is_cut_off or (has_shrunk and is_off_subject))


def is_doubtful(page: Page) -> bool:
    """Whether a page says so little, and leads so nowhere, that it may be a notice."""
    return len(page.text) < VERY_SHORT and not _leads_on(page)


def doubtful_among(pages: Iterable[Page], stub_size: int) -> set[str]:
    """The URLs of those of a site's pages that may be notices or stubs, for all that is known.

    They are no longer than the stubs that the site has given, or are short and all end alike,
    or are one text.
    """
    found, by_ending = set(), defaultdict(list)
    for page in pages:
        by_ending[_last_line(page)].append(page)
        if page.kind is Kind.PAYWALL or len(page.text) <= stub_size or is_doubtful(page):
            found.add(page.url)
    for group in by_ending.values():
        is_one_text = len({page.text for page in group}) == 1
        if len(group) >= MIN_ECHOES and (is_one_text or all(len(p.text) <= SHORT for p in group)):
            found.update(page.url for page in group)
    return found


def judge_together(
    answers: Sequence[Answer], checked: int, known: Iterable[Page]
) -> dict[str, str]:
    """By URL, the reasons that only the answers of one site and refresh show together.

    `checked` is how many of its known pages have answered, and `known` are earlier notices.
    """
    found = {answer.url: reasons.NOTICE for answer in _echoes(answers, known)}
    cut = [answer for answer in answers if answer.old and _is_cut(answer.old, answer.new)]
    added = {
        url: _last_line(new) for url, old, new in cut if old and _last_line(new) not in old.text
    }
    uses, is_site_wide = Counter(added.values()), len(cut) > 1 and 2 * len(cut) >= checked
    stubs = (url for url, _, _ in cut if is_site_wide or uses[added.get(url, "")] > 1)
    return found | dict.fromkeys(stubs, reasons.STUB)


class _Group(NamedTuple):
    """The answers that are like one page."""

    model: Page
    is_known_notice: bool
    answers: list[Answer]

    @property
    def is_notice(self) -> bool:
        """Whether it stands where several different pages should be."""
        replaced = {
            old.text
            for _, old, new in self.answers
            if old and _share_kept(old.text, new.text) < 0.5
        }
        unknown = sum(not old and is_doubtful(new) for _, old, new in self.answers)
        return self.is_known_notice or len(replaced) + unknown >= MIN_ECHOES


def _echoes(answers: Sequence[Answer], known: Iterable[Page]) -> Iterator[Answer]:
    """The answers that are alike, although their pages were not, or that are like a notice."""
    by_title: defaultdict[str, list[_Group]] = defaultdict(list)

    def group_of(page: Page, is_known_notice: bool = False) -> _Group:
        groups = by_title[_NUMBERED.sub("", page.title)]
        for group in groups[:_MAX_GROUPS]:
            if _are_alike(group.model, page):
                return group
        groups.append(_Group(page, is_known_notice, []))
        return groups[-1]

    for page in known:
        group_of(page, is_known_notice=True)
    for answer in answers:
        if not answer.old or not _are_alike(answer.old, answer.new):
            group_of(answer.new).answers.append(answer)
    for groups in by_title.values():
        yield from (answer for group in groups if group.is_notice for answer in group.answers)


def _is_stub(old: Page, new: Page) -> bool:
    """Whether the text breaks off, and the page says so."""
    if new.kind is Kind.PAYWALL and old.kind is not Kind.PAYWALL:
        return len(new.text) < 0.9 * len(old.text)
    breaks_off = any(
        line.endswith(_ELLIPSES) and line not in old.text for line in new.text.split("\n")
    )
    return (breaks_off or new.kind is Kind.PAYWALL) and _is_cut(old, new)


def _is_cut(old: Page, new: Page) -> bool:
    """Whether little more than the opening of a text is left."""
    if len(new.text) >= 0.6 * len(old.text) or old.kind is Kind.FRONT:
        return False
    opening, start = (_WORD.findall(page.text[:SHORT]) for page in (old, new))
    return " ".join(opening[:8]) in " ".join(start) and _has_no_news(old, new)


def _last_line(page: Page) -> str:
    return page.text.rpartition("\n")[2]


def _has_no_news(old: Page, new: Page) -> bool:
    """Whether all that was added would fit into a line that asks for a subscription."""
    return sum(len(line) for line in new.text.split("\n") if line[:40] not in old.text) < VERY_SHORT


def _are_alike(one: Page, other: Page) -> bool:
    """Whether two texts are the same but for such things as a request's id."""
    ours, theirs = _pairs(one.text), _pairs(other.text)
    return ours == theirs or 2 * len(ours & theirs) > min(len(ours), len(theirs)) > 0


def _share_kept(old: str, new: str) -> float:
    """How much of a new text the old one had."""
    pairs = _pairs(new)
    return len(pairs & _pairs(old)) / len(pairs) if pairs else 0.0


def _pairs(text: str) -> set[tuple[str, str]]:
    words = _WORD.findall(_NUMBERED.sub("", text) or text)
    return set(pairwise(words))


def _words(title: str) -> set[str]:
    return set(_WORD.findall(title.casefold()))


def _leads_on(page: Page) -> bool:
    """Whether a page leads to another of its site."""
    site, here = site_of(page.url), page.url.partition("?")[0]
    targets = (link["url"] for link in page.links)
    return any(site_of(url) == site and url.partition("?")[0] != here for url in targets)
