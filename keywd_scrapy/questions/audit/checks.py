"""Running the checks: on the corpus as it stands, and on the crawl before to tell what is new."""

from collections.abc import Iterable, Iterator, Sequence

import orjson

from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.corpus.store import Store
from keywd_scrapy.corpus.store.history import Crawl
from keywd_scrapy.corpus.visit import Visit
from keywd_scrapy.questions.audit import links
from keywd_scrapy.questions.audit.findings import ADVICE, Finding
from keywd_scrapy.questions.audit.moves import move_findings
from keywd_scrapy.questions.audit.pages import PageChecks
from keywd_scrapy.questions.audit.site import Site
from keywd_scrapy.questions.audit.texts import EarlierTexts, Texts
from keywd_scrapy.questions.changes.snapshot import Snapshot
from keywd_scrapy.questions.relaunch import Redirect
from keywd_scrapy.read.page import digest_of

_WITHOUT_TAGS = {
    "broken-link",
    "linked-redirect",
    "redirect-chain",
    "redirect-loop",
    "orphan",
    "noindex",
}


def run_checks(
    corpus: Corpus, site: Site, texts: Texts, moves: Iterable[Redirect]
) -> Iterator[Finding]:
    """Those of every check but the advice."""
    store = corpus.store
    seeds = {site.route(url).end for url in store.get("seeds", [])}
    ingested = {visit.url for visit in site.visits.values() if not visit.crawl}
    in_feeds = {site.route(url).end for url in store.entries.in_feeds()}
    pages = PageChecks(site, texts, seeds)
    yield from links.link_findings(site)
    yield from move_findings(site, moves, seeds)
    yield from links.broken_fragments(site)
    strangers = () if corpus.options.dedupe == "none" else pages.strangers()
    yield from links.broken_canonicals(site, strangers)
    unwanted = pages.error_pages.union(texts.originals)
    yield from links.orphans(site, seeds | ingested | in_feeds | unwanted)
    yield from (of_pages := list(pages.findings()))
    hidden = {url for finding in of_pages if finding.check == "noindex" for url in finding.pages}
    yield from links.bad_sitemap_entries(site, hidden)


def differences(store: Store) -> list[object]:
    """What the latest refresh has found otherwise than the crawl before. Else nothing is new."""
    found: list[object] = []
    for latest in store.crawls.in_effect(2)[1:]:
        found += [
            (url, old and _state(old)) for url, old in store.history.before(latest.number).items()
        ]
        checks = set(map(_state, store.checks))
        found += [old for old in map(_state, store.earlier_checks) if old not in checks]
        live = (visit.content for visit in store.visits.live() if visit.content)
        found += [content for content in live if store.pages.ids_before(content, latest.started)]
    return found


def fingerprint(store: Store) -> str:
    """Changes with all that the checks read beside the documents."""
    live = [visit.content for visit in store.visits.live() if visit.content]
    tags = (row["facts"] or b"" for row in store.pages.heads(live))
    answers = [list(map(_state, visits)) for visits in (store.visits, store.checks)]
    entrances = store.get("seeds"), sorted(store.entries.in_feeds())
    return digest_of(orjson.dumps([answers, entrances, differences(store)]), *tags)


def _state(visit: Visit) -> tuple[object, ...]:
    return *visit[:6], visit.crawl > 0


class EarlierAudit:
    """The audit of the crawl before the latest. A page that has moved takes its faults along."""

    def __init__(self, corpus: Corpus, now: Site, latest: Crawl, moves: Sequence[Redirect]) -> None:
        store = corpus.store
        snapshot = Snapshot(store, replaced := store.history.before(latest.number))
        # Without earlier checks, today's answers stand in: asking for the first time is no change.
        self._site = then = Site(store, snapshot.visits(), [*store.checks, *store.earlier_checks])
        for url, head in then.pages.items():
            if head.facts and (lost := store.pages.ids_before(head.content, latest.started)):
                then.pages[url] = head._replace(facts=head.facts._replace(ids=lost))
        self._was_at = {
            move.target: move.source
            for move in moves
            if move.target and move.target not in then.pages and move.source in then.pages
        }
        self._texts = EarlierTexts(corpus, snapshot, then, now, self._was_at)
        older = [move for move in moves if move.source not in replaced]
        findings = run_checks(corpus, then, self._texts, older)
        self._faults = {(finding.check, url) for finding in findings for url in _places(finding)}

    def lacks(self, finding: Finding, now: Site) -> bool:
        """Advice is new if a page, a title or the sentence is, or if the link has been removed."""
        holders = finding.pages or finding.sources.urls
        is_untagged = holders and self._site.untagged.issuperset(holders)
        if is_untagged and finding.check not in _WITHOUT_TAGS:
            return False  # That crawl could not have seen it.
        if finding.check not in ADVICE:
            return any((finding.check, self._old(u)) not in self._faults for u in _places(finding))
        before = self._site.pages
        for url in _places(finding):
            if self._old(url) not in before or before[self._old(url)].title != now.pages[url].title:
                return True
        if finding.check == "competing-pages":
            return False
        source = self._old(finding.sources[0].url)
        was_said = source in before and finding.quote in self._texts.text(source)
        return not was_said or source in self._site.incoming(self._old(finding.url)).urls

    def _old(self, url: str) -> str:
        return self._was_at.get(url, url)


def _places(finding: Finding) -> tuple[str, ...]:
    return finding.pages or (finding.url,)
