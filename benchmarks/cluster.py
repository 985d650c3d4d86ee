"""`keywd cluster` on a master and two workers on loopback, beside `keywd ingest`.

It runs over the archives in DATA_DIR/text: as they are, with a worker killed midway, and at ten
times their size. Each result must equal that of `keywd ingest`.
"""

import argparse
import json
import random
import re
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from keywd_scrapy.ingest.archives import warc_captures
from keywd_scrapy.ingest.responses import Response
from keywd_scrapy.text.readers import decode
from tests.support.archives import response, write_warc
from tests.support.command import KEYWD, keywd
from tests.support.spark import Cluster, assert_same_results, run_job, standalone_cluster, table

RUNS = {"1x": (1, None), "killed": (1, "duplicates"), "10x": (10, None)}
"""Each run's size, and the stage in which a worker is killed."""
MB = 1e6


def shuffled(archive: Path, seed: int) -> Iterator[bytes]:
    """The pages on other hosts, with each passage's words shuffled so that they are no copies."""
    rng = random.Random(seed)

    def shuffle(passage: re.Match[str]) -> str:
        words = passage[0].split(" ")
        return " ".join(rng.sample(words, len(words)))

    with archive.open("rb") as stream:
        for capture in warc_captures(archive.name, stream):
            if page := capture.page:
                answer = Response.parse(page.body)
                html = decode(answer.body()[0], answer.headers.get("content-type", ""))
                html = re.sub(r"(?<=>)[^<>]+(?=<)", shuffle, html)
                moved = (text.replace("://", f"://copy{seed}.") for text in (page.url, html))
                yield response(*moved)


def enlarged(archives: list[Path], times: int, folder: Path) -> list[Path]:
    """The archives and `times - 1` variants of each."""
    pairs = ((archive, seed) for archive in archives for seed in range(1, times))
    return archives + [write_warc(folder / f"{n}-{a.name}", shuffled(a, n)) for a, n in pairs]


def configure(folder: Path) -> None:
    """Have the next driver log its tasks and its heap into a folder."""
    settings = {
        "spark.eventLog.enabled": "true",
        "spark.eventLog.dir": folder.as_uri(),
        "spark.eventLog.compress": "false",
        "spark.eventLog.rolling.enabled": "false",
        "spark.driver.memory": "512m",
        "spark.driver.extraJavaOptions": f"-Xlog:gc:file={folder}/gc.log",
    }
    lines = "".join(f"{name} {value}\n" for name, value in settings.items())
    (folder / "spark-defaults.conf").write_text(lines, encoding="utf-8")


def logged_figures(folder: Path) -> dict[str, float]:
    """What the tasks took and shuffled, and the most that the driver's heap held after a GC."""
    figures: Counter[str] = Counter()
    stages = {}
    for event in map(json.loads, next(folder.glob("app-*")).read_bytes().splitlines()):
        if event["Event"] == "SparkListenerStageSubmitted":
            name = event["Properties"].get("spark.job.description")
            stages[event["Stage Info"]["Stage ID"]] = "map" if name == "captures" else "reduce"
        elif metrics := event.get("Task Metrics"):
            figures[f"{stages[event['Stage ID']]} task s"] += metrics["Executor Run Time"] / 1000
            figures["shuffle MB"] += metrics["Shuffle Write Metrics"]["Shuffle Bytes Written"] / MB
            figures["written MB"] += metrics["Output Metrics"]["Bytes Written"] / MB
            figures["task results MB"] += metrics["Result Size"] / MB
    heaps = re.findall(r"->(\d+)M", (folder / "gc.log").read_text(encoding="utf-8"))
    return {**figures, "driver heap MB": max(map(int, heaps))}


def measure(cluster: Cluster, paths: list[Path], kill_at: str | None, folder: Path) -> dict:
    """Run the job and `keywd ingest`, and compare them."""
    configure(folder)
    cluster.fill_up()
    cluster.environment["SPARK_CONF_DIR"] = str(folder)
    out, start = folder / "out", time.monotonic()
    command = [*KEYWD, "cluster", *paths, "--master", cluster.url, "--out", out]
    code, messages = run_job(cluster, command, kill_at)
    assert code == 0 and (not kill_at or "Lost executor" in messages), messages
    between = time.monotonic()
    keywd("ingest", *paths, "--no-report", "--corpus", folder / "local")
    return {
        "s": between - start,
        "ingest s": time.monotonic() - between,
        "documents": len(table(out, "documents")),
        "input MB": sum(path.stat().st_size for path in paths) / MB,
        "output MB": sum(path.stat().st_size for path in out.rglob("*.parquet")) / MB,
        **logged_figures(folder),
        "PageRank gap": assert_same_results(out, folder / "local"),
    }


def main() -> None:
    """Print a line for each run."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--runs", nargs="+", choices=RUNS, default=RUNS)
    arguments = parser.parse_args()
    archives = sorted((arguments.data / "text").glob("*.warc.gz"))
    with TemporaryDirectory() as scratch, standalone_cluster(Path(scratch), {}) as cluster:
        for name in arguments.runs:
            (folder := Path(scratch, name)).mkdir()
            times, kill_at = RUNS[name]
            figures = measure(cluster, enlarged(archives, times, folder), kill_at, folder)
            print(name, *(f"{k} {value:.4g}" for k, value in figures.items()), sep="; ", flush=True)


if __name__ == "__main__":
    main()
