"""`keywd cluster`."""

import argparse
from importlib.util import find_spec
from typing import Any

from keywd_scrapy.cli.arguments import add_opensearch
from keywd_scrapy.cli.corpora import extractors_for
from keywd_scrapy.cli.ingest import add_reading_arguments, choices_from, read_options
from keywd_scrapy.corpus.options import Options
from keywd_scrapy.errors import KeywdError, missing_extra
from keywd_scrapy.terminal import say


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """The options of `keywd cluster`."""
    parser.add_argument(
        "paths",
        nargs="+",
        metavar="PATH",
        help="as for `keywd ingest`, or a URL of one of Spark's file systems, such as hdfs://",
    )
    parser.add_argument(
        "--master",
        metavar="URL",
        help="spark://HOST:PORT, yarn, k8s://URL or local[N]; not needed under spark-submit",
    )
    parser.add_argument(
        "--out", required=True, metavar="DIR", help="a new folder that all executors can write to"
    )
    add_opensearch(parser, "also load the documents for searching")
    add_reading_arguments(parser)


def run(arguments: argparse.Namespace) -> None:
    """Run the stages that are not finished yet."""
    if not find_spec("pyspark"):
        raise missing_extra("keywd cluster", "spark")
    from keywd_scrapy.cluster.inputs import Inputs
    from keywd_scrapy.cluster.job import ClusterJob, summary
    from keywd_scrapy.cluster.opensearch import load_tables
    from keywd_scrapy.cluster.session import spark_session
    from keywd_scrapy.cluster.tables import Tables
    from keywd_scrapy.search.opensearch.load import check

    choices: dict[str, Any] = choices_from(arguments)
    options = Options(**choices)
    extractors = extractors_for(arguments, options)
    if arguments.opensearch:
        check(arguments.opensearch)  # now, and not after hours of work
    with spark_session(arguments.master) as spark:
        inputs = Inputs.find(spark, arguments.paths, arguments.base_url, arguments.pdf)
        tables = Tables(spark, arguments.out)
        job = ClusterJob(inputs, read_options(arguments, options), options, extractors)
        if failed := job.run(tables):
            say(f"Downloads that failed: {failed:,}. The same command tries them again.")
        for line in summary(tables):
            say(line)
        if arguments.opensearch:
            load_tables(tables, arguments.opensearch)
    if failed:
        raise KeywdError("the results lack the downloads that failed")
