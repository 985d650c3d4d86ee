"""What the first search costs, how fast `keywd serve` answers, and whether it does under load.

Each FOLDER holds HTML pages, which are ingested into CORPUS together with the documents of every
set in DATA_DIR/search. The first search is timed beside that ingest and its report. CORPUS is kept,
so a later run needs no folders.

The queries are a seeded sample from each set in DATA_DIR/search, and none is asked twice,
so none comes from the cache. During the load, DATA_DIR/search/piaf-fr/docs.jsonl is ingested into
a copy of the corpus.
"""

import argparse
import json
import random
import shutil
import subprocess
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection, HTTPException
from itertools import count
from pathlib import Path
from statistics import quantiles
from tempfile import TemporaryDirectory
from threading import Event
from time import perf_counter
from urllib.parse import urlencode

from benchmarks.processes import measure
from keywd_scrapy import Corpus
from tests.support.command import KEYWD
from tests.support.searching import Server, eventually, serving

SAMPLE = 300
REQUESTS = 5000
CLIENTS = 32


def search_paths(data: Path) -> dict[str, list[str]]:
    """Each set's distinct queries as requests, shuffled."""
    sets, seen = {}, set()
    for path in sorted(data.glob("search/*/queries.jsonl")):
        lines = path.read_text(encoding="utf-8").splitlines()
        queries = sorted({json.loads(line)["query"] for line in lines} - seen)
        seen.update(queries)
        random.Random(0).shuffle(queries)
        sets[path.parent.name] = [f"/api/search?{urlencode({'q': query})}" for query in queries]
    return sets


def ingest(corpus: Path, *inputs: Path) -> None:
    command = [*KEYWD, "ingest", *inputs, "--dedupe", "none", "--no-report", "--corpus", corpus]
    subprocess.run(command, check=True, capture_output=True)


def first_search(corpus: Path, *inputs: Path) -> None:
    read = measure([*KEYWD, "ingest", *inputs, "--dedupe", "none", "--corpus", corpus])
    first = measure([*KEYWD, "search", "Haus", "--corpus", corpus])
    print(f"ingest with report: {read}\nfirst search: {first}")
    print(
        f"first search by ingest: {first.wall / read.wall:.2f}, in CPU {first.cpu / read.cpu:.2f}"
    )
    with Corpus.open(corpus) as pages:
        text = sum(len(page.text.encode()) for page in pages)
    size = sum(path.stat().st_size for path in (corpus / "search").iterdir())
    print(f"an index of {size / 1e6:.0f} MB, {size / text:.1f} times the text", flush=True)


def write_documents(data: Path, path: Path) -> Path:
    """The documents of all sets in one file, each set on a site of its own."""
    with path.open("w", encoding="utf-8") as file:
        for source in sorted(data.glob("search/*/docs.jsonl")):
            site = f"https://{source.parent.name}.example/"
            for line in source.read_bytes().splitlines():
                page = json.loads(line)
                page["url"] = site + page.pop("id")
                page["links"] = [
                    link | {"url": site + link["url"]} for link in page.get("links", ())
                ]
                print(json.dumps(page), file=file)
    return path


def status_of(connection: HTTPConnection, path: str) -> int | str:
    try:
        connection.request("GET", path)
        response = connection.getresponse()
        response.read()
    except (OSError, HTTPException) as error:
        connection.close()
        return type(error).__name__
    return response.status


def latency(server: Server, sets: dict[str, list[str]]) -> None:
    """One client asks for a search and for the bare route by turns."""
    times: dict[str, list[float]] = {name: [] for name in (*sets, "/health")}
    with closing(HTTPConnection("127.0.0.1", server.port)) as connection:
        for name, paths in sets.items():
            for path in paths[:SAMPLE]:
                for values, asked in ((times[name], path), (times["/health"], "/health")):
                    started = perf_counter()
                    assert status_of(connection, asked) == 200
                    values.append(1000 * (perf_counter() - started))
    times["all searches"] = [value for name in sets for value in times[name]]
    print(f"{'ms':<14}{'median':>8}{'95th':>8}")
    for name, values in times.items():
        cuts = quantiles(values, n=20)
        print(f"{name:<14}{cuts[9]:>8.1f}{cuts[18]:>8.1f}", flush=True)


def load(server: Server, paths: list[str], corpus: Path, more: Path) -> None:
    """The clients go on past `REQUESTS` until the server has switched to the new pages."""
    before, numbers, switched = server.json("/health")["pages"], count(), Event()

    def client() -> Counter:
        statuses = Counter()
        with closing(HTTPConnection("127.0.0.1", server.port, timeout=60)) as connection:
            while (number := next(numbers)) < REQUESTS or not switched.is_set():
                statuses[status_of(connection, paths[number % len(paths)])] += 1
        return statuses

    started = perf_counter()
    with ThreadPoolExecutor(CLIENTS) as pool:
        clients = [pool.submit(client) for _ in range(CLIENTS)]
        try:
            ingest(corpus, more)
            eventually(lambda: server.json("/health")["pages"] > before, seconds=900)
        finally:
            switched.set()
    statuses = sum((client.result() for client in clients), Counter())
    print(
        f"{CLIENTS} clients during an ingest: {statuses.total():,} requests,"
        f" {statuses.total() / (perf_counter() - started):.0f} a second,"
        f" {statuses.total() - statuses[200]} errors {dict(statuses)}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA_DIR")
    parser.add_argument("corpus", type=Path, metavar="CORPUS")
    parser.add_argument("folders", type=Path, nargs="*", metavar="FOLDER")
    parser.add_argument("--no-load", action="store_true", help="only time single answers")
    arguments = parser.parse_args()
    sets, corpus = search_paths(arguments.data), arguments.corpus
    if arguments.folders:
        with TemporaryDirectory() as name:
            documents = write_documents(arguments.data, Path(name, "sets.jsonl"))
            first_search(corpus, documents, *arguments.folders)
    with serving("--corpus", corpus) as server:
        print(f"{server.json('/health')['pages']:,} pages")
        latency(server, sets)
    if not arguments.no_load:
        rest = [path for paths in sets.values() for path in paths[SAMPLE:]]
        with TemporaryDirectory() as name:
            copy = shutil.copytree(corpus, Path(name, "corpus"))
            with serving("--corpus", copy) as server:
                load(server, rest, copy, arguments.data / "search/piaf-fr/docs.jsonl")


if __name__ == "__main__":
    main()
