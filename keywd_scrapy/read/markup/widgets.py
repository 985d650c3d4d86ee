"""Markup that shows other text than it holds: accordions, tooltips, drop caps, superscripts."""

import re
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import islice
from typing import Any

from turbohtml import Element, Node, Text

from keywd_scrapy.read.markup.outline import HEADINGS
from keywd_scrapy.read.superscripts import superscript

NOWHERE = ("#", "javascript:")
"""How a link begins that leads to no other page."""

_PANEL = re.compile(
    r"a[ck][ck]ordi?[eo]|collaps|klapp|expand|spoiler|faq|answer|antwort|toggle.?(?:content|body)"
    r"|(?<![a-z])(?:tabs?(?:pane|content|bed|$|[^a-z])|panel?(?![a-z]))",
    re.IGNORECASE,
)
_TOGGLES = """[aria-controls], [data-toggle=collapse], [data-bs-toggle=collapse], [data-toggle=tab],
    [data-bs-toggle=tab], [role=tab], li > a[href^="#"]"""
_FOR_SCREEN_READERS = re.compile(
    r"sr-?only|screen-?reader|visually-?hidden|assistive|offscreen|show-for-sr|a11y|katex-mathml"
    r"|element-invisible|(?<![\w-])(?:vh|sr)(?![\w-])",
    re.IGNORECASE,
)
_TIP = re.compile(r"tool-?tip|popover|pop-?up|glossar|(?<![a-z])(?:tip|hint|hover)|sidenote", re.I)
_TIP_TEXT = re.compile(
    rf"(?:{_TIP.pattern})y?[_-]*(?:text|content|body|inner|box|bubble|def|desc|erkl)", re.IGNORECASE
)
_SIGN = re.compile(r"[^\w.,;:!?()\[\]-]{1,2}")
_ICON = re.compile(r"material-(?:icons|symbols)")
_INITIAL = re.compile(
    r"drop-?_?cap|initial|lettrine|first-?_?(?:letter|char)|versal", re.IGNORECASE
)
_NOT_AS_WRITTEN = "[role=tooltip], [popover], [aria-hidden=true], [data-cfemail]"
_INLINE = frozenset(("span", "a", "abbr", "dfn", "button", "em", "i", "b", "strong", "u", "sup"))
_SUBHEADINGS = ("h2", "h3", "h4", "h5", "h6")


class Panels:
    """The parts of a page that a reader opens with a click."""

    def __init__(self, root: Element) -> None:
        self._root = root

    def __contains__(self, element: Any) -> bool:
        """Whether a hidden element is the body of an accordion or of a tab."""
        if (
            element.attr("role") in ("tabpanel", "region")
            or element.attr("hidden") == "until-found"
        ):
            return True
        if element.tag == "dd" or element.attr("id") in self._controlled:
            return True
        above = _neighbour(element, forwards=False)
        if isinstance(above, Element):
            if above.tag in _SUBHEADINGS:
                return True
            if above.tag == "button" or is_toggle(above):
                return _is_question(above) or element.select_one(":scope > p") is not None
        around = (element, *islice(element.ancestors, 2))
        return any(_PANEL.search(_names(tag)) for tag in around if isinstance(tag, Element))

    @cached_property
    def _controlled(self) -> set[str]:
        attributes = ("aria-controls", "data-target", "data-bs-target", "href")
        values = (tag.attr(name) for tag in self._root.select(_TOGGLES) for name in attributes)
        return {name.lstrip("#") for value in values if value for name in value.split()}


def is_toggle(element: Element) -> bool:
    """Whether an element, or its first child, opens a panel."""
    inner = next(element.iter_elements(), element)
    return any(
        tag.attr("aria-expanded") is not None
        or "collapse" in (tag.attr("data-toggle"), tag.attr("data-bs-toggle"))
        or (tag.tag == "button" and _PANEL.search(_names(tag)))
        or _asks(tag)
        for tag in (element, inner)
    )


def _asks(control: Element) -> bool:
    """Whether it is a button, a label or a link to no other page, and its text is a question."""
    href = control.attr("href") or "#"
    is_control = control.tag in ("a", "button", "label") and href.startswith(NOWHERE)
    return is_control and _text(control).endswith(("?", "？"))


def _is_in_sentence(element: Element) -> bool:
    """Whether words follow an element in its line."""
    return any(
        type(node) is Text and node.data.strip() for node in islice(element.next_siblings, 3)
    )


def _is_question(toggle: Element) -> bool:
    """Whether a toggle says what its panel is about, and not just "Menü" or "Mehr anzeigen"."""
    text = _text(toggle)
    return (
        text.endswith(("?", "？")) or bool(_PANEL.search(_names(toggle))) or len(text.split()) > 3
    )


@lru_cache(maxsize=8192)
def may_mislead(classes: str) -> bool:
    """Whether an inline element of these classes is worth a look with `shown_text`."""
    names = classes[:300].lower()
    return "hidden" in names.split() or any(
        pattern.search(names) for pattern in (_FOR_SCREEN_READERS, _TIP, _INITIAL, _ICON)
    )


def stand_in(element: Element, before: str, is_named: bool) -> str | None:
    """What is shown for a tooltip, a drop cap or a word for screen readers. None for others.

    `is_named` says that its class, or that of the element before it, is like that of a widget.
    """
    if before[-1:].islower() and element.tag == "span" and _is_glued_tip(element):
        return ""
    if is_named or element.matches(_NOT_AS_WRITTEN):
        return mail_address(element) or shown_text(element, before)
    return None


def mail_address(element: Element) -> str | None:
    """The address that Cloudflare's script puts in the place of "[email protected]"."""
    if (code := element.attr("data-cfemail")) is None:
        return None
    try:
        key, *rest = bytes.fromhex(code[:600])
        return bytes(byte ^ key for byte in rest).decode()
    except ValueError:
        return ""


def raised(element: Element, before: str) -> str:
    """How a `sup` is written after the text `before`. One that leads to a footnote is dropped."""
    if element.select_one("a[href*='#']") or element.closest("a[href^='#']"):
        return ""
    mark = element.remove("script, style").text
    written = superscript(before, mark.strip())
    if written == mark.strip():
        return mark
    return written + " " * (mark[-1].isspace() or not before.strip() or before.endswith(". "))


def is_permalink(link: Element) -> bool:
    """Whether a link to a fragment shows nothing but a sign, such as the "¶" after a heading."""
    return bool(_SIGN.fullmatch(link.text.strip()))


def is_worded(button: Element, around: str, is_in_line: bool) -> bool:
    """Whether a button is a heading, a question or a term. `around` is the tag of its box."""
    if is_in_line:
        has_tip = button.attr("aria-describedby") or button.attr("popovertarget")
        return bool(has_tip) or (may_mislead(_names(button)) and _is_in_sentence(button))
    return around in HEADINGS or around in ("dt", "summary") or opens_answer(button)


def opens_answer(control: Element) -> bool:
    """Whether it opens a panel, and says what that is about."""
    return _is_question(control) and is_toggle(control)


def is_default(element: Element) -> bool:
    """Whether this is the last of several hidden wordings, one of which a script will show."""
    return element.matches("[hidden] + [hidden]:last-child")


def shown_text(element: Element, before: str) -> str | None:
    """What a reader sees of an inline element, after the text `before`. None if it is its own."""
    names = _names(element)
    if is_tooltip(element) or _is_tip(element, names, before) or "hidden" in names.split():
        return ""
    if _ICON.search(names):  # A font draws the word as a picture.
        return ""
    if _FOR_SCREEN_READERS.search(names):
        # It may stand for what is drawn beside it, or for a separator.
        twins = (_text(other) for other in _siblings(element) if _is_decoration(other))
        is_needed = len(text := _text(element)) < 2 or any(twin and twin in text for twin in twins)
        return None if is_needed else ""
    if _is_decoration(element) and _is_said_again(element):
        return ""
    is_initial = _INITIAL.search(names) or _is_decoration(element)
    if element.tag == "img" and (rest := element.next_sibling) is not None:
        is_initial = is_initial or rest.text[:1].islower()
    return _initial(element) if is_initial and not before.strip() else None


def is_tooltip(element: Element) -> bool:
    """Whether an element says of itself that it pops up."""
    return element.matches("tool-tip, tooltip-content, [role=tooltip], [popover]")


def _is_glued_tip(element: Element) -> bool:
    """Whether a phrase begins anew right at the end of a term, so that it must be drawn apart."""
    if not _starts_anew(element):
        return False
    term, parent = _neighbour(element, forwards=False), element.parent
    if isinstance(term, Element) and (name := term.attr("aria-describedby")):
        return name == element.attr("id")
    if not (term and isinstance(parent, Element) and parent.tag in _INLINE):
        return False
    is_last = _neighbour(element, forwards=True) is None
    text = _text(element)
    return is_last and text[0].isupper() and " " in text and _is_in_sentence(parent)


def is_tip_box(element: Element) -> bool:
    """Whether a block inside a term is named as its tooltip."""
    parent = element.parent
    is_wrapped = isinstance(parent, Element) and parent.tag in _INLINE
    return is_wrapped and bool(_TIP.search(_names(element)))


def _is_tip(element: Element, names: str, before: str) -> bool:
    """Sites give the same classes to the term and to its explanation, so its place decides."""
    parent = element.parent
    if not before or not isinstance(parent, Element):
        return False
    is_wrapped = parent.tag in _INLINE and _neighbour(element, forwards=False) is not None
    if not _TIP.search(names):
        is_glued = is_wrapped and before[-1].isalpha() and _starts_anew(element)
        return is_glued and bool(_TIP.search(_names(parent)))
    if any(element.attr(name) for name in ("title", "href", "data-tooltip", "aria-describedby")):
        return False
    if _TIP_TEXT.search(names):
        return is_wrapped or before[-1].isalpha()
    holds_tip = any(_TIP.search(_names(tag)) for tag in islice(element.iter_elements(), 5))
    is_last = is_wrapped and _neighbour(element, forwards=True) is None
    return not holds_tip and (is_last or (before[-1].isalpha() and _starts_anew(element)))


def _starts_anew(element: Element) -> bool:
    text = _text(element)
    return not next(element.strings, " ")[:1].isspace() and (
        text[:1].isupper() or len(text.split()) > 2
    )


def _is_decoration(element: Element) -> bool:
    return element.attr("aria-hidden") == "true"


def _is_said_again(decoration: Element) -> bool:
    """Whether an element beside it has the same for screen readers."""
    text = _text(decoration)
    return bool(text) and any(
        text in _text(other) if _FOR_SCREEN_READERS.search(_names(other)) else text == _text(other)
        for other in _siblings(decoration)
        if not _is_decoration(other)
    )


def _siblings(element: Element) -> Iterator[Element]:
    """Up to two elements on either side, with no words between them and it."""
    for forwards in (False, True):
        other: Node | None = element
        for _ in range(2):
            other = other and _neighbour(other, forwards=forwards)
            if not isinstance(other, Element):
                break
            yield other


def _text(element: Element) -> str:
    """How an element's text begins."""
    return "".join(text[:500] for text in islice(element.strings, 20)).strip()


def _initial(element: Element) -> str | None:
    """A drop cap's letter, or nothing if the word that follows has it too."""
    image = element if element.tag == "img" else element.select_one("img")
    letter = _text(element) or (image and image.attr("alt")) or ""
    if len(letter) != 1 or not letter.isupper() or not (rest := _neighbour(element, forwards=True)):
        return None
    start = rest.text.lstrip()[:2]
    if start[:1] == letter and start[1:].islower():
        return ""
    if isinstance(rest, Text) and start.islower() and letter not in "AIOÀY":
        rest.data = rest.data.lstrip()  # White space in the source, which a float doesn't show.
    return letter


def _neighbour(node: Node, *, forwards: bool) -> Node | None:
    """The next or previous sibling that is an element or a text other than white space."""
    for other in node.next_siblings if forwards else node.previous_siblings:
        if isinstance(other, Element) or (isinstance(other, Text) and other.data.strip()):
            return other
    return None


def _names(element: Element) -> str:
    return (element.attr("class") or "")[:300]
