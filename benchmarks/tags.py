"""Proposed tags against those of two blogs' authors, and their cost on 10,000 articles."""

import argparse
import json
import random
import re
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from statistics import fmean, median
from tempfile import TemporaryDirectory
from urllib.request import Request, urlopen

import numpy as np

from benchmarks.about import read_lines
from benchmarks.processes import measure
from keywd_scrapy import Corpus
from keywd_scrapy.tagging.learning import TAGS, Lesson, fitted_weights
from keywd_scrapy.tagging.tagger import WEIGHTS_PATH, TagWeights, feature_weights
from keywd_scrapy.tagging.tagset import plain
from tests.support.command import KEYWD, keywd
from tests.support.searching import serving

ARTICLES, TAG_COUNT, FEW = 10_000, 2_000, 89


def write_lines(path: Path, rows: Iterable[dict]) -> Path:
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    return path


def f1_at_3(gold: Mapping[str, Sequence[str]], found: Mapping[str, Sequence[str]]) -> float:
    """In percent. Precision is over three, also where fewer are proposed."""
    pairs = (({*map(plain, gold[url])}, map(plain, found.get(url, [])[:3])) for url in gold)
    return 100 * fmean(2 * len(own.intersection(got)) / (3 + len(own)) for own, got in pairs)


def printed(*command: object, field: str, name: str) -> dict[str, list[str]]:
    rows = map(json.loads, keywd(*command, "--format", "jsonl").stdout.splitlines())
    return {row["id"]: [one[name] for one in row[field]] for row in rows}


def scores(posts: list[dict], gold: Mapping[str, Sequence[str]]) -> dict[str, float]:
    """keywd sees the posts, of which those in `gold` have no tags."""
    commonest = [tag for tag, _ in Counter(t for p in posts for t in p["tags"]).most_common(3)]
    with TemporaryDirectory() as folder:
        path, corpus = write_lines(Path(folder, "posts.jsonl"), posts), ("--corpus", folder)
        keywd("ingest", path, "--no-report", "--workers", 1, *corpus)
        found = {
            "tags --limit 3": printed("tags", "--limit", 3, *corpus, field="tags", name="tag"),
            "tags": printed("tags", *corpus, field="tags", name="tag"),
            "keywords": printed("keywords", path, *corpus, field="keywords", name="term"),
            "commonest tags": dict.fromkeys(gold, commonest),
        }
    return {name: f1_at_3(gold, lists) for name, lists in found.items()}


def quality(arguments: argparse.Namespace) -> None:
    """Each blog's newest quarter, and what follows its first few tagged posts."""
    for blog in sorted(arguments.data.glob("tags/*/")):
        posts = read_lines(blog / "posts.jsonl")
        gold = {row["url"]: row["tags"] for row in read_lines(blog / "gold.jsonl")}
        early, later = posts[:FEW], posts[FEW : FEW + FEW // 3]
        young = [*early, *(post | {"tags": []} for post in later)]
        for name, found in {
            blog.name: scores(posts, gold),
            f"{blog.name}, {FEW} posts": scores(young, {p["url"]: p["tags"] for p in later}),
        }.items():
            print(f"{name}:", ", ".join(f"{way} {score:.1f}" for way, score in found.items()))


def made_up_site(data: Path) -> Iterator[dict]:
    """Articles mixed from three of Wikinews's each, with tags from their frequent nouns."""
    sources, rng = read_lines(data / "insight/wikinews.jsonl"), random.Random(1)
    nouns = [Counter(re.findall(r"(?<=[a-z] )[A-ZÄÖÜ]\w{4,}", one["text"])) for one in sources]
    counted = Counter(noun for own in nouns for noun, _ in own.most_common(6))
    known = dict(counted.most_common(TAG_COUNT))
    for number in range(ARTICLES):
        parts = rng.sample(range(len(sources)), 3)
        texts = [re.split(r"(?<=\.) |\n", sources[part]["text"]) for part in parts]
        kept = [line for text in texts for line in text if rng.random() < 0.55]
        fitting = [
            noun for part in parts for noun, _ in nouns[part].most_common(6) if noun in known
        ]
        yield {
            "url": f"https://site.example/{number}",
            "title": sources[parts[0]]["title"],
            "text": "\n".join(kept),
            "published": time.strftime("%Y-%m-%d", time.gmtime(1.4e9 + 30_000 * number)),
            "tags": rng.sample(fitting, min(len(fitting), 4)),
        }


def cost(arguments: argparse.Namespace) -> None:
    """Learning is the first `keywd tags` less the second."""
    drafts = [row["text"] for row in read_lines(arguments.data / "insight/topics.jsonl")[:100]]
    with TemporaryDirectory() as folder:
        corpus = arguments.corpus or Path(folder, "corpus")
        if not corpus.exists():
            path = write_lines(Path(folder, "site.jsonl"), made_up_site(arguments.data))
            ingest = measure([*KEYWD, "ingest", path, "--no-report", "--corpus", corpus])
            print(f"ingest without a report: {ingest.cpu:.1f} s of CPU, {ingest.memory:.0f} MB")
        Path(folder, "draft.txt").write_text(drafts[0], encoding="utf-8")
        command = [*KEYWD, "tags", Path(folder, "draft.txt"), "--corpus", corpus]
        (corpus / TAGS).unlink(missing_ok=True)
        first, *later = (measure(command) for _ in range(4))
        cpu, wall, _ = map(median, zip(*later, strict=True))
        print(f"learning: {first.cpu - cpu:.1f} s of CPU, {first.memory:.0f} MB")
        print(f"a draft from the shell: {wall:.2f} s, {cpu:.2f} s of CPU")
        with serving("--corpus", corpus) as server:
            times = sorted([posted(f"{server.url}api/draft", draft) for draft in drafts][1:])
        print(f"a draft from the server: median {median(times):.0f} ms, p95 {times[-5]:.0f} ms")


def posted(url: str, text: str) -> float:
    """Milliseconds until the answer is there."""
    start = time.perf_counter()
    with urlopen(Request(url, text.encode(), {"Content-Type": "text/plain"})) as response:
        response.read()
    return 1000 * (time.perf_counter() - start)


def fit(arguments: argparse.Namespace) -> None:
    """Write the shipped weights, from the blogs' tagged posts. It reads no `gold.jsonl`."""
    examples = []
    for path in sorted(arguments.data.glob("tags/*/posts.jsonl")):
        with TemporaryDirectory() as folder:
            keywd("ingest", path, "--no-report", "--workers", 1, "--corpus", folder)
            with Corpus.open(folder) as corpus:
                own = list(Lesson(corpus).examples())
        examples += [(place / len(own), example) for place, example in enumerate(own)]
    examples.sort(key=lambda pair: pair[0])
    zero = TagWeights(*(np.zeros(len(feature_weights()[kind])) for kind in TagWeights._fields))
    weights = fitted_weights([example for _, example in examples], zero, pull=0.5)
    lines = ["# What a site's model starts from. `python -m benchmarks.tags DATA --fit` wrote it."]
    for kind, values in weights._asdict().items():
        pairs = zip(feature_weights()[kind], values, strict=True)
        lines += ["", f"[{kind}]", *(f'"{name}" = {value:.2f}' for name, value in pairs)]
    WEIGHTS_PATH.write_text("\n".join([*lines, ""]), encoding="utf-8")


def main() -> None:
    parts = {"quality": quality, "cost": cost}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds tags/ and insight/")
    parser.add_argument("--only", choices=parts)
    parser.add_argument(
        "--corpus", type=Path, help="keep the made-up corpus here, or time this one"
    )
    parser.add_argument("--fit", action="store_true", help="only fit the shipped weights")
    arguments = parser.parse_args()
    for name, part in ({"fit": fit} if arguments.fit else parts).items():
        if arguments.only in (None, name):
            part(arguments)


if __name__ == "__main__":
    main()
