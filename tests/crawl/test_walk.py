"""Which URLs a crawl asks for."""

import time

from keywd_scrapy.corpus import reasons
from tests.support.crawling import (
    breadth_first,
    column,
    crawl,
    documents,
    page,
    pages_of,
    properties,
    random_graph,
    reasons_in,
    through,
)
from tests.support.server import Reply, redirect, serve


def test_the_fetched_set_is_a_breadth_first_search_and_later_runs_add_what_is_missing(tmp_path):
    graph = random_graph(60)
    with serve(pages_of(graph)) as site:
        known = {}
        for seeds, depth in [(["/"], 0), (["/"], 2), (["/"], 2), (["/", "/7"], 3)]:
            site.forget()
            said = crawl(tmp_path, *map(site.url, seeds), depth=depth)
            wanted = breadth_first(graph, seeds, depth)
            assert sorted(site.fetched) == sorted(wanted.keys() - known.keys())
            assert column(tmp_path, "depth", site) == wanted
            assert (wanted == known) == ("Nothing to fetch" in said) == (not site.requests)
            known = wanted
        assert "Kept from earlier runs" in crawl(tmp_path, site.url(), depth=0)
        assert documents(tmp_path, site) == known.keys()


def test_a_slow_page_with_a_shorter_path_loses_nothing(tmp_path):
    graph = {"/": ["/slow", "/a"], "/a": ["/b"], "/b": ["/c"], "/c": ["/d"], "/d": ["/e"]}
    with serve(pages_of(graph)) as site:

        def slow(request):
            while "/c" not in site.fetched:
                time.sleep(0.01)
            time.sleep(0.2)
            return page("slow", "/c")

        site.pages["/slow"] = slow
        crawl(tmp_path, site.url(), depth=3, CONCURRENT_REQUESTS_PER_DOMAIN=8)
    assert column(tmp_path, "depth", site) == breadth_first(graph | {"/slow": ["/c"]}, ["/"], 3)
    assert sorted(site.fetched) == ["/", "/a", "/b", "/c", "/d", "/slow"]


def test_links_are_found_normalised_and_kept_in_scope(tmp_path):
    (local := tmp_path / "local.html").write_text(page("local"), encoding="utf-8")
    with serve({"/": page("other port")}) as other, serve() as site:
        spellings = ["a", "./a#top", "/x/../a?utm_source=x", "/a;jsessionid=1", "/index.html"]
        foreign = [other.url(), f"file://127.0.0.1{local}", "javascript:go()", "mailto:a@b.example"]
        front = page("/", *spellings, *foreign, "/wiki/Node.js", "/base", "/ticker", "/nested")
        late_base = f'<meta name="x" content="{"x" * 5000}"><base href="/deep/">'
        site.pages = pages_of(dict.fromkeys(["/a", "/wiki/Node.js", "/deep/b", "/c", "/new"], ()))
        site.pages |= dict.fromkeys(["/", "/index.html"], front) | {
            "/base": page("base", "b", head=late_base) + '<a href="/c">danach</a>',
            "/ticker": page("ticker", head='<meta http-equiv="refresh" content="5; url=/ticker">'),
            "/nested": page("nested") + "<div>" * 10_000 + '<a href="/old">tief</a>',
            "/old": page("old", head='<meta http-equiv="refresh" content="0; url=/new">'),
        }
        crawl(tmp_path / "corpus", site.url())
    assert sorted(site.fetched) == sorted(site.pages)
    assert documents(tmp_path / "corpus", site) == site.pages.keys() - {"/old"}
    assert len(column(tmp_path / "corpus", "document", table="aliases")) == 2
    assert not other.requests


def test_noindex_and_nofollow_are_obeyed(tmp_path):
    pages = {
        "/": page("/", "/meta", "/header", "/noindex") + '<a rel="nofollow" href="/no">x</a>',
        "/meta": page("meta", "/no", head='<meta name="robots" content="nofollow">'),
        "/header": Reply(page("header", "/no"), headers={"X-Robots-Tag": "noindex, nofollow"}),
        "/noindex": page("noindex", "/yes", head='<meta name="robots" content="noindex">'),
        "/yes": page("yes"),
    }
    with serve(pages) as site:
        crawl(tmp_path, site.url())
    assert sorted(site.fetched) == sorted(pages)
    assert documents(tmp_path, site) == {"/", "/meta", "/yes"}


def test_the_scope_takes_in_where_a_seed_redirects(tmp_path):
    pages = {
        "http://www.alt.example/": redirect("http://neu.example/start", 301),
        "http://neu.example/start": page("start", "/a", "http://www.neu.example/b", "/away"),
        "http://neu.example/a": page("a", "http://blog.neu.example/"),
        "http://www.neu.example/b": page("b"),
        "http://neu.example/away": redirect("http://fremd.example/"),
    }
    with serve(pages) as site:
        crawl(tmp_path, "http://www.alt.example", depth=2, env=through(site))
        assert sorted(url for url in site.fetched if "robots" not in url) == sorted(pages)
        assert reasons_in(tmp_path) == {"http://neu.example/away": reasons.OFF_SITE}
        assert "Nothing to fetch" in crawl(tmp_path, "http://www.alt.example", env=through(site))


def test_patterns_and_max_pages_limit_a_crawl_until_they_are_lifted(tmp_path):
    graph = {"/": ["/köln/a", "/köln/b", "/köln/c", "/köln/a?page=2", "/sport"], "/sport": []}
    graph |= {f"/k%C3%B6ln/{name}": [] for name in "abc"}
    config = properties(tmp_path, "include = /köln/\nexclude = page=\\d\nmax_pages = 3")
    with serve(pages_of(graph)) as site:
        said = crawl(tmp_path, site.url(), *config, CONCURRENT_REQUESTS_PER_DOMAIN=8)
        assert sorted(site.fetched) == ["/", "/k%C3%B6ln/a", "/k%C3%B6ln/b"]
        assert "raise max_pages" in said
        assert reasons_in(tmp_path, site) == {
            "/k%C3%B6ln/a?page=2": reasons.EXCLUDED,
            "/sport": reasons.EXCLUDED,
            "/k%C3%B6ln/c": reasons.PAGE_LIMIT,
        }
        site.forget()
        crawl(tmp_path, site.url())
        assert not site.fetched
        crawl(tmp_path, site.url(), *properties(tmp_path, ""))
        assert sorted(site.fetched) == ["/k%C3%B6ln/a?page=2", "/k%C3%B6ln/c", "/sport"]
        assert not reasons_in(tmp_path)
