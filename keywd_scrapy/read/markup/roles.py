"""What an element is for, by its tag and by the names that its authors gave it."""

import re
from collections.abc import Container
from enum import IntEnum
from functools import lru_cache

from turbohtml import Element


class Role(IntEnum):
    """From more to less likely to be content. Evidence, no more: articles stand in sidebars too."""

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


# Looking a member up on its class costs five times as much, in the innermost loops.
PLAIN, BODY, TEASER, ASIDE, CLUTTER, FOREIGN = Role


def _table(words: dict[Role, str]) -> dict[str, Role]:
    return {word: role for role, text in words.items() for word in text.split()}


_TAGS = _table(
    {
        BODY: "article main",
        ASIDE: "aside",
        CLUTTER: "nav menu form figcaption noscript object address time label",
        FOREIGN: "footer dialog",
    }
)
_ARIA_ROLES = _table(
    {
        BODY: "main",
        ASIDE: "complementary",
        CLUTTER: "navigation menu banner search tooltip",
        FOREIGN: "contentinfo dialog alertdialog",
    }
)
# Whole words of a name, or two neighbours joined up.
_WORDS = _table(
    {
        BODY: """hentry articlebody articlecontent articletext entrycontent postbody
            postcontent posttext storybody storycontent storytext newstext""",
        TEASER: "excerpt",
        ASIDE: "aside side rail widget widgets",
        CLUTTER: """ad ads anzeige meta postmeta tags taglist tagcloud taglinks
            categories date datum time published autor authors cta abo offer search skip toc
            btn button foot contact kontakt actions tools utility rating ratings signup
            mostread readmore readnext readalso morestories morearticles morenews morefrom
            screenreader visuallyhidden sronly noprint offcanvas""",
        FOREIGN: "respond replies bio authorbio authorbox authorinfo popup",
    }
)
# Found anywhere in a word.
_STEMS = {
    FOREIGN: """comment(?!ar[yi]|ed) kommentare comentario leserbrief disqus cookie consent
        gdpr related newsletter recommend outbrain taboola footer modal""",
    CLUTTER: """navi$ nav$ ^nav(?!y|al) navigation menu crumb pagina pager masthead toolbar
        shar(e|ing)(?!d$|hold) social follow subscri login register donat spenden paywall
        promo(?!ted) advert sponsor werbung affiliate banner caption credit copyright
        bildunterschrift byline author$ timestamp dateline metadata popular trending similar recirc
        feedback disclaimer tooltip dropdown flyout overlay""",
    ASIDE: "sidebar",
    TEASER: "teaser",
}
_STEM_PATTERNS = {role: re.compile("|".join(stems.split())) for role, stems in _STEMS.items()}
_ANY_STEM = re.compile("|".join(" ".join(_STEMS.values()).split()))
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_ONLY_LETTERS = re.sub(rb"[^a-z]", b" ", bytes(range(256)))
# What an element has or is filed under, utility classes, and a page builder's word for any part.
_BESIDE_THE_POINT = re.compile(
    r"^(?:tag|category|format|type|topic|is|show|hide|elementor|accordion|faq)[-_].*"
    r"|^ui-widget.*|.*[-_](?:accordion|faq)"
    r"|(?:^|[-_])(?:has|with|without|no(?!.print))[-_].*|^.*[:\[].*"
)
_HIDING = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_MAX_NAME_LENGTH = 300
_NEVER_NAMED = frozenset(("body", "main"))
# The id of these is made from their heading, so it tells their subject and not their purpose.
_NAMED_BY_SUBJECT = frozenset(("section", "h1", "h2", "h3", "h4", "h5", "h6", "dt", "span"))


def role_of(element: Element, tag: str, panels: Container[Element] = ()) -> Role:
    """The least promising of the roles that an element's tag and attributes suggest.

    To be hidden makes clutter of any but the `panels`.
    """
    role = _TAGS.get(tag, PLAIN)
    attributes = len(element.attrs)
    if not attributes or tag in _NEVER_NAMED:
        return role
    if classes := element.attr("class"):
        if (named := _named(classes[:_MAX_NAME_LENGTH])) > role:
            role = named
        if attributes == 1 and "hidden" not in classes:
            return role
    name = element.attr("id")
    if name and (name == "comments" or not (tag in _NAMED_BY_SUBJECT or classes == "section")):
        role = max(role, _named(name[:_MAX_NAME_LENGTH]))
    hidden = classes and "hidden" in classes and "hidden" in classes.split()
    if attributes > bool(classes) + bool(name):
        if element.attr("itemprop") == "articleBody":
            return BODY
        if aria_role := element.attr("role"):
            role = max(role, _ARIA_ROLES.get(aria_role, role))
        hidden = hidden or is_hidden(element)
    return CLUTTER if hidden and role < CLUTTER and element not in panels else role


def is_hidden(element: Element) -> bool:
    """Whether the element's own attributes hide it."""
    style = element.attr("style")
    return element.attr("hidden") is not None or bool(style and _HIDING.search(style))


@lru_cache(maxsize=8192)
def _named(names: str) -> Role:
    return max(map(_by_name, names.split()), default=PLAIN)


@lru_cache(maxsize=16384)
def _by_name(name: str) -> Role:
    role = _by_words(name)
    if role and (rest := _BESIDE_THE_POINT.sub("", name)) != name:
        return _by_words(rest)
    return role


def _by_words(name: str) -> Role:
    role, previous = PLAIN, ""
    for word in _words(name):
        if (found := _WORDS.get(previous + word) or _by_word(word)) > role:
            role = found
        previous = word
    return role


def _words(name: str) -> list[str]:
    if name.islower():  # Most are, and this takes a third of the time.
        return name.encode(errors="replace").translate(_ONLY_LETTERS).decode().split()
    return " ".join(_WORD.findall(name)).lower().split()


@lru_cache(maxsize=16384)
def _by_word(word: str) -> Role:
    if word in _WORDS:
        return _WORDS[word]
    if not _ANY_STEM.search(word):
        return PLAIN
    return next((role for role, stems in _STEM_PATTERNS.items() if stems.search(word)), PLAIN)
