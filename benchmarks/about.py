"""Topics and names against gold data and peers, and what `keywd about` costs on 10,000 pages."""

import argparse
import json
import random
import re
import sys
import time
from collections import Counter
from collections.abc import Sequence
from math import log
from pathlib import Path
from statistics import fmean, median
from tempfile import TemporaryDirectory

from benchmarks.processes import measure
from tests.support.command import KEYWD, exported, keywd

PAGES = 10_000
PEER_SEEDS = range(5)
# Topics and keywords are built anew from a corpus's stored numbers, as when its sample changes.
BUILD_TOPICS = """
import sys
from pathlib import Path
from keywd_scrapy.corpus.annotations import annotate
from keywd_scrapy.corpus.writer import write_corpus
with write_corpus(Path(sys.argv[1])) as writer, writer.store.transaction():
    writer.finish()
    for name in ("assigned topics", "keywords"):
        writer.store.annotations.put(name, "outdated", None)
    annotate(writer.store, writer.options, writer.index)
"""


def read_lines(path: Path) -> list[dict]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def ingest(texts: Sequence[str], folder: str, *options: str) -> None:
    """keywd sees nothing but the texts."""
    path = Path(folder, "texts.jsonl")
    rows = (
        {"url": f"https://site.example/{n}", "text": t, "lang": "de"} for n, t in enumerate(texts)
    )
    path.write_text("\n".join(map(json.dumps, rows)), encoding="utf-8")
    keywd("ingest", path, "--dedupe", "none", "--no-report", "--corpus", folder, *options)


def documents_of(gold: list[dict], *options: str) -> list[dict]:
    """The exported document of each text, in their order."""
    with TemporaryDirectory() as folder:
        ingest([row["text"] for row in gold], folder, *options)
        found = {document["url"]: document for document in exported(folder)}
    return [found.get(f"https://site.example/{n}", {}) for n in range(len(gold))]


def v_measure(gold: Sequence[object], found: Sequence[object]) -> float:
    def entropy(labels: Sequence[object]) -> float:
        return -sum(n / len(labels) * log(n / len(labels)) for n in Counter(labels).values())

    apart = entropy(gold) + entropy(found)
    return 2 * (apart - entropy(list(zip(gold, found, strict=True)))) / apart


def topics(arguments: argparse.Namespace) -> None:
    """V-measure against a newspaper's sections. The peers get keywd's terms, and 12 topics."""
    from sklearn.cluster import KMeans
    from sklearn.decomposition import NMF, TruncatedSVD
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.preprocessing import normalize

    from keywd_scrapy.keyphrases.analysis import analyse
    from keywd_scrapy.lang.tokens import tokenize

    def terms(row: dict) -> list[str]:
        return list(Counter(analyse(tokenize("", row["text"], "de")).counts).elements())

    gold = read_lines(arguments.data / "insight/topics.jsonl")
    sections = [row["topic"] for row in gold]
    found = [document.get("topic") for document in documents_of(gold)]
    print(f"keywd: V {v_measure(sections, found):.3f}, {len(set(found))} groups")
    rows = TfidfVectorizer(analyzer=terms, sublinear_tf=True, min_df=2, max_df=0.3)
    rows = rows.fit_transform(gold)
    peers = {
        "NMF": lambda seed: NMF(12, max_iter=500, random_state=seed).fit_transform(rows).argmax(1),
        "LSA, then k-means": lambda seed: KMeans(12, n_init=10, random_state=seed).fit_predict(
            normalize(TruncatedSVD(20, random_state=seed).fit_transform(rows))
        ),
    }
    for name, peer in peers.items():
        print(f"{name}: V {fmean(v_measure(sections, list(peer(s))) for s in PEER_SEEDS):.3f}")


def names(arguments: argparse.Namespace) -> None:
    """Micro F1 over each text's names and types, in any case and without a final s."""
    import spacy

    def pairs(lists: Sequence[list[dict]]) -> set[tuple[int, str, str]]:
        return {
            (n, re.sub(r"[\W_]", "", name["name"].casefold()).rstrip("s"), name["type"])
            for n, names in enumerate(lists)
            for name in names
        }

    gold = read_lines(arguments.data / "insight/names.jsonl")
    setting = f"KEYWD_NAME_MODELS={json.dumps({'de': arguments.model})}"
    types = {"PER": "person", "ORG": "organisation", "LOC": "place"}
    found = {
        "keywd": [document.get("names", []) for document in documents_of(gold, "-s", setting)],
        "spaCy alone": [
            [{"name": e.text, "type": types[e.label_]} for e in text.ents if e.label_ in types]
            for text in spacy.load(arguments.model).pipe(row["text"] for row in gold)
        ],
    }
    wanted = pairs([row["names"] for row in gold])
    for name, lists in found.items():
        hits, given = len(wanted & pairs(lists)), len(pairs(lists))
        shares = f"precision {hits / given:.3f}, recall {hits / len(wanted):.3f}"
        print(f"{name}: F1 {2 * hits / (given + len(wanted)):.3f}, {shares}")


def cost(arguments: argparse.Namespace) -> None:
    """The median of three runs. Each made-up page is two Wikinews articles, one after the other."""
    with TemporaryDirectory() as folder:
        if not arguments.corpus:
            texts = [row["text"] for row in read_lines(arguments.data / "insight/wikinews.jsonl")]
            rng, start = random.Random(0), time.perf_counter()
            ingest(["\n".join(rng.sample(texts, 2)) for _ in range(PAGES)], folder)
            print(f"ingest: {time.perf_counter() - start:.1f} s")
        corpus = arguments.corpus or folder
        about = [*KEYWD, "about", "--corpus", corpus]
        commands = {
            "about": about,
            "about --limit 0": [*about, "--limit", 0],
            "about --where Polizei": [*about, "--where", "Polizei"],
            "building topics": [sys.executable, "-c", BUILD_TOPICS, corpus],
        }
        for name, command in commands.items():
            cpu, wall, memory = map(median, zip(*(measure(command) for _ in range(3)), strict=True))
            print(f"{name}: {wall:.1f} s, {cpu:.1f} s of CPU, {memory:.0f} MB")


def main() -> None:
    parts = {"topics": topics, "names": names, "cost": cost}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds insight/")
    parser.add_argument("--only", choices=parts)
    parser.add_argument("--model", default="de_core_news_md", help="a spaCy model or its folder")
    parser.add_argument("--corpus", type=Path, help="time this corpus instead of a made-up one")
    arguments = parser.parse_args()
    for name, part in parts.items():
        if arguments.only in (None, name):
            part(arguments)


if __name__ == "__main__":
    main()
