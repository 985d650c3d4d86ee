"""Boxes that only point to another page, with a linked headline and perhaps a few words."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from keywd_scrapy.lang.clean import clean
from keywd_scrapy.read.datelines import is_dateline
from keywd_scrapy.read.markup.outline import HEADINGS, Box, Line, Outline, size_of
from keywd_scrapy.read.markup.roles import ABOUT, TEASER
from keywd_scrapy.read.wording import ends_in_read_more, is_signpost

_MAX_LINES = 8
_MAX_SIZE = 700
_MAX_LOOSE_LINES = 4
_MIN_HEADLINE_WORDS = 3


class Teasers(NamedTuple):
    """A page's teasers, known by their shape, since sites call them anything."""

    cards: list[Box]
    """Those that stand beside others of their kind."""
    apart: set[Box]
    """Lists of nothing but cards, and cards that are announced. No article holds these.

    It may hold other cards: a manual's linked subheading and its paragraph have the same shape.
    """


def find_teasers(page: Outline, headline: int | None) -> Teasers:
    """`headline` is the number of a line. What holds that line is no teaser."""
    found = Teasers([], set())
    alike: defaultdict[tuple[Box, str], list[Box]] = defaultdict(list)
    for box in _opening_with_link(page):
        if box.parent and not (box.holds(headline) or box.traits & ABOUT):
            alike[box.parent, box.tag].append(box)
            if (box.role == TEASER or box.tag == "article") and not box.holds_main:
                found.apart.add(box)
    for (parent, _), cards in alike.items():
        if len(cards) > 1:
            found.cards.extend(cards)
            if sum(card.size for card in cards) > 0.7 * parent.size and not parent.holds(headline):
                found.apart.add(parent)
            elif cards[0].start and is_signpost(page.lines[cards[0].start - 1].text):
                found.apart.update(cards)
    return found


def loose_teasers(lines: Sequence[Line]) -> list[Sequence[Line]]:
    """The lines of each teaser that is no card: it has no box, or no line that is just a link.

    It is a short section whose heading is linked or that ends in "read more", or a list item that
    opens with a long link.
    """
    starts = [number for number, line in enumerate(lines) if line.box.tag in HEADINGS]
    sections = (lines[start:stop] for start, stop in pairwise([*starts, len(lines)]))
    items = [[line] for line in lines if 0 < line.linked <= 0.75 and _is_pointing_item(line)]
    return [*filter(_is_pointing_section, sections), *items]


def headlines_above(page: Outline, content: list[Line], headline: int | None) -> list[Line]:
    """The lines that may be other pages' headlines, and that some of the content stands under.

    The rest of the site tells whether that content is the text of those pages.
    """
    kept, start = set(content), 0 if headline is None else headline + 1
    lines = page.lines[start : content[-1].number] if content else []
    return [
        line
        for line in lines
        if (line.box.tag in HEADINGS or line.linked > 0.9) and _heads_teaser(line, headline)
        if not (line.leads_home or kept.isdisjoint(page.lines[line.number + 1 : line.number + 8]))
    ]


def _heads_teaser(line: Line, headline: int | None) -> bool:
    """Whether it is a linked heading, or opens a box that links to where its text goes on."""
    if line.box.tag in HEADINGS and line.linked > 0.75:
        return True
    box = line.box
    while box.parent and box.parent.start >= line.number - 1 and not box.parent.holds(headline):
        box = box.parent
    if box.end == line.number + 1:
        return False
    if line.box.tag not in HEADINGS:
        return _is_link(line) and line.text.count(" ") >= 2 and not is_dateline(line.text)
    links = box.element.select("a[href]:not([href^='#'], :has(img))")
    texts = (link.text.strip() for link in links[:2] + links[2:][-4:])
    return any(not text or ends_in_read_more(text) or is_dateline(text) for text in texts)


def _opening_with_link(page: Outline) -> Iterator[Box]:
    """The small boxes that have a bare link among their first three lines."""
    links = {line.number for line in page.lines if line.linked > 0.9 and _is_link(line)}
    for box in page.boxes:
        is_small = 2 <= box.end - box.start <= _MAX_LINES and box.size <= _MAX_SIZE
        if is_small and not links.isdisjoint(range(box.start, min(box.end, box.start + 3))):
            yield box


def _is_pointing_section(lines: Sequence[Line]) -> bool:
    if not 2 <= len(lines) <= _MAX_LOOSE_LINES or size_of(lines) > _MAX_SIZE:
        return False
    return _is_link(lines[0]) or bool(lines[-1].linked and ends_in_read_more(lines[-1].text))


def _is_pointing_item(line: Line) -> bool:
    if line.box.tag != "li" or line.size > _MAX_SIZE or not line.links:
        return False
    anchor = clean(line.links[0].text)
    is_outward = not (line.links[0].attr("href") or "").startswith("#")
    return (
        is_outward and len(anchor.split()) >= _MIN_HEADLINE_WORDS and line.text.startswith(anchor)
    )


def _is_link(line: Line) -> bool:
    return line.linked > 0.9 and line.size > 15 and bool(line.links) and "://" not in line.text
