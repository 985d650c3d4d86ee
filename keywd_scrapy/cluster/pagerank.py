"""`corpus/pagerank.py` in joins."""

from pyspark.sql import DataFrame
from pyspark.sql import functions as sql

from keywd_scrapy.cluster.session import configured
from keywd_scrapy.cluster.tables import Tables
from keywd_scrapy.corpus.pagerank import DAMPING
from keywd_scrapy.read.urls import site_of

TOLERANCE = 5e-7
"""No rank is further than this from its exact value, nor are all together further than twice."""
STEPS_PER_ROUND = 6
_SHRINK = DAMPING**STEPS_PER_ROUND
"""A round leaves at most this share of the error."""


def page_ranks(tables: Tables, documents: DataFrame, links: DataFrame) -> DataFrame:
    """Each document's `url` and `pagerank`."""
    nodes = documents.selectExpr("url AS target")
    edges = links.where("NOT nofollow").join(nodes, "target", "semi")
    return _pagerank(tables, nodes, edges).toDF("url", "pagerank")


def host_ranks(tables: Tables, documents: DataFrame, links: DataFrame) -> DataFrame:
    """Each `host` that a document stands on or links to, and its `pagerank`."""
    site = sql.udf(site_of, "string")
    # A loop is no edge, but it brings in a host that has no links.
    loops = documents.selectExpr("url AS source", "url AS target")
    pairs = links.where("NOT nofollow").select("source", "target").union(loops)
    hosts = pairs.select(site("source").alias("source"), site("target").alias("target"))
    edges = tables.keep(hosts.distinct()).where("source != '' AND target != ''")
    return _pagerank(tables, edges.select("target").distinct(), edges).toDF("host", "pagerank")


def _pagerank(tables: Tables, nodes: DataFrame, edges: DataFrame) -> DataFrame:
    """Solves x = 1 + damping · Aᵀx, and scales x to a sum of 1.

    That is PageRank with the rank of dead ends shared among all. It needs no sum over all nodes
    between two steps, so that several steps make one Spark query.
    """
    named = nodes.selectExpr("target AS name", "xxhash64(target) AS node")
    weights = tables.keep(_weights(edges))
    if weights.isEmpty():
        return named.select("name", sql.lit(1 / (named.count() or 1)))
    # What a node keeps is the share of its rank that no edge passes on.
    keeps = weights.select("node", sql.lit(1 - DAMPING).alias("keeps")).distinct()
    ones = tables.keep(
        named.join(keeps, "node", "left").selectExpr("node", "nvl(keeps, 1) AS keeps")
    )
    ranks = ones.withColumn("rank", sql.lit(1.0))
    while True:
        ranks = _round(tables, ranks, ones, weights)
        [(total, change, scale)] = ranks.selectExpr(
            "sum(rank)", "sum(change)", "count(*) / sum(rank * keeps)"
        ).collect()
        if not total or change * _SHRINK / (1 - _SHRINK) <= TOLERANCE * total:
            return named.join(ranks, "node").select("name", sql.col("rank") / total)
        # In the solution, nodes keep 1 on average. Scaling to that saves most of the rounds.
        ranks = ranks.withColumn("rank", sql.col("rank") * scale)


def _round(tables: Tables, start: DataFrame, nodes: DataFrame, weights: DataFrame) -> DataFrame:
    ones, ranks = nodes.select("node", sql.lit(1.0).alias("rank")), start
    for _ in range(STEPS_PER_ROUND):
        passed = weights.join(ranks, "node").selectExpr("target", "rank * weight")
        ranks = ones.union(passed).groupBy("node").agg(sql.sum("rank").alias("rank"))
    compared = ranks.join(start.selectExpr("node", "keeps", "rank AS before"), "node")
    # Planning anew after each step takes longer than the steps, and finds no skew to mend: a
    # node's incoming shares are summed before they are shuffled.
    with configured(tables.spark, "spark.sql.adaptive.enabled", "false"):
        return tables.keep(
            compared.selectExpr("node", "keeps", "rank", "abs(rank - before) AS change")
        )


def _weights(edges: DataFrame) -> DataFrame:
    pairs = edges.where("source != target")
    pairs = pairs.selectExpr("xxhash64(source) AS node", "xxhash64(target) AS target").distinct()
    shares = pairs.groupBy("node").agg((DAMPING / sql.count("*")).alias("weight"))
    return pairs.join(shares, "node")
