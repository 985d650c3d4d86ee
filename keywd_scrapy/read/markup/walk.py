"""The walk over a page's tree that gives its outline."""

from turbohtml import Element, Text

from keywd_scrapy.lang.clean import clean
from keywd_scrapy.read.markup import widgets
from keywd_scrapy.read.markup.outline import HEADINGS, Box, Line, Mark, Outline
from keywd_scrapy.read.markup.roles import (
    ASIDE,
    AUTHOR,
    BODY,
    CLUTTER,
    COMMENTS,
    FOREIGN,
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
from keywd_scrapy.read.markup.tree import MAX_TAGS, Tree
from keywd_scrapy.read.page import UnreadablePage

_UNSEEN = frozenset(
    """head title script style template svg canvas iframe noembed noframes video audio
    select datalist textarea input source wbr annotation rt rp link""".split()  # noqa: SIM905
)
_BLOCKS = HEADINGS.union(
    """address article aside blockquote body br caption center dd details dialog dir div dl dt
    fieldset figcaption figure footer form header hgroup hr legend li main menu nav noscript object
    ol p pre search section summary table tbody td tfoot th thead tr ul""".split()  # noqa: SIM905
)
_INLINE_WITH_ROLE = frozenset(("span", "small", "time", "label", "cite"))
_NEVER_NAMED = ("body", "main")
_EMPTY = ("img", "meta", "time")
_SPECIAL = frozenset(("img", "button", "sup", "meta"))
_ARTICLE_SIZE = 1000
"""With so much prose in the open, a page has its text."""
_PARAGRAPH = 50
_MIN_MENU_ENTRIES = 5
# What a run of text stands in.
_PROSE, _LINK, _CLUTTER = range(3)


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
        self.box = Box(tree.root, "html", PLAIN, PLAIN, None, 0)
        landmarks = tree.all("h1", "main")[:20]
        self.spine = {*landmarks, *(around for each in landmarks for around in each.ancestors)}
        self.is_in_masthead = bool(landmarks)
        """Whether the page's first `h1` or `main` is yet to come."""
        mains = [] if whole else [main for main in tree.tags["main"][:2] if main.select_one("h1")]
        self.frame = set(mains[0].ancestors) if mains else set()
        """The elements around a `main` with a headline. What else they hold is the site's."""
        self.parts: list[str] = []
        self.lengths = [0, 0, 0]
        self.links: list[Element] = []
        self.link = tree.root
        """The last one that was opened."""
        self.has_tip = False
        """Whether the last inline element had a class like that of a term with a tooltip."""
        self.prose = 0.0
        self.room = MAX_TAGS

    def run(self) -> Outline:
        self.read(self.box.element, _PROSE)
        self.close()
        return self.page

    def read(self, element: Element, mode: int) -> None:
        parts = self.parts
        for node in element:
            if type(node) is Text:
                text = node.data
                if parts or not text.isspace():
                    parts.append(text)
                    if mode:
                        self.count(text, mode)
            elif type(node) is Element and (tag := node.tag) not in _UNSEEN:
                if tag in _BLOCKS or "-" in tag:
                    if self.open(node, tag):
                        self.read(node, mode & _LINK)
                        self.close()
                elif (inner := self.inline_mode(node, tag, mode)) is not None:
                    self.read(node, inner)

    def count(self, text: str, mode: int) -> None:
        self.lengths[mode] += len(text.strip())
        if mode == _LINK and (not self.links or self.links[-1] is not self.link):
            self.links.append(self.link)

    def replace(self, text: str, mode: int) -> int | None:
        """Put a text in the place of an element, in which there is then no more to read."""
        if text:
            self.parts.append(text)
            self.count(text, mode)
        return None

    def inline_mode(self, element: Element, tag: str, mode: int) -> int | None:
        """What the text in an inline element stands in. None if there is no more to read in it."""
        self.room -= 1
        if self.room < 0:  # The parser opens unclosed formatting tags anew in each paragraph.
            raise UnreadablePage(f"more than {MAX_TAGS:,} elements")
        if not len(element) and tag not in _EMPTY:
            return None
        if tag == "a":
            return self.link_mode(element, mode)
        if tag in _SPECIAL and (text := self.special(element, tag)) is not None:
            return self.replace(text, mode)
        attributes = len(element.attrs)
        if not (attributes or self.has_tip or tag in TAG_ROLES):
            return mode
        traits = traits_of(element, tag, attributes) if attributes else PLAIN
        traits = combined(traits, TAG_ROLES[tag]) if tag in TAG_ROLES else traits
        if traits & METADATA:
            self.page.marks.append(Mark(element, traits, self.box))
        if traits & HIDDEN:
            return mode if widgets.is_default(element) or element in self.panels else None
        is_widget = bool(traits & WIDGET) and widgets.may_mislead(element.attr("class") or "")
        is_named, self.has_tip = is_widget or self.has_tip, is_widget
        text = widgets.stand_in(element, self.parts[-1] if self.parts else "", is_named)
        if text is not None:
            return self.replace(text, mode)
        if not mode and traits & ROLE >= CLUTTER and tag in _INLINE_WITH_ROLE:
            is_text = widgets.is_toggle(element) if tag == "label" else is_widget
            return _PROSE if is_text else _CLUTTER
        return mode

    def link_mode(self, link: Element, mode: int) -> int | None:
        """A heading that links to itself is no less a heading, nor is one that opens a panel."""
        href = link.attr("href")
        self.has_tip = False
        if len(link.attrs) > 1:
            traits = named(link.attr("class") or "") | AUTHOR * (link.attr("rel") == "author")
            if traits & METADATA:
                self.page.marks.append(Mark(link, traits, self.box))
            if self.parts and widgets.is_tooltip(link):
                return None
            if link.attr("data-cfemail"):
                return self.replace(widgets.mail_address(link) or "", _PROSE)
            self.has_tip = bool(traits & WIDGET) and widgets.may_mislead(link.attr("class") or "")
        if not href or href.startswith(widgets.NOWHERE):
            if href is None or self.box.tag in HEADINGS or widgets.opens_answer(link):
                return mode
        elif "/aut" in href:
            self.page.marks.append(Mark(link, AUTHOR, self.box))
        self.link = link
        return _LINK

    def special(self, element: Element, tag: str) -> str | None:
        """What is shown for a picture, a button or a superscript. None if it is its own text."""
        if tag == "img":
            is_initial = not self.parts and len(element.attr("alt") or "") == 1
            return widgets.shown_text(element, "") or "" if is_initial else ""
        if tag == "sup":
            return widgets.raised(element, "".join(self.parts[-3:]))
        if tag == "button":
            return None if widgets.is_worded(element, self.box.tag, bool(self.parts)) else ""
        return None

    def open(self, element: Element, tag: str) -> bool:
        """Start a box, unless there is no need to look into it."""
        if self.parts:
            if tag != "br" and (widgets.is_tooltip(element) or widgets.is_tip_box(element)):
                return False
            self.end_line()
        if not any(element.stripped_strings) and not element.select_one("[datetime], meta"):
            return False  # A third of all boxes have no text.
        if self.frame and self.box.element in self.frame and element not in self.spine:
            self.box = Box(element, tag, CLUTTER, CLUTTER, self.box, len(self.page.lines))
            return not self.skip()
        traits = TAG_ROLES.get(tag, PLAIN)
        attributes = len(element.attrs)
        if attributes and (own := traits_of(element, tag, attributes)) and tag not in _NEVER_NAMED:
            traits = combined(traits, own) if traits else own
        role = traits & ROLE
        if traits & HIDDEN and role < CLUTTER and element not in self.panels:
            role = CLUTTER
        box = self.box = Box(element, tag, traits, role, self.box, len(self.page.lines))
        if traits & METADATA:
            self.page.marks.append(Mark(element, traits, box))
        if self.is_in_masthead and (tag == "h1" or tag == "main"):
            self.is_in_masthead = False
        return not (
            (role >= ASIDE or tag == "ul") and self.is_beside_the_point(box) and self.skip()
        )

    def is_beside_the_point(self, box: Box) -> bool:
        """Whether a box with links can be neither the article, nor a part of it, nor about it."""
        element, parent = box.element, box.parent
        if self.whole or element in self.spine or not parent:
            return False
        if box.role < ASIDE:
            return self.is_in_masthead and len(element) > 2 * _MIN_MENU_ENTRIES
        if box.traits & METADATA and not box.traits & COMMENTS:
            return False
        if parent.paragraphs and box.tag not in TAG_ROLES and not box.traits & COMMENTS:
            return False
        if box.tag == "footer" and element.closest("article"):
            return False
        if self.prose < _ARTICLE_SIZE and not self.is_in_masthead and element.select_one("h2"):
            return False
        holds_text = box.role != FOREIGN and box.tag != "nav" and element.select_one("p + p")
        return not holds_text and element.select_one("a, input") is not None

    def skip(self) -> bool:
        """Close the open box with its first words as a link."""
        box, lines = self.box, self.page.lines
        box.role = max(box.role, CLUTTER) if box.role < ASIDE else box.role
        if start := clean(next(box.element.stripped_strings, "")[:100]):
            box.size = len(start)
            lines.append(Line(start, box, len(lines), box.size, linked=1))
            self.page.skipped.append(box)
        self.close()
        return True

    def close(self) -> None:
        if self.parts:
            self.end_line()
        box = self.box
        parent = box.parent
        if box.size:
            box.end = len(self.page.lines)
            self.page.boxes.append(box)
            if box.tag in HEADINGS:
                self.page.headings.append(box)
            elif box.end - box.start > 1 and (box.tag == "table" or box.element.attr("role")):
                _mark_data(box, self.page.lines)
            if parent:
                parent.size += box.size
                parent.paragraphs += box.gain > _PARAGRAPH and not box.role
        self.box = parent or box

    def end_line(self) -> None:
        box, lines, parts = self.box, self.page.lines, self.parts
        _, link, clutter = self.lengths
        if text := clean("".join(parts)):
            size = len(text.encode())
            line = Line(text, box, len(lines), size)
            prose: float = size
            if link or clutter:
                total = sum(map(len, map(str.strip, parts)))
                line.linked, line.cluttered, line.links = link / total, clutter / total, self.links
                prose *= 1 - line.linked - line.cluttered
                line.worth = -min(60, size * line.linked) / 2 if line.linked > 0.5 else 0
            prose -= 5 if box.tag == "li" or box.tag == "td" else 20
            if prose > 0:
                line.worth += prose
                self.prose += prose if prose > 20 else 0
            lines.append(line)
            box.size += size
            box.gain += line.worth
        if link or clutter or self.links:
            self.lengths, self.links = [0, 0, 0], []
        parts.clear()
        self.has_tip = False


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
