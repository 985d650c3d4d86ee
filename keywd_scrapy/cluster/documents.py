"""The inverted index, df, and the finished documents with their keywords."""

import json
from functools import partial
from typing import Any

from pyspark.sql import DataFrame, Row, Window
from pyspark.sql import functions as sql

from keywd_scrapy.cluster.drafts import LINKS
from keywd_scrapy.corpus.document import Document, Statistics
from keywd_scrapy.extractors.registry import Extractors
from keywd_scrapy.text.analysis import Analysis
from keywd_scrapy.text.page import Link

MAX_LISTED_DUPLICATES = 10_000
"""The table `aliases` has them all."""

_SCHEMA = f"""
    url string, title string, lang string, depth int, kind string, text string, {LINKS},
    duplicates array<string>, pagerank double,
    keywords map<string, array<struct<term string, score double>>>, anchors map<string, bigint>"""


def inverted_index(originals: DataFrame) -> DataFrame:
    """How often each `term` stands at each `url`."""
    postings = originals.select("url", sql.explode("terms").alias("term", "count"))
    return postings.select("term", "url", "count")


def frequencies(index: DataFrame) -> DataFrame:
    """Each `term` with its `df`."""
    return index.groupBy("term").agg(sql.count("*").alias("df"))


def documents(
    originals: DataFrame,
    df: DataFrame,
    duplicates: DataFrame,
    ranks: DataFrame,
    anchors: DataFrame,
    extractors: Extractors,
) -> DataFrame:
    """All that an exported document has, and its incoming anchor texts."""
    languages = originals.groupBy("lang").count().orderBy(sql.desc("count"), "lang").take(1)
    finish = partial(
        _finish, extractors, originals.count(), languages[0].lang if languages else "und"
    )
    rows = originals.drop("sketch", "terms", "phrase_terms").join(ranks, "url")
    for part in (_own_frequencies(originals, df), _copies(duplicates), anchors):
        rows = rows.join(part, "url", "left")
    return originals.sparkSession.createDataFrame(rows.rdd.map(finish), _SCHEMA, verifySchema=False)


def _own_frequencies(originals: DataFrame, df: DataFrame) -> DataFrame:
    """For each document, the df of the words in its text and title."""
    return (
        originals.selectExpr("url", "explode(concat(map_keys(terms), phrase_terms)) AS term")
        .join(df, "term")
        .groupBy("url")
        .agg(sql.map_from_entries(sql.collect_list(sql.struct("term", "df"))).alias("df"))
    )


def _copies(duplicates: DataFrame) -> DataFrame:
    place = sql.row_number().over(Window.partitionBy("document").orderBy("url"))
    return (
        duplicates.withColumn("place", place)
        .where(sql.col("place") <= MAX_LISTED_DUPLICATES)
        .groupBy("document")
        .agg(sql.sort_array(sql.collect_list("url")))
        .toDF("url", "duplicates")
    )


def _finish(extractors: Extractors, size: int, lang: str, row: Row) -> dict[str, Any]:
    links = tuple(Link(link.url, link.anchor, not link.nofollow) for link in row.links)
    document = Document.of(row.asDict() | {"links": links}, Analysis(*json.loads(row.analysis)))
    found = extractors.keywords(document, Statistics(size, row.df or {}, lang))
    keywords = {name: [(k.term, float(k.score)) for k in best] for name, best in found.items()}
    lists = {
        "duplicates": list(document.duplicates),
        "anchors": dict(sorted((row.anchors or {}).items())),
    }
    return row.asDict() | lists | {"keywords": keywords}
