"""The inverted index, df, and the finished documents with their keywords."""

from collections import Counter
from collections.abc import Iterable
from functools import partial
from typing import Any

from pyspark.sql import DataFrame, Row
from pyspark.sql import functions as sql

from keywd_scrapy.cluster.schema import COLUMNS, analysis_in, as_document, as_row
from keywd_scrapy.cluster.tables import first_of_each
from keywd_scrapy.corpus.document import Statistics, main_language
from keywd_scrapy.extractors.registry import Extractors

MAX_LISTED_DUPLICATES = 10_000
"""The table `aliases` has them all."""

_SCHEMA = f"""
    {COLUMNS}, duplicate_titles array<string>, duplicate_text string,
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
    parts: Iterable[DataFrame],
    languages: Counter[str],
    extractors: Extractors,
) -> DataFrame:
    """All that an exported document has, and its incoming anchor texts.

    `parts` have a `url`, and columns that are added or take the place of the page's own.
    """
    finish = partial(_finish, extractors, languages.total(), main_language(languages))
    rows = originals.drop("sketch", "terms", "phrase_terms")
    for part in (_own_frequencies(originals, df), *parts):
        rows = rows.drop(*set(part.columns) - {"url"}).join(part, "url", "left")
    return originals.sparkSession.createDataFrame(rows.rdd.map(finish), _SCHEMA, verifySchema=False)


def _own_frequencies(originals: DataFrame, df: DataFrame) -> DataFrame:
    """For each document, the df of the words in its text and title."""
    return (
        originals.selectExpr("url", "explode(concat(map_keys(terms), phrase_terms)) AS term")
        .join(df, "term")
        .groupBy("url")
        .agg(sql.map_from_entries(sql.collect_list(sql.struct("term", "df"))).alias("df"))
    )


def copies(duplicates: DataFrame, pages: DataFrame) -> DataFrame:
    """For each `url` that has some, its `duplicates` and `duplicate_titles`."""
    titled = duplicates.join(pages.select("url", "title"), "url")
    return (
        first_of_each(titled, "document", "url", count=MAX_LISTED_DUPLICATES)
        .groupBy("document")
        .agg(sql.sort_array(sql.collect_list(sql.struct("url", "title"))).alias("copies"))
        .select("document", "copies.url", "copies.title")
        .toDF("url", "duplicates", "duplicate_titles")
    )


def copied_paragraphs(duplicates: DataFrame, pages: DataFrame) -> DataFrame:
    """For each `url`, the paragraphs that only its duplicates have, as `duplicate_text`."""
    lines = pages.select("url", sql.split("text", "\n").alias("lines"))
    return (
        duplicates.join(lines, "url")
        .join(lines.toDF("document", "own"), "document")
        .selectExpr("document AS url", "explode(array_except(lines, own)) AS line")
        .groupBy("url")
        .agg(sql.concat_ws("\n", sql.sort_array(sql.collect_set("line"))).alias("duplicate_text"))
    )


def _finish(extractors: Extractors, size: int, lang: str, row: Row) -> dict[str, Any]:
    document = as_document(row, analysis_in(row))
    found = extractors.keywords(document, Statistics(size, row.df or {}, lang))
    keywords = {name: [(k.term, float(k.score)) for k in best] for name, best in found.items()}
    anchors = dict(sorted((row.anchors or {}).items()))
    copied = {
        "duplicate_titles": row.duplicate_titles or [],
        "duplicate_text": row.duplicate_text or "",
    }
    return as_row(document) | copied | {"keywords": keywords, "anchors": anchors}
