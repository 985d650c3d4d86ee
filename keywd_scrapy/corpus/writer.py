"""The one process that adds to a corpus."""

import logging
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from keywd_scrapy.corpus.folder import INDEX, claim
from keywd_scrapy.corpus.index import TermIndex
from keywd_scrapy.corpus.library import Library
from keywd_scrapy.corpus.options import Options
from keywd_scrapy.corpus.records import Content, Visit, digest_of
from keywd_scrapy.corpus.settle import Mapper, settle
from keywd_scrapy.corpus.steps import Entry
from keywd_scrapy.text.markup import EXTRACTION_VERSION

logger = logging.getLogger(__name__)


class CorpusWriter:
    """A claimed folder's library and index. Get one from `write_corpus`."""

    def __init__(self, library: Library, options: Options) -> None:
        self.folder = library.path.parent
        self.library = library
        self.options = options
        self.index = TermIndex.load(self.folder / INDEX, options.dedupe)

    def add(self, visit: Visit, content: Content | None = None, entry: Entry | None = None) -> None:
        """Commit a visit with its page and links, and keep its tokenized text for the index."""
        self.library.store(visit, content)
        if entry:
            self.index.add(entry)

    def finish(self, mapper: Mapper = map) -> None:
        """Settle what has been added and save the index. Readers see all of it or none."""
        library, index = self.library, self.index
        settled = is_settled(library, index, self.options)
        in_step = is_in_step(library, index)
        if library.get("revision") and (index.fault or (settled and not in_step)):
            logger.warning("%s %s; rebuilding it", self.folder / INDEX, index.fault or "is stale")
        with library.transaction():
            library.set("options", self.options._asdict())
            if not (settled and in_step):
                settle(library, index, self.options, mapper)
                library.set("settled", _recipe(index, self.options))
            index.save(self.folder / INDEX)
        index.fault = ""


@contextmanager
def write_corpus(folder: Path, **choices: object) -> Iterator[CorpusWriter]:
    """Claim a folder and open or create its corpus. Raises `KeywdError`.

    `choices` are fields of `Options`; the others stay as the corpus remembers them. What is added
    is safe at once, and shows in the documents after `finish`.
    """
    with claim(folder), closing(Library.for_writing(folder)) as library:
        options = Options(**library.get("options", {}) | choices)
        if not library.get("options"):
            library.set("options", options._asdict())
        yield CorpusWriter(library, options)


def is_settled(library: Library, index: TermIndex, options: Options) -> bool:
    """Whether settling again would give the same documents."""
    return bool(library.get("settled") == _recipe(index, options))


def is_in_step(library: Library, index: TermIndex) -> bool:
    """Whether the index counts exactly the library's documents."""
    return sorted(index.counted.elements()) == sorted(counted_texts(library))


def counted_texts(library: Library) -> list[str]:
    """The digest of each text that counts in df, once for each document that has it."""
    query = "SELECT text FROM documents WHERE url NOT IN (SELECT url FROM aliases)"
    return [digest for (digest,) in library.db.execute(query)]


def _recipe(index: TermIndex, options: Options) -> str:
    return digest_of(index.recipe, str(options.dedupe_threshold), str(EXTRACTION_VERSION))
