"""Where links lead, once redirects and duplicates are known."""

from pyspark.sql import DataFrame
from pyspark.sql import functions as sql

from keywd_scrapy.cluster.tables import Tables, first_of_each
from keywd_scrapy.corpus.visit import MAX_REDIRECT_CHAIN
from keywd_scrapy.search.labels import MAX_ANCHORS, anchors_given


def aliases(
    tables: Tables, visits: DataFrame, documents: DataFrame, duplicates: DataFrame
) -> DataFrame:
    """Each `url` that leads to another `document`, and whether it `is_duplicate` or a redirect."""
    redirects = visits.where("target IS NOT NULL").select("url", "target")
    found = duplicates.withColumn("is_duplicate", sql.lit(True))
    reached = documents.selectExpr("url", "url AS document").union(duplicates)
    # Walking backwards from the documents never enters a loop of redirects.
    for _ in range(MAX_REDIRECT_CHAIN + 1):
        step = redirects.join(reached.withColumnRenamed("url", "target"), "target")
        reached = tables.keep(step.select("url", "document"))
        if reached.isEmpty():
            break
        found = found.union(reached.withColumn("is_duplicate", sql.lit(False)))
    return found


def links(documents: DataFrame, aliased: DataFrame) -> DataFrame:
    """A row for each link: `source`, `target`, `anchor` and `nofollow`."""
    written = documents.select(sql.col("url").alias("source"), sql.inline("links"))
    return written.join(aliased, "url", "left").selectExpr(
        "source", "nvl(document, url) AS target", "anchor", "nofollow"
    )


def anchors(resolved: DataFrame, documents: DataFrame) -> DataFrame:
    """For each `url`, how many other documents link to it with each of the commonest texts."""
    inner = resolved.join(documents.selectExpr("url AS target"), "target", "semi")
    own = sql.collect_set(sql.struct("target", "anchor", ~sql.col("nofollow"))).alias("links")
    given = sql.udf(
        lambda url, found: list(anchors_given(url, found)),
        "array<struct<url string, anchor string>>",
    )
    pairs = inner.groupBy("source").agg(own).select(sql.inline(given("source", "links")))
    counts = pairs.groupBy("url", "anchor").count()
    return (
        first_of_each(counts, "url", sql.desc("count"), "anchor", count=MAX_ANCHORS)
        .groupBy("url")
        .agg(sql.map_from_entries(sql.collect_list(sql.struct("anchor", "count"))).alias("anchors"))
    )
