import shutil
from signal import SIGKILL

import pytest

from keywd_scrapy.corpus import reasons
from tests.support.command import exported, keywd, timeless
from tests.support.crawling import (
    changes,
    column,
    crawl,
    documents,
    page,
    pages_of,
    properties,
    reasons_in,
    rows,
    start_crawl,
    stop_at,
)
from tests.support.server import Reply, redirect, serve

NOINDEX = '<meta name="robots" content="noindex">'
GRAPH = {
    "/": ["/edited", "/flaky", "/hub", "/orphan", "/removed", "/same"],
    "/flaky": ["/below-flaky"],
    "/hub": ["/dead-link"],
    "/orphan": ["/below-orphan"],
}
GRAPH |= {link: [] for links in GRAPH.values() for link in links if link not in GRAPH}


@pytest.fixture(scope="module")
def first_crawl(tmp_path_factory):
    with serve(pages_of(GRAPH), etags=True) as site:
        crawl(folder := tmp_path_factory.mktemp("first"), site.url())
        yield site, folder


@pytest.fixture
def site(first_crawl):
    first_crawl[0].pages = pages_of(GRAPH)
    first_crawl[0].forget()
    return first_crawl[0]


@pytest.fixture
def folder(first_crawl, tmp_path):
    return shutil.copytree(first_crawl[1], tmp_path / "corpus")


def edit(site):
    del site.pages["/removed"], site.pages["/dead-link"]
    site.pages |= {
        "/": page("/", "/edited", "/flaky", "/hub", "/new", "/same"),
        "/edited": page("another text"),
        "/flaky": Reply("", 500),
        "/new": page("/new"),
    }


def test_an_unchanged_site_sends_no_body_and_is_stored_once(site, folder):
    keywd("crawl", "--refresh", "--corpus", folder, "-sDOWNLOAD_DELAY=0")  # the corpus's own seeds
    assert sorted(site.statuses) == sorted([("/robots.txt", 404), *((p, 304) for p in GRAPH)])
    assert rows(folder, "SELECT number, finished > 0 FROM crawls") == [(1, 1), (2, 1)]
    assert rows(folder, "SELECT count(*) FROM contents") == [(len(GRAPH),)]
    assert not changes(folder)


def test_last_modified_serves_where_there_is_no_etag(tmp_path):
    date = "Tue, 01 Dec 2026 10:00:00 GMT"

    def dated(request):
        if request.headers.get("If-Modified-Since") == date:
            return Reply("", 304, {"Content-Encoding": "br"})
        return Reply(page("/"), headers={"Last-Modified": date})

    with serve({"/": dated}) as site:
        for _ in range(3):
            crawl(tmp_path, site.url(), "--refresh")
    assert [status for path, status in site.statuses if path == "/"] == [200, 304, 304]


def test_removed_unlinked_and_failing_pages_are_told_apart(site, folder):
    edit(site)
    crawl(folder, site.url(), "--refresh")
    outcomes = {path: o for path, o in column(folder, "outcome", site).items() if o != "page"}
    assert outcomes == {
        "/flaky": "failed",
        **dict.fromkeys(["/removed", "/dead-link"], "gone"),
        **dict.fromkeys(["/orphan", "/below-orphan"], "unlinked"),
    }
    assert documents(folder, site) == {*GRAPH, "/new"} - (outcomes.keys() - {"/flaky"})
    assert set(column(folder, "crawl").values()) == {2}
    assert column(folder, "crawl", site, "history").keys() == {"/", "/edited", "/new", *outcomes}
    site.pages["/flaky"] = page("/flaky", "/orphan")
    crawl(folder, site.url())
    assert {"/orphan", "/below-orphan"} <= documents(folder, site)


def test_a_killed_refresh_resumes_to_the_same_changes(site, folder, tmp_path):
    edit(site)
    crawl(whole := shutil.copytree(folder, tmp_path / "whole"), site.url(), "--refresh")
    for requests in (3, 8, 3):
        process = start_crawl(folder, site.url(), "--refresh")
        stop_at(site, requests, process, SIGKILL)
        assert process.returncode == -SIGKILL
        assert rows(folder, "SELECT number FROM crawls WHERE finished ISNULL") == [(2,)]
    crawl(folder, site.url())
    assert changes(folder) == changes(whole)
    assert changes(folder)["changed"] == [site.url("/edited")]
    assert timeless(folder) == timeless(whole)


@pytest.mark.parametrize(
    ("seed", "depth", "config"),
    [("/", 1, ""), ("/hub", 9, ""), ("/", 9, "max_pages = 2"), ("/", 9, "exclude = /orphan")],
)
def test_what_a_refresh_is_kept_from_stays(site, folder, tmp_path, seed, depth, config):
    crawl(folder, site.url(seed), "--refresh", *properties(tmp_path, config), depth=depth)
    assert "/below-orphan" not in site.fetched
    assert documents(folder, site) == GRAPH.keys()
    assert not reasons_in(folder)


@pytest.mark.parametrize(
    "trouble",
    [
        {"/robots.txt": Reply("", 503)},
        {"/robots.txt": "User-agent: *\nDisallow: /"},
        dict.fromkeys(GRAPH, Reply("", 404)),
        dict.fromkeys(GRAPH, Reply("", 403)),
        dict.fromkeys(GRAPH, redirect("/maintenance/")),
        dict.fromkeys(GRAPH, '<title>Einen Moment</title><script src="/check.js"></script>'),
        dict.fromkeys(GRAPH, page("Wartung", head=NOINDEX)),
    ],
)
def test_a_failed_refresh_leaves_the_corpus_whole_and_is_resumed(site, folder, trouble):
    site.pages |= trouble
    crawl(folder, site.url(), "--refresh", expect=1)
    assert len(exported(folder)) == len(GRAPH)
    site.pages = pages_of(GRAPH)
    crawl(folder, site.url(), "--refresh")
    assert rows(folder, "SELECT number, finished > 0 FROM crawls") == [(1, 1), (2, 1)]
    assert not reasons_in(folder)


def test_a_page_that_robots_txt_now_forbids_leaves_the_corpus(site, folder):
    site.pages["/robots.txt"] = "User-agent: keywd\nDisallow: /same"
    crawl(folder, site.url(), "--refresh")
    assert reasons_in(folder, site) == {"/same": reasons.FORBIDDEN}
    assert documents(folder, site) == GRAPH.keys() - {"/same"}


def test_pages_behind_a_redirect_that_fails_for_once_stay(tmp_path):
    pages = pages_of({"/": ["/short"], "/long": ["/below"], "/below": []})
    with serve(pages | {"/short": redirect("/long", 301)}) as site:
        crawl(tmp_path, site.url())
        site.pages["/short"] = Reply("", 500)
        crawl(tmp_path, site.url(), "--refresh")
    assert documents(tmp_path, site) == pages.keys()
    assert reasons_in(tmp_path, site) == {"/short": "HTTP 500"}


@pytest.mark.parametrize(
    ("answer", "reason"),
    [("", reasons.EMPTY), (redirect("/wartung.html"), reasons.MAINTENANCE)],
)
def test_a_page_in_an_outage_keeps_its_text(site, folder, answer, reason):
    site.pages |= {"/flaky": answer, "/wartung.html": page("Wartung")}
    crawl(folder, site.url(), "--refresh")
    assert reasons_in(folder, site) == {"/flaky": reason}
    assert documents(folder, site) == GRAPH.keys()
    assert changes(folder) == {"unchecked": 1}


def test_a_site_that_said_noindex_throughout_is_asked_again(site, folder):
    site.pages = {path: page(path, *links, head=NOINDEX) for path, links in GRAPH.items()}
    assert "noindex" in crawl(folder, site.url(), "--refresh", expect=1)
    site.pages = pages_of(GRAPH)
    crawl(folder, site.url(), "--refresh")
    assert documents(folder, site) == GRAPH.keys()


def test_a_refresh_that_names_no_site_keeps_the_limits_and_choices(site, tmp_path):
    config = properties(tmp_path, "exclude = /edited\nmax_pages = 4\nkeywords = 2")
    crawl(folder := tmp_path / "corpus", site.url(), *config)
    first, before = sorted(site.fetched), exported(folder)
    site.forget()
    keywd("crawl", "--refresh", "--corpus", folder, "-sDOWNLOAD_DELAY=0")
    assert sorted(site.fetched) == first
    assert exported(folder) == before
