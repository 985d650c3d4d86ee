"""What the report keeps in memory of each document: all but its text."""

from collections import Counter
from dataclasses import dataclass, field
from sys import intern
from typing import NamedTuple

from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.corpus.document import Document
from keywd_scrapy.extractors.registry import Extractors
from keywd_scrapy.report.matching import Finder, identify
from keywd_scrapy.report.paths import document_path
from keywd_scrapy.text.page import Kind
from keywd_scrapy.text.urls import site_of

MAX_LABEL_LENGTH = 160


class Pick(NamedTuple):
    """An extractor's keyword, with the key that its other forms share."""

    term: str
    score: float
    key: str
    is_phrase: bool


@dataclass(eq=False, slots=True, kw_only=True)
class Card:
    """A document's index card."""

    url: str
    label: str
    """The title, or the URL if there is none, cut to `MAX_LABEL_LENGTH`."""
    path: str
    site: str
    lang: str
    kind: Kind
    pagerank: float
    duplicates: tuple[str, ...]
    picks: dict[str, list[Pick]]
    """Each extractor's keywords."""
    other_sites: tuple[str, ...]
    """The other sites that it links to."""
    in_title: dict[str, Pick]
    """Any extractor's keywords that the title names, by key."""
    links: list["Card"] = field(default_factory=list, repr=False)
    linked_from: list["Card"] = field(default_factory=list, repr=False)

    @property
    def keywords(self) -> list[Pick]:
        """The first extractor's keywords, on which the site's profile rests."""
        return next(iter(self.picks.values()))

    @property
    def terms(self) -> list[str]:
        """`keywords` as they are spelled."""
        return [pick.term for pick in self.keywords]

    def finders(self) -> Counter[str]:
        """How many extractors have found each keyword, by key."""
        return Counter(key for picks in self.picks.values() for key in {p.key for p in picks})


def read_cards(corpus: Corpus, extractors: Extractors) -> dict[str, Card]:
    """The cards by URL, in corpus order. A card's `linked_from` has the strongest page first."""
    cards, targets = {}, {}
    for document in corpus:
        cards[document.url] = _card(document, corpus, extractors)
        urls = dict.fromkeys(corpus.resolve(link.url) for link in document.links)
        targets[document.url] = [intern(url) for url in urls if url and url != document.url]
    for card in sorted(cards.values(), key=by_strength):
        card.links = [cards[url] for url in targets.pop(card.url)]
        for target in card.links:
            target.linked_from.append(card)
    return cards


def by_strength(card: Card) -> tuple[float, str]:
    """A sort key: highest PageRank first, then by URL."""
    return -card.pagerank, card.url


def _card(document: Document, corpus: Corpus, extractors: Extractors) -> Card:
    picks = {
        name: [Pick(term, score, *identify(term, document.lang)) for term, score in keywords]
        for name, keywords in extractors.keywords(document, corpus).items()
    }
    label = document.title or document.url
    site = site_of(document.url)
    linked = {site_of(link.url) for link in document.links} - {site}
    return Card(
        url=document.url,
        label=label if len(label) <= MAX_LABEL_LENGTH else label[: MAX_LABEL_LENGTH - 1] + "…",
        path=document_path(document.url),
        site=site,
        other_sites=tuple(map(intern, linked)),
        lang=document.lang,
        kind=document.kind,
        pagerank=document.pagerank,
        duplicates=document.duplicates,
        picks=picks,
        in_title=_in_title(document, picks),
    )


def _in_title(document: Document, picks: dict[str, list[Pick]]) -> dict[str, Pick]:
    by_key = {pick.key: pick for found in picks.values() for pick in found}
    named = Finder(by_key).find(document.title[:MAX_LABEL_LENGTH], document.lang)
    return {by_key[key].key: by_key[key] for key in named}
