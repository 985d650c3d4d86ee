"""`corpus.duplicates.find_duplicates` in joins. The rules themselves are those of that package."""

from pyspark.sql import DataFrame
from pyspark.sql import functions as sql

from keywd_scrapy.cluster.tables import Tables, first_of_each
from keywd_scrapy.corpus.duplicates import pointers, precedence
from keywd_scrapy.corpus.duplicates.candidates import BUCKET_HEAD
from keywd_scrapy.corpus.duplicates.rules import Rule, near_rule
from keywd_scrapy.corpus.duplicates.sketches import Sketch, dated
from keywd_scrapy.corpus.options import Options
from keywd_scrapy.read.page import Kind


def duplicates(tables: Tables, texts: DataFrame, options: Options) -> DataFrame:
    """Each duplicate's `url`, with the `document` that stands for it."""
    if options.dedupe == "none":
        return texts.selectExpr("url", "url AS document").limit(0)
    is_front = sql.col("kind") == Kind.FRONT.value
    found = _duplicates(tables, texts.where(~is_front), options)
    fronts = texts.where(is_front)
    return found.union(_duplicates(tables, fronts, options)) if fronts.count() > 1 else found


def _duplicates(tables: Tables, texts: DataFrame, options: Options) -> DataFrame:
    digest = sql.udf(lambda sketch: Sketch.unpack(sketch).digest, "binary")("sketch")
    sketch = sql.udf(dated, "binary")("sketch", "published").alias("sketch")
    pages = tables.keep(texts.select("url", "canonical", "length", sketch, digest.alias("text")))
    named = _roots(tables, _canonical_pointers(pages), pointers.CANONICAL_STEPS)
    grouped = _regroup(pages.selectExpr("url", "canonical", "length", "text AS group"), named)
    if rule := near_rule(options):
        lowest = pages.groupBy("text", "length").agg(sql.min("sketch").alias("sketch"))
        matches = _match_pointers(tables, lowest.join(named, "text", "anti"), rule)
        grouped = _regroup(grouped, _roots(tables, matches, pointers.MATCH_STEPS))
    return _fold(tables.keep(grouped))


def _canonical_pointers(pages: DataFrame) -> DataFrame:
    targets = pages.selectExpr("url AS canonical", "text AS target", "sketch AS target_sketch")
    is_related = sql.udf(
        lambda a, b: pointers.is_related(Sketch.unpack(a), Sketch.unpack(b)), "boolean"
    )
    return (
        pages.where("canonical != url")
        .join(targets, "canonical")
        .where("text != target")
        .where(is_related("sketch", "target_sketch"))
        .groupBy("text")
        .agg(sql.min("target").alias("target"))
    )


def _match_pointers(tables: Tables, texts: DataFrame, rule: Rule) -> DataFrame:
    texts = texts.selectExpr("struct(-length AS shortness, text) AS one", "sketch")
    alike = sql.udf(lambda a, b: rule.alike(Sketch.unpack(a), Sketch.unpack(b)), "boolean")
    matches = tables.keep(
        _candidates(tables, texts, rule)
        .join(texts, "one")
        .join(texts.selectExpr("one AS other", "sketch AS other_sketch"), "other")
        .where(alike("sketch", "other_sketch"))
        .select("one", "other")
    )
    direct = matches.groupBy("one").agg(sql.min("other").alias("first"))
    borrowed = (
        matches.join(direct, "one")
        .where("other != first")
        .selectExpr("other AS one", "first")
        .join(direct, "one", "anti")
        .groupBy("one")
        .agg(sql.min("first"))
    )
    return _without_conflicts(tables.keep(direct.union(borrowed).join(texts, "one")), texts, rule)


def _without_conflicts(arrows: DataFrame, texts: DataFrame, rule: Rule) -> DataFrame:
    """Those that `pointers.may_point`."""
    heads = first_of_each(arrows, "first", "one", count=BUCKET_HEAD)
    groups = heads.groupBy("first").agg(sql.collect_list("sketch").alias("others"))
    may_point = sql.udf(
        lambda own, others: pointers.may_point(
            Sketch.unpack(own), map(Sketch.unpack, others), rule
        ),
        "boolean",
    )
    return (
        arrows.join(groups, "first")
        .join(texts.selectExpr("one AS first", "sketch AS target_sketch"), "first")
        .where(may_point("sketch", sql.array_append("others", sql.col("target_sketch"))))
        .selectExpr("one.text AS text", "first.text AS target")
    )


def _candidates(tables: Tables, texts: DataFrame, rule: Rule) -> DataFrame:
    keys = sql.udf(lambda sketch: rule.keys([Sketch.unpack(sketch)])[0].tolist(), "array<bigint>")
    buckets = tables.keep(texts.select("one", keys("sketch").alias("keys")))
    buckets = buckets.select("one", sql.explode("keys").alias("key")).where("key != 0")
    heads = first_of_each(buckets, "key", "one", count=BUCKET_HEAD)
    pairs = buckets.join(heads.selectExpr("key", "one AS other"), "key").where("other < one")
    return pairs.select("one", "other").distinct()


def _roots(tables: Tables, arrows: DataFrame, max_steps: int) -> DataFrame:
    arrows = tables.keep(arrows)
    if arrows.isEmpty():
        return arrows.toDF("text", "root")
    step = arrows.selectExpr("text AS at", "target")
    walks = arrows.selectExpr("text", "array(text, target) AS path", "target AS at")
    for _ in range(max_steps):
        walks = walks.join(step, "at", "left").selectExpr("text", "path", "nvl(target, at) AS at")
        walks = walks.withColumn("path", sql.array_append("path", sql.col("at")))
    roots = walks.select("text", sql.udf(pointers.root_of, "binary")("path").alias("root"))
    return tables.keep(roots).where("root != text")


def _regroup(pages: DataFrame, roots: DataFrame) -> DataFrame:
    joined = pages.join(roots.withColumnRenamed("text", "group"), "group", "left")
    return joined.withColumn("group", sql.coalesce("root", "group")).drop("root")


def _fold(pages: DataFrame) -> DataFrame:
    sizes = pages.groupBy("group").agg(
        sql.max("length").alias("longest"), sql.count("*").alias("n")
    )
    links = pages.where("canonical != url").join(
        pages.selectExpr("group", "url AS canonical"), ["group", "canonical"]
    )
    key = sql.udf(precedence, "string")(
        "url", sql.expr("defers IS TRUE"), sql.expr("named IS TRUE"), sql.expr("length / longest")
    )
    originals = (
        pages.join(sizes.where("n > 1"), "group")
        .join(links.selectExpr("url", "true AS defers"), "url", "left")
        .join(links.selectExpr("canonical AS url", "true AS named").distinct(), "url", "left")
        .withColumn("key", key)
        .groupBy("group")
        .agg(sql.min_by("url", "key").alias("document"))
    )
    return pages.join(originals, "group").where("url != document").select("url", "document")
