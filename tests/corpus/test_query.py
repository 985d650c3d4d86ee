from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from keywd_scrapy.corpus.dates import first_day, read_moment
from keywd_scrapy.corpus.query import MAX_NESTING, Not, QueryError, Text, parse

NOW = datetime(2024, 3, 12, 9, 30, tzinfo=UTC)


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
    texts = [part for part in parse(text).parts if isinstance(part, Text)]
    assert [own.text for own in texts if not (own.quoted or own.whole)] == words
    assert [own.text for own in texts if own.quoted or own.whole] == phrases
    assert [part.part.text for part in parse(text).parts if isinstance(part, Not)] == exclusions


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("after:2024", "after:2024-01-01"),
        ("AFTER:2024-03", "after:2024-03-01"),
        ("before: 2024-03-05", "before:2024-03-05"),
        ("before:5.3.2024", "before:2024-03-05"),
        ("after:2024-W10", "after:2024-03-04"),
        ("after:7d", "after:2024-03-05"),
        ("after:24h", "after:2024-03-11T09:30:00+00:00"),
        ("date:3.2024 date:2024-w10 date:1d", "(date:2024-03 OR date:2024-W10 OR date:2024-03-11)"),
        ("site:https://www.A.test/Blog/", "site:a.test/blog"),
        ("(url:https://a.test/Bonn_(Stadt))", 'url:"https://a.test/Bonn_(Stadt)"'),
        ("-lang:de-AT", "-lang:de"),
        ("author:„Anna Meier“", 'author:"Anna Meier"'),
        ("kind:Front", "kind:front"),
        ("Meta.Genre:Krimi", "meta.Genre:Krimi"),
        ("site:a tag:x site:b tag:y -site:c", "(site:a OR site:b) tag:x tag:y -site:c"),
        ("a OR b AND NOT c", "(a OR (b AND NOT c))"),
        ("(a OR b)NOT(c d)", "((a OR b) AND NOT (c AND d))"),
        ("after:2024 a OR b", "(a OR b) after:2024-01-01"),
        ('a -(b OR "c d") printf()', 'printf() (a AND NOT (b OR "c d"))'),
        ("AND function (Calc", "AND function Calc"),
        ("a or b ORT", "a or b ORT"),
    ],
)
def test_how_filters_and_operators_are_read(text, expected):
    assert str(parse(text, now=NOW)) == expected


def test_hours_days_and_dates_are_moments():
    assert read_moment("36H", NOW) == datetime(2024, 3, 10, 21, 30, tzinfo=UTC)
    assert read_moment("7d", NOW) == datetime(2024, 3, 5, 9, 30, tzinfo=UTC)
    assert read_moment("2024-03-12T10:30+01:00") == NOW
    assert read_moment("5.3.2024") == datetime(2024, 3, 5).astimezone()
    with pytest.raises(ValueError, match="a date is"):
        read_moment("9" * 20 + "h")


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
        ("date:24h", "cannot read date:24h"),
        ("(a OR b", "brackets do not pair up"),
        ("a) OR b", "brackets do not pair up"),
        ("(" * 2000 + "a OR b" + ")" * 2000, f"nested {MAX_NESTING} deep"),
        ("kind:Artikel", "article, front, paywall"),
        ("lang:deutsch", "such as de or fr"),
    ],
    ids=lambda text: text[:30],
)
def test_what_cannot_be_read_is_named(text, message):
    with pytest.raises(QueryError) as raised:
        parse(text)
    assert message in str(raised.value)


@pytest.mark.parametrize("text", ["genre:Krimi", "author:", "kind: Ratgeber"])
def test_a_selection_refuses_what_a_search_takes_for_words(text):
    assert all(isinstance(part, Text) for part in parse(text).parts)
    with pytest.raises(QueryError, match=text.partition(":")[0]):
        parse(text, strict=True)


def test_a_date_without_its_day_is_its_first():
    dates = [None, "2024", "2024-03", "2024-03-05", "2024-03-05T23:30:00-05:00"]
    assert list(map(first_day, dates)) == [None, "2024-01-01", "2024-03-01", *["2024-03-05"] * 2]


PARTS = ["Haus", "ls", "-", "-l", '"', "»", " ", " ", "site:", "author:", "after:", "7d", "ü", ":"]
PARTS += [" OR ", " AND ", "NOT ", "(", ")"]


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PARTS), max_size=8).map("".join) | st.text(max_size=20))
def test_any_text_is_read_or_refused_and_its_spelling_reads_the_same(text):
    try:
        query = parse(text, strict=True, now=NOW)
    except QueryError as error:
        assert "\n" not in str(error)
    else:
        assert str(parse(str(query), strict=True)).replace('"', "") == str(query).replace('"', "")
