"""A page as its markup describes it."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple


class Link(NamedTuple):
    """An outgoing link: its normalised URL, its text, and whether a crawler may follow it."""

    url: str
    anchor: str = ""
    follow: bool = True


class Block(NamedTuple):
    """A paragraph, heading or list item.

    `main` says that the page alone shows it to be content. Other blocks are a second choice:
    they are the content if the rest of the site shows all the main ones to be template.
    """

    text: str
    main: bool = True


class Kind(StrEnum):
    """What a page is for."""

    ARTICLE = "article"
    FRONT = "front"
    PAYWALL = "paywall"


@dataclass(frozen=True, slots=True)
class Page:
    """Everything that keywd takes from one page. Its strings are NFC, without soft hyphens."""

    title: str
    blocks: tuple[Block, ...]
    links: tuple[Link, ...] = ()
    kind: Kind = Kind.ARTICLE
    canonical: str | None = None
    noindex: bool = False
    lang: str | None = None
    """A language stated by whoever supplied the text. None means that it is to be detected."""


class UnreadablePage(Exception):
    """A page is past a limit or is not what it claims to be. The message is the reason."""
