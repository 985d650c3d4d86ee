"""What a day costs with 50 feeds and an archive of 20,000 articles: its refresh, and its digest."""

import argparse
import json
import os
import random
import re
import shutil
import sys
from contextlib import contextmanager
from email.utils import formatdate
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread

from benchmarks import processes
from benchmarks.processes import measure
from keywd_scrapy.corpus.folder import DIGEST_LOCK

KEYWD = [sys.executable, "-m", "keywd_scrapy"]
FEEDS, A_DAY, LISTED, EVENTS, DAY = 50, 10, 20, 150, 86_400
WATCH = "Bahn = Bahn OR Lokführer\nWahl = Wahl* Kandidat\nRaumfahrt = NASA OR ESA -site:blatt0.test"


class Papers:
    """Made-up sites. Each article mixes a text that others of its day use too with two more."""

    def __init__(self, texts, archived, start):
        self._texts = [re.split(r"(?<=[.!?])\s+", text) for text in texts]
        self._archived, self._start = archived, start
        self.listed = range(archived)

    def feed(self):
        items = (
            f"<item><link>/{number}</link><pubDate>{formatdate(self._time(number))}</pubDate></item>"
            for number in self.listed
        )
        return f'<rss version="2.0"><channel><title>Blatt</title>{"".join(items)}</channel></rss>'

    def article(self, host, number):
        chance = random.Random(f"{host}/{number}")
        event = chance.choice(random.Random(number // A_DAY).sample(self._texts, EVENTS))
        mixed = [sentence for text in [event, *chance.sample(self._texts, 2)] for sentence in text]
        paragraphs = [" ".join(chance.choices(own, k=4)) for own in [event, *[mixed] * 4]]
        title = escape(" ".join(chance.choice(event).split()[:7]))
        menu = "".join(f'<a href="/ressort/{n}">Ressort {n}</a> ' for n in range(30))
        body = "".join(f"<p>{escape(paragraph)}</p>" for paragraph in paragraphs)
        head = f'<!doctype html><meta charset="utf-8"><title>{title}</title>'
        return f"{head}<nav>{menu}</nav><article><h1>{title}</h1>{body}</article>"

    def _time(self, number):
        return self._start + (number - self._archived - A_DAY) * DAY / A_DAY


@contextmanager
def proxy_for(papers):
    """One loopback server answers for every site. Gives the environment that leads there."""

    class Handler(BaseHTTPRequestHandler):
        protocol_version, disable_nagle_algorithm = "HTTP/1.1", True

        def do_GET(self):
            host, _, name = self.path.removeprefix("http://").partition("/")
            body = papers.feed() if name == "feed" else ""
            body = (papers.article(host, int(name)) if name.isdecimal() else body).encode()
            is_known = name.isdecimal() and "If-None-Match" in self.headers
            self.send_response(304 if is_known else 200 if body else 404)
            self.send_header("Content-Type", "text/html; charset=utf-8")
            self.send_header("ETag", '"1"')
            self.send_header("Content-Length", 0 if is_known else len(body))
            self.end_headers()
            self.wfile.write(b"" if is_known else body)

        def log_message(self, *_):
            pass

    ThreadingHTTPServer.request_queue_size = 256
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield {
            "http_proxy": f"http://127.0.0.1:{server.server_port}",
            "no_proxy": "",
            "NO_PROXY": "",
        }
        server.shutdown()


def crawl(corpus, *arguments):
    return measure([*KEYWD, "crawl", *arguments, "--corpus", corpus, "-s", "DOWNLOAD_DELAY=0"])


def digest(corpus, *arguments):
    return measure([*KEYWD, "digest", *arguments, "--corpus", corpus, "--mine", "site:blatt0.test"])


def build_archive(folder, papers):
    """A corpus whose feeds list their latest articles. A kept one is brought to today's rules."""
    if not (folder / DIGEST_LOCK).exists():
        first = crawl(folder, *(f"http://blatt{number}.test/feed" for number in range(FEEDS)))
        print(f"First crawl: {first.cpu:.0f} s, {first.memory:.0f} MB", flush=True)
    papers.listed = papers.listed[-LISTED:]
    crawl(folder, "--refresh")
    digest(folder, "--new")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the data folder")
    parser.add_argument("--articles", type=int, default=20_000, help="the size of the archive")
    parser.add_argument("--keep", type=Path, help="a folder that keeps the archive for a next run")
    arguments = parser.parse_args()
    lines = (arguments.data / "insight/wikinews.jsonl").read_text(encoding="utf-8").splitlines()
    texts, archived = [json.loads(line)["text"] for line in lines], arguments.articles // FEEDS
    with TemporaryDirectory() as scratch:
        folder = (arguments.keep or Path(scratch)).absolute()
        archive, today = folder / "archive", folder / "today"
        (folder / "res").mkdir(parents=True, exist_ok=True)
        (folder / "res/watch.txt").write_text(WATCH, encoding="utf-8")
        os.chdir(folder)
        with proxy_for(papers := Papers(texts, archived, (folder / "res").stat().st_mtime)) as env:
            processes.ENVIRONMENT.update(env)
            build_archive(archive, papers)
            shutil.rmtree(today, ignore_errors=True)
            shutil.copytree(archive, today)
            papers.listed = range(archived + A_DAY)[-LISTED:]
            costs = {f"Refresh with {FEEDS * A_DAY} new articles": crawl(today, "--refresh")}
        costs["digest"] = digest(today)
        costs["digest --new"] = digest(today, "--new")
        costs["digest --new, with nothing to tell"] = digest(today, "--new")
        os.chdir(folder.parent)
    for name, cost in costs.items():
        print(f"{name}: {cost.cpu:.1f} s, {cost.memory:.0f} MB")


if __name__ == "__main__":
    main()
