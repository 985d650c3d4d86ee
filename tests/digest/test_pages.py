"""The report and the server show the digest that the command prints."""

import json
import shutil
import time

import feedparser
import pytest
from turbohtml import parse

from keywd_scrapy import Corpus, settings
from keywd_scrapy.extractors.registry import Extractors
from keywd_scrapy.report import digest
from keywd_scrapy.report.site import refresh_report
from tests.digest.papers import HOUR, Paper
from tests.support.articles import write_articles
from tests.support.command import keywd
from tests.support.corpora import html_page, prose
from tests.support.history import record_crawl
from tests.support.reports import report, select, texts
from tests.support.searching import serving
from tests.support.server import Reply, serve

TITLES = ["Meldung 0-1", "Meldung 1-2", "Meldung 0-3", "Meldung 1-4"]


@pytest.fixture(scope="module")
def followed(tmp_path_factory):
    """A folder in which two sites were followed by their addresses. One's feed has then failed."""
    folder = tmp_path_factory.mktemp("followed")
    (folder / "res").mkdir()
    (folder / "res/watch.txt").write_text("Eins = url:*/0-1", encoding="utf-8")
    named = '<link rel="alternate" type="application/rss+xml" href="/feed">'
    with serve() as one, serve() as other:
        for number, paper in enumerate(papers := [Paper(one), Paper(other)]):
            paper.site.pages["/"] = html_page("Blatt", prose(number, 2), head=named)
            for age in (40, 3 + number, 1 + number):
                paper.publish(f"/{number}-{age}", time.time() - age * HOUR)
        keywd("crawl", "--follow", one.url(), other.url(), "-sDOWNLOAD_DELAY=0", cwd=folder)
        other.pages["/feed"] = Reply("", 500)
        keywd("crawl", "--refresh", "-sDOWNLOAD_DELAY=0", "-sRETRY_TIMES=0", cwd=folder)
    return folder, papers[1].feed


def test_the_overview_of_feeds_opens_with_the_digest(followed):
    folder, feed = followed
    overview, page = folder / "output/index.html", folder / "output/report/digest.html"
    assert select(overview, "main > *")[0].attrs["id"] == "digest"
    for path in (overview, page):
        assert texts(path, ".stories h3") == TITLES
        assert texts(path, ".watched h3") == TITLES[:1]
        [trouble] = texts(path, ".trouble")
        assert trouble.startswith(f"{feed} ist ausgefallen: HTTP 500.")
    assert not select(overview, "#hosts, #strongest, #names, a[href$='advice.html']")
    assert select(overview, "nav a[href='report/digest.html']")


def test_the_overview_of_a_site_has_no_digest(tmp_path):
    overview = report(record_crawl(tmp_path, {"/": html_page("Start", prose(0))}))
    assert not select(overview, "#digest, a[href$='digest.html']")
    assert select(overview, "#names")


def test_a_faulty_watch_list_does_not_fail_the_report(followed, tmp_path):
    (tmp_path / "res").mkdir()
    (tmp_path / "res/watch.txt").write_text("Ort =", encoding="utf-8")
    done = keywd("report", "--corpus", followed[0] / "output", "--out", "out", cwd=tmp_path)
    assert "watch.txt, line 1" in done.stderr
    assert texts(tmp_path / "out/index.html", ".stories h3") == TITLES


def test_the_server_has_it_as_json_as_a_page_and_as_a_feed(followed):
    corpus = followed[0] / "output"
    printed = json.loads(keywd("digest", "--format=json", "--corpus", corpus).stdout)
    with serving("--corpus", corpus) as server:
        assert server.json("/api/digest") == printed
        page = parse(server.get("/digest", mine="url:*/0-*").text)
        feed = feedparser.parse(server.get("/digest.atom", where="url:*/0-*").text)
        assert server.get("/api/digest", since="gestern").status == 422
        refusal = parse(server.get("/digest", since="gestern").text)
    assert [heading.text.strip() for heading in page.select(".missed h3")] == TITLES[1::2]
    assert [entry.title for entry in feed.entries][1:] == TITLES[::2]
    assert "gestern ist nicht lesbar" in refusal.select("[role=alert]")[0].text


@pytest.mark.parametrize(("added", "lags"), [(1, True), (3, False)])
def test_a_refresh_of_a_large_archive_renews_the_digest_alone(
    followed, tmp_path, monkeypatch, added, lags
):
    monkeypatch.setattr(digest, "LARGE_ARCHIVE", 6)
    overview = report(folder := shutil.copytree(followed[0] / "output", tmp_path / "corpus"))
    records = [{"title": "Neu", "text": prose(n), "seen": time.time()} for n in range(added)]
    with Corpus.open(write_articles(folder, records, "minhash")) as corpus:
        refresh_report(corpus, Extractors(settings.KEYWD_EXTRACTORS, 10), "en")
    for path in (overview, folder / "report/digest.html"):
        assert "Neu" in texts(path, ".stories h3")
    assert bool(select(overview, "#lag")) == lags
    assert texts(overview, ".figures dd")[0] == str(6 if lags else 6 + added)
    assert not select(report(folder), "#lag")
