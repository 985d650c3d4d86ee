"""The order in which a whole site is read: articles, then archives, then what gives no page.

URLs of one shape give pages of one kind, so a few answers tell what the others will be.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from enum import IntEnum
from functools import lru_cache
from urllib.parse import parse_qsl, urlsplit

from keywd_scrapy.corpus.notices import VERY_SHORT
from keywd_scrapy.corpus.visit import Visit
from keywd_scrapy.read.page import Kind, Page
from keywd_scrapy.read.urls import site_of

SAMPLE = 3
"""So many URLs of a shape are tried as if they were articles."""
MAX_MISSES = 30
"""After so many URLs of a shape that gave nothing, and hardly another, the rest are a trap."""
NEAR = 5
"""Deeper than so many links, a page that says nothing new and leads to no article gives nothing."""

_DIGITS = re.compile(r"\d+")


class Yield(IntEnum):
    """What a URL has given. Those that give less go later."""

    ARTICLE = 0
    ARCHIVE = 1
    """A page of little text of its own, which may lead to articles."""
    NOTHING = 2


class SiteOrder:
    """Within a kind, URLs go by a hash. So a part of a site is a fair sample, the same each time.

    What a seed links to, and then what lies in a seed's folder, goes before the rest of its kind.
    """

    def __init__(self, seeds: Iterable[str]) -> None:
        self.near: set[str] = set()
        """The URLs that a seed links to."""
        self._folders = {site_of(seed) + urlsplit(seed).path.rpartition("/")[0] for seed in seeds}
        self._yields: defaultdict[str, Counter[Yield]] = defaultdict(Counter)
        self._wordings: set[int] = set()

    def note(
        self, visit: Visit, page: Page | None, is_new: bool, is_unread: Callable[[str], bool]
    ) -> None:
        """Count what a URL has given. `is_new` says that no other has given its text."""
        result, shape = Yield.NOTHING, shape_of(visit.url)
        if page and is_new and page.kind is not Kind.FRONT and len(page.text) >= VERY_SHORT:
            result = Yield.ARTICLE
        elif page:
            wording = hash(_DIGITS.sub("", page.text))  # a calendar's pages differ in their dates
            says_more = is_new and (visit.depth <= NEAR or wording not in self._wordings)
            self._wordings.add(wording)
            others = (k["url"] for k in page.links if shape_of(k["url"]) != shape)
            if says_more or any(map(self._has_articles, filter(is_unread, others))):
                result = Yield.ARCHIVE
        self._yields[shape][result] += 1

    def expected(self, url: str) -> Yield:
        """The best that a fifth of the URLs of its shape have given."""
        seen = self._yields[shape_of(url)]
        if seen.total() < SAMPLE or 5 * seen[Yield.ARTICLE] >= seen.total():
            return Yield.ARTICLE
        return Yield.NOTHING if 5 * seen[Yield.NOTHING] > 4 * seen.total() else Yield.ARCHIVE

    def is_trap(self, url: str) -> bool:
        """Whether asking for more URLs of its shape is a waste."""
        seen = self._yields[shape_of(url)]
        return seen[Yield.NOTHING] >= max(MAX_MISSES, 20 * seen[Yield.ARTICLE], seen[Yield.ARCHIVE])

    def rank(self, url: str, depth: int) -> tuple[int, ...]:
        """A sort key. Seeds and sitemaps go first."""
        if not depth:
            return 0, 0
        place = site_of(url) + urlsplit(url).path
        is_inside = any(place.startswith(f"{folder}/") for folder in self._folders)
        distance = 1 if url in self.near else 2 if is_inside else 3
        return self.expected(url), distance

    def _has_articles(self, url: str) -> bool:
        has_given = self._yields[shape_of(url)][Yield.ARTICLE]
        return bool(has_given) and self.expected(url) is Yield.ARTICLE


@lru_cache(maxsize=2**16)
def shape_of(url: str) -> str:
    """A URL without its numbers, its last name and its query's values."""
    parts = urlsplit(url)
    *folders, name = _DIGITS.sub("#", parts.path).rstrip("/").split("/")
    namespace = name.partition(":")[0] if ":" in name else ""
    name = f"{namespace}:*" if re.search(r"[^\W\d_]", name.partition(".")[0]) else name
    keys = sorted({key for key, _ in parse_qsl(parts.query, keep_blank_values=True)})
    # Below the first folder, names are those of sections or of articles, and so are many.
    folders[2:] = (folder if folder == "#" else "*" for folder in folders[2:])
    return f"{site_of(url)}{'/'.join(folders)}/{name}?{'&'.join(keys)}"
