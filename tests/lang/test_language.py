import pytest
from hypothesis import given
from hypothesis import strategies as st

from keywd_scrapy.lang.clean import clean
from keywd_scrapy.lang.language import language


def words(text, lang="de"):
    return [text[token.start : token.end] for token in language(lang).tokens(text)]


def terms(text, lang="de"):
    return [text[t.start : t.end] for t in language(lang).tokens(text) if not t.stop]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Baden-Württemberg, Straße", ["Baden-Württemberg", "Straße"]),
        ("Hoch- und Tiefbau", ["Hoch", "und", "Tiefbau"]),
        ("COVID-19 3D-Drucker", ["COVID", "19", "3D", "Drucker"]),
        ("S&P, C++ (MP3) 3,5 z.B.", ["S&P", "C++", "MP3", "3,5", "z.B."]),
        ("l’État d'urgence aujourd'hui", ["l", "État", "d", "urgence", "aujourd'hui"]),
        ("Lehrer*innen", ["Lehrer*innen"]),
        ("Ende.Anfang", ["Ende", "Anfang"]),
        ("हिन्दी भाषा", ["हिन्दी", "भाषा"]),
        ("Das Wort 自由软件项目 heißt", ["Das", "Wort", "自由软件", "项目", "heißt"]),
    ],
)
def test_where_words_end(text, expected):
    assert words(text) == expected


def test_terms_are_runs_of_letters():
    text = f"MP3 2024 C++ x Haus https://example.org/pfad info@example.org {'a' * 81}"
    assert terms(text) == ["Haus"]
    assert not language("de").is_stop_word("MP3")


@pytest.mark.parametrize(
    ("lang", "forms"),
    [
        ("de", "Haus Häuser HÄUSERN Hauses"),
        ("de", "Auto Autos"),
        ("de", "arbeitslos arbeitslose"),
        ("de", "Lehrerinnen Lehrer:innen"),
        ("en", "company companies company's company’s"),
        ("fr", "cheval chevaux"),
        ("zh", "package Packages"),
    ],
)
def test_inflected_forms_share_a_key(lang, forms):
    assert len({token.key for token in language(lang).tokens(forms)}) == 1


def test_a_language_that_no_library_has_is_runs_of_letters():
    assert [token.key for token in language("zu").tokens("Gato gatos")] == ["gato", "gatos"]


def test_stop_words_of_other_languages_hold_but_not_against_nouns():
    assert terms("The Not ist not the Art und der Hut am Tag") == ["Not", "Art", "Hut", "Tag"]
    assert terms("Die Würde würde") == ["Würde"]
    assert terms("The war und die car pour la US", "en") == ["war", "car", "US"]


def test_a_stop_word_does_not_take_its_stem_along():
    assert terms("Wir waren bei der Ware") == ["Ware"]


def test_chinese_keeps_latin_words_and_single_nouns():
    assert terms("我们在Debian上养猫，很好", "zh")[0] == "Debian"
    assert terms("猫，很，the", "zh") == ["猫"]


@given(st.text().map(clean), st.sampled_from(["de", "zh", "ja"]))
def test_tokens_are_in_order_and_carry_their_words_key(text, lang):
    end = 0
    for token in language(lang).tokens(text):
        assert end <= token.start < token.end
        assert token.key == language(lang).key(text[token.start : token.end])
        end = token.end
