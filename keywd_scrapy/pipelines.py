"""The steps from a response to the index, in the order that `settings.py` gives them."""

from typing import Self, cast

from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem

from keywd_scrapy.corpus import steps
from keywd_scrapy.corpus.records import Outcome, Text, digest_of
from keywd_scrapy.items import PageItem
from keywd_scrapy.spiders.keywd import KeywdSpider
from keywd_scrapy.text.page import UnreadablePage


class _Pipeline:
    def __init__(self, spider: KeywdSpider) -> None:
        self.spider = spider

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(cast(KeywdSpider, crawler.spider))

    def drop(self, item: PageItem, reason: str) -> DropItem:
        """Store a page that goes no further, for its links and in case the corpus wants it."""
        self.spider.commit(item.work)
        return DropItem(reason, log_level="DEBUG")


class ExtractPipeline(_Pipeline):
    """Finds a page's title, main text and links."""

    def process_item(self, item: PageItem) -> PageItem:
        """Drops a page that cannot be read, says `noindex` or has no text."""
        work = item.work
        try:
            work.page = work.page or steps.extract(item.url, work.html, work.robots_tag)
        except UnreadablePage as error:
            work.visit = work.visit._replace(outcome=Outcome.SKIPPED, reason=str(error))
            raise self.drop(item, str(error)) from None
        item.title, item.text = work.page.title, steps.text_alone(work.page).text
        item.links = [{"url": link.url, "anchor": link.anchor} for link in work.page.links]
        if work.page.noindex or not item.text:
            raise self.drop(item, "nothing to index")
        return item


class DedupePipeline(_Pipeline):
    """Keeps copies out of the feed. Which of them stands for the rest is settled at the end."""

    def __init__(self, spider: KeywdSpider) -> None:
        super().__init__(spider)
        self._seen: set[str] = set()

    def process_item(self, item: PageItem) -> PageItem:
        """Drops a page whose text, or whose canonical URL and title, an earlier one had."""
        canonical = item.work.page and item.work.page.canonical
        # Some sites give every page the same canonical link, so that alone proves nothing.
        keys = {digest_of(item.text), digest_of(canonical or item.url, item.title)}
        if keys & self._seen and self.spider.job.writer.options.dedupe != "none":
            raise self.drop(item, "duplicate")
        self._seen |= keys
        return item


class TokenizePipeline(_Pipeline):
    """Detects the language and counts the terms."""

    def process_item(self, item: PageItem) -> PageItem:
        """A text that the index has already is not tokenized again."""
        writer, text = self.spider.job.writer, Text(item.title, None, item.text)
        entry = writer.index.entries.get(text.digest) or steps.tokenize(text, writer.options.dedupe)
        item.work.entry, item.lang = entry, entry.analysis.lang
        return item


class IndexPipeline(_Pipeline):
    """Commits the page to the library and its terms to the index."""

    def process_item(self, item: PageItem) -> PageItem:
        """From here on, no stop loses the page."""
        self.spider.commit(item.work)
        return item
