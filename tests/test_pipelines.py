import json
import os
import time

import pytest
from scrapy.exceptions import DropItem

from keywd_scrapy import settings
from keywd_scrapy.corpus import reasons
from tests.support.command import exported
from tests.support.crawling import column, documents, page, pages_of, reasons_in, scrapy_crawl
from tests.support.server import serve

METADATA = ("kind", "published", "modified", "fetched", "authors", "section", "description")
METADATA += ("tags", "media_type", "meta")


class Choosy:
    def process_item(self, item):
        if item.url.endswith("/dropped"):
            raise DropItem("not wanted")
        if item.url.endswith("/raises"):
            raise ValueError("a bug")
        return item


class Filing:
    def process_item(self, item):
        item.section = item.url.rpartition("/")[2]
        return item


class Slow:
    def process_item(self, item):
        time.sleep(1.1)
        return item


class Discreet:
    def process_item(self, item):
        if "geheim" in item.title:
            raise DropItem("not wanted")
        return item


def run(site, folder, *more, **options):
    common = f"-aseeds={site.url()}", f"-acorpus={folder}", "-sDOWNLOAD_DELAY=0"
    return scrapy_crawl(*common, *more, **options)


def test_the_feed_holds_each_page_once_even_when_nothing_is_fetched(tmp_path):
    pages = pages_of({"/": ["/a", "/copy", "/print", "/missing"], "/a": []})
    canonical = page("/a", head='<link rel="canonical" href="/a">').replace("</p>", " Druck.</p>")
    feed = tmp_path / "items.jsonl"
    with serve(pages | {"/copy": pages["/a"], "/print": canonical}, etags=True) as site:
        feeds = []
        for more in ([], [], ["-arefresh=1"]):
            run(site, tmp_path, "-adepth=2", "-O", feed, *more)  # with a depth, in link order
            feeds.append(list(map(json.loads, feed.read_text(encoding="utf-8").splitlines())))
    assert feeds[0] == feeds[1] == feeds[2]
    assert [item["url"] for item in feeds[0]] == [site.url(), site.url("/a")]
    assert feeds[0][1].keys() == {"url", "depth", "title", "lang", "text", "links", *METADATA}
    assert (feeds[0][1]["title"], feeds[0][1]["depth"]) == ("Seite /a", 1)
    assert documents(tmp_path, site) == {"/", "/a", "/copy", "/print"}
    assert "/copy" in column(tmp_path, "document", site, "aliases")


@pytest.mark.parametrize("depth", ["2", "all"])
def test_the_feed_has_an_article_and_not_its_print_version(tmp_path, depth):
    articles = [f"/text-{letter}" for letter in "abcdef"]
    pages = {path: page(path) for path in articles}
    pages |= {f"/print{path}": pages[path] for path in articles}
    pages["/"] = page("/", *(f"/print{path}" for path in articles), *articles)
    with serve(pages) as site:
        run(site, tmp_path, f"-adepth={depth}", "-O", feed := tmp_path / "items.jsonl")
    fed = [json.loads(line)["url"] for line in feed.read_bytes().splitlines()]
    assert sorted(fed) == [site.url(path) for path in ("/", *articles)]


def test_the_feed_and_the_corpus_agree_on_when_a_page_was_fetched(tmp_path):
    pipelines = settings.ITEM_PIPELINES | {"tests.test_pipelines.Slow": 350}
    more = f"-sITEM_PIPELINES={json.dumps(pipelines)}", "-O", (feed := tmp_path / "items.jsonl")
    with serve(pages_of({"/": []})) as site:
        run(site, tmp_path, *more, env=os.environ | {"PYTHONPATH": "."})
    assert json.loads(feed.read_bytes())["fetched"] == exported(tmp_path)[0]["fetched"]


def test_a_users_pipeline_may_drop_pages_and_its_errors_fail_the_run(tmp_path):
    pipelines = settings.ITEM_PIPELINES | {"tests.test_pipelines.Choosy": 350}
    with serve(pages_of({"/": ["/raises", "/dropped"], "/dropped": ["/z"], "/z": []})) as site:
        site.pages["/raises"] = page("raises")
        more = f"-sITEM_PIPELINES={json.dumps(pipelines)}"
        said = run(site, tmp_path, more, expect=1, env=os.environ | {"PYTHONPATH": "."})
    assert said.splitlines()[-1].endswith("failed: ValueError: a bug")
    assert documents(tmp_path, site) == {"/", "/z"}
    assert reasons_in(tmp_path, site) == {
        "/dropped": reasons.DROPPED,
        "/raises": reasons.PROCESSING_ERROR,
    }


def test_a_feed_that_cannot_be_written_fails_the_run(tmp_path):
    (tmp_path / "items.jsonl").mkdir()
    with serve({"/": page("/")}) as site:
        said = run(site, tmp_path, "-O", tmp_path / "items.jsonl", expect=1)
    assert said.splitlines()[-1].endswith("items.jsonl: Is a directory")
    assert documents(tmp_path, site) == {"/"}


def test_a_copy_keeps_its_own_edits_and_brings_no_dropped_text_back(tmp_path):
    pipelines = {"tests.test_pipelines.Filing": 150, "tests.test_pipelines.Discreet": 250}
    pages = dict.fromkeys(["/a", "/b"], page("geheim")) | dict.fromkeys(["/c", "/d"], page("offen"))
    with serve(pages | {"/": page("/", *pages)}) as site:
        more = f"-sITEM_PIPELINES={json.dumps(pipelines)}"
        run(site, tmp_path, more, env=os.environ | {"PYTHONPATH": "."})
    assert documents(tmp_path, site) == {"/", "/c", "/d"}
    sections = column(tmp_path, "section", site, "contents")
    assert (sections["/c"], sections["/d"]) == ("c", "d")
