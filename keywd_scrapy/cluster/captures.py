"""The map: a row for each capture, and then the one visit that counts for each URL."""

import pickle
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import groupby
from operator import itemgetter
from typing import Any

from pyspark.sql import DataFrame, Row, SparkSession
from pyspark.sql import functions as sql

from keywd_scrapy.cluster.inputs import Inputs
from keywd_scrapy.cluster.session import analyser_version, require_analyser
from keywd_scrapy.cluster.tables import first_of_each
from keywd_scrapy.corpus.reasons import NO_TEXT
from keywd_scrapy.corpus.store.pages import footprint_in
from keywd_scrapy.corpus.visit import Visit, precedence
from keywd_scrapy.ingest.capture import REVISIT, SUPERSEDED, Capture, revisited
from keywd_scrapy.ingest.pool import Pool
from keywd_scrapy.ingest.reading import ReadOptions, read_captures
from keywd_scrapy.read.urls import site_of

SCHEMA = """
    download string, has_failed boolean, reason string, place string,
    url string, site string, target string, visit binary, keys array<string>,
    precedence struct<
        is_page boolean, is_crawled boolean, is_whole boolean,
        as_of double, fetched double, checksum string>,
    page binary, own_text string, blocks array<bigint>"""
"""`download` is the URL of a remote file. Only a page that may have a template has `blocks`."""


def captures(spark: SparkSession, inputs: Inputs, options: ReadOptions) -> DataFrame:
    """A row for each capture, and for each of its aliases."""
    found = inputs.captures(spark, options.text_column)
    rows = found.mapPartitions(partial(_map, options, analyser_version()))
    return spark.createDataFrame(rows, SCHEMA, verifySchema=False)


def with_revisits(captured: DataFrame) -> DataFrame:
    """The same rows, with each revisit given the page that it refers to."""
    is_revisit = sql.col("reason").eqNullSafe(REVISIT) & sql.col("url").isNotNull()
    if (revisits := captured.where(is_revisit)).isEmpty():
        return captured
    wanted = revisits.select(sql.col("visit").alias("revisit"), sql.posexplode("keys"))
    offered = captured.where("precedence.is_page").withColumn("col", sql.explode("keys"))
    originals = first_of_each(
        offered.join(wanted, "col", "semi"), "col", sql.desc("precedence"), "url"
    )
    pairs = first_of_each(
        wanted.join(originals, "col", "left"), "revisit", sql.isnull("url"), "pos"
    )
    rows = pairs.rdd.map(_revisited)
    resolved = captured.sparkSession.createDataFrame(rows, SCHEMA, verifySchema=False)
    return captured.where(~is_revisit).union(resolved)


def visits(captured: DataFrame) -> DataFrame:
    """The pages and redirects that no other visit to their URL supersedes."""
    best = first_of_each(captured.where("url IS NOT NULL"), "url", sql.desc("precedence"), "target")
    return best.where("precedence.is_page OR target IS NOT NULL")


def skipped(captured: DataFrame, visited: DataFrame, texts: DataFrame) -> DataFrame:
    """How many records gave no page, by reason, and by place where that is worth naming."""
    rivals = captured.where("precedence.is_page").groupBy("url").count().where("count > 1")
    empty = visited.where("precedence.is_page").join(texts, "url", "anti")
    return (
        captured.where("reason IS NOT NULL")
        .groupBy("reason", "place")
        .count()
        .union(rivals.select(sql.lit(SUPERSEDED), sql.lit(None), sql.col("count") - 1))
        .union(empty.select(sql.lit(NO_TEXT), sql.lit(None), sql.lit(1)))
        .groupBy("reason", "place")
        .agg(sql.sum("count").alias("count"))
    )


def _map(
    options: ReadOptions, version: str, found: Iterable[tuple[str | None, Capture]]
) -> Iterator[dict[str, Any]]:
    require_analyser(version)
    # In Spark's own process, a page that hangs or crashes the parser would fail the whole job.
    with Pool(1) as pool:
        for download, pairs in groupby(found, itemgetter(0)):
            for capture in read_captures(map(itemgetter(1), pairs), options, pool):
                yield from ({"download": download} | row for row in _rows(capture))


def _rows(capture: Capture) -> Iterator[dict[str, Any]]:
    own, *aliases = capture.visits or [capture.visit]
    row = {"keys": list(capture.keys), "has_failed": capture.has_failed} | _visit_columns(own)
    if capture.packed:
        yield row | _page_columns(capture.packed)
    else:
        place = capture.place.encode(errors="replace").decode()  # a file's name may be any bytes
        yield row | {"reason": capture.reason, "place": place or None}
    yield from map(_visit_columns, aliases)


def _visit_columns(visit: Visit) -> dict[str, Any]:
    if not visit.url:
        return {}
    names = {"url": visit.url, "site": site_of(visit.url), "target": visit.target}
    return names | {"visit": pickle.dumps(visit), "precedence": precedence(visit)}


def _page_columns(packed: dict[str, Any]) -> dict[str, Any]:
    row: dict[str, Any] = {"page": pickle.dumps(packed)}
    if not packed["has_template"]:
        return row
    own_text, blocks = footprint_in(packed)
    return row | {"own_text": own_text, "blocks": list(blocks)}


def _revisited(row: Row) -> dict[str, Any]:
    if row.url is None:
        return {"reason": REVISIT}
    return row.asDict() | _visit_columns(revisited(*map(pickle.loads, (row.visit, row.revisit))))
