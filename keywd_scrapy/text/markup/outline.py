"""A page's tree, flattened to its visible lines and the boxes that hold them."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from turbohtml import Element, Node, Text

from keywd_scrapy.text.clean import clean
from keywd_scrapy.text.markup.roles import Role, role_of

_UNSEEN = """head, title, script, style, template, svg, canvas, iframe, noembed, noframes, video,
    audio, object, select, datalist, textarea, button, annotation, rt, rp"""
_INLINE = frozenset(
    """a abbr acronym b bdi bdo big cite code data del dfn em font i img ins kbd label mark nobr
    picture q ruby s samp small source span strike strong sub sup time tt u var wbr input
    math mi mn mo mrow msub msup mfrac mtext semantics""".split()  # noqa: SIM905
)
HEADINGS = frozenset(("h1", "h2", "h3", "h4", "h5", "h6"))


@dataclass(slots=True, eq=False)
class Box:
    """An element that starts a new line. It holds `lines[start:end]` of its outline."""

    tag: str
    role: Role
    parent: "Box | None"
    start: int
    end: int = 0
    style: str = ""
    """The element's classes."""


@dataclass(slots=True, eq=False)
class Line:
    """Text that a browser shows as one paragraph."""

    text: str
    linked: float
    """The share of the text that stands in links."""
    box: Box


@dataclass(slots=True)
class Outline:
    """A page's lines in reading order, and the boxes that have any, each after its children."""

    lines: list[Line] = field(default_factory=list)
    boxes: list[Box] = field(default_factory=list)


def outline(root: Element) -> Outline:
    """Flatten a tree, from which whatever shows no text is removed on the way."""
    root.remove(_UNSEEN)
    return _Walk(root).run()


class _Walk:
    """A walk with a stack of its own, since pages nest deeper than Python recurses."""

    def __init__(self, root: Element) -> None:
        self.root = root
        self.page = Outline()
        self.box = Box("", Role.PLAIN, None, 0)
        self.parts: list[str] = []
        self.linked = 0

    def run(self) -> Outline:
        stack: list[tuple[Iterator[Node], bool, bool]] = [(iter((self.root,)), True, False)]
        while stack:
            children, is_box, in_link = stack[-1]
            for node in children:
                if type(node) is Text:
                    text = node.data
                    if self.parts or not text.isspace():
                        self.parts.append(text)
                        if in_link:
                            self.linked += len(text.strip())
                elif type(node) is Element:
                    tag = node.tag
                    if tag == "br":
                        self.end_line()
                        continue
                    link = in_link or (tag == "a" and node.attr("href") is not None)
                    stack.append((iter(node), tag not in _INLINE and self.open(node, tag), link))
                    break
            else:
                stack.pop()
                if is_box:
                    self.close()
        return self.page

    def open(self, element: Element, tag: str) -> bool:
        if self.parts:
            self.end_line()
        style = element.attr("class") or ""
        self.box = Box(tag, role_of(element, tag, style), self.box, len(self.page.lines), 0, style)
        return True

    def close(self) -> None:
        if self.parts:
            self.end_line()
        box = self.box
        box.end = len(self.page.lines)
        if box.end > box.start:
            self.page.boxes.append(box)
        self.box = box.parent or box

    def end_line(self) -> None:
        if text := clean("".join(self.parts)):
            self.page.lines.append(Line(text, min(1, self.linked / len(text)), self.box))
        self.parts.clear()
        self.linked = 0
