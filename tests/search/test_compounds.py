import pytest
from hypothesis import given
from hypothesis import strategies as st

from keywd_scrapy.search.compounds import LONGEST_COMPOUND, guesses, parts_of, split


@pytest.mark.parametrize(
    ("word", "parts"),
    [
        ("Stadttor", "Stadt Tor"),
        ("Haustüren", "Haus Tür"),
        ("Zellbreite", "Zelle Breite"),
        ("Zeilenende", "Zeile Ende"),
        ("Reissorte", "Reis Sorte"),
        ("Kartoffelsorte", "Kartoffel Sorte"),
        ("Unglücksort", "Unglück Ort"),
        ("Schulbus", "Schule Bus"),
        ("Suchfeld", "Suche Feld"),
        ("Reisepass", "Reise Pass"),
        ("Fahrrad", "fahren Rad"),
        ("Erdöl", "Erde Öl"),
        ("Untermenü", "unter Menü"),
        ("Hintertür", "hinter Tür"),
        ("Eilmeldung", "Eile Meldung"),
        ("Eierschale", "Ei Schale"),
        ("Dampflok", "Dampf Lok"),
        ("Teelöffel", "Tee Löffel"),
        ("Lederhose", "Leder Hose"),
        ("Pfarrkirche", "Pfarre Kirche"),
        ("Elektroauto", "Elektro Auto"),
        ("Datenbanktabelle", "Datenbank Daten Bank Tabelle"),
        ("WÄRMEPLANUNG", "Wärme Planung"),
    ],
)
def test_a_compound_falls_into_its_words(word, parts):
    assert parts_of(word, "de") == tuple(parts.split())


@pytest.mark.parametrize(
    "word",
    """Kultur Direktor Monitor Operator Beispiel Ausfuhr Montag Vormarsch Mannschaft Kombination
    Speichern erstellen Unterschied Software Transport Vorsitzende Lückenhafte
    Quadrate Parameter Konfigration Diktator Hintergrund Außenseiter""".split(),  # noqa: SIM905
)
def test_letters_that_spell_a_word_by_chance_are_no_part(word):
    assert split(word, "de") is None


def test_other_languages_split_only_if_they_join_words():
    assert split("fietspad", "nl") == ("fiets", "pad")
    assert split("carpet", "en") is None


def test_a_name_beside_a_noun_is_only_a_guess():
    assert split("Zorblaxmarkt", "de") is None
    assert ("Zorblax", ("Zorblax", "Markt")) in guesses("Zorblaxmarkt", "de")
    assert guesses("Direktor", "de") == []


def test_an_endless_word_is_not_split():
    assert split("Haus" * (LONGEST_COMPOUND // 4 + 1), "de") is None


@given(st.lists(st.sampled_from(["haus", "s", "tor", "un", "İ", "ß", "en", "öl"])).map("".join))
def test_splitting_ends_with_shorter_words(word):
    assert all(len(part) <= len(word) for part in parts_of(word, "de"))
