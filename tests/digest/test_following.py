"""Digests of crawled feeds: what is told when, and what is said of the sources."""

import json
import os
import subprocess
import time

import pytest

from keywd_scrapy import Corpus
from keywd_scrapy.cli import main
from keywd_scrapy.questions.digest import digest
from tests.digest.papers import DAY, HOUR, Paper
from tests.support.command import KEYWD, keywd
from tests.support.corpora import html_page, prose
from tests.support.crawling import rows
from tests.support.history import UNLINKED, record_crawl
from tests.support.server import Reply, serve


@pytest.fixture
def papers():
    with serve(etags=True) as one, serve(etags=True) as other:
        papers = Paper(one), Paper(other)
        for number, paper in enumerate(papers):
            for age in (30, 20, 2):
                paper.publish(f"/{number}-{age}", time.time() - age * HOUR)
        yield papers


def crawl(folder, *arguments):
    options = "-sDOWNLOAD_DELAY=0", "-sRETRY_TIMES=0"
    keywd("crawl", *arguments, "--refresh", "--corpus", folder, *options)


def told(folder, **options):
    with Corpus.open(folder) as corpus:
        (found := digest(corpus, **options)).mark_told()
    return found


def names(found):
    return sorted(url.rpartition("/")[2] for story in found.stories for url in story.pages)


def states(found):
    return [(source.url, source.state, source.reason) for source in found.sources]


def test_the_last_day_has_what_came_late_and_what_was_corrected(papers, tmp_path):
    one, other = papers
    crawl(tmp_path, one.feed, other.feed)
    assert names(told(tmp_path)) == ["0-2", "0-20", "1-2", "1-20"]
    one.publish("/spaet", time.time() - 3 * DAY)
    other.write("/1-30", prose("/1-30", 5).replace("gewartet", "gehofft", 1))
    crawl(tmp_path)
    found = told(tmp_path)
    assert names(found) == ["0-2", "0-20", "1-2", "1-20", "spaet"]
    assert found.changed == [other.site.url("/1-30")]
    [passage] = found.corrections[0].passages
    assert (passage.removed.strip(), passage.added.strip()) == ("gewartet,", "gehofft,")
    assert not found.sources


def test_a_failed_or_silent_source_is_said_first_and_once(papers, tmp_path):
    one, other = papers
    other.listed = {path: moment - 9 * DAY for path, moment in other.listed.items()}
    crawl(tmp_path, one.feed, other.feed)
    assert states(told(tmp_path, new=True)) == [(other.feed, "silent", "")]
    one.site.pages["/feed"] = Reply("", 404)
    crawl(tmp_path)
    command = "digest", "--new", "--corpus", tmp_path, "-sKEYWD_REPORT_LANGUAGE=en"
    lines = keywd(*command).stdout.splitlines()
    assert lines[1] == "No new articles"
    assert lines[3].startswith(f"! {one.feed} has failed: HTTP 404.")
    crawl(tmp_path)
    assert keywd(*command).stdout == ""
    assert len(told(tmp_path).sources) == 2


def test_a_source_that_is_no_longer_followed_is_no_trouble(papers, tmp_path):
    crawl(tmp_path, *(paper.feed for paper in papers))
    crawl(tmp_path, papers[0].feed)
    assert not told(tmp_path).sources


def test_a_site_that_is_down_altogether_is_said(papers, tmp_path):
    crawl(tmp_path, papers[0].feed)
    papers[0].is_down = True
    subprocess.run([*KEYWD, "crawl", "--refresh", "--corpus", tmp_path, "-sRETRY_TIMES=0"])
    [(url, state, reason)] = states(told(tmp_path))
    assert (url, state) == (papers[0].feed, "failed")
    assert "503" in reason


def pages(*names):
    return {f"/{name}": html_page(f"Meldung {name}", prose(name, 6)) for name in names}


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")  # noqa: PTH110
def test_a_digest_that_was_not_written_whole_is_not_told(tmp_path):
    command = ["digest", "--new", "--format=json", "--corpus", record_crawl(tmp_path, pages("a"))]
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as closed, open("/dev/full", "wb") as full:  # noqa: PTH123
        codes = [subprocess.run([*KEYWD, *command], stdout=to).returncode for to in (closed, full)]
    assert codes == [0, 1]
    assert len(json.loads(keywd(*command).stdout)["stories"]) == 1
    assert keywd(*command).stdout == ""


def test_two_digests_at_once_tell_an_article_once(tmp_path):
    command = [*KEYWD, "digest", "--new", "--corpus", record_crawl(tmp_path, pages("a"))]
    both = [subprocess.Popen(command, stdout=subprocess.PIPE) for _ in range(2)]
    assert sorted(bool(process.communicate()[0]) for process in both) == [False, True]


def test_a_selection_or_a_period_leaves_the_rest_untold(tmp_path):
    record_crawl(tmp_path, pages("a", "b"))
    with Corpus.open(tmp_path) as corpus:
        digest(corpus.select("url:*/a"), new=True).mark_told()
    assert names(told(tmp_path, new=True, since="2099")) == []
    assert names(told(tmp_path)) == ["a", "b"]
    assert names(told(tmp_path, new=True)) == ["b"]


@pytest.mark.parametrize("new", [True, False])
def test_an_article_that_comes_back_edited_at_another_address_is_a_correction(tmp_path, new):
    record_crawl(tmp_path, pages("a", "b"))
    told(tmp_path, new=True)
    time.sleep(1.1)
    options = {"new": True} if new else {"since": time.strftime("%Y-%m-%dT%H:%M:%S")}
    record_crawl(tmp_path, pages("b") | {"/a": UNLINKED})
    moved = pages("a")["/a"].replace("gewartet", "gehofft", 1)
    found = told(record_crawl(tmp_path, pages("b") | {"/c": moved}), **options)
    assert (names(found), found.changed) == ([], ["https://a.test/c"])
    assert not told(tmp_path, new=True).has_news or not new


def test_a_correction_that_is_taken_back_is_told_too(tmp_path):
    first = pages("a")
    second = {"/a": first["/a"].replace("gewartet", "gehofft", 1)}
    edits = [
        [p.added.strip() for one in found.corrections for p in one.passages]
        for answers in (first, second, second, first)
        for found in [told(record_crawl(tmp_path, answers), new=True)]
    ]
    assert edits == [[], ["gehofft,"], [], ["gewartet,"]]


def test_removing_a_page_forgets_that_it_was_told(tmp_path):
    told(record_crawl(tmp_path, pages("a", "b")), new=True, watch={"x": "gewartet"})
    keywd("remove", "https://a.test/a", "--corpus", tmp_path)
    assert rows(tmp_path, "SELECT DISTINCT url FROM told") == [("https://a.test/b",)]


def test_it_is_told_once_that_the_refreshes_have_stopped(tmp_path, monkeypatch, capsys):
    for _ in range(2):
        told(record_crawl(tmp_path, pages("")), new=True)
    monkeypatch.setattr(time, "time", lambda later=time.time() + 3 * DAY: later)  # noqa: B008
    for _ in range(2):
        assert main(["digest", "--new", "--corpus", str(tmp_path)]) == 0
    assert capsys.readouterr().out.count("! Der letzte Crawl war am") == 1
