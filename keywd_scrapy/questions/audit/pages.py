"""The checks of the pages themselves: their tags, their length, their language and their copies."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator
from typing import Any
from urllib.parse import urlsplit

from keywd_scrapy.corpus import reasons
from keywd_scrapy.lang.stopwords import SUPPORTED
from keywd_scrapy.questions.audit.findings import Finding, listed
from keywd_scrapy.questions.audit.links import MIN_TEMPLATE_PAGES
from keywd_scrapy.questions.audit.not_found import says_not_found
from keywd_scrapy.questions.audit.site import Site
from keywd_scrapy.questions.audit.texts import Texts
from keywd_scrapy.read.facts import Facts
from keywd_scrapy.read.page import Kind
from keywd_scrapy.read.template import is_template
from keywd_scrapy.read.urls import site_of
from keywd_scrapy.terminal import counted

THIN_WORDS = 40
"""A page with fewer words of main text is thin."""
HUB_LINKS = 8
"""So many links beside those of the site's menus make a page a table of contents."""
MIN_DETECTED_WORDS = 25
"""The language of a shorter text is too uncertain to contradict the page."""

_NO_LANGUAGE = ("", "und", "mul", "zxx", "x")
_LANGUAGE_FOLDER = re.compile(rf"/({'|'.join(sorted(SUPPORTED))})(?:[-_][A-Za-z]{{2}})?(?=/)")
_MISSING = {
    "title": ("missing-title", "a <title>"),
    "description": ("missing-description", "a meta description"),
    "h1": ("missing-h1", "an <h1>"),
}


class PageChecks:
    """Error pages, copies and pages marked `noindex` get the one finding that says so."""

    def __init__(self, site: Site, texts: Texts, seeds: Container[str]) -> None:
        self._site, self._texts, self._seeds = site, texts, seeds
        tagged = {
            url: page.facts
            for url, page in site.pages.items()
            if page.facts and not page.facts.forwards
        }
        self.error_pages = {
            url for url, facts in tagged.items() if says_not_found(url, facts, texts)
        }
        self._indexed = {
            url: facts
            for url, facts in tagged.items()
            if not (url in self.error_pages or url in texts.originals or site.pages[url].noindex)
        }
        self._sizes = Counter(map(site_of, self._indexed))

    def findings(self) -> Iterator[Finding]:
        """Those of every check."""
        for url in self.error_pages:
            detail = "It answers with status 200, but says that there is no such page."
            yield self._finding("soft-404", [url], detail, quote=self._site.pages[url].title)
        for name, (check, what) in _MISSING.items():
            urls = [url for url, facts in self._indexed.items() if not getattr(facts, name)]
            yield from self._each_or_all(check, urls, f"It lacks {what}.")
        yield from self._shared("title")
        yield from self._shared("description")
        yield from self._noindex()
        yield from self._wrong_languages()
        yield from self._thin_pages()
        yield from self._copies()

    def strangers(self) -> set[str]:
        """The pages that name another of the corpus as canonical, and yet were not folded."""
        pages, originals, extent = self._site.pages, self._texts.originals, self._texts.extent
        return {
            url
            for url in self._indexed
            if (named := pages[url].canonical) and named in pages and extent(url).words
            if originals.get(named, named) != url and extent(named).words
        }

    def _shared(self, name: str) -> Iterator[Finding]:
        """Translations may share a title, and so may a page that names another as canonical."""
        groups = defaultdict(list)
        for url, facts in self._indexed.items():
            named = self._site.pages[url].canonical or url
            defers = named != url and site_of(named) == site_of(url)
            if (value := getattr(facts, name)) and not defers:
                groups[site_of(url), facts.lang.lower(), value.casefold()].append(url)
        for urls in (_shortest_first(group) for group in groups.values() if len(group) > 1):
            value = getattr(self._indexed[urls[0]], name)
            detail = f'{len(urls):,} pages have the {name} "{value}": {listed(urls)}.'
            yield self._finding(f"duplicate-{name}", urls, detail, quote=value)

    def _noindex(self) -> Iterator[Finding]:
        site = self._site
        urls = {url for url, page in site.pages.items() if page.noindex}
        urls |= {url for url, visit in site.visits.items() if visit.reason == reasons.NOINDEX}
        detail = "It asks search engines to leave it out."
        yield from self._each_or_all("noindex", urls - self.error_pages, detail)

    def _wrong_languages(self) -> Iterator[Finding]:
        groups = defaultdict(list)
        for url, facts in self._indexed.items():
            stated, (words, found) = _stated_language(url, facts), self._texts.extent(url)
            is_sure = words >= MIN_DETECTED_WORDS and (stated in SUPPORTED or found in SUPPORTED)
            if is_sure and stated != found and not {stated, found} & {*_NO_LANGUAGE}:
                groups[stated, found, bool(facts.lang)].append(url)
        for (stated, found, by_tag), urls in groups.items():
            says = "It declares" if by_tag else "Its address says"
            detail = f'{says} the language "{stated}", but most of its text is in "{found}".'
            yield from self._each_or_all(
                "wrong-language", urls, detail, quote=f"{stated} → {found}"
            )

    def _thin_pages(self) -> Iterator[Finding]:
        """A start page, a front and a table of contents are there for their links."""
        site = self._site
        rare = (
            s
            for target, s in site.links.items()
            if target in site.pages and not is_template(len(s), len(site.pages))
        )
        own_links = Counter(source for sources in rare for source in sources)
        for url in self._indexed:
            is_article = site.pages[url].kind is Kind.ARTICLE and url not in self._seeds
            words = self._texts.extent(url).words
            if words < THIN_WORDS and is_article and own_links[url] < HUB_LINKS:
                detail = f"Its main text has {counted(words, 'word')}."
                yield self._finding("thin-page", [url], detail, quote=str(words))

    def _copies(self) -> Iterator[Finding]:
        """A copy with a canonical link has said what it is."""
        groups = defaultdict(list)
        for url, original in self._texts.originals.items():
            is_declared = self._site.pages[url].canonical not in (None, url)
            if not (is_declared or url in self.error_pages):
                groups[original].append(url)
        for original, urls in groups.items():
            urls = _shortest_first(urls)
            others = f" So {'is' if len(urls) == 2 else 'are'} {listed(urls[1:])}." * (
                len(urls) > 1
            )
            detail = f"It is a copy of {original}, without a canonical link to it.{others}"
            yield self._finding("duplicate-content", urls, detail, related=(original,))

    def _each_or_all(
        self, check: str, urls: Iterable[str], detail: str, **more: Any
    ) -> Iterator[Finding]:
        """A finding for each page, or one for a site on which most pages have the fault."""
        by_site = defaultdict(list)
        for url in _shortest_first(urls):
            by_site[site_of(url)].append(url)
        for site, some in by_site.items():
            if len(some) >= MIN_TEMPLATE_PAGES and 2 * len(some) > self._sizes[site]:
                told = f"{detail} That holds for {len(some):,} pages: look at the site's template."
                yield self._finding(check, some, told, **more)
            else:
                yield from (self._finding(check, [url], detail, **more) for url in some)

    def _finding(self, check: str, urls: list[str], detail: str, **more: Any) -> Finding:
        sources = self._site.sources(self._site.incoming(urls[0]))
        return Finding(check, urls[0], detail, sources, pages=tuple(urls), **more)


def _stated_language(url: str, facts: Facts) -> str:
    """That of the `lang` attribute, or else of a folder such as `/de/`."""
    folders = _LANGUAGE_FOLDER.findall(urlsplit(url).path)
    return re.split(r"[-_, ]", facts.lang.lower())[0] or (folders[-1] if folders else "")


def _shortest_first(urls: Iterable[str]) -> list[str]:
    return sorted(urls, key=lambda url: (len(url), url))
