import pytest
from hypothesis import given
from hypothesis import strategies as st

from keywd_scrapy.lang.sentences import breaks, sentences
from keywd_scrapy.lang.tokens import segment


@pytest.mark.parametrize(
    ("lang", "expected"),
    [
        ("de", ["Am 3. Mai kam Dr. Berg, z. B. zu Fuß.", "„Warum?“", "„Darum!“", "Ende"]),
        ("en", ["He was 3.", "May came, and George W. Bush left…", "(So it goes.)"]),
        ("zh", ["海洋浮标。", "速度很快！"]),
    ],
)
def test_sentences(lang, expected):
    assert list(sentences(" ".join(expected), lang)) == expected


def test_each_gap_has_a_mark():
    assert breaks(segment("Ja, so. Nein\nDoch.", "de"), "de") == "\n .\n\n"
    assert breaks(segment("", "de"), "de") == "\n"


@given(st.text("aB3 .!„“\n。"))
def test_sentences_lose_nothing(text):
    assert "".join("".join(sentences(text, "de")).split()) == "".join(text.split())
