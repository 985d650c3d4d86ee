"""Politeness, as the server sees it."""

from keywd_scrapy.corpus import reasons
from keywd_scrapy.crawl.pacing import MAX_SILENCES, Pace, seconds_to_wait
from tests.support.crawling import crawl, documents, page, pages_of, reasons_in, through
from tests.support.server import Reply, in_turn, redirect, serve


def test_no_gap_is_under_the_delay(tmp_path):
    bare, www = "http://a.example/", "http://www.a.example/"
    pages = {
        bare: page("/", f"{www}a", "b", f"{www}c", "d"),
        f"{www}a": page("a"),
        f"{bare}b": in_turn(Reply("", 500), page("b")),
        f"{www}c": redirect(f"{www}c2"),
        f"{bare}d": in_turn(Reply(status=0), page("d")),
    }
    with serve(pages) as site:
        settings = {"DOWNLOAD_DELAY": 0.2, "CONCURRENT_REQUESTS_PER_DOMAIN": 8}
        crawl(tmp_path, bare, env=through(site), **settings)
    assert len(site.requests) == 10
    assert min(site.gaps) >= 0.2


def test_sites_go_side_by_side_each_at_its_own_pace(tmp_path):
    graph = {"/": ["/a", "/b", "/c"]}
    with serve(pages_of(graph)) as slow, serve(pages_of(graph)) as quick:
        slow.pages["/robots.txt"] = "User-agent: *\nCrawl-delay: 0.7"
        assert "delay of 0.7 s" in crawl(tmp_path, slow.url(), quick.url(), DOWNLOAD_DELAY=0.05)
    assert min(slow.gaps) >= 0.7 and min(quick.gaps) >= 0.05
    assert quick.requests[-1].time < slow.requests[-1].time
    assert slow.requests[0].time < quick.requests[-1].time


def test_retry_after_holds_the_whole_site_back_and_loses_no_page(tmp_path):
    pages = pages_of({"/": ["/a", "/b"]})
    pages["/a"] = in_turn(Reply("", 503, {"Retry-After": 1}), page("a"))
    pages["/b"] = in_turn(Reply("", 429), page("b"))
    with serve(pages) as site:
        crawl(tmp_path, site.url())
    assert site.fetched == ["/", "/a", "/a", "/b", "/b"]
    assert site.gaps[2] >= 1 and site.gaps[4] >= 1
    assert documents(tmp_path, site) == {"/", "/a", "/b"}


def test_a_site_that_wants_a_long_pause_or_falls_silent_is_left_for_the_next_run(tmp_path):
    links = [f"/{letter}" for letter in "abcdefgh"]
    with serve({"/": page("busy", *links)}) as busy, serve({"/": page("mute", *links)}) as mute:
        busy.pages["/a"] = Reply("", 429, {"Retry-After": 86_400})
        mute.pages |= dict.fromkeys(links, Reply(status=0))
        crawl(tmp_path, busy.url(), mute.url())
    assert busy.fetched == ["/", "/a"]
    assert len(mute.fetched) == 1 + MAX_SILENCES
    assert reasons_in(tmp_path)[busy.url("/h")] == reasons.LONG_WAIT
    assert reasons_in(tmp_path)[mute.url("/h")] == reasons.SITE_DOWN


def test_retry_after_may_be_a_date_on_the_servers_clock():
    assert seconds_to_wait("Tue, 01 Dec 2020 10:00:30 GMT", "Tue, 01 Dec 2020 10:00:00 GMT") == 30
    assert seconds_to_wait("Tue, 01 Dec 2020 10:00:30 GMT") == 0
    assert [seconds_to_wait(text) for text in ("", "bald", "-1", "nan")] == [None] * 4


def test_a_crawl_delay_never_shortens_the_delay_and_has_a_limit():
    pace = Pace(2, last_end=10)
    pace.slow_to(1)
    assert (pace.due, pace.refusal) == (12, "")
    pace.slow_to(86_400)
    assert pace.refusal == reasons.LONG_WAIT
