"""The checks of the pages themselves: their length, language and copies, and their indexing."""

import re
from collections import defaultdict
from collections.abc import Container, Iterator
from urllib.parse import urlsplit

from keywd_scrapy.corpus import reasons
from keywd_scrapy.lang.stopwords import SUPPORTED
from keywd_scrapy.questions.audit.archives import Archives
from keywd_scrapy.questions.audit.findings import Finding, listed, shortest_first
from keywd_scrapy.questions.audit.hreflang import bad_hreflangs
from keywd_scrapy.questions.audit.not_found import says_not_found
from keywd_scrapy.questions.audit.patterns import pattern_of
from keywd_scrapy.questions.audit.site import Site
from keywd_scrapy.questions.audit.tags import PageFaults, TagChecks
from keywd_scrapy.questions.audit.texts import Texts
from keywd_scrapy.questions.relaunch import is_start_page
from keywd_scrapy.read.facts import Facts
from keywd_scrapy.read.page import Kind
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


class PageChecks:
    """Error pages, archives, copies and pages marked `noindex` get the one finding that says so."""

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
        self._archives = archives = Archives(site, texts)
        self._copies = self._copies_by_original()
        left_out = self.error_pages.union(archives.by_date, archives.copies, *self._copies.values())
        self._indexed = {
            url: facts
            for url, facts in tagged.items()
            if not (url in left_out or site.pages[url].noindex)
        }
        self._faults = PageFaults(site, self._indexed)

    def findings(self) -> Iterator[Finding]:
        """Those of every check."""
        for url in self.error_pages:
            detail = "It answers with status 200, but says that there is no such page."
            yield self._faults.one("soft-404", [url], detail, quote=self._site.pages[url].title)
        yield from TagChecks(self._site, self._indexed, self._faults).findings()
        yield from bad_hreflangs(self._site, self._indexed)
        yield from self._noindex()
        yield from self._wrong_languages()
        yield from self._thin_pages()
        yield from self._undeclared_copies()
        yield from self._open_archives()

    def strangers(self) -> set[str]:
        """The pages that name another of the corpus as canonical, and share little with it."""
        pages, originals, extent = self._site.pages, self._texts.originals, self._texts.extent
        return {
            url
            for url in self._indexed
            if (named := pages[url].canonical) and named in pages and extent(url).words
            if originals.get(named, named) != url and extent(named).words
            if self._differ(url, named)
        }

    def _differ(self, *urls: str) -> bool:
        """Whether under half of the longer text stands in the other, line by line."""
        shorter, longer = sorted(map(self._texts.text, urls), key=len)
        shared = set(shorter.split("\n")).intersection(longer.split("\n"))
        return 2 * sum(map(len, shared)) < len(longer)

    def _noindex(self) -> Iterator[Finding]:
        """A query that no indexed page has asks for a view of a page, such as its history."""
        site = self._site
        urls = {url for url, page in site.pages.items() if page.noindex} - self.error_pages
        patterns = {pattern_of(url) for url in self._indexed if "?" in url} if urls else set()
        urls = {url for url in urls if "?" not in url or pattern_of(url) in patterns}
        urls = set(filter(self._is_content, urls))
        urls |= {url for url, visit in site.visits.items() if visit.reason == reasons.NOINDEX}
        detail = "It asks search engines to leave it out."
        yield from self._faults.each_or_all("noindex", urls, detail)

    def _is_content(self, url: str) -> bool:
        """A list, a form and what a menu leads to are meant to stay out of the index."""
        site = self._site
        if is_start_page(url) or url in self._seeds or url in site.sitemaps:
            return True
        if site.pages[url].kind is Kind.FRONT or site.is_in_template(url) or url in self._archives:
            return False
        return self._texts.words_alone(site.pages[url].content) >= THIN_WORDS

    def _wrong_languages(self) -> Iterator[Finding]:
        groups = defaultdict(list)
        for url, facts in self._indexed.items():
            stated, (words, found) = _stated_language(url, facts), self._texts.extent(url)
            is_sure = words >= MIN_DETECTED_WORDS and (stated in SUPPORTED or found in SUPPORTED)
            differs = stated != found and not {stated, found} & {*_NO_LANGUAGE}
            if is_sure and differs and not self._is_all_links(url):
                groups[stated, found, bool(facts.lang)].append(url)
        for (stated, found, by_tag), urls in groups.items():
            says = "It declares" if by_tag else "Its address says"
            detail = f'{says} the language "{stated}", but most of its text is in "{found}".'
            yield from self._faults.each_or_all(
                "wrong-language", urls, detail, quote=f"{stated} → {found}"
            )

    def _is_all_links(self, url: str) -> bool:
        """A list of names says little of its language."""
        text = self._texts.text(url)
        anchors = {anchor for _, anchor, _ in self._site.links.of(url) if anchor in text}
        return 2 * sum(map(len, anchors)) > len(text)

    def _thin_pages(self) -> Iterator[Finding]:
        """A front and a table of contents are there for their links, an imprint for its facts."""
        site, extent = self._site, self._texts.extent
        short = [url for url in self._indexed if extent(url).words < THIN_WORDS]
        rare = (to for to in site.links if to in site.pages and not site.is_in_template(to))
        own_links = site.links.per_page(rare) if short else {}
        for url in short:
            is_article = site.pages[url].kind is Kind.ARTICLE and url not in self._seeds
            if is_article and own_links[url] < HUB_LINKS and not site.is_in_template(url):
                words = extent(url).words
                detail = f"Its main text has {counted(words, 'word')}."
                yield self._faults.one("thin-page", [url], detail, quote=str(words))

    def _copies_by_original(self) -> dict[str, tuple[str, ...]]:
        """An archive is never the original, even where the corpus has let it stand for a page."""
        groups = defaultdict(list)
        for url, original in self._texts.originals.items():
            groups[original].append(url)
        kept = (
            [url for url in (original, *shortest_first(copies)) if url not in self._archives]
            for original, copies in groups.items()
        )
        return {pages[0]: tuple(pages[1:]) for pages in kept if pages}

    def _undeclared_copies(self) -> Iterator[Finding]:
        """A copy with a canonical link has said what it is."""
        for original, copies in self._copies.items():
            if urls := list(filter(self._is_open, copies)):
                others = f" So {'is' if len(urls) == 2 else 'are'} {listed(urls[1:])}."
                detail = f"It is a copy of {original}, without a canonical link to it."
                detail += others * (len(urls) > 1)
                yield self._faults.one("duplicate-content", urls, detail, related=(original,))

    def _open_archives(self) -> Iterator[Finding]:
        groups = defaultdict(list)
        for url in filter(self._is_open, self._archives.by_date | self._archives.copies):
            groups[site_of(url), url in self._archives.by_date].append(url)
        for (_, by_date), urls in groups.items():
            what = "lists the articles of a date" if by_date else "has the text of one article"
            detail = f"It {what}, and may be indexed. That holds for {counted(len(urls), 'page')}."
            yield self._faults.one("indexed-listing", urls, detail, cause="dates" * by_date)

    def _is_open(self, url: str) -> bool:
        """Whether a page asks to be indexed under its own address."""
        page = self._site.pages[url]
        return not (page.noindex or url in self.error_pages) and page.canonical in (None, url)


def _stated_language(url: str, facts: Facts) -> str:
    """That of the `lang` attribute, or else of a folder such as `/de/`."""
    folders = _LANGUAGE_FOLDER.findall(urlsplit(url).path)
    return re.split(r"[-_, ]", facts.lang.lower())[0] or (folders[-1] if folders else "")
