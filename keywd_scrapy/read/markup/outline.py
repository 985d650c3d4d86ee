"""A page's tree, flattened to its visible lines and the boxes that hold them."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from turbohtml import Element

from keywd_scrapy.read.markup.roles import (
    Role,
)

HEADINGS = frozenset(("h1", "h2", "h3", "h4", "h5", "h6"))


@dataclass(slots=True, eq=False)
class Box:
    """An element that starts a new line. It holds `lines[start:end]` of its outline."""

    element: Element
    tag: str
    role: Role
    parent: "Box | None"
    start: int
    end: int = 0
    size: int = 0
    """The sum of its lines' sizes."""

    @property
    def is_top_level(self) -> bool:
        """Whether the box stands directly in the body, and so is a part of the site's frame."""
        return self.parent is not None and self.parent.tag == "body"

    def holds(self, line: int | None) -> bool:
        """Whether the line of this number stands in the box, at any depth."""
        return line is not None and self.start <= line < self.end


@dataclass(slots=True, eq=False)
class Line:
    """Text that a browser shows as one paragraph."""

    text: str
    box: Box
    size: int
    """In UTF-8 bytes, by which a Chinese sentence weighs about as much as its translation."""
    linked: float
    """The share of the text that stands in links."""
    cluttered: float
    """The share that stands in dates, credits and the like."""
    in_table: bool = False
    """Whether it stands in a cell of a table of data, where a link or a date is content."""


@dataclass(slots=True)
class Outline:
    """A page's lines in reading order, and the boxes that have any, each after its children."""

    lines: list[Line] = field(default_factory=list)
    boxes: list[Box] = field(default_factory=list)


def size_of(lines: Iterable[Line]) -> int:
    """The sum of the lines' sizes."""
    return sum(line.size for line in lines)
