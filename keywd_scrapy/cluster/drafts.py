"""Each page's main text, once its site's template is known."""

import json
from collections.abc import Iterator
from functools import partial
from typing import Any

from pyspark.sql import DataFrame, Row
from pyspark.sql import functions as sql

from keywd_scrapy.cluster.analyser import analyser_version, require_analyser
from keywd_scrapy.corpus import steps
from keywd_scrapy.corpus.records import Text, unpack_links, unpack_page
from keywd_scrapy.corpus.site_template import SiteTemplate
from keywd_scrapy.text.analysis import Analysis
from keywd_scrapy.text.phrases.shortlist import unpack
from keywd_scrapy.text.template import is_template

LINKS = "links array<struct<url string, anchor string, nofollow boolean>>"

_SCHEMA = f"""
    url string, title string, lang string, depth int, kind string, text string, {LINKS},
    canonical string, length int, sketch binary,
    analysis string, terms map<string, int>, phrase_terms array<string>"""


def drafts(visits: DataFrame, dedupe: str) -> DataFrame:
    """Every page that has a main text, with its analysis."""
    pages = visits.where("precedence.is_page")
    compared = pages.where("site IS NOT NULL")
    sizes = compared.groupBy("site").agg(sql.count_distinct("version").alias("site_pages"))
    rows = (
        pages.drop("site", "version", "blocks")
        .join(_templates(compared, sizes), "url", "left")
        .rdd.flatMap(partial(_draft, dedupe, analyser_version()))
    )
    return visits.sparkSession.createDataFrame(rows, _SCHEMA, verifySchema=False)


def _templates(pages: DataFrame, sizes: DataFrame) -> DataFrame:
    """`SiteTemplate.of` for all sites at once, cut down to the blocks that each page has."""
    blocks = pages.select("url", "site", "version", sql.explode("blocks").alias("block"))
    repeated = (
        blocks.groupBy("site", "block")
        .agg(sql.count_distinct("version").alias("pages"))
        .where("pages > 1")
        .join(sizes, "site")
        .where(sql.udf(is_template, "boolean")("pages", "site_pages"))
    )
    own = (
        blocks.join(repeated, ["site", "block"])
        .groupBy("url")
        .agg(sql.collect_list("block").alias("template"))
    )
    return pages.select("url", "site").join(sizes, "site").join(own, "url", "left")


def _draft(dedupe: str, version: str, row: Row) -> Iterator[dict[str, Any]]:
    require_analyser(version)
    page = unpack_page(row.page)
    template = SiteTemplate(frozenset(row.template or ()), row.site_pages or 1)
    text = Text.of(page, template.main_text(page))
    if not text.text:
        return
    entry = steps.Entry(row.digest, Analysis(*json.loads(row.analysis)), row.sketch)
    if entry.digest != text.digest:
        entry = steps.tokenize(text, dedupe)
    yield _analysed(entry) | {
        "url": row.url,
        "title": text.title,
        "depth": row.depth,
        "kind": page.kind.value,
        "text": text.text,
        "links": [(link.url, link.anchor, not link.follow) for link in unpack_links(row.links)],
        "canonical": page.canonical,
        "length": len(text.text),
    }


def _analysed(entry: steps.Entry) -> dict[str, Any]:
    analysis = entry.analysis
    phrase_terms = {key for _, _, keys in unpack(analysis.candidates) for key in keys}
    return {
        "lang": analysis.lang,
        "sketch": entry.sketch,
        "analysis": json.dumps(analysis, ensure_ascii=False),
        "terms": analysis.counts,
        "phrase_terms": sorted(phrase_terms - analysis.counts.keys()),
    }
