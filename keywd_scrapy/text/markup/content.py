"""Which lines of a page are its content."""

from collections import defaultdict

from keywd_scrapy.text.markup.outline import Box, Outline
from keywd_scrapy.text.page import Block


def select_content(page: Outline, headline: int | None) -> tuple[Block, ...]:
    if not page.lines:
        return ()
    gain: defaultdict[Box | None, float] = defaultdict(float)
    for line in page.lines:
        gain[line.box] += len(line.text) * (1 - 2 * line.linked) - 10
    for box in page.boxes:
        gain[box.parent] += -10 if box.role else gain[box]
    trust: dict[Box | None, float] = {None: 1}
    for box in reversed(page.boxes):
        trust[box] = trust[box.parent] * (1, 0.5, 0.1)[box.role]
    best = max(reversed(page.boxes), key=lambda box: gain[box] * trust[box])
    lines = page.lines[best.start : best.end]
    return tuple(Block(x.text) for x in lines if trust[x.box] == trust[best] and x.linked < 0.7)
