"""What an element is for, by its tag and by the names that its authors gave it.

An element's traits are one number: its role in the lowest bits, and any of the marks above them.
They are plain integers, since enums cost five times as much in the innermost loops.
"""

import re
from functools import lru_cache

from turbohtml import Element

# Roles, from more to less likely to be content. Evidence, no more: articles stand in sidebars too.
PLAIN = 0
BODY = 1
"""The article or its text."""
TEASER = 2
"""The usual name for an article's opening, and also for a pointer to another article."""
ASIDE = 3
"""A side column, or a box in the run of the text."""
CLUTTER = 4
"""Menus, captions, bylines, whatever is hidden."""
FOREIGN = 5
"""Prose that is not the page's own: comments, requests for consent, offers."""
ROLE = 7

AUTHOR, DATE, ABOUT, TAGS, CATEGORIES, BARRIER = (8 << n for n in range(6))
"""Marks of where metadata may stand. `ABOUT` is an article's header or footer."""
METADATA = AUTHOR | DATE | ABOUT | TAGS | CATEGORIES | BARRIER
COMMENTS, CAPTION, SITE_HEAD, CLOUD, WIDGET, HIDDEN = (BARRIER << n for n in range(1, 7))
"""`WIDGET` may show other text than it holds: a tooltip, a drop cap, words for screen readers."""

TAG_ROLES = {
    **dict.fromkeys(("article", "main"), BODY),
    "aside": ASIDE,
    **dict.fromkeys(("nav", "menu", "form", "figcaption", "noscript", "object", "label"), CLUTTER),
    **dict.fromkeys(("footer", "dialog"), FOREIGN),
    "time": CLUTTER | DATE,
    "address": AUTHOR,
}
_ARIA_ROLES = {
    "main": BODY,
    "complementary": ASIDE,
    **dict.fromkeys(("navigation", "menu", "banner", "search", "tooltip"), CLUTTER),
    **dict.fromkeys(("contentinfo", "dialog", "alertdialog"), FOREIGN),
}
# Whole words of a name, or two neighbours joined up.
_WORD_LISTS = {
    BODY: """hentry articlebody articlecontent articletext entrycontent postbody
        postcontent posttext storybody storycontent storytext newstext""",
    TEASER: "excerpt",
    ASIDE: "aside side rail widget widgets",
    CLUTTER: """ad ads anzeige cta abo offer search skip toc btn button foot contact kontakt actions
        tools utility rating ratings signup mostread readmore readnext readalso morestories
        morearticles morenews morefrom noprint offcanvas""",
    CLUTTER | WIDGET: "screenreader visuallyhidden sronly",
    CLUTTER | ABOUT: "meta postmeta",
    CLUTTER | TAGS: "tags taglist taglinks",
    CLUTTER | CLOUD: "tagcloud",
    CLUTTER | CATEGORIES: "categories",
    CLUTTER | DATE: "date datum time published",
    CLUTTER | AUTHOR: "autor authors",
    FOREIGN: "respond replies bio popup",
    FOREIGN | AUTHOR: "authorbio authorbox authorinfo",
    FOREIGN | ABOUT: "entryfooter postfooter articlefooter",
    SITE_HEAD: "topbar today heute currentdate siteheader pageheader mainheader topheader",
    WIDGET: "sr vh a",
}
_WORDS = {word: traits for traits, words in _WORD_LISTS.items() for word in words.split()}
# Found anywhere in a word.
_STEM_LISTS = {
    FOREIGN | COMMENTS: "comment(?!ar[yi]|ed) kommentare comentario leserbrief disqus",
    FOREIGN: "cookie consent gdpr related newsletter recommend outbrain taboola footer modal",
    CLUTTER: """navi$ nav$ nav(?<!.nav)(?!y|al) navigation menu crumb pagina pager masthead toolbar
        shar(?:e|ing)(?!d$|hold) social follow subscri login register donat spenden promo(?!ted)
        advert sponsor werbung affiliate banner popular trending similar recirc feedback disclaimer
        tooltip dropdown flyout overlay""",
    CLUTTER | CAPTION: "caption credit copyright bildunterschrift",
    CLUTTER | BARRIER: "paywall",
    CLUTTER | AUTHOR: "byline author$",
    CLUTTER | DATE: "timestamp dateline",
    CLUTTER | ABOUT: "metadata",
    ASIDE: "sidebar",
    TEASER: "teaser",
    AUTHOR: "author autor auteur",
    DATE: "date(?<!validate)(?<!candidate) datum time(?!line|table) publi(?:sh|ca) posted lastmod",
    ABOUT: "meta",
    TAGS: "keyword schlagw stichw",
    CATEGORIES: "categor catlinks rubri[kq]",
    CLOUD: "cloud",
    WIDGET: """reader hidden assist offscreen katex invisible tip pop glossar hint hover sidenote
        drop initial lettrine first versal material""",
}
_STEMS = [(re.compile("|".join(stems.split())), traits) for traits, stems in _STEM_LISTS.items()]
_ANY_STEM = re.compile("|".join(" ".join(_STEM_LISTS.values()).split()))
_WHOLE_NAMES = {"hidden": HIDDEN | WIDGET} | dict.fromkeys(("head", "header", "kopf"), SITE_HEAD)
_ONLY_LETTERS = re.sub(rb"[^a-z]", b" ", bytes(range(256)))
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
# What an element has or is filed under, utility classes, and a page builder's word for any part.
_BESIDE_THE_POINT = re.compile(
    r"^(?:tag|category|format|type|topic|is|show|hide|elementor|accordion|faq)[-_].*"
    r"|^ui-widget.*|^.*[-_](?:accordion|faq)"
    r"|(?:^|[-_])(?:has|with|without|no(?!.print))[-_].*|^.*[:\[].*"
)
_HIDING = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_MAX_NAME_LENGTH = 300
# The id of these is made from their heading, so it tells their subject and not their purpose.
_NAMED_BY_SUBJECT = frozenset(("section", "h1", "h2", "h3", "h4", "h5", "h6", "dt", "span"))


def traits_of(element: Element, tag: str, attributes: int) -> int:
    """What the attributes of an element suggest, of which it has so many. Not what its tag does."""
    traits = 0
    if classes := element.attr("class"):
        traits = named(classes)
        if attributes == 1:
            return traits
        attributes -= 1
    if name := element.attr("id"):
        if name == "comments" or not (tag in _NAMED_BY_SUBJECT or classes == "section"):
            traits = combined(traits, named(name) & ~HIDDEN)
        if attributes == 1:
            return traits
    if item := element.attr("itemprop"):
        if item == "articleBody":
            return BODY
        traits |= named(item) & METADATA | CATEGORIES * (item == "articleSection")
    if role := element.attr("role"):
        traits = combined(traits, _ARIA_ROLES.get(role, 0))
    return traits | HIDDEN if is_hidden(element) else traits


def combined(traits: int, others: int) -> int:
    """The marks of both, and the less promising role."""
    return (traits | others) & ~ROLE | max(traits & ROLE, others & ROLE)


def is_hidden(element: Element) -> bool:
    """Whether the element's own attributes hide it."""
    style = element.attr("style")
    return element.attr("hidden") is not None or bool(style and _HIDING.search(style))


@lru_cache(maxsize=16384)
def named(names: str) -> int:
    """The traits that a list of classes suggests."""
    traits = 0
    for found in filter(None, map(_by_name, names[:_MAX_NAME_LENGTH].split())):
        traits = combined(traits, found) if traits else found
    return traits


@lru_cache(maxsize=32768)
def _by_name(name: str) -> int:
    traits = _WHOLE_NAMES.get(name) or _by_words(name)
    if traits and (rest := _BESIDE_THE_POINT.sub("", name)) != name:
        return _by_words(rest) | traits & WIDGET
    return traits


def _by_words(name: str) -> int:
    if name.islower():  # Most are, and this takes a third of the time.
        words = name.encode(errors="replace").translate(_ONLY_LETTERS).decode().split()
    else:
        words = " ".join(_WORD.findall(name)).lower().split()
    traits, previous = 0, ""
    for word in words:
        if found := _WORDS.get(previous + word) or _by_word(word):
            traits = combined(traits, found) if traits else found
        previous = word
    return traits


@lru_cache(maxsize=16384)
def _by_word(word: str) -> int:
    traits = _WORDS.get(word, 0)
    if not traits and _ANY_STEM.search(word):
        for stems, found in _STEMS:
            traits = combined(traits, found) if stems.search(word) else traits
    return traits
