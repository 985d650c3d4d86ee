"""The parts of a page that speak of its own article, and not of teasers, comments or the site."""

import re
from collections.abc import Iterable
from functools import cached_property

from turbohtml import Element

from keywd_scrapy.read.datelines import is_signed
from keywd_scrapy.read.dates import may_hold_date
from keywd_scrapy.read.markup import roles
from keywd_scrapy.read.markup.layout import Layout
from keywd_scrapy.read.markup.outline import HEADINGS, Box, Line, Mark
from keywd_scrapy.read.patterns import Wording

_MAX_MARKS = 100
_MAX_LINE_LENGTH = 250
_MAX_MASTHEAD_LINES = 12
_LABEL = Wording(r"[\w /()]{2,25}:|<<author>>|<<by>>|(?:<<published>>|<<changed>>)(?:t|ed)?")
_OTHER_ITEM = re.compile(r"/(?:\w*Comment\w*|\w+Object|\w*Event|Answer)$")
_NEVER_OWN = ("nav", "figure", "blockquote", "article")
_OF_AN_ARTICLE = roles.AUTHOR | roles.ABOUT
_CONTENT = "article, main, [role=main], #content, #main, #inhalt"


class Vicinity:
    """An article's surroundings. `article` is its lines."""

    def __init__(self, layout: Layout, article: list[Line]) -> None:
        self.page, self._layout, self._lines = layout.page, layout, layout.lines
        self._article, headline = article, layout.headline
        self._first, self._last = (article[n].number if article else headline or 0 for n in (0, -1))
        self._start = self._first if headline is None else headline
        self._anchors: dict[Box, int] = {}
        """The boxes around the headline and around the text, each with its depth, negated."""
        longest = max(article, key=lambda line: line.size, default=None)
        for line in filter(None, (self._lines[self._start], longest)):
            around = _outwards(line.box)
            self._anchors.update(zip(reversed(around), range(0, -len(around), -1), strict=True))
        self._distances: dict[Box, int | None] = {}
        self._teasers = {*layout.teasers.cards, *layout.teasers.apart, *layout.page.skipped}

    def marked(self, traits: int) -> list[Mark]:
        """The article's own elements with one of these marks, those nearest to it first."""
        marks = [m for m in self.page.marks if m.traits & traits and not m.traits & roles.COMMENTS]
        found = ((self._distance(mark.box), mark) for mark in marks[:_MAX_MARKS])
        own = [(distance, mark) for distance, mark in found if distance is not None]
        return [mark for _, mark in sorted(own, key=lambda pair: pair[0])]

    def only(self, traits: int, selector: str) -> list[Element]:
        """Those of `marked` that match, or else the one such element, wherever it stands."""
        found = [m for m in self.page.marks if m.traits & traits and m.element.matches(selector)]
        if len(found) == 1 and not self._is_elsewhere(found[0].box):
            return [found[0].element]
        return [mark.element for mark in self.marked(traits) if mark in found] if found else []

    @cached_property
    def opening(self) -> list[str]:
        """The short lines below the headline, those just above it, and those before the text."""
        start, first = self._start, self._first
        below, above = range(start, start + 10), range(start - 1, start - 5, -1)
        return self._texts([*below, *above, *range(first - 5, first + 2)])

    @cached_property
    def closing(self) -> list[str]:
        """The short lines at the end of the text."""
        return self._texts(range(self._last - 3, self._last + 8))

    @property
    def first_words(self) -> list[str]:
        """How the text's first two paragraphs begin."""
        return [line.text[:80] for line in self._article[:2]]

    def linked_lines(self) -> list[Line]:
        """The short lines with links above the text, and those below that are little else."""
        head = self._lines[max(self._start - 4, 0) : min(self._first, self._start + 10)]
        foot = self._lines[max(self._last - 1, self._first) : self._last + 25]
        short = [x for x in head if x.size * (1 - x.linked) < _MAX_LINE_LENGTH]
        short += [x for x in foot if x.size * (1 - x.linked) < 100]
        return [line for line in short if line.links and self._distance(line.box) is not None]

    def side_columns(self) -> list[Box]:
        """The linked boxes right before the headline, within the page's content."""
        near = (x.box for x in self._lines[max(self._start - 8, 0) : self._start] if x.linked)
        return [box for box in near if box.element.closest("article, main")]

    def _texts(self, numbers: Iterable[int]) -> list[str]:
        """A label such as "Autor:" is put before the line that it stands above."""
        lines, texts = self._lines, []
        for number in dict.fromkeys([n for n in numbers if 0 <= n < len(lines)]):
            line, label = lines[number], lines[number - 1].text if number else ""
            if len(line.text) > _MAX_LINE_LENGTH or number == self._layout.headline:
                continue
            if len(label) < 27 and _LABEL.fullmatch(label):
                text = f"{label.rstrip(': ')}: {line.text}"
            elif line.in_table or (line.linked > 0.9 and line.size > 40):
                continue
            else:
                text = line.text
            if self._distance(line.box) is not None:
                texts.append(text)
        return texts

    def _distance(self, box: Box) -> int | None:
        """How far out one must go to hold both it and the article. None if it is not its own."""
        anchors, distances, path = self._anchors, self._distances, []
        while box not in anchors and box not in distances and box.parent:
            path.append(box)
            box = box.parent
        distance = distances.get(box, anchors.get(box))
        if path and distance is not None:
            is_inside = bool(box.element.closest("article, main"))
            if box.tag in ("body", "html") and self._lines[self._start].box.element.closest(
                _CONTENT
            ):
                distance = None  # What shares no more with the article is the site's frame.
        for each in reversed(path):
            if distance is not None and self._is_foreign(each, is_inside):
                distance = None
            distances[each] = distance
        return distance

    def _is_elsewhere(self, box: Box) -> bool:
        """Whether it stands in a list, an aside, a comment, a teaser or the site's frame."""
        return any(
            each.tag in ("aside", "li")
            or each.traits & (roles.COMMENTS | roles.SITE_HEAD)
            or each.traits & roles.ROLE == roles.TEASER
            or (
                each.tag in ("header", "footer", "nav")
                and not each.element.closest("article, main")
            )
            or self._is_teaser(each)
            for each in _outwards(box)
            if each not in self._anchors
        )

    def _is_foreign(self, box: Box, is_inside: bool) -> bool:
        """`is_inside` says that it stands in the element that marks the article."""
        tag, traits = box.tag, box.traits
        if traits & roles.COMMENTS or self._is_teaser(box):
            return True
        if tag in _NEVER_OWN:
            return not (tag == "nav" and traits & (roles.TAGS | roles.CATEGORIES))
        if (item := box.element.attr("itemtype")) and _OTHER_ITEM.search(item):
            return True
        if not is_inside and (tag == "header" or traits & roles.SITE_HEAD or box in self._masthead):
            return True
        if tag in ("header", "footer", "aside") and is_inside:
            return "related" in (box.element.attr("class") or "")
        is_apart = traits & roles.ROLE in (roles.FOREIGN, roles.ASIDE, roles.TEASER)
        return is_apart and not traits & (_OF_AN_ARTICLE | roles.TAGS * is_inside)

    def _is_teaser(self, box: Box) -> bool:
        """Also where another page's linked headline heads it, or stands in it beside a date."""
        if box in self._teasers:
            return True
        for line in self._lines[box.start : min(box.end, box.start + 4)]:
            if line.linked < 0.4 or box.traits & _OF_AN_ARTICLE:
                continue
            is_heading = line.box.parent is box and line.box.tag in HEADINGS
            is_dated = line.box is box and line.number > self._first and may_hold_date(line.text)
            is_item = box.tag in ("li", "aside") or (is_dated and not is_signed(line.text))
            if (is_heading or is_item) and any(map(_is_headline, line.links[:3])):
                return True
        return False

    @cached_property
    def _masthead(self) -> set[Box]:
        """The boxes down to the page's first menu, where a paper shows the day's date."""
        above = self._lines[: min(self._start, _MAX_MASTHEAD_LINES)]
        menu = next((line.number for line in above if _is_menu(line)), -1)
        return {line.box for line in above[: menu + 1]}


def _outwards(box: Box) -> list[Box]:
    around = [box]
    while parent := around[-1].parent:
        around.append(parent)
    return around


def _is_menu(line: Line) -> bool:
    element = line.box.element
    if line.linked < 0.3 or element.closest("article, main"):
        return False
    return bool(element.closest("nav")) or len((element.closest("ul") or element).select("a")) > 2


def _is_headline(link: Element) -> bool:
    """Whether a link's text reads like the title of another page, and not like a name or date."""
    words = link.text[:500].split()
    if len(words) < 3 or link.attr("rel") in ("tag", "author", "category tag"):
        return False
    is_outward = not (href := link.attr("href") or "#").startswith("#") and "aut" not in href[:40]
    return is_outward and not may_hold_date(" ".join(words)) and not all(map(str.istitle, words))
