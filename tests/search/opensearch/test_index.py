"""The embedded index is the oracle."""

import json
from contextlib import suppress
from dataclasses import replace
from itertools import product
from math import ceil
from string import ascii_lowercase

import pytest
from hypothesis import given
from hypothesis import strategies as st

from keywd_scrapy.corpus.query import QueryError
from keywd_scrapy.errors import UsageError
from keywd_scrapy.search.answer import MAX_PAGE, MAX_QUERY_LENGTH, PAGE_SIZE, RANKS
from keywd_scrapy.search.backend import AnyOf, Term
from keywd_scrapy.search.engine import Engine
from keywd_scrapy.search.fields import IndexField
from keywd_scrapy.search.local.store import open_index
from keywd_scrapy.search.opensearch.index import OpenSearchIndex
from tests.support.command import keywd
from tests.support.opensearch import opensearch

OTHERS = [
    {"url": "https://en.example/heat", "text": "The town will heat its houses from the ground."},
    {"id": "tagged", "text": "Ein Gruß.", "tags": ["Zoo", "Stadt"]},
    {"url": "https://fr.example/", "text": "La ville chauffe ses écoles et la Stadt voisine."},
    {"url": "https://zh.example/", "title": "供暖", "text": "这座城市计划用地热为图书馆供暖。"},
    {"url": f"https://long.example/{'x' * 1500}", "text": "Die Stadt hat eine lange Adresse."},
    {"id": "no address", "text": "Häuser am Arbeitsmarkt in München, sagte die <b>Stadt</b>."},
]
QUERIES = [
    "Stadt",
    "Wärme Stadt",
    "Markt",
    "Muenchen Haus",
    '"kommunale Wärmeplanung"',
    "Stadt -Wärmeplanung",
    "site:erlenfurter-bote.example/politik",
    "Stadt lang:fr",
    "Stadt -site:example",
    "地热",
    "Stadt after:2025-11 -section:Sport",
    "ecoles houses",
    "Geotermie",
    "xqzzy",
    "",
    "*",
    "text:* OR url:/.*/ {} \\",
]


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpus")
    (folder / "others.jsonl").write_text("\n".join(map(json.dumps, OTHERS)), encoding="utf-8")
    keywd("ingest", "demo", folder / "others.jsonl", "--corpus", folder / "output", "--no-report")
    return folder / "output"


@pytest.fixture(scope="module")
def server(corpus):
    with opensearch() as server:
        keywd("export", "--corpus", corpus, "--opensearch", server)
        yield server


@pytest.fixture(scope="module")
def remote(server):
    return Engine(OpenSearchIndex(server))


@pytest.fixture(scope="module")
def embedded(corpus):
    return Engine(open_index(corpus))


def whole_answer(engine, query, rank):
    answer = engine.search(query, rank)
    for page in range(2, ceil(answer.total / PAGE_SIZE) + 1):
        answer.results.extend(engine.search(query, rank, page).results)
    return answer


@pytest.mark.parametrize("rank", RANKS)
@pytest.mark.parametrize("query", QUERIES)
def test_the_hits_are_those_of_the_embedded_index(remote, embedded, query, rank):
    answer, expected = whole_answer(remote, query, rank), whole_answer(embedded, query, rank)
    assert replace(answer, results=[]) == replace(expected, results=[])
    results, oracle = answer.results, {result.url: result for result in expected.results}
    assert sorted(result.url for result in results) == sorted(oracle)
    assert results == sorted(results, key=lambda result: (-result.score, result.url))
    # Lucene keeps a field's length in one byte, and has its own idf for a pair of words.
    tolerance = 0.1 if rank == "bm25" else 1e-5
    for result in results:
        assert result == replace(oracle[result.url], score=pytest.approx(result.score, tolerance))


def test_figures_and_suggestions_are_those_of_the_embedded_index(remote, embedded):
    assert repr(remote.backend.facts) == repr(embedded.backend.facts)
    for typed in ("wär", "kommunale W", "Stadt bi", "地"):
        assert remote.suggest(typed) == embedded.suggest(typed) != []
    assert remote.suggest("w*") == remote.suggest("w.+") == []


@pytest.mark.parametrize("rank", RANKS)
@pytest.mark.parametrize(
    "query",
    [
        " ".join(map("".join, product(ascii_lowercase, repeat=2))),
        " ".join(f"{a}{b}x" for a, b in product(ascii_lowercase, repeat=2)),
        " ".join(f"st{a}dt-w{b}rme" for a, b in product(ascii_lowercase, repeat=2)),
        "".join(map(chr, range(0x4E00, 0x5000))),
        " ".join(map(chr, range(0x4E00, 0x5000))),
        "".join(chr(0x4E00 + n) + chr(0xAC00 + n) for n in range(250)),
        "a" * 79 + " " + "ab" * 39,
    ],
    ids=lambda query: ascii(query[:4]),
)
def test_the_longest_queries_are_answered(remote, embedded, query, rank):
    query = f"Stadt {query}"[:MAX_QUERY_LENGTH]
    assert remote.search(query, rank).total == embedded.search(query, rank).total


def test_more_words_than_opensearch_takes_are_refused(remote):
    with pytest.raises(UsageError, match="too many words"):
        remote.backend.count([AnyOf(tuple(Term(IndexField.TEXT, str(n)) for n in range(1100)))])


@given(st.lists(st.sampled_from(["Stadt", "markt", *' "-*?\\/.~^{[(']) | st.text()).map("".join))
def test_any_text_is_a_query(remote, embedded, query):
    query = query[:MAX_QUERY_LENGTH]
    with suppress(QueryError):
        assert remote.search(query).total == embedded.search(query).total
    assert remote.suggest(query) == embedded.suggest(query)


def test_a_dashboard_can_use_the_tags(server):
    found = server.call("POST", f"{server.alias}/_search", {"query": {"term": {"tags": "Zoo"}}})
    assert [hit["_source"]["tags"] for hit in found["hits"]["hits"]] == [["Zoo", "Stadt"]]


def test_the_last_page_can_be_asked_for(remote):
    answer = remote.search("Stadt", page=MAX_PAGE)
    assert (answer.total > 10, answer.results) == (True, [])


def test_the_command_needs_no_corpus_folder(server, tmp_path):
    done = keywd(
        "search", '"Häuser am Arbeitsmarkt"', "--json", "--opensearch", server, cwd=tmp_path
    )
    assert json.loads(done.stdout)["results"][0]["url"] == "no address"
    assert not list(tmp_path.iterdir())
