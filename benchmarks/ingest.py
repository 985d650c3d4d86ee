"""The speed of `keywd ingest` and `keywd keywords`: beside two peers and another release."""

import argparse
import gzip
import random
import re
import sys
from collections.abc import Callable
from contextlib import chdir
from functools import partial
from html import escape
from pathlib import Path
from statistics import mean, median
from tempfile import TemporaryDirectory

from benchmarks.processes import Cost, measure
from keywd_scrapy.ingest.records import Records
from keywd_scrapy.lang.detection import detect
from keywd_scrapy.resources import BUNDLED
from tests.support.archives import response, write_warc
from tests.support.command import KEYWD
from tests.support.corpora import html_page

ARCHIVES = {"pages.warc.gz": "de", "articles.warc.gz": "en"}
COMPILED = "fastwarc + resiliparse + yake-rust"
PEERS = {COMPILED: "compiled_by_hand", "warcio + trafilatura + YAKE": "glued_by_hand"}
SAMPLE = BUNDLED / "res/demo.warc.gz"
ADDITIONS = 10
"""One added page in ten enters the sample that the topics of 10,000 are fitted on."""


def ingest(program: list, path: Path, *options: object) -> Cost:
    """The cost of ingesting into a new corpus with one worker, and of exporting it."""
    with TemporaryDirectory() as folder, chdir(folder):  # away from this checkout's `res/`
        commands = ["ingest", path, "--no-report", "--workers", 1, *options], ["export"]
        return measure(*([*program, *command, "--corpus", "corpus"] for command in commands))


def rivals(path: Path, lang: str, arguments: argparse.Namespace) -> dict[str, Callable[[], Cost]]:
    """What reads an archive and prints its keywords, by name."""
    scripts = {name: [sys.executable, "-m", f"benchmarks.{PEERS[name]}"] for name in PEERS}
    found = {name: partial(measure, [*script, lang, path]) for name, script in scripts.items()}
    found = found if arguments.both_peers else {COMPILED: found[COMPILED]}
    if arguments.release:
        found["The other release, `ingest` and `export`"] = partial(
            ingest, [arguments.release], path
        )
    keywords = [*KEYWD, "keywords", path, "--workers", 1, "--format", "jsonl"]
    return found | {
        "`ingest` and `export`": partial(ingest, KEYWD, path),
        "The same with `--fast`": partial(ingest, KEYWD, path, "--fast"),
        "`keywd keywords`": partial(measure, keywords),
    }


def by_archive(arguments: argparse.Namespace) -> None:
    """CPU seconds for each archive with one worker: the median of some runs by turns."""
    for name, lang in ARCHIVES.items():
        programs = rivals(arguments.data / "text" / name, lang, arguments)
        turns = [[run().cpu for run in programs.values()] for _ in range(arguments.runs)]
        seconds = dict(zip(programs, map(median, zip(*turns, strict=True)), strict=True))
        print(f"\n| `{name}` | CPU | Of the compiled peer's |\n|---|---|---|")
        for program, cpu in seconds.items():
            print(f"| {program} | {cpu:.1f} s | {cpu / seconds[COMPILED]:.2f} |", flush=True)


def by_site(arguments: argparse.Namespace) -> None:
    """A made-up site with its report, on every core, and then one more page at a time."""
    records = Records([str(arguments.data / "text/pages.warc.gz")])
    texts = [page.text for _, page, _ in records if detect(page.text) == "de"]
    programs = {"keywd": KEYWD} | ({"The other": [arguments.release]} if arguments.release else {})
    print(f"\n| {arguments.pages:,} pages | | Wall | CPU | Memory |\n|---|---|---|---|---|")
    with TemporaryDirectory() as folder, chdir(folder):
        site = made_up_site(Path(folder), texts, arguments.pages)
        for name, program in programs.items():
            command = [*program, "ingest", "--corpus", Path(folder, name)]
            print(f"| {name} | All, with report | {_row(whole := measure([*command, site]))} |")
            count = ADDITIONS if program is KEYWD else 1
            costs = [measure([*command, _page(Path(folder), texts, n)]) for n in range(count)]
            for average in (median, mean, max)[:count]:
                cost = Cost(*map(average, zip(*costs, strict=True)))
                label = f"One more, {average.__name__}: {cost.wall / whole.wall:.1%}"
                print(f"| | {label} | {_row(cost)} |", flush=True)


def _absolute(name: str) -> Path:
    return Path(name).absolute()


def _row(cost: Cost) -> str:
    return f"{cost.wall:.1f} s | {cost.cpu:.1f} s | {cost.memory:.0f} MB"


def _page(folder: Path, texts: list[str], number: int) -> Path:
    html = html_page(f"Neu {number}", *map(escape, texts[number].splitlines()), links=range(100))
    return write_warc(
        folder / f"{number}.warc", [response(f"https://site.example/n{number}", html)]
    )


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
    parts = {"archives": by_archive, "site": by_site}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=_absolute, help="the folder that holds text/pages.warc.gz")
    parser.add_argument(
        "--release", type=_absolute, metavar="KEYWD", help="the command of another release"
    )
    parser.add_argument("--both-peers", action="store_true", help="run the slow one too")
    parser.add_argument("--only", choices=parts)
    parser.add_argument("--runs", type=int, default=3, help="for each archive")
    parser.add_argument("--pages", type=int, default=10_000, help="of the made-up site")
    arguments = parser.parse_args()
    for run in rivals(SAMPLE, "de", arguments).values():  # all start with their bytecode compiled
        run()
    for name, part in parts.items():
        if arguments.only in (None, name):
            part(arguments)


if __name__ == "__main__":
    main()
