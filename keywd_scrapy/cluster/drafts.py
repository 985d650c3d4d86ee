"""Each page's main text, once its site's template is known."""

import json
import pickle
from collections.abc import Iterator
from functools import partial
from typing import Any

from pyspark.sql import DataFrame, Row
from pyspark.sql import functions as sql

from keywd_scrapy.cluster.analyser import analyser_version, require_analyser
from keywd_scrapy.corpus.settle import tokenize
from keywd_scrapy.corpus.store import pages as stored
from keywd_scrapy.text.analysis import Analysis
from keywd_scrapy.text.page import Page, links_of
from keywd_scrapy.text.phrases.shortlist import unpack
from keywd_scrapy.text.template import SiteTemplate, is_template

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
    page = stored.unpack(pickle.loads(row.page))
    template = SiteTemplate(frozenset(row.template or ()), row.site_pages or 1)
    page.text = template.main_text(page)
    if not page.text:
        return
    page.analysis, page.sketch = Analysis(*json.loads(row.analysis)), row.sketch
    if page.text_digest != row.digest:
        tokenize(page, dedupe)
    yield _analysed(page) | {
        "url": row.url,
        "title": page.title,
        "depth": row.depth,
        "kind": page.kind.value,
        "text": page.text,
        "links": [(link.url, link.anchor, not link.follow) for link in links_of(page.links)],
        "canonical": page.canonical,
        "length": len(page.text),
    }


def _analysed(page: Page) -> dict[str, Any]:
    analysis = page.analysis
    assert analysis
    phrase_terms = {key for _, _, keys in unpack(analysis.candidates) for key in keys}
    return {
        "lang": analysis.lang,
        "sketch": page.sketch,
        "analysis": json.dumps(analysis, ensure_ascii=False),
        "terms": analysis.counts,
        "phrase_terms": sorted(phrase_terms - analysis.counts.keys()),
    }
