"""The checks of what a site points to: links, fragments, images, canonical links and sitemaps."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator
from functools import cache
from urllib.parse import unquote

from keywd_scrapy.corpus import reasons
from keywd_scrapy.corpus.visit import Outcome
from keywd_scrapy.questions.audit.findings import TRIFLE, Finding, listed
from keywd_scrapy.questions.audit.patterns import pattern_of
from keywd_scrapy.questions.audit.referrers import Sources
from keywd_scrapy.questions.audit.site import Anchors, Route, Site, Verdict
from keywd_scrapy.questions.relaunch import TEMPORARY_STATUSES, is_start_page
from keywd_scrapy.read.urls import site_of

REDIRECTS = "redirects"
DEFERS = "names another page as canonical"
OTHER_TEXT = "has another text"
MIN_TEMPLATE_PAGES = 5
"""The same fault on so many pages may lie in their template."""


def link_findings(site: Site) -> Iterator[Finding]:
    """At most one finding for each address that is linked."""
    tools = cache(lambda: _patterns_of_tools(site))
    for url in site.links:
        if (check := _link_check(site, url, site.route(url))) and site.is_linked_visibly(url):
            cause = "template" if site.is_in_template(url) else "outside" * (not site.is_own(url))
            cause = cause or TRIFLE * (pattern_of(url) in tools())
            yield _finding(site, check, url, site.links.to(url), cause)
    for check, files in (("broken-image", site.images), ("broken-resource", site.resources)):
        for url, referrers in files.items():
            if site.route(url).verdict in (Verdict.BROKEN, Verdict.LOOP):
                yield _finding(site, check, url, Sources.of(referrers))


def broken_fragments(site: Site) -> Iterator[Finding]:
    """The links to an id that the page they lead to does not have."""

    @cache
    def ids(url: str) -> Container[str] | None:
        page = site.pages.get(site.route(url).end)
        return set(page.facts.ids) if page and page.facts and page.facts.ids is not None else None

    broken: Anchors = defaultdict(dict)
    for source, page in site.pages.items():
        for address, anchor in page.facts.fragments.items() if page.facts else ():
            target, _, fragment = address.partition("#")
            known = ids(target or source)
            if known is not None and fragment not in known and unquote(fragment) not in known:
                broken[address][source] = anchor
    for url, referrers in _spelled_out(broken).items():
        fragment = unquote(url.partition("#")[2])
        detail = f'The page has no element with the id "{fragment}".'
        yield Finding("broken-fragment", url, detail, Sources.of(referrers), quote=fragment)


def broken_canonicals(site: Site, strangers: Container[str]) -> Iterator[Finding]:
    """`strangers` are the pages whose text has too little to do with the one that they name."""
    named: Anchors = defaultdict(dict)
    for url, page in site.pages.items():
        if page.canonical and page.canonical != url and not page.noindex:
            named[page.canonical][url] = ""
    for url, referrers in named.items():
        route = site.route(url)
        if not (reason := why_unfit(site, route)):
            referrers, reason = {r: "" for r in referrers if r in strangers}, OTHER_TEXT
        if referrers:
            naming = listed(sorted(referrers))
            detail = f"{outcome(route, reason)} It is the canonical link of {naming}."
            sources = Sources.of(referrers)
            yield Finding("broken-canonical", url, detail, sources, reason, related=route.hops)


def bad_sitemap_entries(site: Site, hidden: Container[str]) -> Iterator[Finding]:
    """The entries that are not the address of a page to index. The `hidden` have their own task."""
    for url, sitemaps in site.sitemaps.items():
        route = site.route(url)
        if reason := why_unfit(site, route):
            detail, sources = outcome(route, reason), Sources.of(sitemaps)
            cause = TRIFLE * (reason == reasons.NOINDEX and url in hidden)
            named = (site.pages[route.end].canonical or "") if reason == DEFERS else ""
            detail += f" That is {named}." * bool(named)
            check, hops = "bad-sitemap-entry", route.hops
            yield Finding(check, url, detail, sources, reason, named, related=hops, cause=cause)


def orphans(site: Site, entrances: Container[str]) -> Iterator[Finding]:
    """The crawled pages that no page links to, on the sites whose pages were all read.

    `entrances` need no link: seeds, feed entries, error pages and copies.
    """
    named = {page.canonical for url, page in site.pages.items() if page.canonical != url}
    partly_read = cache(site.partly_read)
    for url, visit in site.visits.items():
        page = site.pages.get(url)
        if visit.outcome is Outcome.UNLINKED:
            answers = site.route(url).verdict is Verdict.OK and not site.route(url).hops
        else:
            answers = bool(page and visit.outcome is Outcome.PAGE and not page.noindex)
        if not answers or url in entrances or url in named or site.links.count(url) > 1:
            continue
        if not (is_start_page(url) or site.incoming(url) or site_of(url) in partly_read()):
            where = "It is in the sitemap" if url in site.sitemaps else "It still answers"
            yield Finding("orphan", url, f"{where}, but no crawled page links to it.", pages=(url,))


def _patterns_of_tools(site: Site) -> set[str]:
    """Those whose pages are all `noindex`, as the views that a site's software makes up are."""
    hidden = Counter(pattern_of(url) for url, page in site.pages.items() if page.noindex)
    tools = {pattern for pattern, pages in hidden.items() if pages >= MIN_TEMPLATE_PAGES}
    shown = (pattern_of(url) for url, page in site.pages.items() if not page.noindex)
    return tools.difference(shown) if tools else tools


def _link_check(site: Site, url: str, route: Route) -> str | None:
    if route.verdict in (Verdict.BROKEN, Verdict.LOOP):
        return "broken-link" if route.verdict is Verdict.BROKEN else "redirect-loop"
    if not (route.hops and site.is_own(url)):
        return None  # How another site arranges its addresses is its own affair.
    first = site.answer(url)
    is_signpost = site.is_in_template(url) or not site.is_own(route.hops[0])
    if first and first.status in TEMPORARY_STATUSES and is_signpost:
        return None  # an address that is kept for leading elsewhere, such as /go/partner or /today
    own_hops = 1 + sum(map(site.is_own, route.hops[:-1]))
    return "redirect-chain" if own_hops > 1 else "linked-redirect"


def _finding(site: Site, check: str, url: str, sources: Sources, cause: str = "") -> Finding:
    route = site.route(url)
    reason = route.reason if route.verdict in (Verdict.BROKEN, Verdict.LOOP) else ""
    detail = outcome(route, reason)
    return Finding(check, url, detail, sources, reason, related=route.hops, cause=cause)


def why_unfit(site: Site, route: Route) -> str:
    """Why a search engine would not index the very address. Empty if it would, or none knows."""
    if route.verdict in (Verdict.BROKEN, Verdict.LOOP):
        return route.reason
    if route.hops:
        return REDIRECTS
    if route.reason in (reasons.FORBIDDEN, reasons.NOINDEX) and site.is_own(route.end):
        return route.reason
    page = site.pages.get(route.end)
    if page and page.noindex:
        return reasons.NOINDEX
    return DEFERS if page and page.canonical not in (None, route.end) else ""


def outcome(route: Route, reason: str) -> str:
    """What an address gives, as a sentence."""
    if not route.hops:
        return f"{reason[:1].upper()}{reason[1:]}.".replace("Robots.txt", "robots.txt")
    way = f"Redirects to {', then to '.join(route.hops)}"
    return f"{way}." if reason in ("", REDIRECTS) else f"{way}: {reason}."


def _spelled_out(broken: Anchors) -> Anchors:
    """Give links within a page their URL. Those that a template repeats stay one address."""
    whole: Anchors = defaultdict(dict)
    for address, referrers in broken.items():
        if not address.startswith("#"):
            whole[address] |= referrers
        elif len(referrers) >= MIN_TEMPLATE_PAGES:
            whole[min(referrers, key=lambda url: (len(url), url)) + address] |= referrers
        else:
            for source, anchor in referrers.items():
                whole[source + address][source] = anchor
    return whole
