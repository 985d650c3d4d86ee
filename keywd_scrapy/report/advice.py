"""What keywords and links together suggest to an editor."""

from collections import defaultdict
from collections.abc import Iterable
from heapq import nsmallest
from itertools import chain
from typing import NamedTuple

from keywd_scrapy.report.cards import Card, Pick, by_strength
from keywd_scrapy.report.usage import Usage
from keywd_scrapy.text.page import Kind

SUBJECT_RANKS = 3
LINKS_PER_SUBJECT = 10
COMMON_SHARE = 0.1
COMMON_FLOOR = 8


class Subject(NamedTuple):
    """A main keyphrase, with the pages of one site that have it, the strongest first."""

    key: str
    term: str
    is_phrase: bool
    site: str
    cards: list[Card]


class MissingLink(NamedTuple):
    """A page that names another page's subject `tf` times and does not link to it."""

    source: Card
    target: Card
    subject: Subject
    tf: int


def subjects_of(cards: Iterable[Card]) -> list[Subject]:
    """The main keyphrases of all pages but fronts."""
    subjects: dict[tuple[str, str], Subject] = {}
    for card in sorted(cards, key=by_strength):
        if card.kind is not Kind.FRONT and (pick := _main_keyphrase(card)):
            new = Subject(pick.key, pick.term, pick.is_phrase, card.site, [])
            subjects.setdefault((card.site, pick.key), new).cards.append(card)
    return list(subjects.values())


def specific(subjects: list[Subject], usage: Usage, size: int) -> list[Subject]:
    """Phrases, then single words, each the rarest first.

    A word that many of `size` pages mention is the site's daily vocabulary, and is left out.
    """
    common = max(COMMON_FLOOR, COMMON_SHARE * size)
    kept = (found for found in subjects if found.is_phrase or usage.df[found.key] <= common)
    return sorted(kept, key=lambda found: (not found.is_phrase, usage.df[found.key]))


def missing_links(subjects: list[Subject], usage: Usage) -> list[MissingLink]:
    """The links worth adding. Frequent mentions of rare phrases come first."""

    def rank(link: MissingLink) -> tuple[bool, float]:
        return not link.subject.is_phrase, -link.tf / usage.df[link.subject.key]

    # Thousands of sites may share a subject, such as "privacy policy".
    mentions: defaultdict[tuple[str, str], list[Card]] = defaultdict(list)
    for key in {found.key for found in subjects}:
        for card in usage.mentions[key]:
            mentions[card.site, key].append(card)
    links = (_links_to(found, mentions[found.site, found.key], usage) for found in subjects)
    best = (nsmallest(LINKS_PER_SUBJECT, some, rank) for some in links)
    return sorted(chain.from_iterable(best), key=rank)


def _main_keyphrase(card: Card) -> Pick | None:
    """A phrase from the title; else one of the first words, if from the title; else a phrase."""
    candidates = chain(
        (pick for pick in card.keywords if pick.is_phrase and pick.key in card.in_title),
        (pick for pick in card.keywords[:SUBJECT_RANKS] if pick.key in card.in_title),
        (pick for pick in card.keywords[:1] if pick.is_phrase),
    )
    return next(candidates, None)


def _links_to(subject: Subject, sources: list[Card], usage: Usage) -> Iterable[MissingLink]:
    """To a page that has it in its title, from those that say less, yet more than a word."""
    titled = [card for card in subject.cards if subject.key in card.in_title]
    if not titled:
        return
    target = max(titled, key=lambda card: usage.tf(card, subject.key))
    served = {*subject.cards, *(source for card in subject.cards for source in card.linked_from)}
    least, most = 1 if subject.is_phrase else 2, max(1, usage.tf(target, subject.key))
    for source in sources:
        if _could_link(source, target) and source not in served:
            tf = usage.tf(source, subject.key)
            if least <= tf <= most:
                yield MissingLink(source, target, subject, tf)


def _could_link(source: Card, target: Card) -> bool:
    """Plain texts cannot, and a front's links change by the hour."""
    is_alike = source.lang == target.lang
    return is_alike and source.kind is not Kind.FRONT and bool(source.links or target.linked_from)
