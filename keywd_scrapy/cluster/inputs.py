"""The job's input files, and their captures."""

import io
import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from math import ceil
from pathlib import Path
from typing import IO, NamedTuple, Self

from py4j.protocol import Py4JJavaError
from pyspark import RDD
from pyspark.sql import Row, SparkSession

from keywd_scrapy.cluster.tables import hadoop_path, literal
from keywd_scrapy.errors import UsageError
from keywd_scrapy.ingest.capture import Capture
from keywd_scrapy.ingest.sources import READ_ERRORS, Source, find_sources, is_wanted, require_files

PAGES_PER_TASK = 500
USUAL_DOWNLOAD_BYTES = 2**30
MAX_STORED_BYTES = 2**31 - 2**20
"""Spark hands a file to Python as one array."""

_STORED = re.compile(r"(?!https?:)[a-z][a-z0-9+.-]+:/", re.IGNORECASE)
_Found = tuple[str | None, Capture]


class Inputs(NamedTuple):
    """Files that executors open themselves, and those that Spark's file systems read for them."""

    streamed: list[Source]
    stored: list[Source]

    @classmethod
    def find(
        cls, spark: SparkSession, paths: Sequence[str], base_url: str | None, pdf: bool
    ) -> Self:
        """Raises `UsageError` for a path that is missing, or if there are no files."""
        plain = find_sources((path for path in paths if not _STORED.match(path)), base_url, pdf=pdf)
        stored = {source for path in paths if _STORED.match(path) for source in _list(spark, path)}
        require_files([*plain, *stored], paths)
        return cls(sorted(map(_from_anywhere, plain)), sorted(stored))

    @property
    def size(self) -> int:
        """Their bytes, with a guess for downloads."""
        sources = self.streamed + self.stored
        return sum(s.size if s.modified else s.size or USUAL_DOWNLOAD_BYTES for s in sources)

    def captures(self, spark: SparkSession) -> "RDD[_Found]":
        """Every capture, after the URL of its file if that is downloaded. An archive is a task."""
        context = spark.sparkContext
        tasks = ceil(sum(1 / PAGES_PER_TASK if s.is_one_page else 1 for s in self.streamed))
        found = context.parallelize(self.streamed, tasks or 1).flatMap(lambda s: _read(s, s.open))
        return found.union(_stored(spark, self.stored)) if self.stored else found


def _from_anywhere(source: Source) -> Source:
    is_local = source.url.startswith("file:")
    return source._replace(name=str(Path(source.name).absolute())) if is_local else source


def _list(spark: SparkSession, name: str) -> Iterator[Source]:
    files, path = hadoop_path(spark, name)
    if not files.exists(path):
        raise UsageError(f"there is no file or folder {name}")
    listing = files.listFiles(path, True)
    while listing.hasNext():
        status = listing.next()
        if is_wanted(status.getPath().getName()):
            url = status.getPath().toString()
            yield Source(url, url, status.getLen(), status.getModificationTime() / 1000)


def _stored(spark: SparkSession, sources: list[Source]) -> "RDD[_Found]":
    faults = {source.name: _fault(spark, source) for source in sources}
    skips: list[_Found] = [
        (None, Capture.skipped(why, name)) for name, why in faults.items() if why
    ]
    found = spark.sparkContext.parallelize(skips, 1)
    if readable := [literal(name) for name, fault in faults.items() if not fault]:
        return found.union(spark.read.format("binaryFile").load(readable).rdd.flatMap(_read_stored))
    return found


def _fault(spark: SparkSession, source: Source) -> str:
    """Why Spark would fail on a file, or pass over it without a word."""
    if source.size > MAX_STORED_BYTES:
        return "larger than 2 GiB"
    files, path = hadoop_path(spark, source.name)
    if path.getName().startswith("_"):
        return "Spark reads no file whose name starts with _"
    try:
        files.open(path).close()
    except Py4JJavaError:
        return "cannot be opened"
    return ""


def _read_stored(file: Row) -> Iterator[_Found]:
    source = Source(file.path, file.path, file.length, file.modificationTime.timestamp())
    return _read(source, partial(io.BytesIO, file.content))


def _read(source: Source, opener: Callable[[], IO[bytes]]) -> Iterator[_Found]:
    download = source.url if source.is_remote else None
    try:
        with opener() as stream:
            yield from ((download, capture) for capture in source.captures(stream))
    except READ_ERRORS as error:
        yield download, source.failure(error)
