import pytest

from keywd_scrapy.search.query import parse
from keywd_scrapy.search.reading import Reading
from keywd_scrapy.search.snippets import SNIPPET_LENGTH, Marker

FILLER = "Davon handelt dieser Satz nicht. "


def snippet(query, text, lang="de"):
    return Marker(Reading(parse(query), (lang,), {})).snippet(text)


def marked(found):
    return [found.text[start:end] for start, end in found.marks]


@pytest.mark.parametrize(
    ("lang", "query", "text", "words"),
    [
        ("de", "Markt", "Die Marke am Arbeitsmarkt, Märkte.", ["Arbeitsmarkt", "Märkte"]),
        ("de", "Muenchen", "İİİ München oder MUENCHEN", ["München", "MUENCHEN"]),
        ("de", "Häuser", "Ein Haus, kein Haufen", ["Haus"]),
        ("de", "strasse gross", "Die große Straße", ["große", "Straße"]),
        ("de", "das Haus", "Das ist das Haus", ["Haus"]),
        ("de", '"das rote Haus"', "Das ist das rote Haus, rote Tür", ["das rote Haus"]),
        ("de", "E-Mail c++", "Per E-Mail, in C++, nicht in C", ["E-Mail", "C++"]),
        ("de", "Haus -Hof", "Haus und Hof", ["Haus"]),
        ("de", "19", "1990 kam COVID-19", ["19"]),
        ("en", "city try", "Cities cite it, tried and trying", ["Cities", "tried", "trying"]),
        ("fr", "securite eleve", "La sécurité de l'élève", ["sécurité", "élève"]),
        ("zh", "据库 linux", "使用Linux的数据库", ["Linux", "据库"]),
    ],
)
def test_the_right_words_are_marked(lang, query, text, words):
    assert marked(snippet(query, text, lang)) == words


def test_the_passage_with_the_most_different_words_wins():
    text = f"Apfel, Apfel, Apfel. {FILLER * 30}Ein Apfel und eine Birne. {FILLER * 30}"
    found = snippet("Apfel Birne", text)
    assert marked(found) == ["Apfel", "Birne"]
    assert found.text.startswith("… ") and found.text.endswith(" …")
    assert len(found.text) <= SNIPPET_LENGTH + 4


def test_near_misses_do_not_hide_a_late_match():
    assert marked(snippet("Markt", "Marke und Margarine. " * 300 + "Der Markt.")) == ["Markt"]


def test_without_a_match_the_text_starts():
    assert snippet("Apfel", FILLER * 30).text.startswith(FILLER)


def test_one_endless_word_is_cut():
    assert len(snippet("aaaa", "a" * 1_000_000).text) <= SNIPPET_LENGTH + 4
