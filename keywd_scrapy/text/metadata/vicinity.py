"""The parts of a page that speak of its own article, and not of teasers, comments or the site."""

import re
from collections.abc import Iterator
from functools import cached_property

from turbohtml import Element

from keywd_scrapy.text.markup.layout import Layout
from keywd_scrapy.text.markup.outline import Line
from keywd_scrapy.text.markup.roles import Role, role_of

_MAX_ELEMENTS = 100
_MAX_LINE_LENGTH = 250
_ABOUT_THE_ARTICLE = re.compile(r"author|autor|bio|(?:entry|post|article)\W*(?:footer|meta)", re.I)
_OTHER_ITEM = re.compile(r"/(?:\w*Comment\w*|ImageObject|\w*Event|Answer)$")


class Vicinity:
    """An article's surroundings. A page of teasers has none, and is given no `layout`."""

    def __init__(self, root: Element, layout: Layout | None, article: list[Line]) -> None:
        self.root, self._layout, self._article = root, layout, article
        self._distances: dict[Element, int | None] = {}

    def select(self, selector: str) -> list[Element]:
        """The article's own elements, those nearest to its headline first."""
        if not self._anchors:
            return []
        found = ((self._distance(tag), tag) for tag in self.root.select(selector)[:_MAX_ELEMENTS])
        own = [(distance, tag) for distance, tag in found if distance is not None]
        return [tag for _, tag in sorted(own, key=lambda pair: pair[0])]

    @cached_property
    def opening(self) -> list[Line]:
        """The short lines below the headline, and then those just above it."""
        if not self._layout or self._start is None:
            return []
        lines, start = self._layout.lines, self._start
        return list(
            self._own([*lines[start : start + 10], *lines[max(start - 3, 0) : start][::-1]])
        )

    @cached_property
    def closing(self) -> list[Line]:
        """The short lines at the end of the text."""
        if not (self._layout and self._article):
            return []
        end = self._layout.lines.index(self._article[-1])
        return list(self._own(self._layout.lines[max(end - 2, 0) : end + 7]))

    def is_text(self, line: Line) -> bool:
        """Whether a line belongs to the main text."""
        return line in self._article

    @cached_property
    def _start(self) -> int | None:
        if not self._layout or self._layout.headline is not None:
            return self._layout.headline if self._layout else None
        return self._layout.lines.index(self._article[0]) if self._article else None

    @cached_property
    def _anchors(self) -> dict[Element, int]:
        """The elements around the headline and around the text, each with its depth, negated."""
        if not self._layout or self._start is None:
            return {}
        anchors: dict[Element, int] = {}
        longest = max(self._article, key=lambda line: line.size, default=None)
        for line in filter(None, (self._layout.lines[self._start], longest)):
            around = [tag for tag in line.box.element.ancestors if isinstance(tag, Element)]
            for depth, tag in enumerate([*reversed(around), line.box.element]):
                anchors[tag] = -depth
        return anchors

    @cached_property
    def _teasers(self) -> set[Element]:
        assert self._layout
        teasers = self._layout.teasers
        return {box.element for box in (*teasers.cards, *teasers.apart)}

    def _own(self, lines: list[Line]) -> Iterator[Line]:
        for line in lines:
            if len(line.text) <= _MAX_LINE_LENGTH and self._distance(line.box.element) is not None:
                yield line

    def _distance(self, element: Element) -> int | None:
        """How far out one must go to hold both it and the article. None if it is not its own."""
        path: list[Element] = []
        while element not in self._anchors and element not in self._distances:
            path.append(element)
            if not isinstance(parent := element.parent, Element):
                return None
            element = parent
        distance = self._distances.get(element, self._anchors.get(element))
        is_inside = bool(path) and bool(element.closest("article, main"))
        for tag in reversed(path):
            if distance is not None and self._is_foreign(tag, is_inside):
                distance = None
            self._distances[tag] = distance
        return distance

    def _is_foreign(self, element: Element, is_inside: bool) -> bool:
        """`is_inside` says that it stands in the element that marks the article."""
        tag, names = element.tag, element.attr("class") or ""
        if element in self._teasers or tag in ("nav", "figure", "blockquote", "article"):
            return True
        if _OTHER_ITEM.search(element.attr("itemtype") or ""):
            return True
        if tag in ("header", "footer", "aside") and is_inside:
            return "comment" in names or "related" in names
        if tag == "header" or names in ("header", "masthead") or element.attr("id") == "header":
            return not is_inside
        role = role_of(element, tag)
        if role in (Role.FOREIGN, Role.ASIDE, Role.TEASER):
            return "comment" in names.lower() or not _ABOUT_THE_ARTICLE.search(names)
        return False
