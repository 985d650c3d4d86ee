"""The parts of a page that speak of its own article, and not of teasers, comments or the site."""

import re
from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import islice

from turbohtml import Element

from keywd_scrapy.read.datelines import is_signed
from keywd_scrapy.read.dates import may_hold_date
from keywd_scrapy.read.markup.layout import PageLayout
from keywd_scrapy.read.markup.outline import Line
from keywd_scrapy.read.markup.roles import Role, role_of

_MAX_ELEMENTS = 100
_MAX_LINE_LENGTH = 250
_MAX_MASTHEAD_LINES = 12
_ABOUT_THE_ARTICLE = re.compile(r"author|autor|meta|(?:entry|post|article)[\W_]*footer", re.I)
_LABEL = re.compile(
    r"[\w /()]{2,25}:|autor\w*|authors?|auteurs?|by|von|par"
    r"|datum|date|stand|veröffentlicht|published",
    re.I,
)
_ELSEWHERE = "aside, li, [class*=comment i]:not(body, article), [class*=teaser i], #comments"
_FRAME = ":is(header, footer, nav):not(article *, main *), [class*=topbar], [class*=top-bar]"
_SITE_HEAD = re.compile(
    r"(?<!\S)(?:(?:site|page|main|top)[_-]?)?(?:head(?:er)?|kopf\w*|masthead|top[_-]?bar)(?!\S)"
    r"|today|heute|current[_-]?date",
    re.IGNORECASE,
)
_SITE_HEAD_CUE = re.compile("head|kopf|top|today|heute|current")  # Far quicker to look for.
_OTHER_ITEM = re.compile(r"/(?:\w*Comment\w*|\w+Object|\w*Event|Answer)$")


class Vicinity:
    """An article's surroundings. A page of teasers has none, and is given no `layout`."""

    def __init__(self, root: Element, layout: PageLayout | None, article: list[Line]) -> None:
        self.root, self._layout, self._article = root, layout, article
        self._distances: dict[Element, int | None] = {}

    def select(
        self, selector: str, wanted: Callable[[Element], object] | None = None
    ) -> list[Element]:
        """The article's own elements, those nearest to its headline first."""
        if not self._anchors:
            return []
        tags = islice(filter(wanted, self.root.select(selector)), _MAX_ELEMENTS)
        found = ((self._distance(tag), tag) for tag in tags)
        own = [(distance, tag) for distance, tag in found if distance is not None]
        return [tag for _, tag in sorted(own, key=lambda pair: pair[0])]

    def only(self, selector: str) -> list[Element]:
        """As `select`, or else the one such element of the page, wherever it stands."""
        found = self.root.select(selector) if self._anchors else []
        is_alone = len(found) == 1 and not self._is_elsewhere(found[0])
        return found if is_alone or not found else self.select(selector)

    @cached_property
    def opening(self) -> list[str]:
        """The short lines below the headline, those just above it, and those before the text."""
        if self._start is None:
            return []
        start, first = self._start, self._number(0)
        below, above = range(start, start + 10), range(start - 1, start - 5, -1)
        return self._texts([*below, *above, *range(first - 5, first + 2)])

    @cached_property
    def closing(self) -> list[str]:
        """The short lines at the end of the text."""
        if self._start is None:
            return []
        return self._texts(range(self._number(-1) - 3, self._number(-1) + 8))

    @property
    def first_words(self) -> list[str]:
        """How the text's first two paragraphs begin."""
        return [line.text[:80] for line in self._article[:2]] if self._layout else []

    @cached_property
    def _start(self) -> int | None:
        if self._layout and self._layout.headline is not None:
            return self._layout.headline
        return self._number(0) if self._layout and self._article else None

    def _number(self, position: int) -> int:
        """The number of the text's first or last line."""
        assert self._layout
        if not self._article:
            return self._layout.headline or 0
        return self._layout.lines.index(self._article[position])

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
        boxes = {box.element for box in (*teasers.cards, *teasers.apart)}
        below = self._layout.lines[self._number(0) + 1 :]
        return boxes | {line.box.element for line in below if _is_dated_link(line)}

    @cached_property
    def _masthead(self) -> set[Element]:
        """The boxes down to the page's first menu, where a paper shows the day's date."""
        assert self._layout
        above = self._layout.lines[: self._start or 0][:_MAX_MASTHEAD_LINES]
        menu = next((n for n, line in enumerate(above) if _is_menu(line)), -1)
        return {line.box.element for line in above[: menu + 1]}

    def _texts(self, numbers: Iterable[int]) -> list[str]:
        """A label such as "Autor:" is put before the line that it stands above."""
        assert self._layout
        lines, texts = self._layout.lines, []
        for number in dict.fromkeys(n for n in numbers if 0 <= n < len(lines)):
            line, label = lines[number], lines[number - 1].text if number else ""
            if len(line.text) > _MAX_LINE_LENGTH or number == self._layout.headline:
                continue
            if _LABEL.fullmatch(label):
                text = f"{label.rstrip(': ')}: {line.text}"
            elif line.in_table or (line.linked > 0.9 and line.size > 40):
                continue
            else:
                text = line.text
            if self._distance(line.box.element) is not None:
                texts.append(text)
        return texts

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
        if path and not is_inside and self._is_far(element):
            distance = None
        for tag in reversed(path):
            if distance is not None and self._is_foreign(tag, is_inside):
                distance = None
            self._distances[tag] = distance
        return distance

    def _is_elsewhere(self, element: Element) -> bool:
        """Whether it stands in a list, an aside, a comment, a teaser or the site's frame."""
        around = (tag for tag in element.ancestors if isinstance(tag, Element))
        apart = [tag for tag in around if tag not in self._anchors]
        if element.closest(_ELSEWHERE) or any(tag.matches(_FRAME) for tag in apart):
            return True
        return any(tag in self._teasers or _is_lone_teaser(tag) for tag in apart)

    def _is_far(self, anchor: Element) -> bool:
        """Whether what shares only this element with the article is the site's frame."""
        return anchor.tag in ("body", "html") and self._is_framed

    @cached_property
    def _is_framed(self) -> bool:
        """Whether the headline stands in an element that marks the page's content."""
        assert self._layout
        start = self._layout.lines[self._start or 0].box.element
        return start.closest("article, main, [role=main], #content, #main, #inhalt") is not None

    def _is_foreign(self, element: Element, is_inside: bool) -> bool:
        """`is_inside` says that it stands in the element that marks the article."""
        tag, names = element.tag, element.attr("class") or ""
        if element in self._teasers or tag in ("nav", "figure", "blockquote", "article", "button"):
            return True
        if _OTHER_ITEM.search(element.attr("itemtype") or "") or _is_lone_teaser(element):
            return True
        if not is_inside and element in self._masthead:
            return True
        if tag in ("header", "footer", "aside") and is_inside:
            return "comment" in names or "related" in names
        if tag == "header" or _is_site_head(f"{names} {element.attr('id')}"):
            return not is_inside
        if tag == "li" and any(map(_is_headline, element.select("a:not([href*=aut])")[:3])):
            return True
        role = role_of(element, tag)
        if role in (Role.FOREIGN, Role.ASIDE, Role.TEASER):
            return "comment" in names.lower() or not _ABOUT_THE_ARTICLE.search(names)
        return False


def _is_site_head(names: str) -> bool:
    return bool(_SITE_HEAD_CUE.search(names.lower()) and _SITE_HEAD.search(names))


def _is_menu(line: Line) -> bool:
    element = line.box.element
    if line.linked < 0.3 or element.closest("article, main"):
        return False
    return bool(element.closest("nav")) or len((element.closest("ul") or element).select("a")) > 2


def _is_dated_link(line: Line) -> bool:
    """Whether a line is little more than another page's headline and its date."""
    if line.linked < 0.4 or not may_hold_date(line.text) or is_signed(line.text):
        return False
    return any(map(_is_headline, line.box.element.select(":scope > a:not([rel])")[:3]))


def _is_lone_teaser(element: Element) -> bool:
    """Whether another page's linked headline heads a box, or stands anywhere in an aside."""
    if element.tag == "aside":
        links = element.select("li a, h2 a, h3 a, h4 a")[:3]
    else:
        links = element.select(":scope > :is(h2, h3, h4, h5) > a[href]:not([href^='#'])")[:1]
    names = element.attr("class") or ""
    return any(map(_is_headline, links)) and not _ABOUT_THE_ARTICLE.search(names)


def _is_headline(link: Element) -> bool:
    """Whether a link's text reads like the title of another page, and not like a name or date."""
    words = link.text[:500].split()
    return (
        len(words) > 2 and not may_hold_date(" ".join(words)) and not all(map(str.istitle, words))
    )
