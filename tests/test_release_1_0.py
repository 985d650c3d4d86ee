"""The promise that a program written against a release keeps working. This one is for 1.0.0."""

import json
import os
import re
import subprocess
import urllib.request

import pytest

from keywd_scrapy import Corpus, Document, Extractor, KeywdError, Keyword, Link, Statistics
from tests.support.command import KEYWD, keywd, run_module
from tests.support.corpora import html_page
from tests.support.server import serve

TEXT = "Die Häuser an der Brücke stehen leer, und das Haus am Hafen wird im Sommer verkauft."
SETTINGS = """
from keywd_scrapy.settings import *

KEYWD_EXTRACTORS = [
    "keywd_scrapy.extractors.phrases.Phrases",
    "keywd_scrapy.extractors.tf.TermFrequency",
    "keywd_scrapy.extractors.tfidf.TfIdf",
    "program.Long",
]
ITEM_PIPELINES = {
    "keywd_scrapy.pipelines.ExtractPipeline": 100,
    "keywd_scrapy.pipelines.DedupePipeline": 200,
    "keywd_scrapy.pipelines.TokenizePipeline": 300,
    "program.Printing": 350,
    "keywd_scrapy.pipelines.IndexPipeline": 400,
}
DOWNLOADER_MIDDLEWARES = {
    "scrapy.downloadermiddlewares.robotstxt.RobotsTxtMiddleware": None,
    "keywd_scrapy.middlewares.robots.RobotsMiddleware": 100,
    "keywd_scrapy.middlewares.headers.HeadersMiddleware": 710,
    "keywd_scrapy.middlewares.demo.DemoMiddleware": 740,
    "keywd_scrapy.middlewares.pacing.PacingMiddleware": 950,
}
EXTENSIONS = {
    "keywd_scrapy.extensions.ProgressBar": 100,
    "keywd_scrapy.extensions.ClosingReport": 200,
}
"""
PROGRAM = """
import json
from keywd_scrapy import Keyword
from keywd_scrapy.items import Page

class Long:
    name = "long"

    def extract(self, document, corpus, count):
        assert len(corpus) == 2 and corpus.lang == "de"
        return [Keyword(t, len(t) / corpus.df(t, document.lang)) for t in document.terms][:count]

class Printing:
    def process_item(self, item):
        assert isinstance(item, Page)
        print(json.dumps([item.url, item.depth, item.title, item.lang, item.text, item.links]))
        return item
"""


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """A folder with a user's settings and code, their site, and what their pipeline has seen."""
    folder = tmp_path_factory.mktemp("project")
    (folder / "own_settings.py").write_text(SETTINGS)
    (folder / "program.py").write_text(PROGRAM)
    front = html_page("Start", "Das ist die Seite der Stadt mit den Nachrichten.", links=["/a"])
    with serve({"/": front, "/a": html_page("Altstadt", TEXT)}) as site:
        arguments = f"-aseeds={site.url()}", "-adepth=1", "-acorpus=output", "-sDOWNLOAD_DELAY=0"
        env = os.environ | {"SCRAPY_SETTINGS_MODULE": "own_settings"}
        done = run_module("scrapy", "crawl", "keywd", *arguments, cwd=folder, env=env)
    assert done.returncode == 0, done.stderr
    return folder, site, list(map(json.loads, done.stdout.splitlines()))


def test_its_settings_pipeline_and_item(project):
    _, site, (front, article) = project
    assert front[5] == [{"url": site.url("/a"), "anchor": "Verweis"}]
    assert article == [site.url("/a"), 1, "Altstadt", "de", TEXT, []]


def test_its_python_names(project):
    folder, site, _ = project
    with Corpus.open(folder=folder / "output") as corpus:
        article, front = corpus
        assert isinstance(article, Document) and corpus[0] == corpus[site.url("/a")] == article
        assert (len(corpus), corpus.lang, corpus.resolve(url="http://a.example/")) == (
            2,
            "de",
            None,
        )
        assert corpus.tf(word="Häuser", document=article) == article.tf(word="Haus") == 2
        assert (corpus.df(word="Haus", lang="de"), corpus.df("und")) == (1, 0)
        assert (article.title, article.text, article.kind) == ("Altstadt", TEXT, "article")
        assert (article.depth, article.duplicates, article.terms["Haus"]) == (1, (), 2)
        assert front.links == (Link(url=site.url("/a"), anchor="Verweis", follow=True),)
        assert article.pagerank > front.pagerank and article.url in str(article)
        assert "graph" in corpus.to_dot() and "Altstadt" in article.to_dot()
    assert Keyword(term="Haus", score=2).term == "Haus" and Extractor.extract and Statistics.df
    with pytest.raises(KeywdError):
        Corpus.open(folder / "none")


def test_its_flags(project):
    folder, site, _ = project

    def run(*arguments):
        return keywd(*arguments, "--corpus", "output", cwd=folder).stdout

    own = "KEYWD_EXTRACTORS=program.Long,keywd_scrapy.extractors.tfidf.TfIdf"
    article = json.loads(run("export", "--keywords", 2, "-s", own).splitlines()[0])
    assert {name: len(found) for name, found in article["keywords"].items()} == {
        "long": 2,
        "tfidf": 2,
    }
    assert article.keys() >= {
        "url",
        "title",
        "lang",
        "text",
        "links",
        "depth",
        "duplicates",
        "pagerank",
    }
    assert "Altstadt" in run("export", "--format", "csv")
    assert json.loads(run("search", "Haus", "--json"))["results"][0]["url"] == site.url("/a")
    run("report", "--set", "KEYWD_REPORT_LANGUAGE=en")


def test_its_routes(project):
    folder, site, _ = project
    command = [*KEYWD, "serve", "--port", "0"]
    with subprocess.Popen(command, cwd=folder, stderr=subprocess.PIPE, text=True) as server:
        try:
            address = next(
                found[0] for line in server.stderr if (found := re.search(r"http://[\d.:]+", line))
            )

            def get(route):
                with urllib.request.urlopen(address + route) as response:
                    return response.read().decode()

            found = json.loads(get("/api/search?q=Haus&page=1&rank=bm25"))
            assert (found["total"], found["results"][0]["url"]) == (1, site.url("/a"))
            assert "Hafen" in get("/api/suggest?q=Haf")
            assert "Altstadt" in get("/?q=Haus") and "<html" in get("/index.html")
            assert json.loads(get("/health")) == {"status": "ok", "pages": 2}
        finally:
            server.terminate()
