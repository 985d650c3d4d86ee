"""What an author has changed in a page: not its banners, and not its teasers for other pages."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import pairwise

from keywd_scrapy.questions.changes.passages import ChangedPassage, passages_between
from keywd_scrapy.read.page import Block, Kind, Page
from keywd_scrapy.read.template import SiteTemplate

_MAX_KICKER = 40  # characters
_WORD = re.compile(r"[一-鿿]{1,2}|[^\W\d]+")


def revise(
    old: Page,
    new: Page,
    banners: SiteTemplate,
    lang: str,
    resolve: Callable[[str], str],
    *,
    is_front: bool = False,
) -> list[ChangedPassage]:
    """The edits of a main text, and then of its links.

    `resolve` follows a link's redirects. `is_front` is what the whole site has shown of the page.
    """
    teasers = _teaser_lines(old, new) | _teaser_lines(new, old)
    teasers |= {*_listed_lines(old), *_listed_lines(new)} if is_front else set()
    earlier, later = (
        [block for block in _own_blocks(*pages, banners) if block.text not in teasers]
        for pages in ((old, new), (new, old))
    )
    lines = ([block.text for block in blocks] for blocks in (earlier, later))
    return [*passages_between(next(lines), next(lines), lang), *_relinked(earlier, later, resolve)]


def _own_blocks(page: Page, other: Page, banners: SiteTemplate) -> list[Block]:
    """A block that only one of two versions takes for main text has neither come nor gone."""
    aside = {b.text for b in other.blocks if not b.main} - {b.text for b in other.blocks if b.main}
    own = set(banners.main_text(page).split("\n")) - aside
    return [block for block in page.blocks if block.text in own]


def _teaser_lines(page: Page, other: Page) -> set[str]:
    """The headlines of other pages, each with the lines that belong to it.

    Teasers are built alike, so each has as many lines as most of them have. Unless a front has
    several, only those count that the other version lacks.
    """
    blocks = [block for block in page.blocks if block.main]
    starts = [at for at, block in enumerate(blocks) if block.is_teaser]
    gaps = Counter(stop - start for start, stop in pairwise(starts))
    usual = max(gaps, key=lambda length: (gaps[length], -length), default=2)
    has_kickers = usual > 2 and all(at and len(blocks[at - 1].text) <= _MAX_KICKER for at in starts)
    is_front = Kind.FRONT in (page.kind, other.kind) and len(starts) > 2
    staying = set() if is_front else {block.text for block in other.blocks}
    lines = set()
    for start, stop in pairwise([*starts, len(blocks) + 2 * usual]):
        # Far more lines than usual before the next headline begin another part of the page.
        length = stop - start if stop - start <= usual + 1 else usual
        if blocks[start].text not in staying:
            lines |= {block.text for block in blocks[start - has_kickers :][:length]}
    return lines


def _listed_lines(front: Page) -> Iterator[str]:
    """What else moves along with a list: the posts that it quotes, short links, dates, counts."""
    is_quoted = False
    for block in front.blocks:
        # A page that looks like an article by itself is a front for what is under its teasers.
        is_quoted |= block.is_teaser and front.kind is not Kind.FRONT
        is_short = len(block.text) <= _MAX_KICKER and not block.is_row
        if is_quoted or (is_short and (block.links or _is_count(block.text))):
            yield block.text


def _is_count(text: str) -> bool:
    """Whether it is a number with a word or two, as "12 Beiträge" is and "Preis: 5 €" is not."""
    return any(map(str.isdigit, text)) and ": " not in text and len(_WORD.findall(text)) <= 2


def _relinked(
    earlier: list[Block], later: list[Block], resolve: Callable[[str], str]
) -> Iterator[ChangedPassage]:
    """The links that lead elsewhere under the same words."""
    uses = Counter(block.text for block in [*earlier, *later])
    targets = {block.text: block.links for block in earlier if uses[block.text] == 2}
    for block in later:
        if len(links := targets.get(block.text, ())) == len(block.links):
            for old, new in zip(links, block.links, strict=True):
                if old != new and resolve(old) != resolve(new):
                    yield ChangedPassage(f"{block.text} → ", old, new, "")
