import pytest

from keywd_scrapy.crawl.config import read_config
from keywd_scrapy.read import readers
from keywd_scrapy.read.page import Page
from keywd_scrapy.read.selectors import Selectors
from tests.support.command import exported, keywd
from tests.support.corpora import prose
from tests.support.server import serve

ONE, TWO, SIDE = prose(1, 3), prose(2, 3), prose(3, 1)
HTML = f"""<title>Rat</title><main><h1>Rat</h1><p class="by">Von Eva Roth</p><p>{ONE}</p>
    <p class="more">{TWO}<span class="x"> Weg.</span></p></main>
    <aside id="side"><p>{SIDE}</p><a href="/a">Mehr</a></aside>"""


@pytest.mark.parametrize(
    ("selectors", "lines"),
    [
        (Selectors(main="#side"), [SIDE, "Mehr"]),
        (Selectors(main="#side", drop="a"), [SIDE]),
        (Selectors(main="span.x"), ["Weg."]),
        (Selectors(drop=".more, .by"), [ONE]),
        (Selectors(main="#none", drop=".x"), [ONE, TWO]),
    ],
)
def test_selectors_choose_the_text_and_nothing_else(selectors, lines):
    page = readers.read(Page.received("https://a.test/", HTML.encode()), selectors)
    assert page.text.split("\n") == lines
    assert (page.title, page.authors, len(page.links)) == ("Rat", ["Eva Roth"], 1)


def test_an_id_in_the_properties_file_is_no_comment(tmp_path):
    path = tmp_path / "a.properties"
    path.write_text("main_selector = #side # the column\ndrop-selector = .a, #b\n")
    assert read_config(path).choices() == {"main_selector": "#side", "drop_selector": ".a, #b"}


def test_a_crawled_corpus_is_read_again_and_remembers(tmp_path):
    options = ["--corpus", tmp_path, "-s", "DOWNLOAD_DELAY=0", "--depth", "0"]
    with serve({"/": HTML}) as site:
        keywd("crawl", site.url("/"), *options)
        keywd("crawl", site.url("/"), *options, "--drop-selector", ".more")
        assert exported(tmp_path)[0]["text"] == ONE
        keywd("crawl", *options, "--refresh")
        assert exported(tmp_path)[0]["text"] == ONE


def test_ingest_takes_them_and_refuses_a_wrong_one(tmp_path):
    (path := tmp_path / "a.html").write_text(HTML, encoding="utf-8")
    command = ["ingest", path, "--corpus", tmp_path / "out", "--no-report", "--main-selector"]
    assert "'p[' is no CSS selector" in keywd(*command, "p[", expect=2).stderr
    keywd(*command, "#side p")
    assert exported(tmp_path / "out")[0]["text"] == SIDE
