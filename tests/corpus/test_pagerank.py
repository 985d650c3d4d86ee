import networkx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from keywd_scrapy.corpus.pagerank import rank_pages_and_hosts
from keywd_scrapy.read.page import Link

NODES = st.integers(0, 14)


def url(number):
    return f"http://host{number % 4}.example/{number}"


def distance(ranks, graph):
    graph.remove_edges_from(list(networkx.selfloop_edges(graph)))
    expected = networkx.pagerank(graph, tol=1e-9 / len(graph), max_iter=1000)
    assert ranks.keys() == expected.keys()
    return sum(abs(ranks[node] - expected[node]) for node in ranks)


@given(st.dictionaries(NODES, st.lists(NODES, max_size=6), min_size=1))
def test_ranks_equal_those_of_networkx(web):
    links = [[Link(url(target)) for target in targets] for targets in web.values()]
    pages, hosts = rank_pages_and_hosts(map(url, web), links, {})
    graph = networkx.DiGraph(web)
    page_graph = networkx.relabel_nodes(graph.subgraph(web), url)
    host_graph = networkx.relabel_nodes(graph, lambda number: f"host{number % 4}.example")
    assert distance(pages, page_graph) < 1e-6
    assert distance(hosts, host_graph) < 1e-6
    assert sum(pages.values()) == pytest.approx(1)


def test_a_link_to_an_alias_counts_for_its_document_and_a_nofollow_link_for_nothing():
    plain = rank_pages_and_hosts("abc", [[Link("b")], [], []], {})
    links = [[Link("copy"), Link("c", follow=False)], [], []]
    assert rank_pages_and_hosts("abc", links, {"copy": "b"}) == plain
