"""The one process that adds to a corpus, and how a reader gets a corpus that is up to date."""

import logging
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from keywd_scrapy.corpus.folder import INDEX, FolderUnavailable, claim
from keywd_scrapy.corpus.index import TermIndex
from keywd_scrapy.corpus.options import Options
from keywd_scrapy.corpus.settle import Mapper, rules_version, settle, update_index
from keywd_scrapy.corpus.store import Store
from keywd_scrapy.corpus.tokenizing import tokenizer_version
from keywd_scrapy.corpus.visit import Visit
from keywd_scrapy.lang.aliases import aliases
from keywd_scrapy.lang.stopwords import read_stop_lists, use_stop_lists, working_stop_lists
from keywd_scrapy.read.page import Page
from keywd_scrapy.resources import BUNDLED, project_folder

logger = logging.getLogger(__name__)


class CorpusWriter:
    """A claimed folder's store and index. Get one from `write_corpus`."""

    def __init__(self, store: Store, options: Options) -> None:
        self.folder, self.store, self.options = store.folder, store, options
        self._stop_lists = adopt_stop_lists(store)
        aliases()  # refuses a faulty list before the run, and not after it
        self.version = tokenizer_version(options.dedupe)
        self.index = TermIndex(self.version)
        """It is that of the documents once `finish` has returned."""
        # Until the documents are settled again, the stored index must match them.
        self._counted = sorted(store.documents.original_texts()) if store.get("tokenizer") else None

    def add(self, visit: Visit, page: Page | None = None) -> None:
        """Commit a visit with its page."""
        with self.store.transaction():
            content = self.store.pages.put(page) if page else visit.content
            self.store.visits.put(visit._replace(content=content))

    def settle(self, mapper: Mapper = map) -> None:
        """Make the documents those of the visits, unless they are."""
        with self.store.transaction():
            self.store.set("options", self.options._asdict())
            self.store.set("stop_lists", self._stop_lists)
            if not is_settled(self.store, self.options):
                settle(self.store, self.options, self.index, mapper)

    def finish(self, mapper: Mapper = map) -> None:
        """Settle what has been added, and save the index. Readers see all of it or none."""
        path = self.folder / INDEX
        self.index = index = TermIndex.load(path, self.version)
        if self._counted is not None and sorted(index.counted.elements()) != self._counted:
            logger.warning("%s %s; rebuilding it", path, index.fault or "is stale")
        with self.store.transaction():
            self.settle(mapper)
            update_index(self.store, index)
            if not index.is_stored:
                index.save(path)
        self._counted = sorted(index.counted.elements())


@contextmanager
def write_corpus(folder: Path, **choices: object) -> Iterator[CorpusWriter]:
    """Claim a folder and open or create its corpus. Raises `KeywdError`.

    `choices` are fields of `Options`; the others stay as the corpus remembers them. What is added
    is safe at once, and shows in the documents after `finish`.
    """
    with claim(folder), closing(Store.for_writing(folder)) as store:
        options = Options(**store.get("options", {}) | choices)
        if store.get("options") and options.selectors != Options(**store.get("options")).selectors:
            with store.transaction():
                store.pages.outdate()
                store.set("settled", False)
                store.set("options", options._asdict())
        if not store.get("options"):
            store.set("options", options._asdict())
        yield CorpusWriter(store, options)


def open_store(folder: Path) -> Store:
    """A store for reading: migrated, and with the pages of an interrupted run taken in.

    While another process writes the folder, it is as the last finished run left it. If it cannot
    be written and other rules have made its documents, a temporary copy is settled.
    """
    store = Store.for_reading(folder)
    options = Options(**store.get("options", {}))
    adopt_stop_lists(store)
    if store.is_migrated and is_settled(store, options):
        return store
    store.close()
    bring_up_to_date(folder)
    store = Store.for_reading(folder)
    options = Options(**store.get("options", {}))
    if store.is_migrated and store.get("rules") in (None, rules_version(options)):
        return store
    with closing(store):
        copy = store.temporary_copy()
    settle(copy, options, TermIndex(tokenizer_version(options.dedupe)))
    return copy


def bring_up_to_date(folder: Path) -> None:
    """Migrate, settle and index a corpus, unless its folder cannot be written now."""
    with suppress(FolderUnavailable), write_corpus(folder) as writer:
        writer.finish()


def is_settled(store: Store, options: Options) -> bool:
    """Whether settling again would give the same documents."""
    return bool(store.get("settled") is True and store.get("rules") == rules_version(options))


def adopt_stop_lists(store: Store) -> dict[str, object] | None:
    """Put a corpus's stop lists in force in this process. Returns them as the store keeps them.

    They are those that it carries, unless the working folder is where it got them, or has edited
    ones of its own.
    """
    carried, folder, lists = store.get("stop_lists"), project_folder(), working_stop_lists()
    is_edited = not lists.items() <= read_stop_lists(BUNDLED).items()
    if folder and (not carried or carried["folder"] == str(folder) or is_edited):
        carried = {"folder": str(folder), "lists": lists}
    use_stop_lists(carried["lists"] if carried else {})
    return dict(carried) if carried else None
