"""Lines of an outline to the blocks that a page keeps."""

from collections.abc import Collection, Iterable
from itertools import groupby
from operator import itemgetter

from keywd_scrapy.read.markup.links import Links
from keywd_scrapy.read.markup.outline import HEADINGS, Box, Line
from keywd_scrapy.read.page import CELL_SEPARATOR, Block

_MAX_PLAIN_ROW_SIZE = 400


def to_blocks(
    links: Links,
    lines: list[Line],
    spare: Iterable[Line] = (),
    teasers: Collection[Line] = (),
    suspects: Iterable[Line] = (),
) -> tuple[Block, ...]:
    """The lines and the `spare` ones in the page's order, with one block for the cells of a row.

    `teasers` are other pages' headlines. `suspects` may be: each gives a further block, which is
    no content.
    """
    placed = [(x.number, Block(x.text, False, is_teaser=True)) for x in suspects]
    placed += [(x.number, Block(x.text, False)) for x in spare]
    for whole, (first, *rest) in groupby(lines, key=_row_or_line):
        text = CELL_SEPARATOR.join([x.text for x in (first, *rest)]) if rest else first.text
        targets = _targets([first, *rest], links) if rest or first.links else ()
        is_heading = first.box.tag in HEADINGS
        is_teaser = first in teasers or (is_heading and first.linked > 0.75 and bool(targets))
        block = Block(text, True, targets, is_heading, whole is not first, is_teaser)
        placed.append((first.number, block))
    return tuple([block for _, block in sorted(placed, key=itemgetter(0))])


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
