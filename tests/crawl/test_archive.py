"""A feed's archive on the site's bad days. What a refresh spoils there, no later one would mend."""

import pytest

from keywd_scrapy.corpus import reasons
from tests.crawl.test_listings import feed, refresh
from tests.support.command import exported
from tests.support.crawling import changes, crawl, documents, page, pages_of
from tests.support.server import Reply, redirect, serve

ARTICLES = pages_of({f"/{letter}{n}": [] for letter in "abc" for n in range(1, 7)})


@pytest.fixture
def site():
    with serve(ARTICLES) as site:
        yield site


def test_the_entries_of_a_feed_that_fails_are_not_asked_for(site, tmp_path):
    site.pages["/feed"] = feed("/a1", "/a2")
    crawl(tmp_path, site.url("/feed"))
    before = exported(tmp_path)
    site.pages = dict.fromkeys(site.pages, page("Wartung"))
    assert reasons.NO_LISTING in refresh(tmp_path, expect=1).stderr
    with serve({"/": page("Hoster")}) as hoster:
        site.pages = dict.fromkeys(site.pages, redirect(hoster.url()))
        assert reasons.NO_LISTING in refresh(tmp_path, expect=1).stderr
    assert exported(tmp_path) == before


def test_one_of_two_feeds_that_fails_leaves_its_entries_unchecked(site, tmp_path):
    site.pages |= {"/one": feed("/a1", "/a2"), "/two": feed("/b1")}
    crawl(tmp_path, site.url("/one"), site.url("/two"))
    site.pages |= {"/one": Reply("", 403), "/a1": Reply("", 404), "/two": feed("/b2")}
    assert "2 pages could not be checked" in refresh(tmp_path).stderr
    assert documents(tmp_path, site) == {"/a1", "/a2", "/b1", "/b2"}


def test_an_archive_does_not_hide_the_loss_of_the_present_entries(site, tmp_path):
    site.pages["/feed"] = feed(*ARTICLES)
    crawl(tmp_path, site.url("/feed"))
    present = [path for path in ARTICLES if path.startswith("/c")]
    site.pages |= {"/feed": feed(*present)} | dict.fromkeys(present, page("Wartung"))
    assert f"from 6 documents to 0 (6 × {reasons.NOTICE})" in refresh(tmp_path, expect=1).stderr
    assert documents(tmp_path, site) == set(ARTICLES)


def test_an_entry_that_failed_is_tried_again_after_it_has_dropped_out(site, tmp_path):
    site.pages |= {"/feed": feed("/a1", "/a2", "/r3"), "/r3": redirect("/a3")}
    site.pages |= dict.fromkeys(["/a2", "/a3"], Reply("", 503))
    crawl(tmp_path, site.url("/feed"), RETRY_TIMES=0)
    site.pages |= ARTICLES | {"/feed": feed("/a4")}
    refresh(tmp_path)
    assert documents(tmp_path, site) == {"/a1", "/a2", "/a3", "/a4"}


def test_an_entry_dates_the_page_at_the_end_of_its_redirects(site, tmp_path):
    site.pages |= {"/feed": feed("/r1"), "/r1": redirect("/s1"), "/s1": redirect("/a1")}
    crawl(tmp_path, site.url("/feed"))
    assert [d["published"] for d in exported(tmp_path)] == ["2024-03-01T10:00:00+00:00"]


def test_a_resumed_refresh_reads_the_entries_of_both_days(site, tmp_path):
    site.pages["/feed"] = feed("/a1")
    crawl(tmp_path, site.url("/feed"))
    site.pages["/feed"] = feed("/b1", "/b2", "/b3", "/b4")
    refresh(tmp_path, "-sCLOSESPIDER_ITEMCOUNT=1", "-sCONCURRENT_REQUESTS_PER_DOMAIN=1")
    assert "/b4" not in site.fetched
    site.pages["/feed"] = feed("/c1")
    refresh(tmp_path)
    assert documents(tmp_path, site) == {"/a1", "/b1", "/b2", "/b3", "/b4", "/c1"}


@pytest.mark.parametrize("etags", [False, True])
def test_a_feeds_correction_reaches_an_unchanged_page(tmp_path, etags):
    with serve(
        ARTICLES | {"/feed": feed("/a1", "/r2"), "/r2": redirect("/a2")}, etags=etags
    ) as site:
        crawl(tmp_path, site.url("/feed"))
        listed = site.pages["/feed"]
        listed.body = listed.body.replace("Eva Brandt", "Jan Beck").replace("Mar", "Apr")
        refresh(tmp_path)
    found = sorted((d["published"][:10], d["authors"]) for d in exported(tmp_path))
    assert found == [("2024-04-01", ["Jan Beck"]), ("2024-04-02", ["Jan Beck"])]
    assert changes(tmp_path) == {}


def test_with_keep_a_notice_on_the_front_is_refused_but_a_shorter_front_is_not(site, tmp_path):
    site.pages["/"] = page("Montag", *ARTICLES)
    crawl(tmp_path, site.url(), "--keep")
    before = exported(tmp_path)
    site.pages["/"] = page("Wartung")
    assert reasons.NOTICE in refresh(tmp_path, expect=1).stderr
    assert exported(tmp_path) == before
    site.pages["/"] = page("Dienstag", "/a1")
    refresh(tmp_path)
    assert documents(tmp_path, site) == {"/", *ARTICLES}
