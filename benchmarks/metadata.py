"""How often the date, the title and the authors are right, beside trafilatura's.

DATA_DIR holds two archives with their gold data. A third of the sites, chosen by a checksum of the
host, are held out: no rule was written from their pages.
"""

import argparse
import json
import re
import unicodedata
import zlib
from pathlib import Path
from statistics import mean

import trafilatura

from benchmarks.main_text import ingested, read_archive
from keywd_scrapy.read.urls import site_of

SETS = {
    "insight/news.warc.gz": "insight/news-gold.jsonl",
    "text/pages.warc.gz": "insight/metadata.jsonl",
}


def words(text: str | None) -> list[str]:
    """Runs of letters and digits, in lower case."""
    text = unicodedata.normalize("NFKC", text or "").replace("\xad", "")
    return re.findall(r"[^\W_]+", text.casefold())


def same_day(gold: str, found: str | None) -> float:
    """1 if the first ten characters agree."""
    return gold[:10] == (found or "")[:10]


def same_title(gold: str, found: str | None) -> float:
    """1 if the letters and digits agree."""
    return "".join(words(gold)) == "".join(words(found))


def same_authors(gold: list[str], found: list[str] | None) -> float:
    """F1 of the words in the names."""
    wanted, got = (set(words(" ".join(names or []))) for names in (gold, found))
    return 2 * len(wanted & got) / (len(wanted) + len(got) or 1)


MEASURES = {"published": same_day, "title": same_title, "authors": same_authors}


def peer(html: str, url: str) -> dict:
    """The fields as trafilatura gives them, with its extensive search for a date."""
    found = trafilatura.extract_metadata(html, url, extensive=True)
    return {"published": found.date, "title": found.title, "authors": [found.author or ""]}


def is_held_out(url: str) -> bool:
    """Whether a page is one of those that the rules were not written from."""
    return zlib.crc32(site_of(url).encode()) % 3 == 0


def scores(golds: list[dict], found: dict[str, dict]) -> str:
    """Each measure's mean over the pages whose gold has that field. A missing page is wrong."""
    columns = []
    for field, measure in MEASURES.items():
        marks = [measure(g[field], found.get(g["url"], {}).get(field)) for g in golds if g[field]]
        columns.append(f"{field} {mean(marks):.3f} of {len(marks):<3}")
    return "  ".join(columns)


def main() -> None:
    """Print a line for each archive, part and extractor."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    for archive, gold_file in SETS.items():
        with (data / gold_file).open(encoding="utf-8") as lines:
            golds = [json.loads(line) for line in lines]
        results = {
            "keywd": ingested(data / archive),
            "trafilatura": {u: peer(html, u) for u, html in read_archive(data / archive).items()},
        }
        held_out = [gold for gold in golds if is_held_out(gold["url"])]
        for part, rows in (("held out", held_out), ("all", golds)):
            for name, found in results.items():
                print(f"{archive:22}{part:10}{name:13}{scores(rows, found)}")


if __name__ == "__main__":
    main()
