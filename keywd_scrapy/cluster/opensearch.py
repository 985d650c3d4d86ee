"""Loading the finished tables into OpenSearch. Each executor sends its own rows."""

import logging
from collections.abc import Iterable
from functools import partial
from operator import add, or_

from pyspark.sql import DataFrame, Row
from pyspark.sql import functions as sql

from keywd_scrapy.cluster.schema import as_document
from keywd_scrapy.cluster.session import analyser_version, require_analyser
from keywd_scrapy.cluster.tables import Tables
from keywd_scrapy.corpus.document import Document, Statistics
from keywd_scrapy.keyphrases.analysis import Analysis
from keywd_scrapy.search.labels import Labels
from keywd_scrapy.search.opensearch.layout import DocumentInContext, Json, offered_spellings
from keywd_scrapy.search.opensearch.load import Load, replace
from keywd_scrapy.search.opensearch.server import Server
from keywd_scrapy.search.terms import plain
from keywd_scrapy.search.vocabulary import vocabulary

logger = logging.getLogger(__name__)


def load_tables(tables: Tables, server: Server) -> None:
    """Make the job's documents the corpus that the server's alias serves. Raises `KeywdError`."""
    logger.info("Stage opensearch")
    tables.spark.sparkContext.setJobDescription("opensearch")
    documents = tables.read("documents").drop("links")
    size = documents.count()

    def fill(load: Load) -> int:
        rows = _pages(tables, documents).rdd
        rows.foreachPartition(partial(_add_pages, load, size, analyser_version()))
        return _add_words(load, documents)

    replace(server, size, fill)


class _AskedKeys(Statistics):
    """Notes the keys whose df is asked for."""

    def __init__(self) -> None:
        super().__init__(1, {}, "und")
        self.keys: set[str] = set()

    def df_of_key(self, key: str) -> int:
        self.keys.add(key)
        return 1


def _pages(tables: Tables, documents: DataFrame) -> DataFrame:
    """The documents with their `terms`, their `topic_label` and each `df` that indexing needs."""
    own = sql.sort_array(sql.collect_list(sql.struct("term", "count"))).alias("terms")
    labels = tables.read("topics").selectExpr("id AS topic", "label AS topic_label")
    pages = documents.join(tables.read("index").groupBy("url").agg(own), "url", "left")
    pages = pages.join(sql.broadcast(labels), "topic", "left")
    asked = tables.spark.createDataFrame(pages.rdd.flatMap(_asked), "url string, term string")
    known = sql.map_from_entries(sql.collect_list(sql.struct("term", "df"))).alias("df")
    return pages.join(
        asked.join(tables.read("df"), "term").groupBy("url").agg(known), "url", "left"
    )


def _asked(row: Row) -> list[tuple[str, str]]:
    """Besides its own terms, indexing a page asks whether parts of its compounds are words."""
    _page(row, corpus := _AskedKeys()).source()
    return [(row.url, key) for key in corpus.keys]


def _add_pages(load: Load, size: int, version: str, rows: Iterable[Row]) -> None:
    require_analyser(version)
    load.add_pages(_page(row, Statistics(size, row.df or {}, row.lang)) for row in rows)


def _add_words(load: Load, documents: DataFrame) -> int:
    offers = documents.rdd.flatMap(lambda row: offered_spellings(_document(row), _keywords(row)))
    pages = offers.map(lambda spelling: (spelling, 1)).reduceByKey(add)
    alike = pages.map(lambda pair: (plain(pair[0][0]), dict([pair]))).reduceByKey(or_)
    words = alike.values().flatMap(vocabulary)
    return words.mapPartitions(lambda part: [load.add_words(part)]).sum()


def _page(row: Row, corpus: Statistics) -> DocumentInContext:
    document = _document(row, row.terms or ())
    copies = dict(zip(row.duplicates, row.duplicate_titles, strict=True))
    labels = Labels.of(row.url, row.title, copies, row.anchors, row.duplicate_text)
    return DocumentInContext(document, _keywords(row), labels, corpus, [], row.topic_label)


def _document(row: Row, counts: Iterable[tuple[str, int]] = ()) -> Document:
    return as_document(row, Analysis(row.lang, dict(counts), "", "", {}))


def _keywords(row: Row) -> dict[str, list[Json]]:
    return {name: [keyword.asDict() for keyword in found] for name, found in row.keywords.items()}
