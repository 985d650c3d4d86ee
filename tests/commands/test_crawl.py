"""What `scrapy crawl keywd` and `keywd crawl` say, and how they exit."""

import os
import pty
import re
import resource
import subprocess
import termios
from contextlib import suppress
from threading import Event

import pytest
from scrapy.settings import Settings

from keywd_scrapy.crawl.config import MAX_DEPTH
from keywd_scrapy.crawl.plan import Plan
from tests.support.command import KEYWD, exported, keywd
from tests.support.crawling import (
    arguments,
    crawl,
    documents,
    page,
    pages_of,
    properties,
    random_graph,
    scrapy_crawl,
    start_crawl,
    through,
)
from tests.support.server import serve


def test_the_demo_needs_no_network_and_finds_its_corpus_again(tmp_path):
    with serve() as proxy:
        first = scrapy_crawl(f"-acorpus={tmp_path / 'output'}", env=os.environ | through(proxy))
    assert not proxy.requests
    assert first.startswith("Crawling the demo: up to 1,000 pages of a site (default), delay 0 s")
    assert first.endswith(f"Report: {tmp_path / 'output' / 'index.html'}\n")
    assert len(first.splitlines()) < 8
    assert len(exported(tmp_path / "output")) > 20
    (tmp_path / "output" / "index.html").unlink()
    (tmp_path / "output" / "corpus.pickle").write_bytes(b"damaged")
    second = keywd("crawl", cwd=tmp_path).stderr
    assert "Nothing to fetch" in second and "rebuilding" in second
    assert (tmp_path / "output" / "index.html").exists()


@pytest.mark.parametrize(
    ("given", "file", "limit", "expected"),
    [
        ({"depth": "0"}, "depth = 4", {"DEPTH_LIMIT": "5"}, (0, "command line")),
        ({}, "depth = 4", {"DEPTH_LIMIT": "0"}, (MAX_DEPTH, "command line")),
        ({}, "depth = 0", {}, (0, "test.properties")),
        ({}, "", {}, (3, "settings.py")),
    ],
)
def test_the_command_line_beats_the_file_which_beats_settings(
    tmp_path, given, file, limit, expected
):
    settings = Settings({"DEPTH_LIMIT": 3, "KEYWD_HEADERS": ""})
    settings.setdict(limit, "cmdline")
    plan = Plan.of(given | {"config": properties(tmp_path, file)[1], "seeds": "demo"}, settings)
    assert (plan.depth, plan.depth_source) == expected


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        ("-aconfig=missing.properties", "cannot read missing.properties"),
        ("-aseed=demo", "did you mean seeds?"),
        ("-arefresh=perhaps", "neither yes nor no"),
        ("-sDOWNLOAD_DELAY=0,5", "DOWNLOAD_DELAY: '0,5' is not a number"),
        ("-sCLOSESPIDER_PAGECOUNT=many", "'many' is not a whole number"),
        ("-sKEYWD_EXTRACTOR=x", "did you mean KEYWD_EXTRACTORS?"),
        ("-sKEYWD_EXTRACTORS=no.such", "cannot load the extractor"),
        ("-sKEYWD_REPORT_LANGUAGE=xx", "KEYWD_REPORT_LANGUAGE"),
        ("-sKEYWD_HEADERS=secret", "must look like"),
    ],
)
def test_wrong_usage_is_one_line_before_anything_is_written(tmp_path, wrong, message):
    said = scrapy_crawl(f"-acorpus={tmp_path / 'corpus'}", wrong, expect=2)
    assert message in said and len(said.splitlines()) == 1
    assert not (tmp_path / "corpus").exists()


def test_a_forbidden_seed_an_empty_site_and_an_unwritable_folder_fail(tmp_path):
    (tmp_path / "file").touch()
    pages = {
        "/robots.txt": "User-agent: *\nDisallow: /privat",
        "/": "<html></html>",
        "/menu": '<nav><a href="/menu?seite=2">Weiter</a></nav>',
        "/menu?seite=2": '<nav><a href="/menu">Zurück</a></nav>',
    }
    with serve(pages) as site:
        for seed, folder, cause in [
            ("/privat", "corpus", "forbidden by robots.txt"),
            ("/", "corpus", "an empty page"),
            ("/menu", "corpus", "no main text"),
            ("/", "file/corpus", "cannot write to"),
        ]:
            said = scrapy_crawl(
                f"-aseeds={site.url(seed)}", f"-acorpus={tmp_path / folder}", expect=1
            )
            (line,) = (line for line in said.splitlines() if not line.startswith("Crawling"))
            assert cause in line
    assert min(site.gaps[-1:]) >= 1  # the shipped delay


def test_a_report_that_fails_fails_the_run_but_keeps_the_pages(tmp_path):
    (tmp_path / "mine.py").write_text("class Bad:\n name = 'bad'\n extract = None", "utf-8")
    with serve({"/": page("/")}) as site:
        command = arguments(tmp_path / "corpus", site.url(), KEYWD_EXTRACTORS="mine.Bad")
        assert "extractor bad failed" in keywd(*command, expect=1, cwd=tmp_path).stderr
    assert documents(tmp_path / "corpus", site) == {"/"}


def test_a_second_run_on_a_folder_is_refused_and_the_first_opens_no_port(tmp_path):
    asked, go_on = Event(), Event()
    with serve({"/": lambda request: (asked.set(), go_on.wait(100), page("/"))[2]}) as site:
        first = start_crawl(tmp_path, site.url(), LOG_LEVEL="INFO")
        assert asked.wait(100)
        assert "another keywd is writing" in crawl(tmp_path, site.url(), expect=1)
        go_on.set()
        log = first.communicate(timeout=100)[1]
    assert first.returncode == 0 and site.fetched == ["/"]
    assert "Enabled extensions" in log and "Telnet" not in log and "RemoteControl" not in log


def test_a_full_disk_stops_the_crawl_and_loses_nothing(tmp_path):
    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (300_000, 300_000))

    with serve(pages_of(random_graph(40))) as site:
        said = keywd(*arguments(tmp_path, site.url()), expect=1, preexec_fn=small_disk).stderr
        assert "cannot use the page library" in said and len(said.splitlines()) == 2
        assert 1 < len(site.fetched) < 30
        crawl(tmp_path, site.url())
    assert documents(tmp_path, site) == set(site.fetched)
    assert len(site.fetched) == len(set(site.fetched)) + 1


def test_a_terminal_gets_a_progress_bar(tmp_path):
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    with serve(pages_of({"/": ["/a", "/b"]})) as site:
        command = [*KEYWD, *arguments(tmp_path, site.url(), DOWNLOAD_DELAY=0.3)]
        subprocess.run(command, stderr=terminal, check=True, timeout=100)
    os.close(terminal)
    shown = b""
    with suppress(OSError):
        while chunk := os.read(screen, 65_536):
            shown += chunk
    os.close(screen)
    assert re.search(rb" [12] of 3 known URLs, 00:0\d left", shown) and shown.rstrip().endswith(
        b"index.html"
    )
