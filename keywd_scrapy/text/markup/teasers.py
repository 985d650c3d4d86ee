"""Boxes that only point to another page, with a linked headline and perhaps a few words."""

from collections import defaultdict
from typing import NamedTuple

from keywd_scrapy.text.markup.outline import Box, Outline
from keywd_scrapy.text.markup.roles import TEASER
from keywd_scrapy.text.markup.wording import is_signpost

_MAX_LINES = 8
_MAX_SIZE = 700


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
    for box in page.boxes:
        is_small = 2 <= box.end - box.start <= _MAX_LINES and box.size <= _MAX_SIZE
        if is_small and box.parent and _opens_with_link(box, page) and not box.holds(headline):
            alike[box.parent, box.tag].append(box)
            if box.role is TEASER or box.tag == "article":
                found.apart.add(box)
    for (parent, _), cards in alike.items():
        if len(cards) > 1:
            found.cards.extend(cards)
            if sum(card.size for card in cards) > 0.7 * parent.size and not parent.holds(headline):
                found.apart.add(parent)
            elif cards[0].start and is_signpost(page.lines[cards[0].start - 1].text):
                found.apart.update(cards)
    return found


def _opens_with_link(box: Box, page: Outline) -> bool:
    opening = page.lines[box.start : min(box.end, box.start + 3)]
    return any(line.linked > 0.9 and line.size > 15 and "://" not in line.text for line in opening)
