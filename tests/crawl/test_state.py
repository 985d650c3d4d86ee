"""What a crawl may do to the corpus that it finds in its folder."""

import socket

from keywd_scrapy.crawl.seeds import DEMO
from tests.support.command import exported
from tests.support.corpora import make_corpus
from tests.support.crawling import column, crawl, documents, page, rows
from tests.support.server import serve

NOINDEX = page("shy", head='<meta name="robots" content="noindex">')


def test_the_demo_outlives_failed_runs_and_makes_way_for_a_real_site(tmp_path):
    crawl(tmp_path, "demo")
    crawl(tmp_path, "demo", "--refresh")
    before = exported(tmp_path)
    with socket.socket() as closed, serve({"/": NOINDEX}) as shy, serve({"/": page("/")}) as site:
        closed.bind(("127.0.0.1", 0))
        said = crawl(tmp_path, f"127.0.0.1:{closed.getsockname()[1]}", expect=1)
        assert said.splitlines()[1:][0].endswith("connection refused")
        assert "noindex" in crawl(tmp_path, shy.url(), expect=1)
        assert exported(tmp_path) == before and before[0]["url"].startswith(DEMO)
        assert "Replacing the demo" in crawl(tmp_path, site.url(), "--refresh")
    assert column(tmp_path, "crawl", site) == {"/": 1}
    assert rows(tmp_path, "SELECT number FROM crawls UNION ALL SELECT url FROM history") == [(1,)]


def test_an_unrelated_site_joins_a_corpus_only_when_both_are_named(tmp_path):
    with serve({"/": page("one")}) as one, serve({"/": page("two")}) as two:
        assert "HTTP 404" in crawl(tmp_path, two.url("/typo"), expect=1)
        crawl(tmp_path, one.url())
        two.forget()
        for seed in (two.url(), "demo"):
            assert f"holds a crawl of 127.0.0.1:{one.port}" in crawl(tmp_path, seed, expect=2)
        assert not two.requests
        assert "/typo gave no page" in crawl(tmp_path, one.url(), two.url(), two.url("/typo"))
        crawl(tmp_path, two.url())
    assert column(tmp_path, "outcome") == {one.url(): "page", two.url(): "page"}


def test_ingested_pages_are_never_thrown_away(tmp_path):
    with serve({"/": page("/", "/archived")}) as site:
        ingested = {"https://a.example/": page("a"), site.url("/archived"): page("archived")}
        make_corpus(tmp_path, ingested)
        assert "2 ingested pages" in crawl(tmp_path, site.url())
        site.pages["/"] = page("/")
        crawl(tmp_path, site.url(), "--refresh")
    assert documents(tmp_path) == {*ingested, site.url()}
