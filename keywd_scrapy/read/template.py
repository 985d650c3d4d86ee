"""What the other pages of a site tell about one page: its template, title, kind and tags."""

import re
from array import array
from collections.abc import Iterable, Iterator, Sequence, Set
from typing import NamedTuple, Self

import numpy as np

from keywd_scrapy.read import quotes
from keywd_scrapy.read.datelines import APPOINTMENT, without_dates
from keywd_scrapy.read.page import Block, Kind, Page, digest_of, text_key

_LARGE_SITE = 50
"""From so many pages on, a fifth of a site is too many pages to be copies of one article."""
_MAX_FORMULA_LENGTH = 200
_MIN_FORMULA_WORDS = 4
_MAX_DATED_WORDS = 12
_MIN_SITE_TAGS = 4
_NAME = re.compile(r"[A-ZÀ-Þ](?:[\w'-]*\.?(?: [A-ZÀ-Þ][\w'-]*)+|[A-Z\d][\w'-]*)")


class Footprint(NamedTuple):
    """What comparing pages needs of one: the digest of its own text, and the keys of its parts."""

    own_text: str
    keys: "array[int]"
    """Signed, of 64 bits, each once and ascending."""

    @classmethod
    def of(cls, page: Page) -> Self:
        """The footprint of a page that has been read."""
        keys = {text_key(block.text) for block in page.blocks}
        main = [block for block in page.blocks if block.main]
        keys.update(key for _, key in _formulas(main))
        keys.update(_tags_keys(page), quotes.opening_keys(page), quotes.quote_keys(page))
        keys.update(_title_key(part) for cut in page.title_cuts for part in cut)
        return cls(digest_of("\n".join([block.text for block in main])), _as_array(keys))


class SiteTemplate(NamedTuple):
    """The keys of what a site repeats, and of what its pages quote from each other.

    The default knows of no other page.
    """

    keys: frozenset[int] = frozenset()
    pages: int = 1

    @classmethod
    def of(cls, pages: Iterable[Footprint], least_share: float = 0) -> Self:
        """Compare the pages of one site. Pages with the same text count as one.

        With `least_share`, only the blocks that stand on more than that share of them are kept.
        """
        by_text: dict[str, array[int]] = {}
        for own_text, keys in pages:
            if (known := by_text.setdefault(own_text, keys)) != keys:
                by_text[own_text] = _as_array({*known, *keys})
        size = len(by_text)
        distinct, counts = np.unique(
            np.frombuffer(b"".join(by_text.values()), "q"), return_counts=True
        )
        is_kept = counts >= max(least_pages(size), int(least_share * size) + 1)
        is_kept[1:] |= np.diff(distinct) == 1  # A quote's key is that of what it quotes, plus one.
        return cls(frozenset(distinct[is_kept].tolist()), size)

    def __or__(self, other: "SiteTemplate") -> "SiteTemplate":
        return SiteTemplate(self.keys | other.keys, max(self.pages, other.pages))

    def main_text(self, page: Page) -> str:
        """A page's content, a block a line."""
        title = self.title(page)
        blocks = [b for b in page.blocks if b.text != title] if title != page.title else None
        return main_text(blocks or page.blocks, self.keys, self.pages)

    def title(self, page: Page) -> str:
        """A page's title without an end that many have, unless many have the rest too."""
        for end, rest in () if "title" in page.edited else page.title_cuts:
            if _title_key(end) in self.keys and _title_key(rest) not in self.keys:
                return rest
        return page.title

    def settle(self, page: Page) -> Page:
        """Give a page its title, text, kind and tags as the whole site shows them. Returns it."""
        page.title, page.text = self.title(page), self.main_text(page)
        if self.keys and "kind" not in page.edited:
            own = set(page.text.split("\n"))
            is_front = quotes.is_made_of_quotes(page.blocks, self.keys, own)
            page.kind = Kind.FRONT if is_front else page.kind
        if "tags" not in page.edited and not self.keys.isdisjoint(_tags_keys(page)):
            page.tags = []
        return page

    def effect_on(self, page: Footprint) -> str:
        """A digest that stays the same for as long as `settle` does the same to this page."""
        shared = sorted(self.keys.intersection(page.keys))
        return digest_of(repr((shared, bool(self.keys), self.pages < _LARGE_SITE)))


def least_pages(site_pages: int) -> int:
    """On how many of a site's distinct pages a block must stand to be template."""
    return max(5, site_pages // 5)


def is_template(pages_with_block: int, site_pages: int) -> bool:
    """Whether a block stands on so many of a site's distinct pages that it is template."""
    return pages_with_block >= least_pages(site_pages)


def main_text(
    blocks: Sequence[Block], template: Set[int] = frozenset(), site_pages: int = 1
) -> str:
    """A page's content, a block a line. The defaults give what the page alone shows.

    `template` need only hold the keys that occur on this page. A page never loses all its text.
    """
    main = [block.text for block in blocks if block.main]
    if not template:
        return "\n".join(main)
    formulas = {text for text, key in _formulas([b for b in blocks if b.main]) if key in template}
    own = [text for text in main if text_key(text) not in template]
    own = [text for text in own if text not in formulas] or own
    if not own:
        own = [
            b.text for b in blocks if not (b.main or b.is_teaser or text_key(b.text) in template)
        ]
    elif site_pages < _LARGE_SITE and _is_near_copy(main, own):
        own = main
    return "\n".join(own or main)


def _as_array(keys: Set[int]) -> "array[int]":
    return array("q", sorted(keys))


def _is_near_copy(main: list[str], own: list[str]) -> bool:
    """A banner or two around an article are template. Most of the article itself is not."""
    return len(main) - len(own) > 2 and 2 * sum(map(len, own)) < sum(map(len, main))


def _formulas(main: list[Block]) -> Iterator[tuple[str, int]]:
    """The short lines at a text's edges, with a key for each wording but for a name or a date."""
    for block in main[:1] + main[1:][-3:]:
        if len(block.text) <= _MAX_FORMULA_LENGTH and not (block.is_heading or block.is_row):
            yield from ((block.text, text_key(f"\n{each}")) for each in _wordings(block.text))


def _wordings(line: str) -> list[str]:
    rest = without_dates(line)
    if rest != line and APPOINTMENT.search(line):
        return []  # The date is what the line has to tell.
    wordings = [rest[: name.start()] + rest[name.end() :] for name in _NAME.finditer(rest)][:3]
    if rest != line:
        # Beside a date, a name need not look like one: "berichtete die tagesschau am".
        words = rest.split()
        wordings += [rest] + [" ".join(words[:_MIN_FORMULA_WORDS])] * (
            len(words) <= _MAX_DATED_WORDS
        )
    return [each for each in wordings if each.count(" ") + 1 >= _MIN_FORMULA_WORDS]


def _title_key(part: str) -> int:
    return text_key(f"\f{part}")


def _tags_keys(page: Page) -> list[int]:
    """One long list of tags on many pages is the site's."""
    return [text_key("\t".join(page.tags))] if len(page.tags) >= _MIN_SITE_TAGS else []
