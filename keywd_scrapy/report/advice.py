"""What keywords and links together suggest to an editor."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from keywd_scrapy.report.cards import Card, Pick, by_strength
from keywd_scrapy.report.matching import Finder
from keywd_scrapy.report.usage import Mention, Usage
from keywd_scrapy.text.page import Kind

SUBJECT_RANKS = 3
COMMON_SHARE = 0.1
COMMON_FLOOR = 8


class Subject(NamedTuple):
    """A main keyphrase, with the pages of one site that have it, the strongest first."""

    key: str
    term: str
    cards: list[Card]


class MissingLink(NamedTuple):
    """A page that speaks of another page's subject and does not link to it."""

    mention: Mention
    key: str
    term: str
    target: Card


def subjects_of(cards: Iterable[Card]) -> list[Subject]:
    """The main keyphrases of the articles, those that most pages share first."""
    owners: defaultdict[tuple[str, str], list[tuple[Card, Pick]]] = defaultdict(list)
    for card in sorted(cards, key=by_strength):
        if card.kind is not Kind.FRONT and (pick := _main_keyphrase(card)):
            owners[card.site, pick.key].append((card, pick))
    subjects = (
        Subject(key, found[0][1].term, [card for card, _ in found])
        for (_, key), found in owners.items()
    )
    return sorted(subjects, key=lambda subject: -len(subject.cards))


def rivalries(subjects: list[Subject]) -> list[Subject]:
    """The subjects for which pages compete."""
    return [subject for subject in subjects if len(subject.cards) > 1]


def missing_links(subjects: list[Subject], usage: Usage, size: int) -> list[MissingLink]:
    """The links worth adding in a corpus of `size` pages, the most telling mention first.

    A word that stands on many pages is the site's vocabulary, and no reason for a link.
    """
    common = max(COMMON_FLOOR, COMMON_SHARE * size)
    rare = (subject for subject in subjects if usage.df[subject.key] <= common)
    found = [link for subject in rare for link in _links_to(subject, usage)]
    return sorted(found, key=lambda link: (-link.mention.tf, link.term, link.mention.card.url))


def _main_keyphrase(card: Card) -> Pick | None:
    """The best of a page's first keywords that its title names too."""
    best = card.keywords[:SUBJECT_RANKS]
    in_title = Finder(pick.key for pick in best).find(card.label, card.lang)
    return next((pick for pick in best if pick.key in in_title), None)


def _links_to(subject: Subject, usage: Usage) -> Iterable[MissingLink]:
    """From pages that say less about the subject than its own page does."""
    target = max(subject.cards, key=lambda card: usage.tf(card, subject.key))
    served = {*subject.cards, *(source for card in subject.cards for source in card.linked_from)}
    for mention in usage.mentions[subject.key]:
        source = mention.card
        could_link = source.site == target.site and source.links and source.kind is not Kind.FRONT
        telling = mention.tf > 1 or " " in subject.term or subject.key in source.finders()
        lesser = mention.tf < usage.tf(target, subject.key)
        if could_link and telling and lesser and source not in served:
            yield MissingLink(mention, subject.key, subject.term, target)
