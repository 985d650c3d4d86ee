"""Starting Spark, and putting its failures into one line."""

import os
import re
import shutil
import socket
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

from py4j.protocol import Py4JError
from pyspark.errors import PySparkException
from pyspark.sql import SparkSession

from keywd_scrapy.cluster.analyser import ship_stop_lists
from keywd_scrapy.errors import KeywdError, UsageError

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
            ship_stop_lists(spark.sparkContext, Path(scratch))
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
    if not shutil.which(Path(home, "bin", "java") if home else "java"):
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
