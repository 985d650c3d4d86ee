"""Whether a page is an article, a section front or the stub in front of a paywall."""

import re

from turbohtml import Element

from keywd_scrapy.text.markup.layout import Layout
from keywd_scrapy.text.markup.outline import Line, size_of
from keywd_scrapy.text.markup.wording import is_paywall_notice
from keywd_scrapy.text.page import Block, Kind

_MAX_STUB_SIZE = 1200
_MAX_SHELL_LENGTH = 200
_SCRIPTS = 'script:is(:not([type]), [type*=javascript i], [type=module], [type=""])'
_MOUNTS = """#root, #app, #__next, #__nuxt, #___gatsby, #svelte, #q-app, app-root, [data-reactroot],
    [ng-app], [ng-view], router-view, main, #main, #content"""
_NOT_FREE = re.compile(r'"isAccessibleForFree"\s*:\s*"?false', re.IGNORECASE)
_BARRIER = """:is(div, section, aside, p):is([class*=paywall i], [id*=paywall i]),
    meta[property="article:content_tier"][content=locked],
    meta[itemprop=isAccessibleForFree][content=false i]"""


def kind_of(root: Element, layout: Layout, article: list[Line]) -> Kind:
    """`article` is what the page would say if it were an article."""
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
    return Kind.PAYWALL if _has_paywall(root, layout) else Kind.ARTICLE


def is_shell(root: Element, blocks: tuple[Block, ...]) -> bool:
    """Whether a page has scripts, and no text but a notice or a word in the place they fill."""
    if sum(len(block.text) for block in blocks) > _MAX_SHELL_LENGTH:
        return False
    if not root.select_one(_SCRIPTS):
        return False
    notices = " ".join(" ".join(tag.text.split()) for tag in root.select("noscript")[:5])
    own = [b.text for b in blocks if b.text not in notices and "javascript" not in b.text.lower()]
    if sum(map(len, own)) < 30 and not root.select_one("a[href], img, iframe, frame"):
        return True
    return any(
        len(t.text.strip()) < 30 and not t.select_one("a, img") for t in root.select(_MOUNTS)[:5]
    )


def _is_front(layout: Layout, teased: set[Line], own_size: int) -> bool:
    """Whether pointers to other pages outweigh what the page says itself."""
    links = [line for line in layout.lines if line.linked > 0.75 and layout.in_the_open(line.box)]
    if not own_size:
        return bool(links)
    headlines = [line for line in links if line in teased or line.size > 30]
    pointing = size_of(teased.union(headlines))
    if own_size < 200:
        return len(headlines) >= 3 and pointing > 2 * own_size
    return len(headlines) >= 15 and pointing > 8 * own_size


def _is_barrier(tag: Element) -> bool:
    """Free pages of the same site have an empty barrier, or one with a login link."""
    return tag.tag == "meta" or len(tag.text.split()) > 4


def _has_paywall(root: Element, layout: Layout) -> bool:
    data = root.select('script[type="application/ld+json"]')
    return (
        any(_NOT_FREE.search(script.text) for script in data)
        or any(map(_is_barrier, root.select(_BARRIER)[:10]))
        or any(is_paywall_notice(line.text) for line in layout.lines[layout.headline :][:40])
    )
