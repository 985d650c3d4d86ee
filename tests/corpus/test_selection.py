import pytest
from hypothesis import given, settings

from keywd_scrapy import KeywdError
from keywd_scrapy.corpus.corpus import require_documents
from tests.support.articles import corpus_of
from tests.support.corpora import prose
from tests.support.queries import expressions

SHARED = prose(1)
PAGES = [
    {
        "url": "https://a.test/blog/haus",
        "title": "Häuser am Markt",
        "text": "Die alte Brücke würde halten.\nDas sagt Merkel zu COVID-19.",
        "published": "2024-03-05T23:30:00+01:00",
        "authors": ["Anna Meier", "Bo Li"],
        "section": "Politik",
        "tags": ["Alte Stadt", "Verkehr"],
        "meta": {"Genre": ["Krimi", "Glosse"], "jahr": 1999, "quelle": {"art": "Funk"}},
    },
    {
        "url": "https://news.a.test/markt",
        "title": "Arbeitsmarkt",
        "text": "Das Haus an der alten Brücke wurde verkauft.",
        "published": "2024-03",
        "authors": ["Jo Meierhof", "Pat O’Neill"],
        "section": "Politik und Geld",
    },
    {"url": "https://b.test/undatiert", "title": "Alt", "text": "Merkel ist alt\nBrücke und Burg"},
    {
        "url": "https://b.test/en",
        "text": "They told us of houses.",
        "lang": "en",
        "published": "2023",
    },
    {"url": "https://b.test/zh", "text": "我们使用数据库管理系统。", "lang": "zh", "kind": "front"},
    {"url": "https://c.test/original", "text": SHARED},
    {"url": "https://d.test/lange/kopie", "text": SHARED[:-40] + " Okapi."},
]


@pytest.fixture(scope="module")
def corpus():
    with corpus_of(PAGES, dedupe="minhash") as opened:
        yield opened


def names(selection):
    return {document.url.rpartition("/")[2] for document in selection}


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("Haus", "haus markt"),
        ("häusern", "haus markt"),
        ("Haus Merkel", "haus"),
        ("Markt", "haus"),
        ("Merkl", ""),
        ("Bürger", ""),
        ("COVID", "haus"),
        ("house", "en"),
        ("US", ""),
        ("数据库", "zh"),
        ("數據庫管理", "zh"),
        ("据库", "zh"),
        ("据管", ""),
        ("Brücke -Merkel", "markt"),
        ("»alte Brücke«", "haus markt"),
        ('Brücke -"alte Brücke"', "undatiert"),
        ('"würde"', "haus"),
        ("intitle:Haus", "haus"),
        ("site:a.test", "haus markt"),
        ("site:a.test/blog site:c.test", "haus original"),
        ("site:d.test", "original"),
        ("site:b.test -lang:de", "en zh"),
        ("after:2024-03-05", "haus"),
        ("after:2024-03", "haus markt"),
        ("before:2.3.2024", "markt en"),
        ("after:2023 before:2024", "en"),
        ("author:meier", "haus"),
        ('author:"Bo Li" author:Meierhof', "haus markt"),
        ("author:O'Neill", "markt"),
        ("section:politik", "haus"),
        ("date:2024-03", "haus markt"),
        ("date:5.3.2024 date:2023", "haus en"),
        ("date:2024-W09", "markt"),
        ("after:2024-03-05T22:30Z", "haus"),
        ("after:2024-03-05T22:31Z", ""),
        ("after:24h", ""),
        ('tag:"alte stadt" tag:Verkehr', "haus"),
        ("tag:Stadt", ""),
        ("url:*a.test/*", "haus markt"),
        ("url:/Blog/* url:https://b.test/e?", "haus"),
        ("url:b.test/en url:b.test/undat", "en"),
        ("url:*/kopie", "original"),
        ("Okapi", "original"),
        ("Haus NOT Merkel", "markt"),
        ("Burg OR Haus site:b.test", "undatiert"),
        ("kind:front", "zh"),
        ("meta.genre:krimi meta.jahr:1999 meta.quelle.art:funk", "haus"),
        ("meta.genre:Roman", ""),
    ],
)
def test_what_a_query_selects(corpus, query, expected):
    assert names(corpus.select(query)) == set(expected.split())


def test_a_selection_is_a_corpus_with_its_own_counts(corpus):
    selection = corpus.select("site:a.test")
    assert (len(selection), selection.df("Merkel"), corpus.df("Merkel")) == (2, 1, 2)
    assert "https://b.test/undatiert" not in selection
    assert selection[0] == corpus["https://news.a.test/markt"]
    assert names(selection.select("Merkel")) == {"haus"}
    assert selection.select("Merkel").whole is corpus
    assert len(corpus.select("")) == len(corpus)
    assert corpus.select("site:d.test")["https://d.test/lange/kopie"].url.endswith("original")


def test_closing_a_selection_leaves_its_corpus_open(corpus):
    with corpus.select("Merkel"):
        pass
    assert corpus[0].text


def test_made_with_resolves_dates_and_counts_undated_pages(corpus):
    made_with = corpus.select("after:2024 Merkel").made_with()
    assert made_with["selection"] == "Merkel after:2024-01-01"
    assert made_with["undated_left_out"] == 1
    assert made_with["revision"] == corpus.store.get("revision")


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("Merkl site:a.test", "no page matches Merkl$"),
        ("Merkel section:Sport", "no page matches section:Sport, of the 2 that"),
        ("Merkel after:2025", r"after:2025-01-01, of the 2 .*undated pages left out: 1\)"),
    ],
)
def test_an_empty_selection_names_the_part_that_emptied_it(corpus, query, message):
    with pytest.raises(KeywdError, match=message):
        require_documents(corpus.select(query).select("Haus"))


def test_a_misspelt_filter_is_an_error(corpus):
    with pytest.raises(KeywdError, match="genre: is no filter"):
        corpus.select("genre:Krimi")


@pytest.mark.parametrize("query", ["Haus OR", "AND Haus", "Haus NOT", "Haus | Stadt"])
def test_an_operator_that_cannot_work_is_an_error(corpus, query):
    with pytest.raises(KeywdError, match=r"lacks a word|is no operator"):
        corpus.select(query)
    assert not corpus.select('Haus "OR" Xyz')


@settings(max_examples=100, derandomize=True, deadline=None)
@given(expressions(["Haus", "Merkel", '"alte Brücke"', "-Burg", "site:b.test", "date:2024"]))
def test_operators_select_what_sets_give(corpus, expression):
    text, evaluate = expression
    selection = corpus.select(text)
    assert set(selection.urls) == evaluate(lambda part: set(corpus.select(part).urls), corpus.urls)
    assert corpus.select(selection.selection.query).urls == selection.urls


def test_a_name_in_a_corpus_without_names_says_so(corpus):
    with pytest.raises(KeywdError, match="the corpus has no names"):
        require_documents(corpus.select("name:Merkel"))


def test_topics_and_names_select_their_pages():
    themes = ["Der Trainer lobt die Mannschaft im Stadion.", "Die Bank senkt den Zins für Kredite."]
    themes += ["Das Theater spielt die Oper mit Orchester.", "Der Sturm bringt Regen und Hagel."]
    with corpus_of([f"{themes[n % 4]} {themes[n % 4]} {prose(n, 1)}" for n in range(48)]) as corpus:
        topic = corpus[0].topic
        members = {document.url for document in corpus if document.topic == topic}
        assert topic and set(corpus.select(f"topic:{topic}").urls) == members
        assert len(corpus.select(f"-topic:{topic}")) == len(corpus) - len(members)
        assert corpus.select("name:Merkel").selection.emptied_by == "name:Merkel"
