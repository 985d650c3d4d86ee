from itertools import pairwise

from keywd_scrapy import Corpus
from keywd_scrapy.questions.links import Links
from keywd_scrapy.questions.sections import Structure
from tests.support.corpora import html_page, make_corpus, prose

SITE = "https://a.test/"


def sections_of(folder, pages):
    with Corpus.open(make_corpus(folder, pages)) as corpus:
        parts = Structure(corpus, Links(corpus)).sections
        return {p.name: {corpus.urls[n].removeprefix(SITE) for n in p.pages} for p in parts}


def test_sections_are_the_folders_below_the_common_one(tmp_path):
    money, sport = [f"de/2024/geld/{n}" for n in range(3)], [f"de/2025/sport/{n}" for n in "12"]
    pages = {SITE + path: html_page("Meldung", prose(path)) for path in money + sport}
    pages[f"{SITE}de/2025/sport/"] = html_page("Sport", prose(9))
    assert sections_of(tmp_path, pages) == {"geld/": {*money}, "Sport": {*sport, "de/2025/sport/"}}


def test_the_sections_that_pages_state_go_before_folders(tmp_path):
    head = '<meta property="article:section" content="{}">'
    stated = {"x/1": "Kultur", "x/2": "Sport", "y/1": "Kultur", "y/2": "Sport"}
    pages = {SITE + p: html_page(p, prose(p), head=head.format(name)) for p, name in stated.items()}
    assert sections_of(tmp_path, pages) == {"Kultur": {"x/1", "y/1"}, "Sport": {"x/2", "y/2"}}


def test_a_site_without_folders_has_the_pages_that_link_back_to_a_hub(tmp_path):
    pages, expected = {}, {}
    for chapter in ("Inflation", "Regatta", "Oper"):
        names = [f"{chapter}{n}" for n in range(4)]
        pages[SITE + chapter] = html_page(chapter, prose(chapter), links=["index", *names])
        pages |= {SITE + n: html_page(n, prose(n), links=["index", chapter]) for n in names}
        expected[chapter] = {chapter, *names}
    pages[SITE + "index"] = html_page("Inhalt", prose(0), links=list(pages))
    assert sections_of(tmp_path, pages) == expected


def test_a_chapter_has_neither_the_page_before_it_nor_its_cross_references(tmp_path):
    chapters = {f"K{c}": [f"K{c}.{n}" for n in range(1, 9 if c == 2 else 5)] for c in range(1, 8)}
    book = [page for chapter, parts in chapters.items() for page in (chapter, *parts)]
    before = {later: [earlier] for earlier, later in pairwise(book)}
    after = {earlier: [later] for earlier, later in pairwise(book)}
    references = {"K2": ["K4.2", "K5", "K5.1", "K6.3"], "K6.3": ["K2"]}
    lists = before, chapters, after, references
    links = {page: [url for each in lists for url in each.get(page, ())] for page in book}
    pages = {SITE + page: html_page(page, prose(page, 3), links=links[page]) for page in book}
    assert sections_of(tmp_path, pages) == {name: {name, *own} for name, own in chapters.items()}


def test_links_count_once_and_hosts_by_the_pages_of_other_sites(tmp_path):
    pages = {
        f"{SITE}1": html_page(
            "1", prose(1), links=["1", "2", "https://b.test/x", "https://b.test/y"]
        ),
        f"{SITE}2": html_page("2", prose(2), links=["copy", "3", "https://b.test/x"]),
        f"{SITE}3": html_page("3", prose(3)),
        f"{SITE}copy": html_page("3", prose(3)),
    }
    with Corpus.open(make_corpus(tmp_path, pages)) as corpus:
        links = Links(corpus)
        assert links.incoming.tolist() == [0, 1, 1, 2, 1]
        hosts = {host.name: (host.pages, host.linking_pages) for host in links.hosts()}
    assert hosts == {"a.test": (3, 0), "b.test": (0, 2)}
