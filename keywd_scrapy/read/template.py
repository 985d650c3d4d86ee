"""What the other pages of a site tell about one page's blocks."""

from collections import Counter
from collections.abc import Iterable, Sequence, Set
from hashlib import blake2b
from typing import NamedTuple, Self

from keywd_scrapy.read.page import Block, Page, digest_of

_LARGE_SITE = 50
"""From so many pages on, a fifth of a site is too many pages to be copies of one article."""


class Footprint(NamedTuple):
    """What finding a template needs of a page: the digest of its own text, and its blocks' keys."""

    own_text: str
    keys: set[int]

    @classmethod
    def of(cls, page: Page) -> Self:
        """The footprint of a page that has been read."""
        return cls(digest_of(main_text(page.blocks)), {block_key(b.text) for b in page.blocks})


class SiteTemplate(NamedTuple):
    """The blocks that a site repeats. The default knows of no other page."""

    keys: frozenset[int] = frozenset()
    pages: int = 1

    @classmethod
    def of(cls, pages: Iterable[Footprint], least_share: float = 0) -> Self:
        """Compare the pages of one site. Pages with the same text count as one.

        With `least_share`, only the blocks that stand on more than that share of them are kept.
        """
        blocks_by_text: dict[str, set[int]] = {}
        for own_text, keys in pages:
            blocks_by_text.setdefault(own_text, set()).update(keys)
        counts = Counter(key for keys in blocks_by_text.values() for key in keys)
        size = len(blocks_by_text)
        kept = (key for key, n in counts.items() if is_template(n, size) and n > least_share * size)
        return cls(frozenset(kept), size)

    def __or__(self, other: "SiteTemplate") -> "SiteTemplate":
        return SiteTemplate(self.keys | other.keys, max(self.pages, other.pages))

    def main_text(self, page: Page) -> str:
        """A page's content, a block a line."""
        return main_text(page.blocks, self.keys, self.pages)

    def effect_on(self, page: Footprint) -> str:
        """A digest that stays the same for as long as `main_text` does for this page."""
        shared = sorted(page.keys & self.keys)
        return digest_of(repr((shared, bool(self.keys), self.pages < _LARGE_SITE)))


def block_key(text: str) -> int:
    """A block's identity across pages: a signed 64-bit number, the same in every process."""
    return int.from_bytes(blake2b(text.encode(), digest_size=8).digest(), signed=True)


def is_template(pages_with_block: int, site_pages: int) -> bool:
    """Whether a block stands on so many of a site's distinct pages that it is template."""
    return pages_with_block >= max(5, site_pages // 5)


def main_text(
    blocks: Sequence[Block], template: Set[int] = frozenset(), site_pages: int = 1
) -> str:
    """A page's content, a block a line. The defaults give what the page alone shows.

    `template` need only hold the keys that occur on this page. A page never loses all its text.
    """
    main = [block.text for block in blocks if block.main]
    if not template:
        return "\n".join(main)
    own = [text for text in main if block_key(text) not in template]
    if not own:
        own = [b.text for b in blocks if not b.main and block_key(b.text) not in template]
    elif site_pages < _LARGE_SITE and _is_near_copy(main, own):
        own = main
    return "\n".join(own or main)


def _is_near_copy(main: list[str], own: list[str]) -> bool:
    """A banner or two around an article are template. Most of the article itself is not."""
    return len(main) - len(own) > 2 and 2 * sum(map(len, own)) < sum(map(len, main))
