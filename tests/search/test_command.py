import json
import socket

import pytest

from tests.support.command import keywd
from tests.support.searching import ingest
from tests.support.server import serve


def test_hits_go_to_standard_output_and_the_rest_to_standard_error(corpus):
    done = keywd("search", "Obst", "Münhcen", "--corpus", corpus)
    assert done.stdout.startswith(" 1. Markt am Samstag\n    https://a.test/markt ")
    assert done.stderr.endswith("1 page matches.\nDid you mean: Obst München\n")


def test_a_file_of_queries_may_be_saved_any_way(corpus, tmp_path):
    path = tmp_path / "queries.jsonl"
    lines = '{"id": 1, "query": "Äpfel"}\r\n\r\n {"id": "b", "query": ""} \r\n'
    path.write_bytes(lines.encode("utf-8-sig"))
    done = keywd("search", "--queries", path, "--corpus", corpus)
    assert [json.loads(line) for line in done.stdout.splitlines()] == [
        {"id": 1, "results": ["https://a.test/markt"]},
        {"id": "b", "results": []},
    ]


@pytest.mark.parametrize(
    "line", ["Obst", '{"id": 2}', '{"id": 2, "query": 7}', pytest.param("[" * 100_000, id="deep")]
)
def test_a_bad_line_is_named_before_any_answer(corpus, tmp_path, line):
    path = tmp_path / "queries.jsonl"
    path.write_text('{"id": 1, "query": "Obst"}\n' + line, encoding="utf-8")
    done = keywd("search", "--queries", path, "--corpus", corpus, expect=2)
    assert "line 2" in done.stderr and not done.stdout


def test_it_says_what_it_left_out_and_where_the_hits_end(corpus):
    done = keywd("search", "rote -Obst", "--page", 2, "--corpus", corpus)
    assert done.stderr.endswith('on --page 1.\nLeft out: 1 page with "Obst".\n')
    done = keywd("search", "rote after:2024", "--corpus", corpus)
    assert done.stderr == "No page matches.\nLeft out: 2 pages without a date.\n"


def test_a_limit_sets_the_size_of_a_page(tmp_path):
    urls = [f"https://a.test/{n:02}" for n in range(23)]
    folder = ingest(tmp_path / "corpus", [{"url": url, "text": "Obst"} for url in urls])

    def search(*options):
        return keywd("search", "--corpus", folder, *options)

    def found(*options):
        answer = json.loads(search("Obst", "--json", *options).stdout)
        assert answer["total"] == 23
        return [hit["url"] for hit in answer["results"]]

    assert found() == urls[:10] and found("--limit", 0) == urls
    assert found("--limit", 7, "--page", 2) == urls[7:14]
    assert found("--limit", 0, "--page", 2) == []
    assert search("Obst", "--limit", 11, "--page", 3).stdout.startswith(f"23. {urls[22]}")
    assert "on --page 2." in search("Obst", "--limit", 12, "--page", 3).stderr
    (path := tmp_path / "queries.jsonl").write_text('{"id": 1, "query": "Obst"}')
    assert json.loads(search("--queries", path, "--limit", 12).stdout)["results"] == urls[:12]


def test_a_misspelt_filter_is_named(corpus, tmp_path):
    done = keywd("search", "Obst autor:Meier", "--corpus", corpus, expect=2)
    assert "autor:" in done.stderr and done.stderr.count("\n") == 1
    (path := tmp_path / "queries.jsonl").write_text('{"id": 1, "query": "after:x"}')
    assert "line 1" in keywd("search", "--queries", path, "--corpus", corpus, expect=2).stderr


def test_a_client_reads_the_answer_of_an_earlier_server():
    hit = dict.fromkeys(("url", "title", "snippet", "lang"), "alt") | {"score": 1}
    hit |= {name: [] for name in ("title_marks", "snippet_marks", "keywords", "similar")}
    answer = json.dumps({"total": 1, "results": [hit], "did_you_mean": None})
    with serve({"/api/search?q=Obst&rank=bm25&page=1": answer}) as site:
        assert "1. alt" in keywd("search", "Obst", "--server", site.url("/")).stdout


def test_no_query_is_wrong_usage(corpus):
    assert "either a query or --queries" in keywd("search", "--corpus", corpus, expect=2).stderr


def test_without_a_corpus_it_says_how_to_make_one(tmp_path):
    assert "keywd crawl demo" in keywd("search", "Obst", "--corpus", tmp_path, expect=1).stderr
    assert not list(tmp_path.iterdir())


def test_a_server_that_is_down_or_another_gets_one_line():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        done = keywd("search", "Obst", "--server", f"127.0.0.1:{deaf.getsockname()[1]}", expect=1)
    assert "is `keywd serve` running?" in done.stderr
    with serve({}) as site:
        done = keywd("search", "Obst", "--server", site.url("/"), expect=1)
    assert "does not answer like `keywd serve`" in done.stderr
