"""The rows of the page library, and how a page is packed into one."""

import zlib
from dataclasses import dataclass
from enum import StrEnum
from hashlib import blake2b
from typing import Any, NamedTuple, Self

import orjson

from keywd_scrapy.errors import KeywdError
from keywd_scrapy.text.page import Block, Kind, Link, Page


class Outcome(StrEnum):
    """What came of a URL."""

    PAGE = "page"
    REDIRECT = "redirect"
    SKIPPED = "skipped"
    """Left out on purpose: forbidden, not HTML, past a limit."""
    FAILED = "failed"
    """A failure that may pass. The next run tries again."""
    GONE = "gone"
    """The server says that there is no such page."""
    UNLINKED = "unlinked"
    """An earlier crawl found it, but no link leads there any more."""


class Visit(NamedTuple):
    """The latest outcome at a URL.

    `content` is the digest of a `Content`. A visit that has one is a document, unless that page
    says `noindex` or has no text; so a page that merely failed this time keeps its last content.
    """

    url: str
    outcome: Outcome
    reason: str = ""
    target: str | None = None
    content: str | None = None
    depth: int = 0
    crawl: int = 0
    fetched: float = 0.0
    etag: str | None = None
    last_modified: str | None = None


class Content(NamedTuple):
    """A page packed for storage."""

    digest: str
    url: str
    has_template: bool
    extraction: int
    robots_tag: str
    links: bytes
    page: bytes
    html: bytes | None


@dataclass(frozen=True, slots=True)
class Text:
    """What is tokenized. `lang` is None unless the input stated it."""

    title: str
    lang: str | None
    text: str

    @property
    def digest(self) -> str:
        """The key of this text in the library and in the index."""
        return digest_of(self.title, self.lang or "", self.text)

    @classmethod
    def of(cls, page: Page, text: str) -> Self:
        """A page's main text with its title."""
        return cls(page.title, page.lang, text)


def digest_of(*parts: str | bytes) -> str:
    """A short name for a value, the same on every machine."""
    data = b"\0".join(p.encode(errors="replace") if isinstance(p, str) else p for p in parts)
    return blake2b(data, digest_size=16).hexdigest()


def pack_page(page: Page) -> bytes:
    """All of a page but its links, which are read far less often."""
    names = ("title", "blocks", "kind", "canonical", "noindex", "lang")
    return _pack({name: getattr(page, name) for name in names})


def unpack_page(packed: bytes) -> Page:
    """The reverse of `pack_page`."""
    fields = orjson.loads(inflate(packed))
    blocks = tuple(map(Block._make, fields.pop("blocks")))
    return Page(blocks=blocks, kind=Kind(fields.pop("kind")), **fields)


def pack_links(links: tuple[Link, ...]) -> bytes:
    """A page's links, in order."""
    return _pack(links)


def unpack_links(packed: bytes) -> tuple[Link, ...]:
    """The reverse of `pack_links`."""
    return tuple(map(Link._make, orjson.loads(inflate(packed))))


def inflate(packed: bytes) -> str:
    """The text in a compressed column."""
    try:
        return zlib.decompress(packed).decode()
    except zlib.error as error:
        raise KeywdError(f"the page library is damaged: {error}") from None


def _pack(value: Any) -> bytes:
    return zlib.compress(orjson.dumps(value, default=list), 1)
