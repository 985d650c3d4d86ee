"""The steps from a response to the store, in the order that `settings.py` gives them."""

from dataclasses import fields
from typing import Any, Self

from itemadapter import ItemAdapter
from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem

from keywd_scrapy.corpus.visit import Outcome
from keywd_scrapy.crawl.job import Job
from keywd_scrapy.crawl.underway import Underway
from keywd_scrapy.items import Page
from keywd_scrapy.lang.detection import detect
from keywd_scrapy.read import readers
from keywd_scrapy.read.page import UnreadablePage, digest_of
from keywd_scrapy.spiders.keywd import job_of


class _Pipeline:
    """A step for the pages of the keywd spider. Any other item passes untouched."""

    def __init__(self, job: Job) -> None:
        self.job = job

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        """Raises `NotConfigured` for another spider."""
        return cls(job_of(crawler))

    def process_item(self, item: Any) -> Any:
        """Raises `DropItem` for a page that goes no further, and has been stored as it is."""
        if not (underway := self._underway(item)):
            return item
        with underway.step() as page:
            self.process_page(page, underway)
        return page

    def process_page(self, page: Page, underway: Underway) -> None:
        """The step itself."""
        raise NotImplementedError

    def commit(self, underway: Underway) -> None:
        """Store the page."""
        self.job.commit(underway.task, underway.visit, underway.to_store())

    def _underway(self, item: Any) -> Underway | None:
        """A pipeline may have returned a copy or a dictionary in the place of the page."""
        if same := [each for each in self.job.pages.values() if each.page is item]:
            return same[0]
        values = ItemAdapter(item)
        if not (underway := self.job.pages.get(values.get("url", ""))) or "text" not in values:
            return None
        for name in values.keys() & {field.name for field in fields(Page)}:
            setattr(underway.page, name, values[name])
        return underway


class ExtractPipeline(_Pipeline):
    """Finds a page's title, main text and metadata. The spider has read its links."""

    def process_item(self, item: Any) -> Any:
        """Drops a page that cannot be read, says `noindex` or has no text."""
        underway = self._underway(item)
        try:
            item = super().process_item(item)
        except UnreadablePage as error:
            assert underway
            visit = underway.visit._replace(outcome=Outcome.SKIPPED, reason=str(error))
            self.job.commit(underway.task, visit)
            raise DropItem(str(error), log_level="DEBUG") from None
        if underway and (item.noindex or not item.text):
            self.commit(underway)
            raise DropItem("nothing to index", log_level="DEBUG")
        return item

    def process_page(self, page: Page, underway: Underway) -> None:
        """A page whose body is that of the last crawl has been read already."""
        if page.tree is not None:
            readers.read(page, self.job.writer.options.selectors)
            self.job.writer.store.entries.fill_in(page, underway.visit.url)


class DedupePipeline(_Pipeline):
    """Keeps copies out of the feed. Which of them stands for the rest is settled at the end."""

    def __init__(self, job: Job) -> None:
        super().__init__(job)
        self._first: dict[str, str] = {}
        self._rejected: set[str] = set()

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        """Raises `NotConfigured` for another spider."""
        pipeline = super().from_crawler(crawler)
        for signal in (signals.item_dropped, signals.item_error):
            crawler.signals.connect(pipeline._note_rejection, signal)
        return pipeline

    def process_page(self, page: Page, underway: Underway) -> None:
        """Drops a page whose text, or whose canonical URL and title, an earlier one had."""
        # Some sites give every page the same canonical link, so that alone proves nothing.
        keys = digest_of(page.text), digest_of(page.canonical or page.url, page.title)
        firsts = filter(None, map(self._first.get, keys))
        earlier = [url for url in firsts if url not in self._rejected]
        if earlier and self.job.writer.options.dedupe != "none":
            # Later pipelines won't see it, and it may yet be the one that stands for the rest.
            if (original := self.job.state.get(earlier[0])) and original.content:
                stored = self.job.writer.store.pages.get(original.content)
                stored.edited -= page.edited - {"text"}
                page.with_edits_of(stored)
            self.commit(underway)
            raise DropItem("duplicate", log_level="DEBUG")
        self._first |= dict.fromkeys(keys, underway.visit.url)

    def _note_rejection(self, item: Any) -> None:
        """A text that a later pipeline keeps out of the corpus must not enter it as a copy."""
        if underway := self._underway(item):
            self._rejected.add(underway.visit.url)


class TokenizePipeline(_Pipeline):
    """Detects the language. The tokens wait for settling, when the site's template is gone."""

    def process_page(self, page: Page, underway: Underway) -> None:
        """A language that a pipeline has set stays."""
        page.lang = page.stated_lang or detect(f"{page.heading}\n{page.text}")


class IndexPipeline(_Pipeline):
    """Commits the page with its links to the store."""

    def process_page(self, page: Page, underway: Underway) -> None:
        """From here on, no stop loses the page."""
        self.commit(underway)
