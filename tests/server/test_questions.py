"""The questions over HTTP, and their pages in a real browser."""

import json
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

import pytest
from fastapi import HTTPException
from playwright.sync_api import expect
from starlette.datastructures import QueryParams

from keywd_scrapy import Corpus
from keywd_scrapy.corpus.query import QuestionError
from keywd_scrapy.questions.model import Question
from keywd_scrapy.rendering import Renderer
from keywd_scrapy.server.forms import Form
from keywd_scrapy.server.live import LiveIndex
from keywd_scrapy.server.questions import as_csv, as_json
from keywd_scrapy.server.service import MAX_WAITING, Service
from tests.support.articles import news, write_articles
from tests.support.browser import chromium, watched_page
from tests.support.command import keywd
from tests.support.searching import eventually, serving
from tests.support.topics import add_texts, articles

MARKUP = '<img src=x onerror="alert(1)">'
TRAP = {"url": "javascript:alert(1)", "title": MARKUP, "text": f"Falle {MARKUP} {'Lang' * 19}"}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return write_articles(tmp_path_factory.mktemp("news"), [*news(), TRAP])


@pytest.fixture(scope="module")
def server(folder):
    with serving("--corpus", folder) as running:
        yield running


@pytest.fixture(scope="module")
def browser():
    with chromium() as app:
        yield app


@pytest.mark.parametrize(
    ("name", "parameters", "arguments"),
    [
        ("about", {"where": "Streik"}, "--where Streik"),
        ("trends", {"at": "2024-02"}, "--at 2024-02"),
        ("trends", {"term": "Streik, Deich", "by": ""}, "Streik Deich"),
        ("compare", {"a": "Streik", "unit": "forms"}, "Streik --unit forms"),
        ("kwic", {"q": "der", "sample": 5, "sort": "left"}, "der --sample 5 --sort left"),
        ("collocates", {"q": "Streik", "left": 0, "right": 2}, "Streik --window 0,2"),
        ("freq", {"n": 2, "where": "Deich"}, "--n 2 --where Deich"),
    ],
)
def test_the_api_answers_as_the_command_does(server, folder, name, parameters, arguments):
    command = [name, *arguments.split(), "--limit", 9, "--corpus", folder]
    expected = json.loads(keywd(*command, "--json").stdout)
    assert server.json(f"/api/{name}", limit=9, **parameters) == expected
    table = server.get(f"/api/{name}.csv", limit=9, **parameters).text
    assert table.splitlines() == f"\ufeff{keywd(*command, '--csv').stdout}".splitlines()
    assert f"/api/{name}" in server.json("/openapi.json")["paths"]


@pytest.mark.parametrize(
    ("name", "parameters", "message"),
    [
        ("freq", {"limit": 0}, "limit"),
        ("freq", {"limit": 1001}, "limit"),
        ("freq", {"where": "x" * 501}, "where"),
        ("freq", {"where": "der " * 21}, "at most 20 words"),
        ("freq", {"where": f'intitle:"{"der " * 21}"'}, "at most 20 words"),
        ("freq", {"where": "aftr:2006"}, "did you mean after:?"),
        ("freq", {"where": "xyzzy"}, "no page matches xyzzy"),
        ("trends", {"term": "der," * 21}, "at most 20 words"),
        ("kwic", {}, "q must be given"),
        ("kwic", {"q": "der", "width": 201}, "width"),
        ("collocates", {"q": "der", "left": 21}, "left"),
    ],
)
def test_what_is_refused(server, name, parameters, message):
    response = server.get(f"/api/{name}", **parameters)
    assert response.status == 422 and message in json.loads(response.text)["detail"]


def test_a_question_past_the_end_of_the_line_is_turned_away(folder):
    service = Service(LiveIndex(), folder, "en")
    with ThreadPoolExecutor(MAX_WAITING + 1) as pool:
        with service._turns._turn:
            form = Form(Question("freq"), "json")
            asked = [pool.submit(as_json, service, form) for _ in range(MAX_WAITING + 1)]
            refusal = next(as_completed(asked, timeout=60)).exception()
        assert isinstance(refusal, HTTPException) and refusal.status_code == 429
        assert sum(not future.exception() for future in asked) == MAX_WAITING


@pytest.mark.parametrize(
    "address",
    [
        *(f"freq?where={w}" for w in ("aftr:1", "x1", "ab:c", "after:x", "kind:x", "lang:1")),
        *(f"freq?where={w}" for w in ("site:", "Deich x1", "after:2030", "Falle after:2030")),
        *("freq?n=9", "freq?unit=x", "freq?pattern=a b&n=3", "freq?where_to=x"),
        *("kwic?q=?", "kwic?q=R?t", "kwic?q=der&by=x", "collocates?q=der&left=0&right=0"),
        *("compare?a=lang:de", "compare?a=Politik", "trends?where=Falle", "trends?at=x"),
    ],
)
def test_what_is_wrong_with_a_question_has_its_german(folder, address):
    name, _, query = address.partition("?")
    form = Form(Question(name), "page", QueryParams(query))
    with Corpus.open(folder) as corpus, pytest.raises(QuestionError) as raised:
        form.question.ask(corpus, form.values(), "page").__enter__()
    assert Renderer("de").say(raised.value.template) != raised.value.template


def test_from_the_search_to_a_trend_its_course_and_its_lines(browser, server):
    with watched_page(browser, server.url, java_script_enabled=False) as page:
        page.goto(server.url)
        page.get_by_role("link", name="Auswertung").click()
        expect(page.get_by_role("status")).to_contain_text("55 Seiten")
        page.get_by_role("link", name="Trends").click()
        expect(page.get_by_role("status")).to_contain_text("2024-W09: 6 Seiten")
        page.locator(".stories h3 a", has_text="Streik").click()
        expect(page.locator(".course rect")).to_have_count(8)
        page.locator(".course h2 a").click()
        expect(page.get_by_role("status")).to_contain_text("48 Treffer auf 24 Seiten")
        page.get_by_label("Auch in Titeln").uncheck()

        page.get_by_label("Nur diese Seiten").fill("after:2024-02")
        page.get_by_role("button", name="Anzeigen").click()
        expect(page.get_by_role("status")).to_contain_text("9 Treffer auf 9 Seiten")
        with page.expect_download() as download:
            page.get_by_role("link", name="Als CSV").click()
        assert len(Path(download.value.path()).read_bytes().splitlines()) == 10

        page.get_by_role("link", name="Kollokationen").click()
        expect(page.get_by_label("Nur diese Seiten")).to_have_value("after:2024-02")
        expect(page.locator("tbody tr").first).to_contain_text("14,00")


def test_a_wrong_selection_stays_in_the_form_beside_its_reason(browser, server):
    with watched_page(browser, server.url) as page:
        page.goto(f"{server.url}compare")
        page.get_by_label("Seiten A").fill("secton:Politik")
        page.keyboard.press("Enter")
        expect(page.get_by_role("alert")).to_contain_text("Meinten Sie section:?")
        expect(page.get_by_label("Seiten A")).to_have_value("secton:Politik")
        page.get_by_label("Seiten A").fill("section:Politik")
        page.keyboard.press("Enter")
        expect(page.locator(".blocks tbody tr").first).to_contain_text("Streik")


@pytest.mark.parametrize("width", [320, 1200])
def test_every_page_fits_its_screen_and_keeps_text_as_text(browser, server, width):
    paths = [
        "about",
        "kwic?q=der&by=month",
        "trends",
        f"trends?term={MARKUP}",
        "compare?a=Falle&unit=forms",
        "kwic?q=Falle",
    ]
    paths += ["collocates?q=alert&min=1", "freq?n=4&where=Falle", f"freq?where={MARKUP}x"]
    with watched_page(browser, server.url, viewport={"width": width, "height": 700}) as page:
        for path in paths:
            page.goto(server.url + path)
            page.get_by_text("So wählen Sie Seiten aus").click()
            expect(page.locator(".answer, [role=alert]")).to_be_visible()
            assert page.evaluate("document.documentElement.scrollWidth") <= width, path
            assert not page.locator("main img, a[href^=javascript]").count()


def test_two_periods_are_compared_by_their_date_controls(browser, server):
    with watched_page(browser, server.url) as page:
        page.goto(f"{server.url}compare")
        expect(page.get_by_role("alert")).to_have_count(0)
        page.locator("[name=a_to][type=date]").fill("2024-01-29")
        page.locator("[name=b_from][type=date]").fill("2024-02-26")
        page.get_by_role("button", name="Anzeigen").click()
        expect(page.get_by_role("status")).to_contain_text("A: before:2024-01-30 (30 Seiten")
        expect(page.get_by_role("status")).to_contain_text("B: after:2024-02-26 (6 Seiten")
        page.get_by_role("link", name="Streik", exact=True).click()
        expect(page.get_by_role("status")).to_contain_text("auf 15 Seiten")
        page.goto(f"{server.url}compare?a=2024&b=2024-02")
        expect(page.locator(".notice", has_text="24 Seiten zählen für beide")).to_be_visible()


def test_from_a_collocate_to_its_line_its_paragraph_and_its_text(browser, server):
    with watched_page(browser, server.url, java_script_enabled=False) as page:
        page.goto(f"{server.url}collocates?q=der&left=0&right=1")
        page.get_by_role("link", name="Elbe").click()
        expect(page.locator(".lines li")).to_have_count(3)
        expect(page.locator("blockquote").first).to_be_hidden()
        page.locator(".lines summary").first.click()
        expect(page.locator("blockquote").first).to_contain_text(
            "Das sagte am Montag der Stadtrat."
        )
        page.get_by_role("link", name="Im gespeicherten Text").click()
        expect(page.locator(".stored")).to_contain_text("Das Hochwasser der Elbe bedroht")
        expect(page.locator("mark")).to_have_text(["der"])
        expect(page.locator("mark")).to_be_in_viewport()
        page.goto(page.url.replace("at=15", "at=16"))
        expect(page.locator(".notice")).to_contain_text("Der Text hat sich geändert")
        expect(page.locator("mark")).to_have_count(0)


def test_a_breakdown_has_a_chart_and_a_download_all_lines(browser, server):
    with watched_page(browser, server.url) as page:
        page.goto(f"{server.url}kwic?q=*")
        total = server.json("/api/kwic", q="*")["total"]
        with page.expect_download() as download:
            page.get_by_role("link", name="Als CSV").click()
        assert len(Path(download.value.path()).read_bytes().splitlines()) - 1 == total > 1000
        page.get_by_label("Wort oder Wortfolge").fill("Streik")
        page.get_by_label("Aufschlüsseln nach").fill("month")
        page.keyboard.press("Enter")
        expect(page.locator("meter")).to_have_count(3)
        page.get_by_role("link", name="2024-02", exact=True).click()
        expect(page.locator(".lines li")).to_have_count(9)


def test_too_large_a_download_is_refused_and_not_cut(folder, monkeypatch):
    monkeypatch.setattr("keywd_scrapy.server.questions.MAX_DOWNLOAD", 23)
    form = Form(Question("kwic"), "csv", QueryParams("q=Streik"))
    with pytest.raises(QuestionError, match="at most 23 rows"):
        as_csv(Service(LiveIndex(), folder, "en"), form)


def test_a_shared_link_keeps_its_topic_or_says_that_it_is_gone(browser, tmp_path):
    def pages():
        return server.json("/health")["pages"]

    add_texts(tmp_path, articles(["sport", "space", "garden"]))
    with serving("--corpus", tmp_path) as server, browser.new_page() as page:
        shared = {}
        for topic in server.json("/api/about")["topics"]:
            for way in ("?topic={}", "freq?where=topic:{}"):
                page.goto(server.url + way.format(topic["id"]))
                shared[topic["keywords"][0], way[0]] = page.url
        keywd("remove", "/garden/", "--corpus", tmp_path)
        add_texts(tmp_path, articles(["money"], each=20))
        eventually(lambda: pages() == 36)
        assert server.json("/api/about")["topics"][0]["keywords"][0] == "Aktie"

        page.goto(shared["Rakete", "?"])
        expect(page.locator("[name=topic] :checked")).to_contain_text("Rakete")
        expect(page.locator("main ol > li")).to_contain_text(["Rakete"] * 8)
        page.goto(shared["Rakete", "f"])
        expect(page.get_by_role("status")).to_contain_text("auf 8 Seiten")
        expect(page.locator("tbody")).to_contain_text("Rakete")
        for way, words in ("?", "gibt es nicht mehr"), ("f", 'Keine Seite passt zu topic:"Kompost'):
            page.goto(shared["Kompost", way])
            expect(page.locator("main")).to_contain_text(words)
