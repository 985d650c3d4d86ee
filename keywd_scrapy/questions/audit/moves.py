"""The checks of a relaunch: what became of the addresses that earlier crawls had pages at."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator

from keywd_scrapy.questions.audit.findings import Finding
from keywd_scrapy.questions.audit.site import Site
from keywd_scrapy.questions.relaunch import TEMPORARY_STATUSES, Redirect, is_start_page
from keywd_scrapy.read.page import Kind
from keywd_scrapy.read.urls import site_of

_DETAILS = {
    "missing-redirect": "Its text is now at {target}, and no redirect leads there.",
    "redirect-to-front": "It redirects to the start page, {target}.",
    "temporary-redirect": "It redirects to {target}, but only for the time being.",
    "lost-page": 'It was the page "{title}", and nothing takes its place.',
}


def move_findings(
    site: Site, moves: Iterable[Redirect], starts: Container[str]
) -> Iterator[Finding]:
    """Those of the pages that have moved or changed, and of the redirects that are linked.

    A page that is gone and still linked is a broken link, and no more.
    """
    told = set()
    for move in moves:
        told.add(move.source)
        for check in move.problems:
            if check == "lost-text":
                yield _lost_text(site, move)
            elif check in _DETAILS and not (check == "lost-page" and site.links.count(move.source)):
                yield _finding(site, check, move.source, move.target, move.title)
    linked = [url for url in site.links if site.route(url).hops and url not in told]
    linked = list(filter(site.is_linked_visibly, linked))
    yield from _linked(site, [url for url in linked if site.is_own(url)], starts)


def _linked(site: Site, redirects: list[str], starts: Container[str]) -> Iterator[Finding]:
    """A menu's redirect is meant, and so is a site's one other name for its start page."""
    to_front: defaultdict[str, list[str]] = defaultdict(list)
    for url in redirects:
        end, answer = site.route(url).end, site.answer(url)
        page = site.pages.get(end)
        if not page or page.noindex or site.is_in_template(url) or is_start_page(url) or "?" in url:
            continue
        if is_start_page(end) or (end in starts and page.kind is Kind.FRONT):
            to_front[site_of(url)] += [url] * ("/index." not in url)
        elif answer and answer.status in TEMPORARY_STATUSES:
            yield _finding(site, "temporary-redirect", url, end)
    for urls in to_front.values():
        yield from (_finding(site, "redirect-to-front", url, None) for url in urls if urls[1:])


def _finding(site: Site, check: str, url: str, target: str | None, title: str = "") -> Finding:
    route, answer = site.route(url), site.answer(url)
    target = route.end if check == "redirect-to-front" else target
    reason = f"HTTP {answer.status}" if answer and answer.status else ""
    detail, related = (
        _DETAILS[check].format(target=target, title=title),
        (target,) if target else (),
    )
    return Finding(check, url, detail, site.links.to(url), reason, related=related)


def _lost_text(site: Site, move: Redirect) -> Finding:
    assert move.target
    where = f" at {move.source}" * (move.source != move.target)
    detail = f"Its main text has {move.kept or 0:.0%} of the length that it had{where}."
    sources, share = site.incoming(move.target), f"{move.kept or 0:.0%}"
    return Finding("lost-text", move.target, detail, sources, quote=share, pages=(move.target,))
