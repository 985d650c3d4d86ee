"""The keywords of many pages taken together."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from math import log

from keywd_scrapy.report.cards import Card, Pick
from keywd_scrapy.text.forms import best_form
from keywd_scrapy.text.page import Kind

PHRASE_FACTOR = 2
"""A phrase that recurs says more than a word that does."""


@dataclass(eq=False, slots=True)
class Topic:
    """A keyword, with what it weighs on each page that has it, and in all."""

    key: str
    term: str
    pages: dict[Card, float] = field(repr=False)
    weight: float


def topics_of(cards: list[Card]) -> dict[str, Topic]:
    """The first extractor's keywords by key, the weightiest first, then by key.

    On a page a keyword weighs 1/√rank, and 1 more if the title names it. The title also counts
    where only another extractor found it, so that a word on every page can still lead. Fronts
    repeat what articles say, and count only where there is nothing else.
    """
    cards = [card for card in cards if card.kind is not Kind.FRONT] or cards
    picks: defaultdict[str, list[Pick]] = defaultdict(list)
    pages: defaultdict[str, dict[Card, float]] = defaultdict(dict)
    for card in cards:
        for rank, pick in enumerate(card.keywords, 1):
            picks[pick.key].append(pick)
            pages[pick.key].setdefault(card, rank**-0.5)
        for key in card.in_title:
            pages[key][card] = pages[key].get(card, 0) + 1
    topics = [_topic(found, pages[key]) for key, found in picks.items() if key]
    return {topic.key: topic for topic in sorted(topics, key=lambda t: (-t.weight, t.key))}


def distinct(topics: Iterable[Topic], count: int) -> list[Topic]:
    """The first topics that are spelled differently. Two languages stem one name in two ways."""
    taken: dict[str, Topic] = {}
    for topic in topics:
        if len(taken) == count:
            break
        taken.setdefault(topic.term.casefold(), topic)
    return list(taken.values())


def distinctive(
    cards: list[Card], whole: dict[str, Topic], share: float, count: int
) -> list[Topic]:
    """The topics that set some pages apart, given the `share` of all pages that they are.

    A topic scores its weight here times the logarithm of how much more that is than expected.
    """
    scores = {
        whole[key]: topic.weight * log(topic.weight / (whole[key].weight * share))
        for key, topic in topics_of(cards).items()
        if key in whole
    }
    return distinct(sorted((t for t in scores if scores[t] > 0), key=lambda t: -scores[t]), count)


def _topic(picks: list[Pick], pages: dict[Card, float]) -> Topic:
    factor = PHRASE_FACTOR if picks[0].is_phrase and len(pages) > 1 else 1
    term = best_form(Counter(pick.term for pick in picks))
    return Topic(picks[0].key, term, pages, factor * sum(pages.values()))
