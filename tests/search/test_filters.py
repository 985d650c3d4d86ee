"""A selection is the oracle for what a filter keeps."""

from functools import cache, partial

import pytest
from hypothesis import given, settings

from keywd_scrapy.corpus.corpus import Corpus
from keywd_scrapy.corpus.query import QueryError
from keywd_scrapy.search.answer import FACETS, MAX_PAGE, PAGE_SIZE
from keywd_scrapy.search.filters import facet_values
from tests.support.command import keywd
from tests.support.queries import expressions
from tests.support.searching import ingest

RECORDS = [
    {"id": "a", "published": "2023", "authors": ["Anna Meier"], "section": "Stadt und Land"},
    {"id": "b", "published": "2024-03", "authors": ["Jo Meier-Lang"], "section": "stadt und land"},
    {"id": "c", "published": "2024-03-05T10:00:00+01:00", "meta": {"Genre": ["Krimi", 7]}},
    {"id": "d", "published": "1961-08-13", "meta": {"ort": {"plz": "01067"}}, "lang": "en"},
    {"id": "e", "tags": ["Zoo"], "title": "Alte Häuser", "meta": {"genre": "x" * 300}},
]
NAMES = [("Anna Bonn", "person"), ("Bonn", "place"), ("Uni Bonn", "organisation")]
NAMES.append(("Europäische Zentralbank", "organisation"))
for record, (name, kind) in zip(RECORDS, NAMES, strict=False):
    record |= {"text": f"Zebra: {name}", "names": [{"name": name, "type": kind, "count": 1}]}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpus")
    keywd("ingest", "demo", "--corpus", folder, "--no-report", "--workers", 1)
    return ingest(folder, [{"lang": "de", "text": "Zebra"} | record for record in RECORDS])


@pytest.fixture(scope="module")
def engine(engine_for, folder):
    return engine_for(folder)


@cache
def every_url(engine, query):
    pages = range(1, engine.search(query).total // PAGE_SIZE + 2)
    return {url for page in pages for url in engine.urls(query, page=page)}


@pytest.mark.parametrize(
    "query",
    [
        "after:2024-03 before:2025",
        "Zebra after:2.3.2024",
        "Zebra before:2023-01-02",
        "Zebra -after:2024",
        "date:2024-03 date:1961",
        "after:2024-03-05T09:00Z before:2024-03-05T09:01Z",
        "url:c url:*.example/*a*",
        "tag:zoo",
        "NOT Zebra",
        "author:meier",
        'author:"Anna Meier" author:Meier-Lang',
        'section:"STADT UND LAND"',
        "section:Sport section:Kultur",
        "kind:front",
        "intitle:Haus",
        'intitle:"alte Häuser" -lang:en',
        "meta.genre:krimi meta.genre:7",
        "meta.ort.plz:01067",
        f"meta.genre:{'x' * 300}",
        "topic:1",
        "name:bonn",
        "name:Zentralbank",
        'name:"Europäischen Zentralbank"',
    ],
    ids=lambda query: query[:40],
)
def test_a_filter_keeps_what_it_selects(engine, folder, query):
    with Corpus.open(folder) as corpus:
        assert every_url(engine, query) == set(corpus.select(query).urls) != set()


@settings(max_examples=40, derandomize=True, deadline=None)
@given(expressions(["Zebra", "Bonn", "Zentralbank", "lang:en", "before:2024", "intitle:Haus"]))
def test_operators_find_what_sets_give(engine, expression):
    text, evaluate = expression
    expected = evaluate(partial(every_url, engine), every_url(engine, "NOT xqz"))
    assert engine.search(text, page=MAX_PAGE).total == len(expected)
    assert set(engine.urls(text)) <= expected


def test_names_and_the_labels_of_topics_select_alike(engine, folder):
    with Corpus.open(folder) as corpus:
        names = sorted({name.name for document in corpus for name in document.names})[:12]
        assert names
        queries = [f'name:"{text}"' for name in names for text in (name, name.split()[-1].lower())]
        queries += [f'topic:"{t.keywords[0]}"' for t in corpus.annotations.topics.values()]
        for query in queries:
            assert every_url(engine, query) == set(corpus.select(query).urls), query


@pytest.mark.parametrize("query", ["aftr:2024 Zebra", "after:gestern", "kind:roman"])
def test_a_filter_that_cannot_be_read_is_named(engine, query):
    with pytest.raises(QueryError, match=query.split(":")[0]):
        engine.search(query)


def test_hits_have_their_dates_and_authors_and_can_be_ordered_by_date(engine):
    results = engine.search("Zebra", "date").results
    assert [result.url for result in results] == list("cbade")
    assert (results[2].published, results[2].authors) == ("2023", ["Anna Meier"])


def test_a_date_filter_counts_the_undated_pages_that_it_left_out(engine):
    queries = ("Zebra after:2024", "Zebra", "Zebra lang:en before:2000", "after:2024 intitle:Haus")
    assert [engine.search(query).undated for query in queries] == [1, 0, 0, 1]


def test_a_facets_count_is_the_total_of_choosing_it(engine):
    facets = engine.search("Zebra Stadt").facets
    assert tuple(facets) == FACETS and all(facets.values())
    for name, values in facets.items():
        for value in values:
            assert engine.search("Zebra Stadt", chosen=((name, value.value),)).total == value.pages


def test_only_a_facets_largest_values_are_counted():
    values = facet_values("section", {f"{n}\t{n}": n for n in range(1, 61)})
    assert [value.pages for value in values] == list(range(60, 10, -1))


def test_a_chosen_facet_still_counts_its_other_values(engine):
    facets = engine.search("Zebra", chosen=(("year", "2023"),)).facets
    assert {v.value: v.pages for v in facets["year"]} == {"2024": 2, "2023": 1, "1961": 1}
    assert [(v.value, v.pages) for v in facets["section"]] == [("Stadt und Land", 1)]
