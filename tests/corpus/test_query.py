from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from keywd_scrapy.corpus.query import Filter, Query, QueryError, first_day, parse

TODAY = date(2024, 3, 12)


@pytest.mark.parametrize(
    ("text", "words", "phrases", "exclusions"),
    [
        ('Markt "alte Brücke" -Rathaus', ["Markt"], ["alte Brücke"], ["Rathaus"]),
        ("«mot de passe» »alte Brücke« „a b“", [], ["mot de passe", "alte Brücke", "a b"], []),
        ("« mot de passe » -»a b«", [], ["mot de passe"], ["a b"]),
        ("‚alte Brücke‘ -‘l’eau d’ici’ 『a b』", [], ["alte Brücke", "a b"], ["l’eau d’ici"]),
        ("l‘eau d’ici ‘tis", ["l‘eau", "d’ici", "‘tis"], [], []),
        ("`df -h` oder (ls -l)?", ["oder"], ["df -h", "ls -l"], []),
        ("g++ c# port:8080", ["g++", "C#", "port:8080"], [], []),
        ("dpkg -i paket.deb", ["paket.deb"], ["dpkg -i"], []),
        ("ls -la -Ordner", [], ["ls -la"], ["Ordner"]),
        ("kill -9 tar -x -f", [], ["kill -9", "tar -x -f"], []),
        ("Vitamin -C format -pdf", ["Vitamin", "format"], [], ["C", "pdf"]),
        ('E-Mail --help "offen', ["E-Mail", "--help", "offen"], [], []),
        ("c++ std::vector http://a.test/x", ["C++", "std::vector", "http://a.test/x"], [], []),
        ("Autor:innen 12:30 xmlns:a", ["Autor:innen", "12:30", "xmlns:a"], [], []),
        ("Kind: Ratgeber", ["Kind:", "Ratgeber"], [], []),
    ],
)
def test_words_phrases_and_exclusions(text, words, phrases, exclusions):
    assert parse(text) == Query(tuple(words), tuple(phrases), tuple(exclusions), ())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("after:2024", Filter("after", "2024-01-01")),
        ("AFTER:2024-03", Filter("after", "2024-03-01")),
        ("before: 2024-03-05", Filter("before", "2024-03-05")),
        ("before:5.3.2024", Filter("before", "2024-03-05")),
        ("after:2024-W10", Filter("after", "2024-03-04")),
        ("after:7d", Filter("after", "2024-03-05")),
        ("site:https://www.A.test/Blog/", Filter("site", "a.test/blog")),
        ("-lang:de-AT", Filter("lang", "de", True)),
        ("author:„Anna Meier“", Filter("author", "Anna Meier")),
        ("kind:Front", Filter("kind", "front")),
        ("Meta.Genre:Krimi", Filter("meta.Genre", "Krimi")),
    ],
)
def test_filters(text, expected):
    assert parse(text, today=TODAY) == Query((), (), (), (expected,))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("aftr:2006", "aftr: is no filter; did you mean after:?"),
        ("Merkel autor:Meier", "did you mean author:?"),
        ("stie:a.test", "did you mean site:?"),
        ("Haus lanf:de", "did you mean lang:?"),
        ("Merkel year:2006", "year: is no filter; there are site:, lang:, after:"),
        ("bis:5.3.2024", "bis: is no filter"),
        ("titel:Haus", "did you mean intitle:?"),
        ("after:gestern", "cannot read after:gestern: a date is 2024,"),
        ("before:30.2.2024", "cannot read before:30.2.2024"),
        ("after:99999999999d", "cannot read after:99999999999d"),
        ("after:{x}", "cannot read after:{x}"),
        ("kind:Artikel", "article, front, paywall"),
        ("lang:deutsch", "such as de or fr"),
    ],
)
def test_a_wrong_filter_is_named(text, message):
    with pytest.raises(QueryError) as raised:
        parse(text)
    assert message in str(raised.value)


@pytest.mark.parametrize("text", ["genre:Krimi", "author:", "kind: Ratgeber"])
def test_a_selection_refuses_what_a_search_takes_for_words(text):
    assert parse(text).words
    with pytest.raises(QueryError, match=text.partition(":")[0]):
        parse(text, strict=True)


def test_filters_of_one_name_are_alternatives_but_for_dates_and_exclusions():
    query = parse("site:a site:b after:2020 after:2021 -site:c -site:d")
    groups = [" ".join(map(str, group)) for group in query.filter_groups()]
    assert groups == ["site:a site:b", "after:2020-01-01", "after:2021-01-01", "-site:c", "-site:d"]


def test_a_date_without_its_day_is_its_first():
    dates = [None, "2024", "2024-03", "2024-03-05", "2024-03-05T23:30:00-05:00"]
    assert list(map(first_day, dates)) == [None, "2024-01-01", "2024-03-01", *["2024-03-05"] * 2]


PARTS = ["Haus", "ls", "-", "-l", '"', "»", " ", " ", "site:", "author:", "after:", "7d", "ü", ":"]


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PARTS), max_size=8).map("".join) | st.text(max_size=20))
def test_any_text_is_read_or_refused_and_its_spelling_reads_the_same(text):
    try:
        query = parse(text, strict=True, today=TODAY)
    except QueryError as error:
        assert "\n" not in str(error)
    else:
        again = parse(str(query), strict=True)
        assert (again.phrases, again.filters) == (query.phrases, query.filters)
