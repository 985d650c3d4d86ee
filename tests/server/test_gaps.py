"""The chart of a page's gaps, in a real browser."""

import pytest
from playwright.sync_api import expect

from tests.questions.test_gaps import DRAFT, OWN, records
from tests.support.articles import write_articles
from tests.support.browser import chromium, watched_page
from tests.support.searching import serving

MARKUP = '<img src=x onerror="alert(1)">'


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    pages = [row | {"text": row["text"].replace("viel", MARKUP)} for row in records()]
    with serving("--corpus", write_articles(tmp_path_factory.mktemp("gaps"), pages)) as running:
        yield running


def test_the_chart_sets_the_pages_own_count_against_the_usual_one(server):
    with (
        chromium() as app,
        watched_page(app, server.url, viewport={"width": 360, "height": 700}) as page,
    ):
        page.goto(f"{server.url}gaps")
        page.get_by_label("Seite", exact=True).fill(OWN)
        page.keyboard.press("Enter")
        expect(page.get_by_role("status")).to_contain_text("verglichen mit 4 Seiten")
        for verdict, is_right in ("missing", False), ("seldom", False), ("often", True):
            row = page.locator(f".bands .{verdict}").first
            own, usual = (row.locator(part).bounding_box() for part in (".own", ".usual"))
            assert (own["x"] > usual["x"] + usual["width"]) == is_right
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        assert not page.locator("main img").count()
        page.get_by_role("link", name="Förderung", exact=True).click()
        expect(page.get_by_role("status")).to_contain_text("25 Treffer")


def test_the_page_for_a_draft_has_the_chart(server):
    with chromium() as app, watched_page(app, server.url, java_script_enabled=False) as page:
        for text, bands in (DRAFT, 3), ("…", 0):
            page.goto(f"{server.url}draft")
            page.locator("textarea").fill(text)
            page.locator("form button").last.click()
            expect(page.locator("#advice")).to_be_visible()
            expect(page.locator("#gaps .bands")).to_have_count(bands)


def test_a_request_names_no_file(server, tmp_path):
    (tmp_path / "draft.txt").write_text("Die Wärmepumpe heizt den Altbau.", encoding="utf-8")
    assert server.get("/api/gaps", page=tmp_path / "draft.txt").status == 422
