"""`--sync`: dropping the pages that the named files and folders no longer have."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from keywd_scrapy.corpus.store import Store
from keywd_scrapy.corpus.visit import Outcome, is_bad_day
from keywd_scrapy.ingest.sources import Source
from keywd_scrapy.ingest.storing import choose_again
from keywd_scrapy.terminal import counted


class Sync:
    """Make it before the sources are read. `folders` has the name of each folder, by its URL.

    A file that has not been read to its end loses nothing, nor does a folder that was not listed.
    """

    def __init__(
        self,
        store: Store,
        sources: Sequence[Source],
        folders: Mapping[str, str],
        accept_losses: bool = False,
    ) -> None:
        self._store, self._folders = store, tuple(folders)
        self._present = {source.url for source in sources}
        self._unlisted = tuple(f"{source.url}/" for source in sources if not source.format)
        self._single = {source.url for source in sources if source.is_one_page}
        files = {source.url: source.name for source in sources}
        self._guarded = {} if accept_losses else {**folders, **files}
        """The name of each folder and file that may have a bad day, by its URL."""
        self._before = self._sizes((source, url) for source, url, _ in store.sources.page_urls())

    def drop_missing(self) -> tuple[int, list[str]]:
        """Returns how many pages are gone, and a line for each path that would lose too many."""
        sources, losses = self._store.sources, self._losses()
        with self._store.transaction():
            urls = set()
            for name in sources.names():
                if not losses.keys().isdisjoint(self._holders(name)):
                    continue
                if name in self._present:
                    urls |= sources.drop_stale(name)
                elif self._is_deleted(name):
                    urls |= {name, *sources.drop(name)}
            before = self._count_pages(urls)
            choose_again(self._store, urls)
            return before - self._count_pages(urls), list(losses.values())

    def _losses(self) -> dict[str, str]:
        after = self._sizes(
            (source, url)
            for source, url, is_stale in self._store.sources.page_urls()
            if not (is_stale or self._is_deleted(source))
        )
        return {
            url: f"{self._guarded[url]} would shrink from {counted(size, 'page')}"
            f" to {after.get(url, 0):,}, so none is dropped"
            for url, size in sorted(self._before.items())
            if (size > 1 or url not in self._single)
            and (url not in after or is_bad_day(size, after[url]))
        }

    def _sizes(self, pages: Iterable[tuple[str, str]]) -> dict[str, int]:
        """How many of these sources' pages each guarded folder and file has."""
        urls = defaultdict(set)
        for source, url in pages:
            for holder in self._holders(source):
                urls[holder].add(url)
        return {holder: len(own) for holder, own in urls.items()}

    def _holders(self, source: str) -> list[str]:
        holders = source, *filter(source.startswith, self._folders)
        return [url for url in holders if url in self._guarded]

    def _is_deleted(self, source: str) -> bool:
        is_listed = source.startswith(self._folders) and not source.startswith(self._unlisted)
        return is_listed and source not in self._present

    def _count_pages(self, urls: Iterable[str]) -> int:
        visits = filter(None, map(self._store.visits.get, urls))
        return sum(visit.outcome is Outcome.PAGE for visit in visits)
