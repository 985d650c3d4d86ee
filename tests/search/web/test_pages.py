import pytest
from playwright.sync_api import expect

from tests.support.browser import chromium, watched_page
from tests.support.searching import ingest, serving
from tests.support.server import serve

MARKUP = '<img src=x onerror="alert(1)">'


@pytest.fixture(scope="module")
def browser():
    with chromium() as app:
        yield app


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with serve({"/original": "<link rel=icon href=data:,><h1>Das Original</h1>"}) as site:
        records = [
            {"url": f"https://a.test/{n}", "title": f"Bericht {n}", "text": "Der Arbeitsmarkt."}
            for n in range(12)
        ]
        records += [
            {"url": site.url("/original"), "title": "München", "text": "Märkte in München."},
            {"id": "javascript:alert(1)", "title": f"{MARKUP} Falle", "text": f"Falle {MARKUP}"},
        ]
        records = [record | {"lang": "de"} for record in records]
        records.append({"url": "https://b.test/", "lang": "en", "text": "Markt is a German word."})
        folder = ingest(tmp_path_factory.mktemp("served"), records, "--dedupe", "none")
        with serving("--corpus", folder) as running:
            yield running


@pytest.fixture
def page(browser, server):
    with watched_page(browser, "http://127.0.0.1:") as opened:
        opened.goto(server.url)
        # Chromium applies `autofocus` with a frame, which may come after the load event.
        expect(opened.locator("[name=q]")).to_be_focused()
        yield opened


def test_typing_searching_filtering_paging_and_opening_a_hit(page):
    page.keyboard.type("Markt")
    page.keyboard.press("Enter")
    expect(page.locator("#total")).to_have_text("14 Seiten passen.")
    expect(page.locator(".hits mark", has_text="Arbeitsmarkt").first).to_be_visible()

    page.wait_for_load_state()  # the hits show before the script that applies a filter has run
    page.select_option("[name=site]", "a.test")
    expect(page.locator("#total")).to_have_text("12 Seiten passen.")
    page.click("[rel=next]")
    expect(page.locator(".hits > li")).to_have_count(2)
    page.get_by_role("link", name="Im Bericht").first.click()
    expect(page.locator("h1")).to_contain_text("Bericht")


def test_a_suggestion_is_chosen_by_keyboard_and_leads_to_the_page_itself(page):
    page.keyboard.type("muen")
    expect(page.locator("#suggestions li").first).to_have_text("München")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    page.locator(".hits h2 a").click()
    expect(page.locator("h1")).to_have_text("Das Original")


def test_everything_but_suggestions_works_without_javascript(browser, server):
    with watched_page(browser, server.url, java_script_enabled=False) as page:
        page.goto(server.url)
        page.fill("[name=q]", "Makrt")
        page.select_option("[name=lang]", "en")
        page.select_option("[name=rank]", "pagerank")
        page.click("button")
        page.click(".notice a")
        expect(page.locator("#total")).to_have_text("1 Seite passt.")
        expect(page.locator("[name=rank]")).to_have_value("pagerank")
        page.get_by_role("link", name="Hilfe").click()
        expect(page.locator(".figures dd").first).to_have_text("15")


def test_markup_in_a_title_or_a_query_stays_text(page):
    query = f'Falle "></title>{MARKUP}'
    page.fill("[name=q]", query.replace('"', "'"))
    page.keyboard.press("Enter")
    expect(page.locator(".hits h2").first).to_have_text(f"{MARKUP} Falle")
    assert page.locator("img, a[href^=javascript]").count() == 0

    page.fill("[name=q]", query)
    page.keyboard.press("Enter")
    expect(page).to_have_title(f"{query} · keywd")
    expect(page.locator("[name=q]")).to_have_value(query)
    assert page.locator("img").count() == 0
