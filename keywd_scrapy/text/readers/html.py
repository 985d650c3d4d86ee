"""The reader for HTML. A page is parsed once, and everything is taken from that tree."""

from turbohtml import Element

from keywd_scrapy.text.markup import links
from keywd_scrapy.text.markup.content import article_lines, front_lines, spare_lines
from keywd_scrapy.text.markup.kind import is_shell, kind_of
from keywd_scrapy.text.markup.layout import Layout
from keywd_scrapy.text.markup.outline import HEADINGS, Outline, outline
from keywd_scrapy.text.markup.targets import read_tags
from keywd_scrapy.text.markup.title import MAX_TITLE_LENGTH, find_title
from keywd_scrapy.text.markup.tree import parse_tree
from keywd_scrapy.text.page import Block, Heading, Kind, Page, link_records
from keywd_scrapy.text.readers.robots_tag import header_directives

MAX_HEADINGS = 200


def read_links(page: Page, encoding: str, html: str) -> None:
    """Parse the page, and set its links and what it asks of robots. Raises `UnreadablePage`."""
    root = page.tree = parse_tree(html)
    directives = links.robots_directives(root) | header_directives(page.robots_tag)
    page.links = link_records(links.read_links(root, page.url, follow="nofollow" not in directives))
    page.canonical = links.canonical_url(root, page.url)
    page.noindex = "noindex" in directives
    page.redirect = links.redirect_url(root, page.url)


def read_content(page: Page, fast: bool) -> None:
    """Set the title, kind, blocks and headings of a page that `read_links` has parsed."""
    page.tags = None if fast else read_tags(page.tree, page.url)
    shown = outline(page.tree, skim=fast)
    page.title, headline = find_title(page.tree, shown, page.url)
    page.kind, page.blocks = _content(page.tree, shown, headline, fast)
    page.headings = _headings(shown)
    page.media_type = "text/html"
    page.is_shell = is_shell(page.tree, page.blocks)


def _headings(page: Outline) -> tuple[Heading, ...]:
    lines = [line for line in page.lines if line.box.tag in HEADINGS][:MAX_HEADINGS]
    return tuple(Heading(int(line.box.tag[1]), line.text[:MAX_TITLE_LENGTH]) for line in lines)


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
