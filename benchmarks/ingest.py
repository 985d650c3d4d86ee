"""The speed of `keywd ingest`: beside warcio + trafilatura + YAKE, by workers, and by size."""

import argparse
import gzip
import random
import re
import sys
from html import escape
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
SIZES = (1_000, 10_000)
WORKERS = (1, 2)
MODES = ((), ("--fast",))


def ingest(paths: list[Path], *options: object, export: bool = True) -> Cost:
    """The cost of ingesting into a new corpus, and of exporting it."""
    with TemporaryDirectory() as folder:
        commands = [["ingest", *paths, "--no-report", *options], *[["export"]] * export]
        return measure(*([*KEYWD, *command, "--corpus", folder] for command in commands))


def beside_the_peer(data: Path, runs: int) -> None:
    """CPU seconds for each archive with one worker: the median of some runs by turns."""
    print("| Archive | Peer | keywd | keywd `--fast` |\n|---|---|---|---|")
    for name, lang in ARCHIVES.items():
        turns = [
            [measure([*PEER, lang, data / name]).cpu]
            + [ingest([data / name], "--workers", 1, *mode).cpu for mode in MODES]
            for _ in range(runs)
        ]
        theirs, *ours = map(median, zip(*turns, strict=True))
        ratios = " | ".join(f"{seconds:.1f} s, {theirs / seconds:.1f}×" for seconds in ours)
        print(f"| `{name.partition('.')[0]}` | {theirs:.1f} s | {ratios} |", flush=True)


def by_workers(data: Path, runs: int) -> None:
    """Wall time of the ingest of both archives: the median of some runs by turns."""
    paths = [data / name for name in ARCHIVES]
    turns = [
        [ingest(paths, "--workers", n, export=False).wall for n in WORKERS] for _ in range(runs)
    ]
    one, two = map(median, zip(*turns, strict=True))
    print(f"1 worker {one:.1f} s, 2 workers {two:.1f} s: {one / two:.2f} times the throughput")


def by_size(data: Path, runs: int) -> None:
    """Time and memory for made-up sites of distinct pages, from one run each."""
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
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    ingest([arguments.data / "text/pages.warc.gz"])  # both start warm, with each language's tables
    measure([*PEER, "de", SAMPLE])
    for name, part in parts.items():
        if arguments.only in (None, name):
            part(arguments.data / "text", arguments.runs)


if __name__ == "__main__":
    main()
