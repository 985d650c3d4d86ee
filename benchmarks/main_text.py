"""The quality and cost of the main text, beside trafilatura's.

DATA_DIR holds three archives with their gold data. Each further argument is a folder of a
manual, for which the share of paragraph text that is kept is printed.
"""

import argparse
import json
import re
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

import trafilatura
import turbohtml
from warcio import ArchiveIterator

from keywd_scrapy.lang.clean import clean
from keywd_scrapy.read.readers import decode
from tests.support.command import exported, keywd
from tests.support.corpora import parse_html

SETS = {
    "insight/news.warc.gz": "insight/news-gold.jsonl",
    "text/pages.warc.gz": "text/gold.jsonl",
    "text/articles.warc.gz": "text/articles-gold.jsonl",
}
PARAGRAPHS = ":is(p, div.para):not(header *, footer *, nav *, [hidden] *)"


def peer(html: str, url: str, fast: bool = False) -> str:
    """The text as trafilatura gives it."""
    return trafilatura.extract(html, url, fast=fast, include_comments=False) or ""


def ingested(path: Path, *options: str) -> dict[str, dict]:
    """Each page's document, through `keywd ingest` and `keywd export`."""
    with TemporaryDirectory() as folder:
        keywd("ingest", path, "--dedupe", "none", "--no-report", "--corpus", folder, *options)
        documents = exported(folder)
    return {url: each for each in documents for url in (each["url"], *each["duplicates"])}


def own_texts(path: Path, *options: str) -> dict[str, str]:
    """Each page's text, as keywd gives it."""
    return {url: document["text"] for url, document in ingested(path, *options).items()}


def read_archive(path: Path) -> dict[str, str]:
    """Each page's HTML."""
    with path.open("rb") as stream:
        return {
            record.rec_headers["WARC-Target-URI"]: decode(
                record.content_stream().read(), record.http_headers.get("Content-Type", "")
            )
            for record in ArchiveIterator(stream)
            if record.rec_type == "response"
        }


def timed(extract: Callable, pages: dict[str, str]) -> tuple[dict, float]:
    """The results by URL, and the CPU milliseconds that one took."""
    start = process_time()
    results = {url: extract(html, url) for url, html in pages.items()}
    return results, 1000 * (process_time() - start) / len(pages)


def runs_of_words(text: str) -> Counter:
    """Every four words in a row."""
    words = re.findall(r"\w+", text)
    return Counter(tuple(words[at : at + 4]) for at in range(len(words) - 3))


def judge(gold: dict, text: str) -> tuple[float, float]:
    """How much of one page is right and how much wrong, be it missing or too much."""
    if "body" in gold:
        wanted, found = runs_of_words(clean(gold["body"])), runs_of_words(text)
        right = (wanted & found).total() / max((wanted | found).total(), 1)
        return right, 1 - right
    right = sum(clean(passage) in text for passage in gold["with"])
    unwanted = sum(clean(passage) in text for passage in gold["without"])
    return right, len(gold["with"]) - right + unwanted


def f1(golds: list[dict], texts: dict[str, str]) -> float:
    """Over all pages. One that is missing counts as empty."""
    verdicts = [judge(gold, clean(texts.get(gold["url"], ""))) for gold in golds]
    right, wrong = map(sum, zip(*verdicts, strict=True))
    return 2 * right / (2 * right + wrong)


def compare(archive: Path, gold_file: Path) -> None:
    """Print F1 and time for both, in both modes. keywd's time includes links and metadata."""
    with gold_file.open(encoding="utf-8") as lines:
        golds = [json.loads(line) for line in lines]
    pages = read_archive(archive)
    for options in ((), ("--fast",)):
        _, own_time = timed(partial(parse_html, fast=bool(options)), pages)
        texts, peer_time = timed(partial(peer, fast=bool(options)), pages)
        print(
            f"{archive.name:18}{''.join(options):8}"
            f"keywd F1 {f1(golds, own_texts(archive, *options)):.3f} {own_time:5.1f} ms   "
            f"trafilatura F1 {f1(golds, texts):.3f} {peer_time:5.1f} ms"
        )


def share_kept(pages: dict[str, str], texts: dict[str, str]) -> float:
    """The share of the paragraphs' runs of four words that the texts hold."""
    kept = total = 0
    for url, html in pages.items():
        found = runs_of_words(clean(texts.get(url, "")))
        for paragraph in turbohtml.parse(html).select(PARAGRAPHS):
            runs = runs_of_words(clean(paragraph.text))
            total += runs.total()
            kept += sum(count for run, count in runs.items() if run in found)
    return kept / total


def manual(folder: Path) -> None:
    """Print how much of a manual's paragraphs each extractor keeps."""
    pages = {path.as_uri(): decode(path.read_bytes()) for path in folder.resolve().rglob("*.html")}
    own, peers = share_kept(pages, own_texts(folder)), share_kept(pages, timed(peer, pages)[0])
    print(f"{folder}: {len(pages)} pages, keywd keeps {own:.1%}, trafilatura {peers:.1%}")


def main() -> None:
    """Print a line for each archive and mode, and for each manual."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("manuals", type=Path, nargs="*")
    arguments = parser.parse_args()
    for name, gold in SETS.items():
        compare(arguments.data / name, arguments.data / gold)
    for folder in arguments.manuals:
        manual(folder)


if __name__ == "__main__":
    main()
