"""Which pages are copies of one another, and which of them stands for the rest.

Pages with one text form a group. A text then points to at most one other: the one that its
canonical link names, or else its best match. Pointers are followed a few steps to a root, and
the texts of one root are one group. No step needs more than a join, so that
`cluster/duplicates.py` comes to the same result.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from keywd_scrapy.corpus.duplicates import pointers
from keywd_scrapy.corpus.duplicates.rules import Text, near_rule
from keywd_scrapy.corpus.duplicates.sketches import VARIANT, Sketch, dated
from keywd_scrapy.corpus.options import Options
from keywd_scrapy.read.page import Kind

SKETCH_VERSION = 8
"""Raised whenever `sketch` gives other bytes, so that stored sketches are made again."""
MIN_COMPLETE = 0.9
"""A text under this share of its group's longest is a truncated copy."""


class SketchedPage(NamedTuple):
    """What the choice among duplicates knows of a page."""

    url: str
    canonical: str | None
    length: int
    sketch: bytes
    published: str | None = None
    kind: str = Kind.ARTICLE


def sketch(rule: str, text: Text) -> bytes:
    """The little that a rule needs to know of one text and its title."""
    if rule == "none":
        return b""
    near = near_rule(Options(dedupe=rule))
    return Sketch.of(text.body, text.words, near.detail(text) if near else b"").pack()


def find_duplicates(pages: Sequence[SketchedPage], options: Options) -> dict[str, str]:
    """Each duplicate's URL, with the URL of the page that stands for it and is no duplicate.

    A front is never an article's copy, nor an article a front's, though it may show all its text.
    """
    if options.dedupe == "none":
        return {}
    fronts = [page for page in pages if page.kind == Kind.FRONT]
    others = [page for page in pages if page.kind != Kind.FRONT]
    return _duplicates(others, options) | (_duplicates(fronts, options) if fronts else {})


def _duplicates(pages: Sequence[SketchedPage], options: Options) -> dict[str, str]:
    pages = [p._replace(sketch=dated(p.sketch, p.published)) if p.published else p for p in pages]
    texts = {page.url: Sketch.unpack(page.sketch) for page in pages}
    links = [(texts[p.url], texts[p.canonical]) for p in pages if p.canonical in texts]
    named = pointers.roots(pointers.canonical_pointers(links), pointers.CANONICAL_STEPS)
    matched: Mapping[bytes, bytes] = {}
    if rule := near_rule(options):
        # One text under several titles or days has several sketches. The lowest speaks for it.
        lowest = {texts[p.url].digest: p for p in sorted(pages, key=lambda p: p.sketch)[::-1]}
        lengths = {texts[p.url]: p.length for digest, p in lowest.items() if digest not in named}
        matched = pointers.roots(pointers.match_pointers(lengths, rule), pointers.MATCH_STEPS)
    groups: defaultdict[bytes, list[SketchedPage]] = defaultdict(list)
    for page in pages:
        digest = named.get(texts[page.url].digest, texts[page.url].digest)
        groups[matched.get(digest, digest)].append(page)
    return dict(pair for group in groups.values() if len(group) > 1 for pair in _fold(group))


def precedence(url: str, defers: bool, named: bool, completeness: float) -> str:
    """A sort key; the lowest page stands for its group. It is a string so that Spark can sort it.

    `defers` says that the page's canonical link names another page of the group, and `named` that
    another's names this one. `completeness` is its length as a share of the longest's.
    """
    secure = url.startswith("https:")
    flaws = (defers, not named, bool(VARIANT.search(url)), completeness < MIN_COMPLETE)
    return (
        f"{''.join(str(int(flaw)) for flaw in flaws)} {len(url) - secure:09} {not secure:d} {url}"
    )


def _fold(group: list[SketchedPage]) -> Iterator[tuple[str, str]]:
    urls = {page.url for page in group}
    links = {p.url: p.canonical for p in group if p.canonical in urls and p.canonical != p.url}
    targets = set(links.values())
    longest = max(page.length for page in group)
    original = min(
        group, key=lambda p: precedence(p.url, p.url in links, p.url in targets, p.length / longest)
    )
    return ((url, original.url) for url in sorted(urls - {original.url}))
