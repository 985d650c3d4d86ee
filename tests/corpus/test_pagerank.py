import networkx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from keywd_scrapy.corpus import pagerank
from keywd_scrapy.corpus.store.links import NO_LINKS
from keywd_scrapy.read.page import Link

NODES = st.integers(0, 14)


def url(number):
    return f"http://host{number % 4}.example/{number}"


def rank_pages_and_hosts(urls, links, aliases):
    urls = list(urls)
    graph = NO_LINKS.adding(zip(urls, links, strict=True))
    ranks = pagerank.rank_pages_and_hosts(urls, graph, aliases)
    assert pagerank.rank_pages_and_hosts(urls[::-1], graph.of(urls[::-1]), aliases) == ranks
    return ranks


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


@given(st.dictionaries(NODES, st.lists(NODES, max_size=6)), st.randoms())
def test_a_graph_keeps_each_pages_links_and_no_address_of_a_page_that_has_left(web, random):
    links = {url(n): [Link(url(t), follow=t % 2 == 0) for t in web[n]] for n in web}
    kept = random.sample(sorted(links), len(links) // 2)
    graph = NO_LINKS.adding(links.items()).of(kept).compact().adding([("new", [Link("x")])])
    rows = zip(graph.sources, graph.targets, graph.follow, strict=True)
    found = [(graph.pages[s], Link(graph.addresses[t], "", follow)) for s, t, follow in rows]
    assert found == [(page, link) for page in kept for link in links[page]] + [("new", Link("x"))]
    assert sorted(graph.addresses) == sorted({link.url for _, link in found})
