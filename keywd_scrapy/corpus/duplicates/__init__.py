"""Which pages are copies of one another, and which of them stands for the rest."""

from collections.abc import Sequence
from typing import NamedTuple

from keywd_scrapy.corpus.options import Options
from keywd_scrapy.corpus.records import digest_of
from keywd_scrapy.text.analysis import Analysis

SKETCH_VERSION = 1
"""Raised whenever `sketch` gives other bytes, so that stored sketches are made again."""


class Candidate(NamedTuple):
    """What the choice among duplicates knows of a page."""

    url: str
    canonical: str | None
    length: int
    sketch: bytes


def sketch(rule: str, text: str, analysis: Analysis) -> bytes:
    """The little that a rule needs to know of one text."""
    return bytes.fromhex(digest_of(text))


def find_duplicates(pages: Sequence[Candidate], options: Options) -> dict[str, str]:
    """Each duplicate's URL, with the URL of the page that stands for it and is no duplicate."""
    if options.dedupe == "none":
        return {}
    first: dict[bytes, str] = {}
    for page in sorted(pages, key=lambda page: (len(page.url), page.url)):
        first.setdefault(page.sketch, page.url)
    return {page.url: first[page.sketch] for page in pages if first[page.sketch] != page.url}
