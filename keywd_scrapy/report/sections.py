"""The parts of a corpus: its sites, and their sections by folder or else by links."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple, TypeVar
from urllib.parse import unquote

from keywd_scrapy.report.cards import Card, by_strength
from keywd_scrapy.report.topics import Topic, distinctive

MAX_PARTS = 12
TOPICS_PER_PART = 6
MIN_SECTION_SIZE = 2
MIN_HUB_LINKS = 3
DOMINANT_SHARE = 2 / 3

K = TypeVar("K")


class Part(NamedTuple):
    """A site or a section, with the topics that set it apart from the rest of the corpus."""

    name: str
    cards: list[Card]
    front: Card | None = None
    topics: tuple[Topic, ...] = ()


def sites(cards: list[Card]) -> list[Part]:
    """The sites, largest first. Documents whose URL has no host belong to none."""
    groups = _grouped(cards, lambda card: card.site)
    return _largest_first(Part(site, members) for site, members in groups.items() if site)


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
    folders = {card: _folders(card.url) for card in cards}
    parts: list[Part] = []
    members, depth = cards, 0
    while members:
        groups = _grouped(members, lambda card: "".join(folders[card][depth : depth + 1]))  # noqa: B023
        members = []
        for name, group in groups.items():
            if name and len(group) > DOMINANT_SHARE * len(cards):
                members = group
            elif name and len(group) >= MIN_SECTION_SIZE:
                parts.append(Part(f"{unquote(name)}/", group, _front(group, name)))
        depth += 1
    return parts


def _folders(url: str) -> list[str]:
    """The folders in a URL's path. Numbers are dates or ids, and name no section."""
    path = url.partition("?")[0].split("://")[-1].split("/")
    return [name for name in path[1 if "://" in url else 0 : -1] if not name.isdecimal()]


def _front(cards: list[Card], folder: str) -> Card | None:
    def is_front(card: Card) -> bool:
        parent, _, name = card.url.rpartition("/")
        return parent.endswith(folder) and name.partition(".")[0] in ("", "index")

    return min(filter(is_front, cards), key=lambda card: (len(card.url), card.url), default=None)


def _by_hub(cards: list[Card]) -> list[Part]:
    """A chapter or a front links to its pages and they link back; the home page does so to all."""
    partners = {card: _partners(card) for card in cards}
    hubs = {card for card in cards if MIN_HUB_LINKS <= len(partners[card]) <= len(cards) / 2}

    def hub_of(card: Card) -> Card | None:
        near = hubs & {card, *partners[card]}
        return min(near, key=lambda hub: (-len(partners[hub]), by_strength(hub)), default=None)

    groups = _grouped(cards, hub_of).items()
    return [
        Part(hub.label, group, hub) for hub, group in groups if hub and len(group) > MIN_HUB_LINKS
    ]


def _partners(card: Card) -> list[Card]:
    return list(set(card.links).intersection(card.linked_from))


def _grouped(cards: Iterable[Card], key: Callable[[Card], K]) -> dict[K, list[Card]]:
    groups: defaultdict[K, list[Card]] = defaultdict(list)
    for card in cards:
        groups[key(card)].append(card)
    return groups


def _largest_first(parts: Iterable[Part]) -> list[Part]:
    return sorted(parts, key=lambda part: (-len(part.cards), part.name))
