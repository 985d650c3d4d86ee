"""What a finished job has to tell."""

from collections.abc import Iterator

from pyspark.sql import functions as sql

from keywd_scrapy.cluster.tables import Tables
from keywd_scrapy.errors import KeywdError

MAX_LISTED = 20


def summary(tables: Tables) -> Iterator[str]:
    """A few lines, however large the job. Raises `KeywdError` if there are no documents."""
    skipped = tables.read("skipped")
    named = skipped.where("place IS NOT NULL").orderBy("place").take(MAX_LISTED + 1)
    yield from (f"{row.place}: {row.reason}; skipped" for row in named[:MAX_LISTED])
    if len(named) > MAX_LISTED:
        yield f"The table {tables.folder}/skipped names the others."
    counts = skipped.groupBy("reason").agg(sql.sum("count").alias("n"))
    commonest = counts.orderBy(sql.desc("n"), "reason").take(MAX_LISTED)
    reasons = ", ".join(f"{row.n:,} × {row.reason}" for row in commonest)
    if not (documents := tables.read("documents").count()):
        raise KeywdError(f"no pages in the input: {reasons or 'it is empty'}")
    if reasons:
        yield f"Skipped: {reasons}"
    duplicates = tables.read("aliases").where("is_duplicate").count()
    yield f"Documents in {tables.folder}: {documents:,}; duplicates of them: {duplicates:,}"
