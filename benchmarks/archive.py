"""A feed that is followed for a year: how the store grows, and what an unchanged refresh costs."""

import argparse
import json
import os
import random
import re
import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.crawl import KEYWD, served, write_page
from benchmarks.processes import measure
from keywd_scrapy import cli, extensions

LISTED_DAYS = 2
TIMES = {
    "visits": ("fetched", "first_seen"),
    "versions": ("first_seen", "last_seen"),
    "crawls": ("started", "finished"),
    "retries": ("since", "tried"),
}


def publish(site, sentences, day, count):
    """A day's articles, mixed from three texts each, and a feed of the last days' ones.

    Returns the bytes of the articles.
    """
    chance, size = random.Random(day), 0
    for number in range(day * count, (day + 1) * count):
        mixed = [sentence for text in chance.sample(sentences, 3) for sentence in text]
        paragraphs = [" ".join(chance.choices(mixed, k=4)) for _ in range(4)]
        title = " ".join(chance.choice(mixed).split()[:7])
        write_page(site / f"{number}.html", title, paragraphs, [("/", "Start")])
        size += (site / f"{number}.html").stat().st_size
    listed = range(max(0, day + 1 - LISTED_DAYS) * count, (day + 1) * count)
    items = "".join(f"<item><link>/{number}.html</link></item>" for number in listed)
    (site / "feed.xml").write_text(f'<rss version="2.0"><channel>{items}</channel></rss>')
    return size


def refresh_without_report(arguments):
    """In a fork, which need not import anything again. The report leaves the store as it is."""
    if not (child := os.fork()):
        os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
        extensions.refresh_report = extensions.write_report = lambda *_: Path()
        os._exit(cli.main(list(map(str, arguments))))
    if os.waitpid(child, 0)[1]:
        raise SystemExit(f"failed: {arguments}")


def age_by_a_day(store):
    """Put back every time in the store."""
    with closing(sqlite3.connect(store)) as db, db:
        for table, columns in TIMES.items():
            db.execute(f"UPDATE {table} SET {', '.join(f'{c} = {c} - 86400' for c in columns)}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--days", type=int, default=365)
    parser.add_argument("--articles", type=int, default=10, help="for each day")
    arguments = parser.parse_args()
    lines = (arguments.data / "insight/wikinews.jsonl").read_bytes().splitlines()
    sentences = [re.split(r"(?<=[.!?])\s+", json.loads(line)["text"]) for line in lines]
    shown, published = {7, *(arguments.days * n // 4 for n in range(1, 5))}, 0
    with TemporaryDirectory() as scratch, served(scratch) as url:
        site, store = Path(scratch), Path(scratch, "corpus/pages.sqlite")
        crawl = ["crawl", f"{url}feed.xml", "--refresh", "--corpus", store.parent]
        crawl += ["-s", "DOWNLOAD_DELAY=0"]
        for day in range(arguments.days + 1):
            published += publish(site, sentences, day, arguments.articles)
            refresh_without_report(crawl)
            if day in shown:
                measure([*KEYWD, *crawl])  # brings the report up to date
                unchanged = min(measure([*KEYWD, *crawl]).cpu for _ in range(3))
                size = store.stat().st_size
                print(
                    f"Day {day}: store {size / 1e6:.1f} MB, {size / published:.2f} times what was"
                    f" published; unchanged refresh with report {unchanged:.2f} s",
                    flush=True,
                )
            age_by_a_day(store)


if __name__ == "__main__":
    main()
