"""The check of the links between language versions."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache

from keywd_scrapy.questions.audit.findings import Finding, listed, shortest_first
from keywd_scrapy.questions.audit.links import REDIRECTS, outcome, why_unfit
from keywd_scrapy.questions.audit.referrers import Sources
from keywd_scrapy.questions.audit.site import Site
from keywd_scrapy.read.facts import Facts

ONE_WAY = "has no hreflang link back"

_DEFAULT = "x-default"
_CODE = re.compile(r"([a-z]{2,3})(?:-([a-z]{4}))?(?:-([a-z]{2}|\d{3}))?")
_NO_COUNTRIES = ("EU", "EZ", "UN", "QO", "ZZ")


def bad_hreflangs(site: Site, pages: Mapping[str, Facts]) -> Iterator[Finding]:
    """One finding for each invalid code on these pages, and for each target that will not do."""
    by_code: defaultdict[str, set[str]] = defaultdict(set)
    for url, facts in pages.items():
        for code, _ in facts.alternates:
            by_code[code].add(url)
    for code, some in by_code.items():
        if not is_language_code(code):
            urls = shortest_first(some)
            detail = f'"{code}" is no code of a language, or of a language and a country.'
            yield Finding("bad-hreflang", urls[0], detail, quote=code, pages=urls, cause="code")
    canonical = {url for url in pages if site.pages[url].canonical in (None, url)}
    for target, codes in site.versions.items():
        yield from _bad_target(site, target, {u: c for u, c in codes.items() if u in canonical})


@cache
def is_language_code(code: str) -> bool:
    """Whether it is `x-default`, or a language with maybe a script and a region, as in `de-AT`."""
    from babel import Locale

    names, parts = Locale("en"), _CODE.fullmatch(code.lower())
    if not parts:
        return code.lower() == _DEFAULT
    language, script, region = parts[1], (parts[2] or "Latn").title(), (parts[3] or "001").upper()
    is_region = region in names.territories and region not in _NO_COUNTRIES
    return language in names.languages and script in names.scripts and is_region


def _bad_target(site: Site, target: str, codes: dict[str, str]) -> Iterator[Finding]:
    """The default version may be an address that redirects each visitor to theirs."""
    route, head, cause = site.route(target), site.pages.get(target), ""
    reason = why_unfit(site, route)
    if reason == REDIRECTS:
        codes = {url: code for url, code in codes.items() if code.lower() != _DEFAULT}
    elif not reason:
        if not (head and head.facts):
            return
        named = {target, *(site.route(url).end for _, url in head.facts.alternates)}
        codes = {url: code for url, code in codes.items() if url not in named}
        reason, cause = ONE_WAY, "one_way"
    if codes:
        detail = f"{outcome(route, reason)} It is a language version of {listed(sorted(codes))}."
        sources = Sources.of(codes)
        yield Finding(
            "bad-hreflang", target, detail, sources, reason, related=route.hops, cause=cause
        )
