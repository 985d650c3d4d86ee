import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from keywd_scrapy.errors import UsageError
from keywd_scrapy.lang.aliases import Aliases
from keywd_scrapy.resources import BUNDLED, read_text

LIST = "Europäische Union = EU, Staatenbund\nGIMP = Gimp\nMediziner = Arzt\n"


@pytest.mark.parametrize(
    ("term", "shown"),
    [
        ("EU", "Europäische Union"),
        ("Staatenbundes", "Europäische Union"),
        ("Europäischen Union", "Europäische Union"),
        ("Ärzte", "Mediziner"),
        ("gimp", "GIMP"),
        ("EU-Kommission", "EU-Kommission"),
        ("Union", "Union"),
    ],
)
def test_an_entry_matches_a_whole_keyword_in_any_inflection(term, shown):
    assert Aliases(LIST).shown(term, "de") == shown


@pytest.mark.parametrize(
    "text",
    [
        "Europäische Union=eu;staatenbund\r\n\r\n",
        "  Europäische   Union  =\tEU\tSTAATENBUND ,  # Brüssel",
        "EU, Staatenbund => Europäische Union",
        "EU -> Europäische Union\nStaatenbund → Europäische Union",
        unicodedata.normalize("NFD", LIST),
    ],
)
def test_a_list_may_be_typed_in_many_ways(text):
    shown = {Aliases(text).shown(term, "de") for term in ("EU", "Staatenbund", "Staatenbundes")}
    assert shown == {"Europäische Union"}


def test_chinese_entries_match():
    assert Aliases("软件包＝套件，安装包").shown("安装包", "zh") == "软件包"


def test_merged_keywords_keep_the_first_place_and_score():
    keywords = [("Zoll", 1.0), ("EU", 0.8), ("Handel", 0.7), ("Staatenbund", 0.5)]
    merged = [("Zoll", 1.0), ("Europäische Union", 0.8), ("Handel", 0.7)]
    assert Aliases(LIST).merged(keywords, "de") == merged


def test_a_chain_is_followed():
    assert Aliases("Auto = Wagen\nWagen = Karre").shown("Karre", "de") == "Auto"


@given(st.lists(st.tuples(*[st.sampled_from(["Auto", "Wagen", "Karre", "Pkw"])] * 2)))
def test_renaming_twice_changes_nothing_even_in_a_circle(pairs):
    own = Aliases("\n".join(f"{left} = {right}" for left, right in pairs))
    shown = own.shown("Karre", "de")
    assert own.shown(shown, "de") == shown


@pytest.mark.parametrize("line", ["EU Staatenbund", "= EU", "EU =", "EU = , ", "A = B = C"])
def test_a_faulty_line_is_named(line):
    with pytest.raises(UsageError, match="line 3: write `NAME = OTHER"):
        Aliases(f"# mine\n\n{line}\n")


def test_the_bundled_list_is_empty():
    assert not Aliases(read_text(BUNDLED / "res/aliases.txt"))
