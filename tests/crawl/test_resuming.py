"""A crawl that is stopped anywhere and run again gives the corpus of an unbroken one."""

import sqlite3
import subprocess
import time
from contextlib import closing
from signal import SIGINT, SIGKILL, SIGTERM

from tests.corpus.test_formats import SITE, restore
from tests.support.command import KEYWD, timeless
from tests.support.crawling import (
    arguments,
    crawl,
    documents,
    pages_of,
    random_graph,
    rows,
    start_crawl,
    stop_at,
    through,
)
from tests.support.pdfs import make_pdf
from tests.support.server import Reply, redirect, serve


def test_every_kind_of_stop_loses_nothing(tmp_path):
    pages = pages_of(random_graph(50))
    pages |= {"/3": redirect("/moved"), "/moved": pages["/3"], "/9": pages["/8"]}
    broken, job = tmp_path / "broken", {"JOBDIR": tmp_path / "job"}
    with serve(pages) as site:
        crawl(tmp_path / "whole", site.url())
        once = list(site.fetched)
        site.forget()
        stops = [(1, SIGKILL), (4, SIGKILL), (5, SIGINT), (5, SIGKILL), (5, SIGTERM)]
        for requests, *signals in [*stops, (5, SIGINT, SIGINT)]:
            process = start_crawl(broken, site.url(), **job)
            said = stop_at(site, requests, process, *signals)
            assert "Traceback" not in said and "ERROR" not in said
            assert process.returncode == (-SIGKILL if SIGKILL in signals else 130), said
        assert "Stopped before the end" in crawl(broken, site.url(), CLOSESPIDER_PAGECOUNT=5, **job)
        crawl(broken, site.url())
        assert set(site.fetched) == set(once)
        assert len(site.fetched) <= len(once) + 4  # what was under way at each hard stop
    assert timeless(broken) == timeless(tmp_path / "whole")
    visits = "SELECT url, outcome, reason, target, content, depth FROM visits ORDER BY url"
    assert rows(broken, visits) == rows(tmp_path / "whole", visits)


def test_ctrl_c_ends_a_long_wait_and_still_gives_a_report(tmp_path):
    pages = pages_of({"/": ["/busy"]}) | {"/busy": Reply("", 429, {"Retry-After": 280})}
    with serve(pages) as site:
        command = [*KEYWD, *arguments(tmp_path, site.url())]
        process = subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8")
        assert any("waiting 280 s" in line for line in process.stderr)
        time.sleep(0.2)
        process.send_signal(SIGINT)
        assert "Report: " in process.communicate(timeout=100)[1]
    assert site.fetched == ["/", "/busy"]


def test_pdf_files_that_a_crawl_of_format_1_skipped_are_fetched(tmp_path):
    restore(tmp_path, 1)
    with closing(sqlite3.connect(tmp_path / "pages.sqlite")) as db, db:
        skipped = "outcome = 'skipped', reason = 'not HTML', url = url || '.pdf'"
        db.execute(f"UPDATE visits SET {skipped} WHERE url LIKE '%muehle'")
        db.execute("UPDATE visits SET target = ? WHERE target NOTNULL", [f"{SITE}muehle.pdf"])
    pdf = Reply(make_pdf("Die Mühle mahlt wieder."), headers={"Content-Type": "application/pdf"})
    with serve({f"{SITE}muehle.pdf": pdf}) as proxy:
        crawl(tmp_path, SITE, "--pdf", env=through(proxy))
    assert f"{SITE}muehle.pdf" in documents(tmp_path)
