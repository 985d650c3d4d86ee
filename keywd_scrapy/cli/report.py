"""`keywd report`."""

import argparse

from keywd_scrapy.cli.arguments import add_corpus, add_keywords, add_settings, add_where
from keywd_scrapy.cli.corpora import adopt_name_models, open_selection, report_on
from keywd_scrapy.corpus.corpus import Corpus, require_documents
from keywd_scrapy.corpus.folder import STORE
from keywd_scrapy.corpus.store import Store
from keywd_scrapy.corpus.writer import write_corpus
from keywd_scrapy.errors import UsageError
from keywd_scrapy.resources import user_path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """The options of `keywd report`."""
    add_corpus(parser)
    add_where(parser)
    parser.add_argument(
        "--out",
        type=user_path,
        metavar="DIR",
        help="write the report into this folder, and not into the corpus's",
    )
    add_keywords(parser)
    add_settings(parser)


def run(arguments: argparse.Namespace) -> None:
    """Write the report of an existing corpus."""
    adopt_name_models(arguments)
    if arguments.out and arguments.out.resolve() != arguments.corpus.resolve():
        if (arguments.out / STORE).exists():
            raise UsageError(f"{arguments.out} holds another corpus; choose another --out")
        with open_selection(arguments) as corpus:
            report_on(corpus, arguments, arguments.out)
        return
    if arguments.where:
        raise UsageError("--where needs --out DIR, a folder other than the corpus's")
    Store.for_reading(arguments.corpus).close()  # writing would make a corpus where none is
    with write_corpus(arguments.corpus) as writer:
        writer.finish()
        with Corpus.of(writer) as corpus:
            require_documents(corpus)
            report_on(corpus, arguments)
