from xml.etree import ElementTree

from hypothesis import given
from hypothesis import strategies as st
from pygraphviz import AGraph

from keywd_scrapy import Corpus
from keywd_scrapy.corpus.dot import Graph
from keywd_scrapy.corpus.writer import write_corpus
from tests.support.corpora import add_page, html_page, make_corpus, prose

SITE = "https://a.test/"


def edges(source):
    """Each edge as the first lines of its two labels, as Graphviz reads them."""
    graph = AGraph(string=source)
    return {tuple(node.attr["label"].split("\\n")[0] for node in edge) for edge in graph.edges()}


@given(st.lists(st.sampled_from([*'"\\<>&;{}[]=:#Nä', "&lt;", "->"]), min_size=1, max_size=8))
def test_graphviz_draws_any_label_as_it_is(signs):
    graph, label = Graph(), "".join(signs)
    graph.add("page", label, url=label)
    svg = ElementTree.fromstring(AGraph(string=graph.to_dot()).draw(format="svg", prog="dot"))
    assert [text.text for text in svg.iterfind(".//{*}text")] == [label]


def test_a_label_is_cut_to_its_width_and_holds_no_control_character():
    graph = Graph()
    graph.add("page", "银" * 40, "a\0b\nc")
    assert graph.nodes[0].lines == ("银" * 15 + "…", "a b c")


def test_a_page_with_300_links_shows_ten_and_every_site(tmp_path):
    html = html_page("Kai", "Der Hafen ist ein Hafen.", links=[*range(299), "https://b.test/"])
    with Corpus.open(make_corpus(tmp_path, {SITE: html})) as corpus:
        source = corpus[0].to_dot()
    assert edges(source) == {("Hafen", "Kai"), ("Kai", "Verweis"), ("Kai", "+ 290")}
    assert len(AGraph(string=source)) == 13
    assert SITE in source
    assert "https://b.test/" in source


def test_a_corpus_leads_from_its_seed_through_pages_to_terms(tmp_path):
    with write_corpus(tmp_path) as writer:
        add_page(writer, SITE, html_page("Start", prose(0), links=["sport"]), depth=0)
        add_page(writer, f"{SITE}sport", html_page("Sport", prose(1), links=["/", "x"]), depth=1)
        add_page(writer, f"{SITE}x", html_page("Segeln", "Die Regatta ist eine Regatta."), depth=2)
        writer.finish()
    with Corpus.open(tmp_path) as corpus:
        source = corpus.to_dot()
    assert edges(source) == {("Start", "Sport"), ("Sport", "Segeln"), ("Segeln", "Regatta")}
