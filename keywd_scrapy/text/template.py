"""What the other pages of a site tell about one page's blocks."""

from collections.abc import Sequence, Set
from hashlib import blake2b

from keywd_scrapy.text.page import Block

_LARGE_SITE = 50
"""From so many pages on, a fifth of a site is too many pages to be copies of one article."""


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
