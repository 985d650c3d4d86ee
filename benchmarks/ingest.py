"""The speed of `keywd ingest`: beside warcio + trafilatura + YAKE, by workers, and by size."""

import argparse
import gzip
import random
import re
import sys
from collections import defaultdict
from html import escape
from itertools import product
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.processes import Cost, measure
from keywd_scrapy.resources import BUNDLED
from tests.support.archives import response
from tests.support.command import KEYWD, exported, keywd
from tests.support.corpora import html_page

ARCHIVES = {"pages.warc.gz": "de", "articles.warc.gz": "en"}
PEER = [sys.executable, "-m", "benchmarks.glued_by_hand"]
SAMPLE = BUNDLED / "res/demo.warc.gz"
SIZES = (2_000, 20_000)
WORKERS = (1, 2)
MODES = ((), ("--fast",))
RUNS = 3


def ingest(paths: list[Path], *options: object, export: bool = True) -> Cost:
    """The cost of ingesting into a new corpus, and of exporting it."""
    with TemporaryDirectory() as folder:
        commands = [["ingest", *paths, "--no-report", *options], *[["export"]] * export]
        return measure(*([*KEYWD, *command, "--corpus", folder] for command in commands))


def beside_the_peer(data: Path) -> None:
    """CPU seconds for each archive alone and for both: the median of a few runs by turns."""
    inputs = {**{name: [name] for name in ARCHIVES}, "both": list(ARCHIVES)}
    runs: defaultdict[object, list[float]] = defaultdict(list)
    for _ in range(RUNS):
        for name, lang in ARCHIVES.items():
            runs[name].append(measure([*PEER, lang, data / name]).cpu)
        for label, workers, mode in product(inputs, WORKERS, MODES):
            paths = [data / name for name in inputs[label]]
            runs[label, workers, mode].append(ingest(paths, "--workers", workers, *mode).cpu)
    print(f"{'CPU seconds':19}workers{'peer':>8}{'keywd':>8}{'ratio':>7}{'--fast':>8}{'ratio':>7}")
    for label, workers in product(inputs, WORKERS):
        theirs = sum(median(runs[name]) for name in inputs[label])
        ours = [median(runs[label, workers, mode]) for mode in MODES]
        ratios = "".join(f"{seconds:8.2f}{theirs / seconds:7.1f}" for seconds in ours)
        print(f"{label:18}{workers:8}{theirs:8.1f}{ratios}")


def by_workers(data: Path) -> None:
    """Wall time of the ingest of both archives, the best of a few runs by turns."""
    paths = [data / name for name in ARCHIVES]
    runs = [
        [ingest(paths, "--workers", n, export=False).wall for n in WORKERS] for _ in range(RUNS)
    ]
    one, two = map(min, zip(*runs, strict=True))
    print(f"1 worker {one:.2f} s, 2 workers {two:.2f} s: {one / two:.2f} times the throughput")


def by_size(data: Path) -> None:
    """Time and memory for made-up sites of distinct pages."""
    with TemporaryDirectory() as folder:
        keywd("ingest", data / "pages.warc.gz", "--no-report", "--corpus", folder)
        texts = [document["text"] for document in exported(folder) if document["lang"] == "de"]
        costs = [ingest([made_up_site(Path(folder), texts, size)]) for size in SIZES]
    for size, cost in zip(SIZES, costs, strict=True):
        print(f"{size:,} pages: {cost.cpu:.0f} s CPU, {cost.wall:.0f} s, {cost.memory:.0f} MB")
    print(f"CPU time grows {costs[1].cpu / costs[0].cpu:.1f}-fold")


def made_up_site(folder: Path, texts: list[str], size: int) -> Path:
    """An archive of pages with 40 real sentences in new order, new words and 100 links each."""
    rng = random.Random(size)
    sentences = [escape(s) for text in texts for s in re.findall(r"\w[^.\n]{40,300}\.", text)]
    nouns = re.findall(r"\b[A-Z][a-z]{4,9}\b", " ".join(sentences))

    def paragraph() -> str:
        compound = rng.choice(nouns) + rng.choice(nouns).lower()
        return f"{compound}: " + " ".join(rng.sample(sentences, 4))

    path = folder / f"{size}.warc.gz"
    with path.open("wb") as archive:
        for number in range(size):
            paragraphs = [paragraph() for _ in range(10)]
            html = html_page(rng.choice(nouns), *paragraphs, links=rng.sample(range(size), 100))
            archive.write(gzip.compress(response(f"https://site.example/{number}", html), 1))
    return path


def main() -> None:
    parts = {"peer": beside_the_peer, "workers": by_workers, "size": by_size}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds text/pages.warc.gz")
    parser.add_argument("--only", choices=parts)
    arguments = parser.parse_args()
    ingest([SAMPLE])  # both sides start warm
    measure([*PEER, "de", SAMPLE])
    for name, part in parts.items():
        if arguments.only in (None, name):
            part(arguments.data / "text")


if __name__ == "__main__":
    main()
