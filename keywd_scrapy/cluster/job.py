"""The job's stages, in order, and what a finished job has to tell."""

from collections.abc import Iterator
from typing import NamedTuple

from pyspark.sql import DataFrame
from pyspark.sql import functions as sql

from keywd_scrapy.cluster import captures, documents, links, pagerank
from keywd_scrapy.cluster.about import Annotator
from keywd_scrapy.cluster.duplicates import duplicates
from keywd_scrapy.cluster.inputs import Inputs
from keywd_scrapy.cluster.session import analyser_version, fit_partitions
from keywd_scrapy.cluster.tables import WORK, Tables
from keywd_scrapy.cluster.texts import texts
from keywd_scrapy.corpus import reasons
from keywd_scrapy.corpus.annotations import annotator_version
from keywd_scrapy.corpus.options import Options
from keywd_scrapy.errors import KeywdError
from keywd_scrapy.extractors.registry import Extractors
from keywd_scrapy.ingest.capture import pdf_hint
from keywd_scrapy.ingest.reading import ReadOptions
from keywd_scrapy.read.page import digest_of

RESULTS = ("skipped", "aliases", "index", "df", "hosts", "topics", "names", "keywords", "documents")
CAPTURES = "_captures"
"""The subfolder for the map's rows. It has a table for each run that has added to them."""
MAX_LISTED = 20


class ClusterJob(NamedTuple):
    """All that the results depend on."""

    inputs: Inputs
    reading: ReadOptions
    options: Options
    extractors: Extractors

    def run(self, tables: Tables) -> int:
        """Write those of `RESULTS` that are not finished yet. Raises `KeywdError`.

        Returns how many downloads have failed. The next run tries those again.
        """
        choices = (self.inputs, self.reading, self.options, self.extractors.names)
        tables.claim(digest_of(ascii(choices), analyser_version(), annotator_version(self.options)))
        is_rerun = tables.is_finished(f"{CAPTURES}/0")
        failed = []
        if is_rerun or not all(map(tables.is_finished, RESULTS)):
            fit_partitions(tables.spark, self.inputs.size)
            tables.stage(
                f"{CAPTURES}/0", captures.captures, tables.spark, self.inputs, self.reading
            )
            if is_rerun:
                self._download_again(tables)
            captured = _captured(tables)
            failed = self._failed_downloads(captured)
            if not all(map(tables.is_finished, RESULTS)):
                self._reduce(tables, *self._texts(tables, captured))
        tables.drop(WORK, *() if failed else [CAPTURES])
        return len(failed)

    def _failed_downloads(self, captured: DataFrame) -> list[str]:
        if not any(source.is_remote for source in self.inputs.streamed):
            return []
        failed = captured.where("has_failed AND download IS NOT NULL").select("download")
        return [row.download for row in failed.distinct().collect()]

    def _download_again(self, tables: Tables) -> None:
        """Add a table with the files that can be read now, and drop all that is made from them."""
        if not (failed := set(self._failed_downloads(_captured(tables)))):
            return
        inputs = Inputs([source for source in self.inputs.streamed if source.url in failed], [])
        tables.drop(retry := f"{CAPTURES}/retry")
        rows = tables.stage(retry, captures.captures, tables.spark, inputs, self.reading)
        if mended := failed.difference(self._failed_downloads(rows)):
            tables.drop(*reversed(RESULTS), WORK)
            whole = rows.where(sql.col("download").isin(sorted(mended)))
            tables.stage(f"{CAPTURES}/{len(_rounds(tables))}", lambda: whole)
        tables.drop(retry)

    def _texts(self, tables: Tables, captured: DataFrame) -> tuple[DataFrame, DataFrame]:
        stage, captured = tables.stage, captures.with_revisits(captured)
        visits = stage(f"{WORK}/visits", captures.visits, captured)
        pages = stage(f"{WORK}/texts", texts, visits, self.options.dedupe)
        stage("skipped", captures.skipped, captured, visits, pages)
        return visits, pages

    def _reduce(self, tables: Tables, visits: DataFrame, pages: DataFrame) -> None:
        if pages.isEmpty():
            return
        stage = tables.stage
        copies = stage(f"{WORK}/duplicates", duplicates, tables, pages, self.options)
        originals = pages.join(copies, "url", "anti")
        aliases = stage("aliases", links.aliases, tables, visits, originals, copies)
        df = stage("df", documents.frequencies, stage("index", documents.inverted_index, originals))
        edges = stage(f"{WORK}/links", links.links, originals, aliases)
        ranks = stage(f"{WORK}/pagerank", pagerank.page_ranks, tables, originals, edges)
        stage("hosts", pagerank.host_ranks, tables, originals, edges)
        about = Annotator(originals)
        found = stage(f"{WORK}/tagging", about.found_names, self.options.name_models or {})
        annotations = stage(f"{WORK}/annotations", about.annotations, found)
        stage("topics", about.topics, annotations)
        stage("names", about.names, annotations)
        stage("keywords", about.keywords)
        parts = (
            ranks,
            annotations,
            documents.copies(copies, pages),
            documents.copied_paragraphs(copies, pages),
            links.anchors(edges, originals),
        )
        stage(
            "documents", documents.documents, originals, df, parts, about.languages, self.extractors
        )


def summary(tables: Tables) -> Iterator[str]:
    """A few lines, however large the job. Raises `KeywdError` if there are no documents."""
    skipped = tables.read("skipped")
    named = skipped.where("place IS NOT NULL").orderBy("place").take(MAX_LISTED + 1)
    yield from (f"{row.place}: {row.reason}; skipped" for row in named[:MAX_LISTED])
    if len(named) > MAX_LISTED:
        yield f"The table {tables.folder}/skipped names the others."
    totals = skipped.groupBy("reason").agg(sql.sum("count").alias("n"))
    counts = {row.reason: row.n for row in totals.orderBy(sql.desc("n"), "reason").take(1000)}
    listed = ", ".join(f"{counts[reason]:,} × {reason}" for reason in list(counts)[:MAX_LISTED])
    listed += pdf_hint(counts.get(reasons.PDF, 0))
    if not tables.is_finished("documents"):
        raise KeywdError(f"no pages in the input: {listed or 'it is empty'}")
    if listed:
        yield f"Skipped: {listed}"
    if best := tables.read("keywords").orderBy("rank").take(10):
        yield f"Keywords: {', '.join(row.term for row in best)}"
    size = tables.read("documents").count()
    copies = tables.read("aliases").where("is_duplicate").count()
    yield f"Documents in {tables.folder}: {size:,}; duplicates of them: {copies:,}"


def _rounds(tables: Tables) -> list[DataFrame]:
    rounds: list[DataFrame] = []
    while tables.is_finished(name := f"{CAPTURES}/{len(rounds)}"):
        rounds.append(tables.read(name))
    return rounds


def _captured(tables: Tables) -> DataFrame:
    """The map's rows. Those of a later download take the place of the failed one's."""
    rows, *later = _rounds(tables)
    for new in later:
        mended = [row.download for row in new.select("download").distinct().collect()]
        rows = rows.where(sql.isnull("download") | ~sql.col("download").isin(mended)).union(new)
    return rows
