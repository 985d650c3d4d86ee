"""What the report says of the last crawl: changes, findings, advice and skipped URLs.

Unlike `content.Content`, it may differ from run to run while the documents stay the same.
"""

from collections import defaultdict

from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.corpus.unread import Unread
from keywd_scrapy.corpus.visit import Visit
from keywd_scrapy.lang.matching import keyword_key
from keywd_scrapy.questions.audit import audit
from keywd_scrapy.questions.changes.compare import compare_crawls
from keywd_scrapy.questions.keyword_use import CrawlCount, counts_by_crawl
from keywd_scrapy.report.entries import Entries


class Status(Entries):
    """A selection has findings and advice, but no changes and no skipped URLs."""

    def __init__(self, corpus: Corpus, leading: dict[str, int]) -> None:
        """`leading` has each leading keyword's occurrences."""
        super().__init__(corpus)
        is_whole = corpus is corpus.whole
        self.audit, self.unread = audit(corpus), Unread.of(corpus.store)
        self.omissions = corpus.store.visits.omitted() if is_whole else []
        self.changes = changes = compare_crawls(corpus) if is_whole else None
        shifts = changes.rising + changes.falling if changes else []
        now = {shift.term: shift.after for shift in shifts} | leading
        counts = counts_by_crawl(corpus, now) if changes else {}
        self.by_crawl = {keyword_key(term, corpus.lang): own for term, own in counts.items()}
        """The past counts of the leading keywords, and of those that rose or fell, by key."""

    def counts_of(self, term: str) -> list[CrawlCount]:
        """`by_crawl` for a term that rose or fell."""
        return self.by_crawl[keyword_key(term, self.corpus.lang)]

    def reasons(self) -> list[tuple[str, list[Visit]]]:
        """The omissions by reason, the most frequent first."""
        groups: defaultdict[str, list[Visit]] = defaultdict(list)
        for omission in self.omissions:
            groups[omission.reason].append(omission)
        return sorted(groups.items(), key=lambda group: (-len(group[1]), group[0]))
