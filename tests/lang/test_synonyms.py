import pytest

from keywd_scrapy.lang.names import merged_names
from keywd_scrapy.lang.synonyms import Synonyms
from keywd_scrapy.questions.about import about
from tests.support.topics import corpus_of


def are_one(texts, one, other, lang="de"):
    synonyms = Synonyms((text, lang) for text in texts)
    return synonyms.row(one, lang) == synonyms.row(other, lang)


@pytest.mark.parametrize(
    ("lang", "one", "other", "expected"),
    [
        ("de", "USA", "Vereinigten Staaten", True),
        ("de", "Großbritannien", "Vereinigtes Königreich", True),
        ("en", "UK", "United Kingdom", True),
        ("fr", "ONU", "Nations unies", True),
        ("de", "USA", "Amerika", False),
        ("de", "Niger", "Nigeria", False),
        ("en", "turkey", "Türkiye", False),
        ("xx", "USA", "EU", False),
    ],
)
def test_a_countrys_names(lang, one, other, expected):
    assert are_one([], one, other, lang) == expected


@pytest.mark.parametrize(
    ("text", "short", "long"),
    [
        ("Der Chef der Europäischen Zentralbank (EZB) sprach.", "EZB", "Europäische Zentralbank"),
        ("Das „Bundeskriminalamt“ (BKA) ermittelt.", "BKA", "Bundeskriminalamtes"),
        ("Es half das THW (Technisches Hilfswerk).", "THW", "Technisches Hilfswerk"),
        ("Die Gewerkschaft der Polizei (GdP) warnt.", "GdP", "Gewerkschaft der Polizei"),
    ],
)
def test_an_abbreviation_that_a_text_spells_out(text, short, long):
    assert are_one([text], short, long)
    assert not are_one([], short, long)
    assert not are_one([text], short, "Polizei")


def test_a_party_behind_a_name_is_no_abbreviation():
    texts = ["Christian Daum (CDU) kam.", "Angela Merkel (CDU) ging.", "Eva Roth (CDU) blieb."]
    assert not are_one(texts, "CDU", "Christian Daum")
    assert not are_one(texts[1:2] * 5, "CDU", "Angela Merkel")


def test_an_abbreviation_with_two_meanings_joins_neither():
    texts = ["Die Deutsche Bahn (DB) fährt.", "Die Deutsche Bank (DB) spart."]
    assert not are_one(texts, "DB", "Deutsche Bahn")


def test_about_has_one_row_and_counts_the_pages_of_all_names(tmp_path):
    texts = {
        "http://a/1": ("USA", "Die USA wählen. In den USA ist es spät."),
        "http://a/2": ("USA", "Ein Sturm traf die USA. Die USA helfen."),
        "http://a/3": ("Besuch", "Die Vereinigten Staaten sparen. Die Vereinigten Staaten zahlen."),
    }
    with corpus_of(tmp_path, texts) as corpus:
        rows = [(k.term, k.pages) for k in about(corpus).keywords]
    assert rows[0] == ("USA", 3)
    assert not [term for term, _ in rows if "Staaten" in term]


def test_names_have_one_row_for_a_country():
    usa, states = ("USA", "place"), ("Vereinigte Staaten", "place")
    assert merged_names({usa: 3, states: 2}, "de") == {usa: usa, states: usa}
