"""The walk over a page's tree that gives its outline."""

from collections.abc import Iterator

from turbohtml import Element, Node, Text

from keywd_scrapy.lang.clean import clean
from keywd_scrapy.read.markup.outline import HEADINGS, Box, Line, Outline
from keywd_scrapy.read.markup.roles import (
    ASIDE,
    BODY,
    CLUTTER,
    FOREIGN,
    PLAIN,
    is_hidden,
    role_of,
)
from keywd_scrapy.read.markup.widgets import (
    NOWHERE,
    Panels,
    is_aside,
    is_glued_tip,
    is_in_sentence,
    is_question,
    is_tip_box,
    is_toggle,
    is_tooltip,
    may_mislead,
    shown_text,
)

_UNSEEN = frozenset(
    """head title script style template svg canvas iframe noembed noframes video audio
    select datalist textarea button input img source wbr annotation rt rp""".split()  # noqa: SIM905
)
_BLOCKS = HEADINGS.union(
    """address article aside blockquote body br caption center dd details dialog dir div dl dt
    fieldset figcaption figure footer form header hgroup hr legend li main menu nav noscript object
    ol p pre search section summary table tbody td tfoot th thead tr ul""".split()  # noqa: SIM905
)
_SOMETIMES = ("button", "img")
_MIN_MENU_LINKS = 5
_MAX_MENU_ENTRY = 40
_NO_TEXT = "script, style, svg, select, template, button"
_MAX_SUMMARY_LENGTH = 300
_ARTICLE_SIZE = 1000
"""With so much prose in the open, a page has its text."""
_MAX_TRIES = 6
"""One inside the other. To sum up a box in vain costs time in proportion to it."""
_INLINE_WITH_ROLE = frozenset(("span", "small", "time", "label", "cite"))
# What a run of text stands in. Plain numbers, since this is the innermost loop of all of keywd.
_PROSE, _LINK, _CLUTTER = range(3)


def outline(root: Element, *, skim: bool = False) -> Outline:
    """Flatten a tree.

    With `skim`, only the part around the headline and the densest text is read, and boxes that
    call themselves clutter are taken at their word.
    """
    if skim:
        return _Walk(_around_the_text(root), skim=True).run()
    page = (walk := _Walk(root, is_hasty=True)).run()
    # Sites misname their boxes, so the article may stand in one that was summed up.
    return page if walk.most_summed_up <= 0.7 * walk.prose else _Walk(root).run()


def _around_the_text(root: Element) -> Element:
    headline = root.select_one("h1")
    if headline is None or (densest := root.main_content()) is None:
        return root
    around_headline = set(headline.ancestors)
    common = next(box for box in (densest, *densest.ancestors) if box in around_headline)
    return common if isinstance(common, Element) else root


class _Walk:
    """A walk with a stack of its own, since pages nest deeper than Python recurses."""

    def __init__(self, root: Element, *, skim: bool = False, is_hasty: bool = False) -> None:
        self.skim, self.is_hasty, self.panels = skim, is_hasty, Panels(root)
        self.page = Outline()
        self.box = Box(root, "html", PLAIN, None, 0)
        self.parts: list[str] = []
        self.lengths = [0, 0, 0]
        self.has_tip = False
        """Whether the last inline element had a class like that of a term with a tooltip."""
        self.tried: list[Box] = []
        """The open boxes that could not be summed up."""
        self.apart: Box | None = None
        """The outermost open box that is named as no content, and holds no headline."""
        self.most_summed_up = 0.0
        """The most prose in a box that was made one line."""
        self.prose = 0
        """The length of the long lines so far that stand in no box that is set apart."""

    def run(self) -> Outline:
        parts, lengths = self.parts, self.lengths
        stack: list[tuple[Iterator[Node], int, bool]] = [(iter(self.box.element), _PROSE, True)]
        while stack:
            children, mode, is_box = stack[-1]
            for node in children:
                if type(node) is Text:
                    text = node.data
                    if parts or not text.isspace():
                        parts.append(text)
                        lengths[mode] += len(text.strip())
                elif type(node) is Element and (
                    (tag := node.tag) not in _UNSEEN
                    or (tag in _SOMETIMES and self.shows(node, tag))
                ):
                    if tag in _BLOCKS or "-" in tag:
                        if self.open(node, tag):
                            stack.append((iter(node), _LINK if mode == _LINK else _PROSE, True))
                            break
                    elif len(node) and (inner := self.inline_mode(node, tag, mode)) is not None:
                        stack.append((iter(node), inner, False))
                        break
            else:
                stack.pop()
                if is_box:
                    self.close()
        return self.page

    def shows(self, element: Element, tag: str) -> bool:
        """Whether a button is a heading, a question or a term. A drop cap's picture is read."""
        if tag == "img":
            if not self.parts and len(element.attr("alt") or "") == 1:
                self.parts.append(shown_text(element, "") or "")
                self.lengths[_PROSE] += 1
            return False
        if self.parts:
            has_tip = element.attr("aria-describedby") or element.attr("popovertarget")
            return bool(has_tip) or (
                may_mislead(element.attr("class") or "") and is_in_sentence(element)
            )
        is_heading = self.box.tag in HEADINGS or self.box.tag in ("dt", "summary")
        return is_heading or (is_toggle(element) and is_question(element))

    def inline_mode(self, element: Element, tag: str, mode: int) -> int | None:
        """What the text in an inline element stands in. None if there is no more to read in it."""
        classes = element.attr("class")
        if tag == "a":
            href = element.attr("href")
            if self.parts and is_tooltip(element):
                return None
            if href is not None and not self.is_heading(element, href):
                self.has_tip = bool(classes and may_mislead(classes))
                return _LINK
        elif classes or len(element.attrs) or self.has_tip:
            if is_hidden(element):
                return mode if _is_default(element) or element in self.panels else None
            if (text := self.stand_in(element, classes)) is not None:
                if text:
                    self.parts.append(text)
                    self.lengths[mode] += len(text)
                return None
        if not mode and tag in _INLINE_WITH_ROLE and role_of(element, tag) >= CLUTTER:
            is_text = is_toggle(element) if tag == "label" else classes and may_mislead(classes)
            return _PROSE if is_text else _CLUTTER
        return mode

    def stand_in(self, element: Element, classes: str | None) -> str | None:
        """What is shown for a tooltip, a drop cap or a word for screen readers. None for others."""
        is_named = bool(classes and may_mislead(classes))
        if self.parts and element.tag == "span" and is_glued_tip(element, self.parts[-1]):
            return ""
        if is_named or self.has_tip or (len(element.attrs) > bool(classes) and is_aside(element)):
            self.has_tip = is_named
            return shown_text(element, self.parts[-1] if self.parts else "")
        return None

    def is_heading(self, link: Element, href: str) -> bool:
        """A heading that links to itself is no less a heading, nor is one that opens a panel."""
        if href and not href.startswith(NOWHERE):
            return False
        return self.box.tag in HEADINGS or (is_toggle(link) and is_question(link))

    def open(self, element: Element, tag: str) -> bool:
        """Start a box, unless there is no need to look into it."""
        if self.parts:
            if tag != "br" and (is_tooltip(element) or is_tip_box(element)):
                return False
            self.end_line()
        if not len(element):
            return False
        role = role_of(element, tag, self.panels)
        skipped = self.skim and (role >= CLUTTER or tag == "aside")
        if skipped and not element.select_one("h1, main, p + p + p"):
            return False
        self.box = Box(element, tag, role, self.box, len(self.page.lines))
        return (role < ASIDE and tag != "header") or not self.sum_up()

    def sum_up(self) -> bool:
        """Make one line of the open box if it is a menu, or in haste if it is named as no content.

        Half of a page's tags stand in such boxes.
        """
        box = self.box
        self.tried.append(box)
        if len(self.tried) > _MAX_TRIES or box.element.select_one("h1, main"):
            return False
        self.apart = self.apart or (box if box.role >= ASIDE else None)
        if self.prose < _ARTICLE_SIZE and box.element.select_one("h2"):
            return False
        text = " ".join(box.element.remove(_NO_TEXT).stripped_strings)
        links = [link.text for link in box.element.iter_elements("a")]
        linked = min(len(" ".join(" ".join(links).split())), len(text))
        is_list = len(links) >= _MIN_MENU_LINKS and linked >= 0.5 * len(text)
        is_menu = is_list and 0.8 * len(text) <= linked <= _MAX_MENU_ENTRY * len(links)
        prose = 0 if is_menu else (len(text) - linked) * (0.1 if box.role is FOREIGN else 1)
        is_named = box.role > ASIDE or box.tag == "aside" or (is_list and self.apart)
        if not is_menu and not (self.is_hasty and is_named and prose < max(self.prose, 500) * 0.7):
            return False
        if start := clean(text[:_MAX_SUMMARY_LENGTH]):
            share, box.size = linked / len(text), len(text)
            self.page.lines.append(Line(start, box, box.size, share, 1 - share))
            self.most_summed_up = max(self.most_summed_up, prose)
        self.close()
        return True

    def close(self) -> None:
        if self.parts:
            self.end_line()
        box = self.box
        if box.size:
            box.end = len(self.page.lines)
            self.page.boxes.append(box)
            if box.tag == "table" or box.element.attr("role") in ("table", "grid"):
                _mark_data(box, self.page.lines[box.start :])
        if self.tried and box is self.tried[-1]:
            self.apart = None if self.tried.pop() is self.apart else self.apart
        if box.parent:
            self.box = box.parent
            self.box.size += box.size

    def end_line(self) -> None:
        if text := clean("".join(self.parts)):
            prose, link, clutter = self.lengths
            total, size = prose + link + clutter, len(text.encode())
            self.page.lines.append(Line(text, self.box, size, link / total, clutter / total))
            self.box.size += size
            if prose > 40 and not self.apart:
                self.prose += prose
        self.parts.clear()
        self.lengths[:] = 0, 0, 0
        self.has_tip = False


def _mark_data(table: Box, lines: list[Line]) -> None:
    """Mark the cells of a table of data. One that lays out a page or a menu is left as it is."""
    element = table.element
    if table.role > BODY or element.attr("role") in ("presentation", "none"):
        return
    if element.select_one("table, h1, h2, h3, form"):
        return
    rows = len(element.select(":is(tr, [role=row]) > :nth-child(2)"))
    has_head = element.select_one("th + th, th + td, caption, [role=columnheader]") is not None
    unlinked = sum(line.linked < 0.5 for line in lines)
    is_regular = len(lines) <= 2 * len(element.select("td, th, [role=row] > *"))
    if is_regular and (rows >= 2 if has_head else rows >= 3 and 3 * unlinked >= len(lines)):
        for line in lines:
            line.in_table, line.linked, line.cluttered = True, min(line.linked, 0.5), 0
            if line.box.tag in ("td", "th"):  # Its class names its column: "date", "author".
                line.box.role = PLAIN


def _is_default(element: Element) -> bool:
    """Whether this is the last of several hidden wordings, one of which a script will show."""
    return element.matches("[hidden] + [hidden]:last-child")
