"""Hostile input, end to end and under a cap on memory: it costs the one page and no more."""

import csv
import itertools
import json
import sys
import time
import zlib

import pytest

from tests.support.archives import response, write_warc
from tests.support.command import exported, keywd
from tests.support.corpora import html_page, prose
from tests.support.server import Reply, serve

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limits on memory")

MEMORY_BYTES = 2**30
GZIPPED = {"Content-Encoding": "gzip"}
SOUND = {
    "/sound": html_page("Gesund", prose(1)),
    "/nested": "<title>Tief</title>" + "<div>" * 10_000 + f"<p>{prose(2)}</p>",
    "/word": html_page("Wort", prose(3), "a" * 3_000_000),
}
LINKS = html_page("Verweise", prose(4), links=range(100_000))


def capped(*arguments):
    import resource

    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))

    return keywd(*arguments, preexec_fn=cap)


@pytest.fixture(scope="module")
def bomb():
    """Two gigabytes of zeros, in two megabytes."""
    packer, zeros = zlib.compressobj(wbits=31), bytes(2**24)
    first, again = (packer.compress(zeros) + packer.flush(zlib.Z_FULL_FLUSH) for _ in range(2))
    return first + again * 127


def drip():
    for _ in range(600):
        yield b"<p>Tropfen"
        time.sleep(0.1)


def reasons(corpus):
    with (corpus / "report/skipped.csv").open(encoding="utf-8-sig", newline="") as file:
        _, *rows = csv.reader(file, delimiter=";")
    return {row[0].rpartition("/")[2]: " ".join(row[1:]) for row in rows}


def assert_the_sound_pages_are_whole(corpus):
    texts = {document["title"]: document["text"] for document in exported(corpus)}
    for number, title in enumerate(["Gesund", "Tief", "Wort"], 1):
        assert prose(number) in texts[title]
    assert json.loads(capped("search", "Wort", "--json", "--corpus", corpus).stdout)["total"] == 1


def test_a_crawl(tmp_path, bomb):
    hostile = {
        "/links": LINKS,
        "/bomb": Reply(bomb, headers=GZIPPED),
        "/drip": lambda request: Reply(drip()),
        "/endless": lambda request: Reply(itertools.repeat(b"<p>" + b"x" * 2**16, 2**15)),
    }
    start = {"/": html_page("Start", prose(0), links=[*hostile, *SOUND])}
    settings = [
        "DOWNLOAD_DELAY=0",
        "DOWNLOAD_TIMEOUT=5",
        "RETRY_TIMES=0",
        "KEYWD_REPORT_LANGUAGE=en",
    ]
    with serve(start | hostile | SOUND) as site:
        capped("crawl", site.url(), "--corpus", tmp_path, *(f"--set={s}" for s in settings))
    assert_the_sound_pages_are_whole(tmp_path)
    found = reasons(tmp_path)
    causes = {"links": "50,000 links", "bomb": "large", "drip": "TIMEOUT", "endless": "large"}
    assert found.keys() == causes.keys()
    assert all(cause in found[name] for name, cause in causes.items()), found


def test_an_ingest(tmp_path, bomb):
    records = [
        response("http://a.example/links", LINKS),
        response("http://a.example/bomb", bomb, headers=GZIPPED),
        *(response(f"http://a.example{path}", html) for path, html in SOUND.items()),
    ]
    write_warc(tmp_path / "a.warc.gz", records)
    (tmp_path / "bomb.warc.gz").write_bytes(bomb)
    messages = capped("ingest", tmp_path, "--corpus", tmp_path / "corpus").stderr
    assert_the_sound_pages_are_whole(tmp_path / "corpus")
    for cause in (
        "50,000 links",
        "larger than 32 MiB",
        "bomb.warc.gz, offset 0: not a WARC record",
    ):
        assert cause in messages
