import pytest
from playwright.sync_api import expect

from keywd_scrapy.report import site
from keywd_scrapy.report.paths import document_path
from tests.support.browser import chromium, watched_page
from tests.support.corpora import html_page, make_corpus, prose
from tests.support.reports import report


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def five_pages_in_three_lists(tmp_path, monkeypatch):
    monkeypatch.setattr(site, "ROWS_PER_LIST", 2)
    titles = ["Apfel", "Ärger", "Bahn", "Zoo", "Zug nach München"]
    pages = {f"https://a.test/{n}": html_page(t, prose(n), links="3") for n, t in enumerate(titles)}
    pages["https://a.test/2"] = html_page("Bahn", "Das Stellwerk brennt. " * 9)
    report(make_corpus(tmp_path, pages))
    return tmp_path, titles


def test_from_the_overview_to_a_keyword_a_document_and_its_marks(browser, demo):
    with watched_page(browser, demo.as_uri()) as page:
        page.goto((demo / "index.html").as_uri())
        page.locator(".chart").get_by_text("kommunale Wärmeplanung").click()
        expect(page.locator("h1")).to_have_text("kommunale Wärmeplanung")
        expect(page.locator("aside")).to_contain_text("kommunalen Wärmeplanung")
        page.get_by_role("link", name="Stadtrat beschließt").click()
        marks = page.locator("article mark")
        expect(marks).to_have_text(["kommunale Wärmeplanung", "kommunalen Wärmeplanung"] * 2)
        text = page.inner_text("article")

        page.get_by_role("button", name="Weiter").press("Enter")
        expect(page.locator(".marker output")).to_contain_text("2 von 4")
        expect(page.locator("mark.current")).to_be_in_viewport()
        page.locator(".extractors").get_by_text("Fernwärme").first.press("Enter")
        expect(marks).to_have_text(["Fernwärme"] * 3)
        assert page.inner_text("article") == text


@pytest.mark.parametrize(
    ("url", "term", "marks"),
    [("javascript:alert(2)", "H.fen", ["Hafen", "Häfen"]), ("zh", "中央银行", ["中央银行"] * 2)],
)
def test_marks_are_exact_after_emoji_and_in_chinese(browser, odd, url, term, marks):
    with watched_page(browser, odd.as_uri()) as page:
        page.goto((odd / document_path(url)).as_uri())
        page.locator(".extractors").locator(f"text=/^{term}$/").first.click()
        expect(page.locator("article mark")).to_have_text(marks)


def test_the_table_sorts_and_filters_rows_that_the_overview_does_not_hold(
    browser, five_pages_in_three_lists
):
    folder, titles = five_pages_in_three_lists
    with watched_page(browser, folder.as_uri()) as page:
        page.goto((folder / "index.html").as_uri())
        shown = page.locator(".pages a")
        expect(shown).to_have_text(titles[:2])
        page.get_by_role("button", name="Title").click()
        expect(shown).to_have_text(titles[::-1])
        page.get_by_role("button", name="PageRank").click()
        expect(shown.first).to_have_text("Zoo")
        page.get_by_role("searchbox").fill("muenchen ZUG")
        expect(shown).to_have_text(["Zug nach München"])
        page.get_by_role("searchbox").fill("stellwerk")
        expect(page.locator("output")).to_have_text("1 of 5")
        shown.click()
        expect(page.locator("h1")).to_have_text("Bahn")


def test_every_page_can_be_reached_without_javascript(browser, five_pages_in_three_lists):
    folder, titles = five_pages_in_three_lists
    with watched_page(browser, folder.as_uri(), java_script_enabled=False) as page:
        page.goto((folder / "index.html").as_uri())
        assert not page.get_by_role("searchbox").is_visible()
        page.locator(".pager a").last.click()
        page.locator(".pages a").click()
        expect(page.locator("h1")).to_have_text(titles[-1])


@pytest.mark.parametrize("corpus", ["demo", "odd"])
def test_each_kind_of_page_fits_a_phone(browser, corpus, request):
    folder = request.getfixturevalue(corpus)
    kinds = {path.name[:2]: path for path in sorted((folder / "report").glob("*.html"))}
    with watched_page(browser, folder.as_uri(), viewport={"width": 360, "height": 700}) as page:
        for path in [folder / "index.html", *kinds.values()]:
            page.goto(path.as_uri())
            assert page.evaluate("document.documentElement.scrollWidth") == 360, path.name
