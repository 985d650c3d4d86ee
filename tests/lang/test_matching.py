import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from keywd_scrapy.corpus.matcher import find
from keywd_scrapy.corpus.positions import Positions
from keywd_scrapy.lang.matching import keyword_key, overlap
from keywd_scrapy.lang.tokens import tokenize
from tests.support.keywords import document

WORDS = st.sampled_from(["Haus", "Häuser", "alte", "alten", "Markt", "MP3", "MP3-Markt", "der"])


def found(term, text, lang="de"):
    matches = find(Positions.of([tokenize("", text, lang)]), [term], typed=False)
    spelled = [text[start:end] for start, end in zip(*matches.spans(), strict=True)]
    assert spelled == matches.spellings()
    return spelled


@pytest.mark.parametrize(
    ("term", "text", "lang", "expected"),
    [
        ("alte Häuser", "Im alten Haus, ein Althaus.", "de", ["alten Haus"]),
        ("alte Häuser", "Die Alten. Häuser stehen leer, alte\nHäuser", "de", []),
        ("Rotes Kreuz", "des Roten Kreuzes", "de", ["Roten Kreuzes"]),
        ("Markt", "Der Arbeitsmarkt und die Märkte", "de", ["Märkte"]),
        ("Burg", "Die Bürger auf den Burgen", "de", ["Burgen"]),
        ("COVID-19", "COVID-19 und COVID-20", "de", ["COVID-19"]),
        ("St. Pauli", "In St. Pauli", "de", ["St. Pauli"]),
        ("George W. Bush", "Mit George W. Bush", "de", ["George W. Bush"]),
        ("US", "The US and us", "en", ["US"]),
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
        ("银行", "中央银行", "zh", True),
        ("Eis", "Preis", "de", False),
        ("APT", "apt-get", "de", False),
    ],
)
def test_keywords_overlap_in_whole_words_only(one, other, lang, expected):
    assert overlap(keyword_key(one, lang), keyword_key(other, lang)) is expected


@given(st.lists(WORDS, max_size=20), WORDS.filter(lambda word: word != "der"))
def test_a_word_is_found_as_often_as_tf_counts_it(words, word):
    text = " ".join(words)
    assert len(found(word, text)) == document(text, lang="de").tf(word)


@given(st.text(), st.text("ab \0"))
def test_tokens_survive_the_way_from_a_worker(title, text):
    tokens = tokenize(title, text, "de")
    assert pickle.loads(pickle.dumps(tokens)) == tokens
