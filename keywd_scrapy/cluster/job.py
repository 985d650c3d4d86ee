"""The job's stages, in order."""

from typing import NamedTuple

from pyspark.sql import DataFrame

from keywd_scrapy.cluster import arrivals, documents, links, pagerank
from keywd_scrapy.cluster.analyser import analyser_version
from keywd_scrapy.cluster.drafts import drafts
from keywd_scrapy.cluster.duplicates import duplicates
from keywd_scrapy.cluster.inputs import Inputs
from keywd_scrapy.cluster.session import fit_partitions
from keywd_scrapy.cluster.tables import WORK, Tables
from keywd_scrapy.corpus.options import Options
from keywd_scrapy.extractors.registry import Extractors
from keywd_scrapy.ingest.arrivals import Recipe
from keywd_scrapy.text.page import digest_of

RESULTS = ("skipped", "aliases", "index", "df", "hosts", "documents")


class Job(NamedTuple):
    """All that the results depend on."""

    inputs: Inputs
    recipe: Recipe
    options: Options
    extractors: Extractors

    def run(self, tables: Tables) -> None:
        """Write those of `RESULTS` that are not finished yet. Raises `KeywdError`."""
        choices = (self.inputs, self.recipe, self.options, self.extractors.names)
        tables.claim(digest_of(ascii(choices), analyser_version()))
        if not all(map(tables.is_finished, RESULTS)):
            fit_partitions(tables.spark, self.inputs.size)
            self._reduce(tables, *self._map(tables))
        tables.drop_work()

    def _map(self, tables: Tables) -> tuple[DataFrame, DataFrame]:
        stage, spark = tables.stage, tables.spark
        arrived = stage(f"{WORK}/arrivals", arrivals.arrivals, spark, self.inputs, self.recipe)
        visits = stage(f"{WORK}/visits", arrivals.visits, arrived)
        pages = stage(f"{WORK}/texts", drafts, visits, self.options.dedupe)
        stage("skipped", arrivals.skipped, arrived, visits, pages)
        return visits, pages

    def _reduce(self, tables: Tables, visits: DataFrame, pages: DataFrame) -> None:
        stage = tables.stage
        copies = stage(f"{WORK}/duplicates", duplicates, tables, pages, self.options)
        originals = pages.join(copies, "url", "anti")
        aliases = stage("aliases", links.aliases, tables, visits, originals, copies)
        df = stage("df", documents.frequencies, stage("index", documents.inverted_index, originals))
        edges = stage(f"{WORK}/links", links.links, originals, aliases)
        ranks = stage(f"{WORK}/pagerank", pagerank.page_ranks, tables, originals, edges)
        stage("hosts", pagerank.host_ranks, tables, originals, edges)
        parts = (df, copies, ranks, links.anchors(edges, originals))
        stage("documents", documents.documents, originals, *parts, self.extractors)
