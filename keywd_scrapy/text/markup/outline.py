"""A page's tree, flattened to its visible lines and the boxes that hold them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from turbohtml import Element, Node, Text

from keywd_scrapy.text.clean import clean
from keywd_scrapy.text.markup.roles import Role, is_hidden, role_of

HEADINGS = frozenset(("h1", "h2", "h3", "h4", "h5", "h6"))
_UNSEEN = frozenset(
    """head title script style template svg canvas iframe noembed noframes video audio
    select datalist textarea button input img source wbr annotation rt rp""".split()  # noqa: SIM905
)
_BLOCKS = HEADINGS.union(
    """address article aside blockquote body br caption center dd details dialog dir div dl dt
    fieldset figcaption figure footer form header hgroup hr legend li main menu nav noscript object
    ol p pre search section summary table tbody td tfoot th thead tr ul""".split()  # noqa: SIM905
)
_INLINE_WITH_ROLE = frozenset(("span", "small", "time", "label", "cite"))
# What a run of text stands in. Plain numbers, since this is the innermost loop of all of keywd.
_PROSE, _LINK, _CLUTTER = range(3)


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


@dataclass(slots=True)
class Outline:
    """A page's lines in reading order, and the boxes that have any, each after its children."""

    lines: list[Line] = field(default_factory=list)
    boxes: list[Box] = field(default_factory=list)


def size_of(lines: Iterable[Line]) -> int:
    """The sum of the lines' sizes."""
    return sum(line.size for line in lines)


def outline(root: Element, *, skim: bool = False) -> Outline:
    """Flatten a tree.

    With `skim`, only the part around the headline and the densest text is read, and boxes that
    call themselves clutter are taken at their word.
    """
    return _Walk(_around_the_text(root) if skim else root, skim).run()


def _around_the_text(root: Element) -> Element:
    densest, headline = root.main_content(), root.select_one("h1")
    if densest is None or headline is None:
        return root
    around_headline = set(headline.ancestors)
    common = next(box for box in (densest, *densest.ancestors) if box in around_headline)
    return common if isinstance(common, Element) else root


class _Walk:
    """A walk with a stack of its own, since pages nest deeper than Python recurses."""

    def __init__(self, root: Element, skim: bool) -> None:
        self.skim = skim
        self.page = Outline()
        self.box = Box(root, "html", Role.PLAIN, None, 0)
        self.parts: list[str] = []
        self.lengths = [0, 0, 0]

    def run(self) -> Outline:
        parts, lengths = self.parts, self.lengths
        stack: list[tuple[Iterator[Node], int, bool]] = [(iter(self.box.element), _PROSE, True)]
        while stack:
            children, mode, is_box = stack[-1]
            for node in children:
                if type(node) is Text:
                    text = node.data
                    if (length := len(text.strip())) or parts:
                        parts.append(text)
                        lengths[mode] += length
                elif type(node) is Element and ((tag := node.tag) not in _UNSEEN or self.asks(tag)):
                    if tag in _BLOCKS or "-" in tag:
                        if self.open(node, tag):
                            stack.append((iter(node), _LINK if mode == _LINK else _PROSE, True))
                            break
                    elif (inner := self.inline_mode(node, tag, mode)) is not None:
                        stack.append((iter(node), inner, False))
                        break
            else:
                stack.pop()
                if is_box:
                    self.close()
        return self.page

    def asks(self, tag: str) -> bool:
        """Whether this is a button that makes up a heading, as the questions of a FAQ do."""
        return tag == "button" and self.box.tag in HEADINGS and not self.parts

    def inline_mode(self, element: Element, tag: str, mode: int) -> int | None:
        """What the text in an inline element stands in. None if it is not shown."""
        if tag == "a":
            href = element.attr("href")
            # A heading that links to itself is no less a heading.
            if href is not None and not (href[:1] == "#" and self.box.tag in HEADINGS):
                return _LINK
        elif tag in _INLINE_WITH_ROLE and not mode and role_of(element, tag) >= Role.CLUTTER:
            if not is_hidden(element):
                return _CLUTTER
            return _PROSE if _is_default(element) else None
        return mode

    def open(self, element: Element, tag: str) -> bool:
        """Start a box, unless there is no need to look into it."""
        if self.parts:
            self.end_line()
        if not len(element):
            return False
        role = role_of(element, tag)
        skipped = self.skim and (role >= Role.CLUTTER or tag == "aside")
        if skipped and not element.select_one("h1, main, p + p + p"):
            return False
        self.box = Box(element, tag, role, self.box, len(self.page.lines))
        return True

    def close(self) -> None:
        if self.parts:
            self.end_line()
        box = self.box
        if box.size:
            box.end = len(self.page.lines)
            self.page.boxes.append(box)
        if box.parent:
            self.box = box.parent
            self.box.size += box.size

    def end_line(self) -> None:
        if text := clean("".join(self.parts)):
            prose, link, clutter = self.lengths
            total, size = prose + link + clutter, len(text.encode())
            self.page.lines.append(Line(text, self.box, size, link / total, clutter / total))
            self.box.size += size
        self.parts.clear()
        self.lengths[:] = 0, 0, 0


def _is_default(element: Element) -> bool:
    """Whether this is the last of several hidden wordings, one of which a script will show."""
    return element.matches("[hidden] + [hidden]:last-child")
