import pytest
from playwright.sync_api import expect

from tests.support.browser import chromium, watched_page
from tests.support.corpora import html_page, make_corpus, prose
from tests.support.reports import report

PHONE = {"width": 360, "height": 700}


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


def test_every_text_can_be_reached_without_javascript(browser, tmp_path, monkeypatch):
    monkeypatch.setattr("keywd_scrapy.report.pages.ROWS_PER_LIST", 2)
    pages = {f"https://a.test/{title}": html_page(title, prose(title)) for title in "ABCDE"}
    overview = report(make_corpus(tmp_path, pages))
    with watched_page(browser, tmp_path.as_uri(), java_script_enabled=False) as page:
        page.goto(overview.as_uri())
        assert not page.get_by_role("searchbox").is_visible()
        page.locator(".pager a").last.click()
        page.locator(".pages a").click()
        expect(page.locator("h1")).to_have_text("E")
        expect(page.locator("article")).to_have_text(prose("E"))


@pytest.mark.parametrize("corpus", ["demo", "odd", "news"])
def test_each_kind_of_page_fits_a_phone(browser, corpus, request):
    folder = request.getfixturevalue(corpus)
    kinds = {path.name.split("-")[0]: path for path in sorted((folder / "report").glob("*.html"))}
    with watched_page(browser, folder.as_uri(), viewport=PHONE) as page:
        for path in [folder / "index.html", *kinds.values()]:
            page.goto(path.as_uri())
            assert page.evaluate("document.documentElement.scrollWidth") == 360, path.name


def test_a_graph_says_when_it_is_cut_off(browser, demo):
    with watched_page(browser, demo.as_uri(), viewport=PHONE) as page:
        for path in (demo / "index.html", min((demo / "report").glob("d-*.html"))):
            page.set_viewport_size(PHONE)
            page.goto(path.as_uri())
            expect(page.locator(".cut-off")).to_be_visible()
            page.set_viewport_size({"width": 1280, "height": 800})
            expect(page.locator(".cut-off")).to_be_hidden()
