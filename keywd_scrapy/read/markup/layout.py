"""Which box of a page holds its article."""

from keywd_scrapy.read.markup.outline import HEADINGS, Box, Outline, Region
from keywd_scrapy.read.markup.roles import (
    ASIDE,
    BODY,
    CAPTION,
    CLUTTER,
    FOREIGN,
    HIDDEN,
    PLAIN,
    ROLE,
    TAG_ROLES,
    TEASER,
)
from keywd_scrapy.read.markup.teasers import find_teasers
from keywd_scrapy.read.wording import is_signpost

_PARTS_OF_A_TEXT = HEADINGS.union(("p", "ul", "ol", "dl", "dd", "li", "blockquote", "pre", "tr"))
# What prose counts for in a box that is set apart.
_TRUST = 0.3
_TRUST_IF_FOREIGN = 0.05
# Sizes and worths are in bytes, as `Line.size` is.
_SENTENCE = 100
_COST_OF_CLUTTER = 15
_NO_PART_OF_A_TEXT = "img, picture, iframe, form, button, input, script, [aria-hidden]"


class Layout:
    """A page's boxes, weighed. Their roles are corrected by what they turn out to hold."""

    def __init__(self, page: Outline, headline: int | None) -> None:
        self.page, self.lines, self.headline = page, page.lines, headline
        self.teasers = find_teasers(page, headline)
        self._mark_by_position()
        self._apart = set(self.teasers.apart)
        self._weigh()
        self.article = self._find_article()
        """The box with the most prose and the fewest links, or a named body with most of that."""

    def _mark_by_position(self) -> None:
        """A box under "Comments" is what it says."""
        for heading in self.page.headings:
            box = heading.parent
            is_headed = box and box.start == heading.start and box.role != BODY
            if box and is_headed and not box.holds(self.headline):
                box.role = FOREIGN if is_signpost(self.lines[box.start].text) else box.role

    def _weigh(self) -> None:
        """Sum up each box's lines. What is no content counts for itself, but not for its parent."""
        if self.headline is not None:
            line = self.lines[self.headline]
            line.box.gain, line.worth = line.box.gain - line.worth, 0
        prose, apart = sum([x.worth for x in self.lines if x.worth > 0]), self._apart
        for box in self.page.boxes:
            if box.tag == "header" and box.is_top_level and not box.holds(self.headline):
                box.role = max(box.role, CLUTTER)  # It is the site's.
            if box.role > TEASER:
                if self._is_misnamed(box, prose):
                    box.role = PLAIN
                else:
                    apart.add(box)
            if box.parent:
                box.parent.gain += -_COST_OF_CLUTTER if box in apart else box.gain

    def _is_misnamed(self, box: Box, prose_on_page: float) -> bool:
        gain = box.gain
        if box.holds(self.headline):
            is_large = gain >= min(2 * _SENTENCE, prose_on_page / 2) or box.size > 10 * _SENTENCE
            return is_large or box.holds_main
        if gain <= 0:
            return False
        if box.parent and box.parent.paragraphs and box.tag not in TAG_ROLES:
            if box.role == ASIDE:  # A manual's box of notes between its paragraphs.
                return gain > box.size / 4 and not box.is_top_level
            if self._runs_on(box, box.parent):
                return True
        most = gain > max(5 * _SENTENCE, prose_on_page / 2) or gain >= prose_on_page
        return most and box.role != FOREIGN

    def _runs_on(self, box: Box, parent: Box) -> bool:
        """Whether only a class speaks against plain prose or a table amid an article's paragraphs.

        If it is the site's after all, its other pages show it to be template.
        """
        if box.traits & (HIDDEN | CAPTION) or box.role != box.traits & ROLE:
            return False
        lines = self.lines[box.start : box.end]
        if all(line.in_table for line in lines):
            return True
        sides = self.lines[max(box.start - 2, 0) : box.start], self.lines[box.end : box.end + 2]
        if not all(any(x.worth > 40 and x.box.parent is parent for x in side) for side in sides):
            return False
        is_prose = lines[-1].text.endswith((".", "。", '"', "“")) and box.gain > 0.6 * box.size
        return is_prose and not box.element.select_one(_NO_PART_OF_A_TEXT)

    def _find_article(self) -> Box:
        """Also gives each box its region."""
        first = -1 if self.headline is None else self.headline + 1
        best, most, bodies = self.page.boxes[-1], 0.0, []
        for box in reversed(self.page.boxes):
            if box.parent:
                box.region = box.parent.region
            if box in self._apart:
                own = _TRUST_IF_FOREIGN if box.role == FOREIGN else _TRUST
                is_shown = box.region.is_shown and box.role <= TEASER
                box.region = Region(min(own, 0.8 * box.region.trust), is_shown)
            # A paragraph or a list never is the article: its shorter neighbours belong with it.
            is_whole = (box.role or box.end - box.start > 1) and box.tag not in _PARTS_OF_A_TEXT
            if (is_whole and box.end > first) or not box.parent:
                # The head start lets a few words in the open beat a paragraph in a side column.
                if (score := (max(box.gain, 0) + _SENTENCE) * box.region.trust) > most:
                    best, most = box, score
                bodies += [box] * (box.role == BODY)
        for box in bodies:
            within = best.holds(box.start) and box.end <= best.end and box.region is best.region
            best = box if within and box.gain >= 0.7 * max(best.gain, 1) else best
        return best
