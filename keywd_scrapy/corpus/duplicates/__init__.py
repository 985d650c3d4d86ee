"""Which pages are copies of one another, and which of them stands for the rest.

Pages with one text form a group. A text then points to at most one other: the one that its
canonical link names, or else its best match. Pointers are followed a few steps to a root, and
the texts of one root are one group. No step needs more than a join, so that
`cluster/duplicates.py` comes to the same result.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from keywd_scrapy.corpus.duplicates import canonical, matching
from keywd_scrapy.corpus.duplicates.choice import precedence
from keywd_scrapy.corpus.duplicates.pointers import roots
from keywd_scrapy.corpus.duplicates.rules import near_rule
from keywd_scrapy.corpus.duplicates.sketches import Sketch
from keywd_scrapy.corpus.options import Options
from keywd_scrapy.text.analysis import Analysis
from keywd_scrapy.text.tokens import Segments

SKETCH_VERSION = 3
"""Raised whenever `sketch` gives other bytes, so that stored sketches are made again."""


class Candidate(NamedTuple):
    """What the choice among duplicates knows of a page."""

    url: str
    canonical: str | None
    length: int
    sketch: bytes


def sketch(rule: str, text: Segments, analysis: Analysis) -> bytes:
    """The little that a rule needs to know of one text."""
    if rule == "none":
        return b""
    near = near_rule(Options(dedupe=rule))
    return Sketch.of(text, near.detail("".join(text), analysis) if near else b"").pack()


def find_duplicates(pages: Sequence[Candidate], options: Options) -> dict[str, str]:
    """Each duplicate's URL, with the URL of the page that stands for it and is no duplicate."""
    if options.dedupe == "none":
        return {}
    texts = {page.url: Sketch.unpack(page.sketch) for page in pages}
    links = [(texts[p.url], p.canonical, texts[p.canonical]) for p in pages if p.canonical in texts]
    named = roots(canonical.pointers(links), canonical.MAX_STEPS)
    matched: Mapping[bytes, bytes] = {}
    if rule := near_rule(options):
        lengths = {texts[p.url]: p.length for p in pages if texts[p.url].digest not in named}
        matched = roots(matching.pointers(lengths, rule), matching.MAX_STEPS)
    groups: defaultdict[bytes, list[Candidate]] = defaultdict(list)
    for page in pages:
        digest = named.get(texts[page.url].digest, texts[page.url].digest)
        groups[matched.get(digest, digest)].append(page)
    return dict(pair for group in groups.values() if len(group) > 1 for pair in _fold(group))


def _fold(group: list[Candidate]) -> Iterator[tuple[str, str]]:
    urls = {page.url for page in group}
    links = {p.url: p.canonical for p in group if p.canonical in urls and p.canonical != p.url}
    targets = set(links.values())
    longest = max(page.length for page in group)
    original = min(
        group, key=lambda p: precedence(p.url, p.url in links, p.url in targets, p.length / longest)
    )
    return ((url, original.url) for url in sorted(urls - {original.url}))
