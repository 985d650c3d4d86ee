import asyncio
import json
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest

from keywd_scrapy.errors import KeywdError
from keywd_scrapy.search.local.store import open_index
from keywd_scrapy.server.app import make_app
from keywd_scrapy.server.live import LiveIndex
from keywd_scrapy.server.service import Service
from tests.support.command import keywd
from tests.support.searching import eventually, ingest, serving

APPLE = {"url": "https://a.test/apfel", "lang": "de", "title": "Obst", "text": "Ein Apfel reift."}
TREE = {"url": "https://a.test/baum", "lang": "de", "title": "Holz", "text": "Der Apfelbaum."}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return ingest(tmp_path_factory.mktemp("served"), [APPLE, TREE], "--dedupe", "none")


@pytest.fixture(scope="module")
def server(folder):
    with serving("--corpus", folder) as running:
        yield running


def test_the_api_the_terminal_and_the_client_give_one_answer(server, folder):
    answer = server.json("/api/search", q="Äpfel")
    assert answer["total"] == 2
    for source in (("--corpus", folder), ("--server", server.url)):
        assert json.loads(keywd("search", "Äpfel", "--json", *source).stdout) == answer
    assert '"GET /api/search?q=%C3%84pfel HTTP/1.1" 200' in server.log


def test_the_description_names_the_fields_that_answers_have(server):
    description = server.json("/openapi.json")
    schemas = description["components"]["schemas"]
    assert set(description["paths"]) >= {"/api/search", "/api/suggest", "/health", "/api/kwic"}
    answer = server.json("/api/search", q="Apfel")
    for name, value in {
        "Answer": answer,
        "Result": answer["results"][0],
        "Refusal": server.json("/api/search"),
        "Suggestions": server.json("/api/suggest", q="Ap"),
        "Health": server.json("/health"),
    }.items():
        assert set(schemas[name]["required"]) == set(value)


@pytest.mark.parametrize("path", ["/", "/api/search"])
@pytest.mark.parametrize(
    ("parameters", "reason"),
    [
        ({"q": "a" * 10_000}, "at most 500 characters"),
        ({"page": 10**30}, "less than or equal to 1000"),
        ({"page": 0}, "greater than or equal to 1"),
        ({"page": "zwei"}, "valid integer"),
        ({"rank": "luck"}, "pagerank"),
        ({"section": "a" * 501}, "at most 500 characters"),
        ({"q": "Apfel aftr:2024"}, "aftr:"),
        ({"q": "after:gestern"}, "after:gestern"),
    ],
)
def test_a_wild_parameter_gets_its_reason(server, path, parameters, reason):
    response = server.get(path, **{"q": "Apfel"} | parameters)
    assert response.status == 422 and reason in response.text


def test_the_api_takes_a_facet_beside_the_query(server):
    assert server.json("/api/search", q="Apfel", site="b.test")["total"] == 0
    answer = server.json("/api/search", q="Apfel", lang="DE")
    assert answer["facets"]["lang"] == [{"value": "de", "label": "de", "pages": 2}]


def test_the_help_page_has_the_figures_of_the_corpus(server):
    response = server.get("/help")
    assert response.status == 200
    assert "<dt>Seiten</dt><dd>2</dd>" in response.text and "a.test" in response.text


def test_the_report_is_served_and_no_other_file(server, folder):
    (folder / "report" / "link.html").symlink_to(folder / "pages.sqlite")
    (folder / "notes.html").write_text("private", encoding="utf-8")
    served = server.get("/index.html").text
    assert served.replace('<a href="/">Suche</a>', "", 1) == (folder / "index.html").read_text(
        encoding="utf-8"
    )
    assert server.get("/report/style.css").getheader("Content-Type").startswith("text/css")
    for path in (
        "/pages.sqlite",
        "/corpus.pickle",
        "/notes.html",
        "/search/index.zip",
        "/report/../pages.sqlite",
        "/report/..%2Fnotes.html",
        "/report/link.html",
        "/report/%00.html",
        "/static/base.html",
    ):
        assert server.get(path).status == 404, path


def test_only_loopback_names_are_answered_and_scripts_are_confined(server):
    assert server.get("/", {"Host": "rebound.test"}).status == 400
    response = server.get("/", {"Host": f"localhost:{server.port}"})
    assert response.status == 200
    assert "default-src 'self'" in response.getheader("Content-Security-Policy")


@pytest.mark.parametrize("path", ["/", "/api/search"])
def test_only_the_log_says_why_a_back_end_fails(folder, path, caplog):
    index, live, sent = open_index(folder), LiveIndex(), []

    def fail(*_):
        raise KeywdError("cannot reach http://inside.test:9200")

    async def send(message):
        sent.append(message)

    index.find = fail
    live.refresh(lambda: index)
    request = {"type": "http", "method": "GET", "path": path, "query_string": b"q=a", "headers": []}
    asyncio.run(make_app(Service(live, None, "en"))(request, None, send))
    assert sent[0]["status"] == 503
    assert b"inside.test" not in sent[1]["body"] and "inside.test" in caplog.text


def test_a_server_follows_the_corpus_from_nothing_and_through_damage(tmp_path):
    folder = tmp_path / "later"
    with serving("--corpus", folder) as server:

        def total():
            return server.json("/api/search", q="Apfel").get("total")

        assert "keywd crawl demo" in server.get("/").text
        assert server.get("/api/search", q="Apfel").status == 503
        assert server.json("/health") == {"status": "no corpus", "pages": 0}
        assert not folder.exists()
        ingest(folder, [APPLE])
        eventually(lambda: total() == 1)

        with ThreadPoolExecutor() as pool:
            pool.submit(ingest, folder, [TREE])
            seen = set()
            eventually(lambda: seen.add(total()) or 2 in seen)
        assert seen == {1, 2}

        (folder / "search/index.zip").write_bytes(b"damaged")
        assert server.json("/api/search", q="reift")["total"] == 1
        ingest(folder, [TREE | {"text": "Der Baum."}])
        eventually(lambda: total() == 1)


def test_a_port_in_use_gets_one_line(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = keywd("serve", "--port", taken.getsockname()[1], "--corpus", tmp_path, expect=1)
    assert done.stderr.count("\n") == 1 and "already in use" in done.stderr


def test_a_removed_page_is_in_no_answer_once_the_command_has_ended(tmp_path):
    folder, live = ingest(tmp_path, [APPLE, TREE], "--no-report"), LiveIndex()
    live.refresh(lambda: open_index(folder))
    assert live.edition().search("Apfel", "bm25", 1, ()).total == 2
    keywd("remove", APPLE["url"], "--corpus", folder)
    with pytest.raises(KeywdError, match="pages were removed"):
        live.edition()
    live.refresh(lambda: open_index(folder))
    assert live.edition().search("Apfel", "bm25", 1, ()).total == 1
