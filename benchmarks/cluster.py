"""`keywd cluster` on a master and two workers on loopback, beside `keywd ingest`.

It runs over a small and a large input made from the archives in DATA_DIR/text. Each result must
equal that of `keywd ingest`. What the large run costs more than the small one gives the cost of a
page without Spark's start-up, and from that an estimate for 100 million pages.
"""

import argparse
import gzip
import json
import random
import re
import time
from collections import Counter
from collections.abc import Iterator
from html import escape
from pathlib import Path
from tempfile import TemporaryDirectory

from keywd_scrapy.ingest.archives import warc_captures
from keywd_scrapy.ingest.responses import Response
from keywd_scrapy.read.readers import decode
from tests.support.archives import response
from tests.support.command import KEYWD, keywd
from tests.support.spark import Cluster, assert_same_results, run_job, standalone_cluster

LINKS = 30
ESTIMATED_PAGES = 10**8
MB = 1e6
# In a run of minutes, Java's optimising compiler would take the tasks' cores and never pay off.
SETTINGS = {"JAVA_TOOL_OPTIONS": "-XX:TieredStopAtLevel=1 -Dspark.locality.wait=0"}


def pages_of(archives: list[Path]) -> Iterator[tuple[str, str]]:
    """The URL and markup of each page."""
    for archive in archives:
        with archive.open("rb") as stream:
            for page in filter(None, (c.page for c in warc_captures(archive.name, stream))):
                answer = Response.parse(page.body)
                yield page.url, decode(answer.body()[0], answer.headers.get("content-type", ""))


def variants(pages: list[tuple[str, str]], times: int, folder: Path) -> list[Path]:
    """Two archives with each page on so many hosts, its words shuffled and `LINKS` links added."""
    rng = random.Random(times)
    copies = [(f"://copy{n}.", url, html) for n in range(times) for url, html in pages]
    urls = [url.replace("://", host) for host, url, _ in copies]

    def shuffle(passage: re.Match[str]) -> str:
        words = passage[0].split(" ")
        rng.shuffle(words)
        return " ".join(words)

    def record(host: str, url: str, html: str) -> bytes:
        links = "".join(f'<a href="{escape(to)}">Mehr</a>' for to in rng.sample(urls, LINKS))
        html = re.sub(r"(?<=>)[^<>{]{40,}(?=<)", shuffle, html).replace("://", host)
        return gzip.compress(response(url.replace("://", host), f"{html}<nav>{links}</nav>"), 4)

    paths = [folder / f"{half}.warc.gz" for half in range(2)]
    for half, path in enumerate(paths):
        path.write_bytes(b"".join(record(*copy) for copy in copies[half::2]))
    return paths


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
            stages[event["Stage Info"]["Stage ID"]] = "Map" if name == "captures" else "Reduce"
        elif metrics := event.get("Task Metrics"):
            stage = stages[event["Stage ID"]]
            figures[f"{stage}, task seconds"] += metrics["Executor Run Time"] / 1000
            figures["Shuffled, MB"] += (
                metrics["Shuffle Write Metrics"]["Shuffle Bytes Written"] / MB
            )
            figures["Written in all, MB"] += metrics["Output Metrics"]["Bytes Written"] / MB
    heaps = re.findall(r"->(\d+)M", (folder / "gc.log").read_text(encoding="utf-8"))
    return {**dict(sorted(figures.items())), "Driver's heap after a GC, MB": max(map(int, heaps))}


def measure(cluster: Cluster, paths: list[Path], folder: Path) -> dict[str, float]:
    """Run the job and `keywd ingest`, and compare them."""
    configure(folder)
    cluster.environment["SPARK_CONF_DIR"] = str(folder)
    out, start = folder / "out", time.monotonic()
    command = [*KEYWD, "cluster", *paths, "--master", cluster.url, "--out", out]
    code, messages = run_job(cluster, command)
    assert code == 0, messages
    between = time.monotonic()
    keywd("ingest", *paths, "--no-report", "--corpus", folder / "local")
    figures = {
        "Seconds": between - start,
        "Seconds of `keywd ingest`": time.monotonic() - between,
        "Input, MB": sum(path.stat().st_size for path in paths) / MB,
        **logged_figures(folder),
        "Output, MB": sum(path.stat().st_size for path in out.rglob("*.parquet")) / MB,
    }
    print(
        f"Equal to keywd ingest; PageRank within {assert_same_results(out, folder / 'local'):.0e}"
    )
    return figures


def print_table(sizes: list[int], small: dict[str, float], large: dict[str, float]) -> None:
    """Both runs, and the straight line through them at `ESTIMATED_PAGES`."""
    print(f"| Pages | {sizes[0]:,} | {sizes[1]:,} | Estimate for {ESTIMATED_PAGES:,} |")
    print("|---|---|---|---|")
    for name in small:
        total = (large[name] - small[name]) / (sizes[1] - sizes[0]) * ESTIMATED_PAGES
        estimate = f"{total / 3600:,.0f} core hours" if "task" in name else f"{total / 1e6:.1f} TB"
        grows = not name.startswith(("Seconds", "Driver"))
        print(f"| {name} | {small[name]:,.0f} | {large[name]:,.0f} | {estimate if grows else ''} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--times", type=int, default=5, help="how much larger the large input is")
    arguments = parser.parse_args()
    pages = list(pages_of(sorted((arguments.data / "text").glob("*.warc.gz"))))
    runs = []
    with TemporaryDirectory() as scratch, standalone_cluster(Path(scratch), SETTINGS) as cluster:
        for times in (1, arguments.times):
            (folder := Path(scratch, f"{times}x")).mkdir()
            runs.append(measure(cluster, variants(pages, times, folder), folder))
    print_table([len(pages), len(pages) * arguments.times], *runs)


if __name__ == "__main__":
    main()
