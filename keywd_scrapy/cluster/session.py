"""Starting Spark with executors that analyse as the driver does, and its failures in one line."""

import os
import re
import shutil
import socket
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path, PurePath, PureWindowsPath
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit
from zipfile import ZipFile

from py4j.protocol import Py4JError
from pyspark import SparkContext
from pyspark.errors import PySparkException
from pyspark.sql import SparkSession

from keywd_scrapy.corpus.duplicates import SKETCH_VERSION
from keywd_scrapy.errors import KeywdError, UsageError
from keywd_scrapy.keyphrases.analysis import analyser_fingerprint
from keywd_scrapy.lang.stopwords import stop_lists
from keywd_scrapy.read.page import digest_of
from keywd_scrapy.read.readers import READER_VERSION
from keywd_scrapy.resources import PROPERTIES

CONNECT_SECONDS = 5
BYTES_PER_PARTITION = 2**27

_SQL_DEFAULTS = {
    "spark.sql.autoBroadcastJoinThreshold": "-1",
    # Splits the join of one huge host or one very common term among tasks.
    "spark.sql.adaptive.forceOptimizeSkewedJoin": "true",
    "spark.sql.execution.pythonUDF.arrow.enabled": "false",
    "spark.sql.parquet.compression.codec": "zstd",
    # A row may hold a whole page, so the default of 4,096 rows could take gigabytes.
    "spark.sql.parquet.columnarReaderBatchSize": "256",
}
_MASTER = re.compile(r"spark://[^/]+:\d+|local(\[(\d+|\*)(,\d+)?\])?|yarn|k8s://.+")
_CAUSE = re.compile(r"^(?:: |Caused by: )?(?:\w+\.)*\w*(?:Error|Exception): (.+)", re.MULTILINE)


@contextmanager
def spark_session(master: str | None) -> Iterator[SparkSession]:
    """A session whose executors have the driver's stop lists. Failures leave as `KeywdError`.

    Under `spark-submit`, `master` may be None.
    """
    builder = SparkSession.Builder().appName("keywd")
    if "PYSPARK_GATEWAY_PORT" not in os.environ:  # spark-submit has not started Java for us
        _check_master(master)
        _prepare_java()
        builder.config("spark.ui.showConsoleProgress", sys.stderr.isatty())
    warnings.filterwarnings("ignore", "Cannot infer the eval type")  # of any annotated function
    os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
    try:
        builder = builder.master(master) if master else builder
        with TemporaryDirectory() as scratch, builder.getOrCreate() as spark:
            _set_defaults(spark, _SQL_DEFAULTS)
            _ship_stop_lists(spark.sparkContext, Path(scratch))
            yield spark
    except (Py4JError, PySparkException) as error:
        raise KeywdError(f"Spark failed: {_cause(error)}") from None


def fit_partitions(spark: SparkSession, input_bytes: int) -> None:
    """Size shuffles by the input. Spark's 200 partitions are too many or too few for most."""
    partitions = max(spark.sparkContext.defaultParallelism, input_bytes // BYTES_PER_PARTITION)
    _set_defaults(spark, {"spark.sql.shuffle.partitions": str(partitions)})


@contextmanager
def configured(spark: SparkSession, name: str, value: str) -> Iterator[None]:
    """A SQL setting that holds within the block."""
    before = str(spark.conf.get(name))
    spark.conf.set(name, value)
    try:
        yield
    finally:
        spark.conf.set(name, before)


@cache
def analyser_version() -> str:
    """Differs between two processes that would read one page differently."""
    return digest_of(analyser_fingerprint(), str(SKETCH_VERSION), str(READER_VERSION))


def require_analyser(version: str) -> None:
    """Raise `KeywdError` on an executor whose `analyser_version` is not the driver's."""
    if analyser_version() != version:
        raise KeywdError("an executor has another keywd than the driver; install the same on all")


def java_program(home: PurePath) -> PurePath:
    """Where the folder that `JAVA_HOME` names has Java."""
    return home / "bin" / ("java.exe" if isinstance(home, PureWindowsPath) else "java")


def _ship_stop_lists(context: SparkContext, scratch: Path) -> None:
    """Give each executor's working folder a `res/` with the driver's stop lists."""
    properties = Path(PROPERTIES)
    with ZipFile(scratch / "res.zip", "w", strict_timestamps=False) as archive:
        archive.writestr(properties.name, "")  # without it, keywd would not look there
        for name, text in stop_lists().items():
            archive.writestr(name, text)
    context.addArchive(f"{(scratch / 'res.zip').as_uri()}#{properties.parent}")


def _set_defaults(spark: SparkSession, defaults: dict[str, str]) -> None:
    chosen = spark.sparkContext.getConf()
    for name, value in defaults.items():
        spark.conf.set(name, chosen.get(name, value))


def _check_master(master: str | None) -> None:
    if not (master and _MASTER.fullmatch(master)):
        raise UsageError("--master must be spark://HOST:PORT, yarn, k8s://URL or local[N]")
    # Spark itself would keep trying for a minute.
    addresses = master.removeprefix("spark://").split(",")
    if master.startswith("spark://") and not any(map(_answers, addresses)):
        raise KeywdError(f"no Spark master answers at {master}; start it, or correct --master")


def _answers(address: str) -> bool:
    with suppress(OSError, ValueError):
        parts = urlsplit(f"//{address}")
        socket.create_connection((parts.hostname, parts.port or 0), CONNECT_SECONDS).close()
        return True
    return False


def _prepare_java() -> None:
    home = os.environ.get("JAVA_HOME")
    if not shutil.which(str(java_program(Path(home))) if home else "java"):
        raise KeywdError("Spark needs Java 17 or later; install it, or set JAVA_HOME to its folder")
    logging = f"-Dlog4j2.configurationFile={Path(__file__).with_name('log4j2.properties').as_uri()}"
    os.environ["SPARK_SUBMIT_OPTS"] = f"{logging} {os.environ.get('SPARK_SUBMIT_OPTS', '')}"


def _cause(error: Exception) -> str:
    """The innermost message of a trace that may have passed through Python, Java and Python."""
    trace = str(error)
    if "JAVA_GATEWAY_EXITED" in trace:
        return "it did not start; it needs Java 17 or later"
    if "No module named 'keywd_scrapy'" in trace:
        return "the executors lack keywd; set PYSPARK_PYTHON to a Python there that has it"
    return str((_CAUSE.findall(trace) or [trace.strip().partition("\n")[0]])[-1])
