"""`keywd gaps`, whose page may also be a draft in a file, and whose corpus that of a rival."""

import argparse
from itertools import islice

from keywd_scrapy.cli import question
from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.corpus.document import Document
from keywd_scrapy.errors import KeywdError, UsageError
from keywd_scrapy.extractors.texts import Text
from keywd_scrapy.ingest.reading import ReadOptions
from keywd_scrapy.ingest.records import Records
from keywd_scrapy.resources import user_path
from keywd_scrapy.terminal import as_typed


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """The question's options, and `--against`."""
    question.add_arguments(parser)
    against = "compare with the pages of this corpus, to which --where then applies"
    parser.add_argument("--against", type=user_path, metavar="DIR", help=against)


def run(arguments: argparse.Namespace) -> None:
    """Print what the page or the draft lacks."""
    name = " ".join(arguments.page)
    page: str | Document | Text = as_typed(name)
    if "://" not in name and (name == "-" or user_path(name).exists()):
        page = _draft(name)
    elif arguments.against or " " in name or not name.isascii():
        page = _document(as_typed(name), arguments)
    arguments.corpus = arguments.against or arguments.corpus
    question.run(arguments, page=page)


def _draft(path: str) -> Text:
    records = Records([path], ReadOptions(pdf=True, text_only=True), workers=1)
    pages = [record.page for record in islice(records, 2)]
    if pages[1:]:
        raise UsageError(f"{path} has several texts; name a file with one draft")
    records.finish()
    return Text(pages[0].title, pages[0].text, pages[0].stated_lang)


def _document(url: str, arguments: argparse.Namespace) -> Document:
    with Corpus.open_lazily(arguments.corpus) as corpus:
        if url not in corpus:
            raise KeywdError(f"{url} is neither a file nor a page of the corpus")
        return corpus[url]
