"""What counts as news: all of a period, or all that no digest has told."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from keywd_scrapy.corpus.store.told import Arrival, Telling
from keywd_scrapy.questions.digest.articles import Archive, Article

MAX_BACKLOG = 200
"""More old articles than this, of sites that no digest has told yet, are an archive."""
ARTICLE, WATCHED, TROUBLE = "", "watched ", "trouble "
"""What a `Telling.subject` begins with."""


class Revision(NamedTuple):
    """A page of an article, and the key of the stored page that it was before."""

    article: Article
    page: Arrival
    before: str


class Period:
    """The articles that came out since a Unix time, and those that were edited since."""

    def __init__(self, archive: Archive, since: float) -> None:
        self._archive, self._store, self.since = archive, archive.corpus.store, since
        recent = [article for article in archive.timed if article.is_since(since)]
        self._former = archive.former_urls(article for article in recent if article.came)
        self.fresh = [article for article in recent if not self._has_only_moved(article)]
        self.passed_over: list[Article] = []

    def is_earlier(self, article: Article) -> bool:
        """Whether the reader may know it already."""
        return not article.is_since(self.since)

    def revisions(self) -> Iterator[Revision]:
        """Each page against its version at the period's start, or else against its first."""
        revised = self._store.told.revised(self.since)
        for article in self._archive.selected:
            for page in article.pages:
                former = self._former.get(page.url, [])
                if former or page.url in revised:
                    yield from self._revision(article, page, former)

    def _revision(self, article: Article, page: Arrival, former: list[str]) -> Iterator[Revision]:
        found = [v for url in (*former, page.url) for v in self._store.versions.at(url)]
        if not (versions := [version for version in found if not version.reason]):
            return
        start = max(self.since, min(version.first_seen for version in versions))
        known = [version for version in versions if version.first_seen <= start]
        shown = max(known, key=lambda version: (min(version.last_seen, start), version.first_seen))
        later = (v for v in versions if v is not shown and v.last_seen >= start)
        if shown.content != page.content and any(later):
            yield Revision(article, page, shown.content)

    def _has_only_moved(self, article: Article) -> bool:
        former = self._former.get(article.url, [])
        seen = (v.first_seen for url in former for v in self._store.versions.at(url))
        return any(moment < self.since for moment in seen)


class Untold:
    """The articles that no digest has told, and those that were edited since they were told.

    An article is known by the URL of any copy, by a former URL, and by its very text.
    """

    def __init__(self, archive: Archive, since: float | None) -> None:
        self._archive, self._told = archive, archive.corpus.store.told
        self._rows: defaultdict[str, dict[str, Telling]] = defaultdict(dict)
        self.troubles: set[Telling] = set()
        """What has been told of sources."""
        for row in self._told:
            if row.subject.startswith(TROUBLE):
                self.troubles.add(row)
            else:
                self._rows[row.url][row.subject] = row
        told = (own[ARTICLE] for own in self._rows.values() if ARTICLE in own)
        self._by_text = {(row.title, row.own_text): row.url for row in told}
        self._former: dict[str, list[str]] = {}
        untold = [article for article in archive.selected if not self.is_earlier(article)]
        self._former = archive.former_urls(untold if self._rows else ())
        untold = [article for article in untold if not self.is_earlier(article)]
        self.passed_over = self._backlog(untold) if since is None else []
        passed = {article.url for article in self.passed_over}
        self.fresh = [a for a in untold if a.url not in passed and a.is_since(since or 0)]
        starts = (article.span.first for article in self.fresh)
        self.since = since or self._told.moment() or min(starts, default=archive.default_start())

    def is_earlier(self, article: Article) -> bool:
        """Whether it has been told."""
        return article.url in self._rows or any(url in self._rows for url in self._urls(article))

    def has_told(self, article: Article, subject: str) -> bool:
        """Whether a digest has told this of the article."""
        return subject in self._subjects(article)

    def with_new_pages(self) -> list[Article]:
        """The articles that were told, and now have another address or a further copy."""
        return [
            article
            for article in self._archive.selected
            if any(page.url not in self._rows for page in article.pages)
            and self.is_earlier(article)
        ]

    def revisions(self) -> Iterator[Revision]:
        """Each page against the one that was told, at its URL or at the one that it has left."""
        for article in self._archive.selected:
            for page in article.pages:
                told = self._told_page(page.url)
                differs = told and (told.title, told.own_text) != (page.title, page.own_text)
                if told and differs and (before := self._told.content_of(told)):
                    yield Revision(article, page, before)

    def tellings(self, articles: Iterable[Article]) -> Iterator[Telling]:
        """The rows that say that these articles are told, as they are now and at every URL."""
        for article in articles:
            subjects = self._subjects(article) - {ARTICLE}
            for page in article.pages:
                yield Telling(page.url, ARTICLE, page.title, page.own_text)
                yield from (Telling(page.url, subject) for subject in subjects)

    def _told_page(self, url: str) -> Telling | None:
        known = next((one for one in (url, *self._former.get(url, ())) if one in self._rows), None)
        return self._rows[known].get(ARTICLE) if known else None

    def _subjects(self, article: Article) -> set[str]:
        return {subject for url in self._urls(article) for subject in self._rows.get(url, ())}

    def _urls(self, article: Article) -> Iterator[str]:
        for page in article.pages:
            yield page.url
            yield self._by_text.get((page.title, page.own_text), page.url)
        yield from self._former.get(article.url, ())

    def _backlog(self, untold: list[Article]) -> list[Article]:
        if len(untold) <= MAX_BACKLOG:
            return []
        pages, start = self._archive.pages, self._archive.default_start()
        known = {pages[url].site for url in self._by_text.values() if url in pages}
        old = [one for one in untold if not one.is_since(start) and known.isdisjoint(one.sites)]
        return old if len(old) > MAX_BACKLOG else []
