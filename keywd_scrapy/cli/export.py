"""Write the documents and their keywords to standard output, or load them into OpenSearch."""

import argparse
import sys

from keywd_scrapy.cli.arguments import (
    add_corpus,
    add_keywords,
    add_opensearch,
    add_settings,
    extractors_for,
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """The options of `keywd export`."""
    target = parser.add_mutually_exclusive_group()
    target.add_argument(
        "--format", type=str.lower, choices=("jsonl", "csv"), default="jsonl", help="default: jsonl"
    )
    add_opensearch(target, "load the documents for searching")
    add_corpus(parser)
    add_keywords(parser)
    add_settings(parser)


def run(arguments: argparse.Namespace) -> None:
    """Export the corpus."""
    from keywd_scrapy.corpus.corpus import Corpus, require_documents
    from keywd_scrapy.report.export import write_csv, write_jsonl

    with Corpus.open(arguments.corpus) as corpus:
        require_documents(corpus)
        extractors = extractors_for(arguments, corpus.options)
        if arguments.opensearch:
            from keywd_scrapy.search.opensearch.export import export

            export(corpus, extractors, arguments.opensearch)
        else:
            write = write_csv if arguments.format == "csv" else write_jsonl
            write(corpus, extractors, sys.stdout)
