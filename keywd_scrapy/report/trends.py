"""How often keywords stood on the site at each crawl."""

from collections import Counter
from typing import NamedTuple

from keywd_scrapy.analysis.changes.compare import trend
from keywd_scrapy.analysis.changes.snapshot import snapshots
from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.report.matching import Finder
from keywd_scrapy.text.language import detect
from keywd_scrapy.text.page import Page

MIN_CRAWLS = 3


class Point(NamedTuple):
    """A keyword's occurrences after the crawl that began at a Unix time."""

    time: float
    occurrences: int


def trends(corpus: Corpus, now: dict[str, int]) -> dict[str, list[Point]]:
    """The line that leads to each key's present count. There is none before `MIN_CRAWLS` crawls."""
    if len(snapshots(corpus.store, MIN_CRAWLS)) < MIN_CRAWLS:
        return {}
    finder = Finder(now)

    def count(text: Page) -> Counter[str]:
        found = finder.find(text.text, text.stated_lang or detect(f"{text.title}\n{text.text}"))
        return Counter({key: len(spans) for key, spans in found.items()})

    crawls = trend(corpus, Counter(now), count)
    return {key: [Point(time, counts[key]) for time, counts in crawls] for key in now}
