"""Phrases in the report's look-up, and the periods of its trends, in real browsers."""

import pytest

from tests.support.articles import news, write_articles
from tests.support.corpora import prose
from tests.support.reports import report
from tests.support.tabs import chromium_tab, firefox_tab

MORE = [
    {"title": "Messe", "text": "Frankfurt am Main feiert das Rote Kreuz. Das Rote Kreuz dankt."},
    {"title": "Fluss", "text": "Ein Kreuz steht in Frankfurt an der Oder. Rote Rosen blühen."},
    {"title": "Frankfurt am Main", "text": prose(70, 2)},
    {"title": "Seilbahnunglück", "text": prose(71, 2), "published": "2024-03-05"},
]


@pytest.fixture(scope="module", params=[chromium_tab, firefox_tab], ids=["chromium", "firefox"])
def tab(request):
    with request.param() as opened:
        yield opened


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return report(write_articles(tmp_path_factory.mktemp("news"), news() + MORE)).parent / "report"


def test_a_phrase_and_a_word_of_a_title_lead_to_their_pages(tab, folder):
    tab.open(folder / "keywords.html")
    tab.fill("Seilbahnunglück")
    tab.expect("output", ["“Seilbahnunglück” stands in 1 title or front"])
    tab.fill("frankfurt am main")
    tab.expect(".results .entries a", ["Messe", "Frankfurt am Main"])
    assert tab.texts("output") == ["1 text has all these words, and 1 more title or front"]
    tab.fill("rote kreuz")
    tab.expect(".results .entries a", ["Messe"])
    tab.choose(".results .entries a", "Messe")
    tab.expect("article mark", ["Rote Kreuz"] * 2)


def test_the_trends_open_with_a_full_period_and_any_can_be_chosen(tab, folder):
    tab.open(folder / "trends.html")
    assert tab.texts(".periods [aria-current]") == ["2024-W09"]
    assert tab.texts(".periods a") == [f"2024-W{week:02}" for week in range(1, 11)]
    assert tab.texts("#falling b") == ["Streik"]
    tab.choose(".periods a", "2024-W10")
    tab.expect(".notice", ["These are too few pages to go by."])
    tab.choose(".periods a", "2024-W03")
    tab.expect("#baseline", ["6 pages, against 12 in the eight periods before."])
