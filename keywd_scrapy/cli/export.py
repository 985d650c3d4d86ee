"""`keywd export`."""

import argparse
import sys

from keywd_scrapy.cli.arguments import (
    add_corpus,
    add_keywords,
    add_opensearch,
    add_settings,
    add_where,
)
from keywd_scrapy.cli.corpora import adopt_name_models, extractors_for, open_selection
from keywd_scrapy.errors import UsageError
from keywd_scrapy.report.export import METADATA, write_csv, write_jsonl, write_texts
from keywd_scrapy.resources import user_path
from keywd_scrapy.terminal import counted, say


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """The options of `keywd export`."""
    target = parser.add_mutually_exclusive_group()
    formats = ("jsonl", "csv", "txt")
    target.add_argument(
        "--format", type=str.lower, choices=formats, default="jsonl", help="default: jsonl"
    )
    target.add_argument("--excel", action="store_true", help="CSV for a German Excel")
    add_opensearch(target, "load the documents for searching")
    parser.add_argument("--out", type=user_path, metavar="DIR", help="the folder for --format txt")
    cut = "with --format csv, cut what is too long for a spreadsheet's cell"
    parser.add_argument("--cut-cells", action="store_true", help=cut)
    add_where(parser)
    add_corpus(parser)
    add_keywords(parser)
    add_settings(parser)


def run(arguments: argparse.Namespace) -> None:
    """Export the corpus, or a selection of it."""
    if (arguments.format == "txt") != bool(arguments.out):
        raise UsageError("--format txt needs --out DIR; the other formats go to standard output")
    if arguments.cut_cells and arguments.format != "csv":
        raise UsageError("--cut-cells goes with --format csv")
    adopt_name_models(arguments)
    with open_selection(arguments) as corpus:
        if arguments.out:
            write_texts(corpus, arguments.out)
            say(f"Wrote {counted(len(corpus), 'text')} and {METADATA} to {arguments.out}")
            return
        extractors = extractors_for(arguments, corpus.options)
        if arguments.opensearch:
            from keywd_scrapy.search.opensearch.export import export

            export(corpus, extractors, arguments.opensearch)
        elif arguments.format == "csv" or arguments.excel:
            write_csv(corpus, extractors, sys.stdout, arguments.cut_cells, arguments.excel)
        else:
            write_jsonl(corpus, extractors, sys.stdout)
