"""Which lines of a page are its content."""

from collections.abc import Iterator
from itertools import islice, takewhile

from keywd_scrapy.read.markup.layout import PageLayout, worth
from keywd_scrapy.read.markup.outline import HEADINGS, Box, Line, size_of
from keywd_scrapy.read.markup.wording import is_stock_phrase, opens_comments

_PARAGRAPHS = ("p", "li", "td", "dd", "pre")
# In bytes, as `Line.size` is.
_MAX_HEADING_SIZE = 120
_MAX_DISTANCE_TO_HEADLINE = 3000
_MAX_SPARE_LINES = 10


def article_lines(layout: PageLayout, *, by_wording: bool) -> list[Line]:
    """The article's lead and body, without its headline.

    With `by_wording`, each line is also read to see whether it is a credit, a date or an offer.
    """
    box = layout.article()
    numbers = [*_lead(layout, box), *_body(layout, box)]
    is_content = _is_prose if by_wording else _is_text
    kept = {number for number in numbers if is_content(layout.lines[number])}
    lines = [layout.lines[n] for n in sorted(kept) if not _heads_nothing(layout, n, kept)]
    # A few labels at the end are left over from widgets. Many are a list or a poem.
    labels = sum(1 for _ in takewhile(_is_label, reversed(lines)))
    return lines[:-labels] if 0 < labels <= min(5, len(lines) - 3) else lines


def front_lines(layout: PageLayout) -> list[Line]:
    """What a page of teasers says: all but its menus and the like."""
    return [
        line
        for number, line in enumerate(layout.lines)
        if number != layout.headline and layout.in_the_open(line.box)
        if line.cluttered < 0.6 and not is_stock_phrase(line.text)
    ]


def spare_lines(layout: PageLayout, content: list[Line]) -> list[Line]:
    """The second choice for a page with a line or two of content, which may yet prove template."""
    if len(content) > 2:
        return []
    others = (line for line in layout.lines[layout.headline :] if line not in content)
    prose = (line for line in others if not layout.region[line.box] and worth(line) > 0)
    spare = (line for line in prose if line.box.tag not in HEADINGS and _is_prose(line))
    return list(islice(spare, _MAX_SPARE_LINES))


def _lead(layout: PageLayout, box: Box) -> list[int]:
    """The prose between the headline and the article's box."""
    lines, headline = layout.lines, layout.headline
    if headline is None or size_of(lines[headline : box.start]) > _MAX_DISTANCE_TO_HEADLINE:
        return []
    regions = layout.region[box], layout.region[lines[headline].box]
    between = range(headline + 1, box.start)
    return [n for n in between if worth(lines[n]) > 60 and layout.region[lines[n].box] in regions]


def _body(layout: PageLayout, box: Box) -> Iterator[int]:
    """The box's own lines, from the headline on and without a section of comments."""
    first = _first_line(layout, box)
    comments: Box | None = None
    for number in range(box.start, box.end):
        line = layout.lines[number]
        if number == layout.headline or layout.region[line.box] is not layout.region[box]:
            continue
        if comments and not _continues(comments, number, line):
            comments = None
        if not comments and line.box.tag in HEADINGS and opens_comments(line.text):
            comments = line.box
        if not comments and (number >= first or line.size >= 200):
            yield number


def _first_line(layout: PageLayout, box: Box) -> int:
    """Short lines above a headline near the top are a kicker, a path or the site's motto."""
    headline = layout.headline or 0
    above = size_of(layout.lines[box.start : headline])
    return headline if above < max(300, 0.3 * box.size) else 0


def _continues(heading: Box, number: int, line: Line) -> bool:
    """Whether a line still stands under a heading."""
    outranks = line.box.tag in HEADINGS and line.box.tag <= heading.tag
    return not outranks and heading.parent is not None and heading.parent.holds(number)


def _is_text(line: Line) -> bool:
    """Whether a line is more than a link or a caption."""
    if line.linked > 0.75 and line.size * (1 - line.linked) < 40:
        # An address that is spelled out was written by the author, and is no menu.
        return line.box.tag in HEADINGS or "://" in line.text
    return line.cluttered < 0.6 or line.size > 400


def _is_prose(line: Line) -> bool:
    return _is_text(line) and (line.in_table or not is_stock_phrase(line.text))


def _heads_nothing(layout: PageLayout, number: int, kept: set[int]) -> bool:
    """Whether a line is a heading that is left without its text, or heads a list of links."""
    line = layout.lines[number]
    if line.box.tag not in HEADINGS:
        return False
    if line.linked > 0.75:
        return number + 1 not in kept or layout.lines[number + 1].linked > 0.5
    if number + 1 in kept or line.size > _MAX_HEADING_SIZE:
        return False
    return number + 1 == len(layout.lines) or layout.lines[number + 1].linked > 0.75


def _is_label(line: Line) -> bool:
    if line.box.tag in HEADINGS:
        return line.size <= _MAX_HEADING_SIZE
    alone = line.box.size == line.size and line.box.tag not in _PARAGRAPHS and not line.in_table
    return alone and line.size < 40 and line.text[-1] not in ".!?。"
