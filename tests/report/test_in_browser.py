import pytest
from pygraphviz import AGraph

from keywd_scrapy import Corpus
from keywd_scrapy.report.paths import document_path
from tests.support.corpora import html_page, make_corpus, prose
from tests.support.history import record_crawl
from tests.support.reports import linked, report
from tests.support.tabs import chromium_tab, firefox_tab

SITE = "https://a.test/"
TITLES = ["2.2 Apfel", "10.2 Ärger", "Bahn", "Zoo", "Zug nach München"]
NOINDEX = '<meta name="robots" content="noindex">'
MARKS = "article mark"
ROWS = ".pages td > a"


@pytest.fixture(scope="module", params=[chromium_tab, firefox_tab], ids=["chromium", "firefox"])
def tab(request):
    with request.param() as opened:
        yield opened


@pytest.fixture(scope="module")
def five(tmp_path_factory):
    """Five pages, of which the overview holds two, in three scripts."""
    folder = tmp_path_factory.mktemp("five")
    texts = ["Die Helligkeit sinkt.", "Beide Helligkeiten. Der Helligkeitsregler klemmt."]
    texts += ["Das Stellwerk brennt. " * 9, "Ein MP3 für den MP3-Player. " * 3, "Der Regler."]
    pages = {
        f"{SITE}größe/{n}": html_page(title, text, prose(n, 2), links=["3", "https://b.test/"])
        for n, (title, text) in enumerate(zip(TITLES, texts, strict=True))
    }
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("keywd_scrapy.report.pages.ROWS_PER_LIST", 2)
        patch.setattr("keywd_scrapy.report.scripts.ROWS_PER_SCRIPT", 2)
        report(
            make_corpus(folder, {url.replace("öß", "%C3%B6%C3%9F"): p for url, p in pages.items()})
        )
    return folder


def focused(tab):
    return tab.run(
        "return `${document.activeElement.localName}: ${document.activeElement.textContent}`"
    )


def test_from_the_keywords_to_a_document_and_its_marks(tab, demo):
    tab.open(demo / "report/keywords.html")
    tab.choose("td a", "kommunale Wärmeplanung")
    tab.expect("h1", ["kommunale Wärmeplanung"])
    assert "kommunalen Wärmeplanung" in tab.texts("#forms td")
    tab.choose(".entries a", "Stadtrat beschließt")
    tab.expect(MARKS, ["kommunale Wärmeplanung", "kommunalen Wärmeplanung"] * 2)
    text = tab.texts("article p")
    assert tab.texts(".marker a") == ["Zum Schlagwort"]

    tab.choose(".marker button")
    tab.expect(".marker output", ["kommunalen Wärmeplanung: 2 von 4"])
    top = tab.run("return document.querySelector('mark.current').getBoundingClientRect().top")
    assert 0 < top < tab.run("return innerHeight")
    tab.choose(".extractors a", "Fernwärme")
    tab.expect(MARKS, ["Fernwärme"] * 3)
    assert focused(tab) == "mark: Fernwärme"
    assert tab.texts("article p") == text


def test_a_document_shows_the_figures_of_the_api(tab, demo):
    with Corpus.open(demo) as corpus:
        url = next(url for url in corpus.urls if url.endswith("politik/waermeplanung.html"))
        others = (document for document in corpus if document.url != url)
        sources = [d.title for d in others if url in {corpus.resolve(k.url) for k in d.links}]
        tab.open(demo / document_path(url))
        tab.expect("#incoming h2", [f"{len(sources)} eingehende Links"])
        cells = tab.texts(".extractors table:nth-child(2) td")
        words, counts = cells[::4], [str(corpus[url].tf(word)) for word in cells[::4]]
        assert (cells[1::4], cells[3::4]) == (counts, counts)
        assert cells[2::4] == [str(corpus.df(word)) for word in words] != []
        assert f"{corpus[url].pagerank:.1%}".replace(".", ",")[:-1] + " %" in tab.texts(".facts dd")
    assert "Was die kommunale Wärmeplanung für Eigentümer bedeutet" in tab.texts("#similar a")
    tab.run("document.querySelector('#incoming').open = true")
    tab.wait(lambda: sorted(tab.texts("#incoming li a")), sorted(sources))
    tab.choose(".facts a", "Politik")
    tab.expect("h1", ["Politik"])


def test_a_documents_graph_is_drawn_and_has_its_source(tab, odd, markup):
    tab.open(odd / document_path(SITE))
    tab.wait(lambda: tab.texts(".graph .page")[-1], "b.test/")
    tab.expect("#outgoing li a[href^=http]", ["https://b.test/"])
    assert tab.texts(".graph .term") == tab.texts(".extractors table:first-child td a")
    assert not tab.texts("img, [href^=javascript]")
    source = "document.querySelector('a[download$=dot]').href"
    graph = AGraph(string=tab.run(f"return fetch({source}).then((answer) => answer.text())"))
    assert len(graph.nodes()) == len(graph.edges()) + 1 == len(tab.texts(".graph g"))
    assert graph.get_node("n0").attr["label"].startswith(markup[:31])


@pytest.mark.parametrize(
    ("url", "term", "marks"),
    [("javascript:alert(2)", "Hafen", ["Hafen", "Häfen"]), ("zh", "中央银行", ["中央银行"] * 2)],
)
def test_marks_are_exact_after_emoji_and_in_chinese(tab, odd, url, term, marks):
    tab.open(odd / document_path(url))
    tab.choose(".extractors a", term)
    tab.expect(MARKS, marks)


def test_the_table_sorts_and_filters_rows_that_the_overview_does_not_hold(tab, five):
    tab.open(five / "index.html")
    assert tab.texts(ROWS) == TITLES[:2]
    tab.choose("th button", "Title")
    tab.expect(ROWS, TITLES[::-1])
    tab.choose("th button", "PageRank")
    tab.wait(lambda: tab.texts(ROWS)[0], "Zoo")
    for text, title in [
        ("muenchen ZUG", 4),
        ("a.test/größe/1", 1),
        ("%C3%9Fe/0", 0),
        ("stellwerk", 2),
    ]:
        tab.fill(text)
        tab.expect(ROWS, [TITLES[title]])
    assert tab.texts("output") == ["1 of 5"]


def test_back_brings_the_same_rows(tab, five):
    tab.open(five / "index.html")
    tab.fill("z")
    tab.choose("th button", "Title")
    tab.expect(ROWS, ["Zug nach München", "Zoo"])
    tab.choose(ROWS, "Zoo")
    tab.expect("h1", ["Zoo"])
    tab.back()
    tab.expect(ROWS, ["Zug nach München", "Zoo"])
    assert tab.run("return document.querySelector('input').value") == "z"


def test_show_more_moves_the_focus_to_the_new_rows(tab, five):
    tab.open(five / "index.html")
    tab.choose(".show-more")
    tab.wait(lambda: focused(tab), "a: Bahn")
    assert tab.texts(ROWS) == TITLES


def test_a_word_of_ones_own_leads_to_its_pages_and_marks(tab, five):
    tab.open(five / "index.html")
    tab.fill("helligkeit")
    tab.choose(".filter a")
    tab.expect(".results .entries a", TITLES[:2])
    assert tab.texts("output") == ["“helligkeit” stands in 2 texts"]
    assert tab.texts(".results .chips a") == ["Helligkeitsregler"]
    tab.choose(".results .entries a", "Ärger")
    tab.expect(MARKS, ["Helligkeiten"])
    tab.back()
    tab.expect(".results .entries a", TITLES[:2])
    tab.fill("Regler")
    tab.expect(".results .chips a", ["Helligkeitsregler"])
    tab.fill("Helligkeit sinkt")
    tab.expect("output", ["1 text has all these words"])
    tab.fill("MP3")
    tab.expect("output", ["“MP3” stands in 1 text"])
    tab.choose(".results .entries a", "Zoo")
    tab.expect(MARKS, ["MP3"] * 6)


def test_chinese_is_looked_up_without_spaces(tab, odd):
    tab.open(odd / "report/keywords.html")
    tab.fill("经济利率")
    tab.expect(".results .entries a", ["中央银行"])


def test_a_link_to_a_group_of_skipped_urls_opens_it(tab, tmp_path):
    pages = {f"{SITE}{n}": html_page(n, prose(n, 1), head=NOINDEX * bool(n)) for n in range(12)}
    tab.open(report(make_corpus(tmp_path, pages)))
    tab.choose("#skipped td a", "marked noindex")
    tab.wait(lambda: len(tab.texts("details li")), 11)


def test_a_keyword_shows_its_count_after_each_crawl(tab, tmp_path):
    for count in (1, 2, 5):
        record_crawl(tmp_path, {"/": html_page("Hafen", prose(0, 2), "Der Hafen wächst. " * count)})
    tab.open(linked(report(tmp_path), "#keywords td a")["Hafen"])
    tab.expect("#crawls .number", ["1", "2", "5"])
