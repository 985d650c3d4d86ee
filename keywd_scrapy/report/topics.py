"""The keywords of many pages taken together."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from math import log

from keywd_scrapy.report.cards import Card
from keywd_scrapy.text.forms import best_form
from keywd_scrapy.text.page import Kind

PHRASE_FACTOR = 2


@dataclass(eq=False, slots=True)
class Topic:
    """A keyword, with its rank (from 1) on each page that has it."""

    key: str
    term: str
    ranks: dict[Card, int] = field(repr=False)
    weight: float
    """Each page adds 1/√rank. A phrase that recurs says more than a word that does, and adds more."""


def topics_of(cards: Iterable[Card]) -> dict[str, Topic]:
    """The pages' keywords by key, the weightiest first.

    Fronts only repeat what articles say, so they count only where there is nothing else.
    """
    cards = list(cards)
    ranks: defaultdict[str, dict[Card, int]] = defaultdict(dict)
    for card in [card for card in cards if card.kind is not Kind.FRONT] or cards:
        for rank, pick in enumerate(card.keywords, 1):
            if pick.key:
                ranks[pick.key].setdefault(card, rank)
    topics = [_topic(key, ranks[key]) for key in ranks]
    topics.sort(key=lambda topic: (-topic.weight, topic.key))
    return {topic.key: topic for topic in topics}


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


def _topic(key: str, ranks: dict[Card, int]) -> Topic:
    picks = [card.keywords[rank - 1] for card, rank in ranks.items()]
    weight = sum(rank**-0.5 for rank in ranks.values())
    factor = PHRASE_FACTOR if picks[0].is_phrase and len(picks) > 1 else 1
    return Topic(key, best_form(Counter(pick.term for pick in picks)), ranks, factor * weight)
