"""The output folder: a Parquet table for each stage, on any file system that Spark reaches."""

import logging
import re
from collections.abc import Callable
from itertools import count
from typing import Any

from pyspark.sql import DataFrame, SparkSession, Window
from pyspark.sql import functions as sql

from keywd_scrapy.errors import KeywdError

WORK = "_work"
"""The subfolder for tables that only later stages need."""

_MARK = "_keywd-"
_GLOB = re.compile(r"[][{}*?\\]")

logger = logging.getLogger(__name__)


def hadoop_path(spark: SparkSession, name: str) -> tuple[Any, Any]:
    """Hadoop's `FileSystem` and `Path` for a name."""
    context: Any = spark.sparkContext
    path = context._jvm.org.apache.hadoop.fs.Path(name)
    return path.getFileSystem(context._jsc.hadoopConfiguration()), path


def literal(name: str) -> str:
    """A name for Spark's readers, which would take `[1]` or `*` in it for a pattern."""
    return _GLOB.sub(r"\\\g<0>", name)


class Tables:
    """The tables of one job."""

    def __init__(self, spark: SparkSession, folder: str) -> None:
        self.spark = spark
        self.folder = folder.rstrip("/") or folder
        self._numbers = count()
        self._files, _ = hadoop_path(spark, folder)

    def claim(self, job: str) -> None:
        """Mark the folder with a job's digest. Raises `KeywdError` if it holds anything else."""
        mark, root = self._path(_MARK + job), self._path(".")
        if self._files.exists(mark):
            return
        if self._files.exists(root) and self._files.listStatusIterator(root).hasNext():
            _, marks = hadoop_path(self.spark, f"{literal(self.folder)}/{_MARK}*")
            is_ours = len(self._files.globStatus(marks) or ())
            holds = "a job with other inputs, options or stop lists" if is_ours else "other files"
            raise KeywdError(f"{self.folder} holds {holds}; choose another folder for --out")
        self._files.create(mark).close()

    def is_finished(self, name: str) -> bool:
        """Whether a table has been written whole."""
        return bool(self._files.exists(self._path(f"{name}/_SUCCESS")))

    def read(self, name: str) -> DataFrame:
        """A finished table."""
        return self.spark.read.parquet(literal(f"{self.folder}/{name}"))

    def stage(self, name: str, build: Callable[..., DataFrame], *arguments: object) -> DataFrame:
        """A table, which is made by `build(*arguments)` unless an earlier run has finished it."""
        title = name.removeprefix(f"{WORK}/").removesuffix("/0").lstrip("_")
        if self.is_finished(name):
            logger.info("Stage %s: finished by an earlier run", title)
        else:
            logger.info("Stage %s", title)
            self.spark.sparkContext.setJobDescription(title)
            self._write(name, build(*arguments))
        return self.read(name)

    def keep(self, frame: DataFrame) -> DataFrame:
        """A step's result, computed once. Unlike Spark's cache, it outlives a lost worker."""
        name = f"{WORK}/steps/{next(self._numbers)}"
        self._write(name, frame)
        return self.spark.read.schema(frame.schema).parquet(literal(f"{self.folder}/{name}"))

    def drop(self, *names: str) -> None:
        """Delete tables, or folders of them."""
        for name in names:
            self._files.delete(self._path(name), True)

    def _write(self, name: str, frame: DataFrame) -> None:
        frame.write.parquet(f"{self.folder}/{name}", mode="overwrite")

    def _path(self, name: str) -> Any:
        return hadoop_path(self.spark, f"{self.folder}/{name}")[1]


def first_of_each(rows: DataFrame, group: str, *order: Any, count: int = 1) -> DataFrame:
    """Each group's first rows. Spark cuts before the shuffle, so no group makes a huge task."""
    place = sql.row_number().over(Window.partitionBy(group).orderBy(*order))
    return rows.withColumn("n", place).where(f"n <= {count}").drop("n")
