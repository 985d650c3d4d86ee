"""`keywd remove`."""

import argparse

from keywd_scrapy.cli.arguments import add_corpus, add_keywords, add_settings, add_where
from keywd_scrapy.cli.corpora import corpus_size, extractors_for, report_on, selected
from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.corpus.folder import OVERVIEW
from keywd_scrapy.corpus.writer import CorpusWriter, write_corpus
from keywd_scrapy.errors import KeywdError, UsageError
from keywd_scrapy.ingest.removal import matching_urls, remove
from keywd_scrapy.search.local.files import delete_index
from keywd_scrapy.tagging.learning import TAGS
from keywd_scrapy.terminal import as_typed, printable, say

_UNFINISHED = "removal"
"""The key in the store's `meta` for a removal that is committed, but not yet cleaned up after."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """The options of `keywd remove`."""
    parser.add_argument(
        "patterns",
        nargs="*",
        type=as_typed,
        metavar="PATTERN",
        help="a page's URL or file, or else words or a regular expression to look for in each URL",
    )
    add_where(parser)
    parser.add_argument("--dry-run", action="store_true", help="only list the pages")
    add_corpus(parser)
    add_keywords(parser)
    add_settings(parser)


def run(arguments: argparse.Namespace) -> None:
    """Remove the pages, list them, and rewrite the report if there is one."""
    if not (arguments.patterns or any(map(str.strip, arguments.where))):
        raise UsageError("name the pages to remove, by a PATTERN or with --where")
    request = [arguments.patterns, arguments.where]
    with Corpus.open_lazily(arguments.corpus) as corpus:
        unfinished = corpus.store.get(_UNFINISHED)
        is_rerun = unfinished and unfinished["request"] == request
        urls = set() if is_rerun else _chosen(corpus, arguments)
        pages = unfinished["pages"] if is_rerun else sorted(filter(corpus.store.versions.at, urls))
    if arguments.dry_run:
        say(f"Pages that would be removed: {len(pages):,}")
    else:
        with write_corpus(arguments.corpus) as writer:
            extractors_for(arguments, writer.options)  # a wrong setting shouldn't wait for the end
            was_crawled = _commit(writer, urls, {"request": request, "pages": pages})
            _clean_up(writer, arguments, len(pages))
        if was_crawled:
            say("A later crawl finds them again, unless its --exclude names them.")
    for url in pages:
        print(printable(url))


def _chosen(corpus: Corpus, arguments: argparse.Namespace) -> set[str]:
    """What both the patterns and the selection name. A document's duplicates are selected too."""
    named = matching_urls(corpus.store, arguments.patterns)
    if not any(map(str.strip, arguments.where)):
        return named
    copies = selected(corpus, arguments.where).column("duplicates")
    urls = {url for document in copies for url in (document, *copies[document])}
    if arguments.patterns and not urls & named:
        raise KeywdError("no page matches both the patterns and --where; nothing is removed")
    return urls & named if arguments.patterns else urls


def _commit(writer: CorpusWriter, urls: set[str], note: dict[str, object]) -> bool:
    """Remove and settle in one transaction. Returns whether any of the pages was crawled."""
    store = writer.store
    visits = [visit for visit in map(store.visits.get, urls) if visit and visit.content]
    with store.transaction():
        if urls:
            remove(store, urls)
        store.set(_UNFINISHED, note)
        writer.settle()
        if not store.documents.count():
            raise KeywdError(f"that would remove every page; to do so, delete {writer.folder}")
    return any(visit.crawl for visit in visits)


def _clean_up(writer: CorpusWriter, arguments: argparse.Namespace, removed: int) -> None:
    """Rewrite or delete every file that may still hold the pages' words."""
    writer.finish()
    delete_index(writer.folder)
    (writer.folder / TAGS).unlink(missing_ok=True)
    with Corpus.of(writer) as corpus:
        say(f"Pages removed: {removed:,}. {corpus_size(corpus)}")
        if (writer.folder / OVERVIEW).exists():
            report_on(corpus, arguments)
    writer.store.compact()
    writer.store.set(_UNFINISHED, None)
