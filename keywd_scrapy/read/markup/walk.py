"""The walk over a page's tree that gives its outline."""

from turbohtml import Element, Text

from keywd_scrapy.lang.clean import clean
from keywd_scrapy.read.markup import widgets
from keywd_scrapy.read.markup.inline import IN_LINK, IN_PROSE, Inline
from keywd_scrapy.read.markup.outline import HEADINGS, Box, Line, Mark, Outline
from keywd_scrapy.read.markup.roles import (
    ASIDE,
    BODY,
    CLUTTER,
    COMMENTS,
    FOREIGN,
    HIDDEN,
    METADATA,
    PLAIN,
    ROLE,
    TAG_ROLES,
    combined,
    traits_of,
)
from keywd_scrapy.read.markup.tree import Tree

_UNSEEN = frozenset(
    """head title script style template svg canvas iframe noembed noframes video audio
    select datalist textarea input source wbr annotation rt rp link""".split()  # noqa: SIM905
)
_BLOCKS = HEADINGS.union(
    """address article aside blockquote body br caption center dd details dialog dir div dl dt
    fieldset figcaption figure footer form header hgroup hr legend li main menu nav noscript object
    ol p pre search section summary table tbody td tfoot th thead tr ul""".split()  # noqa: SIM905
)
_NEVER_NAMED = ("body", "main")
_ARTICLE_SIZE = 1000
"""With so much prose in the open, a page has its text."""
_PARAGRAPH = 50
_MIN_MENU_ENTRIES = 5
_MAX_DOUBTS = 6
"""Boxes within each other that could not be skipped. Each try costs time in proportion to one."""


def outline(tree: Tree, *, whole: bool = False) -> Outline:
    """Flatten a tree. Unless `whole`, menus and the like are skipped. Raises `UnreadablePage`.

    Half of a page's tags stand in those.
    """
    page = (walk := _Walk(tree, whole)).run()
    # Sites misname their boxes, so the article may stand in one that was skipped.
    if walk.prose < _ARTICLE_SIZE and any(_prose_in(b) > 0.7 * walk.prose for b in page.skipped):
        return _Walk(tree, True).run()
    return page


class _Walk:
    """It recurses, since the parser nests no deeper than 512."""

    def __init__(self, tree: Tree, whole: bool) -> None:
        self.whole, self.panels, self.page = whole, widgets.Panels(tree.root), Outline()
        self.inline = Inline(self.page.marks, self.panels)
        self.box = Box(tree.root, "html", PLAIN, PLAIN, None, 0)
        landmarks = tree.all("h1", "main")[:20]
        self.spine = {*landmarks, *(around for each in landmarks for around in each.ancestors)}
        self.is_in_masthead = bool(landmarks)
        """Whether the page's first `h1` or `main` is yet to come."""
        mains = [] if whole else [main for main in tree.tags["main"][:2] if main.select_one("h1")]
        self.frame = set(mains[0].ancestors) if mains else set()
        """The elements around a `main` with a headline. What else they hold is the site's."""
        self.doubts: list[Box] = []
        self.prose = 0.0

    def run(self) -> Outline:
        self.read(self.box.element, IN_PROSE)
        self.close()
        return self.page

    def read(self, element: Element, mode: int) -> None:
        inline, parts = self.inline, self.inline.parts
        for node in element:
            if type(node) is Text:
                text = node.data
                if parts or not text.isspace():
                    parts.append(text)
                    if mode:
                        inline.count(text, mode)
            elif type(node) is Element and (tag := node.tag) not in _UNSEEN:
                if tag in _BLOCKS or "-" in tag:
                    if self.open(node, tag):
                        self.read(node, mode & IN_LINK)
                        self.close()
                elif (inner := inline.enter(node, tag, mode, self.box)) is not None:
                    self.read(node, inner)

    def open(self, element: Element, tag: str) -> bool:
        """Start a box, unless there is no need to look into it."""
        if self.inline.parts:
            if tag != "br" and (widgets.is_tooltip(element) or widgets.is_tip_box(element)):
                return False
            self.end_line()
        if not any(element.stripped_strings) and not element.select_one("[datetime], meta"):
            return False  # A third of all boxes have no text.
        is_frame = self.frame and self.box.element in self.frame and element not in self.spine
        box = self.box = self.new_box(element, tag, CLUTTER if is_frame else None)
        if self.is_in_masthead and (tag == "h1" or tag == "main"):
            self.is_in_masthead = False
        if is_frame or ((box.role >= ASIDE or tag == "ul") and self.may_skip(box)):
            self.skip(box)
            return False
        return True

    def new_box(self, element: Element, tag: str, given: int | None) -> Box:
        traits = given or TAG_ROLES.get(tag, PLAIN)
        attributes = not given and len(element.attrs)
        if attributes and (own := traits_of(element, tag, attributes)) and tag not in _NEVER_NAMED:
            traits = combined(traits, own) if traits else own
        role = traits & ROLE
        if traits & HIDDEN and role < CLUTTER and element not in self.panels:
            role = CLUTTER
        box = Box(element, tag, traits, role, self.box, len(self.page.lines))
        if traits & METADATA:
            self.page.marks.append(Mark(element, traits, box))
        return box

    def may_skip(self, box: Box) -> bool:
        """Whether a box with links can be neither the article, nor a part of it, nor about it."""
        if self.whole or box.element in self.spine or len(self.doubts) > _MAX_DOUBTS:
            return False
        if box.role < ASIDE:
            return self.is_in_masthead and len(box.element) > 2 * _MIN_MENU_ENTRIES
        may_have_headline = self.prose < _ARTICLE_SIZE and not self.is_in_masthead
        if (may_have_headline and box.element.select_one("h2")) or _may_matter(box):
            self.doubts.append(box)
            return False
        return True

    def skip(self, box: Box) -> None:
        """Close the open box with its first words as a link."""
        box.role = CLUTTER if box.role < ASIDE else box.role
        if start := clean(next(box.element.stripped_strings, "")[:100]):
            box.size = len(start)
            self.page.lines.append(Line(start, box, box.start, box.size, linked=1))
            self.page.skipped.append(box)
        self.close()

    def close(self) -> None:
        if self.inline.parts:
            self.end_line()
        box = self.box
        parent = self.box = box.parent or box
        if self.doubts and self.doubts[-1] is box:
            self.doubts.pop()
        if box.size:
            box.end = len(self.page.lines)
            self.page.boxes.append(box)
            if box.tag in HEADINGS:
                self.page.headings.append(box)
            elif box.end - box.start > 1 and (box.tag == "table" or box.element.attr("role")):
                _mark_data(box, self.page.lines)
            if parent is not box:
                parent.size += box.size
                parent.paragraphs += box.gain > _PARAGRAPH and not box.role

    def end_line(self) -> None:
        box, lines = self.box, self.page.lines
        if line := self.inline.finish(box, len(lines)):
            lines.append(line)
            box.size += line.size
            box.gain += line.worth
            self.prose += line.worth if line.worth > 20 else 0


def _may_matter(box: Box) -> bool:
    """Whether a box that is named as no content may yet hold text or metadata of the article."""
    element, tag = box.element, box.tag
    if not box.traits & COMMENTS:
        is_amid_prose = box.parent and box.parent.paragraphs and tag not in TAG_ROLES
        if box.traits & METADATA or is_amid_prose:
            return True
        if element.closest("article") if tag == "footer" else len(element.select("time")) == 1:
            return True
    if box.role == ASIDE and tag != "aside" and not element.select_one("li > a, input"):
        return True  # A manual's box of notes may come before the first paragraph.
    holds_text = box.role != FOREIGN and tag != "nav" and element.select_one("p + p")
    return bool(holds_text) or not element.select_one("a, input")


def _prose_in(box: Box) -> float:
    """About how much text without links a skipped box has, and a tenth if it is others' prose."""
    element = box.element.remove("script, style, svg, select, template, button")
    words = element.text.split()
    linked = " ".join([link.text for link in element.iter_elements("a")]).split()
    return 6 * (len(words) - len(linked)) * (0.1 if box.role == FOREIGN else 1)


def _mark_data(table: Box, page: list[Line]) -> None:
    """Mark the cells of a table of data. One that lays out a page or a menu is left as it is."""
    element, role = table.element, table.element.attr("role")
    if role not in (None, "table", "grid") or element.select_one("table, h1, h2, h3, form"):
        return
    lines = page[table.start :]
    rows = len(element.select(":is(tr, [role=row]) > :nth-child(2)"))
    has_head = element.select_one("th + th, th + td, caption, [role=columnheader]") is not None
    unlinked = sum(line.linked < 0.5 for line in lines)
    is_regular = len(lines) <= 2 * len(element.select("td, th, [role=row] > *"))
    is_mostly_text = 3 * unlinked >= len(lines) * (2 if table.role > BODY else 1)
    if (
        is_regular
        and rows >= 3 - has_head
        and (is_mostly_text or (has_head and table.role <= BODY))
    ):
        for line in lines:
            line.in_table, line.linked, line.cluttered = True, min(line.linked, 0.5), 0
            if line.worth < 0:
                line.box.gain, line.worth = line.box.gain - line.worth, 0
            if line.box.tag in ("td", "th"):  # Its class names its column: "date", "author".
                line.box.role = PLAIN
