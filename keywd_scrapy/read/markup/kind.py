"""Whether a page alone shows itself to be a section front, or the stub in front of a paywall."""

from keywd_scrapy.read.datelines import SENTENCE_ENDS, is_dateline
from keywd_scrapy.read.markup.layout import Layout
from keywd_scrapy.read.markup.outline import Line, size_of
from keywd_scrapy.read.markup.roles import BARRIER
from keywd_scrapy.read.markup.teasers import loose_teasers
from keywd_scrapy.read.markup.tree import Tree
from keywd_scrapy.read.page import Kind
from keywd_scrapy.read.patterns import Wording
from keywd_scrapy.read.wording import ends_in_read_more, has_paywall_notice

_MAX_STUB_SIZE = 1200
_MAX_SHELL_SIZE = 400
_MIN_LOOSE_TEASERS = 4
_MAX_INTRODUCTION_SIZE = 300
_GREETING_SIZE = 40
_SCRIPT = ':is(:not([type]), [type*=javascript i], [type=module], [type=""])'
_MOUNTS = """#root, #app, #__next, #__nuxt, #___gatsby, #svelte, #q-app, app-root, [data-reactroot],
    [ng-view], router-view"""
_OF_A_TERM = Wording(r"[/=?&](?:<<category>>|<<tag>>)(?:[/:=]|%3A)[^/]+(?:/\w+/\d+)?/?$")
_WAITING = Wording(
    r"<<needs_script>>.{,40}javascript|javascript.{,40}<<needs_script>>"
    r"|^<<loading>>(?:(?: \w+){1,2} ?(?:…|\.\.\.)|\W*)$"
)


def kind_of(
    layout: Layout, article: list[Line], url: str, *, is_free: bool
) -> tuple[Kind, set[Line]]:
    """The kind, and the headlines of a front's teasers.

    `article` is what the page would say if it were an article, and `is_free` what it states.
    """
    shown = [line for line in layout.lines if line.box.region.is_shown]
    cards = (box for box in layout.teasers.cards if box.region.is_shown)
    in_cards = {line for box in cards for line in layout.lines[box.start : box.end]}
    loose = loose_teasers(shown)
    teased = set().union(*loose)
    size = size_of(said := [line for line in article if line not in in_cards])
    # An article's own sections may have the shape of loose teasers, so more must speak for those.
    own = size_of([line for line in article if line not in teased])
    is_loose = len(loose) >= _MIN_LOOSE_TEASERS and own < _MAX_INTRODUCTION_SIZE
    if (is_loose and size_of(teased) > 3 * own) or _is_front(shown, in_cards, said, url):
        headlines = {line for line in shown if _is_headline(line, line in in_cards)}
        return Kind.FRONT, headlines.union(teaser[0] for teaser in loose)
    is_stub = size < _MAX_STUB_SIZE and (not is_free or _has_paywall(layout))
    return Kind.PAYWALL if is_stub else Kind.ARTICLE, set()


def is_shell(tree: Tree, lines: list[Line]) -> bool:
    """Whether a page is there for its scripts to fill, and says no more than a notice till then."""
    if size_of(lines) > _MAX_SHELL_SIZE or not any(s.matches(_SCRIPT) for s in tree.tags["script"]):
        return False
    own = [
        x for x in lines if not _WAITING.search(x.text) and not x.box.element.closest("noscript")
    ]
    if not own or size_of(own) >= 100:
        return not own
    mounts = (tag.text.strip() for tag in tree.root.select(_MOUNTS)[:5])
    return any(not text or _WAITING.search(text) for text in mounts)


def _is_front(shown: list[Line], teased: set[Line], own: list[Line], url: str) -> bool:
    """Whether pointers to other pages outweigh what the page says itself.

    One is enough on the page of a tag or category, or beside labels such as a year and a count.
    """
    if (own_size := size_of(own)) >= _MAX_STUB_SIZE:
        return False
    links = [line for line in shown if line.is_link]
    listed = [line for line in links if line.links and line.box.element.closest("main li")]
    if not own_size or (own_size < _GREETING_SIZE and len(listed) >= 5):
        return bool(links)
    headlines = [line for line in links if line in teased or line.size > 30]
    pointing = size_of(teased.union(headlines))
    if own_size < 200:
        if links and _OF_A_TERM.search(url):
            return True
        if all(x.size < _GREETING_SIZE and not x.text.endswith(SENTENCE_ENDS) for x in own):
            return pointing > own_size
        return len(headlines) >= 3 and pointing > 2 * own_size
    return len(headlines) >= 15 and pointing > 8 * own_size


def _is_headline(line: Line, is_in_card: bool) -> bool:
    if not line.is_link or not line.links or ends_in_read_more(line.text):
        return False
    return line.size > (15 if is_in_card else 30) and not is_dateline(line.text)


def _has_paywall(layout: Layout) -> bool:
    """Free pages of the same site have an empty barrier, or one with a login link."""
    barriers = [mark.element for mark in layout.page.marks if mark.traits & BARRIER][:10]
    return any(len(tag.text.split()) > 4 for tag in barriers) or has_paywall_notice(
        line.text for line in layout.lines[layout.headline :][:40]
    )
