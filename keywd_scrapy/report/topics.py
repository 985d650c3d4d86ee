"""The keywords of many pages taken together."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from math import log

from keywd_scrapy.report.cards import Card, Pick
from keywd_scrapy.text.forms import best_form
from keywd_scrapy.text.language import SUPPORTED
from keywd_scrapy.text.page import Kind

PHRASE_FACTOR = 2
"""A phrase that recurs says more than a word that does."""
UNSUPPORTED_FACTOR = 0.1
"""Without a stop list, a few pages would bring "el" and "de" to the top of a German corpus."""
MIN_TITLES = 3
"""From so many titles on, another extractor's keyword counts too: a word on every page is no
page's keyphrase, yet it is what the site is about."""


@dataclass(eq=False, slots=True)
class Topic:
    """A keyword, with what it weighs on each page that has it, and in all."""

    key: str
    term: str
    pages: dict[Card, float] = field(repr=False)
    weight: float


def topics_of(cards: list[Card]) -> dict[str, Topic]:
    """The first extractor's keywords by key, the weightiest first, then by key.

    Fronts repeat what articles say, and count only where there is nothing else.
    """
    picks: defaultdict[str, list[Pick]] = defaultdict(list)
    titled: defaultdict[str, list[Pick]] = defaultdict(list)
    pages: defaultdict[str, dict[Card, float]] = defaultdict(dict)
    for card in [card for card in cards if card.kind is not Kind.FRONT] or cards:
        for pick in card.keywords:
            picks[pick.key].append(pick)
        for pick in card.in_title.values():
            titled[pick.key].append(pick)
        for key, weight in _weights(card).items():
            pages[key][card] = weight
    chosen = {key: found for key, found in titled.items() if len(found) >= MIN_TITLES} | picks
    topics = [_topic(found, pages[key]) for key, found in chosen.items() if key]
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


def _weights(card: Card) -> dict[str, float]:
    """A keyword weighs 1/√rank, and 1 more if the title names it."""
    weights = dict.fromkeys(card.in_title, 1.0)
    for rank, pick in enumerate(card.keywords, 1):
        weights[pick.key] = weights.get(pick.key, 0) + rank**-0.5
    factor = 1 if card.lang in SUPPORTED else UNSUPPORTED_FACTOR
    return {key: factor * weight for key, weight in weights.items()}


def _topic(picks: list[Pick], pages: dict[Card, float]) -> Topic:
    factor = PHRASE_FACTOR if picks[0].is_phrase and len(pages) > 1 else 1
    term = best_form(Counter(pick.term for pick in picks))
    return Topic(picks[0].key, term, pages, factor * sum(pages.values()))
