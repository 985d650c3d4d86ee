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
from keywd_scrapy.ingest.finding import Found, find_sources
from keywd_scrapy.ingest.formats import is_hidden, is_wanted, passed_over
from keywd_scrapy.ingest.sources import READ_ERRORS, Source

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
    passed_over: tuple[str, ...] = ()
    """The kind of each other file in the folders."""

    @classmethod
    def find(
        cls, spark: SparkSession, paths: Sequence[str], base_url: str | None, pdf: bool
    ) -> Self:
        """Raises `UsageError` for a path that is missing, or if there are no files."""
        local = (path for path in paths if not _STORED.match(path))
        plain, others = find_sources(local, base_url, pdf=pdf)
        listed = {source for path in paths if _STORED.match(path) for source in _list(spark, path)}
        stored = sorted(source for source in listed if is_wanted(source.name))
        others.update(passed_over(source.name) for source in listed.difference(stored))
        Found([*plain, *stored], others).require_files(paths)
        return cls(sorted(map(_from_anywhere, plain)), stored, tuple(sorted(others.elements())))

    @property
    def size(self) -> int:
        """Their bytes, with a guess for downloads."""
        sources = self.streamed + self.stored
        return sum(s.size if s.modified else s.size or USUAL_DOWNLOAD_BYTES for s in sources)

    def captures(self, spark: SparkSession, text_column: str) -> "RDD[_Found]":
        """Every capture, after the URL of its file if that is downloaded. An archive is a task."""
        context = spark.sparkContext
        tasks = ceil(sum(1 / PAGES_PER_TASK if s.is_one_page else 1 for s in self.streamed))
        files = context.parallelize(self.streamed, tasks or 1)
        found = files.flatMap(lambda source: _read(source, source.open, text_column))
        if skips := [(None, Capture.skipped(kind)) for kind in self.passed_over]:
            found = found.union(context.parallelize(skips, 1))
        return found.union(_stored(spark, self.stored, text_column)) if self.stored else found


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
        if not is_hidden(status.getPath().getName()):
            url = status.getPath().toString()
            yield Source(url, url, status.getLen(), status.getModificationTime() / 1000)


def _stored(spark: SparkSession, sources: list[Source], text_column: str) -> "RDD[_Found]":
    faults = {source.name: _fault(spark, source) for source in sources}
    skips: list[_Found] = [
        (None, Capture.skipped(why, name)) for name, why in faults.items() if why
    ]
    found = spark.sparkContext.parallelize(skips, 1)
    if readable := [literal(name) for name, fault in faults.items() if not fault]:
        files = spark.read.format("binaryFile").load(readable).rdd
        return found.union(files.flatMap(partial(_read_stored, text_column)))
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


def _read_stored(text_column: str, file: Row) -> Iterator[_Found]:
    source = Source(file.path, file.path, file.length, file.modificationTime.timestamp())
    return _read(source, partial(io.BytesIO, file.content), text_column)


def _read(source: Source, opener: Callable[[], IO[bytes]], text_column: str) -> Iterator[_Found]:
    download = source.url if source.is_remote else None
    try:
        with opener() as stream:
            yield from ((download, capture) for capture in source.captures(stream, text_column))
    except READ_ERRORS as error:
        yield download, source.failure(error)
