"""Whether a page is an article, a section front or the stub in front of a paywall."""

import re

from turbohtml import Element

from keywd_scrapy.read.markup.layout import PageLayout
from keywd_scrapy.read.markup.outline import Line, size_of
from keywd_scrapy.read.markup.teasers import loose_teasers
from keywd_scrapy.read.markup.wording import is_paywall_notice
from keywd_scrapy.read.page import Kind

_MAX_STUB_SIZE = 1200
_MAX_SHELL_SIZE = 400
_MIN_LOOSE_TEASERS = 4
_MAX_INTRODUCTION_SIZE = 300
_SCRIPTS = 'script:is(:not([type]), [type*=javascript i], [type=module], [type=""])'
_MOUNTS = """#root, #app, #__next, #__nuxt, #___gatsby, #svelte, #q-app, app-root, [data-reactroot],
    [ng-view], router-view"""
_WAITING = re.compile(
    r"(?:enable|aktivier|activ|require|need|benötig|启用|开启).{,40}javascript"
    r"|javascript.{,40}(?:enable|disable|aktivier|activ|require|erforderlich|einschalt)"
    r"|^(?:(?:\w+ )?wird geladen|loading|lädt|laden?|chargement|please wait|bitte warten|加载中)"
    r"(?:(?: \w+){1,2} ?(?:…|\.\.\.)|\W*)$",
    re.IGNORECASE,
)
_BARRIER = """:is(div, section, aside, p):is([class*=paywall i], [id*=paywall i]),
    meta[property="article:content_tier"][content=locked],
    meta[itemprop=isAccessibleForFree][content=false i]"""


def kind_of(root: Element, layout: PageLayout, article: list[Line], *, is_free: bool) -> Kind:
    """`article` is what the page would say if it were an article, `is_free` what it states."""
    if _is_all_loose_teasers(layout, article):
        return Kind.FRONT
    teased = {
        line
        for box in layout.teasers.cards
        if layout.in_the_open(box)
        for line in layout.lines[box.start : box.end]
    }
    size = size_of(line for line in article if line not in teased)
    if size >= _MAX_STUB_SIZE:
        return Kind.ARTICLE
    if _is_front(layout, teased, size):
        return Kind.FRONT
    return Kind.PAYWALL if not is_free or _has_paywall(root, layout) else Kind.ARTICLE


def is_shell(root: Element, lines: list[Line]) -> bool:
    """Whether a page is there for its scripts to fill, and says no more than a notice till then."""
    if size_of(lines) > _MAX_SHELL_SIZE or not root.select_one(_SCRIPTS):
        return False
    own = [
        x for x in lines if not _WAITING.search(x.text) and not x.box.element.closest("noscript")
    ]
    if not own:
        return True
    mounts = (tag.text.strip() for tag in root.select(_MOUNTS)[:5])
    return size_of(own) < 100 and any(not text or _WAITING.search(text) for text in mounts)


def _is_front(layout: PageLayout, teased: set[Line], own_size: int) -> bool:
    """Whether pointers to other pages outweigh what the page says itself."""
    links = [line for line in layout.lines if line.linked > 0.75 and layout.in_the_open(line.box)]
    if not own_size:
        return bool(links)
    headlines = [line for line in links if line in teased or line.size > 30]
    pointing = size_of(teased.union(headlines))
    if own_size < 200:
        return len(headlines) >= 3 and pointing > 2 * own_size
    return len(headlines) >= 15 and pointing > 8 * own_size


def _is_all_loose_teasers(layout: PageLayout, article: list[Line]) -> bool:
    """An article's own sections may have their shape, so more must speak for a front here."""
    teasers = loose_teasers([line for line in layout.lines if layout.in_the_open(line.box)])
    if len(teasers) < _MIN_LOOSE_TEASERS:
        return False
    teased = set().union(*teasers)
    own_size = size_of(line for line in article if line not in teased)
    return own_size < _MAX_INTRODUCTION_SIZE and size_of(teased) > 3 * own_size


def _is_barrier(tag: Element) -> bool:
    """Free pages of the same site have an empty barrier, or one with a login link."""
    return tag.tag == "meta" or len(tag.text.split()) > 4


def _has_paywall(root: Element, layout: PageLayout) -> bool:
    return any(map(_is_barrier, root.select(_BARRIER)[:10])) or any(
        is_paywall_notice(line.text) for line in layout.lines[layout.headline :][:40]
    )
