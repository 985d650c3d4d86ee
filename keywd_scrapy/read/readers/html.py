"""The reader for HTML. A page is parsed once, and everything is taken from that tree."""

from typing import NamedTuple
from urllib.parse import unquote

from keywd_scrapy.read.markup import content
from keywd_scrapy.read.markup.blocks import to_blocks
from keywd_scrapy.read.markup.facts import read_facts
from keywd_scrapy.read.markup.kind import is_shell, kind_of
from keywd_scrapy.read.markup.layout import Layout
from keywd_scrapy.read.markup.links import Links, robots_directives
from keywd_scrapy.read.markup.outline import Outline
from keywd_scrapy.read.markup.statements import Statements
from keywd_scrapy.read.markup.teasers import headlines_above
from keywd_scrapy.read.markup.title import find_title
from keywd_scrapy.read.markup.tree import Tree, parse_tree
from keywd_scrapy.read.markup.walk import outline
from keywd_scrapy.read.metadata import read_metadata
from keywd_scrapy.read.metadata.vicinity import Vicinity
from keywd_scrapy.read.page import Heading, Kind, Page
from keywd_scrapy.read.readers.robots_tag import header_directives
from keywd_scrapy.read.selectors import Selectors
from keywd_scrapy.read.values import MAX_TITLE_LENGTH

MAX_HEADINGS = 200


class _Parsed(NamedTuple):
    tree: Tree
    stated: Statements
    links: Links


def read_links(page: Page, encoding: str, html: str, *, text_only: bool = False) -> None:
    """Parse the page, and set its links and what it asks of robots. Raises `UnreadablePage`."""
    tree = parse_tree(html, is_xml="xml" in page.content_type.lower())
    stated = Statements(tree, page.url)
    links = Links(tree, stated, page.url, encoding, page.link_header)
    page.tree = _Parsed(tree, stated, links)
    directives = robots_directives(stated) | header_directives(page.robots_tag)
    page.links = [] if text_only else links.records(follow="nofollow" not in directives)
    page.canonical, page.redirect = links.canonical(), links.redirect()
    page.noindex = "noindex" in directives


def read_content(page: Page, selectors: Selectors, *, fast: bool, text_only: bool) -> None:
    """Set the title, kind, blocks, headings and metadata of a page that `read_links` has parsed."""
    tree, stated, links = page.tree
    page.media_type = "text/html"
    page.facts = None if fast or text_only else read_facts(tree, stated, links)
    shown = outline(tree)
    page.headings = _headings(shown)
    vicinity = _read_text(page, shown, by_wording=not fast)
    if not text_only:
        read_metadata(page, stated, None if fast else vicinity, tree.root)
    if any(selectors):
        _overrule(page, selectors, by_wording=not fast)


def _headings(page: Outline) -> tuple[Heading, ...]:
    lines = [x for h in page.headings for x in page.lines[h.start : h.end] if x.box is h]
    return tuple(
        [Heading(int(x.box.tag[1]), x.text[:MAX_TITLE_LENGTH]) for x in lines[:MAX_HEADINGS]]
    )


def _read_text(page: Page, shown: Outline, *, by_wording: bool) -> Vicinity | None:
    """Set the title, kind and blocks. Returns the surroundings of the article, if there is one."""
    tree, stated, links = page.tree
    page.title, headline, page.title_cuts = find_title(tree, shown, stated, page.url)
    page.kind, page.blocks = Kind.ARTICLE, ()
    if not shown.lines:
        return None
    layout = Layout(shown, headline)
    lines = content.article_lines(layout, by_wording=by_wording)
    addresses = {page.url, unquote(page.url), page.canonical or ""}
    lines = content.without_citation(lines, page.title, addresses)
    kind, teased = kind_of(layout, lines, page.url, is_free=stated.is_free)
    lines = content.front_lines(layout) if kind is Kind.FRONT else lines
    spare = content.spare_lines(layout, lines)
    lines = lines or ([] if headline is None else [shown.lines[headline]])
    if is_shell(tree, lines + spare):
        return None
    suspects = [] if kind is Kind.FRONT else headlines_above(shown, lines, headline)
    page.kind, page.blocks = kind, to_blocks(links, lines, spare, teased, suspects)
    return Vicinity(layout, lines) if lines and kind is not Kind.FRONT else None


def _overrule(page: Page, selectors: Selectors, *, by_wording: bool) -> None:
    """Read the text again as the user has chosen it. Title and metadata stay the whole page's."""
    tree, _, links = page.tree
    title, cuts = page.title, page.title_cuts
    if selectors.drop:
        tree.root.remove(selectors.drop)
    if selectors.main and tree.root.select_one(selectors.main):
        lines = outline(Tree(tree.root.prune(selectors.main)), whole=True).lines
        page.blocks = to_blocks(links, [x for x in lines if x.text != title] or lines)
        page.has_template = False
    elif selectors.drop:
        _read_text(page, outline(tree), by_wording=by_wording)
        page.title, page.title_cuts = title, cuts
