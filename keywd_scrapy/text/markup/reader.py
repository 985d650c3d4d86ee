"""The steps from HTML to a `Page`, in order."""

from turbohtml import Element

from keywd_scrapy.text.markup.content import article_lines, front_lines, spare_lines
from keywd_scrapy.text.markup.kind import kind_of
from keywd_scrapy.text.markup.layout import Layout
from keywd_scrapy.text.markup.links import canonical_url, read_links, robots_directives
from keywd_scrapy.text.markup.outline import Outline, outline
from keywd_scrapy.text.markup.title import find_title
from keywd_scrapy.text.markup.tree import parse_tree
from keywd_scrapy.text.page import Block, Kind, Page


def read_page(html: str, url: str, fast: bool) -> Page:
    """Parse once, and take everything from that tree."""
    root = parse_tree(html)
    directives = robots_directives(root)
    links = read_links(root, url, follow="nofollow" not in directives)
    page = outline(root, skim=fast)
    title, headline = find_title(root, page, url)
    kind, blocks = _content(root, page, headline, fast)
    return Page(title, blocks, links, kind, canonical_url(root, url), "noindex" in directives)


def _content(
    root: Element, page: Outline, headline: int | None, fast: bool
) -> tuple[Kind, tuple[Block, ...]]:
    if not page.lines:
        return Kind.ARTICLE, ()
    layout = Layout(page, headline)
    lines = article_lines(layout, by_wording=not fast)
    kind = kind_of(root, layout, lines)
    if kind is Kind.FRONT:
        lines = front_lines(layout)
    spare = spare_lines(layout, lines)
    if not lines and headline is not None:
        lines = [page.lines[headline]]
    return kind, (*(Block(x.text) for x in lines), *(Block(x.text, main=False) for x in spare))
