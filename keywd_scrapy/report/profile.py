"""What a corpus is about: everything that the report's pages show, worked out once."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations
from math import log
from statistics import fmean
from typing import NamedTuple

from keywd_scrapy.analysis.changes.compare import compare
from keywd_scrapy.analysis.changes.shifts import Shift
from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.corpus.visit import Visit
from keywd_scrapy.extractors.registry import Extractors
from keywd_scrapy.report.advice import missing_links, specific, subjects_of
from keywd_scrapy.report.cards import Card, by_strength, read_cards
from keywd_scrapy.report.context import concordance
from keywd_scrapy.report.matching import identify, overlap
from keywd_scrapy.report.sections import Part, described, sections, sites
from keywd_scrapy.report.topics import Topic, distinct, topics_of
from keywd_scrapy.report.trends import trends
from keywd_scrapy.report.usage import Usage

LEADING_KEYWORDS = 200
NEIGHBOURS = 12


class Host(NamedTuple):
    """A host that the corpus has pages of, or links to."""

    name: str
    pagerank: float
    pages: int
    linking_pages: int


class Profile:
    """The corpus as a whole. It holds no texts, so it fits into memory where they would not."""

    PLACES_SHOWN = 30
    LINKS_SHOWN = 100

    def __init__(self, corpus: Corpus, extractors: Extractors) -> None:
        self.corpus = corpus
        self.extractors = extractors.names
        self.by_url = read_cards(corpus, extractors)
        self.cards = list(self.by_url.values())
        self.omissions = corpus.store.visits.omitted()
        self.changes = compare(corpus)

        topics = topics_of(self.cards)
        self.all_sites = sites(self.cards)
        self.sites = described(self.all_sites, topics, len(corpus))
        self.sections = described(sections(self.cards), topics, len(corpus))
        self.leading = _leading(topics, self.sites + self.sections)

        subjects = subjects_of(self.cards)
        shifts = self.changes.rising + self.changes.falling if self.changes else []
        shifting = set(map(self.key_of, shifts))
        followed = shifting | {subject.key for subject in subjects}
        self.usage = Usage(corpus, self.by_url, set(self.leading), followed)
        self.trends = trends(
            corpus, {key: self.usage.total(key) for key in {*self.leading, *shifting}}
        )

        subjects = specific(subjects, self.usage, len(corpus))
        self.rivalries = [subject for subject in subjects if len(subject.cards) > 1]
        self.missing_links = missing_links(subjects, self.usage)
        self.places = {topic: self._places(topic) for topic in self.leading.values()}
        self.lines = concordance(corpus, self.usage, self._quoted())

    def key_of(self, shift: Shift) -> str:
        """The key of a rising or falling term, in the language of the page that moved it most."""
        page = self.card_at(shift.pages[0][0])
        return identify(shift.term, page.lang if page else self.corpus.lang)[0]

    def card_at(self, url: str) -> Card | None:
        """The card of the document that a link leads to."""
        return self.by_url.get(self.corpus.resolve(url) or url)

    def strongest(self) -> list[Card]:
        """The pages that others link to, by PageRank."""
        return sorted((card for card in self.cards if card.linked_from), key=by_strength)

    def hosts(self) -> list[Host]:
        """By PageRank, then by the number of other sites' pages that link there, then by name."""
        pages = Counter(card.site for card in self.cards)
        linking = Counter(site for card in self.cards for site in card.other_sites)
        ranks = self.corpus.store.documents.hosts().items()
        hosts = (Host(name, rank, pages[name], linking[name]) for name, rank in ranks)
        return sorted(hosts, key=lambda host: (-host.pagerank, -host.linking_pages, host.name))

    def languages(self) -> list[tuple[str, int]]:
        """Each language's number of pages, the largest first."""
        return Counter(sorted(card.lang for card in self.cards)).most_common()

    def agreement(self) -> dict[tuple[str, str], float]:
        """The share of a page's keywords that each two extractors have in common, on average."""
        return {
            pair: fmean([_common_share(card, *pair) for card in self.cards] or [0])
            for pair in combinations(self.extractors, 2)
        }

    def reasons(self) -> list[tuple[str, list[Visit]]]:
        """The omissions by reason, the most frequent first."""
        groups: defaultdict[str, list[Visit]] = defaultdict(list)
        for omission in self.omissions:
            groups[omission.reason].append(omission)
        return sorted(groups.items(), key=lambda group: (-len(group[1]), group[0]))

    def by_pages(self, topics: Iterable[Topic]) -> list[Topic]:
        """Ordered by the pages that have them as a keyword, then by those that mention them."""
        return sorted(topics, key=lambda topic: (-len(topic.pages), -self.usage.df[topic.key]))

    def highlights(self, count: int) -> list[Topic]:
        """The weightiest keywords, preferring those that other pages mention too."""

        def score(topic: Topic) -> float:
            return topic.weight * log(1 + self.usage.df[topic.key])

        ranked = sorted(self.leading.values(), key=score, reverse=True)
        return self.by_pages(distinct(ranked, count))

    def reach(self, topics: list[Topic]) -> int:
        """The most pages that have or mention any of these keywords."""
        return max((max(len(t.pages), self.usage.df[t.key]) for t in topics), default=1)

    def neighbours(self, topic: Topic) -> list[Topic]:
        """The leading keywords that share most paragraphs with one, by Dice's coefficient."""
        habits = self.usage.habits
        company = habits[topic.key].company

        def dice(key: str) -> float:
            return 2 * company[key] / (company[topic.key] + habits[key].company[key])

        others = (key for key in sorted(company) if not overlap(key, topic.key))
        return [self.leading[key] for key in sorted(others, key=dice, reverse=True)[:NEIGHBOURS]]

    def _places(self, topic: Topic) -> list[Card]:
        """The pages that have or mention a leading keyword: by its weight there, then by tf."""
        return sorted(
            dict.fromkeys([*topic.pages, *self.usage.mentions[topic.key]]),
            key=lambda card: (-topic.pages.get(card, 0), -self.usage.tf(card, topic.key)),
        )

    def _quoted(self) -> Iterator[tuple[Card, str]]:
        for topic, cards in self.places.items():
            yield from ((card, topic.key) for card in cards[: self.PLACES_SHOWN])
        for link in self.missing_links[: self.LINKS_SHOWN]:
            yield link.source, link.subject.key


def _leading(topics: dict[str, Topic], parts: list[Part]) -> dict[str, Topic]:
    """The keywords that get a page, by key, the weightiest first."""
    chosen = set(distinct(topics.values(), LEADING_KEYWORDS))
    chosen.update(topic for part in parts for topic in part.topics)
    return {key: topic for key, topic in topics.items() if topic in chosen}


def _common_share(card: Card, one: str, other: str) -> float:
    first, second = ({pick.key for pick in card.picks[name]} for name in (one, other))
    return len(first & second) / max(len(first), len(second), 1)
