"""The reader for Markdown files."""

import re
import tomllib
from collections.abc import Iterator
from itertools import pairwise

import yaml
from markdown_it import MarkdownIt
from markdown_it.token import Token

from keywd_scrapy.lang.clean import clean
from keywd_scrapy.read.authors import author_names
from keywd_scrapy.read.dates import parse_date
from keywd_scrapy.read.page import Heading, Page, UnreadablePage
from keywd_scrapy.read.readers.plain import read_plain, shown_text
from keywd_scrapy.read.values import MAX_DESCRIPTION_LENGTH, MAX_TITLE_LENGTH, tag_names

_PARSER = MarkdownIt("commonmark", {"maxNesting": 100}).enable(["table", "strikethrough"])
_FRONT_MATTER = re.compile(
    r"\s*(---|\+\+\+)[ \t]*\n(.*?\n)??(?:\1|\.\.\.)[ \t]*(?:\n|$)", re.DOTALL
)
_FIELD = re.compile(r"^(\w+) *:(.*(?:\n(?:[ \t#\]-].*|(?=\n)))*)", re.MULTILINE)
_PROSE_AFTER_RULE = re.compile(r"\s*---[ \t]*\n\s*\n(?!\s*[\w-]+:|\s*---)")
_TOML_TABLES = ("extra", "params", "taxonomies")
# Outside of code: a footnote's label, a site generator's template tag, and pandoc's attributes.
_UNSHOWN = re.compile(r"(`[^`]*`)|\[\^[\w-]+\]:?|\{\{[^{}]*\}\}|\{[%#.:][^{}]*\}")


def read_markdown(page: Page, text: str, name: str) -> Page:
    """Set a page's text, and the fields that its front matter has. Raises `UnreadablePage`.

    `name` is a last title.
    """
    front = None if _PROSE_AFTER_RULE.match(text) else _FRONT_MATTER.match(text)
    tokens = _PARSER.parse(_UNSHOWN.sub(r"\1", text[front.end() :] if front else text))
    read_plain(page, "\n".join(map(_text, tokens)), name)
    headings = (pair for pair in pairwise(tokens) if pair[0].type == "heading_open")
    page.headings = tuple(Heading(int(h.tag[1]), clean(_text(inner))) for h, inner in headings)
    page.media_type = "text/markdown"
    if front:
        _describe(page, {key.lower(): _strings(v) for key, v in _fields(front[1], front[2] or "")})
    return page


def _describe(page: Page, fields: dict[str, list[str]]) -> None:
    def first(*names: str) -> list[str]:
        return next(filter(None, map(fields.get, names)), [""])

    if title := first("title")[0][:MAX_TITLE_LENGTH]:
        page.title, page.is_title_guessed = title, False
    page.published = parse_date(first("date", "published", "pubdate")[0])
    page.modified = parse_date(first("lastmod", "modified", "updated", "last_modified_at")[0])
    page.authors = author_names(first("author", "authors"))
    page.tags = tag_names(first("tags", "keywords"))
    page.description = first("description")[0][:MAX_DESCRIPTION_LENGTH] or None


def _fields(fence: str, matter: str) -> Iterator[tuple[str, object]]:
    """TOML, or else YAML a field at a time: a title with a colon is none, and is taken as it is."""
    if fence == "+++":
        try:
            top = tomllib.loads(f"\n{matter}")  # so that an error has the file's line number
        except tomllib.TOMLDecodeError as error:
            raise UnreadablePage(f"the front matter is not TOML: {error}") from None
        for table in (*map(top.get, _TOML_TABLES), top):
            yield from table.items() if isinstance(table, dict) else ()
        return
    for key, spelled in _FIELD.findall(matter):
        if spelled.strip() in ("null", "~"):
            continue
        try:
            yield key, yaml.load(f"key: {spelled}", yaml.BaseLoader)["key"]
        except yaml.YAMLError:
            yield key, spelled


def _strings(value: object) -> list[str]:
    items = value if isinstance(value, list) else [value]
    named = (item.get("name", "") if isinstance(item, dict) else item for item in items)
    return [
        text for item in named if not isinstance(item, list | dict) and (text := clean(str(item)))
    ]


def _text(token: Token) -> str:
    if token.type == "html_block":
        return shown_text(token.content)
    return "".join(_pieces(token.children)) if token.children else token.content


def _pieces(tokens: list[Token]) -> Iterator[str]:
    for token in tokens:
        if token.type in ("softbreak", "hardbreak"):
            yield " " if token.type == "softbreak" else "\n"
        elif token.type != "html_inline":
            yield token.content
        elif token.content.lower().startswith("<br"):
            yield "\n"
