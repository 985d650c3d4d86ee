"""What the report says of the last crawl. It may differ while the documents stay the same."""

from collections import Counter, defaultdict

from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.corpus.unread import Unread
from keywd_scrapy.corpus.visit import Visit
from keywd_scrapy.lang.matching import keyword_key
from keywd_scrapy.questions.audit import Severity, audit
from keywd_scrapy.questions.changes.compare import compare_crawls
from keywd_scrapy.questions.past_counts import CrawlCount, counts_by_crawl
from keywd_scrapy.report.entries import Entries
from keywd_scrapy.report.publishing import Notes


class Faults(Entries):
    """The audit, and the skipped URLs, of which a selection has none."""

    def __init__(self, corpus: Corpus) -> None:
        super().__init__(corpus)
        self.audit = audit(corpus)
        self.omissions = corpus.store.visits.omitted() if corpus is corpus.whole else []

    def reasons(self) -> list[tuple[str, list[Visit]]]:
        """The omissions by reason, the most frequent first."""
        groups: defaultdict[str, list[Visit]] = defaultdict(list)
        for omission in self.omissions:
            groups[omission.reason].append(omission)
        return sorted(groups.items(), key=lambda group: (-len(group[1]), group[0]))

    def counts(self) -> Notes:
        """What the overview shows of them."""
        severities = Counter(finding.severity for finding in self.audit.findings)
        return {severity.value: severities[severity] for severity in Severity} | {
            "pages": len(self.corpus),
            "tasks": len(self.audit.tasks),
            "advice": len(self.audit.rivalries) + len(self.audit.missing_links),
            "duplicates": sum(map(len, self.corpus.column("duplicates").values())),
            "skipped": [(reason, len(group)) for reason, group in self.reasons()],
        }


class Status(Entries):
    """The changes since the crawl before, of which a selection has none."""

    def __init__(self, corpus: Corpus, leading: dict[str, int]) -> None:
        """`leading` has each leading keyword's occurrences."""
        super().__init__(corpus)
        self.unread = Unread.of(corpus.store)
        self.changes = changes = compare_crawls(corpus) if corpus is corpus.whole else None
        shifts = changes.rising + changes.falling if changes else []
        now = {shift.term: shift.after for shift in shifts} | leading
        counts = counts_by_crawl(corpus, now) if changes else {}
        self.by_crawl = {keyword_key(term, corpus.lang): own for term, own in counts.items()}
        """The past counts of the leading keywords, and of those that rose or fell, by key."""

    def counts_of(self, term: str) -> list[CrawlCount]:
        """`by_crawl` for a term that rose or fell."""
        return self.by_crawl[keyword_key(term, self.corpus.lang)]
