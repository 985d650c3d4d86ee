"""A real standalone Spark cluster on loopback, and its results beside those of `keywd ingest`."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, chdir, contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path
from urllib.request import urlopen

import pytest
from pyarrow import parquet

from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.questions.about import about
from tests.support.command import keywd

ENVIRONMENT = {
    "SPARK_LOCAL_IP": "127.0.0.1",
    "SPARK_LOCAL_HOSTNAME": "127.0.0.1",
    "SPARK_MASTER_OPTS": "-Dspark.master.rest.enabled=false",
    "PYSPARK_PYTHON": sys.executable,
}
# Tiny jobs end before the work of Java's and Spark's optimising compilers has paid off.
FOR_TINY_JOBS = {
    "JAVA_TOOL_OPTIONS": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"
    " -Dspark.sql.codegen.wholeStage=false -Dspark.ui.enabled=false -Dspark.locality.wait=0"
    " -Dspark.shuffle.io.maxRetries=0"
}


def require_spark():
    """Skip the test without Spark or Java, or fail it if CI is set."""
    if not (find_spec("pyspark") and shutil.which("java")):
        reason = "needs Java and the extra `spark`: uv sync --extra spark"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def spark_program(name):
    return Path(find_spec("pyspark").origin).with_name("bin") / name


class Cluster:
    """A master and its workers. Drivers need `environment`."""

    def __init__(self, folder, stack, environment):
        self._folder, self._stack = folder, stack
        self.environment = (
            os.environ | ENVIRONMENT | {"SPARK_LOCAL_DIRS": str(folder)} | environment
        )
        self.workers = []
        with (
            socket.create_server(("127.0.0.1", 0)) as a,
            socket.create_server(("127.0.0.1", 0)) as b,
        ):
            port, self._status_port = a.getsockname()[1], b.getsockname()[1]
        self.url = f"spark://127.0.0.1:{port}"
        self._start("master.Master", "--port", port, "--webui-port", self._status_port)
        self._await_workers()

    def fill_up(self):
        """Start workers until there are two."""
        while len(self.workers) < 2:
            options = ("--cores", 1, "--memory", "1g", "--webui-port", 0)
            work = self._folder / f"work-{time.monotonic_ns()}"
            self.workers.append(
                self._start("worker.Worker", *options, "--work-dir", work, self.url)
            )
        self._await_workers()

    def kill_worker(self):
        """End a worker and its executor without warning."""
        _kill(self.workers.pop())

    def _start(self, role, *options):
        command = [spark_program("spark-class"), f"org.apache.spark.deploy.{role}"]
        with (self._folder / f"{role}.log").open("ab") as log:
            process = subprocess.Popen(
                [*command, "--host", "127.0.0.1", *map(str, options)],
                env=self.environment,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        self._stack.callback(_kill, process)
        return process

    def _await_workers(self):
        deadline = time.monotonic() + 180
        while time.monotonic() < deadline:
            with (
                suppress(OSError, ValueError),
                urlopen(f"http://127.0.0.1:{self._status_port}/json/", timeout=10) as answer,
            ):
                if json.load(answer)["aliveworkers"] == len(self.workers):
                    return
            time.sleep(0.3)
        raise TimeoutError(f"Spark did not start; see the logs in {self._folder}")


@contextmanager
def standalone_cluster(folder, environment=FOR_TINY_JOBS):
    """A `Cluster` with two workers of one core, which is gone on leaving."""
    with ExitStack() as stack:
        cluster = Cluster(folder, stack, environment)
        cluster.fill_up()
        yield cluster


def run_job(cluster, command, kill_at=None, **options):
    """Run a driver, and give its exit code and messages. A worker dies in the stage `kill_at`."""
    lines = []
    with subprocess.Popen(
        list(map(str, command)),
        env=cluster.environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        **options,
    ) as driver:
        for line in driver.stdout:
            lines.append(line)
            if line == f"Stage {kill_at}\n":
                time.sleep(1)
                cluster.kill_worker()
    return driver.returncode, "".join(lines)


def table(out, name):
    """The rows of a result table."""
    return parquet.read_table(out / name).to_pylist(maps_as_pydicts="strict")


def assert_same_results(out, folder, *settings, cwd="."):
    """The job's tables hold what the corpus in `folder` does. Gives the largest PageRank gap."""
    lines = keywd("export", "--corpus", folder, *settings, cwd=cwd).stdout.split("\n")[:-1]
    expected = {record["url"]: record for record in map(json.loads, lines)}
    found = {row["url"]: row for row in table(out, "documents")}
    assert found.keys() == expected.keys()
    gaps = [abs(row.pop("pagerank") - expected[url].pop("pagerank")) for url, row in found.items()]
    for url, record in expected.items():
        found[url]["meta"] = json.loads(found[url]["meta"])
        record["links"] = [{"nofollow": False} | link for link in record["links"]]
        assert {name: found[url][name] for name in record} == record
    with chdir(cwd), Corpus.open(folder) as corpus:
        _assert_same_index(out, corpus)
        hosts = corpus.store.documents.hosts()
        aliases = sorted(map(tuple, corpus.store.documents.aliases()))
        _assert_same_profile(out, about(corpus, limit=0).as_json())
    assert _tuples(out, "aliases") == aliases
    gaps += [abs(rank - hosts.pop(host)) for host, rank in _tuples(out, "hosts")]
    assert not hosts
    assert max(gaps) < 1e-6
    return max(gaps)


def _assert_same_index(out, corpus):
    postings = [(term, d.url, n) for d in corpus for term, n in d.analysis.counts.items()]
    assert _tuples(out, "index") == sorted(postings)
    terms = sorted({term for term, _, _ in postings})
    assert _tuples(out, "df") == [(term, corpus.df_of_key(term)) for term in terms]


def _assert_same_profile(out, profile):
    keywords = sorted(table(out, "keywords"), key=lambda row: row["rank"])
    assert keywords == [{"rank": n} | row for n, row in enumerate(profile["keywords"], 1)]
    for name in ("topics", "names"):
        assert _tuples(out, name) == sorted(tuple(row.values()) for row in profile[name])


def _tuples(out, name):
    return sorted(tuple(row.values()) for row in table(out, name))


def _kill(process):
    if process.returncode is None:
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()
