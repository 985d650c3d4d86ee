import pytest
from hypothesis import given
from hypothesis import strategies as st

from keywd_scrapy.report.context import _best_lines
from keywd_scrapy.report.matching import Finder, identify, overlap
from keywd_scrapy.text.language import language

WORDS = st.sampled_from(["Haus", "Häuser", "alte", "alten", "der", "Markt", "2024", "MP3"])


def found(term, text, lang="de"):
    key, _ = identify(term, lang)
    return [text[start:end] for start, end in Finder([key]).find(text, lang).get(key, [])]


@pytest.mark.parametrize(
    ("term", "text", "lang", "expected"),
    [
        ("alte Häuser", "Im alten Haus, ein Althaus.", "de", ["alten Haus"]),
        ("alte Häuser", "Die Alten. Häuser stehen leer, alte\nHäuser", "de", []),
        ("Markt", "Der Arbeitsmarkt und die Märkte", "de", ["Märkte"]),
        ("COVID-19", "COVID-19, COVID 19 und COVID-20", "de", ["COVID-19", "COVID 19"]),
        ("St. Pauli", "In St. Pauli", "de", ["St. Pauli"]),
        ("chef d'État", "Les chefs d’État", "fr", ["chefs d’État"]),
        ("中央银行", "欧洲的中央银行降息，中央，银行", "zh", ["中央银行"]),
        ("…", "Kein Wort …", "de", []),
    ],
)
def test_a_keyword_is_found_in_any_form_but_not_across_a_break(term, text, lang, expected):
    assert found(term, text, lang) == expected


@pytest.mark.parametrize(
    ("one", "other", "lang", "expected"),
    [
        ("Häfen", "alter Hafen", "de", True),
        ("GNU/Linux", "Linux", "de", True),
        ("银行", "中央银行", "zh", True),
        ("Eis", "Preis", "de", False),
        ("APT", "apt-get", "de", False),
    ],
)
def test_keywords_overlap_in_whole_words_only(one, other, lang, expected):
    assert overlap(identify(one, lang)[0], identify(other, lang)[0]) is expected


@given(st.lists(WORDS, max_size=30), st.lists(st.lists(WORDS, min_size=1, max_size=3), max_size=6))
def test_one_pass_finds_what_a_search_for_each_phrase_finds(words, phrases):
    keys = [language("de").key(word) for word in words]
    wanted = {identify(" ".join(phrase), "de")[0]: phrase for phrase in phrases}
    spans = Finder(wanted).find(" ".join(words), "de")
    for key, phrase in wanted.items():
        run = [language("de").key(word) for word in phrase]
        assert len(spans.get(key, [])) == sum(keys[n : n + len(run)] == run for n in range(30))


def test_a_line_of_prose_is_quoted_before_a_heading_or_code():
    text = "Hafen\n$ ls /srv/Hafen/*.txt | wc -l > 1\nSeit dem Frühjahr wächst der Hafen wieder."
    spans = Finder([identify("Hafen", "de")[0]]).find(text, "de").popitem()[1]
    best, *_ = _best_lines(text, [offset for span in spans for offset in span])
    assert best == ("Seit dem Frühjahr wächst der ", "Hafen", " wieder.")
