"""The reader for HTML. A page is parsed once, and everything is taken from that tree."""

from turbohtml import Element

from keywd_scrapy.read.markup import links
from keywd_scrapy.read.markup.content import article_lines, front_lines, spare_lines
from keywd_scrapy.read.markup.kind import is_shell, kind_of
from keywd_scrapy.read.markup.layout import PageLayout
from keywd_scrapy.read.markup.outline import HEADINGS, Line, Outline
from keywd_scrapy.read.markup.statements import Statements
from keywd_scrapy.read.markup.targets import read_facts
from keywd_scrapy.read.markup.title import find_title
from keywd_scrapy.read.markup.tree import parse_tree
from keywd_scrapy.read.markup.walk import outline
from keywd_scrapy.read.metadata import read_metadata
from keywd_scrapy.read.metadata.vicinity import Vicinity
from keywd_scrapy.read.page import Block, Heading, Kind, Page
from keywd_scrapy.read.readers.robots_tag import header_directives
from keywd_scrapy.read.values import MAX_TITLE_LENGTH

MAX_HEADINGS = 200


def read_links(page: Page, encoding: str, html: str) -> None:
    """Parse the page, and set its links and what it asks of robots. Raises `UnreadablePage`."""
    root = page.tree = parse_tree(html, is_xml="xml" in page.content_type.lower())
    hints = links.find_hints(root)
    directives = links.robots_directives(hints) | header_directives(page.robots_tag)
    resolver = links.Resolver(hints, page.url, encoding)
    page.links = links.read_links(root, hints, resolver, follow="nofollow" not in directives)
    page.canonical = links.canonical_url(hints, resolver)
    page.redirect = links.redirect_url(hints, resolver)
    page.noindex = "noindex" in directives


def read_content(page: Page, fast: bool) -> None:
    """Set the title, kind, blocks, headings and metadata of a page that `read_links` has parsed."""
    root = page.tree
    page.facts = None if fast else read_facts(root, page.url)
    stated, shown = Statements(root), outline(root, skim=fast)
    page.title, headline = find_title(root, shown, stated, page.url)
    layout = PageLayout(shown, headline) if shown.lines else None
    page.kind, lines, spare = (
        _content(root, layout, stated, fast) if layout else (Kind.ARTICLE, [], [])
    )
    page.blocks = (*(Block(x.text) for x in lines), *(Block(x.text, main=False) for x in spare))
    page.headings = _headings(shown)
    page.media_type = "text/html"
    read_metadata(page, stated, Vicinity(root, None if page.kind is Kind.FRONT else layout, lines))


def _headings(page: Outline) -> tuple[Heading, ...]:
    lines = [line for line in page.lines if line.box.tag in HEADINGS][:MAX_HEADINGS]
    return tuple(Heading(int(line.box.tag[1]), line.text[:MAX_TITLE_LENGTH]) for line in lines)


def _content(
    root: Element, layout: PageLayout, stated: Statements, fast: bool
) -> tuple[Kind, list[Line], list[Line]]:
    """The page's kind, its main lines and its second choice."""
    lines = article_lines(layout, by_wording=not fast)
    kind = kind_of(root, layout, lines, is_free=stated.is_free)
    if kind is Kind.FRONT:
        lines = front_lines(layout)
    spare = spare_lines(layout, lines)
    if not lines and layout.headline is not None:
        lines = [layout.lines[layout.headline]]
    return (Kind.ARTICLE, [], []) if is_shell(root, lines + spare) else (kind, lines, spare)
