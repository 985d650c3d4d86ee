"""What keywords and links together suggest to an editor."""

from collections.abc import Iterable
from typing import NamedTuple

from keywd_scrapy.report.cards import Card, Pick, by_strength
from keywd_scrapy.report.matching import Finder, is_phrase
from keywd_scrapy.report.usage import Usage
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
    """A page that names another page's subject `tf` times and does not link to it."""

    source: Card
    target: Card
    subject: Subject
    tf: int


def subjects_of(cards: Iterable[Card]) -> list[Subject]:
    """The main keyphrases of all but fronts, those that most pages share first."""
    subjects: dict[tuple[str, str], Subject] = {}
    for card in sorted(cards, key=by_strength):
        if card.kind is not Kind.FRONT and (pick := _main_keyphrase(card)):
            subject = subjects.setdefault((card.site, pick.key), Subject(pick.key, pick.term, []))
            subject.cards.append(card)
    return sorted(subjects.values(), key=lambda subject: -len(subject.cards))


def specific(subjects: list[Subject], usage: Usage, size: int) -> list[Subject]:
    """Without the single words that many of `size` pages mention: a site's daily vocabulary."""
    common = max(COMMON_FLOOR, COMMON_SHARE * size)
    return [
        subject
        for subject in subjects
        if usage.df[subject.key] <= common or is_phrase(subject.term, subject.cards[0].lang)
    ]


def missing_links(subjects: list[Subject], usage: Usage) -> list[MissingLink]:
    """The links worth adding, the most frequent mention first."""
    found = [link for subject in subjects for link in _links_to(subject, usage)]
    return sorted(found, key=lambda link: (-link.tf, link.subject.key, link.source.url))


def _main_keyphrase(card: Card) -> Pick | None:
    """The best of a page's first keywords that its title names too; else a phrase that leads."""
    best = card.keywords[:SUBJECT_RANKS]
    in_title = Finder(pick.key for pick in best).find(card.label, card.lang)
    candidates = [pick for pick in best if pick.key in in_title]
    candidates += [pick for pick in best[:1] if is_phrase(pick.term, card.lang)]
    return next(iter(candidates), None)


def _links_to(subject: Subject, usage: Usage) -> Iterable[MissingLink]:
    """From pages that say less about the subject than its own page, but more than a word."""
    target = max(subject.cards, key=lambda card: usage.tf(card, subject.key))
    served = {*subject.cards, *(source for card in subject.cards for source in card.linked_from)}
    least = 1 if is_phrase(subject.term, target.lang) else 2
    most = usage.tf(target, subject.key) + 1  # the title counts for one
    for source in usage.mentions[subject.key]:
        tf = usage.tf(source, subject.key)
        if least <= tf < most and source not in served and _could_link(source, target):
            yield MissingLink(source, target, subject, tf)


def _could_link(source: Card, target: Card) -> bool:
    """Plain texts cannot, and a front's links change by the hour."""
    is_alike = (source.site, source.lang) == (target.site, target.lang)
    return is_alike and source.kind is not Kind.FRONT and bool(source.links or target.linked_from)
