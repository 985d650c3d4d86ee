"""A page's tree, flattened to its visible lines and the boxes that hold them."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from turbohtml import Element

HEADINGS = frozenset(("h1", "h2", "h3", "h4", "h5", "h6"))
_START_PAGE = re.compile(r"(?:https?:)?//[^/?]+/?|(?:(?:https?:)?//[^/]+)?/(?:index\.\w+)?")


@dataclass(slots=True, eq=False)
class Region:
    """What the boxes share that stand in one that is no content. Each is its own."""

    trust: float
    """What prose in it counts for."""
    is_shown: bool
    """Whether nothing around it is set apart, other than for being teasers."""


OPEN = Region(1, is_shown=True)


@dataclass(slots=True, eq=False)
class Box:
    """An element that starts a new line. It holds `lines[start:end]` of its outline."""

    element: Element
    tag: str
    traits: int
    """What its markup suggests."""
    role: int
    """That of its traits, until `Layout` corrects it."""
    parent: "Box | None"
    start: int
    end: int = 0
    size: int = 0
    """The sum of its lines' sizes."""
    gain: float = 0
    """The worth of its own lines. `Layout` adds that of the boxes in it."""
    paragraphs: int = 0
    """How many paragraphs of prose stand directly in it."""
    region: Region = OPEN
    """That of the closest box around it, itself included, that `Layout` has set apart."""

    @property
    def is_top_level(self) -> bool:
        """Whether the box stands directly in the body, and so is a part of the site's frame."""
        return self.parent is not None and self.parent.tag == "body"

    @property
    def holds_main(self) -> bool:
        """Whether the element that the page calls its main content stands in the box."""
        return self.element.select_one("main, [role=main]") is not None

    def holds(self, line: int | None) -> bool:
        """Whether the line of this number stands in the box, at any depth."""
        return line is not None and self.start <= line < self.end


@dataclass(slots=True, eq=False)
class Line:
    """Text that a browser shows as one paragraph."""

    text: str
    box: Box
    number: int
    size: int
    """In UTF-8 bytes, by which a Chinese sentence weighs about as much as its translation."""
    worth: float = 0
    """How much it speaks for the box that holds it: prose for it, a bare link against it."""
    linked: float = 0
    """The share of the text that stands in links."""
    cluttered: float = 0
    """The share that stands in dates, credits and the like."""
    links: Sequence[Element] = ()
    in_table: bool = False
    """Whether it stands in a cell of a table of data, where a link or a date is content."""

    @property
    def is_link(self) -> bool:
        """Whether it is little more than a link, perhaps beside a date."""
        return self.linked > 0.75 or (self.linked > 0.5 and self.linked + self.cluttered > 0.9)

    @property
    def leads_home(self) -> bool:
        """Whether it is a link to a start page, and so the name of a site."""
        href = self.links[0].attr("href") if self.links and self.linked > 0.75 else None
        return bool(href and _START_PAGE.fullmatch(href))


class Mark(NamedTuple):
    """An element whose traits say that it may hold metadata, and the box that it is or is in."""

    element: Element
    traits: int
    box: Box


@dataclass(slots=True)
class Outline:
    """A page's lines in reading order, and the boxes that have any, each after its children."""

    lines: list[Line] = field(default_factory=list)
    boxes: list[Box] = field(default_factory=list)
    headings: list[Box] = field(default_factory=list)
    marks: list[Mark] = field(default_factory=list)
    skipped: list[Box] = field(default_factory=list)
    """The menus, side columns and the like that were not looked into. Each has one line."""


def size_of(lines: Iterable[Line]) -> int:
    """The sum of the lines' sizes."""
    return sum([line.size for line in lines])
