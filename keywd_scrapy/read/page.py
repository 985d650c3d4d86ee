"""The one record of a page, from the response to the store."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from hashlib import blake2b
from typing import Any, NamedTuple, NotRequired, Self, TypedDict

from keywd_scrapy.read.facts import Facts

CELL_SEPARATOR = " | "

MAX_HEADING_LENGTH = 150


class LinkRecord(TypedDict):
    """A link as an item, a feed and an export have it."""

    url: str
    anchor: str
    nofollow: NotRequired[bool]


class Link(NamedTuple):
    """An outgoing link: its normalised URL, its text, and whether a crawler may follow it."""

    url: str
    anchor: str = ""
    follow: bool = True


class Block(NamedTuple):
    """A paragraph, heading, list item or row of a table.

    `main` says that the page alone shows it to be content. Other blocks are a second choice:
    they are the content if the rest of the site shows all the main ones to be template.
    """

    text: str
    main: bool = True
    links: tuple[str, ...] = ()
    """The targets of its links to other pages, in order, spelled as in `Page.links`."""
    is_heading: bool = False
    is_row: bool = False
    """Whether it is a row of a table of data. `CELL_SEPARATOR` stands between its cells."""
    is_teaser: bool = False
    """Whether it is the headline of another page, which it or its teaser links to."""

    @classmethod
    def from_json(cls, values: list[Any]) -> Self:
        """The reverse of `list(block)`. Values at the end may be missing."""
        text, main, *rest = values
        return cls(text, main, tuple(rest[0]), *rest[1:]) if rest else cls(text, main)


class Heading(NamedTuple):
    """An `h1` to `h6` of a page."""

    level: int
    text: str


class TitleCut(NamedTuple):
    """An end of a page's title that may be its site's name, and the title without it."""

    end: str
    rest: str


class Entry(NamedTuple):
    """What a feed or a sitemap says of a page. The fields are those of `Page`."""

    url: str
    title: str = ""
    published: str | None = None
    modified: str | None = None
    authors: tuple[str, ...] = ()
    section: str | None = None
    description: str | None = None
    tags: tuple[str, ...] = ()


class ListingKind(StrEnum):
    """A file that lists pages. The value is the media type that it is stored with."""

    FEED = "application/x-feed"
    SITEMAP = "application/x-sitemap"
    SITEMAP_INDEX = "application/x-sitemap-index"
    """Its entries are sitemaps."""


class Kind(StrEnum):
    """What a page is for."""

    ARTICLE = "article"
    FRONT = "front"
    PAYWALL = "paywall"


class UnreadablePage(Exception):
    """A page is past a limit or is not what it claims to be. The message is the reason."""


class _Internal:
    """The attributes of a page that are no fields, so that no feed or `ItemAdapter` shows them."""

    # As received.
    body: bytes = b""
    content_type: str = ""
    robots_tag: str = ""
    """The `X-Robots-Tag` headers, one a line."""
    link_header: str = ""
    """The `Link` headers, one a line."""

    # As read.
    tree: Any = None
    """The parsed body, between `readers.read_links` and `readers.read`."""
    redirect: str | None = None
    """Where an immediate meta refresh leads. It is among the links too."""
    blocks: tuple[Block, ...] = ()
    headings: tuple[Heading, ...] = ()
    title_cuts: tuple[TitleCut, ...] = ()
    facts: Facts | None = None
    """What an HTML page's tags state. None for other media types, and if it was read fast."""
    canonical: str | None = None
    noindex: bool = False
    has_template: bool = True
    """Whether a site's template may be among the blocks."""
    is_title_guessed: bool = False
    """Whether the title is merely a text's first line, or its file's name."""
    stated_lang: str | None = None
    """A language stated by whoever supplied the text. None means that it is to be detected."""
    stated_names: tuple[tuple[str, str, int], ...] = ()
    """The name, type and count of each name that whoever supplied the text has found in it."""
    edited: frozenset[str] = frozenset()
    """The fields that a user's pipeline has set. keywd never derives them again."""


@dataclass
class Page(_Internal):
    """A page as far as it has been read. It is also the Scrapy item.

    The fields are JSON values, and their strings are NFC without soft hyphens. `text` is the main
    text that the page alone shows, until settling takes the site's template out of it.
    """

    url: str
    depth: int = 0
    title: str = ""
    lang: str = ""
    text: str = field(default="", repr=False)
    links: list[LinkRecord] = field(default_factory=list, repr=False)
    kind: Kind = Kind.ARTICLE
    published: str | None = None
    modified: str | None = None
    fetched: str | None = None
    authors: list[str] = field(default_factory=list)
    section: str | None = None
    tags: list[str] = field(default_factory=list)
    description: str | None = None
    media_type: str | None = None
    meta: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def received(
        cls, url: str, body: bytes, content_type: str = "", robots_tag: str = "", link: str = ""
    ) -> Self:
        """A page that is yet to be read."""
        page = cls(url)
        page.body, page.content_type = body, content_type
        page.robots_tag, page.link_header = robots_tag, link
        return page

    @property
    def text_digest(self) -> str:
        """The key of all that tokenizing depends on: title, stated language and text."""
        return digest_of(
            self.title, self.stated_lang or "", self.text, *self.is_title_guessed * "?"
        )

    @property
    def heading(self) -> str:
        """The title that counts for the keywords. A file's name is none."""
        return heading_of(self.text, "" if self.is_title_guessed else self.title)

    @property
    def is_indexable(self) -> bool:
        """Whether the page has a text, and does not say `noindex`."""
        return bool(self.blocks) and not self.noindex

    def edit(self, name: str, value: Any) -> None:
        """Set a field for good: it is stored as given, and no later reading derives it again."""
        setattr(self, name, value)
        self.edited |= {name}
        if name == "text":
            self.blocks, self.has_template = tuple(map(Block, value.splitlines())), False
        elif name == "lang":
            self.stated_lang = value or None

    def fill_in(self, entry: Entry) -> None:
        """Take from a feed or sitemap what the page doesn't say itself, or says less exactly."""
        # Feeds have one list for an article's section and its tags.
        tags = tuple(tag for tag in entry.tags if tag != self.section)
        is_tag = entry.section in self.tags and not self.section
        entry = entry._replace(tags=tags, section=None if is_tag else entry.section)
        for name in set(Entry._fields[1:]) - self.edited:
            own, listed = getattr(self, name), getattr(entry, name)
            is_date = name in ("published", "modified")
            if listed and (not own or (is_date and listed.startswith(own))):
                setattr(self, name, listed if isinstance(listed, str) else list(listed))

    def with_edits_of(self, other: Self) -> Self:
        """This page, once it has taken over the edited fields of an earlier reading."""
        for name in other.edited:
            self.edit(name, other.stated_lang or "" if name == "lang" else getattr(other, name))
        return self


def heading_of(text: str, title: str = "") -> str:
    """The title if there is one, or else the first of several lines if it reads like one."""
    first, _, rest = text[: MAX_HEADING_LENGTH + 2].partition("\n")
    return title or (first if rest and not first.endswith((".", ",", "。")) else "")


def link_records(links: Iterable[tuple[str, str, bool]]) -> list[LinkRecord]:
    """Links in the form of `Page.links`."""
    return [
        {"url": url, "anchor": anchor}
        if follow
        else {"url": url, "anchor": anchor, "nofollow": True}
        for url, anchor, follow in links
    ]


def links_of(records: Iterable[Mapping[str, Any]]) -> tuple[Link, ...]:
    """The reverse of `link_records`."""
    return tuple(Link(r["url"], r.get("anchor") or "", not r.get("nofollow")) for r in records)


def text_key(text: str) -> int:
    """A text's identity across pages: a signed 64-bit number, the same in every process."""
    return int.from_bytes(blake2b(text.encode(), digest_size=8).digest(), signed=True)


def digest_of(*parts: str | bytes) -> str:
    """A short name for a value, the same on every machine."""
    data = b"\0".join(p.encode(errors="replace") if isinstance(p, str) else p for p in parts)
    return blake2b(data, digest_size=16).hexdigest()
