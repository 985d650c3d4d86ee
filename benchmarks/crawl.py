"""What a crawl costs: at first, to refresh, and to add one page; and beside another release."""

import argparse
import json
import random
import re
import resource
import subprocess
import sys
from contextlib import contextmanager
from functools import partial
from html import escape
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir
from threading import Thread

KEYWD = [sys.executable, "-m", "keywd_scrapy"]
SECTION_SIZE = 100


class Handler(SimpleHTTPRequestHandler):
    """It sends `Last-Modified`, and answers 304."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass


@contextmanager
def served(folder):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def cpu_seconds(*command):
    """Of a command and its workers, and what it has said."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    options = {"capture_output": True, "text": True, "cwd": gettempdir()}  # with no templates/
    done = subprocess.run(list(map(str, command)), check=True, **options)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before, done.stderr


def crawl(corpus, *arguments, keywd=KEYWD):
    options = "--corpus", corpus, "--depth", 9, "-s", "DOWNLOAD_DELAY=0"
    return cpu_seconds(*keywd, "crawl", *arguments, *options)


def write_page(path, title, paragraphs, links):
    body = "".join(f"<p>{escape(paragraph)}</p>" for paragraph in paragraphs)
    navigation = "".join(f'<a href="{url}">{escape(anchor)}</a> ' for url, anchor in links)
    head = f'<!doctype html><meta charset="utf-8"><title>{escape(title)}</title>'
    html = f"{head}<nav>{navigation}</nav><article><h1>{escape(title)}</h1>{body}</article>"
    path.write_text(html, encoding="utf-8")


def write_site(folder, texts, size):
    """Articles mixed from the sentences of three texts each, with a menu and ten other links."""
    chance = random.Random(0)
    sentences = [re.split(r"(?<=[.!?])\s+", text) for text in texts]
    titles = [" ".join(chance.choice(chance.choice(sentences)).split()[:7]) for _ in range(size)]
    links = [(f"{number}.html", title) for number, title in enumerate(titles)]
    starts = range(0, size, SECTION_SIZE)
    menu = [(f"s{start}.html", f"Ressort {start}") for start in starts]
    folder.mkdir()
    write_page(folder / "index.html", "Zeitung", sentences[0][:3], menu)
    for start, (name, title) in zip(starts, menu, strict=True):
        write_page(folder / name, title, [], links[start : start + SECTION_SIZE])
    for name, title in links:
        mixed = [sentence for text in chance.sample(sentences, 3) for sentence in text]
        paragraphs = [" ".join(chance.choices(mixed, k=4)) for _ in range(6)]
        write_page(folder / name, title, paragraphs, menu + chance.sample(links, 10))


def measure_increments(data, size, scratch):
    lines = (data / "insight/wikinews.jsonl").read_text(encoding="utf-8").splitlines()
    texts = [json.loads(line)["text"] for line in lines]
    write_site(site := scratch / "site", texts, size)
    with served(site) as url:
        first, _ = crawl(corpus := scratch / "crawled", url)
        refresh, _ = crawl(corpus, url, "--refresh")
    print(f"First crawl of {size:,} pages: {first:.1f} s")
    print(f"Refresh without a change: {refresh:.1f} s, {refresh / first:.0%}")
    files = [path for path in (corpus / "report").rglob("*") if path.is_file()]
    print(f"Report: {sum(path.stat().st_size for path in files) / size / 1000:.1f} kB a page")

    ingest = *KEYWD, "ingest", site, "--workers", 1, "--corpus", scratch / "ingested"
    whole, _ = cpu_seconds(*ingest)
    print(f"Whole build from the folder: {whole:.1f} s")
    for number in range(1, 4):
        write_page(site / f"new{number}.html", f"Neu {number}", texts[number].splitlines(), [])
        one_more, _ = cpu_seconds(*ingest)
        print(f"One more page: {one_more:.1f} s, {one_more / whole:.0%}")


def measure_speed(site, release, scratch):
    commands = {"this checkout": KEYWD} | ({"the other release": [release]} if release else {})
    with served(site) as url:
        for run in range(3):
            for name, keywd in commands.items():
                seconds, said = crawl(scratch / f"{name} {run}", f"{url}index.html", keywd=keywd)
                pages = int(re.search(r"([\d,]+) URLs checked", said)[1].replace(",", ""))
                print(f"{name}: {pages} URLs in {seconds:.1f} s, {pages / seconds:.0f} a second")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="?", help="the data folder, for the made-up site")
    parser.add_argument("--pages", type=int, default=4000, help="the size of that site")
    parser.add_argument("--site", type=Path, help="a folder with an index.html, to crawl thrice")
    parser.add_argument("--release", help="the `keywd` command of another release, for that site")
    arguments = parser.parse_args()
    with TemporaryDirectory() as scratch:
        cpu_seconds(*KEYWD, "crawl", "demo", "--corpus", Path(scratch, "warm"))
        if arguments.data:
            measure_increments(arguments.data, arguments.pages, Path(scratch))
        if arguments.site:
            measure_speed(arguments.site, arguments.release, Path(scratch))


if __name__ == "__main__":
    main()
