"""What a site's owner should fix, found in what the crawl has stored. It asks no server."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Self

from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.questions.advice import Advice, MissingLink, Rivalry, advise
from keywd_scrapy.questions.audit import links
from keywd_scrapy.questions.audit.findings import CHECKS, NO_SOURCES, Finding, Severity, listed
from keywd_scrapy.questions.audit.pages import PageChecks
from keywd_scrapy.questions.audit.referrers import Source, Sources
from keywd_scrapy.questions.audit.rows import PageRow, page_rows
from keywd_scrapy.questions.audit.site import Site
from keywd_scrapy.questions.audit.tasks import Task, tasks_for
from keywd_scrapy.questions.audit.texts import EarlierTexts, Texts
from keywd_scrapy.questions.changes.snapshot import Snapshot

__all__ = [
    "CHECKS",
    "Audit",
    "Finding",
    "PageRow",
    "Severity",
    "Source",
    "Task",
    "audit",
    "page_rows",
]

_ORDER = {check: place for place, check in enumerate(CHECKS)}
_ADVICE = ("competing-pages", "missing-link")
_AMONG_PAGES = {"duplicate-title", "duplicate-description", "duplicate-content", "competing-pages"}
_WITHOUT_TAGS = {
    "broken-link",
    "linked-redirect",
    "redirect-chain",
    "redirect-loop",
    "orphan",
    "noindex",
}


@dataclass(frozen=True)
class Audit:
    """Findings are ordered by severity, then by check, then by URL; advice has the best first."""

    tasks: list[Task]
    """The to-do list, by the share of the PageRank that each task touches."""
    findings: list[Finding]
    unchecked: int
    """How many addresses of links and files nobody has asked for, or got no telling answer at."""
    untagged: int
    """How many HTML pages were stored without their tags, which most checks of a page need."""
    links_checked: bool
    """Whether a crawl has run with `--check-links`."""
    compared: bool
    """Whether there is an earlier crawl, against which findings may be `new`."""
    rivalries: list[Rivalry]
    missing_links: list[MissingLink]
    """These two are what the findings `competing-pages` and `missing-link` were made from."""
    made_with: dict[str, Any]


def audit(corpus: Corpus) -> Audit:
    """Run every check. A selection gets the findings on its pages, and in their links."""
    whole = corpus.whole
    site = Site(whole.store, whole.store.visits, whole.store.checks)
    findings = list(_findings(whole, site, Texts(whole)))
    unfit = {url for finding in findings if finding.check == "soft-404" for url in finding.pages}
    advice = _advice_for(corpus, unfit)
    findings += _as_findings(site, advice)
    if earlier := _Earlier.of(whole, site):
        findings = [replace(finding, new=earlier.lacks(finding, site)) for finding in findings]
    unchecked, untagged = list(site.unchecked().values()), list(site.untagged)
    if corpus is not whole:
        findings = list(_within(corpus, findings))
        unchecked = [sources for sources in unchecked if any(map(corpus.resolve, sources.urls))]
        untagged = list(filter(corpus.resolve, untagged))
    findings.sort(key=lambda f: (_ORDER[f.check], "" if f.check in _ADVICE else f.url))
    counts = len(unchecked), len(untagged)
    tasks = tasks_for(findings, whole.column("pagerank"))
    return Audit(
        tasks, findings, *counts, site.has_checks, bool(earlier), *advice, corpus.made_with()
    )


def _findings(corpus: Corpus, site: Site, texts: Texts) -> Iterator[Finding]:
    """Those of every check but the advice."""
    store = corpus.store
    seeds = {site.route(url).end for url in store.get("seeds", [])}
    ingested = {visit.url for visit in store.visits if not visit.crawl}
    in_feeds = {site.route(url).end for url in store.entries.in_feeds()}
    pages = PageChecks(site, texts, seeds)
    yield from links.link_findings(site)
    yield from links.broken_fragments(site)
    strangers = () if corpus.options.dedupe == "none" else pages.strangers()
    yield from links.broken_canonicals(site, strangers)
    yield from links.bad_sitemap_entries(site)
    yield from links.orphans(site, seeds | ingested | in_feeds | pages.error_pages)
    yield from pages.findings()


def _advice_for(corpus: Corpus, unfit: set[str]) -> Advice:
    """The advice on the whole corpus, as far as it is for the selected pages."""
    rivalries, missing = advise(corpus.whole)
    return Advice(
        [r for r in rivalries if any(map(corpus.resolve, r.urls)) and unfit.isdisjoint(r.urls)],
        [link for link in missing if corpus.resolve(link.source) and unfit.isdisjoint(link[:2])],
    )


def _as_findings(site: Site, advice: Advice) -> Iterator[Finding]:
    for term, urls in advice.rivalries:
        detail = (
            f'{len(urls)} pages are about "{term}": {listed(urls)}. Merge them, or set them apart.'
        )
        sources = site.incoming(urls[0])
        yield Finding("competing-pages", urls[0], detail, sources, quote=term, pages=urls)
    for link in advice.missing_links:
        detail = f'"{link.match}" could link to it in: {link.sentence}'
        sources = Sources.of({link.source: link.match})
        yield Finding("missing-link", link.target, detail, sources, quote=link.sentence)


def _within(selection: Corpus, findings: Iterable[Finding]) -> Iterator[Finding]:
    for finding in findings:
        pages = tuple(filter(selection.resolve, finding.pages))
        # Pages that share a fault with one another make sense only together.
        if pages and (pages == finding.pages or finding.check in _AMONG_PAGES):
            yield finding
        elif pages:
            yield replace(finding, url=pages[0], pages=pages, sources=NO_SOURCES)
        elif finding.pages:
            continue
        elif sources := finding.sources.where(selection.resolve):
            yield replace(finding, sources=sources)
        elif finding.check == "bad-sitemap-entry" and selection.resolve(finding.url):
            yield finding


class _Earlier:
    """The audit of the crawl before the last."""

    def __init__(self, corpus: Corpus, site: Site, texts: Texts) -> None:
        self._site, self._texts = site, texts
        findings = _findings(corpus, site, texts)
        self._faults = {(f.check, url) for f in findings for url in _places(f)}

    @classmethod
    def of(cls, corpus: Corpus, now: Site) -> Self | None:
        """None after a first crawl."""
        store, crawls = corpus.store, corpus.store.crawls.in_effect(2)
        if len(crawls) < 2:
            return None
        snapshot = Snapshot(store, store.history.before(crawls[1].number))
        # Without earlier checks, today's answers stand in: asking for the first time is no change.
        then = Site(store, snapshot.visits(), [*store.checks, *store.earlier_checks])
        for url, head in then.pages.items():
            if head.facts and (lost := store.pages.ids_before(head.content, crawls[1].started)):
                then.pages[url] = head._replace(facts=head.facts._replace(ids=lost))
        return cls(corpus, then, EarlierTexts(corpus, snapshot, then, now))

    def lacks(self, finding: Finding, now: Site) -> bool:
        """Advice is new if a page, a title or the sentence is, or if the link has been removed."""
        holders = finding.pages or finding.sources.urls
        if finding.check not in _WITHOUT_TAGS and self._site.untagged.issuperset(holders):
            return False  # That crawl could not have seen it.
        if finding.check not in _ADVICE:
            return any((finding.check, url) not in self._faults for url in _places(finding))
        before = self._site.pages
        titled = finding.pages or (finding.url,)
        if any(url not in before or before[url].title != now.pages[url].title for url in titled):
            return True
        if finding.check == "competing-pages":
            return False
        source = finding.sources[0].url
        was_said = source in before and finding.quote in self._texts.text(source)
        return not was_said or source in self._site.incoming(finding.url).urls


def _places(finding: Finding) -> tuple[str, ...]:
    return finding.pages or (finding.url,)
