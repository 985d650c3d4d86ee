from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from tests.support.browser import chromium, watched_page
from tests.support.command import keywd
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
        for number, record in enumerate(records[:3]):
            record |= {
                "published": f"202{number}-03-05",
                "authors": ["Ida Roth"],
                "section": "Geld",
            }
        records.append({"url": "https://b.test/nl", "lang": "nl", "text": "Het fietspad."})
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
        expect(page.locator(".figures dd").first).to_have_text("16")


def search(page, server, /, **form):
    page.goto(f"{server.url}?{urlencode(form)}")


def test_after_back_the_selectors_are_those_of_the_hits(page, server):
    search(page, server, q="Markt")
    for name, value in (("rank", "cosine"), ("lang", "en")):
        with page.expect_navigation():
            page.select_option(f"[name={name}]", value)
    page.go_back()
    expect(page.locator("[name=lang]")).to_have_value("")
    expect(page.locator("[name=rank]")).to_have_value("cosine")
    page.go_back()
    expect(page.locator("[name=rank]")).to_have_value("bm25")
    # Playwright turns off the cache in which a browser keeps a page as it was left.
    page.evaluate("""() => {
        document.forms[0].lang.value = "en";
        dispatchEvent(new PageTransitionEvent("pageshow", { persisted: true }));
    }""")
    expect(page.locator("[name=lang]")).to_have_value("")


def test_a_chosen_language_bounds_corrections_and_suggestions(page, server):
    search(page, server, q="Germna Münhcen", lang="en")
    expect(page.locator(".notice a")).to_have_text("German Münhcen")
    page.click(".notice a")
    expect(page.locator("[name=q]")).to_have_value("German Münhcen")
    expect(page.locator("[name=lang]")).to_have_value("en")
    page.wait_for_load_state()
    page.fill("[name=q]", '"M')
    page.keyboard.type("a")
    expect(page.locator("#suggestions li").first).to_have_text('"Markt"')
    expect(page.locator("#suggestions li", has_text="Märkte")).to_have_count(0)


def test_a_choice_by_keyboard_is_applied_from_an_open_list_and_by_enter(page, server):
    search(page, server, q="Markt")
    page.focus("[name=rank]")
    with page.expect_navigation(url="**rank=cosine*"):
        for key in ("Space", "ArrowDown", "Enter"):
            page.keyboard.press(key, delay=100)
    page.focus("[name=rank]")
    with page.expect_navigation(url="**rank=date*"):
        for key in ("ArrowDown", "ArrowDown", "Enter"):
            page.keyboard.press(key, delay=100)


def test_hits_show_date_and_author_and_facets_their_counts(page, server):
    search(page, server, q="Markt -München", rank="date")
    expect(page.locator(".byline").first).to_have_text("05.03.2022 Ida Roth Geld")
    expect(page.locator(".left-out")).to_have_text("Ausgeschlossen: 1 Seite mit „München“.")
    expect(page.locator("[name=section] option")).to_have_text(["alle", "Geld (3)"])
    page.select_option("[name=year]", "2021")
    expect(page.locator(".hits h2")).to_have_text(["Bericht 1"])
    expect(page.locator("[name=year] option")).to_have_count(4)


def test_languages_are_named(page):
    names = ["alle", "Deutsch (14)", "Englisch (1)", "Niederländisch (1)"]
    expect(page.locator("[name=lang] option")).to_have_text(names)


def test_a_page_past_the_end_is_the_last(page, server):
    search(page, server, q="Markt", page=7)
    expect(page.locator(".hits > li")).to_have_count(4)
    expect(page.locator(".paging [aria-current]")).to_have_text("2")


def test_the_report_leads_back_to_the_search(page):
    page.get_by_role("link", name="Bericht").click()
    page.locator(".masthead").get_by_role("link", name="Suche").click()
    expect(page.locator("[name=q]")).to_be_focused()


def test_errors_are_told_in_german(browser, server):
    with browser.new_page() as page:
        page.goto(f"{server.url}nirgends")
        expect(page.locator(".notice")).to_have_text("Unter dieser Adresse gibt es keine Seite.")
        assert "Not Found" not in page.content()
        search(page, server, q="Markt aftr:2024")
        expect(page.locator("[role=alert]")).to_contain_text("aftr: ist kein Filter")
        expect(page.locator("[name=q]")).to_have_value("Markt aftr:2024")


def test_the_demos_help_fits_a_small_phone_and_its_examples_have_hits(browser, tmp_path):
    keywd("ingest", "demo", "--corpus", tmp_path, "--no-report", "--workers", 1)
    phone = {"viewport": {"width": 320, "height": 600}}
    with serving("--corpus", tmp_path) as demo, watched_page(browser, demo.url, **phone) as page:
        for path in ("?q=Stadt", "help"):
            page.goto(demo.url + path)
            assert page.evaluate("document.documentElement.scrollWidth") == 320
        examples = page.locator(".terms code").all_inner_texts()
        assert len(examples) >= 10
        assert all(demo.json("/api/search", q=query)["total"] for query in examples)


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


def test_a_page_of_another_origin_can_load_no_served_file(browser, server):
    load = """([tag, url]) => new Promise(done => {
        const own = {src: url, href: url, rel: "stylesheet"};
        const told = {onload: () => done("loaded"), onerror: () => done("refused")};
        document.head.append(Object.assign(document.createElement(tag), own, told));
    })"""
    files = [("script", "report/words.js"), ("link", "report/style.css")]
    files.append(("script", "static/search.js"))
    with serve({"/": "<h1>Fremd</h1>"}) as other, browser.new_context() as context:
        page = context.new_page()
        for origin, outcome in ((other.url(), "refused"), (server.url + "help", "loaded")):
            page.goto(origin)
            for tag, path in files:
                assert page.evaluate(load, [tag, server.url + path]) == outcome, path


@pytest.mark.parametrize("asked", [{"q": "fietspad", "lang": "en"}, {"q": "fietspad lang:en"}])
def test_hits_in_other_languages_are_one_click_away(page, server, asked):
    page.goto(f"{server.url}?{urlencode(asked)}")
    page.get_by_role("link", name="1 Treffer in anderen Sprachen").click()
    expect(page.locator(".hits mark")).to_have_text("fietspad")
