"""The checks of a page's tags: its title, description, heading, images and structured data."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any
from urllib.parse import unquote

from keywd_scrapy.questions.audit.findings import TRIFLE, Finding, listed, shortest_first
from keywd_scrapy.questions.audit.links import MIN_TEMPLATE_PAGES
from keywd_scrapy.questions.audit.site import Site
from keywd_scrapy.read.facts import Facts
from keywd_scrapy.read.urls import site_of

LONG_TITLE = 70
HALF_HIDDEN = 120
"""Search results show half of a title of this length. A shorter one is not worth a task."""
"""A title is too long if it has more characters, the site's name after it aside."""

_MISSING = {
    "title": ("missing-title", "a <title>"),
    "description": ("missing-description", "a meta description"),
    "h1": ("missing-h1", "an <h1>"),
}
_SLUG = re.compile(r"\b[^\W_]+(?:_[^\W_]+)+|\b[^\W_]+(?:-[^\W_]+){2,}")


class PageFaults:
    """Makes the findings that are about pages, and not about links."""

    def __init__(self, site: Site, indexed: Iterable[str]) -> None:
        self._site, self._sizes = site, Counter(map(site_of, indexed))

    def one(self, check: str, urls: Iterable[str], detail: str, **more: Any) -> Finding:
        """One finding for some pages."""
        pages = shortest_first(urls)
        return Finding(check, pages[0], detail, self._site.incoming(pages[0]), pages=pages, **more)

    def each_or_all(
        self, check: str, urls: Iterable[str], detail: str, **more: Any
    ) -> Iterator[Finding]:
        """A finding for each page, or one for a site on which most pages have the fault."""
        by_site = defaultdict(list)
        for url in urls:
            by_site[site_of(url)].append(url)
        for site, some in by_site.items():
            if len(some) >= MIN_TEMPLATE_PAGES and 2 * len(some) > self._sizes[site]:
                told = f"{detail} That holds for {len(some):,} pages: look at the site's template."
                yield self.one(check, some, told, cause="template", **more)
            else:
                yield from (self.one(check, [url], detail, **more) for url in some)


class TagChecks:
    """For the pages that search engines are meant to index."""

    def __init__(self, site: Site, indexed: Mapping[str, Facts], faults: PageFaults) -> None:
        self._site, self._indexed, self._faults = site, indexed, faults

    def findings(self) -> Iterator[Finding]:
        """Those of every check."""
        for name, (check, what) in _MISSING.items():
            urls = [url for url, facts in self._indexed.items() if not getattr(facts, name)]
            yield from self._faults.each_or_all(check, urls, f"It lacks {what}.")
        yield from self._shared("title")
        yield from self._shared("description")
        yield from self._unfit_titles()
        yield from self._missing_alts()
        yield from self._invalid_data()

    def _shared(self, name: str) -> Iterator[Finding]:
        """Translations may share a title, and so may a page that names another as canonical."""
        groups = defaultdict(list)
        for url, facts in self._indexed.items():
            if value := getattr(facts, name):
                named, site = self._site.pages[url].canonical or url, site_of(url)
                if named == url or site_of(named) != site:
                    groups[site, facts.lang.lower(), value.casefold()].append(url)
        for urls in (shortest_first(group) for group in groups.values() if len(group) > 1):
            value = getattr(self._indexed[urls[0]], name)
            detail = f'{len(urls):,} pages have the {name} "{value}": {listed(urls)}.'
            yield self._faults.one(f"duplicate-{name}", urls, detail, quote=value)

    def _unfit_titles(self) -> Iterator[Finding]:
        for url, facts in self._indexed.items():
            title, own = facts.title, self._site.pages[url].title
            length = title.index(own) + len(own) if own and own in title else len(title)
            if _is_address(url, facts):
                detail = f'Its title is "{title}", and its heading "{own}".'
                yield self._faults.one("address-as-title", [url], detail, quote=title)
            elif (excess := length - LONG_TITLE) > 0:
                detail = f'Its title has {len(title)} characters: "{title}".'
                more = {"quote": title, "excess": excess, "cause": TRIFLE * (length <= HALF_HIDDEN)}
                yield self._faults.one("long-title", [url], detail, **more)

    def _missing_alts(self) -> Iterator[Finding]:
        """The images of a template are one finding, and each page's own another."""
        uses = Counter(image for facts in self._indexed.values() for image in {*facts.without_alt})
        groups = defaultdict(list)
        for url, facts in self._indexed.items():
            images = dict.fromkeys(facts.without_alt)
            shared = [(image,) for image in images if uses[image] >= MIN_TEMPLATE_PAGES]
            own = tuple(image for image in images if uses[image] < MIN_TEMPLATE_PAGES)
            for some in filter(None, [*shared, own]):
                groups[some].append(url)
        for some, urls in groups.items():
            others = f" That holds for {len(urls):,} pages." * (len(urls) > 1)
            detail = f"It has no alt for {listed(some)}.{others}"
            yield self._faults.one("missing-alt", urls, detail, related=some)

    def _invalid_data(self) -> Iterator[Finding]:
        """Pages share a cause if their errors differ only in where they stand."""
        groups = defaultdict(list)
        for url, facts in self._indexed.items():
            if facts.json_errors:
                groups[re.sub(r"\d+", "", facts.json_errors[0])].append(url)
        for urls in map(shortest_first, groups.values()):
            error = self._indexed[urls[0]].json_errors[0]
            detail = f"Its JSON-LD does not parse: {error.rstrip('.')}."
            check = "invalid-structured-data"
            yield from self._faults.each_or_all(check, urls, detail, quote=error)


def _is_address(url: str, facts: Facts) -> bool:
    """Whether a title spells a name from the address that the page's heading has in words."""
    names = _SLUG.findall(facts.title) if facts.h1 else ()
    return any(name in unquote(url) and name not in facts.h1 for name in names)
