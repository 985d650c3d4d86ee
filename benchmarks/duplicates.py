"""Precision and recall of each duplicate rule, through `keywd ingest` and `keywd export`.

DATA_DIR/text/neardup.jsonl holds {"id", "text", "cluster"}; an id is `<cluster>/<edit>`. Each
further argument is a folder of pages that are all distinct, so that every fold there is a loss.
"""

import argparse
import json
from collections import defaultdict
from itertools import combinations
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

from keywd_scrapy.corpus.duplicates import SketchedPage, find_duplicates
from keywd_scrapy.corpus.options import Options
from keywd_scrapy.corpus.tokenizing import tokenize
from keywd_scrapy.read.page import Page
from tests.support.command import exported, keywd

RULES = ("minhash", "fingerprint", "signature")


def groups(path: Path, rule: str) -> list[list[str]]:
    """The URLs that each document of the ingested input stands for, its own among them."""
    with TemporaryDirectory() as folder:
        keywd("ingest", path, "--dedupe", rule, "--no-report", "--corpus", folder)
        return [[document["url"], *document["duplicates"]] for document in exported(folder)]


def quality(rows: list[dict], found: list[list[str]]) -> dict[str, float]:
    """The share of folded pairs that are true, and of each edit's copies that were found."""
    cluster = {row["id"]: row["cluster"] for row in rows}
    pairs = [cluster[a] == cluster[b] for group in found for a, b in combinations(group, 2)]
    hits = defaultdict(list)
    for group in found:
        for name in group:
            hits[name.rpartition("/")[2]].append(f"{cluster[name]}/original" in group)
    del hits["original"]
    shares = {"precision": pairs} | dict(sorted(hits.items()))
    return {name: sum(values) / max(len(values), 1) for name, values in shares.items()}


def cost(rows: list[dict], rule: str) -> float:
    """The CPU time of sketching and matching, as a share of that of tokenizing."""
    texts = [Page(row["id"], text=row["text"]) for row in rows]
    tokenize(texts, "none")  # so that both runs find their words cached
    start = process_time()
    tokenize(texts, "none")
    tokenized = process_time()
    sketches = {text.digest: text.sketch for some in tokenize(texts, rule) for text in some.texts}
    pages = [SketchedPage(p.url, None, len(p.text), sketches[p.text_digest]) for p in texts]
    find_duplicates(pages, Options(dedupe=rule))
    return (process_time() - tokenized) / (tokenized - start) - 1


def main() -> None:
    """Print a line for each rule."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("sites", type=Path, nargs="*")
    arguments = parser.parse_args()
    path = arguments.data / "text" / "neardup.jsonl"
    rows = [json.loads(line) for line in path.read_bytes().splitlines()]
    distinct = {site: len(groups(site, "exact")) for site in arguments.sites}
    for rule in RULES:
        figures = quality(rows, groups(path, rule)) | {"time/tokenizing": cost(rows, rule)}
        print(rule, *(f"{name} {value:.3f}" for name, value in figures.items()), sep="  ")
        for site, size in distinct.items():
            print(f"  {site}: {size - len(groups(site, rule))} of {size} distinct pages folded")


if __name__ == "__main__":
    main()
