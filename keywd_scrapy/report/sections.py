"""The parts of a corpus: its sites, and their sections by folder or else by links."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple
from urllib.parse import unquote

from keywd_scrapy.report.cards import Card, by_strength
from keywd_scrapy.report.topics import Topic, distinctive

MAX_PARTS = 12
TOPICS_PER_PART = 6
MIN_SECTION_SIZE = 2
MIN_CIRCLE_SIZE = 4
DOMINANT_SHARE = 2 / 3

_INDEX = re.compile(r"/(?:index\.\w+)?$")


class Part(NamedTuple):
    """A site or a section, with the topics that set it apart from the rest of the corpus."""

    name: str
    cards: list[Card]
    front: Card | None = None
    topics: tuple[Topic, ...] = ()


def sites(cards: list[Card]) -> list[Part]:
    """The sites, largest first. Documents whose URL has no host belong to none."""
    groups = _grouped(cards, lambda card: card.site)
    return _largest_first(
        Part(site, group, _front(group)) for site, group in groups.items() if site
    )


def sections(cards: list[Card]) -> list[Part]:
    """The sections of each site that has several, largest first."""
    found = []
    for members in _grouped(cards, lambda card: card.site).values():
        parts = _by_folder(members)
        if len(parts) < 2 or 2 * sum(len(part.cards) for part in parts) < len(members):
            parts = max(parts, _by_hub(members), key=len)
        found += parts if len(parts) > 1 else []
    return _largest_first(found)


def described(parts: list[Part], topics: dict[str, Topic], total: int) -> list[Part]:
    """The first parts with their topics, if there are several. `total` counts all pages."""
    return [
        part._replace(topics=tuple(distinctive(part.cards, topics, share, TOPICS_PER_PART)))
        for part in parts[:MAX_PARTS]
        if (share := len(part.cards) / total) and len(parts) > 1
    ]


def _by_folder(cards: list[Card]) -> list[Part]:
    """A folder that holds most of the site, such as `/de/`, is opened in its turn."""
    paths = {card: iter(_folders(card.url)) for card in cards}
    parts, members = [], cards
    while members:
        groups, members = _grouped(members, lambda card: next(paths[card], "")), []
        groups.pop("", None)
        for name, group in groups.items():
            if len(group) > DOMINANT_SHARE * len(cards):
                members = group
            elif len(group) >= MIN_SECTION_SIZE:
                front = _front(group)
                parts.append(Part(front.label if front else f"{unquote(name)}/", group, front))
    return parts


def _folders(url: str) -> list[str]:
    """The folders in a URL's path. Numbers are dates or ids, and name no section."""
    path = url.partition("?")[0].split("://")[-1].split("/")
    return [name for name in path[1 if "://" in url else 0 : -1] if not name.isdecimal()]


def _front(cards: list[Card]) -> Card | None:
    """The index page of the folder that most of these pages are in."""
    indexes = [card for card in cards if _INDEX.search(card.url) and card.label != card.url]
    if front := min(indexes, key=lambda card: (len(card.url), card.url), default=None):
        folder = front.url.rpartition("/")[0] + "/"
        if sum(card.url.startswith(folder) for card in cards) > DOMINANT_SHARE * len(cards):
            return front
    return None


def _by_hub(cards: list[Card]) -> list[Part]:
    """A chapter or a front links to pages that link back to it, or to and fro among themselves.

    The largest such circle takes its pages first. A page that most of the site links to, or that
    links to most of it, is navigation and belongs to none.
    """
    free = {card for card in cards if max(len(card.links), len(card.linked_from)) <= len(cards) / 2}
    partners = {card: free.intersection(card.links, card.linked_from) for card in free}
    circles = {hub: _circle(hub, partners) for hub in free}
    parts = []
    for hub in sorted(circles, key=lambda hub: (-len(circles[hub]), by_strength(hub))):
        members = [card for card in circles[hub] if card in free]
        if hub in free and len(members) >= max(MIN_CIRCLE_SIZE, len(circles[hub]) / 2):
            parts.append(Part(hub.label, members, hub))
            free.difference_update([hub, *members])
    return parts


def _circle(hub: Card, partners: dict[Card, set[Card]]) -> list[Card]:
    near = {hub, *hub.links}
    return [hub, *(card for card in hub.links if not near.isdisjoint(partners.get(card, ())))]


def _grouped(cards: Iterable[Card], key: Callable[[Card], str]) -> dict[str, list[Card]]:
    groups: defaultdict[str, list[Card]] = defaultdict(list)
    for card in cards:
        groups[key(card)].append(card)
    return groups


def _largest_first(parts: Iterable[Part]) -> list[Part]:
    return sorted(parts, key=lambda part: (-len(part.cards), part.name))
