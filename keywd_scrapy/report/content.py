"""What the report says of the documents: the analyses' results, with the names of their pages."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any, NamedTuple

import numpy as np

from keywd_scrapy.corpus.corpus import Corpus, title_order
from keywd_scrapy.extractors.registry import Extractors
from keywd_scrapy.questions.about import about
from keywd_scrapy.questions.compare import Comparison, compare
from keywd_scrapy.questions.keyword_use import neighbours
from keywd_scrapy.questions.links import Links
from keywd_scrapy.questions.page_keywords import CountedKeyword, PageKeywords
from keywd_scrapy.questions.periods import By, Timeline, period_label
from keywd_scrapy.questions.sections import Part, Structure
from keywd_scrapy.questions.similar import nearest_pages
from keywd_scrapy.questions.trends import trends_of
from keywd_scrapy.report import paths
from keywd_scrapy.report.entries import Entries, Entry

ABOUT_ROWS = 30
"""Of the site's keywords, and of its names."""
LEADING_KEYWORDS = 50, 200
"""The fewest and the most keywords that get a page. In between it is one for four pages."""
MAX_PARTS = 30
KEYWORDS_PER_GROUP = 6
COMPARED_SITES = 6
MAX_PERIODS = 60
STORIES = 10
SIMILAR_PAGES = 5

_LONGER: dict[By, By] = {"day": "week", "week": "month", "month": "year"}
_NUMBER = re.compile(r"(?:(?<=\d)\.)?(\d+)")


class Group(NamedTuple):
    """The pages of a `site`, `section`, `topic` or `name`. `detail` is a site or a name's type."""

    kind: str
    name: str
    detail: str
    pages: list[int]
    keywords: list[CountedKeyword]
    file: str
    front: int | None = None


class Content(Entries):
    """What depends on the documents alone. It holds no texts."""

    def __init__(self, corpus: Corpus, extractors: Extractors) -> None:
        super().__init__(corpus)
        self.by_title = sorted(range(len(corpus)), key=lambda n: _natural_order(self.entries[n]))
        self.pageranks: list[float] = list(corpus.column("pagerank").values())
        self.similar = nearest_pages(corpus, SIMILAR_PAGES)
        self.links = Links(corpus)
        self.hosts = self.links.hosts()
        self.about = about(corpus, ABOUT_ROWS)
        self._find_periods()
        self._count_keywords(extractors)
        self._find_groups(Structure(corpus, self.links))

    def text(self, page: int) -> str:
        """A page's text, read from the store."""
        return self.corpus.text(self.entries[page].url)

    def terms(self, page: int) -> list[str]:
        """A page's keywords by the first extractor."""
        return self.keywords.terms_of(page)

    def keyword(self, term: str) -> CountedKeyword:
        """The figures of a term that an analysis of the whole corpus has named."""
        return self.keywords.counted(self.mentions.number_of[term, self.corpus.lang], term)

    def by_period(self, pages: Iterable[int]) -> list[int]:
        """How many of these pages each of `periods` has."""
        counts = np.bincount(self._periods[list(pages)], minlength=len(self.periods) + 1)
        return list(counts[1:].tolist())

    def time_line(self, keyword: CountedKeyword) -> list[int]:
        """`by_period` for the pages that have a keyword in their title or text."""
        key = keyword.number
        return self.by_period(self.mentions.titled(key).union(self.mentions.pages(key)))

    @staticmethod
    def trends_name(period: str) -> str:
        """The page on what rose and fell in a period."""
        return f"trends-{period}.html"

    def strongest(self, count: int) -> list[int]:
        """Of the pages that others link to, the first by PageRank."""
        linked = np.flatnonzero(self.links.incoming[: len(self.entries)]).tolist()
        return sorted(linked, key=lambda n: (-self.pageranks[n], self.entries[n].url))[:count]

    def tally(self, field: str) -> list[tuple[str, int]]:
        """How many pages have each value of a field of `Entry`, the most frequent first."""
        values = (getattr(entry, field) or () for entry in self.entries)
        flat = chain.from_iterable([v] if isinstance(v, str) else set(v) for v in values)
        return Counter(sorted(flat)).most_common()

    def _find_periods(self) -> None:
        """The periods of the trends, or longer ones if `MAX_PERIODS` would leave many pages out."""
        timeline = own = Timeline(self.corpus)
        while True:
            numbers = timeline.numbers.values()
            span = range(min(numbers, default=0), max(numbers, default=-1) + 1)[-MAX_PERIODS:]
            left_out = sum(number not in span for number in numbers)
            if left_out <= len(numbers) / 10 or timeline.by not in _LONGER:
                break
            timeline = Timeline(self.corpus, _LONGER[timeline.by])
        self.timeline = timeline
        self._find_trends([own] if timeline is own else [own, timeline])
        self.periods = [period_label(number, timeline.by) for number in span]
        places = {number: place for place, number in enumerate(span, 1)}
        found = (places.get(timeline.numbers.get(url, -1), 0) for url in self.corpus.urls)
        self._periods = np.fromiter(found, int)

    def _find_trends(self, timelines: list[Timeline]) -> None:
        """Of the latest periods that have pages. The report opens with the last that says most."""
        periods = [(t, n) for t in timelines for n in sorted({*t.numbers.values()})[-MAX_PERIODS:]]
        self.all_trends = trends_of(self.corpus, periods, STORIES) if periods else []
        own = [found for found in self.all_trends if found.by == timelines[0].by]
        self.trends = max(
            reversed(own), key=lambda t: (not t.thin, bool(t.rising or t.falling)), default=None
        )

    def _count_keywords(self, extractors: Extractors) -> None:
        corpus = self.corpus
        own = [keyword.term for keyword in self.about.keywords]
        others = {term: tuple[str, ...]() for topic in self.about.topics for term in topic.keywords}
        others |= {keyword.term: keyword.also for keyword in self.about.keywords}
        self.keywords = PageKeywords(corpus, extractors, others)
        self.mentions = self.keywords.mentions
        wanted = int(np.clip(len(corpus) // 4, *LEADING_KEYWORDS))
        ranked = chain(
            map(self.keyword, own), map(self.keywords.counted, self.keywords.weightiest())
        )
        self.leading = {keyword.number: keyword for keyword in islice(_distinct(ranked), wanted)}
        """The keywords that get a page, by number: those of `about`, then the weightiest."""
        self.neighbours = neighbours(self.mentions, list(self.leading))

    def _find_groups(self, structure: Structure) -> None:
        self.all_sites, self.section_count = structure.sites, len(structure.sections)
        several = structure.sites if len(structure.sites) > 1 else []
        self.sites = [self._part("site", part) for part in several[:MAX_PARTS]]
        self.sections = [self._part("section", part) for part in structure.sections[:MAX_PARTS]]
        self.topics = [
            self._group("topic", topic.label, "", topic.urls, map(self.keyword, topic.keywords))
            for topic in self.about.topics
        ]
        self.names = [self._group("name", n.name, n.type, n.urls, None) for n in self.about.names]
        self.groups = [*self.sites, *self.sections, *self.topics, *self.names]
        self.comparisons = list(self._comparisons())

    def _part(self, kind: str, part: Part) -> Group:
        first = "" if part.front is None else self.entries[part.front].url
        file = paths.group_name(kind, part.name, part.site, first)
        keywords = self._distinctive(part.pages)
        return Group(kind, part.name, part.site, part.pages, keywords, file, part.front)

    def _group(
        self,
        kind: str,
        name: str,
        detail: str,
        urls: Iterable[str],
        keywords: Iterable[CountedKeyword] | None,
    ) -> Group:
        pages = [self.numbers[url] for url in urls]
        found = self._distinctive(pages) if keywords is None else list(keywords)
        return Group(kind, name, detail, pages, found, paths.group_name(kind, name, detail))

    def _distinctive(self, pages: list[int]) -> list[CountedKeyword]:
        keys = self.keywords.distinctive(pages)
        found = (self.leading.get(key) or self.keywords.counted(key) for key in keys)
        return list(islice(_distinct(found), KEYWORDS_PER_GROUP))

    def _comparisons(self) -> Iterator[tuple[Group, Comparison]]:
        """The largest sites, each against all other pages. Two sites need one comparison."""
        is_pair = sum(len(site.pages) for site in self.sites[:2]) == len(self.entries)
        for site in self.sites[: 1 if is_pair else COMPARED_SITES]:
            own = {self.entries[page].url for page in site.pages}
            yield site, compare(self.corpus.only(own), self.corpus.only(self.numbers.keys() - own))


def _distinct(keywords: Iterable[CountedKeyword]) -> Iterator[CountedKeyword]:
    """Those that differ from all before them, in key and in spelling."""
    seen: set[Any] = set()
    for keyword in keywords:
        if seen.isdisjoint(marks := (keyword.number, keyword.term.casefold())):
            seen.update(marks)
            yield keyword


def _natural_order(entry: Entry) -> tuple[str, str, str]:
    """As the corpus is ordered, but 2 before 2.2, and that before 10.2."""
    return title_order(_NUMBER.sub(lambda number: number[1].zfill(12), entry.label), entry.url)
