import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from keywd_scrapy.corpus.positions import Positions
from keywd_scrapy.corpus.query import Text, parse
from keywd_scrapy.lang.clean import clean
from keywd_scrapy.lang.tokens import segment, tokenize
from keywd_scrapy.search.analyser import Analyser
from keywd_scrapy.search.answer import FacetValue
from keywd_scrapy.search.backend import IndexStatistics
from keywd_scrapy.search.fields import PageTerms
from keywd_scrapy.search.labels import Labels
from keywd_scrapy.search.snippets import SNIPPET_LENGTH, MarkedPage, Marker
from keywd_scrapy.search.texts import PageTexts

FILLER = "Davon handelt dieser Satz nicht. "


class NoVocabulary:
    def __init__(self, lang):
        self.facts = IndexStatistics({"lang": [FacetValue(lang, lang, 1)]}, 0)

    def words(self, plains):
        return {}

    def count(self, conditions):
        return [1] * len(conditions)


def snippet(query, text, lang="de"):
    page = PageTexts.of(Positions.of([tokenize("", text, lang)], titles=True), [Labels({}, {})])
    marker = Marker(Analyser(NoVocabulary(lang)).analyse(parse(query)))
    return MarkedPage(marker, page, PageTerms(page, lambda _: False).form_terms(), lang).snippet()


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
        ("de", '"würde"', "Es wurde, was würde, mit Würde", ["würde", "Würde"]),
        ("de", "WLAN", "Kein LAN, aber W-LAN", ["W-LAN"]),
        ("de", '"rote Haus"', "Das rote\nHaus ist ein rotes Haus", ["rotes Haus"]),
        ("de", "dpkg -i", "Mit dpkg oder dpkg -i", ["dpkg -i"]),
        ("en", "element", "Call getElementById twice", ["getElementById"]),
        ("zh", "数据库", "使用數據庫", ["數據庫"]),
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


@pytest.mark.parametrize(
    ("query", "before"),
    [("Passwort", "Mit Worten am Pass"), ("Bürgermeisterin", "Der Bürgermeister")],
)
def test_the_word_itself_is_shown_before_its_parts_and_relatives(query, before):
    assert marked(snippet(query, f"{before}. {FILLER * 30}Die {query}.")) == [query]


def test_near_misses_do_not_hide_a_late_match():
    assert marked(snippet("Markt", "Marke und Margarine. " * 300 + "Der Markt.")) == ["Markt"]


@pytest.mark.parametrize("before", range(0, 60, 7))
def test_a_late_phrase_is_found_wherever_the_stretch_begins(before):
    text = f"{'Das Haus ist nicht rot. ' * before}{'x' * before} Das rote Haus. {FILLER * 40}"
    found = snippet('"rotes Haus"', text)
    assert marked(found) == ["rote Haus"] and found.text.strip("… ") in text


@given(
    st.lists(st.sampled_from(["Markt", "Wort", "x" * 90, " ", ", ", "\n", "数据"]), max_size=150)
)
def test_a_snippet_is_a_stretch_of_the_text_with_every_whole_match_marked(parts):
    text = "".join(parts).strip()
    found = snippet("Markt", text)
    assert found.text.removeprefix("… ").removesuffix(" …") in text.replace("\n", " ")
    assert all("Markt" in word for word in marked(found))
    assert found.marks or not re.search(r"(?<![a-zA-Z])Markt(?![a-zA-Z])", text)


BITS = [*"aZß9İé数據あ-_.'’@&+ ", "Haus", "tür", " -", "www.", "St. ", "*innen"]


@given(
    st.lists(st.sampled_from(BITS) | st.text(max_size=2), max_size=8).map("".join).map(clean),
    st.sampled_from(["de", "en", "fr", "zh", "nl", "und"]),
)
def test_any_token_of_a_page_finds_itself(text, lang):
    for token in segment(text, lang)[1::2]:
        assert snippet(token, text, lang).marks or parse(token).parts != (Text(token),)


def test_without_a_match_the_text_starts():
    assert snippet("Apfel", FILLER * 30).text.startswith(FILLER)


def test_one_endless_word_is_cut():
    assert len(snippet("aaaa", "a" * 1_000_000).text) <= SNIPPET_LENGTH + 4
