"""Tags, keywords and links for a draft: over HTTP, and in a real browser."""

import json
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from keywd_scrapy import Corpus, keywords, tags
from keywd_scrapy.server.draft import MAX_BODY_BYTES, MAX_DRAFT_LENGTH
from tests.support.articles import write_articles
from tests.support.browser import chromium, watched_page
from tests.support.searching import serving
from tests.support.tagged import posts, write_blog
from tests.support.topics import article

SPACE = article("space", 99)[1]
MARKUP = '</textarea><img src=x onerror="alert(1)">'
FORM = "application/x-www-form-urlencoded"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    trap = {"url": "javascript:alert(1)", "title": MARKUP, "text": f"{SPACE} Ein Komet kommt. " * 2}
    return write_blog(tmp_path_factory.mktemp("blog"), trap)


@pytest.fixture(scope="module")
def server(folder):
    with serving("--corpus", folder, "-s", "KEYWD_REPORT_LANGUAGE=en") as running:
        yield running


def post(server, body, kind="application/json"):
    body = json.dumps(body) if isinstance(body, dict) else body
    with closing(HTTPConnection("127.0.0.1", server.port, timeout=60)) as connection:
        data = body.encode() if isinstance(body, str) else body
        connection.request("POST", "/api/draft", data, {"Content-Type": kind})
        response = connection.getresponse()
        return response.status, json.loads(response.read())


def test_the_route_answers_as_the_functions_do(server, folder):
    status, answer = post(server, {"title": "Start", "text": SPACE, "limit": 2})
    with Corpus.open(folder) as corpus:
        expected = [one.as_json() for one in tags(corpus, SPACE, "Start", limit=2)]
    assert (status, answer["tags"]) == (200, expected)
    assert answer["keywords"] == [keyword._asdict() for keyword in keywords(SPACE, "Start")]
    assert sum("/space/" in one["url"] for one in answer["related"]) >= 4
    assert "/api/draft" in server.json("/openapi.json")["paths"]


def test_json_a_form_and_plain_text_are_alike(server):
    answer = post(server, {"text": SPACE})
    assert post(server, urlencode({"text": SPACE}), FORM) == answer
    assert post(server, {"text": SPACE}, FORM) == answer
    assert post(server, f"\ufeff{SPACE}", "text/plain; charset=utf-8") == answer


@pytest.mark.parametrize(
    ("body", "status", "detail"),
    [
        ({"text": "a" * (MAX_DRAFT_LENGTH + 1)}, 413, "100,000 characters"),
        (" " * (MAX_BODY_BYTES + 1), 413, "100,000 characters"),
        ({"title": "Start"}, 422, "text"),
        ({"text": "a", "limit": 0}, 422, "limit"),
        ("{", 422, "JSON"),
        ('{"text": "Käse"}'.encode("cp1252"), 422, "UTF-8"),
    ],
    ids=range(6),
)
def test_a_bad_draft_is_refused_with_its_cause(server, body, status, detail):
    answer = post(server, body)
    assert answer[0] == status and detail in answer[1]["detail"]


def test_a_draft_is_stored_nowhere(server, folder):
    assert post(server, {"text": f"Sperrfristmeldung. {SPACE}"})[0] == 200
    files = [server.log_file, *filter(lambda path: path.is_file(), folder.rglob("*"))]
    assert not [path for path in files if b"perrfrist" in path.read_bytes()]


def test_it_follows_the_corpus(tmp_path):
    with serving("--corpus", write_articles(tmp_path, posts(3))) as server:
        assert post(server, {"text": SPACE})[1]["tags"][0]["tag"] == "Weltraum"
        write_articles(tmp_path, [one | {"tags": ("Kosmos",)} for one in posts(3)[1::4]])
        assert post(server, {"text": SPACE})[1]["tags"][0]["tag"] == "Kosmos"


@pytest.mark.parametrize("width", [1200, 360])
def test_an_editor_pastes_a_draft(server, width):
    size, text = {"width": width, "height": 800}, f"{SPACE}\n{MARKUP} {'Lang' * 19}"
    with chromium() as browser, watched_page(browser, server.url, viewport=size) as page:
        page.goto(server.url)
        page.get_by_role("link", name="Draft").click()
        page.get_by_label("Title").fill(MARKUP)
        page.get_by_label("Text").fill(text)
        page.get_by_role("button", name="Propose").click()
        expect(page.locator("#tags strong").first).to_have_text("Weltraum")
        expect(page.locator("#tags")).to_be_in_viewport()
        expect(page.locator("#keywords")).to_contain_text("Rakete")
        expect(page.locator("#related a").first).to_contain_text("Rakete und")
        expect(page.locator("textarea")).to_have_value(text)
        assert page.locator("img, a[href^=javascript]").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") <= width
