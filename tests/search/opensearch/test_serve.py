from threading import Event

import pytest

from tests.support.browser import chromium, watched_page
from tests.support.command import keywd
from tests.support.corpora import prose
from tests.support.opensearch import opensearch, proxy
from tests.support.searching import eventually, ingest, serving

TITLE = "Arbeitsmarkt <script>alert(1)</script>"


def pages(count):
    text = "Der Arbeitsmarkt in München erholt sich. "
    return [
        {"url": f"https://a.example/{n}", "title": TITLE, "text": text + prose(n)}
        for n in range(count)
    ]


@pytest.fixture
def server(tmp_path):
    with opensearch() as server:
        keywd("export", "--corpus", ingest(tmp_path, pages(12)), "--opensearch", server)
        yield server


def test_the_search_page_works_in_a_browser(server):
    with (
        serving("--opensearch", server) as site,
        chromium() as browser,
        watched_page(browser, site.url) as page,
    ):
        page.goto(site.url)
        page.locator("[name=q]").press_sequentially("Muen")
        page.locator("#suggestions li", has_text="München").first.wait_for()
        page.fill("[name=q]", "Markt")
        page.keyboard.press("Enter")
        page.click("[rel=next]")
        page.wait_for_url("**page=2*")
        assert page.locator(".hits h2").all_inner_texts() == [TITLE] * 2
        assert set(page.locator(".hits mark").all_inner_texts()) == {"Arbeitsmarkt"}
        assert site.get("/index.html").status == 404


def test_the_daemon_outlives_an_outage_and_picks_up_a_new_load(server, tmp_path):
    away = Event()
    with (
        proxy(server, lambda request: None if away.is_set() else request.forward()) as front,
        serving("--opensearch", front) as site,
    ):
        assert site.json("/api/search", q="Markt")["total"] == 12
        away.set()
        refused = site.get("/api/search", q="München")
        assert (refused.status, "127.0.0.1" in refused.text) == (503, False)
        assert "cannot reach" in site.log
        away.clear()
        keywd("export", "--corpus", ingest(tmp_path, pages(13)), "--opensearch", server)
        eventually(lambda: site.json("/api/search", q="Markt")["total"] == 13)
