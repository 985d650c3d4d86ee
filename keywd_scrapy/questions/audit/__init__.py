"""What a site's owner should fix, found in what the crawl has stored. It asks no server."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.questions.advice import Advice, MissingLink, Rivalry, advise
from keywd_scrapy.questions.audit.checks import EarlierAudit, differences, run_checks
from keywd_scrapy.questions.audit.findings import (
    ADVICE,
    CHECKS,
    NO_SOURCES,
    Finding,
    Severity,
    listed,
)
from keywd_scrapy.questions.audit.referrers import Source, Sources
from keywd_scrapy.questions.audit.rows import PageRow, page_rows
from keywd_scrapy.questions.audit.site import Site
from keywd_scrapy.questions.audit.tasks import Task, tasks_for
from keywd_scrapy.questions.audit.texts import Texts
from keywd_scrapy.questions.relaunch import destinations, since_first_crawl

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
_AMONG_PAGES = {"duplicate-title", "duplicate-description", "duplicate-content", "competing-pages"}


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
    refreshes = whole.store.crawls.in_effect(2)[1:]
    moves = destinations(since_first_crawl(whole, latest_only=True))
    findings = list(run_checks(whole, site, Texts(whole), moves))
    unfit = {url for finding in findings if finding.check == "soft-404" for url in finding.pages}
    advice = _advice_for(corpus, unfit)
    findings += _as_findings(site, advice)
    if differences(whole.store):
        earlier = EarlierAudit(whole, site, refreshes[0], moves)
        findings = [replace(finding, new=earlier.lacks(finding, site)) for finding in findings]
    unchecked, untagged = list(site.unchecked().values()), list(site.untagged)
    if corpus is not whole:
        findings = list(_within(corpus, findings))
        unchecked = [sources for sources in unchecked if any(map(corpus.resolve, sources.urls))]
        untagged = list(filter(corpus.resolve, untagged))
    findings.sort(key=lambda f: (_ORDER[f.check], "" if f.check in ADVICE else f.url))
    counts = len(unchecked), len(untagged)
    tasks = tasks_for(findings, whole.column("pagerank"))
    return Audit(
        tasks, findings, *counts, site.has_checks, bool(refreshes), *advice, corpus.made_with()
    )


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
