"""F1@10 and speed of keywd's extractors beside YAKE.

Quality goes through `keywd ingest --dedupe none` and `keywd export`, with the language left for
keywd to detect; YAKE is told it. The shipped weights were fitted on these very documents, so the
cross-validated column is the one that predicts results on others.
"""

import argparse
import gc
import json
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from statistics import mean

import yake

from benchmarks.fit_phrases import cross_validate, read_all
from benchmarks.keyword_gold import SETS, TOP, Example, f1, read_set
from keywd_scrapy.corpus.document import Document, Statistics
from keywd_scrapy.extractors.phrases import Phrases
from keywd_scrapy.keyphrases.analysis import analyse
from keywd_scrapy.lang.tokens import tokenize

KEYWD = [sys.executable, "-m", "keywd_scrapy"]
EXTRACTORS = ("tf", "tfidf", "phrases")


def keywd_f1(examples: Sequence[Example]) -> list[float]:
    """Of each of `EXTRACTORS`, as a user gets it."""
    with tempfile.TemporaryDirectory() as folder:
        source, corpus = Path(folder, "set.jsonl"), ["--corpus", Path(folder, "corpus")]
        rows = ({"id": e.id, "title": e.title, "text": e.text} for e in examples)
        source.write_text("\n".join(map(json.dumps, rows)), encoding="utf-8")
        ingest = [*KEYWD, "ingest", source, "--dedupe", "none", "--no-report", *corpus]
        subprocess.run(ingest, check=True, capture_output=True)
        export = subprocess.run([*KEYWD, "export", *corpus], check=True, capture_output=True)
    found = {row["url"]: row["keywords"] for row in map(json.loads, export.stdout.splitlines())}
    return [
        mean(f1(e, [k["term"] for k in found.get(e.id, {}).get(name, ())]) for e in examples)
        for name in EXTRACTORS
    ]


def run_yake(examples: Sequence[Example], words: int) -> tuple[float, float]:
    """F1 and CPU seconds, with phrases of up to so many words."""
    extractor = yake.KeywordExtractor(lan=examples[0].lang, n=words, top=TOP)
    gc.collect()
    start = time.process_time()
    found = [extractor.extract_keywords(f"{e.title}\n{e.text}") for e in examples]
    seconds = time.process_time() - start
    scores = (f1(e, [term for term, _ in k]) for e, k in zip(examples, found, strict=True))
    return mean(scores), seconds


def time_phrases(examples: Sequence[Example]) -> float:
    """CPU seconds to detect, tokenize, count df and extract. Start-up counts for neither side."""
    analyse(tokenize("", "", examples[0].lang))
    gc.collect()
    start = time.process_time()
    documents = [
        Document(url=e.id, title=e.title, text=e.text, analysis=analyse(tokenize(e.title, e.text)))
        for e in examples
    ]
    dfs = Counter(key for document in documents for key in document.analysis.counts)
    corpus = Statistics(len(documents), dfs, examples[0].lang)
    for document in documents:
        Phrases().extract(document, corpus, TOP)
    return time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds keywords/de_news.jsonl")
    folder = parser.parse_args().data / "keywords"
    sets = {name: read_set(folder, name) for name in SETS}
    # First, while no cache knows these words.
    seconds = {name: time_phrases(examples) for name, examples in sets.items()}
    validated = cross_validate(*read_all(folder))
    print(
        "| Set | YAKE 1 | YAKE 3 | tf | tfidf | phrases | cross-validated | page by page | Speed |"
    )
    print("|---" * 9 + "|")
    for name, examples in sets.items():
        ours = [f"{score:.1f}" for score in (*keywd_f1(examples), *validated[name])]
        peer, speed = ["–", "–"], "–"
        if examples[0].lang != "zh":  # YAKE needs spaces between words
            runs = [run_yake(examples, words) for words in (1, 3)]
            peer = [f"{score:.1f}" for score, _ in runs]
            speed = ", ".join(f"{cpu / seconds[name]:.0f}×" for _, cpu in runs)
        print(f"| {' | '.join([name, *peer, *ours, speed])} |", flush=True)


if __name__ == "__main__":
    main()
