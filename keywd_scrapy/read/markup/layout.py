"""Which box of a page holds its article."""

from collections import defaultdict

from keywd_scrapy.read.markup.outline import HEADINGS, Box, Line, Outline
from keywd_scrapy.read.markup.roles import ASIDE, BODY, CLUTTER, FOREIGN, PLAIN, TEASER
from keywd_scrapy.read.markup.teasers import find_teasers
from keywd_scrapy.read.markup.wording import is_signpost

_PARTS_OF_A_TEXT = HEADINGS.union(("p", "ul", "ol", "dl", "dd", "li", "blockquote", "pre", "tr"))
# What prose counts for in a box that is set apart.
_TRUST = 0.3
_TRUST_IF_FOREIGN = 0.05
# Sizes and worths are in bytes, as `Line.size` is.
_SENTENCE = 100
_COST_OF_CLUTTER = 15


def worth(line: Line) -> float:
    """How much a line speaks for the box that holds it: prose for it, a bare link against it."""
    size, linked = line.size, line.linked
    prose = size * (1 - linked - line.cluttered) - (5 if line.box.tag in ("td", "li") else 20)
    cost = min(60, size * linked) / 2 if linked > 0.5 else 0
    return (prose if prose > 0 else 0) - cost


class PageLayout:
    """A page's boxes, weighed. Their roles are corrected by what they turn out to hold."""

    def __init__(self, page: Outline, headline: int | None) -> None:
        self.lines, self.boxes, self.headline = page.lines, page.boxes, headline
        self.teasers = find_teasers(page, headline)
        self._mark_by_position()
        self._gain: defaultdict[Box | None, float] = defaultdict(float)
        self._apart = set(self.teasers.apart)
        self._weigh()
        self._trust: dict[Box | None, float] = {None: 1}
        self.region: dict[Box | None, Box | None] = {None: None}
        """For each box, the closest one around it that is no content, itself included."""
        self._covered: set[Box] = set()
        self._find_regions()

    def article(self) -> Box:
        """The box with the most prose and the fewest links, or a named body with most of that."""
        candidates = [box for box in reversed(self.boxes) if self._may_be_article(box)]
        best = max(candidates, key=self._score)
        for box in candidates:
            within = best.holds(box.start) and self.region[box] is self.region[best]
            if box.role is BODY and within and box.end <= best.end:
                best = box if self._gain[box] >= 0.7 * max(self._gain[best], 1) else best
        return best

    def in_the_open(self, box: Box) -> bool:
        """Whether no box around this one is set apart, other than for being teasers."""
        return box not in self._covered

    def _may_be_article(self, box: Box) -> bool:
        if box.parent is None:
            return True
        if self.headline is not None and box.end <= self.headline + 1:
            return False
        # A paragraph or a list never is: its shorter neighbours belong with it.
        is_paragraph = box.end - box.start == 1 and box.role is PLAIN
        return not is_paragraph and box.tag not in _PARTS_OF_A_TEXT

    def _score(self, box: Box) -> float:
        # The head start lets a few words in the open beat a whole paragraph in a side column.
        return (max(self._gain[box], 0) + _SENTENCE) * self._trust[box]

    def _mark_by_position(self) -> None:
        """A header outside any article is the site's. A box under "Comments" is what it says."""
        for box in self.boxes:
            first = self.lines[box.start]
            is_headed = first.box.parent is box and first.box.tag in HEADINGS
            if not (is_headed or box.tag == "header"):
                continue
            if box.role is BODY or box.holds(self.headline):
                continue
            if is_headed and is_signpost(first.text):
                box.role = FOREIGN
            elif box.tag == "header" and box.is_top_level:
                box.role = max(box.role, CLUTTER)

    def _weigh(self) -> None:
        """Sum up each box's lines. What is no content counts for itself, but not for its parent."""
        gain = self._gain
        paragraphs: defaultdict[Box | None, int] = defaultdict(int)
        prose = 0.0
        for number, line in enumerate(self.lines):
            value = 0 if number == self.headline else worth(line)
            gain[line.box] += value
            prose += value if value > 0 else 0
            if value > _SENTENCE / 2 and line.box.size < 2 * line.size and not line.box.role:
                paragraphs[line.box.parent] += 1
        for box in self.boxes:
            if box.role > TEASER:
                if self._is_misnamed(box, paragraphs[box.parent], prose):
                    box.role = PLAIN
                else:
                    self._apart.add(box)
            gain[box.parent] += -_COST_OF_CLUTTER if box in self._apart else gain[box]

    def _is_misnamed(self, box: Box, paragraphs_beside: int, prose_on_page: float) -> bool:
        gain = self._gain[box]
        if box.holds(self.headline):
            return gain >= min(2 * _SENTENCE, prose_on_page / 2) or box.size > 10 * _SENTENCE
        if box.role is ASIDE and box.tag != "aside" and paragraphs_beside:
            # A manual's box of notes between its paragraphs.
            return gain > box.size / 4 and not box.is_top_level
        most = gain > max(5 * _SENTENCE, prose_on_page / 2) or gain >= prose_on_page > 0
        return most and box.role is not FOREIGN

    def _find_regions(self) -> None:
        for box in reversed(self.boxes):
            trust, region = self._trust[box.parent], self.region[box.parent]
            if box in self._apart:
                own = _TRUST_IF_FOREIGN if box.role is FOREIGN else _TRUST
                trust, region = min(own, 0.8 * trust), box
            self._trust[box], self.region[box] = trust, region
            if box.role > TEASER or box.parent in self._covered:
                self._covered.add(box)
