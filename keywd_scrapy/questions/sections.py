"""The parts of a corpus: its sites, and their sections as stated, by folder or else by links.

Pages are numbered in corpus order.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple
from urllib.parse import unquote

import numpy as np

from keywd_scrapy.arrays import Mask, Numbers, sorting_order
from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.questions.links import Links

MIN_SECTION_SIZE = 2
MIN_CHAPTER_SIZE = 4
DOMINANT_SHARE = 2 / 3

_INDEX = re.compile(r"/(?:index\.\w+)?$")


class Part(NamedTuple):
    """A site or a section, with the page that leads into it if there is one."""

    name: str
    site: str
    pages: list[int]
    front: int | None = None


class Structure:
    """A corpus's `sites` and `sections`, each the largest first."""

    def __init__(self, corpus: Corpus, links: Links) -> None:
        self._urls, self._links = corpus.urls, links
        self._titles, self._stated, self._sites = (
            list(corpus.column(name).values()) for name in ("title", "section", "site")
        )
        self._contents: dict[int, list[int]] | None = None
        groups = _grouped(range(len(corpus)), self._sites.__getitem__)
        self.sites = _largest_first(
            Part(site, site, pages, self._front(pages)) for site, pages in groups.items() if site
        )
        """Documents whose URL has no host belong to none."""
        self.sections = _largest_first(
            part for pages in groups.values() for part in self._sections(pages)
        )
        """Only a site that has several has any."""

    def _sections(self, pages: list[int]) -> list[Part]:
        """The first way that puts half of a site into sections, else the one that covers most."""
        best: list[Part] = []
        for way in (self._as_stated, self._by_folder, self._by_contents):
            if len(parts := way(pages)) > 1:
                best = max(best, parts, key=_covered)
            if 2 * _covered(best) >= len(pages):
                break
        return best

    def _as_stated(self, pages: list[int]) -> list[Part]:
        groups = _grouped(pages, lambda page: self._stated[page] or "")
        site = self._sites[pages[0]]
        return [Part(name, site, group) for name, group in groups.items() if name]

    def _by_folder(self, pages: list[int]) -> list[Part]:
        """A folder that holds most of the site, such as `/de/`, is opened in its turn."""
        paths = {page: iter(_folders(self._urls[page])) for page in pages}
        parts, members = [], pages
        while members:
            groups, members = _grouped(members, lambda page: next(paths[page], "")), []
            groups.pop("", None)
            for folder, group in groups.items():
                if len(group) > DOMINANT_SHARE * len(pages):
                    members = group
                elif len(group) >= MIN_SECTION_SIZE:
                    front = self._front(group)
                    name = f"{unquote(folder)}/" if front is None else self._titles[front]
                    parts.append(Part(name, self._sites[group[0]], group, front))
        return parts

    def _by_contents(self, pages: list[int]) -> list[Part]:
        """A chapter is a page with those that it lists. The largest takes its pages first."""
        if self._contents is None:
            self._contents = _tables_of_contents(self._links, self._sites)
        contents, free, parts = self._contents, set(pages), []
        for hub in sorted(free.intersection(contents), key=lambda hub: (-len(contents[hub]), hub)):
            members = [hub, *(page for page in contents[hub] if page in free)]
            if hub in free and len(members) >= max(MIN_CHAPTER_SIZE, len(contents[hub]) / 2):
                name = self._titles[hub] or self._urls[hub]
                parts.append(Part(name, self._sites[hub], members, hub))
                free.difference_update(members)
        return parts

    def _front(self, pages: list[int]) -> int | None:
        """The index page of the folder that most of these pages are in."""
        urls = self._urls
        indexes = [page for page in pages if self._titles[page] and _INDEX.search(urls[page])]
        if not indexes:
            return None
        front = min(indexes, key=lambda page: (len(urls[page]), urls[page]))
        folder = urls[front].rpartition("/")[0] + "/"
        inside = sum(urls[page].startswith(folder) for page in pages)
        return front if inside > DOMINANT_SHARE * len(pages) else None


def _tables_of_contents(links: Links, sites: list[str]) -> dict[int, list[int]]:
    """Each page's runs of links to pages that belong together.

    Two links in a row belong together if their targets link to each other, as "previous" and
    "next" do, or if both link back. A cross-reference does neither.
    """
    sources, targets = _within_sites(links, sites)
    edges = np.append(np.sort(sources * links.size + targets), links.size**2)

    def is_linked(tails: Numbers, heads: Numbers) -> Mask:
        wanted = tails * links.size + heads
        order, found = sorting_order(wanted), np.empty(len(wanted), bool)  # sorted, for speed
        found[order] = edges[np.searchsorted(edges, wanted[order])] == wanted[order]
        return found

    earlier, later = np.roll(targets, 1), targets
    is_chained = is_linked(earlier, later)
    is_chained[is_chained] = is_linked(later[is_chained], earlier[is_chained])
    links_back = is_linked(targets, sources)
    goes_on = (is_chained | links_back & np.roll(links_back, 1)) & (
        np.diff(sources, prepend=-1) == 0
    )
    starts = np.flatnonzero(~goes_on)
    sizes = np.diff(starts, append=len(targets))
    contents: dict[int, list[int]] = {}
    for run in np.flatnonzero(sizes >= MIN_CHAPTER_SIZE - 1).tolist():
        own = slice(starts[run], starts[run] + sizes[run])
        pages, hub = _trimmed(targets[own], is_chained[own][1:]), int(sources[own.start])
        contents.setdefault(hub, []).extend(pages)
    return contents


def _within_sites(links: Links, sites: list[str]) -> tuple[Numbers, Numbers]:
    """The links inside each site, but for pages that most of it links to, or that list most."""
    _, site, sizes = np.unique(np.array(sites, object), return_inverse=True, return_counts=True)
    is_inner = links.targets < links.size
    sources, targets = links.sources[is_inner], links.targets[is_inner]
    degrees = np.maximum(*(np.bincount(ends, minlength=links.size) for ends in (sources, targets)))
    is_free = degrees <= sizes[site] / 2
    kept = is_free[sources] & is_free[targets] & (site[sources] == site[targets])
    return sources[kept], targets[kept]


def _trimmed(pages: Numbers, is_chained: Mask) -> list[int]:
    """A chain without its loose ends, such as the page before the chapter, which links back too."""
    steps = np.flatnonzero(is_chained)
    if 2 * len(steps) > len(is_chained):
        return list(pages[steps[0] : steps[-1] + 2].tolist())
    return list(pages.tolist()) if len(pages) >= MIN_CHAPTER_SIZE else []


def _folders(url: str) -> list[str]:
    """The folders in a URL's path. Numbers are dates or ids, and name no section."""
    path = url.partition("?")[0].split("://")[-1].split("/")
    return [name for name in path[1 if "://" in url else 0 : -1] if not name.isdecimal()]


def _grouped(pages: Iterable[int], key: Callable[[int], str]) -> dict[str, list[int]]:
    groups: defaultdict[str, list[int]] = defaultdict(list)
    for page in pages:
        groups[key(page)].append(page)
    return groups


def _covered(parts: list[Part]) -> int:
    return sum(len(part.pages) for part in parts)


def _largest_first(parts: Iterable[Part]) -> list[Part]:
    return sorted(parts, key=lambda part: (-len(part.pages), part.name, part.site))
