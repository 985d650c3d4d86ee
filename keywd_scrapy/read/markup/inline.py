"""The line of text that the walk is putting together, and the inline elements in it."""

from turbohtml import Element

from keywd_scrapy.lang.clean import clean
from keywd_scrapy.read.markup import widgets
from keywd_scrapy.read.markup.outline import HEADINGS, Box, Line, Mark
from keywd_scrapy.read.markup.roles import (
    AUTHOR,
    CLUTTER,
    HIDDEN,
    METADATA,
    PLAIN,
    ROLE,
    TAG_ROLES,
    WIDGET,
    combined,
    named,
    traits_of,
)
from keywd_scrapy.read.markup.tree import MAX_TAGS
from keywd_scrapy.read.page import UnreadablePage

IN_PROSE, IN_LINK, IN_CLUTTER = range(3)
"""The modes: what a run of text stands in."""

_WITH_ROLE = frozenset(("span", "small", "time", "label", "cite"))
_MAY_BE_EMPTY = ("img", "meta", "time")
_SPECIAL = frozenset(("img", "button", "sup"))


class Inline:
    """`marks` are the outline's, and `panels` the page's."""

    def __init__(self, marks: list[Mark], panels: widgets.Panels) -> None:
        self._marks, self._panels = marks, panels
        self.parts: list[str] = []
        """The line's text so far. Whoever adds a part outside prose must `count` it."""
        self._lengths = [0, 0, 0]
        self._links: list[Element] = []
        self._link: Element | None = None
        self._has_tip = False
        """Whether the last element had a class like that of a term with a tooltip."""
        self._room = MAX_TAGS

    def count(self, text: str, mode: int) -> None:
        """Note what a part stands in."""
        self._lengths[mode] += len(text.strip())
        if mode == IN_LINK and self._link and self._link not in self._links[-1:]:
            self._links.append(self._link)

    def enter(self, element: Element, tag: str, mode: int, box: Box) -> int | None:
        """The mode within an element. None if there is no more to read in it."""
        self._room -= 1
        if self._room < 0:  # The parser opens unclosed formatting tags anew in each paragraph.
            raise UnreadablePage(f"more than {MAX_TAGS:,} elements")
        if not len(element) and tag not in _MAY_BE_EMPTY:
            return None
        if tag == "a":
            return self._enter_link(element, mode, box)
        if tag in _SPECIAL and (text := self._special(element, tag, box)) is not None:
            return self._replace(text, mode)
        attributes = len(element.attrs)
        if not (attributes or self._has_tip or tag in TAG_ROLES):
            return mode
        traits = traits_of(element, tag, attributes) if attributes else PLAIN
        traits = combined(traits, TAG_ROLES[tag]) if tag in TAG_ROLES else traits
        if traits & METADATA:
            self._marks.append(Mark(element, traits, box))
        return self._enter_named(element, tag, traits, mode)

    def finish(self, box: Box, number: int) -> Line | None:
        """The line, unless it shows nothing. The next one begins."""
        line = None
        _, link, clutter = self._lengths
        if text := clean("".join(self.parts)):
            line = Line(text, box, number, len(text.encode()))
            prose: float = line.size
            if link or clutter:
                total = sum(map(len, map(str.strip, self.parts)))
                line.linked, line.cluttered, line.links = link / total, clutter / total, self._links
                prose *= 1 - line.linked - line.cluttered
                line.worth = -min(60, line.size * line.linked) / 2 if line.linked > 0.5 else 0
            prose -= 5 if box.tag == "li" or box.tag == "td" else 20
            line.worth += prose if prose > 0 else 0
        if link or clutter or self._links:
            self._lengths, self._links = [0, 0, 0], []
        self.parts.clear()
        self._has_tip = False
        return line

    def _enter_named(self, element: Element, tag: str, traits: int, mode: int) -> int | None:
        if traits & HIDDEN:
            return mode if widgets.is_default(element) or element in self._panels else None
        is_widget = bool(traits & WIDGET) and widgets.may_mislead(element.attr("class") or "")
        is_named, self._has_tip = is_widget or self._has_tip, is_widget
        text = widgets.stand_in(element, self.parts[-1] if self.parts else "", is_named)
        if text is not None:
            return self._replace(text, mode)
        if not mode and traits & ROLE >= CLUTTER and tag in _WITH_ROLE:
            is_text = widgets.is_toggle(element) if tag == "label" else is_widget
            return IN_PROSE if is_text else IN_CLUTTER
        return mode

    def _enter_link(self, link: Element, mode: int, box: Box) -> int | None:
        """A heading that links to itself is no less a heading, nor is one that opens a panel."""
        href, self._has_tip = link.attr("href"), False
        if len(link.attrs) > 1:
            traits = named(link.attr("class") or "") | AUTHOR * (link.attr("rel") == "author")
            if traits & METADATA:
                self._marks.append(Mark(link, traits, box))
            if self.parts and widgets.is_tooltip(link):
                return None
            if address := widgets.mail_address(link):
                return self._replace(address, IN_PROSE)
            self._has_tip = bool(traits & WIDGET) and widgets.may_mislead(link.attr("class") or "")
        if href and "#" in href and widgets.is_permalink(link):
            return None
        if not href or href.startswith(widgets.NOWHERE):
            if href is None or box.tag in HEADINGS or widgets.opens_answer(link):
                return mode
        elif "/aut" in href:
            self._marks.append(Mark(link, AUTHOR, box))
        self._link = link
        return IN_LINK

    def _special(self, element: Element, tag: str, box: Box) -> str | None:
        """What is shown for a picture, a button or a superscript. None if it is its own text."""
        if tag == "img":
            is_initial = not self.parts and len(element.attr("alt") or "") == 1
            return widgets.shown_text(element, "") or "" if is_initial else ""
        if tag == "sup":
            return widgets.raised(element, "".join(self.parts[-3:]))
        return None if widgets.is_worded(element, box.tag, bool(self.parts)) else ""

    def _replace(self, text: str, mode: int) -> int | None:
        """Put a text in the place of an element, in which there is then no more to read."""
        if text:
            self.parts.append(text)
            self.count(text, mode)
        return None
