"""A site's template, found by comparing its pages."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple, Self

from keywd_scrapy.corpus.records import digest_of
from keywd_scrapy.text.page import Page
from keywd_scrapy.text.template import block_key, is_template, main_text


class SiteTemplate(NamedTuple):
    """The blocks that a site repeats. The default knows of no other page."""

    keys: frozenset[int] = frozenset()
    pages: int = 1

    @classmethod
    def of(cls, pages: Iterable[Page]) -> Self:
        """Compare the pages of one site. Pages with the same text count as one."""
        blocks_by_text: dict[str, set[int]] = {}
        for page in pages:
            version, keys = compared_form(page)
            blocks_by_text.setdefault(version, set()).update(keys)
        counts = Counter(key for keys in blocks_by_text.values() for key in keys)
        size = len(blocks_by_text)
        return cls(
            frozenset(key for key, count in counts.items() if is_template(count, size)), size
        )

    def main_text(self, page: Page) -> str:
        """A page's content, a block a line."""
        return main_text(page.blocks, self.keys, self.pages)


def compared_form(page: Page) -> tuple[str, set[int]]:
    """The digest of the text that a page alone shows, and the keys of all its blocks."""
    return digest_of(main_text(page.blocks)), {block_key(block.text) for block in page.blocks}
