"""Which lines of a page are its content."""

from collections.abc import Container, Iterator
from itertools import islice, takewhile

from turbohtml import Element

from keywd_scrapy.read.datelines import SENTENCE_ENDS
from keywd_scrapy.read.markup.layout import Layout
from keywd_scrapy.read.markup.outline import HEADINGS, OPEN, Box, Line, size_of
from keywd_scrapy.read.wording import opens_comments, stock_phrases

_PARAGRAPHS = ("p", "li", "td", "dd", "pre", "address")
# In bytes, as `Line.size` is.
_MAX_HEADING_SIZE = 120
_MAX_DISTANCE_TO_HEADLINE = 3000
_MAX_SPARE_LINES = 10


def article_lines(layout: Layout, *, by_wording: bool) -> list[Line]:
    """The article's lead and body, without its headline.

    With `by_wording`, each line is also read to see whether it is a credit, a date or an offer.
    """
    lines = [x for x in (*_lead(layout), *_body(layout)) if _is_text(x)]
    lines = _without_stock_phrases(lines) if by_wording else lines
    kept = {line.number for line in lines}
    lines = [x for x in lines if x.box.tag not in HEADINGS or not _heads_nothing(layout, x, kept)]
    # A few labels at the end are left over from widgets. Many are a list or a poem.
    labels = sum(1 for _ in takewhile(_is_label, reversed(lines)))
    return lines[:-labels] if 0 < labels <= min(5, len(lines) - 3) else lines


def without_citation(lines: list[Line], title: str, addresses: Container[str]) -> list[Line]:
    """A note on how to cite a page spells out one of its addresses, often below its title."""
    spelled = {line.number for line in lines if line.text in addresses}
    titles = {x.number for x in lines if x.number + 1 in spelled and x.text == title}
    return [x for x in lines if x.number not in spelled and x.number not in titles]


def front_lines(layout: Layout) -> list[Line]:
    """What a page of teasers says: all but its menus and the like."""
    shown = (x for x in layout.lines if x.number != layout.headline and x.box.region.is_shown)
    return _without_stock_phrases(
        [x for x in shown if x.cluttered < 0.6 and not _offers_languages(x)]
    )


def spare_lines(layout: Layout, content: list[Line]) -> list[Line]:
    """The second choice for a page with a line or two of content, which may yet prove template."""
    if len(content) > 2:
        return []
    others = (line for line in layout.lines[layout.headline :] if line not in content)
    prose = (
        line for line in others if line.box.region is OPEN and line.worth > 0 and _is_text(line)
    )
    spare = (line for line in prose if line.box.tag not in HEADINGS)
    return _without_stock_phrases(list(islice(spare, _MAX_SPARE_LINES)))


def _lead(layout: Layout) -> list[Line]:
    """The prose between the headline and the article's box."""
    box, headline = layout.article, layout.headline
    if headline is None or size_of(layout.lines[headline : box.start]) > _MAX_DISTANCE_TO_HEADLINE:
        return []
    regions = box.region, layout.lines[headline].box.region
    between = layout.lines[headline + 1 : box.start]
    return [line for line in between if line.worth > 60 and line.box.region in regions]


def _body(layout: Layout) -> Iterator[Line]:
    """The box's own lines, from the headline on and without a section of comments."""
    box, first = layout.article, _first_line(layout)
    comments: Box | None = None
    for line in layout.lines[box.start : box.end]:
        if line.number == layout.headline or line.box.region is not box.region:
            continue
        if comments and not _continues(comments, line):
            comments = None
        if not comments and line.box.tag in HEADINGS and opens_comments(line.text):
            comments = line.box
        if not comments and (line.number >= first or line.size >= 200):
            yield line


def _first_line(layout: Layout) -> int:
    """Short lines above a headline near the top are a kicker, a path or the site's motto."""
    box, headline = layout.article, layout.headline or 0
    above = size_of(layout.lines[box.start : headline])
    return headline if above < max(300, 0.3 * box.size) else 0


def _continues(heading: Box, line: Line) -> bool:
    """Whether a line still stands under a heading."""
    outranks = line.box.tag in HEADINGS and line.box.tag <= heading.tag
    return not outranks and heading.parent is not None and heading.parent.holds(line.number)


def _is_text(line: Line) -> bool:
    """Whether a line is more than a link, a caption or a choice of languages."""
    if _offers_languages(line):
        return False
    if line.is_link and line.size * (1 - line.linked) < 40:
        # An address that is spelled out was written by the author, and is no menu.
        return line.box.tag in HEADINGS or "://" in line.text
    return line.cluttered < 0.6 or line.size > 400


def _offers_languages(line: Line) -> bool:
    if not line.links or line.size > _MAX_HEADING_SIZE or line.in_table:
        return False
    return all(map(_is_language, line.links)) and not line.text.endswith(SENTENCE_ENDS)


def _is_language(link: Element) -> bool:
    """Whether a link leads to a translation: it says so, or shows the code that its folder has."""
    if link.attr("hreflang") and link.attr("rel") == "alternate":
        return True
    code = link.text.strip().lower()
    return len(code.partition("-")[0]) == 2 and f"/{code}/" in (link.attr("href") or "")


def _without_stock_phrases(lines: list[Line]) -> list[Line]:
    stock = stock_phrases([line.text for line in lines if not line.in_table])
    return [line for line in lines if line.in_table or line.text not in stock] if stock else lines


def _heads_nothing(layout: Layout, heading: Line, kept: set[int]) -> bool:
    """Whether a heading is left without its text, or heads a list of links."""
    below = heading.number + 1
    if heading.linked > 0.75:
        return below not in kept or layout.lines[below].linked > 0.5
    if below in kept or heading.size > _MAX_HEADING_SIZE:
        return False
    return below == len(layout.lines) or layout.lines[below].linked > 0.75


def _is_label(line: Line) -> bool:
    if line.box.tag in HEADINGS:
        return line.size <= _MAX_HEADING_SIZE
    alone = line.box.size == line.size and line.box.tag not in _PARAGRAPHS and not line.in_table
    return alone and line.size < 40 and not line.text.endswith(SENTENCE_ENDS)
