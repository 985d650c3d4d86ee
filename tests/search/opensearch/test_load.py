import os
import re
from itertools import count

import pytest

from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.corpus.fields import FIELDS
from keywd_scrapy.errors import KeywdError
from keywd_scrapy.extractors.registry import Extractors
from keywd_scrapy.search.engine import Engine
from keywd_scrapy.search.opensearch import bulk, layout
from keywd_scrapy.search.opensearch.export import export
from keywd_scrapy.search.opensearch.index import OpenSearchIndex
from keywd_scrapy.search.opensearch.load import replace
from keywd_scrapy.search.opensearch.server import PASSWORD, USER
from keywd_scrapy.search.vocabulary import Word
from keywd_scrapy.settings import KEYWD_EXTRACTORS
from tests.support.command import exported, keywd
from tests.support.corpora import html_page, make_corpus, prose
from tests.support.opensearch import indices, opensearch, proxy, stored_pages

OLD = [f"https://a.example/{n}" for n in range(3)]
NEW = [f"https://a.example/{n}" for n in range(2, 8)]
REJECTED = {"status": 429, "error": {"type": "rejected_execution_exception", "reason": "full"}}


@pytest.fixture(scope="module")
def corpora(tmp_path_factory):
    pages = ({url: html_page("Rathaus", prose(url)) for url in urls} for urls in (OLD, NEW))
    return [make_corpus(tmp_path_factory.mktemp("corpus"), some) for some in pages]


@pytest.fixture
def server():
    with opensearch() as server:
        yield server


@pytest.fixture(autouse=True)
def pauses(monkeypatch):
    pauses = []
    monkeypatch.setattr(bulk, "_pause", pauses.append)
    return pauses


def load(folder, server):
    with Corpus.open(folder) as corpus:
        export(corpus, Extractors(KEYWD_EXTRACTORS, 10), server)


def served(server):
    return [page["url"] for page in stored_pages(server)]


def on(path, answer):
    return lambda request: answer(request) if re.search(path, request.path) else request.forward()


def test_a_load_run_twice_leaves_each_document_once(corpora, server):
    for _ in range(2):
        done = keywd("export", "--corpus", corpora[1], "--opensearch", server)
    assert (done.stdout, done.stderr) == ("", f"Loaded 6 pages into {server}\n")
    documents = sorted(exported(corpora[1]), key=lambda document: document["url"])
    for page, document in zip(stored_pages(server), documents, strict=True):
        del document["links"]
        assert page.items() >= document.items()
    assert sorted(indices(server).values()) == [[server.alias], [f"{server.alias}.words"]]


def test_every_field_that_can_be_selected_on_is_mapped(corpora, server):
    load(corpora[0], server)
    (description,) = server.call("GET", f"{server.alias}/_mapping").values()
    mapped = description["mappings"]["properties"]
    assert {field.name for field in FIELDS} - set(mapped) == {
        "title",
        "description",
        "text",
        "links",
    }
    assert (mapped["published"]["type"], mapped["authors"]["type"]) == ("date", "keyword")


def test_a_load_of_an_earlier_release_names_its_remedy_and_is_replaced(corpora, server):
    index = f"{server.alias}.pages-old"
    note = {"index": index, "format": "1.1", "analyser": "", "facts": [[["de", 1]], [], 1]}
    server.call(
        "PUT", index, {"mappings": {"_meta": {"keywd": note}}, "aliases": {server.alias: {}}}
    )
    with pytest.raises(KeywdError, match="another release of keywd; load one: keywd export"):
        OpenSearchIndex(server)
    load(corpora[0], server)
    assert served(server) == OLD and index not in indices(server)


def test_the_old_load_is_served_until_the_new_one_is_whole(corpora, server):
    load(corpora[0], server)
    index, totals = OpenSearchIndex(server), []

    def watch(request):
        totals.append((Engine(index).search("Rathaus").total, index.is_current()))
        return request.forward()

    with proxy(server, watch) as front:
        load(corpora[1], front)
    assert set(totals) == {(3, True)}
    assert (Engine(index).search("Rathaus").total, index.is_current()) == (6, False)
    assert served(server) == NEW


def test_scores_do_not_depend_on_the_number_of_shards(corpora, server, monkeypatch):
    query, scores = f"Rathaus {prose(NEW[0])[:40]}", []
    for pages_per_shard in (100, 2):
        monkeypatch.setattr(layout, "PAGES_PER_SHARD", pages_per_shard)
        load(corpora[1], server)
        results = Engine(OpenSearchIndex(server)).search(query).results
        scores.append({result.url: result.score for result in results})
    assert server.call("GET", f"{server.alias}/_count")["_shards"]["total"] == 4
    assert scores[1] == pytest.approx(scores[0]) != {}


def test_it_waits_ever_longer_for_a_busy_server(corpora, server, pauses):
    calls = count()
    with proxy(server, lambda r: r.forward() if next(calls) % 4 == 3 else (429, REJECTED)) as front:
        load(corpora[0], front)
    assert served(server) == OLD
    assert pauses[2:5] == [0.25, 0.5, 1]


def test_only_rejected_items_are_sent_again(corpora, server, pauses):
    sizes = []

    def take_two(request):
        lines = request.body.splitlines(keepends=True)
        sizes.append(len(lines) // 2)
        _, answer = request.forward(b"".join(lines[:4]))
        return 200, {"items": answer["items"] + [{"create": REJECTED}] * (sizes[-1] - 2)}

    with proxy(server, on("pages-.*/_bulk", take_two)) as front:
        load(corpora[1], front)
    assert (sizes, len(pauses)) == ([6, 4, 2], 2)
    assert served(server) == NEW


def test_a_batch_whose_answer_was_lost_is_stored_once(corpora, server, monkeypatch):
    monkeypatch.setattr(bulk, "BATCH_BYTES", 15_000)
    calls = count()

    def lose_every_other(request):
        answer = request.forward()
        return answer if next(calls) % 2 else None

    with proxy(server, on("_bulk", lose_every_other)) as front:
        load(corpora[1], front)
    assert next(calls) > 4
    stats = server.call("GET", f"{server.alias}/_stats/docs")["_all"]["primaries"]["docs"]
    assert (stats["count"], stats["deleted"]) == (6, 0)


def spoil_an_item(request):
    return request.forward(request.body.replace(b'"depth":0', b'"depth":"deep"', 1))


def drop_an_item(request):
    _, answer = request.forward(request.body.split(b"\n", 2)[2])
    return 200, {"items": [{"create": {"status": 201}}, *answer["items"]]}


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (spoil_an_item, r"cannot load https://a.example/2: .* mapper_parsing_exception"),
        (drop_an_item, "holds 5 of 6 items"),
        (lambda request: (429, REJECTED), "is busy"),
        (lambda r: (200, {"items": [{"create": REJECTED}] * 6}), r"is busy \(rejected_execution"),
        (lambda request: None, "cannot reach"),
        (lambda request: (200, {}), "does not answer like OpenSearch"),
    ],
)
def test_a_failed_load_leaves_everything_as_it_was(corpora, server, fault, message):
    load(corpora[0], server)
    before = indices(server)
    with proxy(server, on("_bulk", fault)) as front, pytest.raises(KeywdError, match=message):
        load(corpora[1], front)
    assert (indices(server), served(server)) == (before, OLD)


def test_a_switch_whose_answer_was_lost_is_not_undone(corpora, server):
    with proxy(server, on("_aliases", lambda r: r.forward() and None)) as front:
        load(corpora[1], front)
    assert served(server) == NEW


def test_of_two_loads_at_once_the_first_to_finish_stays(corpora, server):
    def fill(slower):
        load(corpora[0], server)
        return slower.add_words([Word("haus", "Haus", 1, ["de"])])

    with pytest.raises(KeywdError, match="another load"):
        replace(server, 0, fill)
    assert (served(server), len(indices(server))) == (OLD, 2)


@pytest.mark.parametrize("as_alias", [False, True])
def test_a_name_that_someone_else_uses_is_refused(corpora, server, as_alias):
    index = server.alias + "-theirs" * as_alias
    server.call("PUT", index, {"aliases": {server.alias: {}} if as_alias else {}})
    with pytest.raises(KeywdError, match=f"the index {index}, which keywd did not make"):
        load(corpora[0], server)
    assert list(indices(server)) == [index]


def test_a_copy_and_another_corpus_are_not_deleted(corpora, server):
    load(corpora[0], server)
    (description,) = server.call("GET", f"{server.alias}/_mapping").values()
    copy = f"{server.alias}.pages-copy"
    server.call("PUT", copy, {"mappings": {"_meta": description["mappings"]["_meta"]}})
    other = server.at(f"{server}-2")
    load(corpora[0], other)
    load(corpora[1], server)
    assert copy in indices(server)
    assert (served(server), served(other)) == (NEW, OLD)


def test_every_request_has_the_credentials_and_no_message_does(corpora, server):
    seen = set()

    def note(request):
        seen.add(request.headers["Authorization"])
        return request.forward()

    env = os.environ | {USER: "ada", PASSWORD: "geh:eim"}
    with proxy(server, note) as front:
        done = keywd("export", "--corpus", corpora[0], "--opensearch", front, env=env)
    assert seen == {"Basic YWRhOmdlaDplaW0="}
    assert done.stderr == f"Loaded 3 pages into {front}\n"
