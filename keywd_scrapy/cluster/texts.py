"""Each page's main text, once its site's template is known."""

import pickle
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

from pyspark.sql import DataFrame, Row
from pyspark.sql import functions as sql

from keywd_scrapy.cluster.schema import COLUMNS, as_row, packed
from keywd_scrapy.cluster.session import analyser_version, require_analyser
from keywd_scrapy.corpus.document import Document, iso_time
from keywd_scrapy.corpus.fields import READ_FIELDS
from keywd_scrapy.corpus.store import pages as stored
from keywd_scrapy.corpus.store.texts import TokenizedText, analysis_in
from keywd_scrapy.corpus.tokenizing import in_batches, tokenize
from keywd_scrapy.keyphrases.shortlist import unpack
from keywd_scrapy.lang.names import Name
from keywd_scrapy.read.page import Page, links_of
from keywd_scrapy.read.template import SiteTemplate, is_template

_SCHEMA = f"""
    {COLUMNS}, digest string, canonical string, length int, sketch binary,
    analysis string, terms map<string, int>, phrase_terms array<string>"""


def texts(visits: DataFrame, dedupe: str) -> DataFrame:
    """Every page that has a main text: its own fields and its analysis. `names` are as stated."""
    pages = visits.where("precedence.is_page")
    rows = (
        pages.select("url", "visit", "page")
        .join(_templates(pages.where("blocks IS NOT NULL")), "url", "left")
        .rdd.mapPartitions(partial(_tokenized, dedupe, analyser_version()))
    )
    return visits.sparkSession.createDataFrame(rows, _SCHEMA, verifySchema=False)


def _templates(pages: DataFrame) -> DataFrame:
    """`SiteTemplate.of` for all sites at once, cut down to the blocks that each page has."""
    sizes = pages.groupBy("site").agg(sql.count_distinct("own_text").alias("site_pages"))
    blocks = pages.select("url", "site", "own_text", sql.explode("blocks").alias("block"))
    counts = blocks.groupBy("site", "block").agg(sql.count_distinct("own_text").alias("pages"))
    quotable = counts.selectExpr("site", "try_add(block, 1) AS block")
    quoted = counts.join(quotable, ["site", "block"], "semi").select("site", "block")
    repeated = (
        counts.where("pages > 1")
        .join(sizes, "site")
        .where(sql.udf(is_template, "boolean")("pages", "site_pages"))
        .select("site", "block")
    )
    own = (
        blocks.join(repeated.union(quoted), ["site", "block"])
        .groupBy("url")
        .agg(sql.collect_list("block").alias("template"))
    )
    return pages.select("url", "site").join(sizes, "site").join(own, "url", "left")


def _tokenized(dedupe: str, version: str, rows: Iterable[Row]) -> Iterator[dict[str, Any]]:
    require_analyser(version)
    for batch in in_batches(page for page in map(_without_template, rows) if page.text):
        found = {text.digest: text for some in tokenize(batch, dedupe) for text in some.texts}
        yield from (_row(page, found[page.text_digest]) for page in batch)


def _without_template(row: Row) -> Page:
    page, visit = stored.unpack(pickle.loads(row.page)), pickle.loads(row.visit)
    page.url, page.depth, page.fetched = visit.url, visit.depth, iso_time(visit.fetched)
    return SiteTemplate(frozenset(row.template or ()), row.site_pages or 1).settle(page)


def _row(page: Page, text: TokenizedText) -> dict[str, Any]:
    analysis = analysis_in({"analysis": text.analysis})
    fields = {field.name: getattr(page, field.name) for field in READ_FIELDS}
    fields |= {"url": page.url, "depth": page.depth, "fetched": page.fetched}
    fields |= {"text": page.text, "links": links_of(page.links)}
    fields["names"] = tuple(map(Name._make, page.stated_names))
    phrase_terms = {key for _, _, keys in unpack(analysis.candidates) for key in keys}
    return as_row(Document.of(fields, analysis)) | {
        "digest": page.text_digest,
        "canonical": page.canonical,
        "length": len(page.text),
        "sketch": text.sketch,
        "analysis": packed(analysis),
        "terms": analysis.counts,
        "phrase_terms": sorted(phrase_terms - analysis.counts.keys()),
    }
