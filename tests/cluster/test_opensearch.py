from contextlib import chdir
from pathlib import Path

import pytest

from keywd_scrapy.search.answer import RANKS
from keywd_scrapy.search.engine import Engine
from keywd_scrapy.search.local.store import open_index
from keywd_scrapy.search.opensearch.index import OpenSearchIndex
from keywd_scrapy.search.opensearch.server import PASSWORD, USER
from tests.support.command import keywd
from tests.support.opensearch import indices, opensearch, proxy, stored_pages
from tests.support.spark import run_job

FULL = {"error": {"type": "cluster_block_exception", "reason": "the disk is full"}}


@pytest.fixture
def server():
    with opensearch() as server:
        yield server


def scores(server, query, rank):
    return {r.url: r.score for r in Engine(OpenSearchIndex(server)).search(query, rank).results}


def hits(engine, query):
    return {hit.url: (hit.title, hit.keywords) for hit in engine.search(query).results}


def test_executors_load_what_export_does_and_a_rerun_mends_a_failure(server, cluster, job):
    exported = server.at(f"{server}-exported")
    keywd("export", "--opensearch", exported, "--corpus", "local", cwd=job.folder)
    before, refusing, credentials = indices(server), True, set()

    def answer(request):
        credentials.add(request.headers["Authorization"])
        return (403, FULL) if refusing and "_bulk" in request.path else request.forward()

    with proxy(server, answer) as front, pytest.MonkeyPatch.context() as patch:
        patch.setitem(cluster.environment, USER, "ada")
        patch.setitem(cluster.environment, PASSWORD, "secret")
        code, failure = run_job(cluster, [*job.command, "--opensearch", front], cwd=job.folder)
        assert (code, indices(server)) == (1, before), failure
        assert failure.endswith("refuses: cluster_block_exception: the disk is full\n"), failure
        refusing = False
        code, messages = run_job(cluster, [*job.command, "--opensearch", front], cwd=job.folder)
        assert code == 0, messages

    assert credentials == {"Basic YWRhOnNlY3JldA=="}
    assert "secret" not in failure + messages and "YWRh" not in failure + messages
    for page, expected in zip(stored_pages(server), stored_pages(exported), strict=True):
        assert page == expected | {
            "similar": [],
            "pagerank": pytest.approx(expected["pagerank"], abs=1e-6),
        }
    ours, theirs = OpenSearchIndex(server), OpenSearchIndex(exported)
    assert ours.facts == theirs.facts
    assert ours.completions("", None, 9999) == theirs.completions("", None, 9999)
    for rank in RANKS:
        expected = scores(exported, "Wärme Stadt", rank)
        assert scores(server, "Wärme Stadt", rank) == pytest.approx(expected, rel=1e-4) != {}
    with chdir(job.folder):
        local = Engine(open_index(Path("local")))
        for query in ("tag:Zoll", "tag:Verkehr", "kind:front", "kind:paywall", "Containerhafen"):
            found, expected = (hits(engine, query) for engine in (Engine(ours), local))
            assert found == expected != {}, query
