"""The programs, commands and settings in the manual of 1.1.0, which keep working."""

import json
import runpy
import shlex

import pytest

from tests.support.command import exported, keywd
from tests.support.crawling import crawl, pages_of
from tests.support.server import serve

RECIPES = """
keywd crawl demo --keep
keywd trends --by week
keywd trends Wiesachbrücke Windpark --by week
keywd report --where after:2025-12-08 --out this-week
keywd crawl demo --exclude /politik/ --corpus mine
keywd crawl demo --include /politik/ --corpus rival
keywd compare --corpus mine --against rival --where kind:article
keywd kwic Bürgermeisterin --corpus rival
keywd crawl demo
keywd compare section:Politik --where kind:article --unit forms --limit 0 --csv
keywd kwic Stadtrat --where section:Politik --sample 20 --sort right --csv
keywd export --where section:Politik --format txt --out politik
"""
PROPERTIES = r"""
seeds = demo
depth = 2
max_pages = 500
exclude = /suche/ \?page=\d+
keywords = 10
dedupe = minhash
dedupe_threshold = 0.7
sitemaps = no
"""
READING = """
from keywd_scrapy import Corpus

with Corpus.open("output") as corpus:
    print(len(corpus), "documents;", corpus.df("Stadtrat"), "mention the council")
    for document in corpus:
        if count := corpus.tf("Häuser", document):
            print(count, document)
    graph = corpus[0].to_dot()
"""
ASKING = """
from keywd_scrapy import Corpus, compare, kwic

with Corpus.open("output") as corpus:
    december = corpus.select("after:2025-12")
    for row in compare(december, limit=5).terms:
        print(row.term, row.a, row.b, row.g2)
    print(kwic(december, "Stadtrat", any_form=True).total)
"""
EXTRACTOR = '''
from keywd_scrapy import Document, Keyword, Statistics


class LongWords:
    """Prefers long, rare compounds."""

    name = "long"

    def extract(self, document: Document, corpus: Statistics, count: int) -> list[Keyword]:
        scored = [
            Keyword(term, tf * len(term) / corpus.df(term, document.lang))
            for term, tf in document.terms.items()
        ]
        return sorted(scored, key=lambda keyword: (-keyword.score, keyword.term))[:count]
'''
COMPONENTS = """
from itemadapter import ItemAdapter
from scrapy.spidermiddlewares.base import BaseSpiderMiddleware


class Sections:
    def process_item(self, item):
        page = ItemAdapter(item)
        if "/sport/" in page["url"]:
            page["section"] = "Sport"
        return item


class NoPrintVersions(BaseSpiderMiddleware):
    def get_processed_request(self, request, response):
        return None if "print=" in request.url else request
"""
FIELDS = {
    "about": "keywords topics names",
    "audit": "findings unchecked",
    "compare section:Politik": "terms made_with",
    "kwic Stadtrat --any-form --width 30 --seed 1": "total",
    "search Stadtrat --rank cosine --page 1": "results total",
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """One in which a reader has followed the recipes."""
    (folder := tmp_path_factory.mktemp("reader")).joinpath("res").mkdir()
    (folder / "res/keywd.properties").write_text(PROPERTIES, encoding="utf-8")
    for line in RECIPES.strip().splitlines():
        keywd(*shlex.split(line)[1:], cwd=folder)
    return folder


def test_its_recipes(folder):
    assert "Wiesachbrücke" in (folder / "this-week/index.html").read_text(encoding="utf-8")
    assert all("/politik/" in page["url"] for page in exported(folder / "rival") if page["depth"])
    assert (folder / "politik/metadata.csv").exists()


@pytest.mark.parametrize("command", FIELDS)
def test_its_json(folder, command):
    answer = json.loads(keywd(*command.split(), "--json", cwd=folder).stdout)
    assert answer.keys() >= set(FIELDS[command].split())


def test_its_programs(folder, monkeypatch, capsys):
    monkeypatch.chdir(folder)
    (folder / "program.py").write_text(READING + ASKING, encoding="utf-8")
    runpy.run_path("program.py")
    first, *others, total = capsys.readouterr().out.splitlines()
    assert first.startswith("36 documents; ") and int(total) > 0
    assert any("Wärmeplanung <http" in line for line in others)


def test_its_extractor(folder):
    (folder / "longwords.py").write_text(EXTRACTOR, encoding="utf-8")
    own = "KEYWD_EXTRACTORS=longwords.LongWords,keywd_scrapy.extractors.tfidf.TfIdf"
    page = json.loads(keywd("export", "-s", own, cwd=folder).stdout.splitlines()[0])
    assert list(map(len, page["keywords"].values())) == [10, 10]


def test_its_components_and_settings(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text(COMPONENTS, encoding="utf-8")
    settings = {
        "ITEM_PIPELINES": '{"mine.Sections": 150}',
        "SPIDER_MIDDLEWARES": '{"mine.NoPrintVersions": 500}',
        "KEYWD_HEADERS": "Cookie: consent=yes",
        "DOWNLOAD_SLOTS": '{"zeit.de": {"delay": 3}}',
    }
    with serve(pages_of({"/": ["/sport/", "/?print=1"], "/sport/": []})) as site:
        crawl("output", site.url(), **settings)
    assert site.fetched == ["/", "/sport/"] and site.requests[-1].headers["Cookie"] == "consent=yes"
    assert [page["section"] for page in exported("output")] == [None, "Sport"]
