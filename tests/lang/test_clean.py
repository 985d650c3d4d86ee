import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from keywd_scrapy.lang.clean import clean

ANY_TEXT = st.text(st.characters() | st.sampled_from("\ud800\xad\u200b\u0308\x1b[0m \n\u202ea"))


@pytest.mark.parametrize(
    ("text", "cleaned"),
    [
        (" zwei\r\n\tWörter\xa0hier\u2028", "zwei Wörter hier"),
        ("Bun\xaddes\u200btag\ufeff", "Bundestag"),
        ("Gru\u0308ße", "Grüße"),
        ("Gru\xad\u0308ße", "Grüße"),
        ("\x1b[31mrot\x1b[0m\x07\x00\x9b", "rot"),
        ("rechts\u202eknil\u2069", "rechtsknil"),
        ("halb\ud83d \u200b Paar 😀", "halb Paar 😀"),
    ],
)
def test_each_character_has_one_spelling(text, cleaned):
    assert clean(text) == cleaned


def test_long_texts_and_endless_accents_are_composed_too():
    assert clean("Gru\u0308ße " * 999) == " ".join(["Grüße"] * 999)
    assert clean("a" + "\u0301\u0316" * 100_000).startswith("á")


@given(ANY_TEXT)
def test_a_clean_text_is_safe_to_store_and_print_and_stays_as_it_is(text):
    cleaned = clean(text)
    assert clean(cleaned) == cleaned == unicodedata.normalize("NFC", cleaned)
    assert not {"Cc", "Cs", "Zl", "Zp"} & set(map(unicodedata.category, cleaned))
