"""nDCG@10 of the default ranking, through `keywd ingest` and `keywd search`, beside tantivy.

Each folder in DATA_DIR/search holds docs.jsonl ({"id", "lang", "title", "text"}, perhaps with
"links") and queries.jsonl ({"id", "query", "relevant": {id: grade}}).
"""

import argparse
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from math import log2
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

import rjieba
import tantivy

from tests.support.command import keywd

DEPTH = 10
STEMMERS = {"de": "german", "en": "english", "fr": "french"}
GRAMS = {"de": 0.6, "en": 0.15, "fr": 0.3, "zh": 0.3}
"""The weight of tantivy's field of letter runs."""


def read_lines(text: str) -> list[dict]:
    return [json.loads(line) for line in text.split("\n") if line.strip()]


def ndcg(relevant: dict[str, int], results: list[str]) -> float:
    """The gain of a hit is its grade."""

    def discounted(grades: list[int]) -> float:
        return sum(grade / log2(place + 1) for place, grade in enumerate(grades[:DEPTH], 1))

    ideal = discounted(sorted(relevant.values(), reverse=True))
    return discounted([relevant.get(name, 0) for name in results]) / ideal if ideal else 0.0


def run_keywd(folder: Path, opensearch: str | None) -> Iterator[list[list[str]]]:
    """The embedded index's run, and then OpenSearch's if there is a server."""
    with TemporaryDirectory() as corpus:
        keywd(
            "ingest", folder / "docs.jsonl", "--dedupe", "none", "--no-report", "--corpus", corpus
        )
        yield ask(folder, "--corpus", corpus)
        if opensearch:
            url = f"{opensearch.rstrip('/')}/keywd-benchmark"
            keywd("export", "--corpus", corpus, "--opensearch", url)
            yield ask(folder, "--opensearch", url)


def ask(folder: Path, *options: str) -> list[list[str]]:
    done = keywd("search", "--queries", folder / "queries.jsonl", *options)
    return [line["results"] for line in read_lines(done.stdout)]


def run_tantivy(documents: list[dict], queries: list[dict]) -> list[list[str]]:
    """BM25 on stems, runs of letters, the title and the texts of links, with tuned weights."""
    lang = documents[0]["lang"]
    words, weights = analyser(lang), {"text": 1, "title": 0.5, "anchors": 0.5, "grams": GRAMS[lang]}
    builder = tantivy.SchemaBuilder().add_text_field("id", stored=True)
    for name in weights:
        builder.add_text_field(name, tokenizer_name="whitespace")
    index, anchors = tantivy.Index(builder.build()), incoming_anchors(documents)
    with index.writer(num_threads=1) as writer:
        for page in documents:
            title = words(page.get("title", ""))
            text, named = title + words(page["text"]), words(anchors[page["id"]])
            letters = grams(f"{page.get('title', '')} {page['text']}", lang)
            fields = {"text": text, "title": title, "anchors": named, "grams": letters}
            joined = {name: " ".join(terms) for name, terms in fields.items()}
            writer.add_document(tantivy.Document(id=page["id"], **joined))
    index.reload()
    searcher = index.searcher()

    def search(text: str) -> list[str]:
        terms = dict.fromkeys(weights, words(text)) | {"grams": grams(text, lang)}
        clauses = [
            tantivy.Query.boost_query(tantivy.Query.term_query(index.schema, name, term), weight)
            for name, weight in weights.items()
            for term in terms[name]
        ]
        query = tantivy.Query.boolean_query([(tantivy.Occur.Should, one) for one in clauses])
        return [searcher.doc(hit)["id"][0] for _, hit in searcher.search(query, DEPTH).hits]

    return [search(query["query"]) for query in queries]


def incoming_anchors(documents: list[dict]) -> defaultdict[str, str]:
    anchors = defaultdict(str)
    for page in documents:
        for link in page.get("links", ()):
            anchors[link["url"]] += f" {link['anchor']}"
    return anchors


def grams(text: str, lang: str) -> list[str]:
    """Runs of four letters in each word, or single Chinese characters and pairs of them."""
    if lang == "zh":
        runs = re.findall("[\u4e00-\u9fff]+", text)
        return [*"".join(runs), *(a + b for run in runs for a, b in pairwise(run))]
    words = re.findall(r"\w+", text.lower())
    return [f"_{word}_"[start : start + 4] for word in words for start in range(len(word) - 1)]


def analyser(lang: str):
    """tantivy has no Chinese segmenter, so it gets jieba's words."""
    builder = tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.simple())
    builder = builder.filter(tantivy.Filter.lowercase())
    if lang in STEMMERS:
        builder = builder.filter(tantivy.Filter.stopword(STEMMERS[lang]))
        return builder.filter(tantivy.Filter.stemmer(STEMMERS[lang])).build().analyze
    plain = builder.build()
    return lambda text: plain.analyze(" ".join(rjieba.cut(text)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA_DIR")
    parser.add_argument("--opensearch", metavar="URL", help="also load and search there")
    arguments = parser.parse_args()
    columns = ["queries", "keywd", *["OpenSearch"] * bool(arguments.opensearch), "tantivy"]
    print(f"{'set':<14}", *(f"{name:>10}" for name in columns))
    table = []
    for folder in sorted((arguments.data / "search").iterdir()):
        documents, queries = (
            read_lines((folder / name).read_text(encoding="utf-8"))
            for name in ("docs.jsonl", "queries.jsonl")
        )
        runs = (*run_keywd(folder, arguments.opensearch), run_tantivy(documents, queries))
        scores = [mean(map(ndcg, (query["relevant"] for query in queries), run)) for run in runs]
        table.append(scores)
        print(f"{folder.name:<14} {len(queries):>10}", *(f"{s:>10.3f}" for s in scores), flush=True)
    print(f"{'mean':<25}", *(f"{mean(column):>10.3f}" for column in zip(*table, strict=True)))


if __name__ == "__main__":
    main()
