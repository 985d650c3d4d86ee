"""nDCG@10 of the default ranking, through `keywd ingest` and `keywd search`, beside plain tantivy.

Each folder in DATA_DIR/search holds docs.jsonl ({"id", "lang", "title", "text"}, perhaps with
"links") and queries.jsonl ({"id", "query", "relevant": {id: grade}}).
"""

import argparse
import json
from collections.abc import Iterator
from math import log2
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

import rjieba
import tantivy

from tests.support.command import keywd

DEPTH = 10
STEMMERS = {"de": "german", "en": "english", "fr": "french"}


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
    """BM25 on one field of title and text, with the language's stemmer and stop words."""
    analyse = analyser(documents[0]["lang"])
    builder = tantivy.SchemaBuilder().add_text_field("id", stored=True)
    index = tantivy.Index(builder.add_text_field("text", tokenizer_name="whitespace").build())
    with index.writer(num_threads=1) as writer:
        for page in documents:
            text = " ".join(analyse(f"{page.get('title', '')} {page['text']}"))
            writer.add_document(tantivy.Document(id=page["id"], text=text))
    index.reload()
    searcher = index.searcher()

    def search(text: str) -> list[str]:
        terms = [tantivy.Query.term_query(index.schema, "text", term) for term in analyse(text)]
        query = tantivy.Query.boolean_query([(tantivy.Occur.Should, term) for term in terms])
        return [searcher.doc(hit)["id"][0] for _, hit in searcher.search(query, DEPTH).hits]

    return [search(query["query"]) for query in queries]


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
    for folder in sorted((arguments.data / "search").iterdir()):
        documents, queries = (
            read_lines((folder / name).read_text(encoding="utf-8"))
            for name in ("docs.jsonl", "queries.jsonl")
        )
        runs = (*run_keywd(folder, arguments.opensearch), run_tantivy(documents, queries))
        scores = (mean(map(ndcg, (query["relevant"] for query in queries), run)) for run in runs)
        print(f"{folder.name:<14} {len(queries):>10}", *(f"{s:>10.3f}" for s in scores), flush=True)


if __name__ == "__main__":
    main()
