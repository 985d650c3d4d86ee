"""keywd as a Scrapy project: what its users expect of one. The components below are theirs."""

import json
import re

import pytest
from itemadapter import ItemAdapter
from scrapy import Request, signals
from scrapy.spidermiddlewares.base import BaseSpiderMiddleware

from keywd_scrapy.corpus import reasons
from tests.support.command import exported, keywd, run_module
from tests.support.crawling import PROJECT, documents, pages_of, reasons_in
from tests.support.server import serve

GRAPH = {"/": ["/a", "/secret", "/skip"], "/a": ["/b"], "/b": [], "/secret": [], "/skip": ["/c"]}
SPIDER = """
import scrapy

class Other(scrapy.Spider):
    name = "other"
    start_urls = [%r]

    def parse(self, response):
        yield {"title": response.css("title::text").get()}
        yield from response.follow_all(css="a[href='/a']")
"""


class Skipping(BaseSpiderMiddleware):
    def get_processed_request(self, request, response):
        return None if request.url.endswith("/skip") else request


class SkippingByHand:
    async def process_spider_output(self, response, result):
        async for output in result:
            if not (hasattr(output, "callback") and output.url.endswith("/skip")):
                yield output


class Rebuilding(BaseSpiderMiddleware):
    def get_processed_request(self, request, response):
        return Request(request.url, headers={"X-Mine": "yes"})


class Censoring:
    def process_item(self, item):
        adapter = ItemAdapter(item)
        adapter["text"] = adapter["text"].replace("verbunden", "verschwiegen")
        adapter["section"] = "Eigenes"
        return item


class Signing:
    def process_request(self, request):
        request.headers["X-Mine"] = "yes"


class Stats:
    @classmethod
    def from_crawler(cls, crawler):
        extension = cls()
        extension.stats = crawler.stats
        crawler.signals.connect(extension.show, signals.spider_closed)
        return extension

    def show(self):
        print(json.dumps(self.stats.get_stats(), default=str))


@pytest.fixture
def site():
    robots = {"/robots.txt": "User-agent: *\nDisallow: /secret"}
    with serve(pages_of(GRAPH) | robots, etags=True) as site:
        yield site


def own(setting, component, order):
    return f"-s{setting}={json.dumps({f'tests.test_scrapy.{component.__name__}': order})}"


def run(site, folder, *more, delay=0):
    common = f"-aseeds={site.url()}", f"-acorpus={folder}", f"-sDOWNLOAD_DELAY={delay}"
    done = run_module("scrapy", "crawl", "keywd", *common, *more, cwd=PROJECT)
    assert done.returncode == 0, done.stderr
    return done


def test_fetch_shell_and_another_spider_work(site, tmp_path):
    (tmp_path / "other.py").write_text(SPIDER % site.url())
    commands = {
        ("fetch", site.url()): "<title>Seite /</title>",
        ("shell", site.url(), "-c", "response.css('title::text').get()"): "Seite /",
        ("runspider", tmp_path / "other.py", "-o", "-:jsonl"): '{"title": "Seite /a"}',
    }
    for command, expected in commands.items():
        done = run_module("scrapy", *command, "-sDOWNLOAD_DELAY=0", cwd=PROJECT)
        assert (done.returncode, done.stderr) == (0, "") and expected in done.stdout


def test_parse_shows_a_pages_item_and_requests(site, tmp_path):
    options = "--spider=keywd", f"-acorpus={tmp_path}", "-sDOWNLOAD_DELAY=0", "--nocolour"
    done = run_module("scrapy", "parse", site.url(), *options, cwd=PROJECT)
    assert done.returncode == 0, done.stderr
    assert "'title': 'Seite /'" in done.stdout and f"<GET {site.url('/a')}>" in done.stdout


def test_a_request_that_a_middleware_builds_anew_keeps_its_depth(site, tmp_path):
    run(site, tmp_path, own("SPIDER_MIDDLEWARES", Rebuilding, 500))
    depths = {d["url"].removeprefix(site.url("")): d["depth"] for d in exported(tmp_path)}
    assert depths == {"/": 0, "/a": 1, "/skip": 1, "/b": 2}


@pytest.mark.parametrize("middleware", [Skipping, SkippingByHand])
def test_a_spider_middleware_filters_requests_in_every_run(site, tmp_path, middleware):
    for more in ([], [], ["-arefresh=1"]):
        run(site, tmp_path, own("SPIDER_MIDDLEWARES", middleware, 500), *more)
    assert "/skip" not in site.fetched
    assert documents(tmp_path, site) == {"/", "/a", "/b"}
    assert reasons_in(tmp_path, site) == {"/secret": reasons.FORBIDDEN, "/skip": reasons.FILTERED}


@pytest.mark.parametrize("order", [150, 350])
def test_a_pipelines_edit_reaches_the_feed_the_corpus_and_the_search(site, tmp_path, order):
    feed = tmp_path / "items.jsonl"
    run(site, tmp_path, own("ITEM_PIPELINES", Censoring, order), "-O", feed)
    items = list(map(json.loads, feed.read_text(encoding="utf-8").splitlines()))
    for pages in (items, exported(tmp_path)):
        assert [(p["section"], p["text"].count("verschwiegen")) for p in pages] == [
            ("Eigenes", 8)
        ] * 4
    assert (
        json.loads(keywd("search", "verschwiegen", "--json", "--corpus", tmp_path).stdout)["total"]
        == 4
    )


def test_own_components_add_to_keywds_and_the_stats_are_scrapys(site, tmp_path):
    more = own("DOWNLOADER_MIDDLEWARES", Signing, 500), own("EXTENSIONS", Stats, 500)
    stats = json.loads(run(site, tmp_path, *more, delay=0.1).stdout)
    assert all(request.headers["X-Mine"] == "yes" for request in site.requests)
    assert "/secret" not in site.fetched and min(site.gaps) >= 0.1
    assert (tmp_path / "index.html").exists()
    assert (stats["request_depth_max"], stats["keywd/outcome/page"]) == (2, 6)  # 2 listings
    assert stats[f"keywd/reason/{reasons.FORBIDDEN}"] == 1


def test_the_manuals_components_work(site, tmp_path):
    manual = (PROJECT / "docs/scrapy.md").read_text(encoding="utf-8")
    (tmp_path / "mine.py").write_text(re.findall(r"```python\n(.*?)```", manual, re.DOTALL)[0])
    settings = [f"-s{setting}" for setting in re.findall(r"-s '(\w+={.*?})'", manual)]
    site.pages |= pages_of({"/": ["/sport/a", "/a?print=1"], "/sport/a": []})
    keywd("crawl", site.url(), "-sDOWNLOAD_DELAY=0", *settings, cwd=tmp_path)
    assert [d["section"] for d in exported(tmp_path / "output")] == [None, "Sport"]
    assert site.fetched == ["/", "/sitemap.xml", "/sport/a"]
