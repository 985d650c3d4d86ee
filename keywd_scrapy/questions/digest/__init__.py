"""The morning digest: the stories of a day, watched words, corrections and troubled sources."""

import os
import re
import time
from collections.abc import Callable, Container, Iterator, Mapping
from dataclasses import dataclass, field, fields
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any

from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.corpus.dates import read_moment
from keywd_scrapy.corpus.document import iso_time
from keywd_scrapy.corpus.folder import STORE
from keywd_scrapy.corpus.following import last_seeds
from keywd_scrapy.corpus.query import QueryError
from keywd_scrapy.corpus.store.told import Telling
from keywd_scrapy.errors import KeywdError
from keywd_scrapy.questions.digest.articles import Archive, Article
from keywd_scrapy.questions.digest.corrections import Correction, corrections
from keywd_scrapy.questions.digest.news import TROUBLE, WATCHED, Period, Untold
from keywd_scrapy.questions.digest.sources import STALE_AFTER, Trouble, troubles
from keywd_scrapy.questions.digest.stories import Days, Rise, Story
from keywd_scrapy.questions.digest.watch import Watched, Watcher, read_watch_list, selection

_ADDRESS = re.compile(r"(https?://)?[\w-]+(\.[\w-]+)+(:\d+)?(/\S*)?")


@dataclass(frozen=True)
class Digest:
    """What `digest` returns. Times are ISO 8601, in UTC."""

    since: str
    refreshed: str | None
    """When the last crawl ended. None for a corpus that was only ingested."""
    sources: list[Trouble]
    watched: list[Watched]
    """The watched selections that have a match, in the list's order."""
    stories: list[Story]
    changed: list[str]
    """The URLs of `corrections`."""
    corrections: list[Correction]
    rising: list[Rise]
    passed_over: int
    """How many old articles count as told without being listed, because they are an archive."""
    has_news: bool
    """Whether there is anything to tell. With `new`, a source's trouble is news only once."""
    made_with: dict[str, Any]
    folder: Path = field(repr=False, compare=False)
    """@private"""
    mark_told: Callable[[], None] = field(repr=False, compare=False)
    """Call it once a digest made with `new` is delivered. No later one tells the same again."""

    def as_json(self) -> dict[str, Any]:
        """The fields, for `orjson`. @private"""
        return {one.name: getattr(self, one.name) for one in fields(self) if one.compare}


def digest(
    corpus: Corpus,
    since: str | datetime | None = None,
    *,
    new: bool = False,
    mine: str = "",
    watch: Mapping[str, str] | None = None,
) -> Digest:
    """The news of a corpus or a selection. Raises `KeywdError`.

    - `since`: a moment, a date, or a time ago such as `24h`. The default is the corpus's last day.
    - `new`: only what no digest has told, however old, unless `since` is given too.
    - `mine`: the selection of one's own articles, such as `site:example.org`, or that address.
    - `watch`: selections by name. The default is `res/watch.txt`.
    """
    start, watch = _moment(since), read_watch_list() if watch is None else watch
    archive = Archive(corpus)
    news = _untold(archive, start) if new else Period(archive, start or archive.default_start())
    revisions, sources = list(news.revisions()), troubles(archive)
    corrected = corrections(archive, revisions)
    touched = [*news.fresh, *(revision.article for revision in revisions)]
    touched += news.with_new_pages() if isinstance(news, Untold) else []
    watched = list(_watched(archive, news, touched, watch))
    days = Days(archive, news.fresh) if news.fresh else None
    own = _own(corpus.whole, mine, days.urls if days else []) if mine.strip() else None
    noted = set(_noted(archive, sources))
    known = news.troubles if isinstance(news, Untold) else set()
    return Digest(
        since=iso_time(news.since) or "",
        refreshed=iso_time(archive.crawls[-1].finished) if archive.crawls else None,
        sources=sources,
        watched=watched,
        stories=days.stories(own, news.is_earlier) if days else [],
        changed=[correction.article.url for correction in corrected],
        corrections=corrected,
        rising=days.rising(news.is_earlier) if days else [],
        passed_over=len(news.passed_over),
        has_news=bool(days or corrected or watched or news.passed_over or noted - known),
        made_with=corpus.made_with() | {"question": "digest", "new": new, "mine": mine},
        folder=corpus.store.folder.absolute(),
        mark_told=partial(_mark_told, archive, news, touched, watched, noted),
    )


def _moment(since: str | datetime | None) -> float | None:
    try:
        moment = read_moment(since) if isinstance(since, str) else since
        # A moment before 1970 is as good as the first one of it.
        return None if moment is None else max(1, moment.timestamp())
    except ValueError as error:
        raise QueryError(f"cannot read {{part}}: {error}", part=since) from None


def _own(corpus: Corpus, mine: str, urls: list[str]) -> Container[str]:
    """The whole archive is only searched to tell a quiet week from a mistyped selection."""
    query = f"site:{mine.strip()}" if _ADDRESS.fullmatch(mine.strip()) else mine
    if own := corpus.only(set(urls)).select(query).rows() or corpus.select(query).rows():
        return own
    raise QueryError("no page of the corpus is among your own: {mine}", mine=mine)


def _untold(archive: Archive, since: float | None) -> Untold:
    folder = archive.corpus.store.folder
    if not all(os.access(path, os.W_OK) for path in (folder, folder / STORE)):
        raise KeywdError(f"cannot note what is told in {folder}: it is read-only")
    return Untold(archive, since)


def _noted(archive: Archive, sources: list[Trouble]) -> Iterator[Telling]:
    """The troubles as they count as told. That the refreshes have stopped is one of each seed."""
    yield from (Telling(source.url, TROUBLE + source.state) for source in sources)
    if archive.crawls[1:] and time.time() - (archive.crawls[-1].finished or 0) > STALE_AFTER:
        seeds = filter(archive.corpus.store.visits.get, last_seeds(archive.corpus.store))
        yield from (Telling(seed, f"{TROUBLE}stale") for seed in seeds)


def _watched(
    archive: Archive, news: Period | Untold, articles: list[Article], watch: Mapping[str, str]
) -> Iterator[Watched]:
    watcher = Watcher(archive, (article.url for article in articles))
    for name, text in watch.items():
        urls = watcher.matching(query := selection(name, text))
        if isinstance(news, Untold):
            urls = {u for u in urls if not news.has_told(archive.articles[u], WATCHED + name)}
        if urls:
            yield watcher.watched(name, query, urls)


def _mark_told(
    archive: Archive,
    news: Period | Untold,
    articles: list[Article],
    watched: list[Watched],
    noted: set[Telling],
) -> None:
    if not isinstance(news, Untold):
        return
    added = [*news.tellings([*articles, *news.passed_over]), *noted - news.troubles]
    for one in watched:
        pages = (page for url in one.pages for page in archive.articles[url].pages)
        added += [Telling(page.url, WATCHED + one.name) for page in pages]
    if (ended := news.troubles - noted) or added:
        archive.corpus.store.told.record(added, ended, time.time())
