import unicodedata

import pytest

from keywd_scrapy.errors import UsageError
from keywd_scrapy.text.analysis import analyser_fingerprint
from keywd_scrapy.text.language import language
from keywd_scrapy.text.phrases.grammar import grammar
from tests.support.keywords import document, phrases


@pytest.fixture
def res(tmp_path, monkeypatch):
    """A user's own `res/`, in force for one test."""
    folder = tmp_path / "res"
    folder.mkdir()
    (folder / "keywd.properties").touch()
    monkeypatch.chdir(tmp_path)
    language.cache_clear()
    grammar.cache_clear()
    yield folder
    language.cache_clear()
    grammar.cache_clear()


def test_a_list_as_users_save_it(res):
    text = "\ufeffÄPFEL \r\n\r\n# Kirsche\r\n  birne, Pflaume;Quitte # Mango\r\n"
    (res / "stopwords.txt").write_bytes(unicodedata.normalize("NFD", text).encode())
    page = document("Äpfel Birne Kirsche Pflaume Quitte Mango", lang="de")
    assert list(page.terms) == ["Kirsche", "Mango"]


def test_a_later_line_overrules_an_exemption(res):
    (res / "stopwords.txt").write_text("weg\nwürde\n!Weg\n!Würde\nWeg", encoding="utf-8")
    assert list(document("Weg weg Würde würde", lang="de").terms) == ["Würde"]


def test_a_stop_phrase_leaves_its_words_alone_elsewhere(res):
    (res / "stopwords.txt").write_text("der\ndie\nlesen\nErlenfurter   bote", encoding="utf-8")
    text = "Der Erlenfurter Bote berichtet. Die Leute lesen den Erlenfurter Boten."
    assert phrases(text, lang="de") == ["Leute"]
    assert "Bote" in phrases(f"{text} Der Bote klingelt.", lang="de")


def test_a_chinese_stop_phrase_needs_no_spaces(res):
    (res / "stopwords-zh.txt").write_text("自由软件项目", encoding="utf-8")
    assert phrases("自由软件项目，操作系统") == ["操作系统"]


def test_a_list_for_another_language(res):
    (res / "stopwords-es.txt").write_text("el\npero", encoding="utf-8")
    assert list(document("pero el gato", lang="es").terms) == ["gato"]


def test_the_fingerprint_follows_the_lists(res):
    before = analyser_fingerprint()
    assert analyser_fingerprint() == before
    (res / "stopwords-es.txt").write_text("el", encoding="utf-8")
    assert analyser_fingerprint() != before


def test_an_unreadable_list_is_named(res):
    (res / "stopwords.txt").write_bytes("Würde".encode("cp1252"))
    with pytest.raises(UsageError, match=r"stopwords\.txt"):
        analyser_fingerprint()
