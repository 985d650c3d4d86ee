"""The stories that some articles belong to, and the terms that rose with them."""

from collections import defaultdict
from collections.abc import Callable, Container
from dataclasses import dataclass
from itertools import islice
from typing import Self

import numpy as np

from keywd_scrapy.corpus.document import iso_time
from keywd_scrapy.corpus.positions import Positions
from keywd_scrapy.corpus.store.told import Arrival
from keywd_scrapy.keyphrases.shortlist import Candidate, chance, unpack, without_variants
from keywd_scrapy.lang.aliases import aliases
from keywd_scrapy.questions.digest.articles import Archive, Article, span_of
from keywd_scrapy.questions.digest.clustering import REACH, cluster
from keywd_scrapy.questions.rising import Stories

MAX_CONTEXT = 1500
"""So many other articles of the days before are searched for a story's beginning."""
KEYWORDS, RISING = 5, 8

_CANDIDATES = 12  # of an article, for keywords and for what rose
_HEADLINE = 100  # characters, of an article without a title


@dataclass(frozen=True)
class Entry:
    """An article, with the URLs of its copies. Times are ISO 8601."""

    url: str
    title: str
    site: str
    published: str | None
    first_seen: str
    copies: list[str]

    @classmethod
    def of(cls, article: Article, archive: Archive) -> Self:
        """An article without a title gets its first words. @private"""
        page, *copies = article.pages
        title = page.title or archive.lead(page.url, _HEADLINE)
        seen = iso_time(page.first_seen) or ""
        return cls(page.url, title, page.site, page.published, seen, [one.url for one in copies])


@dataclass(frozen=True)
class Story:
    """The articles on one event."""

    title: str
    """The headline of its most typical article."""
    keywords: list[str]
    pages: list[str]
    """The URLs of `articles`."""
    missed: bool
    """Whether `mine` is given, and has none of its articles, not even an earlier one or a copy."""
    sites: list[str]
    """Those that have one of its `articles` or a copy."""
    first: str | None
    """The site that had it first, if there are several and the dates can tell."""
    lead: str
    """The first sentence of its most typical article, if several sites or articles have it."""
    articles: list[Entry]
    """Those that this digest tells, the most typical first."""
    earlier: list[Entry]
    """Those from before, the oldest first. With any, the story goes on; without, it is new."""


@dataclass(frozen=True)
class Rise:
    """A term that more of the digest's articles have than of those in the days before."""

    term: str
    pages: list[str]
    before: int


class Days:
    """A digest's articles among those of the days before, ordered by time."""

    def __init__(self, archive: Archive, fresh: list[Article]) -> None:
        self._archive, self._corpus = archive, archive.corpus.whole
        self._fresh = {article.url for article in fresh}
        self._articles = sorted([*fresh, *self._context(fresh)], key=_by_time)
        self.urls = [article.url for article in self._articles]
        self._texts = [self._corpus.rows()[url]["text_digest"] for url in self.urls]
        self._positions = Positions(self._corpus.vocabulary, self._texts, titles=True)
        self._candidates = self._best_candidates()

    def stories(
        self, mine: Container[str] | None, is_earlier: Callable[[Article], bool]
    ) -> list[Story]:
        """Those of the most sites first, then those of the most articles, then the latest."""
        times = [article.span.last for article in self._articles]
        groups = cluster(self._positions, times, [one.pages[0].site for one in self._articles])
        stories = [
            self._story(group, mine, is_earlier)
            for group in sorted(groups, key=max, reverse=True)
            if any(self.urls[page] in self._fresh for page in group)
        ]
        return sorted(stories, key=lambda story: (-len(story.sites), -len(story.pages)))

    def rising(self, is_earlier: Callable[[Article], bool]) -> list[Rise]:
        """The strongest first. Only articles of the selection count."""
        selected, urls = self._archive.corpus.rows(), self.urls
        is_fresh = np.array([url in self._fresh for url in urls])
        is_before = np.array([one.url in selected and is_earlier(one) for one in self._articles])
        if not (is_before & ~is_fresh).any():
            return []
        stories = Stories(urls, self._positions, self._candidates)
        risen = stories.risen(is_fresh, is_before & ~is_fresh)
        return [Rise(row.term, row.pages, row.other) for row in risen[:RISING]]

    def _context(self, fresh: list[Article]) -> list[Article]:
        times = [article.span.last for article in fresh]
        start, end = min(times) - REACH, max(times) + REACH
        near = (one for one in self._archive.articles.values() if start <= one.span.last <= end)
        return sorted((a for a in near if a.url not in self._fresh), key=_by_time)[-MAX_CONTEXT:]

    def _story(
        self,
        pages: list[int],
        mine: Container[str] | None,
        is_earlier: Callable[[Article], bool],
    ) -> Story:
        group = [self._articles[page] for page in pages]
        fresh = [article for article in group if article.url in self._fresh]
        earlier = [one for one in group if one.url not in self._fresh and is_earlier(one)]
        entries = [Entry.of(article, self._archive) for article in fresh]
        sites = list(dict.fromkeys(site for article in fresh for site in article.sites))
        return Story(
            title=entries[0].title,
            keywords=self._keywords(pages),
            pages=[entry.url for entry in entries],
            missed=mine is not None and not any(article.url in mine for article in group),
            sites=sites,
            first=_first_site([page for article in group for page in article.pages]),
            lead=self._archive.lead(fresh[0].url) if fresh[1:] or sites[1:] else "",
            articles=entries,
            earlier=[Entry.of(one, self._archive) for one in sorted(earlier, key=_by_time)],
        )

    def _keywords(self, pages: list[int]) -> list[str]:
        """The best of the articles' keywords, by their summed chances."""
        lang, chances = self._positions.langs[pages[0]], defaultdict[str, float](float)
        found: dict[str, Candidate] = {}
        for page in pages:
            for candidate in unpack(self._candidates[page]):
                found.setdefault(key := " ".join(candidate[2]), candidate)
                chances[key] += chance(candidate[0])
        ranked = (found[key] for key in sorted(found, key=lambda key: -chances[key]))
        best = islice(without_variants(ranked, lang), KEYWORDS)
        return [term for term, _ in aliases().merged([(one[1], 1) for one in best], lang)]

    def _best_candidates(self) -> list[str]:
        """Packed, for each article. Those from before have none."""
        pairs = list(zip(self._articles, self._texts, strict=True))
        own = [text for article, text in pairs if article.url in self._fresh]
        packed = self._corpus.store.documents.candidates_of(own, self._corpus.vocabulary.version)
        return ["\n".join(packed.get(text, "").split("\n")[:_CANDIDATES]) for _, text in pairs]


def _by_time(article: Article) -> tuple[float, str]:
    return article.span.last, article.url


def _first_site(pages: list[Arrival]) -> str | None:
    """The site whose page was out before any other's can have been."""
    first = min(pages, key=lambda page: span_of(page).last)
    others = [span_of(page).first for page in pages if page.site != first.site]
    # Undated pages of one refresh are seen seconds apart, in no telling order.
    margin = 0 if all(page.published for page in pages) else 1800
    return first.site if others and span_of(first).last + margin < min(others) else None
