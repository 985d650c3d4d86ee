"""Rewrite the HTML report from the corpus."""

import argparse
from typing import TYPE_CHECKING

from keywd_scrapy.cli.arguments import (
    add_corpus,
    add_keywords,
    add_settings,
    extractors_for,
    setting,
)
from keywd_scrapy.terminal import say

if TYPE_CHECKING:
    from keywd_scrapy.corpus.corpus import Corpus


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """The options of `keywd report`."""
    add_corpus(parser)
    add_keywords(parser)
    add_settings(parser)


def run(arguments: argparse.Namespace) -> None:
    """Write the report of an existing corpus."""
    from keywd_scrapy.corpus.corpus import Corpus, require_documents
    from keywd_scrapy.corpus.store import Store
    from keywd_scrapy.corpus.writer import write_corpus

    Store.for_reading(arguments.corpus).close()  # writing would make a corpus where none is
    with write_corpus(arguments.corpus) as writer:
        writer.finish()
        with Corpus.of(writer) as corpus:
            require_documents(corpus)
            report_on(corpus, arguments)


def report_on(corpus: "Corpus", arguments: argparse.Namespace) -> None:
    """Write the report and say where it is."""
    from keywd_scrapy.report.site import write_report

    language = setting(arguments, "KEYWD_REPORT_LANGUAGE")
    path = write_report(corpus, extractors_for(arguments, corpus.options), language)
    say(f"Report: {path.absolute()}")
