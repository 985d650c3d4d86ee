"""The time and memory of each question, start-up included, on corpora of growing size."""

import argparse
import json
import random
from datetime import date, timedelta
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.processes import measure
from tests.support.command import KEYWD, exported, keywd

SIZES = (1_000, 10_000)
RUNS = 3
QUESTIONS = (
    "about",
    "about --where site:site0.example",
    "freq",
    "freq --unit lemmas",
    "freq --n 4 --json",
    "kwic der --sort right --json",
    "kwic Haus --any-form --where Stadt --by week",
    "collocates der",
    "compare site:site0.example",
    "compare site:site0.example --unit forms",
    "compare 2024-01 --unit lemmas --n 2",
    "trends --by week",
    "trends Stadt Regierung",
)


def made_up_corpus(folder: Path, paragraphs: list[str], size: int) -> Path:
    """Pages of 500 words or more, of real paragraphs, on four sites and within nine weeks."""
    rng, source = random.Random(size), folder / f"{size}.jsonl"
    with source.open("w", encoding="utf-8") as file:
        for number in range(size):
            lines: list[str] = []
            while sum(line.count(" ") + 1 for line in lines) < 500:
                lines.append(rng.choice(paragraphs))
            record = {
                "url": f"https://site{number % 4}.example/{number}",
                "title": " ".join(lines[0].split()[:8]),
                "text": "\n".join(lines),
                "lang": "de",
                "published": str(date(2024, 1, 1) + timedelta(rng.randrange(63))),
            }
            print(json.dumps(record), file=file)
    corpus = folder / str(size)
    measure([*KEYWD, "ingest", source, "--dedupe", "none", "--no-report", "--corpus", corpus])
    return corpus


def figures(question: str, corpus: Path) -> tuple[float, float, float]:
    """The medians of wall time, CPU time and memory."""
    runs = [measure([*KEYWD, *question.split(), "--corpus", corpus]) for _ in range(RUNS)]
    cpu, wall, memory = map(median, zip(*runs, strict=True))
    return wall, cpu, memory


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds text/ and insight/")
    parser.add_argument("--sizes", type=int, nargs=2, default=SIZES, metavar="PAGES")
    arguments = parser.parse_args()
    with TemporaryDirectory() as name:
        sources = [arguments.data / "text/pages.warc.gz", arguments.data / "insight/wikinews.jsonl"]
        keywd("ingest", *sources, "--no-report", "--corpus", real := Path(name, "real"))
        texts = [document["text"] for document in exported(real) if document["lang"] == "de"]
        paragraphs = [line for text in texts for line in text.split("\n") if 40 < len(line) < 2000]
        corpora = [made_up_corpus(Path(name), paragraphs, size) for size in arguments.sizes]
        print(f"{'':42}" + "".join(f"{f'{size:,} pages':>26}" for size in arguments.sizes))
        print(f"{'':42}" + f"{'wall s':>10}{'CPU s':>8}{'MB':>8}" * 2 + f"{'growth':>8}")
        for question in QUESTIONS:
            small, large = (figures(question, corpus) for corpus in corpora)
            cells = "".join("{:10.2f}{:8.2f}{:8.0f}".format(*row) for row in (small, large))
            print(f"{question:42}{cells}{large[1] / small[1]:7.1f}×", flush=True)


if __name__ == "__main__":
    main()
