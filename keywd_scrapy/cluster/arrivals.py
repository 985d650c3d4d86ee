"""The map: items to visits, and then the one visit that counts for each URL."""

import json
import pickle
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

from pyspark.sql import DataFrame, SparkSession, Window
from pyspark.sql import functions as sql

from keywd_scrapy.cluster.analyser import analyser_version, require_analyser
from keywd_scrapy.cluster.inputs import Inputs
from keywd_scrapy.corpus.reasons import NO_TEXT
from keywd_scrapy.corpus.store.pages import pack
from keywd_scrapy.corpus.visit import precedence
from keywd_scrapy.ingest.arrivals import SUPERSEDED, Arrival, Recipe, arrive_all
from keywd_scrapy.ingest.items import Item, Skip
from keywd_scrapy.ingest.pool import Pool
from keywd_scrapy.text.template import Footprint
from keywd_scrapy.text.urls import site_of

_SCHEMA = """
    reason string, place string,
    url string,
    precedence struct<is_page boolean, is_crawled boolean, fetched double, checksum string>,
    target string, depth int,
    page binary, digest string, analysis string, sketch binary,
    site string, version string, blocks array<bigint>"""


def arrivals(spark: SparkSession, inputs: Inputs, recipe: Recipe) -> DataFrame:
    """A row for each skip and each visit. A page has a `site` if it may have a template."""
    rows = inputs.items(spark).mapPartitions(partial(_map, recipe, analyser_version()))
    return spark.createDataFrame(rows, _SCHEMA, verifySchema=False)


def visits(arrived: DataFrame) -> DataFrame:
    """The pages and redirects that no other visit to their URL supersedes."""
    best_first = Window.partitionBy("url").orderBy(sql.desc("precedence"), "target")
    ranked = arrived.where("url IS NOT NULL").withColumn("n", sql.row_number().over(best_first))
    return ranked.where("n = 1 AND (precedence.is_page OR target IS NOT NULL)").drop("n")


def skipped(arrived: DataFrame, visited: DataFrame, drafts: DataFrame) -> DataFrame:
    """How many records gave no page, by reason, and by place where that is worth naming."""
    captures = arrived.where("precedence.is_page").groupBy("url").count().where("count > 1")
    empty = visited.where("precedence.is_page").join(drafts, "url", "anti")
    return (
        arrived.where("reason IS NOT NULL")
        .groupBy("reason", "place")
        .count()
        .union(captures.select(sql.lit(SUPERSEDED), sql.lit(None), sql.col("count") - 1))
        .union(empty.select(sql.lit(NO_TEXT), sql.lit(None), sql.lit(1)))
        .groupBy("reason", "place")
        .agg(sql.sum("count").alias("count"))
    )


def _map(recipe: Recipe, version: str, items: Iterable[Item | Skip]) -> Iterator[dict[str, Any]]:
    require_analyser(version)
    # In Spark's own process, a page that hangs or crashes the parser would fail the whole job.
    with Pool(1) as pool:
        for arrival in arrive_all(items, recipe, pool):
            yield from _rows(arrival)


def _rows(arrival: Arrival) -> Iterator[dict[str, Any]]:
    if skip := arrival.skip:
        place = skip.place.encode(errors="replace").decode()  # a file's name may be any bytes
        yield {"reason": skip.reason, "place": place or None}
    for visit in arrival.visits:
        row = {"url": visit.url, "target": visit.target, "depth": visit.depth}
        yield row | {"precedence": precedence(visit)} | (_page(arrival) if visit.content else {})


def _page(arrival: Arrival) -> dict[str, Any]:
    page = arrival.page
    assert page
    row: dict[str, Any] = {"page": pickle.dumps(pack(page)), "digest": page.text_digest}
    row |= {"analysis": json.dumps(page.analysis, ensure_ascii=False), "sketch": page.sketch}
    if not page.has_template:
        return row
    version, blocks = Footprint.of(page)
    return row | {"site": site_of(page.url), "version": version, "blocks": list(blocks)}
