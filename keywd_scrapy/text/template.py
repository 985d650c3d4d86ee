"""What the other pages of a site tell about one page's blocks."""

from collections.abc import Sequence, Set
from hashlib import blake2b

from keywd_scrapy.text.page import Block


def block_key(text: str) -> int:
    """A block's identity across pages: a signed 64-bit number, the same in every process."""
    return int.from_bytes(blake2b(text.encode(), digest_size=8).digest(), signed=True)


def is_template(pages_with_block: int, site_pages: int) -> bool:
    """Whether a block stands on so many of a site's distinct pages that it is template."""
    return pages_with_block >= max(5, site_pages // 5)


def main_text(
    blocks: Sequence[Block], template: Set[int] = frozenset(), site_pages: int = 1
) -> str:
    """A page's content, a block a line. The defaults give what the page alone shows."""
    return "\n".join(b.text for b in blocks if b.main and block_key(b.text) not in template)
