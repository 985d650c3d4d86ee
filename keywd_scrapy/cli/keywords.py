"""`keywd keywords`."""

import argparse
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from itertools import tee
from pathlib import Path

from keywd_scrapy.cli.arguments import add_settings, language_codes, setting, whole_number
from keywd_scrapy.cli.records import RecordTerms, add_record_options, print_answers, records_of
from keywd_scrapy.corpus.document import Statistics
from keywd_scrapy.corpus.options import MAX_KEYWORDS, Options
from keywd_scrapy.extractors.registry import Extractors
from keywd_scrapy.extractors.texts import Text, keywords_of
from keywd_scrapy.ingest.records import Record
from keywd_scrapy.resources import user_path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """The options of `keywd keywords`."""
    paths = "any file or folder that `keywd ingest` reads, or - for standard input"
    parser.add_argument("paths", nargs="+", metavar="FILE", help=paths)
    parser.add_argument(
        "--limit",
        type=whole_number(1, MAX_KEYWORDS),
        default=Options().keywords,
        metavar="N",
        help="keywords for each text (default: %(default)s)",
    )
    parser.add_argument(
        "--lang", type=_language, metavar="L", help="the texts' language (default: detect it)"
    )
    parser.add_argument(
        "--extractor", default="phrases", metavar="NAME", help="phrases (the default), tfidf or tf"
    )
    parser.add_argument(
        "--corpus", type=user_path, metavar="DIR", help="lower what is common in this corpus"
    )
    add_record_options(parser)
    add_settings(parser)


def run(arguments: argparse.Namespace) -> None:
    """Print a line for each record, as the input is read."""
    records = records_of(arguments)
    paths = setting(arguments, "KEYWD_EXTRACTORS").split(",")
    extractors = Extractors(paths, arguments.limit).only(arguments.extractor)
    with _opened(arguments.corpus) if arguments.corpus else nullcontext() as corpus:
        answers = _answers(records, extractors, corpus, arguments.lang)
        print_answers(answers, arguments.format, "keywords")
    records.finish()


def _opened(folder: Path) -> AbstractContextManager[Statistics]:
    from keywd_scrapy.corpus.corpus import Corpus  # slow to import

    return Corpus.open(folder)


def _answers(
    records: Iterable[Record], extractors: Extractors, corpus: Statistics | None, lang: str | None
) -> Iterator[RecordTerms]:
    ahead, behind = tee(records)
    texts = (Text(page.heading, page.text, lang or page.stated_lang) for _, page, _ in ahead)
    for (code, found), record in zip(keywords_of(texts, extractors, corpus), behind, strict=True):
        fields = {"lang": code, "keywords": [keyword._asdict() for keyword in found]}
        yield record, [keyword.term for keyword in found], fields


def _language(text: str) -> str:
    code, *others = language_codes(text)
    if others:
        raise argparse.ArgumentTypeError(f"{text!r} is more than one language")
    return code
