"""Lines of an outline to the blocks that a page keeps."""

from collections.abc import Collection, Iterable
from itertools import groupby

from keywd_scrapy.read.markup.links import Links
from keywd_scrapy.read.markup.outline import HEADINGS, Box, Line
from keywd_scrapy.read.page import CELL_SEPARATOR, Block

_MAX_PLAIN_ROW_SIZE = 400


def to_blocks(
    lines: Iterable[Line], spare: Collection[Line], teased: Collection[Line], links: Links | None
) -> tuple[Block, ...]:
    """A block for each line, in the page's order, and one for all the cells of a row."""
    blocks = []
    for whole, group in groupby(sorted({*lines, *spare}, key=lambda x: x.number), key=_row_or_line):
        first, *rest = cells = list(group)
        text = CELL_SEPARATOR.join([cell.text for cell in cells]) if rest else first.text
        targets = _targets(cells, links) if links and (rest or first.links) else ()
        is_heading = first.box.tag in HEADINGS
        is_teaser = first in teased or (is_heading and first.linked > 0.75 and bool(targets))
        blocks.append(
            Block(text, first not in spare, targets, is_heading, whole is not first, is_teaser)
        )
    return tuple(blocks)


def _row_or_line(line: Line) -> Box | Line:
    """A row that lays out a page has long cells, or cells of many lines."""
    box: Box | None = line.box
    if line.in_table:
        while box and box.tag != "tr" and box.element.attr("role") != "row":
            box = box.parent
        return box or line
    if line.box.tag in ("td", "th") and (row := line.box.parent):
        cells = row.size <= _MAX_PLAIN_ROW_SIZE and len(row.element.select(":scope > :not(:empty)"))
        return row if 1 < row.end - row.start == cells else line
    return line


def _targets(lines: list[Line], links: Links) -> tuple[str, ...]:
    targets = (links.target(link) for line in lines for link in line.links)
    return tuple(dict.fromkeys(filter(None, targets)))
