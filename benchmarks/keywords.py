"""Quality and speed of keywd's extractors beside yake-rust.

Quality goes through `keywd ingest --dedupe none` and `keywd export`, with the language left for
keywd to detect; YAKE is told it. The shipped weights were fitted on these very texts, so only
the cross-validation of `fit_phrases` predicts results on others.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from yake_rust import Yake

import keywd_scrapy
from benchmarks.keyword_gold import SETS, TOP, Example, cell, read_more, read_set

KEYWD = [sys.executable, "-m", "keywd_scrapy"]
EXTRACTORS = ("tf", "tfidf", "phrases")
WARM_UP = 3  # texts, which load the dictionaries. Start-up counts for neither side.

Lists = list[list[str]]


def exported(examples: Sequence[Example]) -> list[Lists]:
    """The keywords of each of `EXTRACTORS`, as a user gets them."""
    with tempfile.TemporaryDirectory() as folder:
        source, corpus = Path(folder, "set.jsonl"), ["--corpus", Path(folder, "corpus")]
        rows = ({"id": e.id, "title": e.title, "text": e.text} for e in examples)
        source.write_text("\n".join(map(json.dumps, rows)), encoding="utf-8")
        ingest = [*KEYWD, "ingest", source, "--dedupe", "none", "--no-report", *corpus]
        subprocess.run(ingest, check=True, capture_output=True)
        export = subprocess.run([*KEYWD, "export", *corpus], check=True, capture_output=True)
    found = {row["url"]: row["keywords"] for row in map(json.loads, export.stdout.splitlines())}
    return [
        [[k["term"] for k in found.get(e.id, {}).get(name, ())] for e in examples]
        for name in EXTRACTORS
    ]


def yake(examples: Sequence[Example], words: int = 3) -> Lists:
    """With phrases of up to so many words."""
    extractor = Yake(language=examples[0].lang, ngrams=words)
    found = (extractor.get_n_best(f"{e.title}\n{e.text}", n=TOP) for e in examples)
    return [[term for term, _ in keywords] for keywords in found]


def all_at_once(examples: Sequence[Example]) -> None:
    """One call of `keywords()`, which also detects each language."""
    keywd_scrapy.keywords([e.text for e in examples], [e.title for e in examples])


def one_by_one(examples: Sequence[Example]) -> None:
    """A call for each text."""
    for example in examples:
        keywd_scrapy.keywords(example.text, example.title)


def seconds(work: Callable[[Sequence[Example]], object], examples: Sequence[Example]) -> float:
    """CPU time in a new process, where no cache knows these words."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(_timed, work, examples).result()


def _timed(work: Callable[[Sequence[Example]], object], examples: Sequence[Example]) -> float:
    work(examples[:WARM_UP])
    start = time.process_time()
    work(examples[WARM_UP:])
    return time.process_time() - start


def read_unlabelled(path: Path) -> list[Example]:
    """German texts that serve the speed alone."""
    with path.open(encoding="utf-8") as lines:
        return [Example("", "de", r["title"], r["text"], {}, 0) for r in map(json.loads, lines)]


def print_speed(sets: dict[str, list[Example]]) -> None:
    """yake-rust's CPU time over keywd's."""
    print("| Set | Words a text | All at once | One by one |\n" + "|---" * 4 + "|")
    for name, examples in sets.items():
        if examples[0].lang != "zh":  # YAKE needs spaces between words
            peer, words = seconds(yake, examples), sum(len(e.text.split()) for e in examples)
            ratios = [f"{peer / seconds(own, examples):.1f}×" for own in (all_at_once, one_by_one)]
            print(f"| {name} | {words // len(examples)} | {' | '.join(ratios)} |", flush=True)


def print_quality(sets: dict[str, list[Example]]) -> None:
    """F1@10, or fit@5, fit@10 and core@10."""
    print("| Set | YAKE 1 | YAKE 2 | YAKE 3 | tf | tfidf | phrases |\n" + "|---" * 7 + "|")
    for name, examples in sets.items():
        is_spaced = examples[0].lang != "zh"
        peer = [cell(examples, yake(examples, n)) if is_spaced else "–" for n in (1, 2, 3)]
        ours = [cell(examples, lists) for lists in exported(examples)]
        print(f"| {' | '.join([name, *peer, *ours])} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds keywords/de_news.jsonl")
    parser.add_argument("--speed", action="store_true", help="measure the speed alone")
    arguments = parser.parse_args()
    sets = {name: read_set(arguments.data / "keywords", name) for name in SETS}
    print_speed(sets | {"wikinews": read_unlabelled(arguments.data / "insight/wikinews.jsonl")})
    if not arguments.speed:
        print()
        print_quality(sets | read_more(arguments.data))


if __name__ == "__main__":
    main()
