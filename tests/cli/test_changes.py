import json
import shutil

import pytest

from keywd_scrapy import Corpus
from keywd_scrapy.questions.past_counts import counts_by_crawl
from tests.support.command import keywd
from tests.support.corpora import html_page, prose
from tests.support.server import Reply, serve

PLANTED = "Der Zeppelin ist da, und mit dem Zeppelin kam ein Luftschiffer aus dem Zeppelin heraus."


def site_pages(banner, day, texts, linked):
    """A site whose banner and date line stand inside the article, like any paragraph."""

    def page(name, links=()):
        return html_page(name, banner, f"Stand: {day}.03.2026", *texts[name], links=links)

    return {f"/{name}": page(name) for name in texts} | {"/": page("start", linked)}


def crawl(site, corpus, *options):
    keywd("crawl", site.url(), "--corpus", corpus, "-s", "DOWNLOAD_DELAY=0", *options)


def changes(corpus):
    return json.loads(keywd("changes", "--json", "--corpus", corpus).stdout)


@pytest.fixture(scope="module")
def refreshed(tmp_path_factory):
    corpus = tmp_path_factory.mktemp("corpus")
    names = ["start", "edited", "removed", "orphaned", "failing", *"abcd"]
    texts = {name: [prose(name)] for name in names}
    with serve(site_pages("Wir feiern heute das Fest der Vereine.", 1, texts, names)) as site:
        crawl(site, corpus)
        assert "--refresh" in keywd("changes", "--corpus", corpus, expect=1).stderr
        texts |= {"added": [prose("added", 2), PLANTED]}
        texts |= {name: [prose(name), PLANTED] for name in ("start", "edited")}
        del texts["removed"]
        linked = [name for name in texts if name != "orphaned"]
        site.pages = site_pages("Unser Laden hat ab sofort länger auf.", 2, texts, linked)
        site.pages["/failing"] = Reply("", 500)
        crawl(site, corpus, "--refresh", "-s", "RETRY_TIMES=0")
        yield site, corpus


def test_only_real_changes_are_named(refreshed):
    site, corpus = refreshed
    found = changes(corpus)
    paths = {"new": ["/added"], "changed": ["/", "/edited"], "gone": ["/removed"]}
    for kind, expected in (paths | {"unlinked": ["/orphaned"]}).items():
        assert found[kind] == [site.url(path) for path in expected]
    assert [shift["term"] for shift in found["rising"]] == ["Zeppelin"]
    assert "Luftschiffer" in found["rising"][0]["related"]
    assert found["rising"][0]["pages"] == [site.url(path) for path in ("/", "/added", "/edited")]


def test_the_terminal_shows_passages_and_reasons(refreshed):
    text = keywd("changes", "--corpus", refreshed[1]).stdout
    assert f"+ {PLANTED}" in text
    assert "/removed  (HTTP 404)" in text


def test_a_further_crawl_of_the_same_site_reports_nothing_and_gives_a_trend(refreshed, tmp_path):
    site, corpus = refreshed
    copy = shutil.copytree(corpus, tmp_path / "copy")
    crawl(site, copy, "--refresh", "-s", "RETRY_TIMES=0")
    assert {name: value for name, value in changes(copy).items() if value} == {"unchecked": 1}
    with Corpus.open(copy) as opened:
        now = {"Zeppelin": sum(document.text.count("Zeppelin") for document in opened)}
        points = counts_by_crawl(opened, now)["Zeppelin"]
    assert [point.occurrences for point in points] == [0, 9, 9]
