"""Whether a page's text is that of other pages, as an archive's or a category's is.

An article offers a key for each of its openings: its title with the first words of a paragraph.
A page that has such words under a teaser's headline quotes that key. A quote's key is the
opening's plus one, so that both stand in one set of numbers. That set also has whatever many pages
repeat, so each quote has a twin key, which only repetition puts there.
"""

from collections.abc import Container, Iterator

from keywd_scrapy.read.page import Block, Kind, Page, text_key
from keywd_scrapy.read.values import key_of

_OPENING_LETTERS = 24
_TWIN = 2
_MIN_QUOTED = 0.6
"""The share of a front's own text that is other pages'."""


def opening_keys(page: Page) -> set[int]:
    """Those of an article's first and last paragraphs, and of its description."""
    first = next((block for block in page.blocks if block.main or block.is_teaser), None)
    # A text that opens under a teaser may be a quote itself, and would make a front of its source.
    if page.kind is Kind.FRONT or not page.title or not first or first.is_teaser:
        return set()
    main = [block.text for block in page.blocks if block.main]
    run_on = " ".join(text[: 2 * _OPENING_LETTERS] for text in main[:5])  # As an excerpt has it.
    openings = {run_on, *main[:3], *main[-2:], page.description}
    titles = {page.title, *(cut.rest for cut in page.title_cuts)}  # The site is yet to choose.
    return {_key(title, text) for title in titles for text in openings if text}


def quote_keys(page: Page) -> set[int]:
    """Those of the paragraphs under teasers' headlines. A page known as a front needs none.

    A page whose own title is linked above its text does not quote itself.
    """
    quoted = set() if page.kind is Kind.FRONT else {key for _, _, key in _quotes(page.blocks)}
    quoted -= {key + 1 for key in opening_keys(page)} if quoted else set()
    return quoted | {key + _TWIN for key in quoted}


def is_made_of_quotes(blocks: tuple[Block, ...], site_keys: Container[int], own: set[str]) -> bool:
    """Whether most of the lines `own` stand between a headline and a confirmed quote under it."""
    quoted = {
        start: at
        for start, at, key in _quotes(blocks)
        if key in site_keys and key + _TWIN not in site_keys
    }
    lines = {block.text for start, end in quoted.items() for block in blocks[start : end + 1]}
    return bool(quoted) and sum(map(len, own & lines)) >= _MIN_QUOTED * sum(map(len, own))


def _quotes(blocks: tuple[Block, ...]) -> Iterator[tuple[int, int, int]]:
    """The place of a headline and of a block below it, and the key that this would quote."""
    starts: dict[str, int] = {}
    for at, block in enumerate(blocks):
        if block.is_teaser:
            # A quoted post may hold a teaser of its own.
            starts = dict([*starts.items()][-1:]) | {block.text: starts.get(block.text, at)}
        elif starts and block.main:
            yield from ((start, at, _key(title, block.text) + 1) for title, start in starts.items())


def _key(title: str, text: str) -> int:
    return text_key(f"{key_of(title)}\n{key_of(text[: 2 * _OPENING_LETTERS])[:_OPENING_LETTERS]}")
